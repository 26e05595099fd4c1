package realm

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

type npc struct {
	*contentv1.Npc
	// Any of these may be nil.
	region *contentv1.Region
	dialog *script.Dialog
	shop   *contentv1.Shop

	coinPerHP ratio.Ratio
	// quests are those that they give or take back.
	quests []*quest
}

// A taker is an NPC who takes a material in exchange.
type taker struct {
	*contentv1.ExchangeRate
	npc *npc
}

type quest struct {
	*contentv1.Quest
	// Either may be nil.
	giver, receiver *npc
	// tribute is the items that are handed in with it.
	tribute []*statev1.Tally
	// scripted means that some effect starts it.
	scripted bool
}

func (q *quest) receiverID() string { return cmp.Or(q.GetReceiver(), q.GetGiver()) }

func (g *game) compileNPCs() {
	src := g.source
	shops := engine.Index(src.GetShops(), itself)
	g.dialogs = engine.Index(src.GetDialogs(), script.NewDialog)
	g.npcs = engine.Index(src.GetNpcs(), func(source *contentv1.Npc) *npc {
		n := &npc{
			Npc:       source,
			region:    g.regions[source.GetRegion()],
			dialog:    g.dialogs[source.GetDialogue()],
			shop:      shops[source.GetMerchant()],
			coinPerHP: ratio.Of(source.GetHealer().GetCoinPerHp()),
		}
		if home := g.locations[source.GetLocation()]; home != nil {
			home.npcs, n.region = append(home.npcs, n), cmp.Or(n.region, g.regions[home.GetRegion()])
		}
		for _, rate := range source.GetExchange() {
			if it := g.items[rate.GetItem()]; it != nil {
				it.takers = append(it.takers, taker{rate, n})
			}
		}
		return n
	})
	for _, l := range g.locations {
		slices.SortFunc(l.npcs, func(a, b *npc) int { return cmp.Compare(a.GetId(), b.GetId()) })
	}
	g.quests = engine.Index(src.GetQuests(), g.compileQuest)
	for _, s := range g.scripts() {
		for _, e := range s.Effects() {
			if q := g.quests[e.GetStartQuest()]; q != nil {
				q.scripted = true
			}
		}
	}
}

func (g *game) compileQuest(source *contentv1.Quest) *quest {
	q := &quest{Quest: source, giver: g.npcs[source.GetGiver()]}
	q.receiver = g.npcs[q.receiverID()]
	for _, n := range slices.Compact([]*npc{q.giver, q.receiver}) {
		if n != nil {
			n.quests = append(n.quests, q)
		}
	}
	for _, step := range source.GetSteps() {
		if items := step.GetCollect(); items != nil && !step.GetKeep() {
			tally.Add(&q.tribute, items.GetItem(), items.GetQuantity())
		}
	}
	return q
}

// scripts lists every condition and list of effects in the realm.
func (g *game) scripts() (all script.List) {
	src := g.source
	pool := func(at engine.Place, entries []*contentv1.PoolEntry) {
		for i, entry := range entries {
			all.When(entry.GetCondition(), at, i, "condition")
		}
	}
	for _, l := range src.GetLocations() {
		pool(engine.At(l, "encounters"), l.GetEncounters())
		all.Do(l.GetOnFirstVisit(), engine.At(l), "on_first_visit")
		all.When(l.GetRun().GetCondition(), engine.At(l), "run", "condition")
		all.Do(l.GetRun().GetOnWon(), engine.At(l), "run", "on_won")
		all.Do(l.GetRun().GetOnLost(), engine.At(l), "run", "on_lost")
		all.Do(l.GetRun().GetOnAbandoned(), engine.At(l), "run", "on_abandoned")
		all.When(l.GetStory().GetCondition(), engine.At(l), "story", "condition")
		for i, reward := range l.GetStory().GetRewards() {
			all.Do(reward.GetEffects(), engine.At(l), "story", "rewards", i, "effects")
		}
	}
	for _, r := range src.GetRoutes() {
		pool(engine.At(r, "ambushes"), r.GetAmbushes())
		all.When(r.GetCondition(), engine.At(r), "condition")
	}
	for _, e := range src.GetEncounters() {
		all.When(e.GetCondition(), engine.At(e), "condition")
		all.Do(e.GetOnVictory(), engine.At(e), "on_victory")
	}
	for _, it := range src.GetItems() {
		all.Do(it.GetConsumable().GetEffects(), engine.At(it), "consumable", "effects")
	}
	for _, table := range src.GetLootTables() {
		for i, entry := range table.GetEntries() {
			all.When(entry.GetCondition(), engine.At(table), "entries", i, "condition")
		}
	}
	for _, n := range src.GetNpcs() {
		all.When(n.GetCondition(), engine.At(n), "condition")
	}
	for _, shop := range src.GetShops() {
		for i, offer := range shop.GetOffers() {
			all.When(offer.GetCondition(), engine.At(shop), "offers", i, "condition")
		}
	}
	for _, q := range src.GetQuests() {
		all.When(q.GetCondition(), engine.At(q), "condition")
		all.Do(q.GetOnStart(), engine.At(q), "on_start")
		all.Do(q.GetRewards(), engine.At(q), "rewards")
	}
	for _, d := range src.GetDialogs() {
		all.Dialog(d)
	}
	return all
}
