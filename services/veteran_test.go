package services_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// BenchmarkVeteran has new heroes and ones who have finished Emberfall take turns at the same
// actions, through the server and Postgres, and reports the veterans' rate over the newcomers'.
func BenchmarkVeteran(b *testing.B) {
	const players, rounds = 16, 6
	app := apptest.New(b)
	// Dialling anew for each call would hide the difference.
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = players
	db, veteran := database(b, app), biography(b, app.Clock.Now().AddDate(0, -1, 0))["finished"]
	veteran.GetRealm().Location = "lantern-rest"
	var newcomers, veterans []*apptest.Hero
	for range players {
		newcomers, veterans = append(newcomers, app.Hero(b).Walk("harvest-lane")), append(veterans, implant(b, app, db, veteran).Walk("harvest-lane"))
	}
	skirmish := func(heroes []*apptest.Hero) time.Duration {
		app.Clock.Advance(time.Hour)
		start := time.Now()
		together(players, func(i int) (any, error) {
			hero := heroes[i]
			offers := apptest.Must(hero.Hunt.StartHunt(b.Context(), &pb.StartHuntRequest{CharacterId: hero.ID}))(b).GetHunt().GetOffers()
			rat := offers[slices.IndexFunc(offers, func(o *pb.Offer) bool { return o.GetEncounter().GetId() == "stray-rat" })]
			apptest.Must(hero.Combat.StartFight(b.Context(), &pb.StartFightRequest{CharacterId: hero.ID, OfferId: rat.GetId()}))(b)
			for round := range int32(rounds) {
				move := &pb.PlayRoundRequest{CharacterId: hero.ID, Round: round + 1, Action: &pb.PlayRoundRequest_Defend{Defend: &pb.DefendAction{}}}
				if round == rounds-1 {
					move.Action = &pb.PlayRoundRequest_Flee{Flee: &pb.FleeAction{}}
				}
				apptest.Must(hero.Combat.PlayRound(b.Context(), move))(b)
			}
			return nil, nil
		})
		return time.Since(start)
	}
	var young, old time.Duration
	for b.Loop() {
		young, old = young+skirmish(newcomers), old+skirmish(veterans)
	}
	b.ReportMetric(float64(young)/float64(old), "ratio")
	b.ReportMetric(float64(proto.Size(veteran)), "state-bytes")
}
