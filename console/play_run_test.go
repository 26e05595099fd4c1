package console_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestARunIsWonByKeyboard(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	page := enterCellar(t, newCellar(t))
	press := func(key, scene string) { t.Helper(); page.Press(key); page.Wait(`[data-scene="run-` + scene + `"]`) }
	const playFirst = browsertest.ArrowRight + browsertest.Enter
	win := func() { t.Helper(); press("1", "fight"); press(playFirst, "reward") }

	press("1", "fight")
	page.WaitText(`[data-slot="2"] .intent`, "2 × 2")
	page.WaitText(".hand :disabled", "Duck")
	page.WaitText(".hand :disabled .tooltip", "for each stack")
	page.Press("s" + playFirst)
	page.Wait(`[data-slot="2"].fallen`)
	page.WaitText("#energy", "2/3")
	press("x", "cards")
	page.WaitText("#discard", "Swat")
	press(browsertest.Escape, "fight")
	press("m", "map")
	if page.Has("button.chamber") {
		t.Error("the map offers a room during a fight")
	}
	press("p", "fight")
	page.Press("e")
	page.WaitText(".log", "You lose 2 HP.")
	page.WaitText(".climber .numbers", "−4")
	press(playFirst, "reward")
	page.Press("g")
	page.WaitText(".log", "gold.")
	page.Press("1")
	page.WaitText(".log", "joins your deck.")
	press("c", "map")

	press("1", "rest")
	press("s", "pick")
	press(browsertest.Escape, "rest")
	press("s", "pick")
	press("1", "rest")
	page.WaitText(".deck-list", "Swat+")
	press("c", "map")
	win()
	page.Press("r")
	page.WaitText(".relics", "Tail")
	press("c", "map")

	win()
	press("c", "map")
	press("1", "event")
	page.WaitText(".options :disabled", "Buy the cask")
	page.Press("1")
	page.WaitText(".upshot", "It is cider.")
	press("c", "map")
	win()
	press("c", "map")

	win()
	press("c", "map")
	press("1", "shop")
	page.Press("a")
	page.WaitText(".relics", "Cork")
	press("r", "pick")
	press("1", "shop")
	page.WaitText(".log", "leaves your deck.")
	press("c", "map")
	press("1", "fight")
	press(playFirst, "end")
	page.WaitText("h1", "The run is won")

	press("n", "map")
	press("q", "abandon")
	press("y", "end")
	page.WaitText("h1", "The run is over")
}

func TestARunIsLostByMouse(t *testing.T) {
	t.Parallel()
	page := enterCellar(t, newCellar(t))
	page.Click("button.chamber")
	page.Click(`[data-slot="2"] .figure`)
	page.Click(".hand :enabled")
	page.Wait(`[data-slot="2"].fallen`)
	for _, control := range []string{
		".hand :enabled", `[value*="CLAIM_GOLD"]`, `[value*="SKIP_CARDS"]`, `[value*="PROCEED"]`, "button.chamber",
		`[value*="VERB_REST"]`, `[value*="PROCEED"]`, "button.chamber", `[value*="END_TURN"]`,
	} {
		page.Click(control)
	}
	page.WaitText("h1", "The run is over")
	page.Fill(`[name="seed"]`, "42")
	page.Click(`[value*="NEW_RUN"]`)
	page.WaitText("#seed", "Seed 42")
}

func TestAHostedRunLeadsBackToItsPlace(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	page := enterFord(t, newHostedCellar(t, ""))
	page.WaitText(".side", "The Trapdoor")
	page.Press("n")
	page.WaitText("h1", "The Steps")
	if display := page.Style(".ascent", "display"); display != "grid" {
		t.Errorf("the map came without its styles: its display is %s", display)
	}
	for !page.Has(".tally") {
		page.Click(`button.chamber, .hand :enabled, .options :enabled, [value*="PROCEED"]`)
	}
	page.WaitText(".outcome", "You receive 7 pennies.")
	if page.Has(`[name="seed"]`) {
		t.Error("a hosted run offers a seed")
	}
	page.Press("c")
	page.WaitText("h1", "The Hut")
	page.WaitText(".side .lines", "You receive 7 pennies.Your run is won, on floor 9.")
}

