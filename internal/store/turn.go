package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A Turn is a stored character in the hands of the rules. It is lent to the function that makes
// a reply, which must only read it.
type Turn struct {
	*engine.Turn
	// row is the character as it was before the turn.
	row     *ent.Character
	release *Release
	epoch   int64
}

// View returns the character as its player may see it.
func (t *Turn) View() *pb.Character {
	view := &pb.Character{
		Id:          t.ID,
		Name:        t.Name,
		PackId:      t.release.PackID,
		ReleaseHash: t.release.Hash,
		Version:     t.version(),
		ServerTime:  timestamppb.New(t.Now),
	}
	t.Turn.View(view)
	return view
}

func (t *Turn) version() int64 {
	if t.Touched() {
		return t.row.Version + 1
	}
	return t.row.Version
}

// begin decodes a row, on the release that it names.
func (s *Store) begin(ctx context.Context, db *ent.Client, who Caller, row *ent.Character) (*Turn, error) {
	release, err := s.release(ctx, db, row.ReleaseID)
	if err != nil {
		return nil, err
	}
	turn, err := turnOf(row, release, s.Now())
	if err != nil {
		return nil, err
	}
	turn.Seed, turn.Languages = s.options.Seed(), who.Languages
	return &Turn{Turn: turn, row: row, release: release, epoch: row.Epoch}, nil
}

func turnOf(row *ent.Character, release *Release, now time.Time) (*engine.Turn, error) {
	state := new(statev1.Character)
	if err := proto.Unmarshal(row.State, state); err != nil {
		return nil, fmt.Errorf("decoding character %s: %w", row.ID, err)
	}
	return &engine.Turn{ID: row.ID.String(), Name: row.Name, State: state, Content: release.Content, Now: now}, nil
}

// catchUp decodes a row that was read with its world, settles it, and moves it to the live
// release unless it is pinned to its own.
func (s *Store) catchUp(ctx context.Context, db *ent.Client, who Caller, row *ent.Character) (*Turn, error) {
	t, err := s.begin(ctx, db, who, row)
	if err != nil {
		return nil, err
	}
	t.Settle()
	if world := row.Edges.World; world.Epoch > t.epoch && !t.Pinned() {
		if t.release, err = s.release(ctx, db, world.ReleaseID); err != nil {
			return nil, err
		}
		t.epoch = world.Epoch
		t.Adopt(t.release.Content)
	}
	return t, nil
}

// numberEvents gives each event its place in the character's history.
func (t *Turn) numberEvents() {
	if len(t.Events) == 0 {
		return
	}
	now := timestamppb.New(t.Now)
	for i, event := range t.Events {
		event.Version, event.Index, event.Time = t.version(), int32(i), now
	}
}

// change encodes the turn for writing. The request and the reply may be nil.
func (t *Turn) change(requestID string, request, reply proto.Message) (c *change, err error) {
	marshal := func(m proto.Message) (encoded []byte) {
		if err == nil && m != nil {
			encoded, err = encode(m)
		}
		return encoded
	}
	next := *t.row
	next.Edges = ent.CharacterEdges{}
	next.State = append([]byte{}, marshal(t.State)...) // An empty state is not a null one.
	next.Version, next.Stamp, next.ReleaseID, next.Epoch = t.version(), rand.Int64(), t.release.ID, t.epoch
	next.Level, next.Xp = t.State.GetOverworld().GetLevel(), t.State.GetOverworld().GetXp()

	c = &change{next: &next, oldStamp: t.row.Stamp, requestID: requestID, time: t.Now, seed: t.Seed, checkpoint: next.Version%checkpointEvery == 1}
	if request != nil {
		c.action, c.request, c.reply = nameOf(request), marshal(request), marshal(reply)
	}
	if len(t.Events) > 0 {
		c.events = marshal(&statev1.Events{Events: t.Events})
	}
	return c, err
}

// settled returns what must be kept of a turn that has no reply to remember, or nil. The refused
// action, if there is one, is recorded because it may itself have made something due.
func (t *Turn) settled(refused proto.Message) (*change, error) {
	if !t.Touched() {
		return nil, nil
	}
	t.numberEvents()
	return t.change(uuid.NewString(), refused, nil)
}
