// Package run is the rules of the roguelite: a seeded map, card fights, relics, shops and events.
// A run's seed fixes all its chance, so the same seed and actions give the same state. No rule
// names a content id.
package run

import (
	"cmp"
	"errors"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

const systemName = "run"

// System is the roguelite.
var System = engine.System{Name: systemName, Compile: compile, Checks: &checks, Rename: rename, Holdings: holdings, Dress: dress}

// A climber is a run during one action, with all that the rules need at hand. Its Run is nil
// for a character that has never had one.
type climber struct {
	*statev1.Run
	*game
	turn *engine.Turn
	// quiet means that nobody will read the events, so none are made.
	quiet bool

	// queue holds the effects that wait their turn. Depth is that of those now running.
	queue         []job
	depth         int32
	fired, logged int
	limited       bool
	// firing is the relic whose effects are running, or nil.
	firing *relic
	// fresh is non-nil while the enemies move, and holds the statuses first gained meanwhile.
	fresh []holding
}

func (g *game) climber(t *engine.Turn) *climber {
	return &climber{Run: t.State.GetRun().GetRun(), game: g, turn: t}
}

func (c *climber) live() bool { return live(c.Run) }

func live(r *statev1.Run) bool { return r != nil && r.GetMode() != pb.RunMode_RUN_MODE_ENDED }

func (g *game) Adopt(t *engine.Turn) {
	if t.State.GetRun() != nil {
		return
	}
	t.State.Run = new(statev1.Climber)
	if g.settings.GetAutoStart() && t.Content.HostOf(systemName) == nil {
		c := g.climber(t)
		c.act(func() { c.begin(nil, false) })
	}
}

func (*game) Pinned(c *statev1.Character) bool { return live(c.GetRun().GetRun()) }

// Settle only heeds the switches: time does not touch a run.
func (g *game) Settle(t *engine.Turn) {
	if len(t.Switches) > 0 {
		g.climber(t).heedSwitches()
	}
}

func (*game) Due(*engine.Turn) (time.Time, bool) { return time.Time{}, false }

func (g *game) Step(t *engine.Turn, action engine.Action) error {
	c := g.climber(t)
	if change, err := c.planOperator(action); !errors.Is(err, engine.ErrForeign) {
		if err == nil {
			c.act(change)
		}
		return err
	}
	m, ok := c.moveOf(action)
	if !ok {
		return engine.ErrForeign
	}
	if err := c.check(m); err != nil {
		return err
	}
	c.play(m)
	c.heedSwitches() // An effect starts its fight whether or not that is off.
	return nil
}

// play makes a move that has been checked.
func (c *climber) play(m move) { c.act(func() { c.make(m) }) }

// act makes a change, and draws all its consequences.
func (c *climber) act(change func()) {
	c.fired, c.logged, c.limited = 0, 0, false
	c.loadJobs()
	change()
	for c.drain(); c.live() && c.resolve(); {
		c.drain()
	}
	c.saveJobs()
}

// resolve does the next thing that the state calls for, and reports whether there was one.
func (c *climber) resolve() bool {
	switch {
	case c.dead():
		c.finish(pb.RunResult_RUN_RESULT_LOST, engine.Lost)
	case c.GetMode() == pb.RunMode_RUN_MODE_COMBAT && c.fightOver():
		c.winFight()
	case c.GetAmbush() != "" && c.GetMode() != pb.RunMode_RUN_MODE_PICK:
		e := c.encounters[c.GetAmbush()]
		c.Ambush, c.Event, c.Option = "", "", nil
		c.startFight(e, c.stream("encounter"))
	default:
		return false
	}
	return true
}

// maxSeed keeps a seed exact in JavaScript.
const maxSeed = 1<<53 - 1

// begin starts a run on a chosen seed, or else on one of its own. It is seeded if the player chose.
func (c *climber) begin(chosen *int64, seeded bool) {
	// Another system's script may start a run before this one has adopted the character.
	state := cmp.Or(c.turn.State.GetRun(), new(statev1.Climber))
	c.turn.State.Run = state
	seed := c.settings.GetSeed()
	if chosen != nil {
		seed = *chosen
	} else if seed == 0 || state.GetRunsBegun() > 0 {
		seed = int64(c.turn.Dice("run").Next() & maxSeed)
	}
	state.RunsBegun = min(state.GetRunsBegun()+1, ratio.Ceiling)
	state.Run = &statev1.Run{
		Seed: seed, Seeded: seeded, Hero: c.hero.GetId(), Gold: c.settings.GetStartGold(), Totals: new(statev1.RunTotals),
		Body:       &statev1.RunFighter{Hp: c.hero.GetMaxHp(), MaxHp: c.hero.GetMaxHp()},
		EffectDice: uint64(*dice.New(uint64(seed), "effect")),
	}
	c.Run = state.GetRun()
	for _, id := range c.hero.GetDeck() {
		c.Deck = append(c.Deck, c.mint(id))
	}
	c.logStart()
	c.logGold(c.GetGold(), pb.Cause_CAUSE_START, "")
	c.beginAct(1)
	for _, r := range c.starterRelics {
		c.gainRelic(r)
	}
}

// finish ends the run, as the taps would have it.
func (c *climber) finish(result pb.RunResult, ending engine.Ending) {
	if result = c.tapFinish(result); result == pb.RunResult_RUN_RESULT_WON {
		ending = engine.Won
	} else if ending == engine.Won {
		ending = engine.Lost
	}
	c.close(result, ending)
}

// close keeps only what the run's end screen and the realm's scripts ask about.
func (c *climber) close(result pb.RunResult, ending engine.Ending) {
	if c.dead() {
		c.SlainBy = cmp.Or(c.GetFight().GetEncounter(), c.GetEvent())
	}
	c.Totals.DeckSize = int32(len(c.GetDeck()))
	c.turn.State.Run.Run = &statev1.Run{
		Mode: pb.RunMode_RUN_MODE_ENDED, Result: result, SlainBy: c.GetSlainBy(), Seed: c.GetSeed(), Seeded: c.GetSeeded(), Hero: c.GetHero(),
		Act: c.GetAct(), Floor: c.GetFloor(), Gold: c.GetGold(), Relics: c.GetRelics(), Totals: c.GetTotals(),
		Body: &statev1.RunFighter{Hp: c.GetBody().GetHp(), MaxHp: c.GetBody().GetMaxHp()},
	}
	c.Run, c.queue = c.turn.State.GetRun().GetRun(), nil
	c.logEnd()
	if host := c.turn.Content.HostOf(systemName); host != nil {
		host.Dismiss(c.turn, systemName, ending)
	}
}

// rename deals only with what an ended run keeps.
func rename(state *statev1.Character, now engine.Renamer) {
	engine.RenameGoods(state, engine.Relic, relicCollection, now)
	if r := state.GetRun().GetRun(); r != nil {
		r.Hero = now("run/hero", r.GetHero())
		for _, owned := range r.GetRelics() {
			owned.Id = now(relicCollection, owned.GetId())
		}
	}
}

func holdings(state *statev1.Character, hold func(collection, id string)) {
	engine.HoldGoods(state, engine.Relic, relicCollection, hold)
	r := state.GetRun().GetRun()
	if r.GetResult() != pb.RunResult_RUN_RESULT_UNSPECIFIED {
		return
	}
	for _, card := range r.GetDeck() {
		hold(cardCollection, card.GetId())
	}
	for _, owned := range r.GetRelics() {
		hold(relicCollection, owned.GetId())
	}
}
