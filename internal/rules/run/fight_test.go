package run_test

import (
	"fmt"
	"strings"
	"testing"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func TestStatusesTickAndDecayInTheirOrder(t *testing.T) {
	p := enter(t, world{
		"hero":  deck("hex", "ward"),
		"cards": plain["cards"] + attack("hex", "starter", `{"op": "apply_status", "status": "poison", "amount": 3}, {"op": "apply_status", "status": "weak"}`) + skill("ward", `{"op": "block", "amount": 8}`),
		"turn_enemies": foe(`"hp": [30, 30], "moves": [{"id": "sap", "intent": "attack", "effects": [{"op": "damage", "amount": 7, "times": 2}, {"op": "apply_status", "status": "frail"},
			{"op": "block", "amount": 2}]}, {"id": "brood", "intent": "unknown", "effects": [{"op": "damage", "amount": 1}]}]`),
	}).climb()
	want(t, "played", p.play("hex", "ward").summary(), "70+8 | 30 poison:3 weak:1")
	want(t, "the intent, weakened", fmt.Sprint(p.fight().GetEnemies()[0].GetAttacks()[0].GetDamage(), p.fight().GetEnemies()[0].GetAttacks()[0].GetHits()), "5 2")
	want(t, "a status gained in the enemies' step stays", p.end().summary(), "68 frail:1 | 27+2 poison:2")
	want(t, "an unknown intent shows nothing", len(p.fight().GetEnemies()[0].GetAttacks()), 0)
	want(t, "frail block", p.play("ward").summary(), "68+6 frail:1 | 27+2 poison:2")
	want(t, "a round on", p.end().summary(), "68 | 25 poison:1")
}

func TestKeywordsMoveCardsBetweenThePiles(t *testing.T) {
	keyed := func(id, kind string) string {
		return doc(id, `"type": "`+kind+`", "rarity": "starter", "keywords": ["`+id+`"]`)
	}
	p := enter(t, world{
		"hero": doc("hero", `"draw": 5, "handMax": 6, "deck": ["innate", "exhaust", "ethereal", "retain", "unplayable", "spawn"]`),
		"cards": plain["cards"] + keyed("innate", "power") + keyed("exhaust", "skill") + keyed("ethereal", "skill") + keyed("retain", "skill") + keyed("unplayable", "curse") +
			skill("spawn", `{"op": "create_card", "card": "strike", "pile": "hand", "amount": 4}`),
	}).climb()
	piles := func() string {
		return fmt.Sprint(len(p.fight().GetHand()), p.fight().GetDrawCount(), p.fight().GetDiscardCount(), p.fight().GetExhaustCount())
	}
	want(t, "the first card drawn", p.fight().GetHand()[0].GetCard().GetId(), "innate")
	p.do(&pb.RunEffectsRequest{Effects: []*contentv1.RunEffect{{Op: contentv1.Op_OP_DRAW, Amount: new(int32(9))}}})
	p.refused(p.card("unplayable"), "CARD_UNPLAYABLE").refused(&pb.PlayCardRequest{Uid: 99}, "CARD_NOT_FOUND").play("innate", "exhaust", "spawn")
	want(t, "a full hand overflows", piles(), "6 0 2 1")
	p.refused(&pb.PlayCardRequest{Uid: p.card("strike").GetUid()}, "INVALID_TARGET").end()
	want(t, "after the turn", piles()+" "+p.fight().GetHand()[0].GetCard().GetId(), "6 1 0 2 retain")
	want(t, "created cards do not outlast the fight", p.win().bar().GetDeckSize(), 6)
}

func TestEnemiesChooseAsTheirPatternsSay(t *testing.T) {
	moves := func(w world, turns int) (made string) {
		for p := enter(t, w).climb(); len(made) < turns; {
			for _, event := range p.end().Events {
				made += event.GetEnemyMoved().GetMoveId()
			}
		}
		return made
	}
	three := `"hp": [9, 9], "moves": [{"id": "a", "intent": "buff", "weight": 100, "maxRepeat": 2}, {"id": "b", "intent": "buff"}, {"id": "c", "intent": "buff", "weight": 0}]`
	want(t, "a cycle", moves(world{"turn_enemies": foe(three + `, "opener": "c"`)}, 6), "cabcab")
	if random := moves(world{"turn_enemies": foe(three + `, "pattern": "random"`)}, 60); strings.Contains(random, "aaa") || strings.Contains(random, "c") || strings.Count(random, "a") < 36 {
		t.Errorf("at random: %s", random)
	}
	want(t, "the only move, whatever its limit", moves(world{"turn_enemies": foe(`"hp": [9, 9], "pattern": "random", "moves": [{"id": "a", "intent": "buff", "maxRepeat": 1}]`)}, 3), "aaa")
}

func TestAFightAndATurnCannotGoOnForEver(t *testing.T) {
	p := enter(t, world{
		"hero": deck("spin", "spin"), "cards": plain["cards"] + skill("spin", `{"op": "draw", "amount": 1}`),
		"turn_enemies": foe(`"hp": [9, 9], "moves": [{"id": "idle", "intent": "buff"}]`),
	}).climb()
	for range 200 {
		p.play("spin")
	}
	p.refused(p.card("spin"), "CARD_UNPLAYABLE")
	for range 199 {
		p.end()
	}
	want(t, "turn", p.fight().GetTurn(), 200)
	want(t, "the one after", p.end().view().GetEnding().GetResult(), pb.RunResult_RUN_RESULT_LOST)
}

func TestDeathStopsWhatIsAimedAtTheDead(t *testing.T) {
	p := enter(t, world{
		"hero":           deck("flurry", "rash"),
		"run_encounters": plain["run_encounters"] + `, {"id": "pair", "kind": "fight", "enemies": ["foe", "foe"], "rows": [20, 20]}`,
		"cards": plain["cards"] + attack("flurry", "starter", `{"op": "damage", "amount": 7, "times": 5}, {"op": "gain_gold", "amount": 1}`) +
			attack("rash", "starter", `{"op": "lose_hp", "amount": 70}, {"op": "damage", "amount": 99}`),
	}).do(&pb.RunEffectsRequest{Effects: []*contentv1.RunEffect{{Op: contentv1.Op_OP_FIGHT, Encounter: "pair"}}})
	want(t, "the rest of the card still runs", fmt.Sprint(p.play("flurry").summary(), " ", p.bar().GetGold()), "70 | 0 | 12 100")
	p.refused(&pb.PlayCardRequest{Uid: p.card("rash").GetUid(), Target: 1}, "INVALID_TARGET")
	want(t, "the hero falls first", p.play("rash").view().GetEnding().GetResult(), pb.RunResult_RUN_RESULT_LOST)
}

func TestAnEnemyThatDiesInItsOwnMoveStrikesNoMore(t *testing.T) {
	p := enter(t, world{
		"turn_enemies": foe(`"hp": [30, 30], `+bites) +
			doc("keg", `"hp": [4, 4], "moves": [{"id": "burst", "intent": "attack", "effects": [{"op": "damage", "amount": 4, "times": 3, "to": "all_enemies"}]}]`),
		"run_encounters": `{"id": "fight", "kind": "fight", "enemies": ["keg", "foe"]}, {"id": "boss", "kind": "boss", "enemies": ["foe"]}`,
	}).climb()
	want(t, "the one blow lands on all", p.end().summary(), "65 | 0 | 26")
}
