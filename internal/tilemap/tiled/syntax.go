package tiled

import (
	"cmp"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

// Each struct here reads both syntaxes, and has only what a level needs.
type (
	text   = mapfile.Text
	whole  = mapfile.Int
	tileID = mapfile.ID
)

// kindOf says what something is: XML by its tag, and JSON by its "type".
func kindOf(tag xml.Name, kind text) string { return cmp.Or(tag.Local, string(kind)) }

type mapFile struct {
	XMLName     xml.Name     `json:"-"`
	Type        text         `json:"type" xml:"-"`
	Orientation text         `json:"orientation" xml:"orientation,attr"`
	Infinite    text         `json:"infinite" xml:"infinite,attr"`
	Width       whole        `json:"width" xml:"width,attr"`
	Height      whole        `json:"height" xml:"height,attr"`
	TileWidth   whole        `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight  whole        `json:"tileheight" xml:"tileheight,attr"`
	Properties  properties   `json:"properties" xml:"properties>property"`
	Tilesets    []tilesetRef `json:"tilesets" xml:"tileset"`
	Layers      []layer      `json:"layers" xml:",any"`
}

type layer struct {
	XMLName    xml.Name   `json:"-"`
	Type       text       `json:"type" xml:"-"`
	Name       text       `json:"name" xml:"name,attr"`
	Visible    text       `json:"visible" xml:"visible,attr"`
	OffsetX    float64    `json:"offsetx" xml:"offsetx,attr"`
	OffsetY    float64    `json:"offsety" xml:"offsety,attr"`
	Properties properties `json:"properties" xml:"properties>property"`
	Objects    []object   `json:"objects" xml:"object"`
	Layers     []layer    `json:"layers" xml:",any"`
	area
	// JSON has these in the layer itself, and XML in its <data>.
	Inline layerData  `json:",inline" xml:"-"`
	Nested *layerData `json:"-" xml:"data"`
}

// area is in tiles.
type area struct {
	X      whole `json:"x" xml:"x,attr"`
	Y      whole `json:"y" xml:"y,attr"`
	Width  whole `json:"width" xml:"width,attr"`
	Height whole `json:"height" xml:"height,attr"`
}

type layerData struct {
	Encoding    text    `json:"encoding" xml:"encoding,attr"`
	Compression text    `json:"compression" xml:"compression,attr"`
	Chunks      []chunk `json:"chunks" xml:"chunk"`
	cells
}

type chunk struct {
	area
	cells
}

type cells struct {
	JSON  jsontext.Value `json:"data" xml:"-"`
	Text  []byte         `json:"-" xml:",chardata"`
	Tiles []struct {
		GID tileID `xml:"gid,attr"`
	} `json:"-" xml:"tile"`
}

// classed has a class, which only Tiled 1.9 calls that.
type classed struct {
	Type  text `json:"type" xml:"type,attr"`
	Class text `json:"class" xml:"class,attr"`
}

func (c classed) class() text { return cmp.Or(c.Class, c.Type) }

type object struct {
	classed
	Name       text       `json:"name" xml:"name,attr"`
	Template   string     `json:"template" xml:"template,attr"`
	GID        tileID     `json:"gid" xml:"gid,attr"`
	X          float64    `json:"x" xml:"x,attr"`
	Y          float64    `json:"y" xml:"y,attr"`
	Width      float64    `json:"width" xml:"width,attr"`
	Height     float64    `json:"height" xml:"height,attr"`
	Rotation   *float64   `json:"rotation" xml:"rotation,attr"`
	Point      mark       `json:"point" xml:"point"`
	Ellipse    mark       `json:"ellipse" xml:"ellipse"`
	Polygon    *outline   `json:"polygon" xml:"polygon"`
	Polyline   *outline   `json:"polyline" xml:"polyline"`
	Properties properties `json:"properties" xml:"properties>property"`
}

// mark is a boolean in JSON, and an empty element in XML.
type mark bool

func (m *mark) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*m = true
	return d.Skip()
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// outline is the box around some points.
type outline struct {
	least, most point
	begun       bool
}

func (o *outline) add(p point) {
	if !o.begun {
		*o = outline{p, p, true}
	}
	o.least, o.most = point{min(o.least.X, p.X), min(o.least.Y, p.Y)}, point{max(o.most.X, p.X), max(o.most.Y, p.Y)}
}

func (o *outline) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var points []point
	err := json.UnmarshalDecode(d, &points)
	for _, p := range points {
		o.add(p)
	}
	return err
}

func (o *outline) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var shape struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&shape, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(shape.Points) {
		left, right, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(left, 64)
		y, errY := strconv.ParseFloat(right, 64)
		if err := cmp.Or(errX, errY); err != nil {
			return err
		}
		o.add(point{x, y})
	}
	return nil
}

type templateFile struct {
	Tileset *tilesetRef `json:"tileset" xml:"tileset"`
	Object  *object     `json:"object" xml:"object"`
}

// tilesetRef is a tileset, or else names the file that has it.
type tilesetRef struct {
	XMLName    xml.Name `json:"-"`
	Type       text     `json:"type" xml:"-"`
	FirstGID   tileID   `json:"firstgid" xml:"firstgid,attr"`
	Source     string   `json:"source" xml:"source,attr"`
	Name       text     `json:"name" xml:"name,attr"`
	TileWidth  float64  `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight float64  `json:"tileheight" xml:"tileheight,attr"`
	Alignment  text     `json:"objectalignment" xml:"objectalignment,attr"`
	Tiles      tileList `json:"tiles" xml:"tile"`
	pictured
	// OldProperties are the tiles', in JSON from before Tiled 1.2.
	OldProperties map[uint32]properties `json:"tileproperties" xml:"-"`
}

type pictured struct {
	ImageName   text    `json:"image" xml:"-"`
	ImageWidth  float64 `json:"imagewidth" xml:"-"`
	ImageHeight float64 `json:"imageheight" xml:"-"`
	Image       struct {
		Source text    `xml:"source,attr"`
		Width  float64 `xml:"width,attr"`
		Height float64 `xml:"height,attr"`
	} `json:"-" xml:"image"`
}

func (p pictured) picture() (name string, size point) {
	return string(cmp.Or(p.ImageName, p.Image.Source)), point{p.ImageWidth + p.Image.Width, p.ImageHeight + p.Image.Height}
}

type tile struct {
	classed
	pictured
	ID         tileID     `json:"id" xml:"id,attr"`
	Properties properties `json:"properties" xml:"properties>property"`
}

type tileList []tile

// UnmarshalJSONFrom also reads the object that it was before Tiled 1.2.
func (list *tileList) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return json.UnmarshalDecode(d, (*[]tile)(list))
	}
	var old map[uint32]tile
	err := json.UnmarshalDecode(d, &old)
	for _, id := range slices.Sorted(maps.Keys(old)) {
		t := old[id]
		t.ID = tileID(id)
		*list = append(*list, t)
	}
	return err
}

