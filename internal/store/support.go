package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// holdForStaff takes a request that the gate has validated.
func (tx *Tx) holdForStaff(ctx context.Context, req Action) (*Turn, error) {
	tx.mentioned = uuid.MustParse(req.GetCharacterId())
	return tx.hold(ctx, tx.mentioned)
}

// AdjustCharacter gives goods as a grant of their own, or takes as much of them as the character has.
func (tx *Tx) AdjustCharacter(ctx context.Context, req *pb.AdjustCharacterRequest) (*pb.AdjustCharacterResponse, error) {
	t, err := tx.holdForStaff(ctx, req)
	if err != nil {
		return nil, err
	}
	parcel := &statev1.Parcel{Id: "support-" + uuid.NewString(), Bundle: req.GetBundle(), Message: strings.TrimSpace(req.GetMessage())}
	if req.GetTake() {
		return tx.confiscate(ctx, t, parcel, req.GetReason())
	}
	parcel.Wait = parcel.GetMessage() != ""
	if err := tx.grant(ctx, t, parcel, req.GetReason()); err != nil {
		return nil, err
	}
	reply := &pb.AdjustCharacterResponse{Version: t.version(), OrderId: parcel.GetId(), Waiting: engine.Waits(t.State, parcel.GetId())}
	return reply, tx.remarkOn(t, pb.RemarkKind_REMARK_KIND_GIVEN, "Given "+t.Spell(req.GetBundle()), req.GetReason()).Exec(ctx)
}

func (tx *Tx) confiscate(ctx context.Context, t *Turn, goods *statev1.Parcel, reason string) (*pb.AdjustCharacterResponse, error) {
	if err := t.Content.CheckBundle(goods.GetBundle()); err != nil {
		return nil, err
	}
	if err := tx.act(ctx, t, &statev1.Reversal{ParcelId: goods.GetId(), Bundle: goods.GetBundle(), Message: goods.GetMessage(), Confiscate: true}); err != nil {
		return nil, err
	}
	reply, taken := &pb.AdjustCharacterResponse{Version: t.version()}, t.Spell(goods.GetBundle())
	if lacking := t.Spell(t.Shortfall); lacking != "" {
		reply.Shortfall, taken = t.Shortfall, taken+", but for "+lacking+" that it did not have"
	}
	if err := tx.remarkOn(t, pb.RemarkKind_REMARK_KIND_TAKEN, "Taken: "+taken, reason).Exec(ctx); err != nil {
		return nil, err
	}
	return reply, tx.audit(ctx, t.staffEntry("take", withReason(taken, reason)))
}

// RenameCharacter frees the old name for others at once.
func (tx *Tx) RenameCharacter(ctx context.Context, req *pb.RenameCharacterRequest) (*pb.RenameCharacterResponse, error) {
	t, err := tx.holdForStaff(ctx, req)
	if err != nil {
		return nil, err
	}
	name, key, err := nameFor(t.Content, req.GetName())
	former := t.Name
	if err != nil {
		return nil, err
	} else if name == former {
		return nil, fault.Invalid("name", "is the one that the character has")
	}
	err = tx.db.Character.UpdateOneID(t.row.ID).SetName(name).SetNameKey(key).SetSearchKey(nameKey(name)).Exec(ctx)
	if hasCode(err, duplicate) {
		return nil, errNameTaken(name)
	} else if err != nil {
		return nil, err
	}
	if err := tx.act(ctx, t, &statev1.Rename{Name: name}); err != nil {
		return nil, err
	}
	if err := tx.remarkOn(t, pb.RemarkKind_REMARK_KIND_RENAMED, "Renamed from "+former+" to "+name, req.GetReason()).SetFormerName(former).Exec(ctx); err != nil {
		return nil, err
	}
	return &pb.RenameCharacterResponse{Version: t.version(), Name: name},
		tx.audit(ctx, t.staffEntry("rename character", withReason(fmt.Sprintf("from %q", former), req.GetReason())))
}

// FreeCharacter calls off a character's play, and puts it somewhere safe.
func (tx *Tx) FreeCharacter(ctx context.Context, req *pb.FreeCharacterRequest) (*pb.FreeCharacterResponse, error) {
	t, err := tx.holdForStaff(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := tx.act(ctx, t, new(statev1.Rescue)); err != nil {
		return nil, err
	}
	if err := tx.remarkOn(t, pb.RemarkKind_REMARK_KIND_FREED, "Freed", req.GetReason()).Exec(ctx); err != nil {
		return nil, err
	}
	return &pb.FreeCharacterResponse{Version: t.version()}, tx.audit(ctx, t.staffEntry("free character", withReason("", req.GetReason())))
}
