package tilemap

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"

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
// mapping's ids. Where the map does not say, the genre, kinds and passable tiles are guessed from the names.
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
	if slices.Contains(genres(), first.Genre) {
		design.Genre = first.Genre
	} else if slices.ContainsFunc(design.TilesetPalette, (*contentv1.PaletteTile).GetClimbable) {
		design.Genre = "platformer"
	}
	if !slices.ContainsFunc(p.maps, func(m *mapfile.Map) bool { return m.Theme == "" }) {
		for _, m := range p.maps[:design.LevelHints.Count] {
			design.LevelHints.Themes = append(design.LevelHints.Themes, m.Theme)
		}
	}
	return design
}

// genres are those that the schema allows.
func genres() []string {
	field := new(contentv1.GameDesign).ProtoReflect().Descriptor().Fields().ByName("genre")
	rules, _ := proto.GetExtension(field.Options(), validate.E_Field).(*validate.FieldRules)
	return rules.GetString().GetIn()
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

func (p *Project) proposeEntities(mapping Mapping) []*contentv1.Entity {
	var entities []*contentv1.Entity
	seen := map[string]bool{}
	add := func(id, kind string) {
		// One place is kept for a player.
		if !seen[id] && idPattern.MatchString(id) && len(entities) < maxEntities-1 {
			said := contentv1.EntityKind(contentv1.EntityKind_value["ENTITY_KIND_"+strings.ToUpper(kind)])
			entities, seen[id] = append(entities, &contentv1.Entity{Id: id, Kind: said}), true
		}
	}
	for _, id := range slices.Sorted(maps.Values(mapping.Entities)) {
		add(id, "")
	}
	for _, m := range p.maps {
		for _, o := range m.Objects {
			name := cmp.Or(o.Class, o.Name)
			_, _, mapped := lookUp(mapping.Entities, map[string]string{}, o.Name, name)
			if !mapped && (o.Kind != "" || !strings.EqualFold(name, tiled.GoalClass)) {
				add(upperSnake(name), o.Kind)
			}
		}
	}
	player := playerAmong(entities)
	if player == nil {
		player = &contentv1.Entity{Id: playerWords[0]}
		entities = slices.Insert(entities, 0, player)
	}
	for _, e := range entities {
		if e.Kind == contentv1.EntityKind_ENTITY_KIND_UNSPECIFIED || e.Kind == contentv1.EntityKind_ENTITY_KIND_PLAYER {
			e.Kind = kindOf(e.Id)
		}
	}
	player.Kind = contentv1.EntityKind_ENTITY_KIND_PLAYER
	return entities
}

// playerAmong returns the likeliest, or nil.
func playerAmong(entities []*contentv1.Entity) *contentv1.Entity {
	find := func(is func(*contentv1.Entity) bool) *contentv1.Entity {
		if i := slices.IndexFunc(entities, is); i >= 0 {
			return entities[i]
		}
		return nil
	}
	player := find(func(e *contentv1.Entity) bool { return e.Kind == contentv1.EntityKind_ENTITY_KIND_PLAYER })
	for _, word := range playerWords {
		player = cmp.Or(player,
			find(func(e *contentv1.Entity) bool { return e.Id == word }),
			find(func(e *contentv1.Entity) bool { return mentions(e.Id, word) }))
	}
	return player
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