func TestAHostedRunIsTheCharactersPage(t *testing.T) {
	t.Parallel()
	g := newGamer(t, newHostedCellar(t, ""))
	hut := g.enterFord("Wren")
	g.open(hut.path + "/run").says("<h1>The Hut")
	hut.move("NEW_RUN")
	g.open(hut.path).says("<h1>The Steps")
	g.open(hut.path+"/map").press("/travel", "route", "path").says("Finish or abandon what you began first.")
}

func TestAShutRunSaysWhy(t *testing.T) {
	t.Parallel()
	app := newHostedCellar(t, `"condition": {"var": {"name": "run.floor", "gt": 500}}, "shutLine": "It is bolted.",`)
	hut := newGamer(t, app).enterFord("Wren").says("It is bolted.", `NEW_RUN:0" disabled`)
	hut.press("/run", "do", "RUN_VERB_NEW_RUN:0").says("That is not open to you here.")
}

func TestALiveRunsPagesKeepItsSecrets(t *testing.T) {
	t.Parallel()
	var pages []string
	end := newGamer(t, newCellar(t)).enterCellar().climb(func(s gameScreen) {
		for _, part := range []string{"", "/map", "/deck", "/piles", "/abandon"} {
			pages = append(pages, s.open(s.path+part).has(http.StatusOK).html)
		}
	})
	seed := end.find(`data-stat="seed">.*?<dd>(\d+)`)[1]
	all := strings.Join(pages, "")
	if strings.Contains(all, seed) {
		t.Errorf("a page held the seed %s", seed)
	}
	for secret, room := range map[string]string{"Whiskers": "<title>Boss", "Leak": `"run-event"`, "Cork": `"run-shop"`} {
		for _, page := range pages {
			if strings.Contains(page, room) {
				break
			}
			if strings.Contains(page, secret) {
				t.Errorf("%q was on a page before its room:\n%s", secret, page)
			}
		}
	}
}

func TestTheDrawPileIsShownByName(t *testing.T) {
	t.Parallel()
	app := newCellar(t, `"deck": [`, `"draw": 1, "deck": ["sweep", "stamp", "sweep", "stamp", "duck", "sweep", "stamp", `)
	fight := newGamer(t, app).enterCellar().move("TRAVEL")
	pile := fight.open(fight.path + "/piles").find(`id="draw".*?</section>`)[0]
	names := strings.Join(regexp.MustCompile(`Duck|Stamp|Swat|Sweep`).FindAllString(pile, -1), "")
	if !regexp.MustCompile(`^(Duck)+(Stamp)+(Swat)+(Sweep)+$`).MatchString(names) || strings.Contains(pile, "value=") {
		t.Errorf("the draw pile may show its order:\n%s", pile)
	}
}

func TestMarkupInARunStaysText(t *testing.T) {
	t.Parallel()
	app := newCellar(t, `"name": "`, `"name": "<img src=x>`, `"text": "`, `"text": "<img src=x>`, `"label": "`, `"label": "<img src=x>`)
	newGamer(t, app).enterCellar().climb(func(s gameScreen) {
		s.says("&lt;img src=x&gt;").omits("<img src=x")
		s.open(s.path + "/deck").omits("<img src=x")
	}).omits("<img src=x")
}

func TestARunExplainsRefusals(t *testing.T) {
	t.Parallel()
	start := newGamer(t, newCellar(t, `"startGold"`, `"autoStart": false, "startGold"`)).enterCellar()
	start.open(start.path + "/deck").says("A new run")
	start.open(start.path + "/attic").has(http.StatusNotFound)
	s := start.move("NEW_RUN", "seed", "lucky").says("A seed is a whole number").move("NEW_RUN")
	for _, tc := range [][2]string{
		{"RUN_VERB_TRAVEL:boss", "No path leads there"}, {"RUN_VERB_END_TURN:0", "The run has moved on."},
		{"RUN_VERB_NEW_RUN:0", "You have a run under way."}, {"dance", "The Steps"},
	} {
		s = s.press("/run", "do", tc[0]).has(http.StatusOK).says(tc[1])
	}
}

func TestActiveModsAreNamedInTheFooter(t *testing.T) {
	t.Parallel()
	app := serveFolders(t, []string{"cellar", "damp"}, nil)
	newGamer(t, app).enterCellar().says("<b>Damp Week</b>", "Mar 4, 05:06 UTC")
}
