package tilemap

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/tilemap/tiled"
)

// The files of a Phaser game.
const (
	PhaserLevels   = "public/data/levels.json"
	PhaserDialogue = "public/data/npc-dialogue.json"
	phaserTileset  = "public/data/tileset.json"
	phaserPicture  = "public/assets/tileset.png"
)

// A Game is documents, and what a check made of them. Its design must have no errors.
type Game struct {
	Source      *pack.Source
	Content     *contentv1.Pack
	Diagnostics []pack.Diagnostic
}

// Export returns the files for the levels with some ids, or for all. A level may break rules, so that
// it can be mended in Tiled, but not one that keeps the format from holding it.
func (g Game) Export(format pb.LevelFormat, ids []string) (pack.Files, error) {
	all, documents := g.Content.GetLevels().GetLevels(), map[*contentv1.Level]*pack.Document{}
	levels, err := level.Pick(all, ids)
	if err != nil {
		return nil, err
	}
	for place, doc := range g.Source.In(level.Levels) {
		documents[all[place]] = doc
	}
	wanted, list := map[pack.Address]*contentv1.Level{}, &jsontree.Node{Kind: jsontree.Array}
	for _, l := range levels {
		wanted[documents[l].Address], list.Children = l, append(list.Children, documents[l].Tree())
	}
	for _, d := range g.Diagnostics {
		if d.Severity == pack.Error && spoils(d, wanted[d.Document], format) {
			return nil, fault.Invalid("levels", "mend this error first: "+d.Message)
		}
	}
	if len(levels) == 0 {
		return nil, fault.New(pb.Reason_REASON_LEVEL_NOT_FOUND, "there is no level to export")
	}
	design := level.NewDesign(g.Content.GetLevels().GetGdd())
	picture, err := paletteStrip(design)
	if err != nil {
		return nil, err
	}
	switch format {
	case pb.LevelFormat_LEVEL_FORMAT_PHASER:
		return pack.Files{PhaserLevels: list.Indented(), PhaserDialogue: g.dialogue(), phaserTileset: tilesetOf(design), phaserPicture: picture}, nil
	case pb.LevelFormat_LEVEL_FORMAT_TMJ:
		return tiledFiles(design, levels, list, picture, ".tmj", tiled.JSON)
	case pb.LevelFormat_LEVEL_FORMAT_TMX:
		return tiledFiles(design, levels, list, picture, ".tmx", tiled.XML)
	default:
		return nil, fmt.Errorf("levels have no format %v", format)
	}
}

// spoils reports whether an error would make an export say something else than its documents do.
// The level is the one that has the error, if that is to be exported.
func spoils(d pack.Diagnostic, l *contentv1.Level, format pb.LevelFormat) bool {
	phaser := format == pb.LevelFormat_LEVEL_FORMAT_PHASER
	if l == nil {
		return phaser && d.Collection() == level.Dialogue
	}
	switch goal := l.GetGoal(); d.Code {
	case "shape", "tile_range":
		return true
	case "spawn_ref", "spawn_bounds":
		return !phaser
	case "goal":
		within := func(at *int32, side int32) bool { return at != nil && *at >= 0 && *at < side }
		placed := goal.GetKind() == contentv1.LevelGoalKind_LEVEL_GOAL_KIND_TILE && within(goal.X, l.GetSize().GetWidth()) && within(goal.Y, l.GetSize().GetHeight())
		return !phaser && !placed && goal.GetKind() != contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY
	}
	return false
}

func tiledFiles(design *level.Design, levels []*contentv1.Level, documents *jsontree.Node, picture []byte, extension string, write func(*level.Design, tiled.Level) ([]byte, error)) (pack.Files, error) {
	files, names := pack.Files{tiled.Picture: picture}, fileNames{}
	for i, l := range levels {
		data, err := write(design, withOwnKeys(l, documents.At(i)))
		if err != nil {
			return nil, err
		}
		files[names.stemFor(l.GetId())+extension] = data
	}
	return files, nil
}

// dialogue has the lines in the pack's language.
func (g Game) dialogue() []byte {
	npcs, content := map[string][]string{}, engine.Compile(g.Content, nil)
	for id, npc := range g.Content.GetLevels().GetNpcDialogue().GetNpcs() {
		for _, line := range npc.GetLines() {
			npcs[id] = append(npcs[id], content.Say(line, nil))
		}
	}
	return indented(npcs)
}

func tilesetOf(design *level.Design) []byte {
	set := struct {
		Image      string   `json:"image"`
		TileSize   int32    `json:"tileSize"`
		IDs        []string `json:"ids"`
		Impassable []int32  `json:"impassable"`
		Climbable  []int    `json:"climbable"`
	}{Image: strings.TrimPrefix(phaserPicture, "public/"), TileSize: design.GetLevelHints().GetTileSize(), Impassable: design.Impassable(), Climbable: []int{}}
	for i, tile := range design.GetTilesetPalette() {
		if set.IDs = append(set.IDs, tile.GetId()); design.Climbable(i) {
			set.Climbable = append(set.Climbable, i)
		}
	}
	return indented(set)
}

// indented is for strings and numbers, which cannot fail.
func indented(value any) []byte {
	text, _ := json.Marshal(value)
	tree, _ := jsontree.Parse(text)
	return tree.Indented()
}

// paletteStrip draws the palette as one row of tiles, in a PNG.
func paletteStrip(design *level.Design) ([]byte, error) {
	var colors color.Palette
	for _, tile := range design.GetTilesetPalette() {
		var rgb [3]byte
		if _, err := hex.Decode(rgb[:], []byte(colorOr(tile.GetColor(), "#000000")[1:])); err != nil {
			return nil, err
		}
		colors = append(colors, color.RGBA{rgb[0], rgb[1], rgb[2], 0xff})
	}
	side := int(design.GetLevelHints().GetTileSize())
	strip := image.NewPaletted(image.Rect(0, 0, side*len(colors), side), colors)
	for i := range strip.Pix {
		strip.Pix[i] = uint8(i % strip.Stride / side)
	}
	var out bytes.Buffer
	err := png.Encode(&out, strip)
	return out.Bytes(), err
}
