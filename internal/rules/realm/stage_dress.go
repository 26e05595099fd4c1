package realm

import (
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// dress gives a monster a fight of its own, and finds a use for a document that has none yet.
func dress(pack *contentv1.Pack, document proto.Message) {
	src := pack.GetRealm()
	switch d := document.(type) {
	case *contentv1.Monster:
		addDuel(src, d)
	case *contentv1.LootTable:
		dropper := engine.First(src.GetMonsters(), func(m *contentv1.Monster) bool { return m.GetLootTable() == d.GetId() })
		if dropper == nil && len(src.GetMonsters()) > 0 {
			dropper = src.GetMonsters()[0]
			dropper.LootTable = d.GetId()
		}
		addDuel(src, dropper)
	case *contentv1.Ability:
		user := engine.First(src.GetMonsters(), func(m *contentv1.Monster) bool {
			return slices.Contains(m.GetPattern(), d.GetId()) ||
				slices.ContainsFunc(m.GetPhases(), func(p *contentv1.Phase) bool { return slices.Contains(p.GetPattern(), d.GetId()) })
		})
		if addDuel(src, user); user == nil && !slices.Contains(src.GetSettings().GetHeroAbilities(), d.GetId()) {
			src.Settings.HeroAbilities = append(src.Settings.HeroAbilities, d.GetId())
		}
	case *contentv1.Dialog:
		if speakerOf(src, d) == nil {
			addStranger(src, &contentv1.Npc{Dialogue: d.GetId()})
		}
	case *contentv1.Shop:
		if keeperOf(src, d) == nil {
			addStranger(src, &contentv1.Npc{Merchant: d.GetId()})
		}
	}
}

// addDuel takes nil for no monster.
func addDuel(src *contentv1.Realm, m *contentv1.Monster) {
	if m != nil {
		src.Encounters = append(src.Encounters, &contentv1.Encounter{Id: engine.StandIn, Name: m.GetName(), Monsters: []string{m.GetId()}, CanFlee: true})
	}
}

func addStranger(src *contentv1.Realm, n *contentv1.Npc) {
	n.Id, n.Name, n.Location = engine.StandIn, &contentv1.Text{Text: "A stranger"}, src.GetSettings().GetStartLocation()
	src.Npcs = append(src.Npcs, n)
}

func speakerOf(src *contentv1.Realm, d *contentv1.Dialog) *contentv1.Npc {
	return engine.First(src.GetNpcs(), func(n *contentv1.Npc) bool { return n.GetDialogue() == d.GetId() })
}

func keeperOf(src *contentv1.Realm, shop *contentv1.Shop) *contentv1.Npc {
	return engine.First(src.GetNpcs(), func(n *contentv1.Npc) bool { return n.GetMerchant() == shop.GetId() })
}
