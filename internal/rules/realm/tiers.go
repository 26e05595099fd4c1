package realm

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

var tierLabels = []string{"Starting gear", "Early gear", "Middling gear", "Late gear", "Best gear"}

// tiers climbs each slot's gear in even steps, as the bot rates it. It ignores the monsters, so that
// a stronger one is not met by a stronger hero. A realm with little gear has fewer tiers.
func (g *game) tiers() (tiers []engine.Tier) {
	h, ladders, worth := g.newcomer(), map[contentv1.Slot][]*item{}, map[*item]int64{}
	for _, source := range g.source.GetItems() {
		if it := g.items[source.GetId()]; it.GetEquipment() != nil && h.improvement(it) > 0 {
			ladders[it.slot()], worth[it] = append(ladders[it.slot()], it), h.improvement(it)
		}
	}
	for _, ladder := range ladders {
		slices.SortStableFunc(ladder, func(a, b *item) int { return cmp.Compare(worth[a], worth[b]) })
	}
	steps := len(tierLabels) - 1
	for step, label := range tierLabels {
		kit := new(pb.PreviewHero)
		for _, slot := range slices.Sorted(maps.Keys(ladders)) {
			if rung := (len(ladders[slot])*step + steps/2 - 1) / steps; rung > 0 {
				kit.Holdings = append(kit.Holdings, &pb.Holding{Collection: itemCollection, Id: ladders[slot][rung-1].GetId()})
			}
		}
		if step == 0 || !proto.Equal(kit, tiers[len(tiers)-1].Hero) {
			tiers = append(tiers, engine.Tier{Label: label, Hero: kit})
		}
	}
	return tiers
}

// A duelist is a tier's hero, who is only ever copied.
type duelist struct {
	hero
	// beats has the expert's result against each foe. A fight draws no dice, so that never varies.
	beats []func() bool
}

func (g *game) duelist(kit *pb.PreviewHero, foes []engine.Topic) duelist {
	d := duelist{hero: g.newcomer()}
	d.equipWith(kit)
	for _, foe := range foes {
		d.beats = append(d.beats, sync.OnceValue(func() bool { return d.wins(g.encounters[foe.ID], d.supplies()) }))
	}
	return d
}

func (g *game) Duel(seed uint64, foe, tier int, asNovice bool) bool {
	s := g.syllabus()
	d := s.duelists[tier]
	if !asNovice {
		return d.beats[foe]()
	}
	outcome, _ := d.rehearseBy(newNovice(dice.New(seed, "bot")).tactic, g.encounters[s.Foes[foe].ID], d.GetHp(), d.supplies())
	return outcome == pb.Outcome_OUTCOME_VICTORY
}
