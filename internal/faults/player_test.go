//go:build linux

package faults

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

// notesEach is within Hollowmere's daily cap.
const notesEach = 5

// A player fights in the realm, and walks and writes notes in the overworld. It never asks for what
// the rules would refuse, so any refusal is a finding.
type player struct {
	*waystone.Client
	ledger *ledger
	dice   *rand.Rand
	name   string
	calls  int

	// fighter is in the realm. The walker gets grants and notes, and the scribe sends notes until another takes over.
	fighter, walker, scribe *pb.Character
	offers                  []*pb.Offer
	notes                   int
	startingGold            int32
	neighbour               string
}

type characterReply interface {
	proto.Message
	GetCharacter() *pb.Character
}

func newPlayers(r *rig) (players []*player) {
	var following sync.WaitGroup
	r.t.Cleanup(following.Wait)
	ctx := r.t.Context()
	for i := range playerCount {
		name := fmt.Sprint("Player", i)
		p := &player{Client: r.client(waystone.Options{Credentials: waystone.Device(name + "'s own device")}), ledger: r.ledger, dice: r.newDice(), name: name}
		p.fighter, p.walker = apptest.Must(p.create(ctx, realmPack))(r.t), apptest.Must(p.create(ctx, overworldPack))(r.t)
		p.startingGold = p.walker.GetOverworld().GetGold()
		for _, id := range []string{p.fighter.GetId(), p.walker.GetId()} {
			s := new(stream)
			r.ledger.with(func() { r.ledger.streams[id] = s })
			following.Go(func() { p.follow(ctx, id, s) })
		}
		players = append(players, p)
	}
	for i, p := range players {
		p.neighbour = players[(i+1)%playerCount].walker.GetName()
	}
	return players
}

func (p *player) follow(ctx context.Context, id string, s *stream) {
	for update, err := range p.Follow(ctx, id, &pb.EventCursor{}) {
		switch {
		case err != nil:
			if ctx.Err() == nil {
				p.ledger.find(badError, "the stream of %s ended: %v", id, err)
			}
			p.ledger.with(func() { s.version = math.MaxInt64 })
		case update.Reset != nil:
			p.ledger.find(gap, "the stream of %s could not resume", id)
			fallthrough
		default:
			p.ledger.saw(id, update.Cursor.GetVersion(), s.version)
			p.ledger.with(func() { s.events, s.version = append(s.events, update.Events...), update.Cursor.GetVersion() })
		}
	}
}

func (p *player) step(ctx context.Context) (err error) {
	switch roll := p.dice.IntN(100); {
	case roll < 45:
		if err = p.fight(ctx); err != nil {
			_ = p.read(ctx, &p.fighter) // The first error is the one to report.
		}
	case roll < 65:
		_, err = p.act(p.walker, func(id, requestID string) (characterReply, error) {
			return p.Overworld.MoveHero(ctx, &pb.MoveHeroRequest{CharacterId: id, RequestId: requestID, Steps: "NS"})
		})
	case roll < 75:
		err = p.writeNote(ctx)
	case roll < 76:
		_, err = p.create(ctx, realmPack)
	case roll < 88:
		err = p.read(ctx, &p.fighter)
	default:
		err = p.read(ctx, &p.walker)
	}
	return err
}

// unique returns a text that can be a request id, a name or a note.
func (p *player) unique() string {
	p.calls++
	return fmt.Sprint(p.name, "-", p.calls)
}

func (p *player) repeats() bool { return p.dice.IntN(8) == 0 }

func (p *player) create(ctx context.Context, packID string) (*pb.Character, error) {
	name := p.unique()
	reply, err := change(p.ledger, p.repeats(), func() (characterReply, error) {
		if packID == overworldPack {
			return p.Overworld.JoinOverworld(ctx, &pb.JoinOverworldRequest{PackId: packID, Name: name, RequestId: name})
		}
		return p.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: packID, Name: name, RequestId: name})
	})
	if err == nil {
		p.ledger.with(func() { p.ledger.characters[name] = reply.GetCharacter().GetId() })
	}
	return reply.GetCharacter(), err
}

func (p *player) act(c *pb.Character, call func(id, requestID string) (characterReply, error)) (characterReply, error) {
	requestID, floor := p.unique(), p.ledger.newestVersion(c.GetId())
	reply, err := change(p.ledger, p.repeats(), func() (characterReply, error) { return call(c.GetId(), requestID) })
	if err != nil {
		return nil, fmt.Errorf("%T: %w", reply, err)
	}
	p.ledger.saw(c.GetId(), reply.GetCharacter().GetVersion(), floor+1)
	p.ledger.with(func() { p.ledger.replies[requestID] = reply })
	return reply, nil
}

func (p *player) read(ctx context.Context, c **pb.Character) error {
	id := (*c).GetId()
	floor := p.ledger.newestVersion(id)
	reply, err := p.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: id})
	if err == nil {
		*c = reply.GetCharacter()
		p.ledger.saw(id, reply.GetCharacter().GetVersion(), floor)
		p.ledger.with(func() { p.ledger.reads++ })
	}
	return err
}

// fight takes the next step towards a fight in Emberfall's first field, or in one.
func (p *player) fight(ctx context.Context) error {
	hero, offers := p.fighter.GetRealm(), p.offers
	reply, err := p.act(p.fighter, func(id, requestID string) (characterReply, error) {
		switch {
		case hero.GetFight() != nil:
			attack := &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}}
			return p.Combat.PlayRound(ctx, &pb.PlayRoundRequest{CharacterId: id, RequestId: requestID, Round: hero.GetFight().GetRound(), Action: attack})
		case hero.GetLocation().GetId() != "ashen-fields":
			return p.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: id, RequestId: requestID, RouteId: "harvest-lane"})
		case len(offers) > 0:
			return p.Combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: id, RequestId: requestID, OfferId: offers[0].GetId()})
		}
		return p.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: id, RequestId: requestID})
	})
	hunted, _ := reply.(*pb.StartHuntResponse)
	if p.offers = hunted.GetHunt().GetOffers(); err == nil {
		p.fighter = reply.GetCharacter()
	}
	return err
}

// writeNote locks two characters, and adds to their world's log.
func (p *player) writeNote(ctx context.Context) (err error) {
	if p.scribe == nil || p.notes == notesEach {
		p.notes = 0
		p.scribe, err = p.create(ctx, overworldPack)
		return err
	}
	p.notes++
	text := p.unique()
	_, err = p.act(p.scribe, func(id, requestID string) (characterReply, error) {
		return p.Overworld.PostNote(ctx, &pb.PostNoteRequest{CharacterId: id, RequestId: requestID, Recipient: p.neighbour, Text: text})
	})
	if err == nil {
		p.ledger.with(func() { p.ledger.notes = append(p.ledger.notes, text) })
	}
	return err
}
