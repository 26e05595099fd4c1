package run_test

import (
	"maps"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func TestTapsRunInOrderAndRoundOnce(t *testing.T) {
	w := world{
		"settings": `"goldFight": [15, 15]`,
		"taps": `{"id": "b", "hook": "run.reward", "mul": {"gold": 0.5}}, {"id": "a", "hook": "run.reward", "add": {"gold": 2}, "mul": {"gold": 0.1}},
			{"id": "z", "hook": "run.reward", "priority": 1, "when": {"gold": {"max": 100}, "kind": ["fight", "elite"], "act": 1}, "mul": {"gold": 100}},
			{"id": "never", "hook": "run.reward", "when": {"kind": "boss"}, "cancel": true}`,
		"mods": `{"id": "first", "taps": [{"id": "z", "hook": "run.reward", "set": {"gold": 3}}]}, {"id": "second", "taps": [{"id": "a", "hook": "run.reward", "add": {"gold": -1}}]}`,
	}
	gold := func(mods ...string) int32 {
		return enter(t, w, mods...).climb().win().view().GetRoom().GetReward().GetGold()
	}
	want(t, "the pack's", gold(), 85)
	want(t, "then each mod's, and then a higher priority", gold("first", "second"), 200)
}

func TestATapCancelsOrChangesItsDecisionAndMovesNoStream(t *testing.T) {
	base := world{"run_acts": only("event")}
	tapped := func(tap string) *player {
		w := maps.Clone(base)
		w["taps"] = `{"id": "tap", ` + tap + `}`
		return enter(t, w)
	}
	first := &pb.TravelRequest{Node: enter(t, base).view().GetMap().GetChoices()[0]}
	p := tapped(`"hook": "run.travel", "when": {"row": 0}, "cancel": true`).refused(first, "CANCELLED_BY_TAP")
	want(t, "what is left to do", len(p.view().GetLegal()), 1)

	skipped, claimed := tapped(`"hook": "run.reward", "cancel": true`).climb().win(), enter(t, base).climb().win().do(&pb.ProceedRequest{})
	want(t, "the same state as walking away", proto.Equal(skipped.State, claimed.State), true)

	tapped(`"hook": "run.choose", "when": {"label": "Leave"}, "cancel": true`).climb().next().refused(&pb.ChooseOptionRequest{}, "CANCELLED_BY_TAP").do(&pb.ProceedRequest{})

	ending := tapped(`"hook": "run.finish", "when": {"floor": {"min": 1}}, "set": {"result": "won"}`).climb().do(&pb.AbandonRequest{}).view().GetEnding()
	want(t, "the result", ending.GetResult(), pb.RunResult_RUN_RESULT_WON)
}
