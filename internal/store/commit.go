package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// An Action is a request that the rules take as a move.
type Action interface {
	Request
	GetCharacterId() string
}

// Act makes a move with one of the caller's characters, and returns once it is durable.
//
// The reply function sees the character after the move. It may be called more than once, or not
// at all: within [RetryWindow], a repeated request gets the first reply and changes nothing.
func Act[R proto.Message](ctx context.Context, s *Store, who Caller, action Action, reply func(*Turn) (R, error)) (R, error) {
	key, err := keyOf(who, action.GetCharacterId())
	if err != nil {
		return blank[R](), err
	}
	c := call[R]{store: s, who: who, key: key, action: action, requestID: action.GetRequestId(), reply: reply}
	return c.commit(ctx)
}

// Look shows one of the caller's characters as it is now. What time or a new release has changed
// is made durable first, so nothing that a player has seen can be taken back.
func Look[R proto.Message](ctx context.Context, s *Store, who Caller, characterID string, reply func(*Turn) (R, error)) (R, error) {
	key, err := keyOf(who, characterID)
	if err != nil {
		return blank[R](), err
	}
	row, err := key.query(s.db).Only(ctx)
	if err != nil {
		return blank[R](), missing(err, errNoCharacter)
	}
	t, err := s.catchUp(ctx, s.db, who, row)
	if err != nil {
		return blank[R](), err
	}
	if !t.Touched() {
		return reply(t)
	}
	c := call[R]{store: s, who: who, key: key, reply: reply}
	return c.commit(ctx)
}

var errNoCharacter = fault.New(pb.Reason_REASON_CHARACTER_NOT_FOUND, "this account has no such character")

// characterKey names a character together with its owner, so that nobody else can read it from
// the cache or queue for its lock.
type characterKey struct{ account, id uuid.UUID }

func keyOf(who Caller, characterID string) (characterKey, error) {
	id, err := uuid.Parse(characterID)
	if err != nil {
		return characterKey{}, errNoCharacter
	}
	return characterKey{who.account(), id}, nil
}

func (k characterKey) query(db *ent.Client) *ent.CharacterQuery {
	return db.Character.Query().Where(character.ID(k.id), character.AccountID(k.account)).WithWorld()
}

// A call is one trip down the commit path.
type call[R proto.Message] struct {
	store *Store
	who   Caller
	key   characterKey
	// action is nil for a read.
	action    Action
	requestID string
	reply     func(*Turn) (R, error)
}

// lockedAttempts covers a dropped connection or a failover, and still answers within a second.
const lockedAttempts = 3

// commit first plays on the cached row and shares a commit with other characters. The database
// accepts that only if the guess was right. Anything else, be it a stale cache, a retry, a
// refusal, a new release or a commit of unknown outcome, is decided under the row's lock.
func (c *call[R]) commit(ctx context.Context) (reply R, err error) {
	unlock, err := c.store.turns.lock(ctx, c.key)
	if err != nil {
		return reply, err
	}
	defer unlock()
	if c.requestID == "" {
		c.requestID = rand.Text()
	}
	if reply, ok := c.guess(ctx); ok {
		return reply, nil
	}
	for attempt := 1; ; attempt++ {
		reply, err = c.locked(ctx)
		if err == nil || attempt == lockedAttempts || !Transient(err) || errors.Is(err, context.DeadlineExceeded) {
			return reply, err
		}
		time.Sleep(time.Duration(attempt) * 100 * time.Millisecond)
	}
}

func (c *call[R]) guess(ctx context.Context) (reply R, ok bool) {
	row, ok := c.store.characters.GetIfPresent(c.key)
	if !ok {
		return reply, false
	}
	t, err := c.store.begin(ctx, c.store.db, c.who, row)
	if err != nil {
		return reply, false
	}
	t.Settle()
	pinned := t.Pinned()
	if c.action != nil && t.Step(c.action) != nil {
		return reply, false
	}
	reply, change, err := c.answer(t)
	if err != nil || change == nil {
		return reply, false
	}
	change.needsLive = !pinned
	if !c.store.writer.commit(change) {
		return reply, false
	}
	c.store.characters.Set(c.key, change.next)
	return reply, true
}

func (c *call[R]) locked(ctx context.Context) (reply R, err error) {
	var refusal error
	var truth *ent.Character
	err = c.store.transact(ctx, c.who, func(ctx context.Context, tx *Tx) error {
		row, err := c.key.query(tx.db).ForUpdate().Only(ctx)
		if err != nil {
			return missing(err, errNoCharacter)
		}
		truth = row
		var repeated bool
		if reply, repeated, err = c.recall(ctx, tx); err != nil || repeated {
			return err
		}
		t, err := c.store.catchUp(ctx, tx.db, c.who, row)
		if err != nil {
			return err
		}
		if c.action != nil {
			refusal = t.Step(c.action)
		}
		var change *change
		if refusal == nil {
			reply, change, err = c.answer(t)
		} else {
			change, err = t.settled()
		}
		if err != nil || change == nil {
			return err
		}
		truth = change.next
		return tx.write(ctx, change)
	})
	if err != nil {
		c.store.characters.Invalidate(c.key)
		return reply, err
	}
	c.store.characters.Set(c.key, truth)
	return reply, refusal
}

// recall returns the first reply to this request, if the journal has it.
func (c *call[R]) recall(ctx context.Context, tx *Tx) (reply R, repeated bool, err error) {
	if c.action == nil {
		return reply, false, nil
	}
	first, err := tx.db.JournalEntry.Get(ctx, requestKey(c.key.id, c.requestID))
	if err != nil {
		return reply, false, ent.MaskNotFound(err)
	}
	request := c.action.ProtoReflect().New().Interface()
	if first.Action != nameOf(request) || proto.Unmarshal(first.Request, request) != nil || !proto.Equal(request, c.action) {
		return reply, false, errReused(c.requestID)
	}
	reply = blank[R]()
	return reply, true, proto.Unmarshal(first.Reply, reply)
}

// answer makes the reply to a turn that was not refused, and what must be written first, if anything.
func (c *call[R]) answer(t *Turn) (reply R, _ *change, err error) {
	t.numberEvents()
	if reply, err = c.reply(t); err != nil {
		return reply, nil, err
	}
	if c.action == nil {
		change, err := t.settled()
		return reply, change, err
	}
	change, err := t.change(c.requestID, c.action, reply)
	return reply, change, err
}

// settled returns what time or a new release alone has changed, or nil.
func (t *Turn) settled() (*change, error) {
	if !t.Touched() {
		return nil, nil
	}
	t.numberEvents()
	return t.change(rand.Text(), nil, nil)
}
