// Example plays the bundled Emberfall: it travels, hunts, fights and shows the loot.
//
//	go run ./sdk/go/example [URL]
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

func main() {
	url := "http://127.0.0.1:7420"
	if len(os.Args) > 1 {
		url = os.Args[1]
	}
	if err := play(context.Background(), url); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, url string) error {
	deviceID := rand.Text() // A game makes this once, and keeps it.
	client, err := waystone.New(url, waystone.Options{Credentials: waystone.Device(deviceID)})
	if err != nil {
		return err
	}
	hero, err := create(ctx, client, "Wren")
	if err != nil {
		return err
	}
	if err := travel(ctx, client, hero.GetId()); err != nil {
		return err
	}
	return fight(ctx, client, hero.GetId())
}

func create(ctx context.Context, client *waystone.Client, name string) (*pb.Character, error) {
	made, err := client.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "emberfall", Name: name})
	if waystone.ReasonOf(err) == pb.Reason_REASON_NAME_TAKEN {
		return create(ctx, client, "Wren "+rand.Text()[:6])
	}
	return made.GetCharacter(), err
}

func travel(ctx context.Context, client *waystone.Client, id string) error {
	started, err := client.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"})
	if err != nil {
		return err
	}
	hero := started.GetCharacter()
	journey := hero.GetRealm().GetJourney()
	left := journey.GetArriveTime().AsTime().Sub(client.Now())
	fmt.Printf("%s reaches %s in %s\n", hero.GetName(), journey.GetDestination().GetName(), left.Round(time.Second))

	for update, err := range client.Follow(ctx, id, &pb.EventCursor{Version: hero.GetVersion()}) {
		if err != nil {
			return err
		}
		if slices.ContainsFunc(update.Events, func(e *pb.Event) bool { return e.GetArrived() != nil }) {
			break
		}
	}
	return nil
}

func fight(ctx context.Context, client *waystone.Client, id string) error {
	hunted, err := client.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: id})
	if err != nil {
		return err
	}
	easiest := slices.MinFunc(hunted.GetHunt().GetOffers(), func(a, b *pb.Offer) int { return int(a.GetDanger() - b.GetDanger()) })
	started, err := client.Combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: id, OfferId: easiest.GetId()})
	if err != nil {
		return err
	}
	fmt.Println("Fighting:", easiest.GetEncounter().GetName())

	for fight := started.GetCharacter().GetRealm().GetFight(); fight != nil; {
		played, err := client.Combat.PlayRound(ctx, &pb.PlayRoundRequest{
			CharacterId: id, Round: fight.GetRound(), Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}},
		})
		if err != nil {
			return err
		}
		for _, event := range played.GetEvents() {
			if ended := event.GetFightEnded(); ended != nil {
				fmt.Println("Outcome:", ended.GetOutcome())
			}
			if item := event.GetItemChanged(); item.GetCause() == pb.Cause_CAUSE_LOOT {
				fmt.Println("Loot:", item.GetChange(), item.GetItemId())
			}
		}
		fight = played.GetCharacter().GetRealm().GetFight()
	}
	return nil
}
