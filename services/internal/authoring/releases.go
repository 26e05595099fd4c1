package authoring

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
	"github.com/waystone-games/waystone/services/internal/view"
)

func (s service) PublishDraft(ctx context.Context, req *pb.PublishDraftRequest) (*pb.PublishDraftResponse, error) {
	// Checked before the pack is locked, and again under the lock only if it has changed meanwhile.
	// Any error recurs there, unless this is a retry whose draft is gone.
	if d, err := s.store.Draft(ctx, req); err == nil {
		_, _ = d.Prove(ctx, nil)
		s.lab.Prepare(ctx, d, req.GetOverrideGoals())
	}
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.PublishDraftResponse, error) {
		if err := refuseChanged(d, req.GetEtag()); err != nil {
			return nil, err
		}
		if err := s.lab.Admit(ctx, tx, d, req.GetOverrideGoals()); err != nil {
			return nil, err
		}
		if req.GetPublishTime() == nil {
			release, err := tx.Publish(ctx, d, req.GetNote())
			return &pb.PublishDraftResponse{Release: view.Release(release)}, err
		}
		scheduled, err := tx.Schedule(ctx, d, req.GetPublishTime().AsTime(), req.GetNote())
		if err != nil {
			return nil, err
		}
		return &pb.PublishDraftResponse{Scheduled: s.draftView(scheduled)}, nil
	})
}

func (s service) CancelSchedule(ctx context.Context, req *pb.CancelScheduleRequest) (*pb.CancelScheduleResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.CancelScheduleResponse, error) {
		return &pb.CancelScheduleResponse{}, tx.CancelSchedule(ctx, d)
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
		reply.Releases = append(reply.Releases, view.Release(release))
	}
	return reply, err
}

func (s service) RollBackRelease(ctx context.Context, req *pb.RollBackReleaseRequest) (*pb.RollBackReleaseResponse, error) {
	to, err := s.store.Numbered(ctx, req.GetPackId(), req.GetNumber())
	if err != nil {
		return nil, err
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RollBackReleaseResponse, error) {
		d, err := tx.Draft(ctx, store.Named(req.GetPackId(), store.MainDraft))
		switch {
		case err != nil:
			return nil, err
		case req.GetLiveHash() != "" && req.GetLiveHash() != d.Live.Hash:
			return nil, fault.New(pb.Reason_REASON_STALE_ETAG, "another release has gone live since; see again what this would revert")
		case to.ID == d.Live.ID:
			return nil, fault.New(pb.Reason_REASON_NOTHING_TO_PUBLISH, "that release is the live one")
		}
		reply := &pb.RollBackReleaseResponse{Release: view.Release(to.ReleaseInfo), ReplacedHash: d.Live.Hash}
		reply.Differences = s.differenceViews(diff.Stored(d.Live.Source, to.Source), d.Live.Source, to.Source)
		if req.GetValidateOnly() {
			return reply, nil
		}
		return reply, tx.RollBack(ctx, d, to)
	})
}

// releaseOr returns the content of a pack's release or, for number zero, another.
func (s service) releaseOr(ctx context.Context, other *pack.Source, packID string, number int32) (*pack.Source, error) {
	if number == 0 {
		return other, nil
	}
	release, err := s.store.Numbered(ctx, packID, number)
	if err != nil {
		return nil, err
	}
	return release.Source, nil
}
