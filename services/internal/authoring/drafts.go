package authoring

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
	"github.com/waystone-games/waystone/services/internal/view"
)

func (s service) ListDrafts(ctx context.Context, req *pb.ListDraftsRequest) (*pb.ListDraftsResponse, error) {
	drafts, next, err := page.Of(req,
		func(after string, limit int) ([]*store.Draft, error) {
			return s.store.Drafts(ctx, req.GetPackId(), after, limit)
		},
		func(d *store.Draft) string {
			if req.GetPackId() == "" {
				return d.Live.PackID
			}
			return d.Name
		})
	reply := &pb.ListDraftsResponse{NextPageToken: next}
	for _, d := range drafts {
		reply.Drafts = append(reply.Drafts, s.draftView(d))
	}
	return reply, err
}

func (s service) GetDraft(ctx context.Context, req *pb.GetDraftRequest) (*pb.GetDraftResponse, error) {
	d, found, err := s.checked(ctx, req)
	if err != nil {
		return nil, err
	}
	view := s.draftView(d)
	view.Collections = map[string]*pb.Counts{}
	for part, tally := range found.Parts {
		view.Total.Errors, view.Total.Warnings = view.Total.Errors+tally.Errors, view.Total.Warnings+tally.Warnings
		if part != "" {
			view.Collections[part] = &pb.Counts{Size: tally.Size, Changes: tally.Changes, Errors: tally.Errors, Warnings: tally.Warnings}
		}
	}
	return &pb.GetDraftResponse{Draft: view}, nil
}

func (s service) CreateDraft(ctx context.Context, req *pb.CreateDraftRequest) (*pb.CreateDraftResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreateDraftResponse, error) {
		d, err := tx.Draft(ctx, store.Named(req.GetPackId(), req.GetCopyOf()))
		if err != nil {
			return nil, err
		}
		if d, err = tx.CreateDraft(ctx, d, req.GetDraft(), req.GetCopyOf() != ""); err != nil {
			return nil, err
		}
		return &pb.CreateDraftResponse{Draft: s.draftView(d)}, nil
	})
}

func (s service) DeleteDraft(ctx context.Context, req *pb.DeleteDraftRequest) (*pb.DeleteDraftResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.DeleteDraftResponse, error) {
		if err := refuseChanged(d, req.GetEtag()); err != nil {
			return nil, err
		}
		saved, err := tx.DeleteDraft(ctx, d)
		return &pb.DeleteDraftResponse{ChangeId: saved.Change}, err
	})
}

// draftView needs no check of the draft.
func (s service) draftView(d *store.Draft) *pb.Draft {
	reordered, pictures := d.Rearranged()
	view := &pb.Draft{
		PackId: d.Live.PackID, Name: d.Name, Etag: d.ETag(), Live: view.Release(d.Live.ReleaseInfo), PackName: d.Live.PackID,
		Total:  &pb.Counts{Size: int32(len(d.Source.Documents)), Changes: int32(len(d.Edits()) + len(reordered) + len(pictures))},
		Editor: d.Editor, UpdateTime: timestamppb.New(d.UpdateTime), ScheduleFailure: d.Failure,
	}
	if manifest := d.Entry(pack.Manifest).Draft; manifest != nil {
		tree := manifest.Tree()
		if name := pack.Wording(tree.Get("name")); name != "" {
			view.PackName = name
		}
		view.PackDescription, view.ArtUrl = pack.Wording(tree.Get("description")), assets.URL(d.Source.Asset(s.label(manifest).Art))
	}
	if d.PublishTime != nil {
		view.Schedule = &pb.Schedule{PublishTime: timestamppb.New(*d.PublishTime), Note: d.Note, Publisher: d.Editor}
	}
	return view
}
