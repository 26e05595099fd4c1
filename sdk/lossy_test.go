package sdk_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

const fights = 8

// An account is what a client believes of the game that it played.
type account struct {
	Token, CharacterID string
	Rounds             int32
	// Streamed names each event that it followed, as "version.index".
	Streamed []string
}

func keyOf(e *pb.Event) string { return fmt.Sprintf("%d.%d", e.GetVersion(), e.GetIndex()) }

// check compares it with the server's journal, read over a sound connection.
func (a account) check(t *testing.T, n *network) {
	t.Helper()
	direct := apptest.Dial(n.app.URL, a.Token)
	if made := apptest.Must(direct.Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t).GetCharacters(); len(made) != 1 {
		t.Errorf("%d characters were made, want 1", len(made))
	}
	events := apptest.Must(direct.Character.ListEvents(t.Context(), &pb.ListEventsRequest{CharacterId: a.CharacterID, PageSize: 500}))(t).GetEvents()
	type tally struct{ journeys, hunts, fights, rounds int32 }
	var got tally
	var happened []string
	for _, e := range slices.Backward(events) {
		happened = append(happened, keyOf(e))
		switch kind := e.GetKind().(type) {
		case *pb.Event_TravelStarted:
			got.journeys++
		case *pb.Event_Hunted:
			got.hunts++
		case *pb.Event_FightEnded:
			got.fights++
			got.rounds += kind.FightEnded.GetRounds()
		}
	}
	if want := (tally{1, fights, fights, a.Rounds}); got != want {
		t.Errorf("the server applied %+v, and the client asked for %+v", got, want)
	}
	if !slices.Equal(a.Streamed, happened) {
		t.Errorf("the client followed\n%v\nof\n%v", a.Streamed, happened)
	}
	faults := n.faults()
	t.Logf("%d events over %d streams, through %v", len(happened), n.count("StreamEvents"), faults)
	if faults[dropRequest] == 0 || faults[dropReply] == 0 || faults[cut] == 0 || n.count("StreamEvents") < 3 {
		t.Error("the network was too kind to prove anything")
	}
}

func TestGoPlaysThroughALossyNetwork(t *testing.T) {
	t.Parallel()
	for seed := uint64(1); seed <= suite.Size[uint64](1, 3); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			n := newNetwork(t)
			n.spoil(seed)
			playInGo(t, n.URL).check(t, n)
		})
	}
}

// playInGo is the twin of typescript/test/game.js.
func playInGo(t *testing.T, url string) (a account) {
	ctx := t.Context()
	client := apptest.Must(waystone.New(url, waystone.Options{
		Credentials: waystone.Device("lossy"), OnToken: func(token string) { a.Token = token },
		Timeout: time.Second, StreamTimeout: 500 * time.Millisecond, RetryFor: 5 * time.Minute,
	}))(t)
	id := create(t, client).GetId()
	updates := follow(t, client, id, &pb.EventCursor{})
	until := func(seen func(*pb.Event) bool) {
		for done := false; !done; {
			for _, e := range updates.next(t).Events {
				a.Streamed, done = append(a.Streamed, keyOf(e)), done || seen(e)
			}
		}
	}

	apptest.Must(client.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"}))(t)
	until(func(e *pb.Event) bool { return e.GetArrived() != nil })
	var last *pb.Event
	hunt := &pb.StartHuntRequest{CharacterId: id}
	for range fights {
		offers := apptest.Must(client.Hunt.StartHunt(ctx, hunt))(t).GetHunt().GetOffers()
		easiest := slices.MinFunc(offers, func(x, y *pb.Offer) int { return int(x.GetDanger() - y.GetDanger()) })
		hero := apptest.Must(client.Combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: id, OfferId: easiest.GetId()}))(t).GetCharacter()
		for ; hero.GetRealm().GetFight() != nil; a.Rounds++ {
			played := apptest.Must(client.Combat.PlayRound(ctx, &pb.PlayRoundRequest{
				CharacterId: id, Round: hero.GetRealm().GetFight().GetRound(), Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}},
			}))(t)
			hero, last = played.GetCharacter(), played.GetEvents()[len(played.GetEvents())-1]
		}
	}
	until(func(e *pb.Event) bool { return keyOf(e) == keyOf(last) })
	a.CharacterID = id
	return a
}
