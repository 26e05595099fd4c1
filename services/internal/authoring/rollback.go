package authoring

import (
	"cmp"
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) RollBackRelease(ctx context.Context, req *pb.RollBackReleaseRequest) (*pb.RollBackReleaseResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RollBackReleaseResponse, error) {
		d, err := tx.Draft(ctx, req.GetPackId())
		if err != nil {
			return nil, err
		}
		to, err := tx.Numbered(ctx, req.GetPackId(), req.GetNumber())
		switch {
		case err != nil:
			return nil, err
		case req.GetLiveHash() != "" && req.GetLiveHash() != d.Live.Hash:
			return nil, fault.New(pb.Reason_REASON_STALE_ETAG, "another release has gone live since; see again what this would revert")
		case to.ID == d.Live.ID:
			return nil, fault.New(pb.Reason_REASON_NOTHING_TO_PUBLISH, "that release is the live one")
		}
		reply := &pb.RollBackReleaseResponse{Release: releaseView(to.ReleaseInfo), ReplacedHash: d.Live.Hash}
		for _, difference := range diff.Packs(d.Live.Source, to.Source) {
			reply.Differences = append(reply.Differences, differenceView(difference))
		}
		if req.GetValidateOnly() {
			return reply, nil
		}
		return reply, tx.RollBack(ctx, d, to)
	})
}

func differenceView(d diff.Difference) *pb.Difference {
	edits := map[diff.Kind]pb.Edit{diff.Added: pb.Edit_EDIT_ADDED, diff.Removed: pb.Edit_EDIT_REMOVED}
	view := &pb.Difference{Collection: d.Collection, Name: d.Name, Edit: cmp.Or(edits[d.Kind], pb.Edit_EDIT_CHANGED)}
	for _, change := range d.Fields {
		view.Fields = append(view.Fields, &pb.FieldChange{Pointer: change.Pointer, From: change.From, To: change.To})
	}
	return view
}
