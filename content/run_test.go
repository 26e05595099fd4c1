package content_test

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
	"github.com/waystone-games/waystone/internal/suite"
)

// builds are the tags that mark the cards of each of Emberfall's builds.
var builds = []string{"fire", "glass", "chain"}

// climb has a bot play a pack's run on the first seeds.
func climb(t *testing.T, p *contentv1.Pack, seeds int, bot sim.Skill) *sim.Report {
	t.Helper()
	games := rules.Compile(p).Games
	run := slices.IndexFunc(games, func(g engine.Game) bool {
		_, ok := g.(engine.RandomGame)
		return ok
	})
	report, err := sim.Run(t.Context(), games[run], sim.Plan{Days: 1, Seed: 1, Seeds: seeds, Bot: bot}, sim.Crew{Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// wantEvery fails for each value of an enum, but its zero, that is not among those used.
func wantEvery[E protoreflect.Enum](t *testing.T, used []E) {
	t.Helper()
	var zero E
	values := zero.Descriptor().Values()
	for i := 1; i < values.Len(); i++ {
		if !slices.ContainsFunc(used, func(e E) bool { return e.Number() == values.Get(i).Number() }) {
			t.Errorf("nothing uses %s", values.Get(i).Name())
		}
	}
}

func each[T, V any](list []T, get func(T) V) (values []V) {
	for _, v := range list {
		values = append(values, get(v))
	}
	return values
}

func TestEmberfallHasAWholeRun(t *testing.T) {
	run := emberfall(t).GetRun()
	var triggers []*contentv1.RelicTrigger
	for _, r := range run.GetRelics() {
		triggers = append(triggers, r.GetTriggers()...)
	}
	for what, n := range map[string]struct{ got, least int }{
		"acts":                    {len(run.GetRunActs()), 3},
		"cards that upgrade":      {count(run.GetCards(), func(c *contentv1.Card) bool { return c.GetUpgrade() != nil }), 45},
		"relics":                  {len(run.GetRelics()), 30},
		"enemies":                 {len(run.GetTurnEnemies()), 18},
		"events":                  {len(run.GetRunEvents()), 12},
		"triggers that count":     {count(triggers, func(r *contentv1.RelicTrigger) bool { return r.GetEvery() > 1 }), 1},
		"triggers for one turn":   {count(triggers, func(r *contentv1.RelicTrigger) bool { return r.GetTurn() > 0 }), 1},
		"triggers by a card type": {count(triggers, func(r *contentv1.RelicTrigger) bool { return r.GetCardType() != 0 }), 1},
	} {
		if n.got < n.least {
			t.Errorf("there are %d %s, want at least %d", n.got, what, n.least)
		}
	}
	wantEvery(t, each(triggers, (*contentv1.RelicTrigger).GetOn))
	wantEvery(t, each(run.GetRelics(), (*contentv1.Relic).GetRarity))
	wantEvery(t, each(run.GetCards(), (*contentv1.Card).GetType))
	wantEvery(t, slices.Concat(each(run.GetCards(), (*contentv1.Card).GetKeywords)...))
	wantEvery(t, each(run.GetRunEncounters(), (*contentv1.RunEncounter).GetKind))
	wantEvery(t, each(run.GetTurnEnemies(), (*contentv1.TurnEnemy).GetPattern))
}

func TestEverythingInEmberfallsRunHasAPicture(t *testing.T) {
	run := emberfall(t).GetRun()
	wantArt(t, run.GetHero())
	wantArt(t, run.GetRunActs())
	wantArt(t, run.GetCards())
	wantArt(t, run.GetTurnEnemies())
	wantArt(t, run.GetStatuses())
	wantArt(t, run.GetRunEvents())
	for _, r := range run.GetRelics() {
		if r.GetIcon() == "" {
			t.Errorf("%s has no picture", r.GetId())
		}
	}
}

func TestEmberfallsRunRewardsSkill(t *testing.T) {
	report := climb(t, emberfall(t), 150, sim.Expert)
	if won := report.Metric("win").Mean(); won < 0.3 || won > 0.6 {
		t.Errorf("the expert bot won %.1f%% of its runs, want 30 to 60%%", 100*won)
	}
	if len(report.Obstacles) < 8 {
		t.Errorf("too few things kill the bot: %v", report.Obstacles)
	}
	if won := climb(t, emberfall(t), 500, sim.Random).Metric("win").Mean(); won >= 0.02 {
		t.Errorf("the random bot won %.1f%% of its runs, want under 2%%", 100*won)
	}
}

func TestEachOfEmberfallsBuildsWinsAlone(t *testing.T) {
	suite.Long(t)
	for _, build := range builds {
		p, own := emberfall(t), 0
		for _, card := range p.GetRun().GetCards() {
			if slices.Contains(card.GetTags(), build) {
				own++
			} else if len(card.GetTags()) > 0 {
				card.Rarity = contentv1.CardRarity_CARD_RARITY_SPECIAL
			}
		}
		if won := climb(t, p, 60, sim.Expert).Metric("win").Mean(); own < 10 || won < 0.2 || won > 0.8 {
			t.Errorf("%s has %d cards and won %.1f%% of its runs, want at least 10, and 20 to 80%%", build, own, 100*won)
		}
	}
}

func TestNightlarderIsAGentleRun(t *testing.T) {
	checked := pack.Check(pack.Read(content.Packs()["nightlarder"]))
	if len(checked.Diagnostics) > 0 {
		t.Fatal(checked.Diagnostics)
	}
	if won := climb(t, checked.Content, 100, sim.Expert).Metric("win").Mean(); won < 0.5 || won > 0.85 {
		t.Errorf("the expert bot won %.1f%% of its runs, want 50 to 85%%", 100*won)
	}
}
