package realm

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// reach works out what can be had in a realm whose references all hold.
func (g *game) reach() *reach {
	r := &reach{game: g, supply: map[fact]int64{}}
	start := r.add("the start", 1)
	start.give(factPlace, g.settings.GetStartLocation(), 1)
	start.give(factCoin, "", int64(g.settings.GetStartingCoin()))
	for _, items := range g.settings.GetStartingItems() {
		start.give(factItem, items.GetItem(), int64(items.GetQuantity()))
	}
	for _, l := range g.source.GetLocations() {
		r.addLocation(g.locations[l.GetId()])
	}
	for _, e := range g.source.GetEncounters() {
		r.addEncounter(g.encounters[e.GetId()])
	}
	for _, it := range g.source.GetItems() {
		r.addItem(g.items[it.GetId()])
	}
	for _, n := range g.source.GetNpcs() {
		r.addNPC(g.npcs[n.GetId()])
	}
	for _, d := range g.source.GetDialogs() {
		r.addDialog(d)
	}
	for _, shop := range g.source.GetShops() {
		r.addShop(shop)
	}
	for _, q := range g.source.GetQuests() {
		r.addQuest(g.quests[q.GetId()])
	}
	r.solve()
	return r
}

func one(kind *factKind, id string) []need { return []need{needOf(kind, id, 1, engine.Place{})} }

func timesIf(once bool) int64 {
	if once {
		return 1
	}
	return endless
}

// needsOf turns a condition into needs, which are all blamed on one place.
func (r *reach) needsOf(c *contentv1.Condition, at engine.Place) (needs []need) {
	var n need
	switch kind := c.GetKind().(type) {
	case *contentv1.Condition_All:
		parts := kind.All.GetConditions()
		for _, part := range parts {
			needs = append(needs, r.needsOf(part, at)...)
			if opposite := part.GetNot(); opposite != nil && slices.ContainsFunc(parts, func(p *contentv1.Condition) bool { return proto.Equal(p, opposite) }) {
				needs = append(needs, needOf(factParadox, "", 1, at))
			}
		}
		return needs
	case *contentv1.Condition_Any:
		for _, part := range kind.Any.GetConditions() {
			n.choices, n.at = append(n.choices, r.needsOf(part, at)), at
		}
	case *contentv1.Condition_Flag:
		n = needOf(factFlag, kind.Flag, 1, at)
	case *contentv1.Condition_HasItem:
		n = needOf(factItem, kind.HasItem.GetItem(), kind.HasItem.GetQuantity(), at)
	case *contentv1.Condition_Reputation:
		n = needOf(factReputation, kind.Reputation.GetRegion(), r.rankOf(c).GetThreshold(), at)
	case *contentv1.Condition_Renown:
		n = needOf(factRenown, "", r.rankOf(c).GetThreshold(), at)
	case *contentv1.Condition_Defeated:
		n = needOf(factKill, kind.Defeated.GetMonster(), kind.Defeated.GetCount(), at)
	case *contentv1.Condition_Coin:
		n = needOf(factCoin, "", kind.Coin, at)
	case *contentv1.Condition_Discovered:
		n = needOf(factKnown, kind.Discovered, 1, at)
	case *contentv1.Condition_Quest:
		switch kind.Quest.GetState() {
		case contentv1.QuestState_QUEST_STATE_UNSTARTED:
			return nil
		case contentv1.QuestState_QUEST_STATE_DONE:
			n = needOf(factDone, kind.Quest.GetId(), 1, at)
		default:
			n = needOf(factBegun, kind.Quest.GetId(), 1, at)
		}
	default:
		return nil
	}
	return []need{n}
}

func (r *reach) when(parent *source, c *contentv1.Condition) *source {
	return r.within(parent, r.needsOf(c, engine.Place{})...)
}

