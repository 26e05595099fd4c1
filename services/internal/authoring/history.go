package authoring

import (
	"context"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListRevisions(ctx context.Context, req *pb.ListRevisionsRequest) (*pb.ListRevisionsResponse, error) {
	revisions, next, err := page.Of(req,
		func(before, limit int) ([]store.Revision, error) {
			return s.store.Revisions(ctx, req.GetPackId(), addressOf(req), before, limit)
		},
		func(r store.Revision) int { return r.Number })
	reply := &pb.ListRevisionsResponse{NextPageToken: next}
	for _, r := range revisions {
		view := &pb.Revision{
			ChangeId: r.Change, Draft: r.Draft, Action: r.Action, Editor: r.Editor, CreateTime: timestamppb.New(r.Time),
			Json: jsonOf(r.After), PreviousJson: jsonOf(r.Before),
		}
		if r.Before != nil && r.After != nil {
			view.Fields = changeViews(diff.Of(r.Before.Tree(), r.After.Tree()))
		}
		reply.Revisions = append(reply.Revisions, view)
	}
	return reply, err
}

func (s service) UndoChange(ctx context.Context, req *pb.UndoChangeRequest) (*pb.UndoChangeResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.UndoChangeResponse, error) {
		saved, err := tx.Undo(ctx, d, uuid.MustParse(req.GetChangeId())) // The gate has validated it.
		return &pb.UndoChangeResponse{ChangeId: saved.Change}, err
	})
}
