package store

import (
	"context"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
)

// A meeting is the second character of an action. The zero meeting has none.
type meeting struct {
	// other is nil if the actor named itself.
	other *Turn
	// forActor and forOther are what the journal of each keeps of the other one, from before the action.
	forActor, forOther []byte
}

// meet gives a turn its other character, whose row may be nil.
func (tx *Tx) meet(ctx context.Context, t *Turn, action proto.Message, row *ent.Character) (m meeting, err error) {
	switch {
	case row == nil:
		return m, nil
	case row.ID == t.row.ID:
		t.Other = t.Turn
		m.forActor, err = t.asCounterpart(nil)
		return m, err
	}
	if m.other, err = tx.store.catchUp(ctx, tx.db, Caller{}, row); err != nil {
		return m, err
	}
	t.Other = m.other.Turn
	if m.forActor, err = m.other.asCounterpart(nil); err != nil {
		return m, err
	}
	m.forOther, err = t.asCounterpart(action)
	return m, err
}

// asCounterpart takes nil for the character that does not act.
func (t *Turn) asCounterpart(action proto.Message) (_ []byte, err error) {
	c := &statev1.Counterpart{
		Id: t.ID, Name: t.Name, State: t.State,
		Time: t.Now.UnixMilli(), Seed: t.Seed, ReleaseId: t.edition.Release.ID.String(), Mods: string(t.edition.mods),
	}
	if action != nil {
		if c.Action, err = anypb.New(action); err != nil {
			return nil, err
		}
	}
	return encode(c)
}

// writeMeeting follows the write of the actor's change. It saves the other character, if that has changed.
func (tx *Tx) writeMeeting(ctx context.Context, acted *change, m meeting) error {
	if m.other == nil {
		return nil
	}
	if err := tx.mention(ctx, acted, m.other.row); err != nil {
		return err
	}
	suffered, err := m.other.settled(nil)
	if err != nil || suffered == nil {
		return err
	}
	suffered.counterpart = m.forOther
	if err := tx.write(ctx, m.other, suffered, nil); err != nil {
		return err
	}
	return tx.mention(ctx, suffered, acted.next)
}

// mention lets erasure find a journal row. It is apart from the write, whose every column costs every action.
func (tx *Tx) mention(ctx context.Context, c *change, counterpart *ent.Character) error {
	return tx.db.JournalEntry.UpdateOneID(requestKey(c.next.ID, c.requestID)).SetCounterpartID(counterpart.ID).Exec(ctx)
}
