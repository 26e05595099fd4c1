package store

import (
	"context"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/waystone-games/waystone/ent/character"
)

// hold locks any character of a live world, for a transaction that has rows of its own to write with it.
func (tx *Tx) hold(ctx context.Context, id uuid.UUID) (*Turn, error) {
	row, err := tx.db.Character.Query().Where(character.ID(id)).WithWorld().ForUpdate().Only(ctx)
	if err != nil {
		return nil, missing(err, errNobody)
	}
	if row.Edges.World.PackID == "" {
		return nil, errNobody
	}
	return tx.store.catchUp(ctx, tx.db, Caller{}, row)
}

// act makes a move with a character that the transaction holds.
func (tx *Tx) act(ctx context.Context, t *Turn, action proto.Message) error {
	c, err := t.take(action)
	if err != nil {
		return err
	}
	return tx.write(ctx, t, c, nil)
}

// take makes a move that no player asked for, and returns what must be written.
func (t *Turn) take(action proto.Message) (*change, error) {
	if err := t.Step(action); err != nil {
		return nil, err
	}
	t.numberEvents()
	return t.change(uuid.NewString(), action, new(emptypb.Empty))
}
