package tilemap_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/tilemap"
)

// fataler is a test or a property.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		if t.Helper(); err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

// cellar is the design of the maps here. Its first tile is a wall, so that no default is 0 by chance.
var cellar = level.NewDesign(&contentv1.GameDesign{
	TilesetPalette: []*contentv1.PaletteTile{{Id: "WALL"}, {Id: "FLOOR", Passable: true}, {Id: "DEEP_WATER"}, {Id: "MOSS", Passable: true}},
	Entities:       []*contentv1.Entity{{Id: "HERO"}, {Id: "FIRE_BAT"}, {Id: "HP_POTION"}},
})

// files has texts by their paths.
type files map[string]string

func (f files) upload() map[string][]byte {
	upload := map[string][]byte{}
	for name, text := range f {
		upload[name] = []byte(text)
	}
	return upload
}

func (f files) write(t *testing.T) (dir string) {
	dir = t.TempDir()
	must(0, pack.WriteDir(dir, f.upload()))(t)
	return dir
}

func (f files) zipped(t *testing.T) files {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, text := range f {
		must(io.WriteString(must(archive.Create(name))(t), text))(t)
	}
	must(0, archive.Close())(t)
	return files{"maps.zip": out.String()}
}

// sketch draws levels of the cellar: their rows, spawns and goal.
func sketch(result *tilemap.Import) string {
	var levels []string
	for _, l := range result.Levels {
		var rows []string
		for _, row := range l.GetTiles() {
			var cells []byte
			for _, tile := range row.GetTiles() {
				cells = append(cells, "#.~m"[tile])
			}
			rows = append(rows, string(cells))
		}
		text := strings.Join(rows, "/")
		for _, s := range l.GetSpawns() {
			text += fmt.Sprintf(" %s@%d,%d", s.GetEntity(), s.GetX(), s.GetY())
			if s.GetFacing() != 0 {
				text += ">" + words.Enum(s.GetFacing())
			}
		}
		if goal := l.GetGoal(); goal != nil {
			text += " goal@" + cmp.Or(goal.GetEntityId(), fmt.Sprintf("%d,%d", goal.GetX(), goal.GetY()))
		}
		levels = append(levels, text)
	}
	return strings.Join(levels, " | ")
}

// A scenario is files, and what becomes of them in the cellar.
type scenario struct {
	name    string
	files   files
	layers  []string
	mapping tilemap.Mapping
	want    string
	// notes are some of the first level's, as "code=count".
	notes string
}

func (s scenario) run(t *testing.T) {
	t.Run(s.name, func(t *testing.T) {
		t.Parallel()
		project := must(tilemap.ReadUpload(s.files.upload(), tilemap.Selection{Layers: s.layers}))(t)
		result := must(project.Match(cellar, s.mapping))(t)
		if got := sketch(result); got != s.want {
			t.Errorf("got  %s\nwant %s", got, s.want)
		}
		counts := map[string]int{}
		for _, note := range result.Levels[0].Notes {
			counts[note.Code] = note.Count
		}
		for note := range strings.FieldsSeq(s.notes) {
			if code, count, _ := strings.Cut(note, "="); strconv.Itoa(counts[code]) != count {
				t.Errorf("want %s among %v", note, counts)
			}
		}
		checkProposal(t, project, s.mapping)
	})
}

// checked passes a design and its levels through the loader, as their files would be.
func checked(design *contentv1.GameDesign, levels ...*contentv1.Level) tilemap.Game {
	document := func(collection, key string, json []byte) *pack.Document {
		return pack.NewDocument(pack.Address{Collection: collection, Key: key}, json)
	}
	source := &pack.Source{Documents: []*pack.Document{
		pack.NewDocument(pack.Manifest, []byte(`{"id":"cellar","name":"Cellar"}`)),
		document(level.Designs, "gdd", pack.Encode(level.Designs, design).Compact()),
	}}
	for i, l := range levels {
		source.Documents = append(source.Documents, document(level.Levels, strconv.Itoa(i), pack.Encode(level.Levels, l).Compact()))
	}
	return gameOf(source)
}

func gameOf(source *pack.Source) tilemap.Game {
	content, diagnostics := levelfile.Check(source)
	return tilemap.Game{Source: source, Content: content, Diagnostics: diagnostics}
}

var importersFaults = []string{"shape", "tile_range", "size_hint", "spawn_ref", "spawn_bounds"}

