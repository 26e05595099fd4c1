package console_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestAQuestIsPlayedByKeyboard(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := newFord(t)
	page := enterFord(t, app)
	// Each step is a key, and what it must bring about.
	type step struct{ key, selector, text string }
	play := func(steps ...step) {
		t.Helper()
		for _, s := range steps {
			page.Press(s.key)
			page.WaitText(s.selector, s.text)
		}
	}

	page.Wait(`#npc-ferrier [aria-label="A quest on offer"]`)
	page.WaitText(".shut-line", "Not with eels about.")
	play(
		step{"1", ".transcript", "No crossing today."},
		step{"1", ".choice:disabled s", "Why not?"},
		step{"a", ".transcript", "Quest begun: Eel Trouble."},
		step{"2", ".transcript", "Mind the step."},
	)
	page.Wait("#talk")
	play(
		step{browsertest.Escape, ".tracked", "Kill an eel"},
		step{"m", ".marker:has(.mark)", "The Bank"},
		step{"q", "h1", "The Path"},
	)
	app.Clock.Advance(time.Minute)
	page.WaitText(".narration", "The mud takes a boot.")
	play(
		step{"h", ".encounter:has(.mark)", "An Eel"},
		step{"1", "#round", "Round 1"},
		step{"d", ".log", "You take 1 damage."},
		step{"a", ".outcome", "Eel Trouble: every step is done."},
		step{"j", ".quest", "Go to The Ferrier at The Hut"},
		step{"p", "h1", "The Bank"},
		step{"q", "h1", "The Path"},
	)
	app.Clock.Advance(time.Minute)
	page.Wait(`#npc-ferrier [aria-label="A quest to hand in"]`)
	play(
		step{"1", ".quest", "Hand in"},
		step{"a", ".transcript", "That was the one."},
		step{"h", ".top .health", "40 / 40"},
		step{"x", ".ware", "You have 5."},
		step{browsertest.ArrowDown + browsertest.Tab + browsertest.Enter, ".repute", "Friend"},
	)
	page.WaitText(".ware", "You have 1.")
	page.WaitText("#coin", "22 pennies")
	page.WaitText("#renown", "6")
	play(step{"c", ".epilogue", "The ferry runs again."})
}

func TestAPurchaseIsMadeByKeyboard(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	page := enterFord(t, newFord(t))
	page.Press("1")
	page.Wait("#counter-buy")
	page.Press("b")
	page.WaitText(`.ware[data-item="tea"]`, "Needs the rank of Friend.")

	const tooltip = `.ware[data-item="oar"] .tooltip`
	if page.Style(tooltip, "clip-path") == "none" {
		t.Error("the tooltip shows before the ware has the focus")
	}
	page.Press(browsertest.ArrowDown + browsertest.ArrowDown)
	page.WaitText(tooltip, "In place of Stick")
	page.WaitText(tooltip+" .good", "+3 weapon damage")
	if page.Style(tooltip, "clip-path") != "none" {
		t.Error("the tooltip is hidden while the ware has the focus")
	}

	page.Press(browsertest.Enter)
	page.WaitText(".transcript", "You buy Oar.")
	page.WaitText(`.ware[data-item="oar"]`, "Sold out.")
	page.WaitText("#coin", "2 pennies")
	page.Press("i")
	page.Wait(`#carried [data-item="oar"]`)
}

func TestDealingsNeedNoScript(t *testing.T) {
	t.Parallel()
	app := newFord(t)
	g := newGamer(t, app)
	hut := g.enterFord("Wren")
	ferrier := hut.press("/talk").says("No crossing today.")

	ferrier.press("/answer", "choice", "why").says("Eels.")
	g.open(hut.path).press("/talk").press("/answer", "choice", "why").says("said that once already")
	ferrier.press("/accept", "quest", "eels")
	g.open(hut.path+"/quests").press("/abandon", "quest", "eels").says("Quest abandoned: Eel Trouble.", "0 under way")
	g.open(ferrier.path+"?counter=buy").press("/buy", "offer", "tea").says("not sold to you yet", "The Shelf")
	g.open(ferrier.path+"?counter=sell&after=1").press("/sell", "quantity", "2").says("You sell Tea ×2.")
	g.open(hut.path+"/inventory").says("Warm for 2 minutes: +2 armor").press("/use", "item", "tea").says("You gain Warm.", "2:00")
	app.Clock.Advance(time.Hour)
	g.open(hut.path).says("Warm wears off.")

	for _, nowhere := range []string{"/npc/nobody?after=1", "/npc/%ff", "/npc/No%20One?after=x"} {
		if got := g.open(hut.path + nowhere).has(http.StatusOK).path; got != hut.path {
			t.Errorf("%s led to %s", nowhere, got)
		}
	}
	g.open(hut.path + "/ending").omits("The ferry runs again.")
}

func TestTheLastWordsOfSomeoneWhoLeavesAreRead(t *testing.T) {
	t.Parallel()
	g := newGamer(t, newFord(t))
	hut := g.enterFord("Wren")
	hut.press("/talk", "npc", "heron").says("Hm.").press("/accept", "quest", "nod").
		press("/talk").press("/complete", "quest", "nod").says("Farewell, then.").omits(`id="talk"`)
	g.open(hut.path).omits("The Heron")
}

func TestMarkupInAPackOrANameStaysText(t *testing.T) {
	t.Parallel()
	const markup = "<u>x</u>"
	app := newFord(t)
	prose := regexp.MustCompile(`"(name|description|text|title|shutLine|coinName)": "`)
	publishFord(t, app, func(text string) string { return prose.ReplaceAllString(text, "${0}"+markup) })
	newGamer(t, app).enterFord(markup).press("/talk").press("/answer", "choice", "why")

	page := enterFord(t, app)
	for _, step := range []struct{ key, selector string }{
		{"1", ".choice"},
		{"1", ".replied"},
		{"b", ".ware .tooltip"},
		{"q", ".quest"},
		{"a", ".transcript .notable"},
		{"j", ".quests"},
		{"m", ".marker"},
		{"i", ".item"},
		{"l", ".board tbody th"},
		{"p", ".person"},
	} {
		page.Press(step.key)
		page.WaitText(step.selector, markup)
		if page.Has("u") {
			t.Errorf("markup was obeyed on the screen with %s", step.selector)
		}
	}
}

func TestTheLeaderboardPagesAndFindsTheHero(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := newFord(t)
	rival := func(n int) {
		newGamer(t, app).enterFord(fmt.Sprint("Rival ", n)).press("/talk").press("/answer", "choice", "why")
	}
	for n := range 20 {
		rival(n + 1)
		app.Clock.Advance(time.Second)
	}
	page := enterFord(t, app)
	page.Click("#npc-ferrier")
	page.Click(`.choice[value="why"]`)
	page.WaitText("#renown", "1")

	const first = ".board tbody tr:first-child"
	page.Press("l")
	page.Wait(first + `[data-position="1"]`)
	if page.Has(".board [aria-current]") {
		t.Error("the hero is on the first page")
	}
	page.Press("n")
	page.WaitText(first+`[data-position="13"]`, "Rival 13")
	page.Press("t")
	page.Wait(first + `[data-position="1"]`)
	page.Press("a")
	page.WaitText(`.board [aria-current][data-position="21"]`, "Wren")
	page.WaitText(first, "Rival 15")
}
