// Package authoring serves AuthoringService.
package authoring

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

type service struct {
	store   *store.Store
	checker checker
}

// New returns the service.
func New(s *store.Store) rpc.AuthoringServiceHandler { return service{s, newChecker()} }

func (s service) GetDraft(ctx context.Context, req *pb.GetDraftRequest) (*pb.GetDraftResponse, error) {
	d, err := s.store.Draft(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	view := &pb.Draft{
		PackId:         d.Live.PackID,
		Etag:           d.ETag(),
		Live:           releaseView(d.Live.ReleaseInfo),
		DocumentCounts: map[string]int32{},
		AssetUrls:      assets.URLs(d.Source.Assets),
	}
	view.ReorderedCollections, view.ChangedAssets = d.Rearranged()
	for _, doc := range d.Source.Documents {
		view.DocumentCounts[doc.Collection]++
	}
	for _, entry := range d.Edits() {
		view.Edits = append(view.Edits, documentView(entry))
	}
	return &pb.GetDraftResponse{Draft: view}, nil
}

func (s service) ValidateDraft(ctx context.Context, req *pb.ValidateDraftRequest) (*pb.ValidateDraftResponse, error) {
	d, err := s.store.Draft(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	found, err := s.checker.check(ctx, d)
	reply := &pb.ValidateDraftResponse{Sound: true}
	for _, diagnostic := range found {
		reply.Sound = reply.Sound && diagnostic.Severity != pack.Error
		reply.Diagnostics = append(reply.Diagnostics, diagnosticView(diagnostic))
	}
	return reply, err
}

func (s service) PublishDraft(ctx context.Context, req *pb.PublishDraftRequest) (*pb.PublishDraftResponse, error) {
	// Checked before the pack is locked, and again under the lock only if it has changed meanwhile.
	if _, err := s.ValidateDraft(ctx, &pb.ValidateDraftRequest{PackId: req.GetPackId()}); err != nil {
		return nil, err
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.PublishDraftResponse, error) {
		d, err := tx.Draft(ctx, req.GetPackId())
		if err != nil {
			return nil, err
		}
		if req.GetEtag() != "" && req.GetEtag() != d.ETag() {
			return nil, fault.New(pb.Reason_REASON_STALE_ETAG, "the draft has changed since it was read; review it again")
		}
		found, err := s.checker.check(ctx, d)
		if err != nil {
			return nil, err
		}
		release, err := tx.Publish(ctx, d, found, req.GetNote())
		return &pb.PublishDraftResponse{Release: releaseView(release)}, err
	})
}

func (s service) ListReleases(ctx context.Context, req *pb.ListReleasesRequest) (*pb.ListReleasesResponse, error) {
	history, next, err := page.Of(req,
		func(before int32, limit int) ([]store.ReleaseInfo, error) {
			return s.store.History(ctx, req.GetPackId(), before, limit)
		},
		func(r store.ReleaseInfo) int32 { return r.Number })
	reply := &pb.ListReleasesResponse{NextPageToken: next}
	for _, release := range history {
		reply.Releases = append(reply.Releases, releaseView(release))
	}
	return reply, err
}
