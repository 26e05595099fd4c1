// Package measuretest holds a game to the contract of [engine.MeasuredGame].
package measuretest

import (
	"regexp"
	"slices"
	"testing"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Bundled returns one system's game of a bundled pack.
func Bundled(tb testing.TB, id, system string) engine.MeasuredGame {
	tb.Helper()
	content := rules.Compile(pack.Decode(pack.Read(packtest.Bundled(tb, id))))
	return measured(tb, content.Games[slices.Index(content.Systems, system)])
}

func measured(tb testing.TB, game engine.Game) engine.MeasuredGame {
	tb.Helper()
	m, ok := game.(engine.MeasuredGame)
	if !ok {
		tb.Fatalf("a %T cannot be measured", game)
	}
	return m
}

// A Plan is for one run of a bot.
type Plan struct {
	Seed   uint64
	Days   int
	Novice bool
	Boon   engine.Ref
	// Purse, if it is set, returns a character's balance of each currency, which the marks must explain after every step.
	Purse func(*statev1.Character) map[string]int64
}

// A Record is how a run went.
type Record struct {
	Turn    *engine.Turn
	Marks   []engine.Mark
	Metrics map[string]int64
	Tick    int
}

// Count returns how many marks are of any of the kinds.
func (r *Record) Count(kinds ...engine.MarkKind) (n int64) {
	for _, m := range r.Marks {
		if slices.Contains(kinds, m.Kind) {
			n++
		}
	}
	return n
}

// Play fails the test if the bot is refused or stalls, or if the game says what its syllabus does not allow.
func Play(tb testing.TB, game engine.Game, plan Plan) *Record {
	tb.Helper()
	const maxSteps = 1_000_000
	g, start := measured(tb, game), time.Unix(0, 0).AddDate(30, 0, 0)
	t := &engine.Turn{State: new(statev1.Character), Now: start, Seed: plan.Seed}
	t.Adopt(&engine.Content{Games: []engine.Game{g}})
	if plan.Boon.ID != "" {
		g.Endow(t, plan.Boon)
	}
	bot := g.NewBot(dice.New(plan.Seed, "bot"))
	if plan.Novice {
		bot = g.NewNovice(dice.New(plan.Seed, "bot"))
	}
	a := newAudit(tb, g, t, plan)
	for range maxSteps {
		action, wait := bot.Next(t)
		t.Events, t.Notices = t.Events[:0], t.Notices[:0]
		switch {
		case action != nil:
			if err := t.Step(action); err != nil {
				tb.Fatalf("seed %d: %T was refused: %v", plan.Seed, action, err)
			}
		case wait <= 0 || wait >= start.AddDate(0, 0, plan.Days).Sub(t.Now):
			return a.close(bot.Outcome(t))
		default:
			t.Now = t.Now.Add(wait)
			t.Settle()
		}
		a.step(t.Now.Sub(start))
	}
	tb.Fatalf("seed %d: the bot stalled", plan.Seed)
	return nil
}

type audit struct {
	Record
	tb   testing.TB
	game engine.MeasuredGame
	plan Plan
	// allowed holds every mark that is not about a currency.
	allowed map[engine.Mark]bool
	purse   map[string]int64
}

func newAudit(tb testing.TB, game engine.MeasuredGame, t *engine.Turn, plan Plan) *audit {
	a := &audit{Record: Record{Turn: t}, tb: tb, game: game, plan: plan, allowed: map[engine.Mark]bool{{Kind: engine.Died}: true}, purse: map[string]int64{}}
	allow := func(topics []engine.Topic, kinds ...engine.MarkKind) {
		for _, topic := range topics {
			for _, kind := range kinds {
				a.allowed[engine.Mark{Kind: kind, Ref: topic.Ref}] = true
			}
		}
	}
	s := game.Syllabus()
	allow(s.Foes, engine.Beat, engine.Fled)
	allow(s.Sights, engine.Met, engine.Died)
	allow(s.Options, engine.Chose)
	if plan.Purse != nil {
		a.purse = plan.Purse(t.State)
	}
	return a
}

var word = regexp.MustCompile(`^[a-z_]+$`)

func (a *audit) step(elapsed time.Duration) {
	a.game.Observe(a.Turn, a.mark)
	if a.plan.Purse != nil {
		for currency, balance := range a.plan.Purse(a.Turn.State) {
			if a.purse[currency] != balance {
				a.tb.Fatalf("seed %d: the marks come to %d %s, and the hero has %d after %v", a.plan.Seed, a.purse[currency], currency, balance, a.Turn.Events)
			}
		}
	}
	tick := a.game.Tick(a.Turn, elapsed)
	if tick < a.Tick {
		a.tb.Fatalf("seed %d: the tick went back from %d to %d", a.plan.Seed, a.Tick, tick)
	}
	a.Tick = tick
}

func (a *audit) mark(m engine.Mark) {
	a.Marks = append(a.Marks, m)
	if ends := m.Kind == engine.Beat || m.Kind == engine.Fled || m.Kind == engine.Died; ends && !slices.ContainsFunc(a.Turn.Events, a.game.Decides) {
		a.tb.Fatalf("seed %d: no event decides %+v", a.plan.Seed, m)
	}
	paid := func(e *pb.Event) bool {
		return a.game.Payment(e) != nil && engine.SourceOf(a.game.Payment(e)) == m.Source
	}
	if m.Source != (engine.Source{}) && !slices.ContainsFunc(a.Turn.Events, paid) {
		a.tb.Fatalf("seed %d: no event pays %+v", a.plan.Seed, m)
	}
	switch flows := m.Amount > 0 && word.MatchString(m.Currency) && word.MatchString(m.Cause) && m.Cause != "other"; {
	case m.Kind == engine.Earned && flows:
		a.purse[m.Currency] += m.Amount
	case m.Kind == engine.Spent && flows:
		a.purse[m.Currency] -= m.Amount
	case !a.allowed[m]:
		a.tb.Fatalf("seed %d: the syllabus has no place for %+v", a.plan.Seed, m)
	}
}

func (a *audit) close(outcome engine.Outcome) *Record {
	if got, want := a.game.Gauges(a.Turn), a.game.Syllabus().Gauges; len(got) != len(want) {
		a.tb.Fatalf("the gauges %q read %v", want, got)
	}
	a.Metrics = map[string]int64{}
	for _, m := range outcome.Metrics {
		if !m.Missing {
			a.Metrics[m.Name] = m.Value
		}
	}
	return &a.Record
}

// Unmarked returns the labels of the sights and options that no run met or chose.
func Unmarked(s *engine.Syllabus, runs []*Record) (labels []string) {
	met, chose := map[engine.Ref]bool{}, map[engine.Ref]bool{}
	for _, r := range runs {
		for _, m := range r.Marks {
			if m.Kind == engine.Chose {
				chose[m.Ref] = true
			} else {
				met[m.Ref] = true
			}
		}
	}
	for _, topic := range s.Sights {
		if !met[topic.Ref] {
			labels = append(labels, "met "+topic.Label)
		}
	}
	for _, topic := range s.Options {
		if !chose[topic.Ref] {
			labels = append(labels, "chose "+topic.Label)
		}
	}
	return labels
}

// Total adds a metric up.
func Total(runs []*Record, metric string) (sum int64) {
	for _, r := range runs {
		sum += r.Metrics[metric]
	}
	return sum
}

// Grid returns the duels won at each tier, of so many against each foe. It fails the test unless
// the tiers rise, from one that loses to the last foe to one that can beat it.
func Grid(tb testing.TB, game engine.MeasuredGame, seeds uint64, novice bool) (wins []int) {
	tb.Helper()
	s := game.Syllabus()
	wins = make([]int, len(s.Tiers))
	labels := map[string]bool{}
	var row []int
	for foe, topic := range s.Foes {
		row = make([]int, len(s.Tiers))
		for tier := range s.Tiers {
			for seed := range seeds {
				if game.Duel(seed, foe, tier, novice) {
					row[tier]++
					wins[tier]++
				}
			}
		}
		labels[topic.Label] = true
		tb.Log(topic.Label, row)
	}
	if len(labels) != len(s.Foes) {
		tb.Error("two foes share a label")
	}
	if len(wins) < 3 || len(wins) > 6 || !slices.IsSorted(wins) || row[0] >= row[len(row)-1] {
		tb.Errorf("the tiers won %v duels, and %v against the last foe", wins, row)
	}
	return wins
}
