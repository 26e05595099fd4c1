package run

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) checkPools(in engine.Inspector) {
	cards := func(table cardOdds) (n int) {
		for _, o := range table {
			n += len(g.cardsByRarity[o.rarity]) * int(min(o.weight, 1))
		}
		return n
	}
	relics := func(table relicOdds) (n int) {
		for _, o := range table {
			n += len(g.relicsByRarity[o.rarity]) * int(min(o.weight, 1))
		}
		return n
	}
	need := func(field string, have, want int, what, whose string) {
		if have < want {
			in.Report(smallPool, engine.At(g.settings, field), fmt.Sprintf("%s wants %d %s, and there are %d", whose, want, what, have), "add some")
		}
	}
	elites := slices.ContainsFunc(g.source.GetRunEncounters(), func(e *contentv1.RunEncounter) bool { return e.GetKind() == contentv1.FightKind_FIGHT_KIND_ELITE })
	if shop := int(g.settings.GetShopCards()); shop >= rewardCards {
		need("shop_cards", cards(fightOdds), shop, "common, uncommon or rare cards", "a shop")
	} else {
		need("shop_cards", cards(fightOdds), rewardCards, "common, uncommon or rare cards", "a reward")
	}
	need("shop_relics", relics(shopRelicOdds), int(g.settings.GetShopRelics()), "common, uncommon, rare or shop relics", "a shop")
	if elites {
		need("gold_elite", relics(anyRelicOdds), 1, "common, uncommon or rare relic", "an elite's reward")
	}
	if len(g.acts) > 1 {
		need("gold_boss", cards(bossOdds), rewardCards, "rare cards", "a boss's reward")
		need("gold_boss", relics(bossRelicOdds), len(g.acts)-1, "boss relics", "a run")
	}
}

// A survey finds all that a run can come across.
type survey struct {
	*game
	seen map[proto.Message]bool
	// made holds the ops of the effects that make each card.
	made map[*contentv1.Card][]contentv1.Op
}

// first reports whether a document is new to the survey.
func (s survey) first(document proto.Message) bool {
	before := s.seen[document]
	s.seen[document] = true
	return !before
}

func (g *game) survey() survey {
	s := survey{g, map[proto.Message]bool{}, map[*contentv1.Card][]contentv1.Op{}}
	for _, a := range g.acts {
		s.act(a)
	}
	for _, c := range engine.Link(g.cards, g.hero.GetDeck()) {
		s.card(c)
	}
	for _, o := range fightOdds {
		for _, c := range g.cardsByRarity[o.rarity] {
			s.card(c)
		}
	}
	for _, r := range byID(g.relics) {
		if slices.Contains(g.starterRelics, r) || g.offersRelic(r.GetRarity()) {
			s.relic(r)
		}
	}
	return s
}

func (g *game) checkReach(in engine.Inspector) {
	s := g.survey()
	// Another hero's cards wait for a mod or a setting to choose that hero.
	for _, hero := range g.source.GetHero() {
		for _, c := range engine.Link(g.cards, hero.GetDeck()) {
			s.card(c)
		}
	}
	src := g.source
	reportUnseen(in, s, src.GetRunActs(), "act", `list it under "acts" in the settings`)
	reportUnseen(in, s, src.GetRunEncounters(), "encounter", `see that its "act" is played, and has rooms of its kind on its "rows"`)
	reportUnseen(in, s, src.GetTurnEnemies(), "enemy", "put it in an encounter that a run can meet")
	reportUnseen(in, s, src.GetRunEvents(), "event", `see that its "act" is played, and has event rooms`)
	reportUnseen(in, s, src.GetCards(), "card", "put it in a hero's deck, have an effect give it, or give it a rarity that is offered")
	reportUnseen(in, s, src.GetRelics(), "relic", `list it under "starterRelics", have an effect give it, or give it a rarity that is offered`)
	reportUnseen(in, s, src.GetStatuses(), "status", "have an effect apply it, or an enemy start with it")
}

func reportUnseen[D interface {
	proto.Message
	GetId() string
}](in engine.Inspector, s survey, documents []D, noun, help string) {
	for _, d := range documents {
		if !s.seen[d] {
			in.Report(unreachable, engine.At(d, "id"), fmt.Sprintf("no run can come across the %s %q", noun, d.GetId()), help)
		}
	}
}

func (s survey) act(a *act) {
	s.first(a.RunAct)
	for row := range a.GetRows() {
		picked := row > 0 && !a.restRow(row)
		for _, e := range a.encounters {
			if e.fits(contentv1.FightKind_FIGHT_KIND_BOSS, row) || (e.fits(contentv1.FightKind_FIGHT_KIND_FIGHT, row) && !a.restRow(row)) ||
				(e.fits(contentv1.FightKind_FIGHT_KIND_ELITE, row) && picked && row >= a.GetEliteFrom() && a.GetWeights().GetElite() > 0) {
				s.encounter(e)
			}
		}
		for _, e := range a.events {
			if picked && a.GetWeights().GetEvent() > 0 && s.first(e.RunEvent) {
				s.effects(slices.Concat(e.options...))
			}
		}
	}
}

func (s survey) encounter(e *encounter) {
	s.first(e.RunEncounter)
	for _, kind := range e.enemies {
		if s.first(kind.TurnEnemy) {
			s.effects(slices.Concat(kind.moves...))
			for _, st := range engine.Link(s.statuses, kind.statuses) {
				s.status(st)
			}
		}
	}
}

func (s survey) card(c *card) {
	if s.first(c.Card) {
		s.effects(slices.Concat(c.effects, cmp.Or(c.upgrade, c).effects))
	}
}

func (s survey) relic(r *relic) {
	if s.first(r.Relic) {
		for _, t := range r.triggers {
			s.effects(t.effects)
		}
	}
}

func (s survey) status(st *status) {
	if s.first(st.RunStatus) {
		s.effects(st.tick)
	}
}

func (s survey) effects(effects []effect) {
	for _, e := range effects {
		switch {
		case e.card != nil:
			s.made[e.card.Card] = append(s.made[e.card.Card], e.GetOp())
			s.card(e.card)
		case e.relic != nil:
			s.relic(e.relic)
		case e.GetOp() == contentv1.Op_OP_APPLY_STATUS:
			s.status(e.status)
		case e.GetEncounter() != "":
			s.encounter(s.encounters[e.GetEncounter()])
		}
	}
}
