package store

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
)

// lockPatience bounds the wait for a character that another server holds, so that one which has
// frozen cannot tie up this one's connections.
const lockPatience = 3 * time.Second

// A verdict is what a locked transaction made of a call.
type verdict[R proto.Message] struct {
	reply   R
	refusal error
	// row is the character as the transaction leaves it.
	row *ent.Character
}

// decide plays a call on the true row, under its lock.
func (c *call[R]) decide(ctx context.Context) (R, error) {
	var v verdict[R]
	err := c.store.transactWithin(ctx, c.who, brisk, func(ctx context.Context, tx *Tx) error {
		row, other, err := c.lock(ctx, tx)
		if err != nil {
			return err
		}
		v.row = row
		if repeated, err := c.recall(ctx, tx, &v); err != nil || repeated {
			return err
		}
		return c.play(ctx, tx, other, &v)
	})
	if err != nil {
		c.store.characters.Invalidate(c.key)
		return v.reply, err
	}
	c.remember(v.row, nil)
	return v.reply, v.refusal
}

// lock returns the call's character and the one that it names, if there is such. It locks two in
// the order of their ids, so that two who name each other cannot deadlock.
func (c *call[R]) lock(ctx context.Context, tx *Tx) (row, other *ent.Character, err error) {
	if c.other == "" {
		row, err = c.key.query(tx.db).ForUpdate().Only(ctx)
		return row, nil, missing(err, errNoCharacter)
	}
	unlocked, err := c.key.query(tx.db).Only(ctx)
	if err != nil {
		return nil, nil, missing(err, errNoCharacter)
	}
	named, err := findByName(ctx, tx.db, unlocked.WorldID, c.other)
	if err != nil {
		return nil, nil, err
	}
	rows, err := tx.db.Character.Query().Where(character.IDIn(c.key.ID, named.ID)).Order(ent.Asc(character.FieldID)).ForUpdate().WithWorld().All(ctx)
	for _, locked := range rows {
		if locked.ID == c.key.ID {
			row = locked
		}
		if locked.ID == named.ID {
			other = locked
		}
	}
	if err == nil && row == nil {
		err = errNoCharacter
	}
	return row, other, err
}

// recall finds the first reply to this request, if the journal has it.
func (c *call[R]) recall(ctx context.Context, tx *Tx, v *verdict[R]) (repeated bool, err error) {
	if c.action == nil {
		return false, nil
	}
	first, err := tx.db.JournalEntry.Get(ctx, requestKey(c.key.ID, c.requestID))
	if err != nil {
		return false, ent.MaskNotFound(err)
	}
	request := c.action.ProtoReflect().New().Interface()
	if first.Action != nameOf(request) || proto.Unmarshal(first.Request, request) != nil || !proto.Equal(request, c.action) {
		return false, errReused(c.action.GetRequestId())
	}
	v.reply = blank[R]()
	return true, proto.Unmarshal(first.Reply, v.reply)
}

func (c *call[R]) play(ctx context.Context, tx *Tx, otherRow *ent.Character, v *verdict[R]) error {
	t, err := c.store.catchUp(ctx, tx.db, c.who, v.row)
	if err != nil {
		return err
	}
	met, err := tx.meet(ctx, t, c.action, otherRow)
	if err != nil {
		return err
	}
	if c.action != nil {
		v.refusal = t.Step(c.action)
	}
	var change *change
	if v.refusal == nil {
		v.reply, change, err = c.answer(t)
	} else {
		change, err = t.settled(c.action)
	}
	if err != nil || change == nil {
		return err
	}
	change.counterpart, v.row = met.forActor, change.next
	if err := tx.write(ctx, t, change, met.other); err != nil {
		return err
	}
	if err := tx.writeMeeting(ctx, change, met); err != nil {
		return err
	}
	if c.audited && v.refusal == nil {
		return tx.audit(ctx, t.auditEntry(c.action))
	}
	return nil
}
