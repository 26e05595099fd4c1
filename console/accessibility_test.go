package console_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

// A tour is an admin's browser, which audits what it is shown.
type tour struct {
	*browsertest.Page
	auditor browsertest.Auditor
	url     string
}

// see audits the page once something matches.
func (o tour) see(selector string) {
	o.Wait(selector)
	o.auditor.Audit(o.Page, o.Text("h1")+" with "+selector)
}

func (o tour) open(path, selector string) {
	o.Go(o.url + "/console" + path)
	o.see(selector)
}

// pop opens a dialog or a menu with the keyboard, audits it, and sees that Escape gives the focus back.
func (o tour) pop(button, selector string) {
	o.Focus(button)
	o.Press(browsertest.Enter)
	o.see(selector)
	o.Press(browsertest.Escape)
	o.Wait(button + ":focus")
}

func TestEveryPageIsAccessible(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	auditor := browsertest.NewAuditor(t)
	for name, walk := range map[string]func(*testing.T, tour){"server": tourServer, "lists": tourLists, "editors": tourEditors, "releases": tourReleases, "story": tourStory, "levels": tourLevels, "lab": tourLab, "controls": tourControls} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Front(console.New))
			app.Hero(t)
			walk(t, tour{signedIn(t, app), auditor, app.URL})
		})
	}
}

const emberfall = "/packs/emberfall"

func tourServer(_ *testing.T, o tour) {
	o.open(emberfall, ".cover")
	o.open("", ".covers")
	o.open("/packs", "#create")
	o.open("/audit", "#entries")
	o.open("/players?q=hero", "#matches")
	o.Click("#matches .character")
	o.see("#timeline")
	o.pop("#ask-give", "#give:popover-open")
	o.Click("#player")
	o.see("#identities")
	o.pop("#ask-ban", "#ban:popover-open")
	o.open("/replay", "#find")
	o.open("/replay?pack=emberfall&name=Nobody", `[role="alert"]`)
	o.open("/replay?pack=emberfall&name=Hero+2", "#rows")
	o.open("/keys", "main form")
	o.open("/webhooks", "main .empty")
	o.open("/webhooks/new", "main form")
	o.open("/account", "main form")
	o.open("/api", "#services")
	o.open("/api?q=loot", "#hits")
	o.open("/api/waystone.v1.CombatService", "#PlayRound")
	o.open("/api/waystone.v1.Reason", "#REASON_NAME_TAKEN")
	o.open("/packs/none", "h1")
	o.Go(o.url + "/console/staff")
	o.Fill("#email", "ada@example.com"+browsertest.Enter)
	o.see("#link")
	invitation := o.Text("#link")

	o.Click(".account button")
	o.Fill(".gate #email", "author@example.com")
	o.Fill("#password", "not the password"+browsertest.Enter)
	o.see(`[role="alert"]`)
	o.Go(invitation)
	o.see("#password")
}

