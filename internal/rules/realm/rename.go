package realm

import (
	"slices"
	"strings"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// A renamer replaces the ids of one collection, wherever state holds them.
type renamer func(id string) string

func rename(c *statev1.Character, now engine.Renamer) {
	engine.RenameGoods(c, engine.Item, itemCollection, now)
	h := c.GetRealm()
	if h == nil {
		return
	}
	in := func(collection string) renamer { return func(id string) string { return now("realm/"+collection, id) } }
	items, places, encounters, quests, npcs, dialogs := in("items"), in("locations"), in("encounters"), in("quests"), in("npcs"), in("dialogs")

	h.Location, h.LastSafeLocation, h.TalkingTo = places(h.GetLocation()), places(h.GetLastSafeLocation()), npcs(h.GetTalkingTo())
	sorted.Map(&h.Visited, places)
	sorted.Map(&h.Rumored, places)
	sorted.Map(&h.Rewarded, path(places, itself))
	sorted.Map(&h.Cleared, encounters)
	sorted.Map(&h.Done, quests)
	for _, offer := range h.GetHunt().GetOffers() {
		offer.Encounter = encounters(offer.GetEncounter())
	}
	if j := h.GetJourney(); j != nil {
		j.Route, j.To, j.Ambush = in("routes")(j.GetRoute()), places(j.GetTo()), encounters(j.GetAmbush())
	}
	if fight := h.GetFight(); fight != nil {
		fight.Encounter = encounters(fight.GetEncounter())
		for _, f := range fight.GetFighters() {
			f.Monster, f.Intent = in("monsters")(f.GetMonster()), in("abilities")(f.GetIntent())
			in("statuses").tallies(&f.Statuses)
			in("abilities").tallies(&f.Cooldowns)
		}
	}

	items.tallies(&h.Carried)
	items.tallies(&h.Waiting)
	worn := h.GetWorn()
	h.Worn = nil
	for _, id := range worn {
		if id = items(id); slices.Contains(h.GetWorn(), id) {
			tally.Add(&h.Carried, id, 1)
		} else {
			h.Worn = append(h.Worn, id)
		}
	}

	path(in("loot_tables"), items).tallies(&h.DryKills)
	path(in("shops"), itself).tallies(&h.Purchases)
	in("regions").tallies(&h.Reputation)
	in("monsters").tallies(&h.Kills)
	npcs.tallies(&h.Chats)
	in("buffs").deadlines(&h.Buffs)
	quests.deadlines(&h.LastDone)
	errands := h.GetErrands()
	h.Errands = nil
	for _, e := range errands {
		e.Quest = quests(e.GetQuest())
		h.Errands = append(slices.DeleteFunc(h.Errands, func(other *statev1.Errand) bool { return other.GetQuest() == e.GetQuest() }), e)
	}

	story := h.GetStory()
	story.Dialog = dialogs(story.GetDialog())
	sorted.Map(&story.Flags, in("flags"))
	sorted.Map(&story.Spent, path(dialogs, itself))
}

// path renames keys of the form "first/rest".
func path(first, rest renamer) renamer {
	return func(key string) string {
		head, tail, _ := strings.Cut(key, "/")
		return first(head) + "/" + rest(tail)
	}
}

// tallies adds up the counts of ids that become one, as a new id and a dormant one may.
func (r renamer) tallies(list *[]*statev1.Tally) {
	old := *list
	*list = nil
	for _, t := range old {
		tally.Add(list, r(t.GetId()), t.GetCount())
	}
}

func (r renamer) deadlines(list *[]*statev1.Deadline) {
	old := *list
	*list = nil
	for _, d := range old {
		setTime(list, r(d.GetId()), d.GetAt())
	}
}

func holdings(c *statev1.Character, hold func(collection, id string)) {
	engine.HoldGoods(c, engine.Item, itemCollection, hold)
	h := c.GetRealm()
	hold(locationCollection, h.GetLocation())
	hold(locationCollection, h.GetJourney().GetTo())
	hold(routeCollection, h.GetJourney().GetRoute())
	for _, id := range h.GetWorn() {
		hold(itemCollection, id)
	}
	for _, stack := range slices.Concat(h.GetCarried(), h.GetWaiting()) {
		hold(itemCollection, stack.GetId())
	}
	for _, buff := range h.GetBuffs() {
		hold(buffCollection, buff.GetId())
	}
	for _, errand := range h.GetErrands() {
		hold(questCollection, errand.GetQuest())
	}
	for _, flag := range h.GetStory().GetFlags() {
		hold("realm/flags", flag)
	}
}
