package apptest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A Hero is a player's character in Emberfall. Its methods end the test if a call fails.
type Hero struct {
	*Client
	ID string

	t   testing.TB
	app *App
}

// Hero makes a character for a new player.
func (a *App) Hero(t testing.TB) *Hero {
	t.Helper()
	player := a.Player(t)
	made := Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{
		PackId: "emberfall", Name: fmt.Sprint("Hero ", a.callers.Add(1)),
	}))(t)
	return &Hero{Client: player, ID: made.GetCharacter().GetId(), t: t, app: a}
}

// On returns the same hero, calling another server.
func (h *Hero) On(a *App) *Hero { return &Hero{Client: Dial(a.URL, h.Token), ID: h.ID, t: h.t, app: a} }

// Get returns the character as it is now.
func (h *Hero) Get() *pb.Character {
	h.t.Helper()
	return Must(h.Character.GetCharacter(h.t.Context(), &pb.GetCharacterRequest{CharacterId: h.ID}))(h.t).GetCharacter()
}

// Walk takes a route, and moves the clock to the arrival.
func (h *Hero) Walk(routeID string) *Hero {
	h.t.Helper()
	started := Must(h.Travel.StartTravel(h.t.Context(), &pb.StartTravelRequest{CharacterId: h.ID, RouteId: routeID}))(h.t)
	h.app.Clock.Advance(started.GetCharacter().GetRealm().GetJourney().GetArriveTime().AsTime().Sub(h.app.Clock.Now()))
	return h
}

// Offer rests, hunts, and returns the offer of an encounter.
func (h *Hero) Offer(encounterID string) *pb.Offer {
	h.t.Helper()
	h.app.Clock.Advance(10 * time.Minute)
	hunt := Must(h.Hunt.StartHunt(h.t.Context(), &pb.StartHuntRequest{CharacterId: h.ID}))(h.t).GetHunt()
	for _, offer := range hunt.GetOffers() {
		if offer.GetEncounter().GetId() == encounterID {
			return offer
		}
	}
	h.t.Fatalf("the hunt does not offer %s: %v", encounterID, hunt)
	return nil
}

// Engage starts a fight with an encounter of the place where the hero stands.
func (h *Hero) Engage(encounterID string) *pb.Fight {
	h.t.Helper()
	req := &pb.StartFightRequest{CharacterId: h.ID, OfferId: h.Offer(encounterID).GetId()}
	return Must(h.Combat.StartFight(h.t.Context(), req))(h.t).GetCharacter().GetRealm().GetFight()
}

// Attack returns the request for a plain attack.
func (h *Hero) Attack(round int32, requestID string) *pb.PlayRoundRequest {
	return &pb.PlayRoundRequest{CharacterId: h.ID, Round: round, RequestId: requestID, Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}}}
}

// Finish attacks until the fight is over, and returns the last round's reply.
func (h *Hero) Finish() (last *pb.PlayRoundResponse) {
	h.t.Helper()
	for fight := h.Get().GetRealm().GetFight(); fight != nil; fight = last.GetCharacter().GetRealm().GetFight() {
		last = Must(h.Combat.PlayRound(h.t.Context(), h.Attack(fight.GetRound(), "")))(h.t)
	}
	return last
}

// Hold locks the hero's row, as another server would, until the test ends or it calls release.
func (h *Hero) Hold() (release func()) {
	db := Must(pgx.Connect(h.t.Context(), h.app.DatabaseURL))(h.t)
	Must(db.Exec(h.t.Context(), "BEGIN"))(h.t)
	Must(db.Exec(h.t.Context(), "SELECT FROM characters WHERE id = $1 FOR UPDATE", h.ID))(h.t)
	release = func() { _ = db.Close(context.Background()) } // It only ends the transaction.
	h.t.Cleanup(release)
	return release
}
