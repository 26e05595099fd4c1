package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/account"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/preview"
	"github.com/waystone-games/waystone/ent/session"
	"github.com/waystone-games/waystone/ent/world"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	// PreviewTokenPrefix begins every token of a preview, and no other.
	PreviewTokenPrefix = "wsp_"

	previewLife = 12 * time.Hour
	// maxPreviews is for one member of staff. A browser tab that is closed cannot be relied on to
	// end its preview, so the stalest gives way and nobody is refused.
	maxPreviews = 20
	// maxPreviewTokens is for one preview.
	maxPreviewTokens = 100
)

var (
	errNoPreview   = fault.New(pb.Reason_REASON_PREVIEW_NOT_FOUND, "you have no such preview; it may have expired")
	errOnlyPreview = fault.New(pb.Reason_REASON_NOT_ALLOWED, "a preview's token can only play the character that it came with")
)

// CreatePreview starts a preview of the caller's, and returns it with a token.
func (s *Store) CreatePreview(ctx context.Context, who Caller, take Take) (made *pb.Preview, token string, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if err := tx.makeRoomForPreview(ctx); err != nil {
			return err
		}
		now := s.Now()
		row, err := tx.db.Preview.Create().SetOwnerID(who.id()).SetReport([]byte{}).SetUpdateTime(now).SetExpireTime(now.Add(previewLife)).Save(ctx)
		if err != nil {
			return err
		}
		if err := tx.db.Account.Create().SetID(row.ID).SetCreateTime(now).Exec(ctx); err != nil {
			return err
		}
		if err := tx.db.World.Create().SetID(row.ID).SetEpoch(0).Exec(ctx); err != nil {
			return err
		}
		if token, err = tx.issuePreviewToken(ctx, row); err != nil {
			return err
		}
		made, err = tx.takeIn(ctx, row.ID.String(), take)
		return err
	})
	return made, token, err
}

func (tx *Tx) makeRoomForPreview(ctx context.Context) error {
	if err := tx.lock(ctx, requestKey(tx.who.id(), "new preview")); err != nil {
		return err
	}
	stale, err := tx.db.Preview.Query().Where(preview.OwnerID(tx.who.id())).
		Order(ent.Desc(preview.FieldUpdateTime, preview.FieldID)).Offset(maxPreviews - 1).IDs(ctx)
	if err != nil {
		return err
	}
	return tx.endPreviews(ctx, stale...)
}

func (tx *Tx) endPreviews(ctx context.Context, ids ...uuid.UUID) error {
	if len(ids) == 0 {
		return nil
	}
	tx.hints = append(tx.hints, ids...)
	// In the order in which a change to a preview locks them.
	_, previews := tx.db.Preview.Delete().Where(preview.IDIn(ids...)).Exec(ctx)
	_, accounts := tx.db.Account.Delete().Where(account.IDIn(ids...)).Exec(ctx)
	_, worlds := tx.db.World.Delete().Where(world.IDIn(ids...)).Exec(ctx)
	return errors.Join(previews, accounts, worlds)
}

func (s *Store) prunePreviews(ctx context.Context) error {
	for {
		expired, err := s.db.Preview.Query().Where(preview.ExpireTimeLTE(s.Now())).Limit(pruneBatch).IDs(ctx)
		if err != nil || len(expired) == 0 {
			return err
		}
		if err := s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error { return tx.endPreviews(ctx, expired...) }); err != nil {
			return err
		}
	}
}

func (s *Store) previewQuery(db *ent.Client, who Caller, previewID string) *ent.PreviewQuery {
	id, _ := uuid.Parse(previewID) // What does not parse names no preview.
	return db.Preview.Query().Where(preview.ID(id), preview.OwnerID(who.id()), preview.ExpireTimeGT(s.Now()))
}

func (tx *Tx) lockPreview(ctx context.Context, previewID string) (*ent.Preview, error) {
	row, err := tx.store.previewQuery(tx.db, tx.who, previewID).ForUpdate().Only(ctx)
	return row, missing(err, errNoPreview)
}

// Preview returns one of the caller's.
func (s *Store) Preview(ctx context.Context, who Caller, previewID string) (*pb.Preview, error) {
	row, err := s.previewQuery(s.db, who, previewID).Only(ctx)
	if err != nil {
		return nil, missing(err, errNoPreview)
	}
	return previewView(ctx, s.db, row)
}

func previewView(ctx context.Context, db *ent.Client, row *ent.Preview) (*pb.Preview, error) {
	view, state := new(pb.Preview), new(statev1.Character)
	played, err := db.Character.Query().Where(character.ID(row.ID)).Select(character.FieldState).Only(ctx)
	if err == nil {
		state, err = stateOf(played)
	}
	if err := errors.Join(ent.MaskNotFound(err), proto.Unmarshal(row.Report, view)); err != nil {
		return nil, err
	}
	view.Id, view.ExpireTime = row.ID.String(), timestamppb.New(row.ExpireTime)
	view.Moves, view.ClockOffset = state.GetPreview().GetMoves(), durationpb.New(clockOffset(state))
	return view, nil
}

// DeletePreview ends one of the caller's.
func (s *Store) DeletePreview(ctx context.Context, who Caller, previewID string) error {
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.lockPreview(ctx, previewID)
		if err != nil {
			return err
		}
		return tx.endPreviews(ctx, row.ID)
	})
}

// PreviewToken returns another token for one of the caller's previews.
func (s *Store) PreviewToken(ctx context.Context, who Caller, previewID string) (token string, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.lockPreview(ctx, previewID)
		if err != nil {
			return err
		}
		switch n, err := tx.db.Session.Query().Where(session.AccountID(row.ID)).Count(ctx); {
		case err != nil:
			return err
		case n >= maxPreviewTokens:
			return fault.New(pb.Reason_REASON_TOO_MANY_TOKENS, "a preview may have {limit} tokens; use one of those, or start another preview", "limit", strconv.Itoa(maxPreviewTokens))
		}
		token, err = tx.issuePreviewToken(ctx, row)
		return err
	})
	return token, err
}

func (tx *Tx) issuePreviewToken(ctx context.Context, row *ent.Preview) (string, error) {
	return tx.issueToken(ctx, &Session{Account: row.ID, Preview: true, ExpireTime: row.ExpireTime})
}
