package tiled

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	// GoalClass marks the object that is a tile goal. No entity's id is in lower case.
	GoalClass = "goal"
	// Picture is the file that a written map expects beside it, with the palette in one row.
	Picture = "tileset.png"
)

// Each struct here writes both syntaxes. Phaser needs some values that Tiled could do without.
type writtenMap struct {
	XMLName      xml.Name          `json:"-" xml:"map"`
	Type         string            `json:"type" xml:"-"`
	Version      string            `json:"version" xml:"version,attr"`
	Orientation  string            `json:"orientation" xml:"orientation,attr"`
	RenderOrder  string            `json:"renderorder" xml:"renderorder,attr"`
	Infinite     bool              `json:"infinite" xml:"-"`
	Width        int32             `json:"width" xml:"width,attr"`
	Height       int32             `json:"height" xml:"height,attr"`
	TileWidth    int               `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight   int               `json:"tileheight" xml:"tileheight,attr"`
	NextLayerID  int               `json:"nextlayerid" xml:"nextlayerid,attr"`
	NextObjectID int               `json:"nextobjectid" xml:"nextobjectid,attr"`
	Properties   []writtenProperty `json:"properties" xml:"properties>property"`
	Tilesets     []writtenTileset  `json:"tilesets" xml:"tileset"`
	Layers       []writtenLayer    `json:"layers"`
}

type writtenProperty struct {
	Name  string `json:"name" xml:"name,attr"`
	Type  string `json:"type" xml:"type,attr"`
	Value any    `json:"value" xml:"value,attr"`
}

type writtenTileset struct {
	FirstGID   int           `json:"firstgid" xml:"firstgid,attr"`
	Name       string        `json:"name" xml:"name,attr"`
	TileWidth  int           `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight int           `json:"tileheight" xml:"tileheight,attr"`
	TileCount  int           `json:"tilecount" xml:"tilecount,attr"`
	Columns    int           `json:"columns" xml:"columns,attr"`
	Margin     int           `json:"margin" xml:"-"`
	Spacing    int           `json:"spacing" xml:"-"`
	Image      writtenImage  `json:",inline" xml:"image"`
	Tiles      []writtenTile `json:"tiles" xml:"tile"`
}

type writtenImage struct {
	Source string `json:"image" xml:"source,attr"`
	Width  int    `json:"imagewidth" xml:"width,attr"`
	Height int    `json:"imageheight" xml:"height,attr"`
}

type writtenTile struct {
	ID         int               `json:"id" xml:"id,attr"`
	Properties []writtenProperty `json:"properties" xml:"properties>property"`
}

type writtenLayer struct {
	XMLName xml.Name        `json:"-"`
	Type    string          `json:"type" xml:"-"`
	ID      int             `json:"id" xml:"id,attr"`
	Name    string          `json:"name" xml:"name,attr"`
	X       int             `json:"x" xml:"-"`
	Y       int             `json:"y" xml:"-"`
	Width   int32           `json:"width,omitzero" xml:"width,attr,omitempty"`
	Height  int32           `json:"height,omitzero" xml:"height,attr,omitempty"`
	Opacity int             `json:"opacity" xml:"-"`
	Visible bool            `json:"visible" xml:"-"`
	Data    *writtenData    `json:"data,omitzero" xml:"data"`
	Objects []writtenObject `json:"objects,omitzero" xml:"object"`
}

type writtenData struct {
	Encoding string `xml:"encoding,attr"`
	CSV      string `xml:",innerxml"`
}

func (d *writtenData) MarshalJSON() ([]byte, error) { return []byte("[" + d.CSV + "]"), nil }

type writtenObject struct {
	ID         int               `json:"id" xml:"id,attr"`
	Name       string            `json:"name" xml:"name,attr"`
	Type       string            `json:"type" xml:"type,attr"`
	X          float64           `json:"x" xml:"x,attr"`
	Y          float64           `json:"y" xml:"y,attr"`
	Width      int               `json:"width" xml:"-"`
	Height     int               `json:"height" xml:"-"`
	Rotation   int               `json:"rotation" xml:"-"`
	Visible    bool              `json:"visible" xml:"-"`
	Properties []writtenProperty `json:"properties,omitzero" xml:"properties>property"`
	Point      bool              `json:"point" xml:"-"`
	PointTag   struct{}          `json:"-" xml:"point"`
}

// A Level is one to write.
type Level struct {
	*contentv1.Level
	// Each extra is a JSON object of a studio's own keys, or "". There is one for each spawn.
	Extra, GoalExtra string
	SpawnExtras      []string
}

func withExtra(properties []writtenProperty, name, extra string) []writtenProperty {
	if extra == "" {
		return properties
	}
	return append(properties, writtenProperty{name, "string", extra})
}

