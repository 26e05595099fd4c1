package run_test

import (
	"fmt"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func TestTheWorkedExample(t *testing.T) {
	w := world{"settings": `"startGold": 50, "starterRelics": ["purse"]`, "relics": relic("purse", "starter", `{"on": "pickup", "effects": [{"op": "gain_gold", "amount": 5}]}`)}
	p := enter(t, w)
	want(t, "gold", p.bar().GetGold(), 55)
	for _, choice := range p.view().GetMap().GetChoices() {
		want(t, "the row of "+choice, choice[:3], "r0c")
	}
	want(t, "mode", p.climb().mode(), "combat")
	want(t, "after the win", p.play("strike", "strike").mode(), "reward")
	reward := p.view().GetRoom().GetReward()
	want(t, "cards on offer", len(reward.GetCards()), 3)
	want(t, "gold claimed", p.do(&pb.ClaimGoldRequest{}).bar().GetGold(), 55+reward.GetGold())
	p.refused(&pb.ClaimGoldRequest{}, "NOT_ON_OFFER")
	want(t, "deck", p.do(&pb.TakeCardRequest{}).bar().GetDeckSize(), 6)
	want(t, "the next row", p.do(&pb.ProceedRequest{}).view().GetMap().GetChoices()[0][:3], "r1c")

	for p = enter(t, w).climb(); p.mode() == "combat"; {
		p.end()
	}
	want(t, "a hero who dies", p.mode()+" "+words.Enum(p.view().GetEnding().GetResult()), "ended lost")
}

func TestTheSettingsOfTheSecondExample(t *testing.T) {
	p := enter(t, world{
		"settings": `"seed": 9, "startGold": 120, "starterRelics": ["lantern"], "restHeal": 0.3`, "relics": relic("lantern", "starter", ""), "run_acts": only("rest"),
	})
	want(t, "purse and relic", fmt.Sprint(p.bar().GetGold(), " ", p.bar().GetRelics()[0].GetRelic().GetId()), "120 lantern")
	want(t, "after five bites", p.climb().end().end().end().end().end().next().bar().GetHp(), 45)
	want(t, "after a rest", p.do(&pb.RestRequest{}).bar().GetHp(), 45+21)
	p.refused(&pb.RestRequest{}, "NOT_ON_OFFER").refused(&pb.SmithRequest{}, "NOT_ON_OFFER")
}

func TestTheMapOfSeedNine(t *testing.T) {
	stream := dice.New(9, "map/1")
	want(t, "the stream's state", uint64(*stream), 0x1b6f9713d513b368)
	want(t, "its first number", stream.Next(), 0x56ca1d3e367f62ea)

	edges := map[string]bool{}
	for _, path := range [][]int{{1, 0, 1, 2, 2, 3, 3}, {0, 0, 1, 0, 0, 1, 1}, {1, 1, 2, 2, 2, 3, 4}} {
		for row := range 6 {
			edges[fmt.Sprintf("r%dc%d r%dc%d", row, path[row], row+1, path[row+1])] = true
		}
		edges[fmt.Sprintf("r6c%d boss", path[6])] = true
	}
	got, types := map[string]bool{}, map[string][]string{}
	for _, room := range enter(t, nil).view().GetMap().GetRooms() {
		types[words.Enum(room.GetType())] = append(types[words.Enum(room.GetType())], room.GetId())
		for _, next := range room.GetNext() {
			got[room.GetId()+" "+next] = true
		}
	}
	want(t, "edges", fmt.Sprint(got), fmt.Sprint(edges))
	want(t, "rooms", fmt.Sprint(types), "map[boss:[boss] event:[r1c1 r3c0 r5c3] fight:[r0c0 r0c1 r1c0 r2c1 r3c2 r5c1] rest:[r4c0 r4c2 r6c1 r6c3 r6c4] shop:[r2c2]]")
}

func TestTheWorkedNumbers(t *testing.T) {
	p := enter(t, world{
		"hero": deck("ready", "strike"),
		"cards": plain["cards"] + skill("ready", `{"op": "apply_status", "status": "strength", "amount": 2}, {"op": "apply_status", "status": "weak"},
			{"op": "block", "amount": 4, "to": "all_enemies"}`),
		"turn_enemies": foe(`"hp": [20, 20], "statuses": {"vulnerable": 1}, ` + bites),
		"settings":     `"goldFight": [15, 15], "startGold": 500`,
		"taps":         `{"id": "rich", "hook": "run.reward", "mul": {"gold": 1.5}}`,
	})
	want(t, "6 damage", p.climb().play("ready", "strike").summary(), "70 strength:2 weak:1 | 15 vulnerable:1")
	want(t, "15 gold", p.win().view().GetRoom().GetReward().GetGold(), 22)

	p = enter(t, world{"settings": `"startGold": 500`, "run_acts": only("shop")}).climb()
	for _, price := range []int32{75, 100, 125} {
		before := p.next().bar().GetGold()
		p.do(&pb.RemoveServiceRequest{}, &pb.CancelPickRequest{}, &pb.RemoveServiceRequest{})
		p.do(&pb.PickCardRequest{Uid: p.view().GetRoom().GetPick().GetCards()[0].GetUid()})
		want(t, "a removal", before-p.bar().GetGold(), price)
		p.refused(&pb.RemoveServiceRequest{}, "NOT_ON_OFFER").next()
	}
}