func tourLists(t *testing.T, o tour) {
	o.Go(o.url + "/console" + emberfall + "/content/realm.monsters?q=hp<14")
	o.Fill(`[data-key="ash-rat"] [data-field="hp"]`, "0"+browsertest.Enter)
	o.Click("#choose-all")
	o.see("#undo-change")
	o.pop("#narrow", "#filter")
	o.pop("#ask-export-sheet", "#export-sheet")
	o.pop("#open-palette", `#palette [role="option"]`)
	o.Click(`#bulk [value="delete"]`)
	o.see("#confirm-delete")
	o.open(emberfall+"/problems", "#problems li")

	o.open(emberfall+"/art?q=monsters/ash", "main img")
	o.pop("#new", "#upload")
	o.open(emberfall+"/picture?path=monsters/ash-rat.svg", "#ask-remove")
	o.pop("#ask-remove", "#remove")

	sheet := filepath.Join(t.TempDir(), "monsters.csv")
	if err := os.WriteFile(sheet, []byte("id,hp\nash-rat,lots\nsoot-crow,9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	o.Go(o.url + "/console" + emberfall + "/sheets/realm.monsters")
	o.Upload("#file", sheet)
	o.Click("#review")
	o.see("#verdict")
	o.open(emberfall+"/translations", "#start")
	o.Fill("#language", "de"+browsertest.Enter)
	o.see("#missing")
}

func tourEditors(_ *testing.T, o tour) {
	o.open(emberfall+"/content/run.relics/hessas-flask", "#preview iframe")
	o.pop("#preview-hero summary", "#preview-seed")
	o.pop(at("/icon"), "#finder li")
	o.pop("#more", "#actions")
	o.pop(".controls [data-dialog]", "#dialog #new-id")
	o.Fill(at("/price"), "-1")
	o.Click("#tab-history")
	o.see(".revision")
	o.Click("#view-json")
	o.see("textarea#at")
	o.Click("#more")
	o.Click("#delete")
	o.see("#confirm-delete .uses")

	o.open(emberfall+"/content/mods/heavy-ash-weekend", at("/percent"))
	o.open(emberfall+"/content/realm.dialogs/hessa-brandreth", "#graph")
	o.pop(byID("exit/nodes/0/choices/0"), "#targets")
	o.open("/packs/hollowmere/content/overworld.world/world", "#board")
	o.Go(o.url + "/console" + emberfall + "/map")
	o.Click(byID("realm.locations/saltwick") + " .disc")
	o.see("#open-form")
	o.pop("#add-place", "#place-name")
}

func tourStory(_ *testing.T, o tour) {
	o.open(emberfall+"/scenes", "#graph")
	o.open(emberfall+"/solver", `.way [aria-current="step"]`)
	o.open(emberfall+"/art?q=.wav", "main audio")
	o.open(emberfall+"/content/scenes.sounds/dusk", ".picker audio")
	o.pop(at("/path"), "#finder li")
	o.open(emberfall+"/content/scenes.scenes/lane?focus=at/hotspots/0", "#corner-0")
	o.Fill(at("/hotspots/0/label/en"), "Lantern")
	o.Wait(".sidebar .pending")
	o.open(emberfall+"/publish", "#verdict .notice")
}

func tourLevels(t *testing.T, o tour) {
	o.open("/packs/hollowmere/content/levels.levels", ".beginning")
	o.open(emberfall+"/content/levels.levels", "th .plan")
	o.pop("#ask-export-levels", "#export-levels")
	o.open(emberfall+"/levels/generate", "#apply")
	o.open(emberfall+"/levels/import", "#files")
	o.Upload("#files", mapFile(t, "cave.tmx", caveMap))
	o.see("#verdict")

	o.Go(o.url + "/console" + emberfall + "/content/levels.levels/1-1")
	o.Click(`[value="ASH_RAT"]`)
	o.Drag(o.Spot(".extent", 0.01, 0.01))
	o.see(".findings li")
	o.Click("#walk")
	o.see("#tally")
	o.open(emberfall+"/content/levels.levels/1-1?view=form", "#walks .plan")
	o.open(emberfall+"/content/levels.gdd", `[type="color"]`)
	o.open(emberfall+"/content/levels.npc-dialogue", ".speakers")
	o.Click("#write-lines-CARTER")
	o.see("#written")
}

func tourReleases(_ *testing.T, o tour) {
	o.open(emberfall+"/balance", "#dials")
	o.Fill(`[name="set/realm.dropMultiplier"]`, "1.5"+browsertest.Enter)
	o.see("#proposal")
	o.Click("#apply")
	o.Wait("#balance-history")

	o.Go(o.url + "/console" + emberfall + "/content/realm.monsters?q=hp<14")
	o.Fill(`[data-key="ash-rat"] [data-field="hp"]`, "15"+browsertest.Enter)
	o.Wait("#undo-change")
	o.open(emberfall+"/drafts", "#drafts")
	o.pop("#ask-discard-main", "#discard-main")
	o.Go(o.url + "/console" + emberfall + "/publish")
	o.Wait("#verdict .notice") // The form moves when the solver has its say.
	o.Click("#later")
	o.see("#at")
	o.open(emberfall+"/releases", "#releases")
	o.open(emberfall+"/compare?from=1&to=2", ".changes")
	o.open(emberfall+"/rollback?to=1", "#roll-back")
}

func tourLab(_ *testing.T, o tour) {
	const hollowmere = "/packs/hollowmere"
	o.Go(o.url + "/console/packs/nightlarder/lab/report?seeds=2")
	o.Wait("#report .heat") // It pushes the button down.
	o.WaitText("#weighing button", "Measure the effects")
	o.Click("#weighing button")
	o.Wait("#effects .bars")
	o.Click("#report summary")
	o.see("#report .heat")
	o.Click(".heat .point")
	o.see("#example iframe")
	o.open(hollowmere+"/live", "main .empty")
	o.open(hollowmere+"/live/trace", "#trace")
	o.open(hollowmere+"/lab/sweep?q=turns", "#numbers")
	o.open(hollowmere+"/lab/sweep?seeds=4&number="+dailyTurns, ".plot")
	o.open(hollowmere+"/lab/tune?goal=*", "#numbers")
	o.open(hollowmere+"/lab/tune?goal=*&max=0.2&seeds=10&go=on&number="+dailyTurns, "#accept")
	o.Click("#accept")
	o.Wait("#undo-change")
	o.Go(o.url + "/console" + hollowmere + "/new/goals")
	o.Fill(at("/id"), "winnable")
	o.Fill(at("/metric"), "win")
	o.Fill(at("/min"), "0.9"+browsertest.Enter)
	o.Wait("#more")
	o.open(hollowmere+"/lab", "#goals .gauge")
	o.open(hollowmere+"/publish", "#override-goals")
}

func tourControls(_ *testing.T, o tour) {
	o.open(emberfall+"/controls?q=lane", "#found")
	o.pop("#ask-found-0", "#found-0 form")
	o.Fill("#announcement", "Double loot"+browsertest.Enter)
	o.see("#announcements .rows")
	o.Click("#close-game")
	o.see("#open-game")
	o.open(emberfall+"/sends/new", "#count")
	o.Fill("#table", "Hero 2\nNobody")
	o.Fill("#message", "Sorry"+browsertest.Enter)
	o.see("#unmatched")
	o.Click("#skip_unmatched")
	o.Click("#send-now")
	o.see("#send .added")
	o.open(emberfall+"/sends", "#sends")
}
