package rules_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// ramble takes random legal actions, and stops early if there are none.
func ramble(t *testing.T, turn *engine.Turn, rng *dice.Stream, steps int) *engine.Turn {
	t.Helper()
	for range steps {
		turn = &engine.Turn{State: turn.State, Content: turn.Content, Now: turn.Now.Add(3 * time.Second), Seed: rng.Next(), Switches: turn.Switches}
		turn.Settle()
		turn.View(new(pb.Character))
		legal := turn.Legal()
		if len(legal) == 0 {
			break
		}
		action := legal[rng.Pick(int64(len(legal)))]
		if _, quits := action.(*pb.AbandonRequest); quits && len(legal) > 1 {
			continue
		}
		if err := turn.Step(action); err != nil {
			t.Fatalf("the legal %T %v was refused: %v", action, action, err)
		}
	}
	return turn
}

func TestNobodyPlaysWhatIsSwitchedOff(t *testing.T) {
	for _, packID := range []string{"emberfall", "nightlarder"} {
		rng, turn, calledOff := dice.New(1, packID), newcomer(packID), 0
		all := turn.Content.Switchables()
		for range 150 {
			turn.Switches = nil
			turn = ramble(t, turn, rng, 5)
			for _, s := range all {
				if rng.Pick(3) == 0 {
					turn.Switches = append(turn.Switches, s.Switch)
				}
			}
			turn.Events = nil
			if turn.Settle(); slices.ContainsFunc(turn.Events, func(e *pb.Event) bool { return e.GetCalledOff() != nil }) {
				calledOff++
			}
			turn = ramble(t, turn, rng, 5)
			if hero := turn.State.GetRealm(); turn.Off(pb.SwitchKind_SWITCH_KIND_ROUTE, hero.GetJourney().GetRoute()) ||
				turn.Off(pb.SwitchKind_SWITCH_KIND_ENCOUNTER, hero.GetFight().GetEncounter()) ||
				turn.Off(pb.SwitchKind_SWITCH_KIND_RUN_ENCOUNTER, turn.State.GetRun().GetRun().GetFight().GetEncounter()) {
				t.Fatalf("%s: with %v off, the character is %v", packID, turn.Switches, turn.State)
			}
		}
		if calledOff == 0 {
			t.Errorf("%s: nothing was ever called off", packID)
		}
	}
}

// reshaped returns a pack in which some of the lists whose places play counts are cut short, and which is as playable.
func reshaped(source *contentv1.Pack, rng *dice.Stream) *contentv1.Pack {
	next := proto.CloneOf(source)
	counted := []protoreflect.Name{"moves", "triggers", "options", "phases", "pattern", "monsters", "enemies", "hotspots"}
	_ = protorange.Options{Stable: true}.Range(next.ProtoReflect(), func(path protopath.Values) error {
		if last := path.Index(-1); len(path.Path) > 3 && last.Step.Kind() == protopath.FieldAccessStep && last.Step.FieldDescriptor().IsList() &&
			slices.Contains(counted, last.Step.FieldDescriptor().Name()) && rng.Pick(4) == 0 {
			last.Value.List().Truncate(1)
		}
		return nil
	}, nil)
	return next
}

func TestUnpinnedPlayGoesOnInOtherContentOrEnds(t *testing.T) {
	for _, packID := range slices.Sorted(maps.Keys(content.Packs())) {
		source, fitted := pack.Decode(pack.Read(content.Packs()[packID])), map[bool]int{}
		first := rules.Compile(source)
		for seed := range uint64(40) {
			rng, turn := dice.New(seed, packID), &engine.Turn{State: new(statev1.Character), Now: time.Unix(1e9, 0), Seed: seed}
			turn.Adopt(first)
			if turn = ramble(t, turn, rng, int(rng.Between(1, 80))); !turn.Pinned() {
				continue
			}
			next := rules.Compile(reshaped(source, rng))
			rules.Unpin(turn, next, nil)
			fitted[turn.Pinned()]++
			turn.Adopt(next)
			ramble(t, turn, rng, 40)
		}
		if packID != "hollowmere" && (fitted[true] == 0 || fitted[false] == 0) {
			t.Errorf("%s: %d fitted, and %d did not", packID, fitted[true], fitted[false])
		}
	}
}

func TestARescueUnpinsAnyCharacter(t *testing.T) {
	for packID := range content.Packs() {
		rng, turn := dice.New(1, packID), newcomer(packID)
		for range 30 {
			turn = ramble(t, turn, rng, 20)
			coin := turn.State.GetRealm().GetCoin()
			if err := turn.Step(new(statev1.Rescue)); err != nil || turn.Pinned() || turn.State.GetRealm().GetCoin() != coin || len(turn.Legal()) == 0 {
				t.Fatalf("%s: a rescue gave %v, and left %v", packID, err, turn.State)
			}
		}
	}
}