type property struct {
	Name  text          `json:"name" xml:"name,attr"`
	Value mapfile.Value `json:"value" xml:"value,attr"`
	// Body is where XML has a value of several lines.
	Body mapfile.Value `json:"-" xml:",chardata"`
}

type properties []property

// UnmarshalJSONFrom also reads the object that it was before Tiled 1.2.
func (list *properties) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return json.UnmarshalDecode(d, (*[]property)(list))
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != '}' {
		var p property
		if err := cmp.Or(json.UnmarshalDecode(d, &p.Name), json.UnmarshalDecode(d, &p.Value)); err != nil {
			return err
		}
		*list = append(*list, p)
	}
	_, err := d.ReadToken()
	return err
}

func (list properties) get(name string) text { return list.uncut(name).Text() }

// uncut finds a property whatever the case of its name.
func (list properties) uncut(name string) mapfile.Value {
	for _, p := range list {
		if strings.EqualFold(string(p.Name), name) {
			return cmp.Or(p.Value, p.Body)
		}
	}
	return ""
}

// noteDropped notes all but those that are read.
func (list properties) noteDropped(notes *mapfile.Notes, read ...string) {
	for _, p := range list {
		if !slices.ContainsFunc(read, func(name string) bool { return strings.EqualFold(string(p.Name), name) }) {
			notes.Add(mapfile.Properties, 1, string(p.Name))
		}
	}
}
