package tilemap

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
	"github.com/waystone-games/waystone/internal/tilemap/tiled"
)

// What the schema allows a level.
const (
	maxIDLength = 64
	maxSpawns   = 10_000
)

// A Mapping is the author's word on what tiles and objects are, by the key or the name of a [Match].
type Mapping struct {
	// Tiles has palette ids.
	Tiles map[string]string `json:"tiles"`
	// Entities has entity ids, "goal" for the goal, and "" to drop an object.
	Entities map[string]string `json:"entities"`
}

// An Import is the levels of a project, and how they came about.
type Import struct {
	Levels []Imported
	// Tiles and Entities have the commonest first.
	Tiles, Entities []*Match
}

// Imported is one level.
type Imported struct {
	*contentv1.Level
	// Document is the level as its file has it.
	Document *jsontree.Node
	Layers   []mapfile.Layer
	// Objects counts all that were found, whatever became of them.
	Objects int
	Notes   mapfile.Notes
}

// A Match is what became of one kind of tile or object.
type Match struct {
	Key   string `json:"key"`
	Name  string `json:"name,omitempty"`
	Color string `json:"color,omitempty"`
	Count int    `json:"count"`
	// ID is a palette id, an entity id, "goal", or "" for what was dropped.
	ID string `json:"id"`
	// Defaulted means that neither the mapping nor its name said what it is.
	Defaulted bool `json:"defaulted"`
}

type matcher struct {
	mapping     Mapping
	palette     []*contentv1.PaletteTile
	places      map[string]int32
	entityIDs   map[string]bool
	floor, wall int32

	tiles    map[*mapfile.Tile]*Match
	entities map[Match]*Match
	// used has the mapping's keys that matched something.
	used     Mapping
	levelIDs map[string]bool
}

// Match makes levels of the maps, by a design that has no errors.
func (p *Project) Match(design *level.Design, mapping Mapping) (*Import, error) {
	m, result := newMatcher(design, mapping), new(Import)
	if err := m.checkMapping(); err != nil {
		return nil, err
	}
	for _, source := range p.maps {
		l := Imported{Layers: source.Layers, Objects: len(source.Objects), Notes: source.Notes.Clone()}
		l.Level = &contentv1.Level{
			Id: m.idOf(source, &l.Notes), Theme: source.Theme,
			Size:   &contentv1.LevelSize{Width: int32(source.Width), Height: int32(source.Height)},
			Tiles:  m.rowsOf(source, &l.Notes),
			Source: &contentv1.LevelSource{Format: p.format, File: mapfile.Clip(path.Base(p.file.Path), mapfile.MaxName), Map: source.Name},
		}
		own := tiled.Level{Level: l.Level, Extra: source.Extra, GoalExtra: source.GoalExtra, SpawnExtras: m.place(source, &l)}
		if len(l.Spawns) > maxSpawns {
			return nil, p.file.Refuse(mapfile.TooLarge, "the map %q has %d spawns, and a level may have %d", source.Name, len(l.Spawns), maxSpawns)
		}
		l.Document = documentOf(own, &l.Notes)
		result.Levels = append(result.Levels, l)
	}
	for _, pair := range [][2]map[string]string{{mapping.Tiles, m.used.Tiles}, {mapping.Entities, m.used.Entities}} {
		for _, key := range slices.Sorted(maps.Keys(pair[0])) {
			if _, used := pair[1][key]; !used {
				result.Levels[0].Notes.Add(mapfile.UnusedMapping, 1, key)
			}
		}
	}
	result.Tiles, result.Entities = commonestFirst(m.tiles), commonestFirst(m.entities)
	return result, nil
}

func commonestFirst[K comparable](matches map[K]*Match) []*Match {
	list := slices.AppendSeq([]*Match{}, maps.Values(matches))
	slices.SortFunc(list, func(a, b *Match) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID))
	})
	return list
}

func newMatcher(design *level.Design, mapping Mapping) *matcher {
	m := &matcher{
		mapping: mapping, palette: design.GetTilesetPalette(), places: map[string]int32{}, entityIDs: map[string]bool{},
		tiles: map[*mapfile.Tile]*Match{}, entities: map[Match]*Match{},
		used: Mapping{map[string]string{}, map[string]string{}}, levelIDs: map[string]bool{},
	}
	// In a palette with only one sort of tile, the first stands for empty cells and the last for the rest.
	m.wall = int32(len(m.palette) - 1)
	for i, t := range slices.Backward(m.palette) {
		if m.places[t.GetId()] = int32(i); t.GetPassable() {
			m.floor = int32(i)
		} else {
			m.wall = int32(i)
		}
	}
	for _, e := range design.GetEntities() {
		m.entityIDs[e.GetId()] = true
	}
	return m
}

