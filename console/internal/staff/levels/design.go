// Package levels reads a game design for the staff pages, pictures levels by it, and draws the tools
// around one. The level itself is drawn and changed in the browser, by staff-level.js.
package levels

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Design is what can be made of a game design, which may be flawed. The painter gets it as JSON.
type Design struct {
	Tiles      []Tile   `json:"tiles"`
	Entities   []Entity `json:"entities"`
	Platformer bool     `json:"platformer"`
	JumpHeight int32    `json:"jumpHeight"`
	JumpWidth  int32    `json:"jumpWidth"`

	rules *level.Design
}

// A Tile is an entry of the palette.
type Tile struct {
	ID        string `json:"id"`
	Color     string `json:"color"`
	Passable  bool   `json:"passable"`
	Climbable bool   `json:"climbable"`
	// Mark is an SVG path on a grid of 16, which shows in Ink that it is impassable or climbable.
	Mark string `json:"mark"`
	Ink  string `json:"ink"`
}

// An Entity is something that can spawn.
type Entity struct {
	ID    string   `json:"id"`
	Kind  string   `json:"kind"`
	Glyph string   `json:"glyph"`
	Color string   `json:"color"`
	Lines []string `json:"lines"`
}

const (
	hatching = "M0 8l8-8M0 16L16 0M8 16l8-8"
	rungs    = "M4 0v16M12 0v16M4 4h8M4 12h8"

	// The colours of what the design does not know, and of a goal.
	strangeColor, goalColor = "#ff5c7a", "#ffe066"
	// The most tiles that the rules read.
	maxPalette = 256
)

var kindColors = map[string]string{
	"player": "#7fe0ff", "enemy": "#ff8f70", "boss": "#f08cff", "npc": "#9be58a", "pickup": "#ffc36b", "projectile": "#c4cad4",
}

// ReadDesign reads a design as the loader does, with the lines of an NPC dialogue. Either may be nil.
func ReadDesign(gdd, dialogue *jsontree.Node) Design {
	var decoded *contentv1.GameDesign
	if gdd != nil {
		document := pack.DocumentOf(pack.Address{Collection: level.Designs, Key: "gdd"}, gdd)
		decoded = pack.Decode(&pack.Source{Documents: []*pack.Document{document}}).GetLevels().GetGdd()
	}
	d := Design{rules: level.NewDesign(decoded)}
	d.Platformer, d.JumpHeight, d.JumpWidth = d.rules.Platformer(), decoded.GetLevelHints().GetJumpHeight(), decoded.GetLevelHints().GetJumpWidth()
	palette := decoded.GetTilesetPalette()
	for i, source := range palette[:min(len(palette), maxPalette)] {
		t := Tile{ID: cmp.Or(source.GetId(), fmt.Sprint("Tile ", i)), Passable: source.GetPassable(), Climbable: d.rules.Climbable(i)}
		if t.Color, t.Ink = colorsOf(source.GetColor()); !t.Passable {
			t.Mark = hatching
		} else if t.Climbable && d.Platformer {
			t.Mark = rungs
		}
		d.Tiles = append(d.Tiles, t)
	}
	for _, source := range decoded.GetEntities() {
		if source.GetId() != "" {
			d.Entities = append(d.Entities, entityOf(source, dialogue.Get(source.GetId())))
		}
	}
	return d
}

// colorsOf returns a colour, or grey for what is none, and an ink that shows on it.
func colorsOf(color string) (fill, ink string) {
	digits, hashed := strings.CutPrefix(color, "#")
	rgb, err := hex.DecodeString(digits)
	switch {
	case !hashed || err != nil || len(rgb) != 3:
		return "#808080", "#00000070"
	case 3*int(rgb[0])+6*int(rgb[1])+int(rgb[2]) < 1000:
		return color, "#ffffff55"
	default:
		return color, "#00000070"
	}
}

func entityOf(source *contentv1.Entity, lines *jsontree.Node) Entity {
	e := Entity{ID: source.GetId(), Kind: words.Enum(source.GetKind()), Glyph: fmt.Sprintf("%.1s", source.GetId())}
	if e.Color = cmp.Or(kindColors[e.Kind], strangeColor); e.Kind == "player" {
		e.Glyph = "@"
	}
	for _, line := range items(lines) {
		e.Lines = append(e.Lines, pack.Wording(line))
	}
	return e
}

// Of returns the entities of a kind.
func (d Design) Of(kind string) (entities []Entity) {
	for _, e := range d.Entities {
		if e.Kind == kind {
			entities = append(entities, e)
		}
	}
	return entities
}

func items(list *jsontree.Node) []*jsontree.Node {
	if list == nil || list.Kind != jsontree.Array {
		return nil
	}
	return list.Children
}
