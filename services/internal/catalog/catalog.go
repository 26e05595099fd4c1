// Package catalog serves PackService: what anyone may know of published content.
package catalog

import (
	"context"
	"net/http"

	"connectrpc.com/connect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

type service struct {
	store    *store.Store
	catalogs catalogs
}

// New returns the service.
func New(s *store.Store) rpc.PackServiceHandler { return service{s, newCatalogs()} }

func (s service) ListPacks(ctx context.Context, req *pb.ListPacksRequest) (*pb.ListPacksResponse, error) {
	releases, next, err := page.Of(req,
		func(after string, limit int) ([]*store.Release, error) {
			if who := gate.Caller(ctx); who.Previewing() {
				playing, err := s.store.PreviewRelease(ctx, who)
				if err != nil {
					return nil, err
				}
				return []*store.Release{playing}, nil
			}
			return s.store.LiveReleases(ctx, after, limit)
		},
		func(r *store.Release) string { return r.PackID })
	reply := &pb.ListPacksResponse{NextPageToken: next}
	for _, r := range releases {
		manifest, say := r.Pack.GetManifest(), speaker(ctx, r)
		reply.Packs = append(reply.Packs, &pb.Pack{
			Id:            r.PackID,
			Name:          say(manifest.GetName()),
			Description:   say(manifest.GetDescription()),
			ArtUrl:        assets.URLs(r.Source.Assets)[manifest.GetArt()],
			ReleaseHash:   r.Hash,
			ReleaseNumber: r.Number,
			Systems:       r.Content.Uses,
		})
	}
	return reply, err
}

func (s service) GetPackStatus(ctx context.Context, req *pb.GetPackStatusRequest) (*pb.GetPackStatusResponse, error) {
	controls, err := s.store.Controls(ctx, gate.Caller(ctx), req.GetPackId())
	if err != nil {
		return nil, err
	}
	return controls.Status(s.store.Now()), nil
}

func (s service) GetCatalog(ctx context.Context, req *pb.GetCatalogRequest) (*pb.GetCatalogResponse, error) {
	e, err := s.store.Edition(ctx, gate.Caller(ctx), req.GetPackId(), req.GetReleaseHash())
	if err != nil {
		return nil, err
	}
	reply, err := s.catalogs.resolve(ctx, e, gate.Caller(ctx).Languages)
	if err == nil {
		allowCaching(ctx, req.GetReleaseHash())
	}
	return reply, err
}

// allowCaching lets browsers keep the answer to a GET that names a hash, and proxies too if it
// was sent with no token.
func allowCaching(ctx context.Context, hash string) {
	call, ok := connect.CallInfoForHandlerContext(ctx)
	if !ok || hash == "" || call.HTTPMethod() != http.MethodGet {
		return
	}
	scope := "public"
	if call.RequestHeader().Get("Authorization") != "" {
		scope = "private"
	}
	call.ResponseHeader().Set("Cache-Control", scope+", max-age=31536000, immutable")
	call.ResponseHeader().Add("Vary", "Accept-Language")
}

// speaker resolves a release's texts in the caller's language.
func speaker(ctx context.Context, r *store.Release) func(*contentv1.Text) string {
	languages := gate.Caller(ctx).Languages
	return func(text *contentv1.Text) string { return r.Content.Say(text, languages) }
}