// checkProposal wants a design with no error, and levels that break only the rules that an author can.
func checkProposal(t *testing.T, project *tilemap.Project, mapping tilemap.Mapping) {
	t.Helper()
	design := project.Propose(mapping)
	var levels []*contentv1.Level
	for _, l := range must(project.Match(level.NewDesign(design), mapping))(t).Levels {
		levels = append(levels, l.Level)
	}
	for _, d := range checked(design, levels...).Diagnostics {
		if d.Severity == pack.Error && (d.Collection() != level.Levels || slices.Contains(importersFaults, d.Code)) {
			t.Errorf("with the proposed design: %s", d)
		}
	}
}

// sample returns the path of another project's file, which this one may not hold.
func sample(t *testing.T, name string) string {
	name = filepath.Join("..", "..", "..", "shared", "samples", name)
	if _, err := os.Stat(name); err != nil {
		t.Skip("this test needs the third-party samples")
	}
	return name
}

const (
	// caveTiles has a tile for each of the cellar's, from gid 1, and then a bat.
	caveTiles = `<tile id="0"><properties><property name="paletteId" value="WALL"/></properties></tile>
		<tile id="1"><properties><property name="paletteId" value="FLOOR"/></properties></tile>
		<tile id="2"><properties><property name="paletteId" value="deep water"/></properties></tile>
		<tile id="3"><properties><property name="paletteId">MOSS</property></properties></tile>
		<tile id="4" type="FireBat"><properties><property name="facing" value="left"/></properties></tile>`
	cave         = `<tileset firstgid="1" name="cave" tilewidth="16" tileheight="16">` + caveTiles + `</tileset>`
	caveJSONBody = `"name":"cave","tilewidth":16,"tileheight":16,"tiles":[
		{"id":2,"properties":[{"name":"paletteId","type":"string","value":"DEEP_WATER"}]},
		{"id":3,"properties":[{"name":"paletteId","value":"MOSS"},{"name":"loot","type":"class","value":{"gold":3}}]},
		{"id":4,"class":"FireBat"}]`
	caveJSON = `{"firstgid":1,` + caveJSONBody + `}`
)

// tmx is a map of 3 × 2 tiles of 16 pixels.
func tmx(body ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">` + strings.Join(body, "\n") + "</map>\n"
}

func infinite(tmx string) string { return strings.Replace(tmx, "<map ", `<map infinite="1" `, 1) }

// tmj is like tmx.
func tmj(tilesets string, layers ...string) string {
	return `{"type":"map","orientation":"orthogonal","width":3,"height":2,"tilewidth":16,"tileheight":16,
		"tilesets":[` + tilesets + `],"layers":[` + strings.Join(layers, ",") + "]}"
}

func csvLayer(attributes, csv string) string {
	return `<layer width="3" height="2" ` + attributes + `><data encoding="csv">` + csv + `</data></layer>`
}

func packedLayer(compression, data string) string {
	return fmt.Sprintf("<layer name=\"a\" width=\"3\" height=\"2\"><data encoding=\"base64\" compression=%q>\n %s\n</data></layer>", compression, data)
}

func gidBytes(gids ...uint32) (raw []byte) {
	for _, gid := range gids {
		raw = binary.LittleEndian.AppendUint32(raw, gid)
	}
	return raw
}

// packed compresses and encodes some bytes, written some number of times.
func packed(compression string, raw []byte, times int) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "":
		return base64.StdEncoding.EncodeToString(bytes.Repeat(raw, times))
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	for range times {
		_, _ = w.Write(raw) // A buffer takes everything.
	}
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

// ldtk is a project whose IntGrid 1 names its values out of order.
func ldtk(rest string) string {
	return `{"jsonVersion":"1.5.3","defs":{"tilesets":[{"uid":9,"identifier":"Cave"}],"layers":[{"uid":1,"intGridValues":[
		{"value":7,"identifier":"deepWater","color":"#0000FF"},{"value":1,"identifier":"moss"},{"value":2,"identifier":null}]}]},` + rest + "}"
}

func ldtkLevel(name string, layers ...string) string {
	return fmt.Sprintf(`{"identifier":%q,"layerInstances":[%s]}`, name, strings.Join(layers, ","))
}

func ldtkLayer(kind, name string, width, height, size int, rest string) string {
	return fmt.Sprintf(`{"__type":%q,"__identifier":%q,"__cWid":%d,"__cHei":%d,"__gridSize":%d,%s}`, kind, name, width, height, size, rest)
}

func intGrid(name, csv string) string {
	return ldtkLayer("IntGrid", name, 3, 2, 16, `"layerDefUid":1,"intGridCsv":[`+csv+"]")
}

func ldtkOf(layers ...string) files {
	return files{"a.ldtk": ldtk(`"levels":[` + ldtkLevel("Hall", layers...) + "]")}
}
