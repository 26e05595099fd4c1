package level

import (
	"cmp"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// The kinds of entity.
const (
	player = contentv1.EntityKind_ENTITY_KIND_PLAYER
	enemy  = contentv1.EntityKind_ENTITY_KIND_ENEMY
	boss   = contentv1.EntityKind_ENTITY_KIND_BOSS
	npc    = contentv1.EntityKind_ENTITY_KIND_NPC
	pickup = contentv1.EntityKind_ENTITY_KIND_PICKUP
)

const (
	maxPalette = 256
	maxJump    = 12
	usualJump  = 4
)

// A Design is a game design document, ready to check and generate levels by. It is immutable.
type Design struct {
	*contentv1.GameDesign
	kinds               map[string]contentv1.EntityKind
	passable, climbable [maxPalette]bool
	// jumpHeight and jumpWidth are within their bands even in a flawed design.
	jumpHeight, jumpWidth int
}

// NewDesign takes a flawed design too, and nil.
func NewDesign(gdd *contentv1.GameDesign) *Design {
	jump := func(tiles int32) int { return min(max(int(cmp.Or(tiles, usualJump)), 1), maxJump) }
	d := &Design{
		GameDesign: gdd, kinds: map[string]contentv1.EntityKind{},
		jumpHeight: jump(gdd.GetLevelHints().GetJumpHeight()), jumpWidth: jump(gdd.GetLevelHints().GetJumpWidth()),
	}
	for _, e := range slices.Backward(gdd.GetEntities()) {
		d.kinds[e.GetId()] = e.GetKind()
	}
	for i, tile := range d.palette() {
		d.passable[i], d.climbable[i] = tile.GetPassable(), tile.GetClimbable() || tile.Climbable == nil && tile.GetId() == "LADDER"
	}
	return d
}

func (d *Design) palette() []*contentv1.PaletteTile {
	return d.GetTilesetPalette()[:min(len(d.GetTilesetPalette()), maxPalette)]
}

// Platformer reports whether the genre has gravity. The others are top-down.
func (d *Design) Platformer() bool { return strings.HasSuffix(d.GetGenre(), "platformer") }

// Climbable reports whether the tile in that place of the palette is, by its word or by default.
func (d *Design) Climbable(tile int) bool { return tile < maxPalette && d.climbable[tile] }

// Impassable returns the places in the palette of the tiles to collide with.
func (d *Design) Impassable() []int32 {
	solid := []int32{}
	for i := range d.palette() {
		if !d.passable[i] {
			solid = append(solid, int32(i))
		}
	}
	return solid
}

// Count is how many levels the design asks for.
func (d *Design) Count() int {
	return cmp.Or(len(d.GetLevelHints().GetThemes()), int(d.GetLevelHints().GetCount()), 1)
}

// Theme returns that of the level in a place, from 0, or "".
func (d *Design) Theme(place int) string {
	if themes := d.GetLevelHints().GetThemes(); place < len(themes) {
		return themes[place]
	}
	return ""
}

// ids lists the entities of a kind.
func (d *Design) ids(kind contentv1.EntityKind) (ids []string) {
	for _, e := range d.GetEntities() {
		if e.GetKind() == kind {
			ids = append(ids, e.GetId())
		}
	}
	return ids
}
