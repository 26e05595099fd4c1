package realm

import (
	"cmp"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

var _ engine.MeasuredGame = (*game)(nil)

var causes = map[pb.Cause]string{
	pb.Cause_CAUSE_LOOT:      "hunt",
	pb.Cause_CAUSE_USED:      "item",
	pb.Cause_CAUSE_BOUGHT:    "shop",
	pb.Cause_CAUSE_SOLD:      "sale",
	pb.Cause_CAUSE_EXCHANGED: "exchange",
	pb.Cause_CAUSE_HEALING:   "healer",
	pb.Cause_CAUSE_QUEST:     "quest",
	pb.Cause_CAUSE_STORY:     "story",
	pb.Cause_CAUSE_HOSTED:    "hosted",
	pb.Cause_CAUSE_GRANT:     "grant",
	pb.Cause_CAUSE_REVERSAL:  "reversal",
	pb.Cause_CAUSE_GIFT:      "gift",
}

var fightEnds = map[pb.Outcome]engine.MarkKind{pb.Outcome_OUTCOME_VICTORY: engine.Beat, pb.Outcome_OUTCOME_FLED: engine.Fled, pb.Outcome_OUTCOME_DEFEAT: engine.Died}

// An observer reads a turn's events in order.
type observer struct {
	hero
	mark func(engine.Mark)
	// cause is that of the last event to have one. Renown and reputation, whose events have none, are put down to it.
	cause pb.Cause
}

// Observe takes the starting coin for the opening balance, and counts all regions' reputation as one currency.
func (g *game) Observe(t *engine.Turn, mark func(engine.Mark)) {
	o := observer{hero: g.hero(t), mark: mark}
	for _, event := range t.Events {
		o.observeFight(event)
		o.observeWorld(event)
		o.observeGoods(event)
	}
}

func (o *observer) meet(collection, id string) {
	if ref := (engine.Ref{Collection: collection, ID: id}); o.syllabus().sights[ref] {
		o.mark(engine.Mark{Kind: engine.Met, Ref: ref})
	}
}

func (o *observer) choose(collection, id string) {
	if ref := (engine.Ref{Collection: collection, ID: id}); o.syllabus().options[ref] {
		o.mark(engine.Mark{Kind: engine.Chose, Ref: ref})
	}
}

func (o *observer) flow(currency string, change int32) {
	if o.cause != pb.Cause_CAUSE_START {
		o.mark(engine.Flow(currency, cmp.Or(causes[o.cause], "other"), int64(change)))
	}
}

func (o *observer) observeFight(event *pb.Event) {
	switch e := event.GetKind().(type) {
	case *pb.Event_Hunted:
		o.meet(locationCollection, e.Hunted.GetLocationId())
		for _, id := range e.Hunted.GetEncounterIds() {
			o.meet(encounterCollection, id)
		}
	case *pb.Event_FightStarted:
		if !e.FightStarted.GetAmbush() {
			o.choose(encounterCollection, e.FightStarted.GetEncounterId())
		}
	case *pb.Event_Acted:
		if id := e.Acted.GetAbilityId(); id != "" && e.Acted.GetActor().GetSlot() == heroSlot {
			o.choose(abilityCollection, id)
		} else if id != "" {
			o.meet(abilityCollection, id)
		}
	case *pb.Event_Interrupted:
		o.meet(abilityCollection, e.Interrupted.GetAbilityId())
	case *pb.Event_StatusChanged:
		o.meet(statusCollection, e.StatusChanged.GetStatusId())
	case *pb.Event_FightEnded:
		o.cause = pb.Cause_CAUSE_LOOT
		if kind, fought := fightEnds[e.FightEnded.GetOutcome()]; fought {
			o.mark(engine.Mark{Kind: kind, Ref: engine.Ref{Collection: encounterCollection, ID: e.FightEnded.GetEncounterId()}})
		}
	}
}

func (o *observer) observeWorld(event *pb.Event) {
	switch e := event.GetKind().(type) {
	case *pb.Event_TravelStarted:
		o.choose(routeCollection, e.TravelStarted.GetRouteId())
		o.visit(o.GetLocation())
	case *pb.Event_Arrived:
		o.visit(e.Arrived.GetLocationId())
	case *pb.Event_Relocated:
		o.visit(e.Relocated.GetLocationId())
	case *pb.Event_Said:
		o.meet(npcCollection, e.Said.GetSpeakerId())
	case *pb.Event_Answered:
		o.cause = pb.Cause_CAUSE_STORY
	case *pb.Event_RunEnded, *pb.Event_StoryFinished:
		o.cause = pb.Cause_CAUSE_HOSTED
	case *pb.Event_QuestChanged:
		if change := e.QuestChanged.GetChange(); change == pb.QuestChange_QUEST_CHANGE_STARTED || change == pb.QuestChange_QUEST_CHANGE_COMPLETED {
			o.cause = pb.Cause_CAUSE_QUEST
			o.choose(questCollection, e.QuestChanged.GetQuestId())
			if q := o.quests[e.QuestChanged.GetQuestId()]; q != nil && change == pb.QuestChange_QUEST_CHANGE_COMPLETED {
				o.meet(npcCollection, q.receiverID())
			}
		}
	}
}

// visit meets a place and whoever is there.
func (o *observer) visit(id string) {
	o.cause = pb.Cause_CAUSE_STORY
	o.meet(locationCollection, id)
	if l := o.locations[id]; l != nil {
		for _, n := range l.npcs {
			if o.holds(n.GetCondition()) {
				o.meet(npcCollection, n.GetId())
			}
		}
	}
}

func (o *observer) observeGoods(event *pb.Event) {
	switch e := event.GetKind().(type) {
	case *pb.Event_CoinChanged:
		if o.cause = e.CoinChanged.GetCause(); o.cause != pb.Cause_CAUSE_START {
			o.mark(engine.Paid("coin", cmp.Or(causes[o.cause], "other"), e.CoinChanged))
		}
	case *pb.Event_RenownChanged:
		o.flow("renown", e.RenownChanged.GetChange())
	case *pb.Event_ReputationChanged:
		o.flow("reputation", e.ReputationChanged.GetChange())
	case *pb.Event_ItemChanged:
		o.observeItem(e.ItemChanged)
	case *pb.Event_LootLeft:
		o.meet(itemCollection, e.LootLeft.GetItemId())
	case *pb.Event_EquipmentChanged:
		o.choose(itemCollection, e.EquipmentChanged.GetItemId())
	case *pb.Event_BuffChanged:
		o.meet(buffCollection, e.BuffChanged.GetBuffId())
	}
}

func (o *observer) observeItem(changed *pb.ItemChanged) {
	switch o.cause = changed.GetCause(); {
	case changed.GetChange() > 0:
		if o.meet(itemCollection, changed.GetItemId()); o.cause == pb.Cause_CAUSE_BOUGHT {
			o.choose(shopCollection, changed.GetSourceId())
		}
	case o.cause == pb.Cause_CAUSE_USED && changed.GetSourceId() == changed.GetItemId():
		o.choose(itemCollection, changed.GetItemId())
	}
}

func (*game) Payment(e *pb.Event) engine.Payment {
	if changed := e.GetCoinChanged(); changed != nil {
		return changed
	}
	return nil
}

func (*game) Decides(e *pb.Event) bool { return e.GetFightEnded() != nil }

func (g *game) OffersOf(item string) (ids []string) {
	for _, shop := range g.source.GetShops() {
		for _, offer := range shop.GetOffers() {
			if offer.GetItem() == item {
				ids = append(ids, purchaseKey(shop, offer))
			}
		}
	}
	return ids
}

func (*game) Tick(_ *engine.Turn, elapsed time.Duration) int {
	return int(timePlayed(elapsed) / (minutesPerTick * time.Minute))
}

func (g *game) Gauges(t *engine.Turn) []int64 {
	h := g.hero(t)
	return []int64{int64(h.GetRenown()), int64(h.GetCoin()), h.outfit(h.GetWorn()).bounded().maxHP, int64(len(h.GetDone()))}
}

// Endow does nothing, since there are no boons.
func (*game) Endow(*engine.Turn, engine.Ref) {}
