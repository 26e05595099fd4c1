package tilemap

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
	"github.com/waystone-games/waystone/internal/tilemap/tiled"
)

// What the schema allows a design.
const (
	maxTitle, maxPalette, maxEntities, maxThemes = 40, 256, 500, 100
	minHintedSide, maxHintedSide, maxTileSize    = 8, 40, 256
)

// The words that a proposal goes by.
var (
	passableWords = strings.Fields("FLOOR LADDER EMPTY AIR SKY PATH ROAD")
	playerWords   = strings.Fields("PLAYER HERO START")
	kindWords     = []struct {
		kind  contentv1.EntityKind
		words []string
	}{
		{contentv1.EntityKind_ENTITY_KIND_BOSS, strings.Fields("BOSS")},
		{contentv1.EntityKind_ENTITY_KIND_ENEMY, strings.Fields("ENEMY MOB MONSTER SLIME BAT RAT SKELETON GOBLIN ORC ZOMBIE GHOST SPIDER TURRET")},
		{contentv1.EntityKind_ENTITY_KIND_NPC, strings.Fields("NPC VILLAGER MERCHANT SHOPKEEPER ELDER")},
		{contentv1.EntityKind_ENTITY_KIND_PROJECTILE, strings.Fields("PROJECTILE BULLET")},
	}
	spareColors = strings.Fields("#4f8fba #75a743 #de9e41 #a53030 #7a367b #ad7757 #73bed3 #df84a5")
)

func mentions(id string, words ...string) bool {
	return slices.ContainsFunc(strings.Split(id, "_"), func(word string) bool {
		return slices.Contains(words, word) || slices.Contains(words, strings.TrimRight(word, "S0123456789"))
	})
}

// Propose returns a design with no errors that has the project's named tiles and objects, and the
// mapping's ids. The genre, the entities' kinds and what is passable are guessed from the names.
func (p *Project) Propose(mapping Mapping) *contentv1.GameDesign {
	first := p.maps[0]
	hinted := func(side int) int32 { return int32(min(max(side, minHintedSide), maxHintedSide)) }
	design := &contentv1.GameDesign{
		Title: cmp.Or(mapfile.Clip(strings.TrimSpace(p.file.Stem()), maxTitle), "Imported"), Genre: "top-down-adventure",
		Entities: p.proposeEntities(mapping), TilesetPalette: p.proposePalette(mapping),
		LevelHints: &contentv1.LevelHints{
			Size:  &contentv1.HintedSize{Width: hinted(first.Width), Height: hinted(first.Height)},
			Count: int32(min(len(p.maps), maxThemes)), TileSize: int32(min(first.TileSize, maxTileSize)),
		},
	}
	if slices.ContainsFunc(design.TilesetPalette, (*contentv1.PaletteTile).GetClimbable) {
		design.Genre = "platformer"
	}
	if !slices.ContainsFunc(p.maps, func(m *mapfile.Map) bool { return m.Theme == "" }) {
		for _, m := range p.maps[:design.LevelHints.Count] {
			design.LevelHints.Themes = append(design.LevelHints.Themes, m.Theme)
		}
	}
	return design
}

func (p *Project) proposePalette(mapping Mapping) (palette []*contentv1.PaletteTile) {
	var named []*mapfile.Tile
	for _, m := range p.maps {
		named = append(named, m.Named...)
	}
	// Empty cells take the first passable tile, so that is never left to a guess.
	if !slices.ContainsFunc(named, func(t *mapfile.Tile) bool { return t.Passable != nil && *t.Passable }) {
		named = slices.Insert(named, 0, &mapfile.Tile{Name: "FLOOR", Color: "#c7cfcc"})
	}
	for _, id := range slices.Sorted(maps.Values(mapping.Tiles)) {
		named = append(named, &mapfile.Tile{Name: id})
	}
	seen, solid := map[string]bool{}, false
	add := func(t *mapfile.Tile) {
		id := upperSnake(t.Name)
		if seen[id] || !idPattern.MatchString(id) || len(palette) == maxPalette {
			return
		}
		tile := &contentv1.PaletteTile{
			Id: id, Color: colorOr(t.Color, spareColors[len(palette)%len(spareColors)]),
			Passable: *cmp.Or(t.Passable, new(mentions(id, passableWords...))), Climbable: t.Climbable,
		}
		if t.Passable == nil && mentions(id, "LADDER") {
			tile.Climbable = new(true)
		}
		palette, seen[id], solid = append(palette, tile), true, solid || !tile.Passable
	}
	for _, t := range named {
		add(t)
	}
	for _, spare := range []string{"WALL", "SOLID"} {
		if !solid || len(palette) < 2 {
			add(&mapfile.Tile{Name: spare, Color: "#394a50"})
		}
	}
	return palette
}

func (p *Project) proposeEntities(mapping Mapping) (entities []*contentv1.Entity) {
	var ids []string
	seen := map[string]bool{strings.ToUpper(tiled.GoalClass): true}
	add := func(id string) {
		// One place is kept for a player.
		if !seen[id] && idPattern.MatchString(id) && len(ids) < maxEntities-1 {
			ids, seen[id] = append(ids, id), true
		}
	}
	for _, id := range slices.Sorted(maps.Values(mapping.Entities)) {
		add(id)
	}
	for _, m := range p.maps {
		for _, o := range m.Objects {
			if _, _, mapped := lookUp(mapping.Entities, map[string]string{}, o.Name, o.Class); !mapped {
				add(upperSnake(cmp.Or(o.Class, o.Name)))
			}
		}
	}
	player := playerAmong(ids)
	entities = append(entities, &contentv1.Entity{Id: player, Kind: contentv1.EntityKind_ENTITY_KIND_PLAYER})
	for _, id := range ids {
		if id != player {
			entities = append(entities, &contentv1.Entity{Id: id, Kind: kindOf(id)})
		}
	}
	return entities
}

func playerAmong(ids []string) string {
	for _, word := range playerWords {
		if slices.Contains(ids, word) {
			return word
		}
		if i := slices.IndexFunc(ids, func(id string) bool { return mentions(id, word) }); i >= 0 {
			return ids[i]
		}
	}
	return playerWords[0]
}

// kindOf takes what it does not know for a pickup, which no rule counts and no lines are written for.
func kindOf(id string) contentv1.EntityKind {
	for _, guess := range kindWords {
		if mentions(id, guess.words...) {
			return guess.kind
		}
	}
	return contentv1.EntityKind_ENTITY_KIND_PICKUP
}
