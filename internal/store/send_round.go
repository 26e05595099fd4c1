package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/recipient"
	"github.com/waystone-games/waystone/ent/send"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	// roundSize is how many characters one commit of a send locks.
	roundSize = 32
	// restShare is how many times as long as a round took a server rests after it, if players have acted meanwhile.
	restShare = 4
	// lockedRest is how long it waits when all the characters that are next are locked.
	lockedRest = 100 * time.Millisecond
)

func characterOf(r *ent.Recipient) uuid.UUID { return r.CharacterID }

// keepSending carries on the sends that are running, whichever server began them.
func (s *Store) keepSending(ctx context.Context) {
	for ctx.Err() == nil {
		next := s.options.Now().Add(pollEvery)
		if err := s.sendAll(ctx); err != nil && ctx.Err() == nil {
			s.options.Log.Warn("cannot go on with a send; trying again shortly", "error", err)
		}
		_ = s.await(ctx, s.sends, next) // The loop looks at the context.
	}
}

// sendAll takes the sends in turn, so that a short one need not wait for a long one. One that
// another server holds is left to it.
func (s *Store) sendAll(ctx context.Context) (failure error) {
	for busy := true; busy && ctx.Err() == nil; {
		ids, err := briefly(ctx, s.db.Send.Query().Where(func(q *sql.Selector) { q.Where(sql.ExprP("running")) }).IDs)
		if err != nil {
			return err
		}
		busy, failure = false, nil
		for _, id := range ids {
			start, actions, r := time.Now(), s.Actions(), round{}
			err := s.transactWithin(ctx, Caller{}, steady, func(ctx context.Context, tx *Tx) error { return r.play(ctx, tx, id) })
			busy, failure = busy || (r.report != nil && err == nil), errors.Join(failure, err)
			if r.report != nil && len(r.finished) == 0 {
				pause(ctx, lockedRest)
			} else if s.Actions() != actions {
				pause(ctx, restShare*time.Since(start))
			}
		}
	}
	return failure
}

// A round serves the next few recipients of a send. Their characters change in the commit that
// strikes them off, so whatever happens to a server, each is served once.
type round struct {
	row    *ent.Send
	report *pb.Send
	// finished are the recipients to strike off.
	finished []int
	turns    []*Turn
	changes  []*change
}

func (r *round) play(ctx context.Context, tx *Tx, id uuid.UUID) (err error) {
	if _, err := tx.db.ExecContext(ctx, planSQL); err != nil {
		return err
	}
	if r.row, err = tx.db.Send.Query().Where(send.ID(id), send.Running(true)).ForUpdate(sql.WithLockAction(sql.SkipLocked)).Only(ctx); err != nil {
		return ent.MaskNotFound(err)
	}
	if r.report, err = reportOf(r.row); err != nil {
		return err
	}
	next, err := tx.db.Recipient.Query().Where(recipient.SendID(id), recipient.ProblemIsNil()).Order(ent.Asc(recipient.FieldID)).Limit(roundSize).All(ctx)
	if err != nil {
		return err
	}
	if len(next) == 0 {
		r.report.State = pb.SendState_SEND_STATE_DONE
	} else if err := r.serveAll(ctx, tx, next); err != nil {
		return err
	}
	return tx.saveSend(ctx, r.row, r.report)
}

// serveAll waits for no player: a character that is locked stays for a later round.
func (r *round) serveAll(ctx context.Context, tx *Tx, next []*ent.Recipient) error {
	named := character.IDIn(column(next, characterOf)...)
	rows, err := tx.db.Character.Query().Where(named).ForUpdate(sql.WithLockAction(sql.SkipLocked)).WithWorld().All(ctx)
	var living []uuid.UUID
	if err == nil && len(rows) < len(next) {
		living, err = tx.db.Character.Query().Where(named).IDs(ctx)
	}
	for _, to := range next {
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(rows, func(row *ent.Character) bool { return row.ID == to.CharacterID }); i >= 0 {
			err = r.serve(ctx, tx, to, rows[i])
		} else if !slices.Contains(living, to.CharacterID) {
			r.finished = append(r.finished, to.ID)
		}
	}
	if err != nil {
		return err
	}
	if err := tx.writeAll(ctx, r.changes...); err != nil {
		return err
	}
	for _, t := range r.turns {
		if err := tx.announce(ctx, t, nil); err != nil {
			return err
		}
	}
	_, err = tx.db.Recipient.Delete().Where(recipient.IDIn(r.finished...), recipient.ProblemIsNil()).Exec(ctx)
	return err
}

func (r *round) serve(ctx context.Context, tx *Tx, to *ent.Recipient, row *ent.Character) error {
	r.finished = append(r.finished, to.ID)
	problem, err := r.attempt(ctx, tx, to, row)
	switch {
	case fault.ReasonOf(err) != pb.Reason_REASON_UNSPECIFIED, errors.Is(err, proto.Error), errors.Is(err, errUnplayable):
		problem = err.Error()
	case err != nil:
		return err
	case problem == "":
		r.report.Served++
		return nil
	}
	r.report.Failed++
	return tx.db.Recipient.UpdateOneID(to.ID).SetProblem(problem).Exec(ctx)
}

// attempt returns what could not be taken, in words.
func (r *round) attempt(ctx context.Context, tx *Tx, to *ent.Recipient, row *ent.Character) (shortfall string, err error) {
	defer catchUnplayable(&err) // One character must not hold up the rest, nor stop every server in turn.
	t, err := tx.store.catchUp(ctx, tx.db, Caller{}, row)
	if err != nil {
		return "", err
	}
	sent := r.report.GetBundle()
	bundle, err := tx.renameGoods(ctx, &pb.Bundle{Coin: to.Coin, Items: sent.GetItems(), RelicIds: sent.GetRelicIds()}, r.row.Epoch, t)
	if err != nil {
		return "", err
	}
	var action proto.Message = &statev1.Parcel{Id: r.report.GetId(), Bundle: bundle, Message: r.report.GetMessage(), SentAt: t.Now.UnixMilli(), Wait: true}
	if r.report.GetTake() {
		action = &statev1.Reversal{ParcelId: r.report.GetId(), Bundle: bundle, Message: r.report.GetMessage(), Confiscate: true}
	}
	c, err := t.take(action)
	if err != nil {
		return "", err
	}
	r.turns, r.changes = append(r.turns, t), append(r.changes, c)
	r.report.CoinMoved += int64(to.Coin - t.Shortfall.GetCoin())
	if lacking := goodsIn(t.Shortfall); len(lacking) > 0 {
		return "no longer had " + strings.Join(lacking, ", "), nil
	}
	return "", nil
}
