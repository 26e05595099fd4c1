package scene_test

import (
	"fmt"
	"strings"
	"testing"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const toTheKey = `
	use exit:kitchen
	talk aunt
	say tools
	say thanks
	say bye
	use exit:back
	use mat
	take secret-key
	key on @pliers`

// In these scripts "~" marks a companion's line, "@" a change of scene, and "+" and "-" an item.
func TestRules(t *testing.T) {
	for name, tc := range map[string]struct {
		edits  []string
		script string
	}{
		"defaults count the tries on each target": {script: `
			take mat: I can't lift the Mat.
			take mat: Still no.
			take exit:plan: I could go there instead.
			take mat: No.
			take mat: No.
			look mat: Nothing about it stands out.
			talk exit:plan: Hello?
			look exit:attic: That way: Ladder.
			use exit:attic: I can't go that way yet.`},
		"only what is there can be clicked": {script: `
			take secret-key: HOTSPOT_NOT_FOUND
			look @key: ITEM_NOT_FOUND
			key on mat: ITEM_NOT_FOUND
			use mat
			take secret-key: +key
			take secret-key: HOTSPOT_NOT_FOUND
			look @key: It is bent.
			key on @key: INVALID_REQUEST`},
		"a pair has its handler, then any, then the default": {script: toTheKey + `: -key +true-key Straight again.
			pliers on hatch: That won't open it.
			pliers on mat: The Pliers does nothing for the Mat.
			pliers on @watch: The Pliers does nothing for the Watch.`},
		"a move leaves, arrives, and wakes triggers": {script: `
			use exit:kitchen: Leaving. @kitchen Warm in here. Wipe your feet.
			use exit:back: @hall
			use exit:plan
			use exit:attic: I can't go that way yet.
			use exit:kitchen: @kitchen Warm in here.
			use exit:back: @plan`},
		"going back from the first scene does nothing": {[]string{"settings", `"startScene": "hall"`, `"startScene": "kitchen"`}, `use exit:back: nothing`},
		"a trigger fires on turning true, and on entry": {script: `
			use hatch: nothing
			use hatch: ~Nobody is in.
			use hatch: nothing
			use exit:plan
			use exit:hall: @hall ~Nobody is in.`},
		"a dialogue holds its caller, and spends a choice": {[]string{"scenes", `{"setFlag": "secret-told"}`, `{"say": {"text": "Done."}}`}, `
			use exit:kitchen
			talk aunt: Yes?
			look aunt: WRONG_STORY_MODE
			say sorry: CHOICE_NOT_FOUND
			say nag: nothing
			say sorry: nothing
			say tools: +pliers Take the watch as well.
			say thanks: +watch Yes?
			say tools: CHOICE_SPENT
			say bye: Done.
			say bye: WRONG_STORY_MODE`},
		"a node with nothing to pick closes": {[]string{"dialogs", `"text": "Thank you.",`, `"text": "Thank you.", "show": {"inScene": "hall"},`}, `
			use exit:kitchen
			talk aunt
			say tools
			look stove`},
		"a cutscene holds what follows it": {script: toTheKey + `
			true-key on hatch: curtain (walk It gives!) wait_ms theme
			look mat: WRONG_STORY_MODE
			listen: ~Mind your head.
			listen: NO_REMARK
			advance: Up, then.
			advance: WRONG_STORY_MODE`},
		"a missing item drops the rest, through a script but not past its handler": {[]string{
			"scripts", `[{"setFlag": "begun"}`, `[{"setFlag": "begun"}]}, {"id": "need", "steps": [{"requireItem": {"item": "key"}}`,
			"scenes", `"onLeave": [`, `"onLeave": [{"runScript": "need"}, `,
		}, `
			take hatch: I need something first: Pliers.
			use exit:plan: I need something first: Key. @plan`},
		"a companion only talks": {script: `
			ask 2: SLOT_EMPTY
			ask 3: SLOT_EMPTY
			ask 1: ~Well?
			say hint: ~Look down.
			say hint: CHOICE_SPENT
			say bye: nothing`},
		"a pause stops the world": {script: `
			abandon: WRONG_STORY_MODE
			start: WRONG_STORY_MODE
			pause
			use mat: WRONG_STORY_MODE
			resume
			pause
			abandon
			use mat: NO_STORY
			start: @hall note`},
		"an ending plays the finale, and then only a restart is left": {script: toTheKey + `
			true-key on hatch
			advance
			use exit:attic
			use window: curtain And that was that.
			advance: nothing
			use window: WRONG_STORY_MODE
			start
			look @pliers: ITEM_NOT_FOUND`},
		"a runaway is rolled back": {[]string{"scenes", `"onEnter": [{"say": {"text": "Warm in here."}}]`, `"onEnter": [{"give": {"item": "key"}}, {"goTo": "kitchen"}]`}, `
			use exit:kitchen: RUNAWAY_SCRIPT
			use mat`},
		"the reviewing walk is not for players": {script: `next: PREVIEW_ONLY`},
	} {
		t.Run(name, func(t *testing.T) { open(t, alone(t, attic(t, tc.edits...))).play(tc.script) })
	}
}

func TestTheReviewingWalkGoesRoundAndRunsNothing(t *testing.T) {
	r := open(t, alone(t, attic(t)))
	r.State.Preview = new(statev1.Preview)
	r.play(`
		next: @kitchen
		ask 1
		next: WRONG_STORY_MODE
		say bye: nothing
		next: @plan
		next: @attic
		previous: @plan`)
}

func TestViewsResolveDefaultsAndDeriveExits(t *testing.T) {
	r := open(t, alone(t, attic(t)))
	r.State.Preview = new(statev1.Preview)
	for _, want := range []string{
		"hall 1 1: mat hatch 420,30,80,40 exit:attic 232,28,176,84 exit:kitchen 584,39,56,212 exit:plan 0,39,56,212",
		"kitchen 2 1: aunt 425,130,50,100 stove 120,120,90,90 exit:back 0,39,56,212 exit:plan 584,39,56,212",
		"plan 0 0: exit:attic 104,58,112,44 exit:hall 424,58,112,44 exit:kitchen 104,179,112,44",
		"attic 1 0: window 280,120,80,70 exit:hall 232,214,176,48 exit:plan 0,39,56,212",
	} {
		view := r.sight().Scene
		got := fmt.Sprintf("%s %d %d:", view.GetSet().GetId(), len(view.GetSet().GetActors()), len(view.GetSet().GetWalkboxes()))
		for _, h := range view.GetHotspots() {
			if got += " " + h.GetId(); h.GetArea().GetRect() != nil {
				box := h.GetArea().GetRect()
				got += fmt.Sprintf(" %d,%d,%d,%d", box.GetX(), box.GetY(), box.GetWidth(), box.GetHeight())
			}
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		r.play("next")
	}
}

func TestASpentChoiceKeepsItsPlaceInAnyLanguage(t *testing.T) {
	r := open(t, alone(t, attic(t))).play("use exit:kitchen \n talk aunt \n say tools \n say thanks")
	r.Languages = engine.ParseLanguages("de-AT")
	d := r.sight().Scene.GetDialog()
	if first := d.GetChoices()[0]; first.GetId() != "tools" || !first.GetSpent() || len(d.GetChoices()) != 3 || d.GetLines()[0].GetText() != "Ja?" {
		t.Errorf("the dialogue is %v", d)
	}
}

// The attic names its flags, and the hotspot that is hidden until the mat is lifted, "secret".
func TestNothingHiddenReachesThePlayer(t *testing.T) {
	explore(t, open(t, alone(t, attic(t))), func(r *reader) {
		view := new(pb.Character)
		r.View(view)
		sight := r.sight()
		shown := fmt.Sprint(view, sight.Scene, sight.Cues, r.Events)
		if strings.Contains(fmt.Sprint(r.story().GetStory().GetFlags()), "mat-lifted") {
			shown = strings.ReplaceAll(shown, "secret-key", "")
		}
		if strings.Contains(shown, "secret") || strings.Contains(shown, "knocks") {
			t.Fatalf("the player gets %s", shown)
		}
	})
}
