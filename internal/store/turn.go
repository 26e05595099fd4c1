package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A Turn is a stored character in the hands of the rules. It is lent to the function that makes
// a reply, which must only read it.
type Turn struct {
	*engine.Turn
	// row is the character as it was before the turn.
	row     *ent.Character
	edition *Edition
	epoch   int64

	controls *Controls
	// retired means that the character must leave its release even if it is pinned.
	retired bool
}

// View returns the character as its player may see it.
func (t *Turn) View() *pb.Character {
	view := &pb.Character{
		Id:          t.ID,
		Name:        t.Name,
		PackId:      t.edition.Release.PackID,
		ReleaseHash: t.edition.Hash,
		Version:     t.version(),
		ServerTime:  timestamppb.New(t.Now),
		Preview:     t.State.GetPreview() != nil,
		Mods:        t.activeMods(),
	}
	for _, a := range t.controls.showing(t.Now) {
		view.AnnouncementIds = append(view.AnnouncementIds, a.GetId())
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

// begin decodes a row, on the release and mods that it names.
func (s *Store) begin(ctx context.Context, db *ent.Client, who Caller, row *ent.Character) (*Turn, error) {
	state, err := stateOf(row)
	if err != nil {
		return nil, err
	}
	return s.beginWith(ctx, db, who, row, state)
}

// beginWith takes a row's state already decoded, and changes it in place.
func (s *Store) beginWith(ctx context.Context, db *ent.Client, who Caller, row *ent.Character, state *statev1.Character) (*Turn, error) {
	if state.GetPreview() != nil {
		return s.beginPreview(ctx, db, who, row, state)
	}
	return s.beginFrom(ctx, db, row, state, inputs{s.Now(), s.options.Seed(), who.Languages})
}

// inputs are what a turn takes from outside. The journal keeps them all.
type inputs struct {
	now       time.Time
	seed      uint64
	languages engine.Languages
}

func (s *Store) beginFrom(ctx context.Context, db *ent.Client, row *ent.Character, state *statev1.Character, in inputs) (*Turn, error) {
	release, err := s.release(ctx, db, row.ReleaseID)
	if err != nil {
		return nil, err
	}
	edition, err := s.edition(ctx, release, modList(row.Mods))
	if err != nil {
		return nil, err
	}
	turn := turnOf(row, state, edition, in.now)
	turn.Seed, turn.Languages = in.seed, in.languages
	return &Turn{Turn: turn, row: row, edition: edition, epoch: row.Epoch, controls: noControls}, nil
}

func stateOf(row *ent.Character) (*statev1.Character, error) {
	state := new(statev1.Character)
	if err := state.UnmarshalVT(row.State); err != nil {
		// The generated codec's own error may be io.ErrUnexpectedEOF, which would pass for a lost connection.
		return nil, fmt.Errorf("decoding character %s: %w: %s", row.ID, proto.Error, err.Error())
	}
	return state, nil
}

func turnOf(row *ent.Character, state *statev1.Character, edition *Edition, now time.Time) *engine.Turn {
	return &engine.Turn{ID: row.ID.String(), Name: row.Name, State: state, Content: edition.Content, Now: now}
}

// catchUp decodes a row that was read with its world, and advances it if the world admits the caller.
func (s *Store) catchUp(ctx context.Context, db *ent.Client, who Caller, row *ent.Character) (*Turn, error) {
	t, err := s.begin(ctx, db, who, row)
	if err != nil {
		return nil, err
	}
	controls, err := s.controlsOf(row.Edges.World)
	if err != nil {
		return nil, err
	}
	if err := controls.admit(who); err != nil {
		return nil, err
	}
	t.govern(controls)
	if err := s.advance(ctx, db, t, row.Edges.World); err != nil {
		return nil, err
	}
	t.govern(controls)
	return t, nil
}

// advance settles a turn, and moves it to a world's release and the mods that are on for it, unless
// it is pinned to its own and that is not retired.
func (s *Store) advance(ctx context.Context, db *ent.Client, t *Turn, world *ent.World) (err error) {
	t.Settle()
	if (t.Pinned() && !t.retired) || (world.Epoch <= t.epoch && !t.modsAreDue()) {
		return nil
	}
	release := t.edition.Release
	var renames []map[string]map[string]string
	if world.Epoch > t.epoch {
		if release, err = s.release(ctx, db, world.ReleaseID); err != nil {
			return err
		}
		if renames, err = newIDsBetween(ctx, db, world.ID, t.epoch, world.Epoch); err != nil {
			return err
		}
		t.epoch = world.Epoch
	}
	next, err := s.edition(ctx, release, release.modsFor(t.row.AccountID, t.Now))
	if err != nil {
		return err
	}
	if t.Pinned() {
		rules.Unpin(t.Turn, next.Content, renames)
	}
	for _, newIDs := range renames {
		rules.Rename(t.Turn, newIDs)
	}
	t.moveTo(next)
	return nil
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
	next.Name, next.Edges = t.Name, ent.CharacterEdges{}
	next.State, err = t.State.MarshalVT() // An empty state gives no bytes, but not nil.
	next.Version, next.Stamp = t.version(), rand.Int64()
	next.ReleaseID, next.Epoch, next.Mods = t.edition.Release.ID, t.epoch, string(t.edition.mods)
	next.Level, next.Xp, next.Renown = t.State.GetOverworld().GetLevel(), t.State.GetOverworld().GetXp(), t.State.GetRealm().GetRenown()

	c = &change{next: &next, turn: t, oldStamp: t.row.Stamp, requestID: requestID, time: t.Now, seed: t.Seed, languages: strings.Join(t.Languages, ",")}
	c.switches = switchListOf(t.Heeded)
	c.checkpoint = next.Version%checkpointEvery == 1 || t.State.GetPreview() != nil
	if request != nil {
		c.action, c.request, c.reply = nameOf(request), marshal(request), marshal(reply)
	}
	if len(t.Events) > 0 {
		if c.events = t.eventsIn(reply, c.reply); c.events == nil {
			c.events = marshal(&statev1.Events{Events: t.Events})
		}
	}
	return c, err
}

var eventsField = (*statev1.Events)(nil).ProtoReflect().Descriptor().Fields().ByName("events").Number()

// eventsIn copies the turn's events out of an encoded reply, as a [statev1.Events]. It returns nil unless the reply has just those.
func (t *Turn) eventsIn(reply proto.Message, encoded []byte) (events []byte) {
	if r, ok := reply.(interface{ GetEvents() []*pb.Event }); !ok || !slices.Equal(r.GetEvents(), t.Events) {
		return nil
	}
	wanted := reply.ProtoReflect().Descriptor().Fields().ByName("events").Number()
	for len(encoded) > 0 {
		number, _, size := protowire.ConsumeField(encoded)
		if number == wanted {
			events = protowire.AppendTag(slices.Grow(events, len(encoded)), eventsField, protowire.BytesType)
			events = append(events, encoded[protowire.SizeTag(number):size]...)
		}
		encoded = encoded[size:]
	}
	return events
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
