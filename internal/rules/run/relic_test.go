package run_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/run"
)

func TestTriggersFilterCountAndFireInOrder(t *testing.T) {
	on := func(id, trigger string) string {
		return relic(id, "common", `{`+trigger+`, "effects": [{"op": "gain_gold", "amount": 1}]}`)
	}
	p := enter(t, world{
		"hero": deck("strike", "strike", "strike", "rest"), "cards": plain["cards"] + skill("rest", ""), "run_acts": only("fight"),
		"turn_enemies": foe(`"hp": [24, 24], ` + bites),
		"relics": on("s", `"on": "combat_start"`) + on("t", `"on": "turn_start", "turn": 2`) + on("e", `"on": "turn_end"`) + on("a", `"on": "card_played", "cardType": "attack", "every": 3`) +
			on("k", `"on": "enemy_killed"`) + on("w", `"on": "combat_won"`) + on("p", `"on": "pickup"`) + on("c", `"on": "card_played"`),
	})
	for id := range strings.SplitSeq("wkcaets", "") {
		p.do(&pb.GrantRelicRequest{RelicId: id})
	}
	p.refused(&pb.GrantRelicRequest{RelicId: "w"}, "RELIC_OWNED").refused(&pb.GrantRelicRequest{RelicId: "x"}, "RELIC_NOT_FOUND")
	want(t, "the start", p.climb().fired(), "s")
	want(t, "two attacks and a skill", p.play("strike").fired()+p.play("rest").fired()+p.play("strike").fired(), "ccc")
	want(t, "the turn's end", p.end().fired(), "et")
	want(t, "the third attack", p.play("strike").fired(), "ca")
	want(t, "a pickup in a fight waits", p.do(&pb.GrantRelicRequest{}).fired(), "")
	want(t, "the kill", p.play("strike").fired(), "kcwp")
	p.refused(&pb.GrantRelicRequest{}, "RELIC_NOT_FOUND")
	want(t, "the count lasts the run", p.next().play("strike").fired()+p.play("strike").fired(), "cca")
}

func TestRelicsThatSetEachOtherOffStopAtTheGuard(t *testing.T) {
	var chain, swarm string
	for i := range 12 {
		chain += relic(string(rune('a'+i)), "starter", fmt.Sprintf(`{"on": "pickup", "effects": [{"op": "gain_relic", "relic": "%c"}]}`, 'a'+(i+1)%12))
	}
	p := enter(t, world{"relics": chain, "settings": `"starterRelics": ["a"]`})
	want(t, "a chain", p.fired(), "abcdefgh!")
	want(t, "the run goes on", p.climb().mode(), "combat")

	for i := range 60 {
		swarm += relic(fmt.Sprint("r", i), "common", strings.Repeat(`{"on": "turn_end", "effects": [{"op": "gain_gold", "amount": 1}]},`, 6))
	}
	p = enter(t, world{"relics": swarm})
	for range 60 {
		p.do(&pb.GrantRelicRequest{})
	}
	want(t, "a swarm", p.climb().end().bar().GetGold(), 99+256)
	want(t, "told once", strings.Count(p.fired(), "!"), 1)
}

func TestEffectsAndTriggersWaitForAPick(t *testing.T) {
	p := enter(t, world{
		"run_acts": only("event"),
		"relics":   relic("gift", "starter", `{"on": "pickup", "effects": [{"op": "upgrade_card"}, {"op": "gain_gold", "amount": 100}]}`),
		"run_events": doc("shrine", `"text": "A shrine.", "options": [{"label": "Rich", "requires": {"gold": 100}}, {"label": "Dear", "cost": {"hp": 70}},
			{"label": "Pray", "text": "It hears.", "cost": {"gold": 9, "hp": 5}, "effects": [
				{"op": "gain_relic", "relic": "gift"}, {"op": "remove_card"}, {"op": "gain_gold", "amount": 10}, {"op": "fight", "encounter": "elite"}]}]`),
	}).climb().next()
	state := func() string {
		return fmt.Sprint(p.mode(), " ", p.bar().GetGold(), p.bar().GetHp(), p.bar().GetDeckSize())
	}
	p.refused(&pb.ChooseOptionRequest{}, "OPTION_BARRED").refused(&pb.ChooseOptionRequest{Index: 1}, "OPTION_BARRED").refused(&pb.ProceedRequest{}, "WRONG_MODE")
	p.do(&pb.ChooseOptionRequest{Index: 2})
	want(t, "paid", state(), "pick 90 65 5")
	p.refused(&pb.PickCardRequest{Uid: 9}, "CARD_NOT_FOUND").do(&pb.PickCardRequest{Uid: 1})
	want(t, "the list ends before the pickup begins", state(), "pick 100 65 4")
	p.do(&pb.CancelPickRequest{})
	want(t, "a cancelled pick forfeits only itself", state(), "combat 200 65 4")
	want(t, "the fight pays as its kind", p.win().view().GetRoom().GetReward().GetGold() >= 25, true)
	want(t, "and leads to the map", p.do(&pb.ProceedRequest{}).mode(), "map")
}