// JSON returns a .tmj. The level's tiles must be of its size, and in the palette.
func JSON(design *level.Design, l Level) ([]byte, error) {
	text, err := json.Marshal(mapOf(design, l))
	if err != nil {
		return nil, err
	}
	tree, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	return tree.Indented(), nil
}

// XML is like [JSON], for a .tmx. It refuses a level with a character that XML has no way to hold.
func XML(design *level.Design, l Level) ([]byte, error) {
	texts := l.GetId() + l.GetTheme() + l.GetGoal().GetEntityId()
	if strings.ContainsFunc(texts, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xFFFE || r == 0xFFFF }) {
		return nil, fault.Invalid("format", fmt.Sprintf("the level %q has a control character in its id, theme or goal, which XML cannot hold: remove it, or export tmj", l.GetId()))
	}
	text, err := xml.MarshalIndent(mapOf(design, l), "", " ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text), err
}

func mapOf(design *level.Design, l Level) writtenMap {
	side, objects := int(design.GetLevelHints().GetTileSize()), []writtenObject{}
	add := func(class string, x, y int32, properties []writtenProperty) {
		objects = append(objects, writtenObject{
			ID: len(objects) + 1, Name: class, Type: class, X: (float64(x) + 0.5) * float64(side), Y: (float64(y) + 0.5) * float64(side),
			Visible: true, Point: true, Properties: properties,
		})
	}
	kinds := map[string]string{}
	for _, e := range design.GetEntities() {
		kinds[e.GetId()] = words.Enum(e.GetKind())
	}
	for i, s := range l.GetSpawns() {
		properties := []writtenProperty{{propKind, "string", kinds[s.GetEntity()]}}
		if s.GetFacing() != contentv1.Facing_FACING_UNSPECIFIED {
			properties = append(properties, writtenProperty{propFacing, "string", words.Enum(s.GetFacing())})
		}
		add(s.GetEntity(), s.GetX(), s.GetY(), withExtra(properties, propExtra, l.SpawnExtras[i]))
	}
	properties := []writtenProperty{{propID, "string", l.GetId()}, {propTheme, "string", l.GetTheme()}, {propGenre, "string", design.GetGenre()}}
	switch goal := l.GetGoal(); goal.GetKind() {
	case contentv1.LevelGoalKind_LEVEL_GOAL_KIND_TILE:
		add(GoalClass, goal.GetX(), goal.GetY(), nil)
	case contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY:
		properties = append(properties, writtenProperty{propGoalEntity, "string", goal.GetEntityId()})
	}
	properties = withExtra(withExtra(properties, propExtra, l.Extra), propGoalExtra, l.GoalExtra)
	width, height := l.GetSize().GetWidth(), l.GetSize().GetHeight()
	return writtenMap{
		Type: "map", Version: "1.8", Orientation: "orthogonal", RenderOrder: "right-down",
		Width: width, Height: height, TileWidth: side, TileHeight: side, NextLayerID: 3, NextObjectID: len(objects) + 1,
		Properties: properties, Tilesets: []writtenTileset{tilesetOf(design, side)},
		Layers: []writtenLayer{
			{XMLName: xml.Name{Local: "layer"}, Type: "tilelayer", ID: 1, Name: "tiles", Width: width, Height: height, Opacity: 1, Visible: true, Data: dataOf(l)},
			{XMLName: xml.Name{Local: "objectgroup"}, Type: "objectgroup", ID: 2, Name: "spawns", Opacity: 1, Visible: true, Objects: objects},
		},
	}
}

func tilesetOf(design *level.Design, side int) writtenTileset {
	count := len(design.GetTilesetPalette())
	set := writtenTileset{
		FirstGID: 1, Name: "palette", TileWidth: side, TileHeight: side, TileCount: count, Columns: count,
		Image: writtenImage{Picture, count * side, side},
	}
	for i, t := range design.GetTilesetPalette() {
		properties := []writtenProperty{{propPaletteID, "string", t.GetId()}, {propPassable, "bool", t.GetPassable()}, {propColor, "string", t.GetColor()}}
		if t.Climbable != nil || design.Climbable(i) {
			properties = append(properties, writtenProperty{propClimbable, "bool", design.Climbable(i)})
		}
		set.Tiles = append(set.Tiles, writtenTile{i, properties})
	}
	return set
}

func dataOf(l Level) *writtenData {
	var csv []byte
	for _, row := range l.GetTiles() {
		csv = append(csv, '\n')
		for _, tile := range row.GetTiles() {
			csv = append(strconv.AppendInt(csv, int64(tile)+1, 10), ',')
		}
	}
	return &writtenData{"csv", strings.TrimSuffix(string(csv), ",") + "\n"}
}