func (m *matcher) checkMapping() error {
	for _, key := range slices.Sorted(maps.Keys(m.mapping.Tiles)) {
		if _, ok := m.places[m.mapping.Tiles[key]]; !ok {
			return fault.Invalid("tiles", fmt.Sprintf("%.60q is mapped to %.70q, and the palette has only %s", key, m.mapping.Tiles[key], listed(slices.Sorted(maps.Keys(m.places)))))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(m.mapping.Entities)) {
		if id := m.mapping.Entities[key]; id != "" && id != tiled.GoalClass && !m.entityIDs[id] {
			return fault.Invalid("entities", fmt.Sprintf("%.60q is mapped to %.70q, and the design has only %s", key, id, listed(slices.Sorted(maps.Keys(m.entityIDs)))))
		}
	}
	return nil
}

// lookUp returns the first of some keys that the mapping has, and marks it as used.
func lookUp(mapping, used map[string]string, keys ...string) (key, id string, ok bool) {
	for _, key := range keys {
		if id, ok := mapping[key]; ok && key != "" {
			used[key] = id
			return key, id, true
		}
	}
	return "", "", false
}

func (m *matcher) idOf(source *mapfile.Map, notes *mapfile.Notes) string {
	wanted := cmp.Or(source.ID, source.Name, "level")
	if source.ID == "" {
		notes.Add(mapfile.DefaultID, 1, wanted)
	}
	id := mapfile.Clip(wanted, maxIDLength)
	for n := 2; m.levelIDs[id]; n++ {
		suffix := fmt.Sprintf("-%d", n)
		id = mapfile.Clip(wanted, maxIDLength-len(suffix)) + suffix
	}
	if m.levelIDs[id] = true; id != wanted {
		notes.Add(mapfile.ChangedText, 1, wanted)
	}
	return id
}

func (m *matcher) rowsOf(source *mapfile.Map, notes *mapfile.Notes) (rows []*contentv1.TileRow) {
	empty := 0
	for cells := range slices.Chunk(source.Cells, source.Width) {
		row := make([]int32, len(cells))
		for x, tile := range cells {
			if tile == nil {
				row[x], empty = m.floor, empty+1
				continue
			}
			match := m.matchTile(tile)
			if row[x], match.Count = m.places[match.ID], match.Count+1; match.Defaulted {
				notes.Add(mapfile.UnmappedTiles, 1, match.Key)
			}
		}
		rows = append(rows, &contentv1.TileRow{Tiles: row})
	}
	notes.Add(mapfile.EmptyCells, empty, m.palette[m.floor].GetId())
	return rows
}

func (m *matcher) matchTile(tile *mapfile.Tile) *Match {
	if m.tiles[tile] == nil {
		match := &Match{Key: tile.Key, Name: tile.Name, Color: colorOr(tile.Color, "")}
		_, id, mapped := lookUp(m.mapping.Tiles, m.used.Tiles, tile.Key, tile.Name)
		if !mapped {
			id = upperSnake(tile.Name)
		}
		if _, known := m.places[id]; !known {
			id, match.Defaulted = m.palette[m.wall].GetId(), true
		}
		match.ID, m.tiles[tile] = id, match
	}
	return m.tiles[tile]
}

// matchObject keys an object by whatever decided its fate. In the mapping, a name outranks a class.
func (m *matcher) matchObject(o mapfile.Object) Match {
	usual := cmp.Or(o.Class, o.Name, o.Look)
	if key, id, ok := lookUp(m.mapping.Entities, m.used.Entities, o.Name, usual); ok {
		return Match{Key: key, ID: id}
	}
	for _, key := range []string{o.Class, o.Name} {
		switch id := upperSnake(key); {
		case m.entityIDs[id] && key != tiled.GoalClass:
			return Match{Key: key, ID: id}
		case strings.EqualFold(id, tiled.GoalClass):
			return Match{Key: key, ID: tiled.GoalClass}
		}
	}
	return Match{Key: usual, Defaulted: true}
}

// place gives a level its spawns and its goal, and returns each spawn's own keys.
func (m *matcher) place(source *mapfile.Map, l *Imported) (extras []string) {
	for _, o := range source.Objects {
		match := m.matchObject(o)
		if m.entities[match] == nil {
			m.entities[match] = &Match{Key: match.Key, Color: colorOr(o.Color, ""), ID: match.ID, Defaulted: match.Defaulted}
		}
		m.entities[match].Count++
		switch x, y := int32(o.X), int32(o.Y); {
		case !source.Holds(o.X, o.Y):
			l.Notes.Add(mapfile.OffMap, 1, match.Key)
		case match.Defaulted:
			l.Notes.Add(mapfile.UnmappedObjects, 1, match.Key)
		case match.ID == "":
			l.Notes.Add(mapfile.DroppedObjects, 1, match.Key)
		case match.ID != tiled.GoalClass:
			l.Spawns = append(l.Spawns, &contentv1.Spawn{Entity: match.ID, X: x, Y: y, Facing: facingOf(o, &l.Notes)})
			extras = append(extras, o.Extra)
		case l.Goal == nil:
			l.Goal = &contentv1.LevelGoal{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_TILE, X: &x, Y: &y}
		default:
			l.Notes.Add(mapfile.ExtraGoals, 1, fmt.Sprintf("(%d, %d)", x, y))
		}
	}
	switch {
	case source.GoalEntity == "":
	case l.Goal != nil:
		l.Notes.Add(mapfile.ExtraGoals, 1, source.GoalEntity)
	default:
		id := m.matchObject(mapfile.Object{Class: source.GoalEntity}).ID
		l.Goal = &contentv1.LevelGoal{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY, EntityId: cmp.Or(id, source.GoalEntity)}
	}
	return extras
}

func facingOf(o mapfile.Object, notes *mapfile.Notes) contentv1.Facing {
	facing := contentv1.Facing(contentv1.Facing_value["FACING_"+strings.ToUpper(strings.TrimSpace(o.Facing))])
	if o.Facing != "" && facing == contentv1.Facing_FACING_UNSPECIFIED {
		notes.Add(mapfile.BadFacing, 1, o.Facing)
	}
	return facing
}
