package console_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

const (
	worldCollection = "overworld/world"
	dailyTurns      = "overworld/world.settings.daily_turns"
)

// withGoal is at Hollowmere, whose only goal is one that is quick to check.
func withGoal(t *testing.T) drawing {
	t.Helper()
	d := draw(t, "hollowmere")
	bundled := apptest.Must(d.colleague.Authoring.ListDocuments(t.Context(), &pb.ListDocumentsRequest{PackId: d.pack, Collection: "goals"}))(t)
	for _, doc := range bundled.GetDocuments() {
		d.set("goals", doc.GetKey(), "", "")
	}
	d.set("goals", "", "", `{"id":"winnable","about":"Most heroes win within a month","metric":"win","min":0.6,"seeds":20}`)
	return d
}

func (d drawing) starve() { d.set(worldCollection, "world", "/settings/daily_turns", "2") }

func TestAMissedGoalIsShownOverriddenAndAudited(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := withGoal(t)
	d.open("/publish")
	d.WaitText("#diff", "Overworld: the same in both.")
	d.WaitText(`[data-goal="winnable"]`, "Met")
	if d.Has("#override-goals") {
		t.Error("a goal that is met asks for an override")
	}

	d.starve()
	d.open("/publish")
	d.WaitText(`.prominent [data-metric="win"]`, "Down by")
	d.Wait(`[data-metric="win"] a[href$="/overworld.world/world"]`)
	d.WaitText(`[data-goal="winnable"]`, "Missed")
	d.Select("#diffing select", "novice")
	d.WaitText("#diff [data-system]", "novice bot")
	d.Click("#publish")
	d.Wait("#override-goals:invalid:focus")
	d.Click("#override-goals")
	d.Click("#publish")
	d.WaitText(".flash", "Release 2 is live")

	d.Go(d.app.URL + "/console/audit?action=override+goals")
	d.WaitText("#entries", "winnable: Win rate is")
}

func TestABalanceChangeIsPlayedBeforeItIsApplied(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := withGoal(t)
	apptest.Must(d.colleague.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: d.pack}))(t)
	d.open("/balance")
	d.Fill(`.dial [name^="set/"][name$="urns"]`, "2"+browsertest.Enter)
	d.WaitText(`[data-metric="win"]`, "Down by")
	if d.Has("#diff .example") {
		t.Error("it offers a run of the draft, which does not have the settings")
	}
	d.Click("#override-goals")
	d.Click("#apply")
	d.WaitText(".flash", "Release 3 is live")
}

func TestAPointOfEachSystemsReportOpensItsRun(t *testing.T) {
	t.Parallel()
	for system, pack := range map[string]string{"overworld": "hollowmere", "realm": "emberfall", "run": "nightlarder"} {
		t.Run(system, func(t *testing.T) {
			if system != "run" {
				suite.Long(t)
			}
			t.Parallel()
			d := draw(t, pack)
			for point, caption := range map[string]string{".plot .point:nth-of-type(3) rect": "bot", ".bars .point": "bot", ".heat .point": ""} {
				d.open("/lab/report?seeds=4&days=3&system=" + system)
				d.Click(point)
				d.WaitText("#example strong", caption)
				d.Until(`document.querySelector("#example iframe").contentDocument.querySelector('[data-theme="game"] main:not(.signpost) button') !== null`)
			}
		})
	}
}

func TestEffectsAreMeasuredOnRequest(t *testing.T) {
	t.Parallel()
	d := draw(t, "nightlarder")
	d.open("/lab/report?seeds=2")
	d.Wait("#report .heat")
	d.WaitText("#weighing button", "Measure the effects")
	d.Click("#weighing button")
	d.Click(`[data-chart="effects.relic"] .point`)
	d.Wait("#example iframe")
}

func TestALabJobIsCancelledOrSaysWhyItFailed(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "emberfall")
	d.open("/lab/report?seeds=2000&days=365")
	d.WaitText("#reporting", "Playing the")
	d.Click("#reporting button")
	d.WaitText("#reporting", "Cancelled.")

	d.Fill(`[name="seeds"]`, "2001"+browsertest.Enter)
	d.WaitText("#reporting .job-outcome", "2000")
	d.Fill(`[name="seeds"]`, "many"+browsertest.Enter)
	d.WaitText("#refused", "“many” is not a number of seeds")
	d.set("realm/monsters", "ash-rat", "/hp", "0")
	d.open("/lab/report")
	d.WaitText("#refused", "cannot play a draft with errors")
}

func TestANumberIsSweptFromItsDocument(t *testing.T) {
	t.Parallel()
	d := draw(t, "hollowmere")
	d.open("/content/overworld.monsters/mother-mere")
	d.Click("#more")
	d.Click("#sweep")
	d.Click(`#numbers [href$="mother-mere.atk"]`)
	d.Select(`[name="metric"]`, "win_rate.mother-mere")
	for name, value := range map[string]string{"from": "10", "to": "90", "steps": "3", "seeds": "10"} {
		d.Fill(`[name="`+name+`"]`, value)
	}
	d.Click("#ask")
	d.WaitText("#swept h3", "Mother Mere: win rate as")
	d.Click("#swept summary")
	d.WaitText("#swept tbody tr:nth-child(1) td", "100%")
	d.WaitText("#swept tbody tr:nth-child(3) th", "90")

	dir := t.TempDir()
	d.SaveDownloads(dir)
	d.Click("#swept [download]")
	apptest.Eventually(t, func() bool {
		csv, _ := os.ReadFile(filepath.Join(dir, "sweep.csv"))
		return strings.Contains(string(csv), "\n10,1,")
	})
}

func TestAMissedGoalIsTunedAcceptedAndUndone(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := withGoal(t)
	d.starve()
	starved := d.stored(worldCollection, "world")
	d.open("/lab")
	d.Click(`[data-goal="winnable"] .tune`)
	d.Click("#ask")
	d.WaitText("#refused", "Tick at least one number")
	d.Click(`[value="` + dailyTurns + `"]`)
	d.Click("#ask")
	d.WaitText("#tuned", "confirmed on fresh seeds")
	d.Click("#discard-tuning")
	d.Wait(`[value="` + dailyTurns + `"]:checked`)
	if d.stored(worldCollection, "world") != starved {
		t.Fatal("the draft changed before the tuning was accepted")
	}

	d.Click("#ask")
	d.Click("#accept")
	d.WaitText("#goals", "Every goal is met.")
	d.Click("#undo-change")
	d.WaitText("#goals", "1 goal missed.")
	if got := d.stored(worldCollection, "world"); got != starved {
		t.Errorf("after the undo the world is %s", got)
	}
}

func TestAGoalIsMadeUpForOneTuning(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "hollowmere")
	d.open("/lab/tune?q=daily_turns")
	d.Select("#goal", "*")
	d.Select(`[name="metric"]`, "overworld win")
	d.Fill(`[name="max"]`, "0.2")
	d.Fill(`[name="seeds"]`, "20")
	d.Click(`[value="` + dailyTurns + `"]`)
	d.Click("#ask")
	d.WaitText("#tuned .changes", dailyTurns+" 12 →")
	d.WaitText("#tuned", "should be at most 20%")
}
