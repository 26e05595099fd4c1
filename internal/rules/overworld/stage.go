package overworld

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

func (g *game) Stage(t *engine.Turn, document proto.Message, kit *pb.PreviewHero) *pb.PreviewOpening {
	h := g.hero(t)
	h.equipWith(kit)
	return &pb.PreviewOpening{
		Screen:    pb.PreviewScreen_PREVIEW_SCREEN_OVERWORLD,
		Caption:   cmp.Or(h.stage(document), "Walking "+g.source.GetWorld().GetName()),
		HasLevels: true,
		Choices:   []*pb.HoldingChoices{engine.Choices("overworld/items", "Gear and items", g.source.GetItems(), (*item).GetName)},
	}
}

func (h hero) equipWith(kit *pb.PreviewHero) {
	h.Xp = int32(min(h.xpFor(max(kit.GetLevel(), 1)), ratio.Ceiling))
	h.Level = h.levelFor(h.GetXp())
	h.Hp = h.maxHP()
	if kit != nil && kit.Money != nil {
		h.Gold = kit.GetMoney()
	}
	for _, it := range engine.Held(kit, "overworld/items", h.items) {
		h.hold(it)
	}
}

func (h hero) hold(it *item) {
	switch it.GetSlot() {
	case weapon:
		h.Weapon = &statev1.Piece{Item: it.GetId()}
	case armor:
		h.Armor = &statev1.Piece{Item: it.GetId()}
	default:
		h.stow(it, 1, because{cause: pb.Cause_CAUSE_START})
	}
}

func (h hero) stage(document proto.Message) (caption string) {
	switch d := document.(type) {
	case *monster:
		h.goToFirst(func(c *cell) bool { return c.building == nil && c.zone != nil && c.zone.admits(d) })
		h.slay(pb.BoutKind_BOUT_KIND_ZONE, d)
		return "After a bout with " + d.GetName()
	case *item:
		h.hold(h.items[d.GetId()])
		return "Holding " + d.GetName()
	case *contentv1.BuildingSet:
		if h.goToFirst(func(c *cell) bool { return c.building != nil }) {
			h.Indoors = true
			return "In " + h.cell().building.GetName()
		}
	case *contentv1.RoadEventTable:
		if h.goToFirst(func(c *cell) bool { return c.building == nil && c.zone != nil && c.terrain.encounters > 0 }) {
			return "In the wild"
		}
	}
	return ""
}

// goToFirst moves the hero to the matching cell that is nearest the spawn, and reports whether there is one.
func (h hero) goToFirst(matches func(*cell) bool) bool {
	best := -1
	for i, steps := range h.land.fromSpawn {
		if steps != unreached && matches(&h.land.cells[i]) && (best < 0 || steps < h.land.fromSpawn[best]) {
			best = i
		}
	}
	if best >= 0 {
		h.X, h.Y = int32(best)%h.land.width, int32(best)/h.land.width
	}
	return best >= 0
}

// Engagement is never: every bout is over in one action.
func (*game) Engagement(*statev1.Character) engine.Engagement { return engine.Disengaged }

// Refit leaves it all to Adopt, since no hero is ever pinned.
func (*game) Refit(*engine.Turn) bool { return true }
