package run

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

// game is the content of runs, linked and indexed. Every list that chance picks from is sorted by id.
type game struct {
	source        *contentv1.Roguelite
	settings      *contentv1.RunSettings
	hero          *contentv1.RunHero
	restHeal      ratio.Ratio
	starterRelics []*relic
	// acts are in the order played.
	acts []*act
	taps map[string][]*tap

	cards      map[string]*card
	relics     map[string]*relic
	statuses   map[string]*status
	enemies    map[string]*enemy
	encounters map[string]*encounter
	events     map[string]*event

	cardsByRarity  map[contentv1.CardRarity][]*card
	relicsByRarity map[contentv1.RelicRarity][]*relic

	language engine.Language
	syllabus func() *syllabus
}

type act struct {
	*contentv1.RunAct
	encounters []*encounter
	events     []*event
}

// A card is one form of a card: as it is found, or upgraded.
type card struct {
	*contentv1.Card
	cost     int32
	keywords []contentv1.Keyword
	effects  []effect
	// upgrade is nil if there is none, or this is it.
	upgrade  *card
	upgraded bool
}

func (c *card) has(k contentv1.Keyword) bool { return slices.Contains(c.keywords, k) }

type relic struct {
	*contentv1.Relic
	triggers []trigger
}

type trigger struct {
	*contentv1.RelicTrigger
	effects []effect
}

type status struct {
	*contentv1.RunStatus
	dealt, taken, block ratio.Ratio
	tick                []effect
}

type enemy struct {
	*contentv1.TurnEnemy
	// moves holds the effects of each.
	moves [][]effect
	// opener is the index of a move, or -1.
	opener   int32
	statuses []string
}

type encounter struct {
	*contentv1.RunEncounter
	enemies []*enemy
}

func (e *encounter) fits(kind contentv1.FightKind, row int32) bool {
	rows := e.GetRows()
	return e.GetKind() == kind && (rows == nil || kind == contentv1.FightKind_FIGHT_KIND_BOSS || (rows.GetMin() <= row && row <= rows.GetMax()))
}

type event struct {
	*contentv1.RunEvent
	// options holds the effects of each.
	options [][]effect
}

func compile(pack *contentv1.Pack) engine.Part {
	src := pack.GetRun()
	if src.GetSettings() == nil {
		return nil
	}
	g := &game{source: src, settings: src.GetSettings(), restHeal: ratio.Of(src.GetSettings().GetRestHeal())}
	// Effects can name any of these, in circles, so all exist before any is filled in.
	g.statuses = engine.Index(slices.Concat(builtInStatuses, src.GetStatuses()), func(s *contentv1.RunStatus) *status {
		return &status{RunStatus: s, dealt: percent(s.GetDealtPct()), taken: percent(s.GetTakenPct()), block: percent(s.GetBlockPct())}
	})
	g.cards = engine.Index(src.GetCards(), func(c *contentv1.Card) *card { return &card{Card: c, cost: c.GetCost(), keywords: c.GetKeywords()} })
	g.relics = engine.Index(src.GetRelics(), func(r *contentv1.Relic) *relic { return &relic{Relic: r} })
	g.enemies = engine.Index(src.GetTurnEnemies(), func(e *contentv1.TurnEnemy) *enemy { return &enemy{TurnEnemy: e} })
	g.encounters = engine.Index(src.GetRunEncounters(), func(e *contentv1.RunEncounter) *encounter {
		return &encounter{e, engine.Link(g.enemies, e.GetEnemies())}
	})
	g.events = engine.Index(src.GetRunEvents(), g.compileEvent)
	for _, s := range g.statuses {
		s.tick = g.compileEffects(s.GetTick().GetEffects())
	}
	for _, e := range g.enemies {
		g.fillEnemy(e)
	}
	g.fillCards()
	g.fillRelics()
	g.starterRelics = engine.Link(g.relics, g.settings.GetStarterRelics())
	heroes := engine.Index(src.GetHero(), func(h *contentv1.RunHero) *contentv1.RunHero { return h })
	if len(heroes) > 0 {
		g.hero = cmp.Or(heroes[g.settings.GetHero()], byID(heroes)[0])
	}
	g.compileActs()
	g.compileTaps(pack)
	g.language, g.syllabus = engine.LanguageOf(pack), sync.OnceValue(g.writeSyllabus)
	return g
}

func percent(n int32) ratio.Ratio { return ratio.Ratio(n) * ratio.One / 100 }

func byID[D any](documents map[string]D) (sorted []D) {
	for _, id := range slices.Sorted(maps.Keys(documents)) {
		sorted = append(sorted, documents[id])
	}
	return sorted
}

func (g *game) compileEvent(source *contentv1.RunEvent) *event {
	e := &event{RunEvent: source}
	for _, option := range source.GetOptions() {
		e.options = append(e.options, g.compileEffects(option.GetEffects()))
	}
	return e
}

func (g *game) fillEnemy(e *enemy) {
	for _, m := range e.GetMoves() {
		e.moves = append(e.moves, g.compileEffects(m.GetEffects()))
	}
	e.opener = int32(slices.IndexFunc(e.GetMoves(), func(m *contentv1.EnemyMove) bool { return m.GetId() == e.GetOpener() }))
	e.statuses = slices.Sorted(maps.Keys(e.GetStatuses()))
}

func (g *game) fillCards() {
	g.cardsByRarity = map[contentv1.CardRarity][]*card{}
	for _, c := range byID(g.cards) {
		g.cardsByRarity[c.GetRarity()] = append(g.cardsByRarity[c.GetRarity()], c)
		c.effects = g.compileEffects(c.GetEffects())
		changes := c.GetUpgrade()
		if changes == nil {
			continue
		}
		better := *c
		if changes.Cost != nil {
			better.cost = changes.GetCost()
		}
		if changes.GetKeywords() != nil {
			better.keywords = changes.GetKeywords().GetKeywords()
		}
		if changes.GetEffects() != nil {
			better.effects = g.compileEffects(changes.GetEffects().GetEffects())
		}
		better.upgraded, c.upgrade = true, &better
	}
}

func (g *game) fillRelics() {
	g.relicsByRarity = map[contentv1.RelicRarity][]*relic{}
	for _, r := range byID(g.relics) {
		g.relicsByRarity[r.GetRarity()] = append(g.relicsByRarity[r.GetRarity()], r)
		for _, t := range r.GetTriggers() {
			r.triggers = append(r.triggers, trigger{t, g.compileEffects(t.GetEffects())})
		}
	}
}

func (g *game) compileActs() {
	acts := engine.Index(g.source.GetRunActs(), func(a *contentv1.RunAct) *act { return &act{RunAct: a} })
	if len(acts) == 0 {
		acts[builtInAct.GetId()] = &act{RunAct: builtInAct}
	}
	if g.acts = engine.Link(acts, g.settings.GetActs()); len(g.acts) == 0 {
		g.acts = byID(acts)
	}
	encounters, events := byID(g.encounters), byID(g.events)
	for id, a := range acts {
		a.encounters = slices.DeleteFunc(slices.Clone(encounters), func(e *encounter) bool { return e.GetAct() != "" && e.GetAct() != id })
		a.events = slices.DeleteFunc(slices.Clone(events), func(e *event) bool { return e.GetAct() != "" && e.GetAct() != id })
	}
}

// form returns what a copy of a card is.
func (g *game) form(copied *statev1.RunCard) *card {
	c := g.cards[copied.GetId()]
	if copied.GetUpgraded() {
		return c.upgrade
	}
	return c
}