func TestRulesTextFollowsTheEffects(t *testing.T) {
	p := enter(t, world{
		"hero": deck("a", "b", "c", "d"),
		"cards": attack("a", "common", `{"op": "damage", "amount": 3, "times": 2}, {"op": "apply_status", "status": "weak", "amount": 2}, {"op": "lose_hp", "amount": 1}`) +
			doc("b", `"type": "skill", "rarity": "common", "keywords": ["exhaust"], "effects": [{"op": "apply_status", "status": "poison"}, {"op": "draw", "amount": 1},
				{"op": "damage", "amount": 4, "to": "random_enemy"}, {"op": "create_card", "card": "a", "pile": "draw"}]`) +
			doc("c", `"type": "skill", "rarity": "common", "text": "Mine.", "effects": [{"op": "block", "amount": 1}], "upgrade": {"effects": [{"op": "block", "amount": 9}]}`) +
			doc("d", `"type": "attack", "rarity": "common", "target": "all_enemies", "effects": [`+hit6+`]`),
		"settings": `"starterRelics": ["r"]`,
		"relics": relic("r", "starter", `{"on": "card_played", "cardType": "attack", "every": 3, "effects": [`+hit6+`]},
			{"on": "turn_start", "turn": 2, "effects": [{"op": "gain_energy", "amount": 1}]}, {"on": "pickup", "effects": [{"op": "upgrade_card"}]}`),
	})
	want(t, "a relic", p.bar().GetRelics()[0].GetText(),
		"After every 3rd attack that you play: Deal 6 damage to all enemies. At the start of turn 2 of each fight: Gain 1 energy. On pickup: Upgrade a card in your deck.")
	upgraded := p.view().GetRoom().GetPick().GetCards()[1]
	want(t, "an upgrade that outdates its author's text", upgraded.GetCard().GetName()+" "+upgraded.GetText(), "c+ Gain 9 block.")
	cards, _ := run.Cards(p.Turn)
	for i, text := range []string{
		"Deal 3 damage 2 times. Apply 2 Weak. Lose 1 health.",
		"Gain 1 Poison. Draw 1 card. Deal 4 damage to a random enemy. Add 1 a to your draw pile. Exhaust.",
		"Mine.", "Deal 6 damage to all enemies.",
	} {
		want(t, "a card", cards.GetDeck()[i].GetText(), text)
	}
	want(t, "a status", p.do(&pb.CancelPickRequest{}).climb().play("b").fight().GetStatuses()[0].GetText(),
		"At the start of its holder's turn: Lose 1 health for each stack. Loses a stack each turn.")
}

func TestAStatusThatNeverTicksIsNotSaidToWearOff(t *testing.T) {
	p := enter(t, world{
		"statuses":     doc("rage", `"kind": "buff", "decay": "tick", "damageAdd": 1`),
		"turn_enemies": foe(`"hp": [9, 9], "statuses": {"rage": 2}, ` + bites),
	}).climb().end()
	held := p.fight().GetEnemies()[0].GetStatuses()[0]
	want(t, "its stacks and text", fmt.Sprint(held.GetStacks(), " ", held.GetText()), "2 Hits deal 1 more damage for each stack.")
}