// addEffects makes a source give what effects do. They are those of a dialogue if it has an id.
func (r *reach) addEffects(s *source, effects []*contentv1.Effect, dialogID string) {
	for _, e := range effects {
		switch kind := e.GetKind().(type) {
		case *contentv1.Effect_If:
			r.addEffects(r.when(s, kind.If.GetCondition()), kind.If.GetThen(), dialogID)
			r.addEffects(s, kind.If.GetElse(), dialogID)
		case *contentv1.Effect_RequireItem:
			s = r.when(s, script.Required(e))
		case *contentv1.Effect_GotoNode:
			s.give(factNode, dialogID+"/"+kind.GotoNode, 1)
		case *contentv1.Effect_SetFlag:
			s.give(factFlag, kind.SetFlag, 1)
		case *contentv1.Effect_Give:
			s.give(factItem, kind.Give.GetItem(), int64(kind.Give.GetQuantity()))
		case *contentv1.Effect_Coin:
			s.give(factCoin, "", int64(kind.Coin))
		case *contentv1.Effect_Reputation:
			s.give(factReputation, kind.Reputation.GetRegion(), int64(r.reputationFor(kind.Reputation.GetAmount())))
		case *contentv1.Effect_Renown:
			s.give(factRenown, "", int64(kind.Renown))
		case *contentv1.Effect_StartQuest:
			s.give(factStart, kind.StartQuest, 1)
		case *contentv1.Effect_Discover:
			s.give(factKnown, kind.Discover, 1)
		}
	}
}

func (r *reach) addPool(parent *source, pool []poolEntry) {
	for _, p := range pool {
		r.when(parent, p.GetCondition()).give(factEncounter, p.encounter.GetId(), 1)
	}
}

func (r *reach) addLocation(l *location) {
	here := one(factPlace, l.GetId())
	visit := r.add(fmt.Sprintf("the first visit to %q", l.GetId()), 1, here...)
	visit.give(factKnown, l.GetId(), 1)
	r.addEffects(visit, l.GetOnFirstVisit(), "")
	r.addPool(r.add(fmt.Sprintf("hunting at %q", l.GetId()), endless, here...), l.pool)
	if hosted := l.GetRun(); hosted != nil {
		s := r.add(fmt.Sprintf("the run at %q", l.GetId()), endless, slices.Concat(here, r.needsOf(hosted.GetCondition(), engine.At(l.Location, "run", "condition")))...)
		s.failure, s.context = "can never be started", 1
		for _, effects := range [][]*contentv1.Effect{hosted.GetOnWon(), hosted.GetOnLost(), hosted.GetOnAbandoned()} {
			r.addEffects(s, effects, "")
		}
	}
	if hosted := l.GetStory(); hosted != nil {
		s := r.add(fmt.Sprintf("the story at %q", l.GetId()), 1, slices.Concat(here, r.needsOf(hosted.GetCondition(), engine.At(l.Location, "story", "condition")))...)
		s.failure, s.context = "can never be started", 1
		for _, reward := range hosted.GetRewards() {
			r.addEffects(s, reward.GetEffects(), "")
		}
	}
	for _, leg := range l.legs {
		s := r.add(fmt.Sprintf("the route %q", leg.GetId()), endless, slices.Concat(here, r.needsOf(leg.GetCondition(), engine.At(leg.Route, "condition")))...)
		s.failure, s.context = "can never open", 1
		s.give(factPlace, leg.to.GetId(), 1)
		if leg.ambushChance > 0 {
			r.addPool(s, leg.ambushes)
		}
	}
}

func (r *reach) addEncounter(e *encounter) {
	victory := r.when(r.add(fmt.Sprintf("the encounter %q", e.GetId()), timesIf(e.GetOnce()), one(factEncounter, e.GetId())...), e.GetCondition())
	for _, m := range e.monsters {
		victory.give(factKill, m.GetId(), 1)
		victory.give(factCategory, m.GetCategory(), 1)
		for _, d := range m.loot {
			rolls := max((r.odds(d)+certain-1)/certain, int64(min(d.GetPity(), 1)))
			r.when(victory, d.GetCondition()).give(factItem, d.item.GetId(), rolls*int64(d.GetQuantity().GetMax()))
		}
	}
	r.addEffects(victory, e.GetOnVictory(), "")
}

func (r *reach) addItem(it *item) {
	held := one(factItem, it.GetId())
	if effects := it.GetConsumable().GetEffects(); len(effects) > 0 {
		r.addEffects(r.add(fmt.Sprintf("using %q", it.GetId()), endless, held...), effects, "")
	}
	if bid := r.bidFor(it); bid > 0 {
		r.add(fmt.Sprintf("selling %q", it.GetId()), endless, slices.Concat(one(factMerchant, ""), held)...).give(factCoin, "", int64(bid))
	}
}

