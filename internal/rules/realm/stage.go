package realm

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

func (g *game) Stage(t *engine.Turn, document proto.Message, kit *pb.PreviewHero) *pb.PreviewOpening {
	h := g.hero(t)
	h.equipWith(kit)
	opening := cmp.Or(h.stageFight(document), h.stageMeeting(document), h.stagePlace(document), h.stageHolding(document), &pb.PreviewOpening{Caption: engine.FromTheStart})
	opening.Choices = h.choices()
	h.conclude()
	return opening
}

func (h hero) open(screen pb.PreviewScreen, doing string, d engine.Document) *pb.PreviewOpening {
	return &pb.PreviewOpening{Screen: screen, Caption: doing + " " + h.turn.Say(d.GetName())}
}

// stageFight and its kin return nil for a document that is not theirs.
func (h hero) stageFight(document proto.Message) *pb.PreviewOpening {
	var e *encounter
	switch d := document.(type) {
	case *contentv1.Encounter:
		e = h.encounters[d.GetId()]
	case *contentv1.Monster, *contentv1.LootTable, *contentv1.Ability, *contentv1.Status:
		if e = h.encounters[engine.StandIn]; e == nil && len(h.source.GetEncounters()) > 0 {
			e = h.encounters[h.source.GetEncounters()[0].GetId()]
		}
	}
	if e == nil {
		return nil
	}
	h.goTo(engine.First(h.source.GetLocations(), func(l *contentv1.Location) bool {
		return slices.ContainsFunc(h.locations[l.GetId()].pool, func(p poolEntry) bool {
			return p.encounter == e || (e.GetId() == engine.StandIn && slices.Contains(p.encounter.monsters, e.monsters[0]))
		})
	}).GetId())
	h.startFight(h.newID(), e, false)
	if s, ok := document.(*contentv1.Status); ok {
		h.battle().hero().afflict(h.statuses[s.GetId()])
	}
	return h.open(pb.PreviewScreen_PREVIEW_SCREEN_UNSPECIFIED, "Fighting", e)
}

func (h hero) stageMeeting(document proto.Message) *pb.PreviewOpening {
	switch d := document.(type) {
	case *contentv1.Npc:
		return h.approach(d, pb.PreviewScreen_PREVIEW_SCREEN_NPC, "Talking to", h.planTalk)
	case *contentv1.Dialog:
		return h.stageMeeting(speakerOf(h.source, d))
	case *contentv1.Shop:
		return h.approach(keeperOf(h.source, d), pb.PreviewScreen_PREVIEW_SCREEN_SHOP, "Buying from", nil)
	case *contentv1.Quest:
		q := h.quests[d.GetId()]
		if h.fulfil(q.GetCondition()); q.giver != nil {
			return h.approach(q.giver.Npc, pb.PreviewScreen_PREVIEW_SCREEN_NPC, "Offered by", nil)
		}
		if h.mayBegin(q) {
			h.beginQuest(q, nil)
		}
		return h.open(pb.PreviewScreen_PREVIEW_SCREEN_QUESTS, "On the quest", q)
	}
	return nil
}

// approach stands the hero before an NPC, and begins what a plan says if there is one.
func (h hero) approach(n *contentv1.Npc, screen pb.PreviewScreen, doing string, plan func(id string) (func(), error)) *pb.PreviewOpening {
	h.fulfil(n.GetCondition())
	if h.goTo(n.GetLocation()); plan != nil {
		attempt(plan(n.GetId()))
	}
	opening := h.open(screen, doing, n)
	opening.NpcId = n.GetId()
	return opening
}

func attempt(apply func(), refusal error) {
	if refusal == nil {
		apply()
	}
}

func (h hero) stagePlace(document proto.Message) *pb.PreviewOpening {
	switch d := document.(type) {
	case *contentv1.Location:
		h.goTo(d.GetId())
		return h.open(pb.PreviewScreen_PREVIEW_SCREEN_UNSPECIFIED, "Standing in", d)
	case *contentv1.Route:
		h.fulfil(d.GetCondition())
		h.goTo(d.GetFrom())
		attempt(h.planTravel(d.GetId()))
		return h.open(pb.PreviewScreen_PREVIEW_SCREEN_UNSPECIFIED, "Travelling by", d)
	case *contentv1.Region:
		within := func(l *contentv1.Location) bool { return l.GetRegion() == d.GetId() }
		h.goTo(engine.First(h.source.GetLocations(), within).GetId())
		for _, l := range h.source.GetLocations() {
			if within(l) && !h.discovered(l.GetId()) {
				sorted.Add(&h.Rumored, l.GetId())
			}
		}
		return h.open(pb.PreviewScreen_PREVIEW_SCREEN_MAP, "The map of", d)
	}
	return nil
}

// goTo stays put for an id that names no location.
func (h hero) goTo(id string) {
	if l := h.locations[id]; l != nil && l != h.place() {
		h.leave()
		h.arriveAt(l)
	}
}

func (h hero) stageHolding(document proto.Message) *pb.PreviewOpening {
	holdAll := func(doing string, d engine.Document, wanted func(*item) bool) *pb.PreviewOpening {
		for _, source := range h.source.GetItems() {
			if it := h.items[source.GetId()]; wanted(it) {
				h.hold(it)
			}
		}
		return h.open(pb.PreviewScreen_PREVIEW_SCREEN_INVENTORY, doing, d)
	}
	switch d := document.(type) {
	case *contentv1.Item:
		return holdAll("Holding", d, func(it *item) bool { return it.GetId() == d.GetId() })
	case *contentv1.ItemSet:
		return holdAll("Wearing", d, func(it *item) bool { return it.GetEquipment().GetSet() == d.GetId() })
	case *contentv1.MaterialCategory:
		return holdAll("Carrying", d, func(it *item) bool { return it.GetMaterial().GetCategory() == d.GetId() })
	case *contentv1.Buff:
		h.grantBuff(h.buffs[d.GetId()])
		return h.open(pb.PreviewScreen_PREVIEW_SCREEN_INVENTORY, "Under", d)
	case *contentv1.Flag:
		sorted.Add(&h.Story.Flags, d.GetId())
		return &pb.PreviewOpening{Caption: "With the flag " + d.GetId() + " set"}
	}
	return nil
}

func (g *game) Usher(t *engine.Turn, system string) {
	h := g.hero(t)
	venue := engine.First(g.source.GetLocations(), func(l *contentv1.Location) bool { return attractionOf(l, system) != nil })
	h.fulfil(attractionOf(venue, system).GetCondition())
	h.goTo(venue.GetId())
	h.GuestOf = system
}

func (*game) Engagement(c *statev1.Character) engine.Engagement {
	switch {
	case c.GetRealm().GetFight() != nil:
		return engine.Fighting
	case c.GetRealm().GetTalkingTo() != "":
		return engine.Talking
	}
	return engine.Disengaged
}

// Refit calls off a journey whose road is gone.
func (g *game) Refit(t *engine.Turn) bool {
	h := g.hero(t)
	if j := h.GetJourney(); j != nil {
		if h.place() == nil || !slices.ContainsFunc(h.place().legs, func(l *leg) bool { return l.GetId() == j.GetRoute() && l.to.GetId() == j.GetTo() }) {
			h.Journey = nil
		}
	}
	return h.GetGuestOf() == "" || g.Hosts(h.GetGuestOf())
}
