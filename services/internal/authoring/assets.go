package authoring

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/query"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListAssets(ctx context.Context, req *pb.ListAssetsRequest) (*pb.ListAssetsResponse, error) {
	d, found, err := s.checked(ctx, req)
	if err != nil {
		return nil, err
	}
	matches := d.Source.Assets
	if len(req.GetPaths()) > 0 {
		matches = nil
		for _, path := range slices.Compact(slices.Sorted(slices.Values(req.GetPaths()))) {
			if asset := d.Source.Asset(norm.NFC.String(path)); asset.Hash != "" {
				matches = append(matches, asset)
			}
		}
	}
	for word := range strings.FieldsSeq(query.Fold(req.GetFilter())) {
		matches = slices.DeleteFunc(slices.Clone(matches), func(a pack.Asset) bool { return !strings.Contains(query.Fold(a.Path), word) })
	}
	shown, next, err := page.Slice(req, matches)
	reply := &pb.ListAssetsResponse{NextPageToken: next, TotalSize: int32(len(matches))}
	for _, asset := range shown {
		reply.Assets = append(reply.Assets, assetView(d, found, asset))
	}
	return reply, err
}

func assetView(d *store.Draft, found *store.Findings, a pack.Asset) *pb.Asset {
	return &pb.Asset{Path: a.Path, Url: assets.URL(a), Edit: editOf(d.Live.Source.Asset(a.Path).Hash, a.Hash), UseCount: int32(len(found.Uses(pack.Assets, a.Path)))}
}

func (s service) UploadAsset(ctx context.Context, req *pb.UploadAssetRequest) (*pb.UploadAssetResponse, error) {
	asset, err := pack.NewAsset(norm.NFC.String(req.GetPath()), req.GetData())
	if err != nil {
		return nil, fault.Invalid("path", err.Error()+"; end it in .png, .jpg, .webp or .svg")
	}
	if err := asset.CheckFormat(); err != nil {
		return nil, fault.Invalid("data", err.Error())
	}
	if err := s.store.Keep(ctx, &pack.Source{Assets: []pack.Asset{asset}}); err != nil {
		return nil, err
	}
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.UploadAssetResponse, error) {
		// Paths that differ only in case are one file once the pack is exported to some systems.
		if i := slices.IndexFunc(d.Source.Assets, func(a pack.Asset) bool { return strings.EqualFold(a.Path, asset.Path) }); i >= 0 {
			if old := d.Source.Assets[i]; old.Hash != asset.Hash && !req.GetReplace() {
				return nil, fault.New(pb.Reason_REASON_DOCUMENT_EXISTS, `another picture is called "{path}"`, "path", old.Path)
			}
			asset.Path = d.Source.Assets[i].Path
		}
		found, err := d.CheckFor(pack.Assets)
		if err != nil {
			return nil, err
		}
		_, err = tx.Save(ctx, d, d.WithAssets(map[string]string{asset.Path: asset.Hash}), "upload")
		return &pb.UploadAssetResponse{Asset: assetView(d, found, asset)}, err
	})
}

func (s service) DeleteAsset(ctx context.Context, req *pb.DeleteAssetRequest) (*pb.DeleteAssetResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.DeleteAssetResponse, error) {
		path, hash, action := norm.NFC.String(req.GetPath()), "", "remove"
		if req.GetRevert() {
			hash, action = d.Live.Source.Asset(path).Hash, "revert"
		}
		if hash == "" && d.Source.Asset(path).Hash == "" {
			return nil, errNoDocument(pack.Address{Collection: pack.Assets, Key: path})
		}
		_, err := tx.Save(ctx, d, d.WithAssets(map[string]string{path: hash}), action)
		return &pb.DeleteAssetResponse{}, err
	})
}
