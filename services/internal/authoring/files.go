package authoring

import (
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) ExportDraft(ctx context.Context, req *pb.ExportDraftRequest) (*pb.ExportDraftResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	reply := &pb.ExportDraftResponse{Etag: d.ETag(), AssetHashes: d.Source.AssetHashes(), Pushed: d.Pushed()}
	for _, doc := range d.Source.Documents {
		reply.Documents = append(reply.Documents, &pb.Document{Collection: doc.Collection, Key: doc.Key, Json: string(doc.JSON)})
	}
	return reply, nil
}

func (s service) UploadContent(ctx context.Context, req *pb.UploadContentRequest) (*pb.UploadContentResponse, error) {
	content, reply := new(pack.Source), &pb.UploadContentResponse{AssetHashes: map[string]string{}}
	for i, text := range req.GetDocuments() {
		node, err := parse(fmt.Sprintf("documents[%d]", i), text)
		if err != nil {
			return nil, err
		}
		doc := pack.NewDocument(pack.Address{}, node.Compact())
		content.Documents, reply.DocumentHashes = append(content.Documents, doc), append(reply.DocumentHashes, doc.Hash)
	}
	for name, data := range req.GetAssets() {
		asset, err := pack.NewAsset(name, data)
		if err != nil {
			return nil, fault.Invalid("assets", err.Error())
		}
		content.Assets, reply.AssetHashes[name] = append(content.Assets, asset), asset.Hash
	}
	return reply, s.store.Keep(ctx, content)
}

func (s service) ImportDraft(ctx context.Context, req *pb.ImportDraftRequest) (*pb.ImportDraftResponse, error) {
	files, err := outline(req)
	if err != nil {
		return nil, err
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.ImportDraftResponse, error) {
		d, err := tx.Push(ctx, store.Push{Draft: req, Files: files, Seen: req.GetSeen(), Force: req.GetForce()})
		if err != nil {
			return nil, err
		}
		return &pb.ImportDraftResponse{Etag: d.ETag(), Unpublished: d.Unpublished()}, nil
	})
}

// outline returns the files that a request lists, with hashes and no content.
func outline(req *pb.ImportDraftRequest) (*pack.Source, error) {
	files := &pack.Source{Assets: pack.AssetsOf(req.GetAssetHashes())}
	for _, asset := range files.Assets {
		if _, err := pack.MediaType(asset.Path); err != nil {
			return nil, fault.Invalid("asset_hashes", err.Error())
		}
	}
	for _, path := range slices.Sorted(maps.Keys(req.GetCollections())) {
		c, err := collection(path)
		if err != nil {
			return nil, err
		}
		hashes := req.GetCollections()[path].GetHashes()
		if c.Single && len(hashes) > 1 {
			return nil, fault.Invalid("collections", path+" holds one document")
		}
		for _, hash := range hashes {
			files.Documents = append(files.Documents, &pack.Document{Address: pack.Address{Collection: path, Key: c.Name()}, Hash: hash})
		}
	}
	return files, nil
}
