package store

import (
	"context"
	"weak"

	"entgo.io/ent/dialect/sql"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
)

// roamingFor is for how many actions a character is read afresh, once another server has moved it.
const roamingFor = 8

// A lastSeen is a character as this server last knew it. Only whoever holds its turn may use it.
type lastSeen struct {
	row *ent.Character
	// state is the row decoded, for as long as it escapes the garbage collector. It spares a
	// character in the midst of play the decoding.
	state weak.Pointer[statev1.Character]
	// roaming counts down the actions for which the row is too likely stale to be worth a guess.
	roaming int
	// room is the size of state that the cache has counted. It never changes.
	room int
}

func (l *lastSeen) weight() int { return l.room + 512 }

// remember keeps a row that the database has confirmed. The state may be nil.
func (c *call[R]) remember(row *ent.Character, state *statev1.Character) {
	if c.last == nil || len(row.State) > c.last.room {
		grown := &lastSeen{room: len(row.State) + 128}
		if c.last != nil {
			grown.roaming = c.last.roaming
		}
		c.last = grown
		c.store.characters.Set(c.key, grown)
	}
	c.last.row, c.last.state = row, weak.Make(state)
}

// share tries to make a call part of a shared commit: on the cached row, and failing that on a fresh one.
func (c *call[R]) share(ctx context.Context) (reply R, ok bool) {
	last, cached := c.store.characters.GetIfPresent(c.key)
	if c.last = last; c.other != "" || c.audited {
		return reply, false
	}
	trusted := cached && last.roaming == 0
	if trusted {
		if reply, ok = c.guess(ctx, last.row); ok {
			return reply, true
		}
	}
	row, err := c.store.reader.do(c.key)
	switch {
	case err != nil || row == nil:
		return reply, false
	case !cached:
	case row.Stamp != last.row.Stamp:
		last.roaming = roamingFor
	case trusted: // The row was right, so something else stands in the way.
		return reply, false
	default:
		row, last.roaming = last.row, last.roaming-1
	}
	return c.guess(ctx, row)
}

func (s *Store) readBatch(keys []Owned) ([]*ent.Character, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	return readOwned(ctx, s.db.Character.Query(), keys)
}

// readOwned returns nil for a character that its account does not have.
func readOwned(ctx context.Context, query *ent.CharacterQuery, keys []Owned) ([]*ent.Character, error) {
	rows, err := query.Where(among(column(keys, func(k Owned) [16]byte { return k.ID }))).All(ctx)
	found := make(map[Owned]*ent.Character, len(rows))
	for _, row := range rows {
		found[Owned{row.AccountID, row.ID}] = row
	}
	return column(keys, func(k Owned) *ent.Character { return found[k] }), err
}

// among must be a query's only condition. It is one statement for any number of ids, so a connection prepares it once.
func among(ids [][16]byte) func(*sql.Selector) {
	return func(q *sql.Selector) { q.Where(sql.ExprP("id = ANY($1::uuid[])", ids)) }
}

// guess plays on a row that is not locked. The database accepts the result only if that was the true one.
func (c *call[R]) guess(ctx context.Context, row *ent.Character) (reply R, ok bool) {
	controls := c.store.lastControls(row.WorldID)
	if controls.admit(c.who) != nil {
		return reply, false
	}
	t, err := c.resume(ctx, row)
	if err != nil {
		return reply, false
	}
	t.govern(controls)
	t.Settle()
	pinned := t.Pinned()
	if t.retired || (!pinned && t.modsAreDue()) {
		return reply, false
	}
	if (c.action != nil && t.Step(c.action) != nil) || len(t.Notices) > 0 {
		return reply, false
	}
	reply, change, err := c.answer(t)
	if err != nil || change == nil {
		return reply, false
	}
	change.needsLive, change.controlsStamp = !pinned, &controls.stamp
	if written, _ := c.store.writer.do(change); !written { // The writer has logged any error.
		return reply, false
	}
	c.store.count(change.turn)
	if c.action == nil { // A read lends its turn to the caller.
		c.remember(change.next, nil)
	} else if c.remember(change.next, t.State); c.who.Journaled != nil {
		*c.who.Journaled = Encoded{reply, change.reply}
	}
	c.store.hints.add(c.key.ID)
	return reply, true
}

// resume takes the decoded state out of the cache, since the turn will change it whether or not that is
// committed. Earlier replies may still be on their way out, so no view may share memory that the rules change in place.
func (c *call[R]) resume(ctx context.Context, row *ent.Character) (*Turn, error) {
	if c.last != nil && c.last.row == row {
		state := c.last.state.Value()
		if c.last.state = (weak.Pointer[statev1.Character]{}); state != nil {
			return c.store.beginWith(ctx, c.store.db, c.who, row, state)
		}
	}
	return c.store.begin(ctx, c.store.db, c.who, row)
}
