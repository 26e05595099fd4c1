package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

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
	return ActWith(ctx, s, who, action, "", reply)
}

// ActWith is like [Act], for a move that also takes the character of that name in the same world.
// Both change in one commit.
func ActWith[R proto.Message](ctx context.Context, s *Store, who Caller, action Action, other string, reply func(*Turn) (R, error)) (R, error) {
	s.actions.Add(1)
	c := call[R]{store: s, who: who, key: keyOf(who, action.GetCharacterId()), action: action, requestID: action.GetRequestId(), other: other, reply: reply}
	return c.commit(ctx)
}

// Actions counts those that players have asked this server for, so that other work can make way.
func (s *Store) Actions() uint64 { return s.actions.Load() }

// ActOn is like [Act], for a move that staff make with anyone's character. It is audited.
func ActOn[R proto.Message](ctx context.Context, s *Store, who Caller, owned Owned, action Request, reply func(*Turn) (R, error)) (R, error) {
	c := call[R]{store: s, who: who, key: owned, action: action, audited: true, reply: reply}
	if action.GetRequestId() != "" {
		// A player's request id has no space, so the two cannot meet in one journal.
		c.requestID = who.id().String() + " " + action.GetRequestId()
	}
	return c.commit(ctx)
}

// See returns one of the caller's characters as it is now. What time or a new release has changed
// is made durable first, so nothing that a player has seen can be taken back. A caller with a
// ReplayVersion sees anyone's character as it was, and changes nothing.
func (s *Store) See(ctx context.Context, who Caller, characterID string) (*Turn, error) {
	if who.ReplayVersion > 0 {
		return s.seeAt(ctx, who, characterID)
	}
	row, err := keyOf(who, characterID).query(s.db).Only(ctx)
	if err != nil {
		return nil, missing(err, errNoCharacter)
	}
	return s.seeRow(ctx, who, row)
}

// seeRow does the rest of [Store.See], for a row that was just read with its world.
func (s *Store) seeRow(ctx context.Context, who Caller, row *ent.Character) (*Turn, error) {
	t, err := s.catchUp(ctx, s.db, who, row)
	if err != nil || !t.Touched() {
		return t, err
	}
	c := call[*emptypb.Empty]{store: s, who: who, key: Owned{row.AccountID, row.ID}, reply: func(committed *Turn) (*emptypb.Empty, error) {
		t = committed
		return nil, nil
	}}
	_, err = c.commit(ctx)
	return t, err
}

// Look makes a reply from what [Store.See] returns.
func Look[R proto.Message](ctx context.Context, s *Store, who Caller, characterID string, reply func(*Turn) (R, error)) (R, error) {
	t, err := s.See(ctx, who, characterID)
	if err != nil {
		return blank[R](), err
	}
	return reply(t)
}

var errNoCharacter = fault.New(pb.Reason_REASON_CHARACTER_NOT_FOUND, "this account has no such character")

// Owned names a character together with its owner, so that nobody else can read it from the cache
// or queue for its lock.
type Owned struct{ Account, ID uuid.UUID }

func keyOf(who Caller, characterID string) Owned {
	id, _ := uuid.Parse(characterID) // What does not parse names no character.
	return Owned{who.account(), id}
}

func (k Owned) query(db *ent.Client) *ent.CharacterQuery {
	return db.Character.Query().Where(character.ID(k.ID), character.AccountID(k.Account)).WithWorld()
}

// A call is one trip down the commit path.
type call[R proto.Message] struct {
	store *Store
	who   Caller
	key   Owned
	// action is nil for a read.
	action    Request
	requestID string
	// other is the name of a second character, if the action takes one.
	other   string
	audited bool
	reply   func(*Turn) (R, error)
	// last is the character's entry in the cache, if it has one.
	last *lastSeen
}

// lockedAttempts covers a dropped connection or a failover, and still answers within a second.
const lockedAttempts = 3

// commit first tries to share a commit with other characters. Anything else, be it a retry, a refusal,
// a new release, mod or control, a second row or a commit of unknown outcome, is decided under the row's lock.
func (c *call[R]) commit(ctx context.Context) (reply R, err error) {
	unlock, err := c.store.turns.lock(ctx, c.key)
	if err != nil {
		return reply, err
	}
	defer unlock()
	if c.requestID == "" {
		c.requestID = rand.Text()
	}
	if reply, ok := c.share(ctx); ok {
		return reply, nil
	}
	for attempt := 1; ; attempt++ {
		reply, err = c.decide(ctx)
		if err == nil || attempt == lockedAttempts || !Transient(err) || errors.Is(err, context.DeadlineExceeded) || hasCode(err, lockTimedOut) {
			return reply, err
		}
		time.Sleep(time.Duration(attempt) * 100 * time.Millisecond)
	}
}

// answer makes the reply to a turn that was not refused, and what must be written first, if anything.
func (c *call[R]) answer(t *Turn) (reply R, _ *change, err error) {
	t.numberEvents()
	if reply, err = c.reply(t); err != nil {
		return reply, nil, err
	}
	if c.action == nil {
		change, err := t.settled(nil)
		return reply, change, err
	}
	t.countMove()
	change, err := t.change(c.requestID, c.action, reply)
	return reply, change, err
}
