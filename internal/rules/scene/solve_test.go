package scene_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/scene"
	"github.com/waystone-games/waystone/internal/suite"
)

const (
	solved     = pb.Verdict_VERDICT_SOLVED
	unsolvable = pb.Verdict_VERDICT_UNSOLVABLE
)

func prove(t *testing.T, source *pack.Source) *pack.Report {
	t.Helper()
	report, err := pack.Prove(t.Context(), source, nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (r *reader) follow(way *pb.Walkthrough) *reader {
	r.t.Helper()
	for _, m := range way.GetMoves() {
		if r.Turn = r.fork().Turn; r.Step(scene.Action(m)) != nil {
			r.t.Fatalf("%v was refused", m)
		}
	}
	return r
}

func TestTheBundledStoriesAreSolvedWithNothingToSay(t *testing.T) {
	for id, endings := range map[string]int{"emberfall": 2, "lowtide": 1} {
		source := pack.Read(content.Packs()[id])
		report := prove(t, source)
		if p := report.Proof; p.GetVerdict() != solved || p.GetDeadEnds() > 0 || len(p.GetEndings()) != endings || len(report.Diagnostics) > 0 {
			t.Fatalf("%s: %v\n%v", id, p, report.Diagnostics)
		}
		for _, way := range report.Proof.GetEndings() {
			if got := open(t, alone(t, source)).follow(way).sight().Scene.GetEnding().GetId(); got != way.GetEndingId() {
				t.Errorf("the way to %q leads to %q", way.GetEndingId(), got)
			}
		}
	}
}

func TestAFlagThatIsNeverSetMakesEmberfallUnsolvable(t *testing.T) {
	report := prove(t, edited(t, content.Packs()["emberfall"], "scenes", `{"setFlag": "stair-open"},`, ""))
	errs := report.Errors()
	if report.Proof.GetVerdict() != unsolvable || len(errs) != 1 || !strings.Contains(errs[0].Help, "exits never opened: tollhouse/exit:beacon;") ||
		!slices.Contains(report.Proof.GetUnsetFlagIds(), "stair-open") {
		t.Errorf("%v\n%v", report.Proof, errs)
	}
}

func TestUsingANeededItemUpIsEmberfallsDeadEnd(t *testing.T) {
	eat := []string{"items", `"id": "apple",`, `"id": "apple", "onUseSelf": [{"takeAway": {"item": "apple"}}],`}
	report := prove(t, edited(t, content.Packs()["emberfall"], eat...))
	way, errs := report.Proof.GetDeadEnd().GetMoves(), report.Errors()
	if report.Proof.GetVerdict() != solved || len(way) != 4 || way[3].GetLabel() != "use Ash apple" ||
		len(errs) != 1 || errs[0].Code != "story-dead-end" || errs[0].File != "scenes/items.json" || !strings.HasSuffix(errs[0].Pointer, "/onUseSelf") {
		t.Errorf("%v\n%v", way, errs)
	}
	if errs := prove(t, edited(t, content.Packs()["emberfall"], append(eat, "settings", "{", `{"allowDeadEnds": true,`)...)).Errors(); len(errs) > 0 {
		t.Error(errs)
	}
}

func TestNoCompanionOfEmberfallChangesTheWorld(t *testing.T) {
	suite.Long(t)
	talks := 0
	var converse func(r *reader, before string, depth int)
	converse = func(r *reader, before string, depth int) {
		for _, action := range r.Legal() {
			switch action.(type) {
			case *pb.TalkToCompanionRequest, *pb.ListenToRemarkRequest:
				if depth > 0 {
					continue
				}
			case *pb.PickReplyRequest:
				if depth == 0 || depth > 1 {
					continue
				}
			default:
				continue
			}
			next := r.fork()
			if talks++; next.Step(action) != nil || world(next) != before {
				t.Fatalf("%v changed %s to %s", action, before, world(next))
			}
			converse(next, before, depth+1)
		}
	}
	explore(t, open(t, alone(t, pack.Read(content.Packs()["emberfall"]))), func(r *reader) { converse(r, world(r), 0) })
	if talks < 1000 {
		t.Errorf("only %d talks were tried", talks)
	}
}

func TestTheSolversOtherVerdicts(t *testing.T) {
	for code, tc := range map[string]struct {
		severity pack.Severity
		says     string
		edits    []string
	}{
		"runaway":         {pack.Error, "go to Kitchen never finishes", []string{"scenes", `"onEnter": [{"say": {"text": "Warm in here."}}]`, `"onEnter": [{"goTo": "kitchen"}]`}},
		"no-ending-found": {pack.Error, "in 20 states", []string{"settings", "{", `{"solverLimit": 20,`}},
		"inconclusive":    {pack.Warning, "cannot say", []string{"settings", "{", `{"solverLimit": 20,`, "scenes", `[{"addVar"`, `[{"end": {"id": "soon", "text": "Oh."}}, {"addVar"`}},
		"never-reached":   {pack.Warning, `the choice "hint"`, []string{"dialogs", `"text": "What now?",`, `"text": "What now?", "show": {"not": {"flag": "begun"}},`}},
	} {
		if found := findings(prove(t, attic(t, tc.edits...))); len(found) != 1 || found[0].Code != code || found[0].Severity != tc.severity || !strings.Contains(found[0].Message, tc.says) {
			t.Errorf("%s: got %v", code, found)
		}
	}
}

func TestTheSolverReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reports []int
	report, err := pack.Prove(ctx, dials(1000), func(states int) {
		if reports = append(reports, states); len(reports) == 3 {
			cancel()
		}
	})
	if err == nil || report.Proof != nil || len(reports) != 3 || !slices.IsSorted(reports) || reports[2] < 8000 {
		t.Errorf("after reports of %v: %v, %v", reports, report.Proof, err)
	}
}

// world is what the solver may not leave out, and the talk of companions cannot change.
func world(r *reader) string {
	p := r.story()
	return fmt.Sprint(p.GetScene(), slices.Sorted(slices.Values(p.GetInventory())), p.GetStory().GetFlags(), p.GetVars(), p.GetSlots(), p.GetHolding(), p.GetFired(), p.GetFinalePlayed())
}

// A place is a state of the plain search.
type place struct {
	distance int
	ending   string
	next     []string
}

// explore is a plain search. It tries every legal verb, pair and choice on saved states, through Step.
func explore(t *testing.T, first *reader, visit func(*reader)) map[string]*place {
	nameOf := func(r *reader) string {
		p := r.story()
		if p.GetEnding() != nil {
			return p.GetEnding().GetId()
		}
		return fmt.Sprint(world(r), p.GetPreviousScene(), p.GetStory(), p.GetQueue())
	}
	settle := func(r *reader) *reader {
		for ; r.story().GetMode() == pb.StoryMode_STORY_MODE_CUTSCENE; r.play("advance") {
			visit(r)
		}
		return r
	}
	places := map[string]*place{nameOf(settle(first)): {}}
	for queue := []*reader{first}; len(queue) > 0; queue = queue[1:] {
		r, here := queue[0], places[nameOf(queue[0])]
		visit(r)
		here.ending = r.story().GetEnding().GetId()
		for _, action := range r.Legal() {
			switch action.(type) {
			case *pb.ApplyVerbRequest, *pb.UseItemOnRequest, *pb.PickReplyRequest:
			default:
				continue
			}
			// Step plays on a copy of the playthrough, so the rest is all that needs copying.
			next := open(t, r.Content)
			next.State.Scenes.Playthrough, next.Events = r.story(), nil
			if err := next.Step(action); err != nil {
				t.Fatalf("%v: %v", action, err)
			}
			name := nameOf(settle(next))
			if here.next = append(here.next, name); places[name] == nil {
				places[name], queue = &place{distance: here.distance + 1}, append(queue, next)
			}
		}
	}
	return places
}

func TestTheSolverAgreesWithAPlainSearch(t *testing.T) {
	verdicts := map[string]int{}
	for seed := range uint64(120) {
		story := alone(t, generated(seed))
		proof := scene.Prove(story)
		if proof.GetRunaway() != nil || proof.GetVerdict() == pb.Verdict_VERDICT_INCONCLUSIVE {
			continue
		}
		if again := scene.Prove(story); !proto.Equal(again, proof) {
			t.Fatalf("seed %d: a second proof differs", seed)
		}
		places := explore(t, open(t, story), func(*reader) {})
		want, alive := map[string]int{}, map[string]bool{}
		for grew := true; grew; {
			grew = false
			for name, p := range places {
				if !alive[name] && (p.ending != "" || slices.ContainsFunc(p.next, func(next string) bool { return alive[next] })) {
					alive[name], grew = true, true
				}
			}
		}
		for name, p := range places {
			if p.ending != "" {
				want[p.ending] = p.distance
			} else if nearest, found := want["dead"]; len(alive) > 0 && !alive[name] && (!found || p.distance < nearest) {
				want["dead"] = p.distance
			}
		}
		got := map[string]int{}
		for _, way := range proof.GetEndings() {
			got[open(t, story).follow(way).story().GetEnding().GetId()] = decisions(way)
		}
		if proof.GetDeadEnds() > 0 {
			got["dead"] = decisions(proof.GetDeadEnd())
		}
		if int(proof.GetStates()) != len(places) || !maps.Equal(got, want) || (proof.GetVerdict() == solved) != (len(alive) > 0) ||
			len(alive) > 0 && int(proof.GetDeadEnds()) != len(places)-len(alive) {
			t.Fatalf("seed %d: the plain search has %d states, %d of them alive, and the distances %v; the solver %v", seed, len(places), len(alive), want, proof)
		}
		verdicts[fmt.Sprint(proof.GetVerdict(), " ", proof.GetDeadEnds() > 0)]++
	}
	if len(verdicts) < 3 || slices.Min(slices.Collect(maps.Values(verdicts))) < 5 {
		t.Errorf("the stories were too much alike: %v", verdicts)
	}
}

func decisions(way *pb.Walkthrough) int {
	return len(slices.DeleteFunc(slices.Clone(way.GetMoves()), func(m *pb.StoryMove) bool { return m.GetAdvanceCutscene() != nil }))
}
