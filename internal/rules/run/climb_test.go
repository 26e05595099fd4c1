package run_test

import (
	"fmt"
	"strings"
	"testing"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func TestARunBeginsAndEnds(t *testing.T) {
	p := enter(t, world{"settings": `"autoStart": false, "seed": 9, "acts": ["two", "one"]`, "run_acts": doc("one", `"rows": 2`) + doc("two", `"rows": 2`)})
	p.refused(&pb.EndTurnRequest{}, "NO_RUN").refused(&pb.AddGoldRequest{}, "NO_RUN").do(&pb.NewRunRequest{}).refused(&pb.NewRunRequest{}, "RUN_UNDER_WAY")
	p.refused(&pb.TravelRequest{Node: "boss"}, "ROOM_NOT_REACHABLE").refused(&pb.EndTurnRequest{}, "WRONG_MODE")
	want(t, "the first act", p.bar().GetActName().GetId(), "two")
	want(t, "a boss's cards", p.climb().next().next().win().view().GetRoom().GetReward().GetCards()[0].GetRarity(), contentv1.CardRarity_CARD_RARITY_RARE)
	want(t, "the next act", fmt.Sprint(p.next().bar().GetAct(), p.bar().GetFloor()), "2 4")
	p.next().next().win().Languages = engine.Languages{"ja", "de"}
	var rows []string
	for _, row := range p.view().GetEnding().GetStats()[:7] {
		rows = append(rows, row.GetLabel()+" "+row.GetValue())
	}
	want(t, "the end", strings.Join(rows, ", "), "Ergebnis won, Seed 9, Akt 2, Etage 6, Gewonnene Kämpfe 2, Besiegte Elitegegner 0, Besiegte Bosse 2")
	want(t, "a later run draws its own seed", p.do(&pb.NewRunRequest{}, &pb.AbandonRequest{}).view().GetEnding().GetStats()[1].GetValue() != "9", true)
	want(t, "a chosen seed is shown", p.do(&pb.NewRunRequest{Seed: new(int64(4))}).bar().GetSeed(), 4)
}

func TestAShopSellsEachThingOnceAndNothingOwned(t *testing.T) {
	p := enter(t, world{
		"run_acts": only("shop"), "settings": `"startGold": 250, "shopRelics": 6, "starterRelics": ["had"], "prices": {"common": 60, "uncommon": 60, "rare": 60}`,
		"relics": relic("had", "common", "") + relic("boss", "boss", "") + doc("dear", `"rarity": "shop", "price": 170`),
	}).climb().next()
	shop := p.view().GetRoom().GetShop()
	want(t, "the stock", fmt.Sprint(len(shop.GetCards()), len(shop.GetRelics())), "3 1")
	p.do(&pb.BuyRelicRequest{}, &pb.BuyCardRequest{Index: 2}).refused(&pb.BuyCardRequest{Index: 2}, "NOT_ON_OFFER").refused(&pb.BuyCardRequest{Index: 3}, "NOT_ON_OFFER")
	p.refused(&pb.BuyCardRequest{}, "NOT_ENOUGH_GOLD").refused(&pb.RemoveServiceRequest{}, "NOT_ENOUGH_GOLD")
	want(t, "gold and deck", fmt.Sprint(p.bar().GetGold(), p.bar().GetDeckSize()), "20 6")
}

func TestTheSeedAloneFixesEveryRoom(t *testing.T) {
	rooms := func(dawdle bool) (seen string) {
		p := enter(t, rich).do(&pb.AbandonRequest{}, &pb.NewRunRequest{Seed: new(int64(5))})
		for range 6 {
			p.do(&pb.RunEffectsRequest{Effects: []*contentv1.RunEffect{{Op: contentv1.Op_OP_GAIN_MAX_HP, Amount: new(int32(99))}}}).climb()
			if p.mode() == "combat" {
				for _, e := range p.fight().GetEnemies() {
					seen += fmt.Sprint(e.GetEnemy().GetId(), e.GetMaxHp())
				}
				if dawdle {
					p.end().end()
				}
				seen += fmt.Sprint(p.win().view().GetRoom().GetReward())
			}
			if seen += fmt.Sprint(p.view().GetRoom().GetShop()); p.mode() == "event" {
				p.do(&pb.ChooseOptionRequest{})
			}
			p.do(&pb.ProceedRequest{})
		}
		return seen
	}
	want(t, "however they were played", rooms(true), rooms(false))
}

func TestOperatorsRunOnlyTheEffectsOfTheMode(t *testing.T) {
	one := func(e *contentv1.RunEffect) *pb.RunEffectsRequest {
		return &pb.RunEffectsRequest{Effects: []*contentv1.RunEffect{e}}
	}
	remove := one(&contentv1.RunEffect{Op: contentv1.Op_OP_REMOVE_CARD})
	p := enter(t, nil).refused(one(&contentv1.RunEffect{Op: contentv1.Op_OP_DRAW, Amount: new(int32(1))}), "WRONG_MODE")
	p.refused(one(&contentv1.RunEffect{Op: contentv1.Op_OP_HEAL}), "INVALID_REQUEST").refused(one(&contentv1.RunEffect{Op: 77}), "INVALID_REQUEST")
	p.refused(one(&contentv1.RunEffect{Op: contentv1.Op_OP_ADD_CARD, Card: "nope"}), "INVALID_REQUEST")
	want(t, "gold stops at 0, in a pick too", p.do(remove, &pb.AddGoldRequest{Amount: -500}).bar().GetGold(), 0)
	p.do(&pb.CancelPickRequest{}).climb().refused(remove, "WRONG_MODE")
}

func TestAHostedRunPaysIntoTheRealmOnce(t *testing.T) {
	p := enter(t, world{
		"run_acts":       doc("act", `"rows": 2`),
		"relics":         relic("prize", "common", ""),
		"realm/settings": `"startLocation": "camp", "baseStats": {"maxHp": 9}, "startingItems": [{"item": "charm"}]`,
		"realm/items":    doc("charm", `"consumable": {"effects": [{"gainGold": 5}, {"grantRelic": {}}]}`),
		"realm/routes":   doc("path", `"from": "camp", "to": "pit", "durationSeconds": 0`),
		"realm/locations": `{"id": "camp", "name": "Camp"},` + doc("pit", `"run": {"name": "The Pit", "condition": {"not": {"coin": 100}}, "onLost": [{"coin": 1}, {"startRun": {}}],
			"onWon": [{"if": {"condition": {"all": [{"hasRelic": "prize"}, {"var": {"name": "run.floor", "eq": 3}}]}, "then": [{"coin": 100}]}}]}`),
	})
	coin := func() int32 { return p.State.GetRealm().GetCoin() }
	walk := &pb.StartTravelRequest{RouteId: "path"}
	p.refused(&pb.NewRunRequest{}, "NOT_HOSTED_HERE").do(walk).refused(&pb.NewRunRequest{Seed: new(int64(1))}, "INVALID_REQUEST")
	p.do(&pb.NewRunRequest{}).refused(walk, "IN_HOSTED_PLAY").refused(&pb.StartHuntRequest{}, "IN_HOSTED_PLAY").do(&pb.AbandonRequest{})
	want(t, "for giving up", coin(), 0)
	for p.do(&pb.NewRunRequest{}).climb(); p.mode() == "combat"; {
		p.end()
	}
	want(t, "for a loss", fmt.Sprint(coin(), " ", p.mode()), "1 ended")
	want(t, "the realm's verbs", p.do(&pb.NewRunRequest{}, &pb.UseItemRequest{ItemId: "charm"}).bar().GetGold(), 104)
	p.climb().next().next().win()
	want(t, "for a win, in the step that ends it", coin(), 101)
	p.refused(&pb.AbandonRequest{}, "NO_RUN").refused(&pb.NewRunRequest{}, "NOT_HOSTED_HERE").do(walk)
}

func TestARealmCanStartARunAsACharacterIsMade(t *testing.T) {
	w := world{
		"realm/settings":  `"startLocation": "pit", "baseStats": {"maxHp": 9}`,
		"realm/locations": doc("pit", `"onFirstVisit": [{"startRun": {"seed": 9}}], "run": {"name": "The Pit"}`),
	}
	bar := enter(t, w).bar()
	want(t, "its mode, and whether the author's seed shows", fmt.Sprint(bar.GetMode(), bar.Seed != nil), "RUN_MODE_MAP false")
}

func TestARunThatAnArrivalStartsIsNotAmbushed(t *testing.T) {
	p := enter(t, world{
		"realm/settings":   `"startLocation": "camp", "baseStats": {"maxHp": 9}`,
		"realm/monsters":   doc("ogre", `"hp": 999, "attack": 999`),
		"realm/encounters": doc("ogre", `"monsters": ["ogre"]`),
		"realm/routes":     doc("path", `"from": "camp", "to": "pit", "durationSeconds": 0, "ambushChance": 1, "ambushes": [{"encounter": "ogre"}]`),
		"realm/locations":  doc("camp", `"safe": true`) + doc("pit", `"onFirstVisit": [{"startRun": {}}], "run": {"name": "The Pit", "onAbandoned": [{"coin": 7}]}`),
	}).do(&pb.StartTravelRequest{RouteId: "path"})
	want(t, "the run's mode, and whether the realm fights too", fmt.Sprint(p.mode(), " ", p.State.GetRealm().GetFight() != nil), "map false")
	want(t, "the payout", p.do(&pb.AbandonRequest{}).State.GetRealm().GetCoin(), 7)
}
