package rules_test

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/suite"
)

func newcomer(packID string) *engine.Turn {
	turn := &engine.Turn{State: new(statev1.Character), Now: time.Unix(1e9, 0)}
	turn.Adopt(rules.Compile(pack.Decode(pack.Read(content.Packs()[packID]))))
	return turn
}

// reloaded is the same turn with its state saved and loaded, as the server would have it.
func reloaded(t *testing.T, turn *engine.Turn) *engine.Turn {
	state := new(statev1.Character)
	saved, err := turn.State.MarshalVT()
	if err != nil || state.UnmarshalVT(saved) != nil {
		t.Fatal("the state does not survive saving:", err)
	}
	if plain := new(statev1.Character); len(saved)%16 == 0 && (proto.Unmarshal(saved, plain) != nil || !proto.Equal(plain, turn.State)) { // A sample, since this is slow.
		t.Fatal("the generated codec and the reflective one disagree")
	}
	return &engine.Turn{State: state, Content: turn.Content, Now: turn.Now, Seed: turn.Seed}
}

func listed(actions []engine.Action, action engine.Action) bool {
	return slices.ContainsFunc(actions, func(a engine.Action) bool { return proto.Equal(a, action) })
}

// Every system is played at random. Actions that were legal at some time stand in for all others.
func TestExactlyTheLegalActionsSucceed(t *testing.T) {
	for packID := range content.Packs() {
		for seed := range suite.Size[uint64](1, 6) {
			rng, turn := dice.New(seed, "harness"), newcomer(packID)
			var met []engine.Action
			for range 600 {
				turn = &engine.Turn{State: turn.State, Content: turn.Content, Now: turn.Now.Add(time.Duration(rng.Between(-500, 6000)) * time.Millisecond), Seed: rng.Next()}
				if rng.Pick(40) == 0 {
					turn.Now = turn.Now.Add(24 * time.Hour)
				}
				turn.Settle()
				if due, ok := turn.Due(); ok && !due.After(turn.Now) {
					t.Fatalf("%s: at %v, a settled turn is due at %v", packID, turn.Now, due)
				}
				legal := turn.Legal()
				met = append(met, legal...)
				for range 8 {
					tryOne(t, turn, met[rng.Pick(int64(len(met)))], legal)
				}
				if len(legal) == 0 {
					continue
				}
				action, twin := legal[rng.Pick(int64(len(legal)))], reloaded(t, turn)
				turn = &engine.Turn{State: turn.State, Content: turn.Content, Now: turn.Now, Seed: turn.Seed}
				if err, twinErr := turn.Step(action), twin.Step(action); err != nil || twinErr != nil {
					t.Fatalf("%s: the legal %T %v was refused: %v, %v", packID, action, action, err, twinErr)
				}
				if !proto.Equal(turn.State, twin.State) || !proto.Equal(&statev1.Events{Events: turn.Events}, &statev1.Events{Events: twin.Events}) {
					t.Fatalf("%s: saving and loading changed what %v does", packID, action)
				}
			}
		}
	}
}

func tryOne(t *testing.T, turn *engine.Turn, action engine.Action, legal []engine.Action) {
	t.Helper()
	trial := reloaded(t, turn)
	err := trial.Step(action)
	if (err == nil) != listed(legal, action) {
		t.Fatalf("%T %v gave %v, but the legal actions are %v", action, action, err, legal)
	}
	if err == nil {
		return
	}
	// An action may settle something as it is refused, such as a new day. That happens once, and silently.
	if trial.Touched() && len(trial.Events)+len(trial.Notices) == 0 && slices.EqualFunc(trial.Legal(), legal, proto.Equal) {
		turn, trial = trial, reloaded(t, trial)
		err = trial.Step(action)
	}
	if fault.ReasonOf(err) == 0 || trial.Touched() || !proto.Equal(trial.State, turn.State) {
		t.Fatalf("the refusal of %v has no reason, or left a trace: %v", action, err)
	}
}
