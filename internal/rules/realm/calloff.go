package realm

import (
	"cmp"
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	offerSwitch     = pb.SwitchKind_SWITCH_KIND_OFFER
	saleSwitch      = pb.SwitchKind_SWITCH_KIND_SALE
	routeSwitch     = pb.SwitchKind_SWITCH_KIND_ROUTE
	questSwitch     = pb.SwitchKind_SWITCH_KIND_QUEST
	encounterSwitch = pb.SwitchKind_SWITCH_KIND_ENCOUNTER
)

func (g *game) Switchables(t *engine.Turn) (all []engine.Switchable) {
	src := g.source
	for _, shop := range src.GetShops() {
		for _, offer := range shop.GetOffers() {
			label := t.Say(g.items[offer.GetItem()].GetName()) + ", from " + t.Say(shop.GetName())
			all = append(all, engine.Switchable{Switch: engine.Switch{Kind: offerSwitch, ID: purchaseKey(shop, offer)}, Collection: shopCollection, Label: label})
		}
	}
	sales := slices.DeleteFunc(engine.SwitchablesOf(t, saleSwitch, itemCollection, src.GetItems()), func(s engine.Switchable) bool { return g.bidFor(g.items[s.ID]) == 0 })
	return slices.Concat(all, sales,
		engine.SwitchablesOf(t, routeSwitch, routeCollection, src.GetRoutes()),
		engine.SwitchablesOf(t, questSwitch, questCollection, src.GetQuests()),
		engine.SwitchablesOf(t, encounterSwitch, encounterCollection, src.GetEncounters()))
}

// heedSwitches lets a traveller arrive whose time has come, since that may have been long before the switch.
func (h hero) heedSwitches() {
	if j := h.GetJourney(); (j.GetArrivesAt() > h.now && h.turn.Off(routeSwitch, j.GetRoute())) || h.turn.Off(encounterSwitch, h.GetFight().GetEncounter()) {
		h.CallOff(h.turn, pb.CallOffCause_CALL_OFF_CAUSE_SWITCH)
	}
}

// CallOff leaves a traveller where they set out from, and heals a fighter.
func (g *game) CallOff(t *engine.Turn, cause pb.CallOffCause) {
	h := g.hero(t)
	t.EmitCalledOff(System.Name, cause)
	if h.Journey = nil; h.GetFight() != nil {
		h.endFight(pb.Outcome_OUTCOME_CALLED_OFF)
		h.heal(h.maxHP())
		h.RegeneratedAt = h.now
	}
	h.conclude()
}

func (g *game) Shelter(t *engine.Turn) {
	h := g.hero(t)
	h.GuestOf = ""
	h.wakeAt(h.refuge())
}

func (*game) Fits(c *statev1.Character, next *engine.Content) bool {
	g, ok := engine.Find[*game](next)
	h := c.GetRealm()
	if !ok || g.locations[h.GetLocation()] == nil {
		return false
	}
	if j := h.GetJourney(); j != nil {
		leg := g.locations[h.GetLocation()].leg(j.GetRoute())
		return leg != nil && leg.to.GetId() == j.GetTo()
	}
	e, fighters := g.encounters[h.GetFight().GetEncounter()], h.GetFight().GetFighters()
	return e != nil && g.knows(fighters[0]) && slices.EqualFunc(e.monsters, fighters[1:], func(m *monster, f *statev1.Fighter) bool {
		return m.GetId() == f.GetMonster() && g.knows(f) && int(f.GetPhase()) < len(m.phases) &&
			int64(f.GetHp()) <= m.phases[f.GetPhase()].stats.maxHP && int(f.GetCursor()) < max(1, len(m.phases[f.GetPhase()].pattern))
	})
}

// knows reports whether the game has a fighter's statuses and intent.
func (g *game) knows(f *statev1.Fighter) bool {
	intent := g.abilities[f.GetIntent()]
	return (f.GetIntent() == "" || intent != nil) && f.GetWound() <= cmp.Or(intent, plainAttack).GetWindup() &&
		!slices.ContainsFunc(f.GetStatuses(), func(held *statev1.Tally) bool { return g.statuses[held.GetId()] == nil })
}