func (r *reach) addNPC(n *npc) {
	met := r.when(r.add(fmt.Sprintf("the NPC %q", n.GetId()), endless, one(factPlace, n.GetLocation())...), n.GetCondition())
	met.give(factNPC, n.GetId(), 1)
	if n.dialog != nil {
		met.give(factNode, n.dialog.GetId()+"/"+n.dialog.Opening.GetId(), 1)
	}
	if n.shop != nil {
		met.give(factShop, n.shop.GetId(), 1)
		met.give(factMerchant, "", 1)
	}
	for _, rate := range n.GetExchange() {
		lot := r.within(met, needOf(factItem, rate.GetItem(), rate.GetQuantity(), engine.Place{}))
		lot.give(factCoin, "", int64(rate.GetCoin()))
		lot.give(factReputation, n.region.GetId(), int64(r.reputationFor(rate.GetReputation())))
		lot.give(factRenown, "", int64(rate.GetRenown()))
	}
}

func (r *reach) addDialog(d *contentv1.Dialog) {
	for _, node := range d.GetNodes() {
		for _, choice := range node.GetChoices() {
			s := r.add(fmt.Sprintf("the choice %q in the dialogue %q", choice.GetId(), d.GetId()), timesIf(choice.GetOnce()), one(factNode, d.GetId()+"/"+node.GetId())...)
			r.addEffects(r.when(s, choice.GetShow()), choice.GetSteps(), d.GetId())
		}
	}
}

func (r *reach) addShop(shop *contentv1.Shop) {
	for i, offer := range shop.GetOffers() {
		at := engine.At(shop, "offers", i)
		needs := slices.Concat(one(factShop, shop.GetId()), r.needsOf(offer.GetCondition(), at.To("condition")))
		for j, cost := range offer.GetMaterials() {
			needs = append(needs, needOf(factItem, cost.GetItem(), cost.GetQuantity(), at.To("materials", j)))
		}
		s := r.add(fmt.Sprintf("the offer %q of the shop %q", offer.GetId(), shop.GetId()), int64(cmp.Or(offer.GetLimit(), endless)),
			append(needs, needOf(factCoin, "", r.askFor(offer), at))...)
		s.failure, s.context = "can never be bought", 1
		s.give(factItem, offer.GetItem(), int64(offer.GetQuantity()))
	}
}

func (r *reach) addQuest(q *quest) {
	id, at, times := q.GetId(), engine.At(q.Quest), timesIf(!q.GetRepeatable())
	needs := []need{needOf(factStart, id, 1, at.To("id"))}
	if q.giver != nil {
		offered := append(r.needsOf(q.GetCondition(), at.To("condition")), needOf(factNPC, q.GetGiver(), 1, at.To("giver")))
		if needs = []need{{choices: [][]need{offered, needs}, at: at.To("id")}}; !q.scripted {
			needs = offered
		}
	}
	begin := r.add(fmt.Sprintf("the quest %q", id), times, needs...)
	begin.failure = "can never begin"
	begin.give(factBegun, id, 1)
	r.addEffects(begin, q.GetOnStart(), "")

	needs = one(factBegun, id)
	for i, step := range q.GetSteps() {
		needs = append(needs, stepNeed(q, step, at.To("steps", i)))
	}
	if q.GetReceiver() != "" {
		needs = append(needs, needOf(factNPC, q.GetReceiver(), 1, at.To("receiver")))
	} else if q.giver != nil {
		needs = append(needs, needOf(factNPC, q.GetGiver(), 1, at.To("giver")))
	}
	end := r.add(begin.name, times, needs...)
	end.failure, end.context = "can never be finished", 1
	end.give(factDone, id, 1)
	r.addEffects(end, q.GetRewards(), "")
}

func stepNeed(q *quest, step *contentv1.QuestStep, at engine.Place) need {
	switch goal := step.GetGoal().(type) {
	case *contentv1.QuestStep_Visit:
		return needOf(factPlace, goal.Visit, 1, at)
	case *contentv1.QuestStep_Collect:
		return needOf(factItem, goal.Collect.GetItem(), max(goalOf(step), tally.Count(q.tribute, goal.Collect.GetItem())), at)
	case *contentv1.QuestStep_Talk:
		return needOf(factNPC, goal.Talk, 1, at)
	case *contentv1.QuestStep_Defeat:
		if category := goal.Defeat.GetCategory(); category != "" {
			return needOf(factCategory, category, goalOf(step), at)
		}
		return needOf(factKill, goal.Defeat.GetMonster(), goalOf(step), at)
	}
	return needOf(factFlag, step.GetFlag(), 1, at)
}
