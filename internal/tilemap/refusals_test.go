package tilemap_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/tilemap"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

func wantRefused(t *testing.T, err error, cause mapfile.Cause, text string) {
	t.Helper()
	if mapfile.CauseOf(err) != cause || !strings.Contains(err.Error(), text) {
		t.Errorf("want %s with %q, got %s: %v", cause, text, mapfile.CauseOf(err), err)
	}
}

// It is not parallel, so that it can count all that is allocated. Freed memory counts too.
func TestEachRefusalGivesItsReasonInBoundedMemory(t *testing.T) {
	const mib = 1 << 20
	walls, zeros := csvLayer(`name="walls"`, "1,1,1,1,1,1"), make([]byte, mib)
	xml := func(body ...string) files { return files{"a.tmx": tmx(body...)} }
	changed := func(from, to string) files { return files{"a.tmx": strings.Replace(tmx(walls), from, to, 1)} }
	chunks := func(all string) files {
		return files{"a.tmx": infinite(tmx(`<layer><data encoding="base64" compression="zlib">` + all + "</data></layer>"))}
	}
	chunk := func(x, side int, data string) string {
		return fmt.Sprintf(`<chunk x="%d" y="0" width="%d" height="%d">%s</chunk>`, x, side, side, data)
	}
	one := packed("zlib", gidBytes(1), 1)
	levels := func(count int, level string) files {
		return files{"a.ldtk": ldtk(`"levels":[` + strings.Repeat(level+",", count-1) + level + "]")}
	}
	entries := files{}
	for i := range 50_001 {
		entries[fmt.Sprint(i, "/")] = ""
	}
	for _, tc := range []struct {
		name  string
		files files
		cause mapfile.Cause
		text  string
		// mib is the most that it may allocate, if that is over 16.
		mib uint64
	}{
		{"isometric", changed("orthogonal", "isometric"), mapfile.NotOrthogonal, `"isometric"`, 0},
		{"hexagonal", files{"a.tmj": strings.Replace(tmj(""), "orthogonal", "hexagonal", 1)}, mapfile.NotOrthogonal, `"hexagonal"`, 0},
		{"comment", files{"a.tmj": "{\"layers\": [], // none yet\n}"}, mapfile.Malformed, "it has a comment", 0},
		{"trailing comma", files{"a.tmj": "{\"layers\": [],\n}"}, mapfile.Malformed, "a comma before a closing bracket", 0},
		{"encoding", changed(`"csv"`, `"hex"`), mapfile.UnknownEncoding, `"hex"`, 0},
		{"compression", xml(packedLayer("lzma", "AAAA")), mapfile.UnknownEncoding, `"lzma"`, 0},
		{"no encoding", changed(` encoding="csv"`, ""), mapfile.UnknownEncoding, "does not say", 0},
		{"short csv", xml(csvLayer("", "1,1")), mapfile.WrongLength, "has 2 values, where 3 × 2 cells need 6", 0},
		{"long array", files{"a.tmj": tmj("", `{"type":"tilelayer","data":[1`+strings.Repeat(",1", mib/2)+"]}")}, mapfile.WrongLength, "need 6", 0},
		{"few elements", xml(`<layer><data><tile/></data></layer>`), mapfile.WrongLength, "has 1 values", 0},
		{"short base64", xml(packedLayer("zlib", one)), mapfile.WrongLength, "has 4 bytes", 0},
		{"zlib bomb", xml(packedLayer("zlib", packed("zlib", zeros, 100))), mapfile.WrongLength, "more than the 24 bytes", 0},
		{"gzip bomb", xml(packedLayer("gzip", packed("gzip", zeros, 100))), mapfile.WrongLength, "more than the 24 bytes", 0},
		{"zstd bomb", xml(packedLayer("zstd", packed("zstd", zeros, 100))), mapfile.WrongLength, "more than the 24 bytes", 24},
		{"zstd window of 1 GiB", xml(packedLayer("zstd", base64.StdEncoding.EncodeToString([]byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00")))), mapfile.WrongLength, "asks for over", 0},
		{"short IntGrid", ldtkOf(intGrid("Top", "1")), mapfile.WrongLength, `"Top" has 1 values`, 0},
		{"no tiles", xml(csvLayer("", "0,0,0,0,0,0")), mapfile.Empty, "no tile and no object", 0},
		{"blank", files{"a.tmx": "\n"}, mapfile.Empty, "the file is empty", 0},
		{"prose", files{"a.tmj": "// A map.\n{}"}, mapfile.NotAMap, "begin with", 0},
		{"no size", changed(`width="3"`, `width="0"`), mapfile.Empty, "0 × 2", 0},
		{"no chunks", chunks(""), mapfile.Empty, "is empty", 0},
		{"no levels", files{"a.ldtk": ldtk(`"levels":[]`)}, mapfile.Empty, "is empty", 0},
		{"wide", changed(`width="3"`, `width="513"`), mapfile.TooLarge, "513 × 2", 0},
		{"vast", changed(`width="3"`, `width="99999999999999999999"`), mapfile.TooLarge, "too large a number", 0},
		{"vast layer", changed(`<layer width="3" height="2"`, `<layer width="500000000" height="500000000"`), mapfile.TooLarge, "cells in all", 0},
		{"wide IntGrid", ldtkOf(ldtkLayer("IntGrid", "Top", 100000, 100000, 16, `"intGridCsv":[]`)), mapfile.TooLarge, "no side may be over 512", 0},
		{"far-apart chunks", chunks(chunk(-400_000_000, 1, one) + chunk(400_000_000, 1, one)), mapfile.TooLarge, "800000001 × 1", 0},
		{"many full chunks", chunks(strings.Repeat(chunk(0, 512, packed("zlib", zeros, 1)), 1000)), mapfile.TooLarge, "cells in all", 256},
		{"many layers", xml(strings.Repeat(walls, 1001)), mapfile.TooLarge, "more than 1000 layers", 0},
		{"a flood of XML", xml(strings.Repeat("<group/>", mib)), mapfile.TooLarge, "too many", 512},
		{"a flood of tags", xml(strings.Repeat("<a/>", 3*mib)), mapfile.TooLarge, "XML tags", 32},
		{"a flood of JSON", files{"a.tmj": tmj("", strings.Repeat("{},", 3*mib)+"{}")}, mapfile.TooLarge, "too many", 512},
		{"a flood of attributes", xml("<group " + strings.Repeat(`a="" `, mib/2) + "/>"), mapfile.TooLarge, "attributes", 0},
		{"deep XML", xml(strings.Repeat("<group>", 100_000)), mapfile.TooLarge, "nests", 0},
		{"deep JSON", files{"a.tmj": tmj("", strings.Repeat(`{"layers":[`, 1000)+strings.Repeat("]}", 1000))}, mapfile.TooLarge, "nests", 0},
		{"many levels", levels(1001, "{}"), mapfile.TooLarge, "more than 1000 levels", 0},
		{"many large levels", levels(1000, ldtkLevel("a", ldtkLayer("Tiles", "a", 512, 512, 8, `"gridTiles":[]`))), mapfile.TooLarge, "cells in all", 32},
		{"zip bomb", files{"a.tmx": strings.Repeat(" ", 65*mib)}.zipped(t), mapfile.TooLarge, "64 MiB", 0},
		{"zip of many entries", entries.zipped(t), mapfile.TooLarge, "entries", 0},
		{"tileset", xml(`<tileset firstgid="1" source="cave.tsx"/>`), mapfile.MissingFile, `a.tmx: its tileset "cave.tsx" is missing`, 0},
		{"template", xml(`<objectgroup><object template="bat.tx"/></objectgroup>`), mapfile.MissingFile, `"bat.tx"`, 0},
		{"level file", levels(1, `{"externalRelPath":"a/b.ldtkl"}`), mapfile.MissingFile, `"a/b.ldtkl"`, 0},
		{"two of a name", files{"a.tmx": tmx(`<tileset source="c.tsx"/>`), "x/c.tsx": cave, "y/c.tsx": cave}, mapfile.MissingFile, "several have its name", 0},
		{"upwards", xml(`<tileset firstgid="1" source="../cave.tsx"/>`), mapfile.OutsideFolder, "send that file", 0},
		{"out of a zip", files{"../a.tmx": tmx(walls)}.zipped(t), mapfile.OutsideFolder, "../a.tmx", 0},
		{"its own tileset", xml(`<tileset firstgid="1" source="a.tmx"/>`), mapfile.Malformed, "is not one", 0},
		{"its own template", xml(`<objectgroup><object template="a.tmx"/></objectgroup>`), mapfile.Malformed, "no object", 0},
		{"its own level file", levels(1, `{"externalRelPath":"a.ldtk"}`), mapfile.Malformed, "no layerInstances", 0},
		{"XML cut short", files{"a.tmx": tmx(walls)[:150]}, mapfile.Malformed, "line 2: the file is cut short", 0},
		{"JSON cut short", files{"a.tmj": tmj("")[:100]}, mapfile.Malformed, "line 2: the file is cut short", 0},
		{"an entity of the file's own", files{"a.tmx": `<!DOCTYPE map [<!ENTITY a "b">]><map orientation="&a;"/>`}, mapfile.Malformed, "entity", 0},
		{"wrong kind", files{"a.tmj": tmj("", `{"objects":7}`)}, mapfile.Malformed, `"/layers/0/objects"`, 0},
		{"no gid", xml(csvLayer("", "1,1,-1,1,1,1")), mapfile.Malformed, `value 3`, 0},
		{"damaged", xml(packedLayer("gzip", "AAAA")), mapfile.Malformed, "damaged", 0},
		{"binary", files{"a.tmx": "\x89PNG\x00"}, mapfile.Malformed, "binary", 0},
		{"a tileset", files{"a.tsx": cave}, mapfile.NotAMap, `"tileset"`, 0},
		{"other JSON", files{"a.json": "{}", "b.json": "[]"}, mapfile.NotAMap, "no Tiled map", 0},
		{"two maps", files{"a.tmx": "", "b.ldtk": ""}, mapfile.SeveralMaps, `"a.tmx", "b.ldtk"`, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var before, after runtime.MemStats
			upload := tc.files.upload()
			runtime.ReadMemStats(&before)
			_, err := tilemap.ReadUpload(upload, tilemap.Selection{})
			runtime.ReadMemStats(&after)
			wantRefused(t, err, tc.cause, tc.text)
			if used := (after.TotalAlloc - before.TotalAlloc) / mib; used > max(tc.mib, 16) {
				t.Errorf("it allocated %d MiB", used)
			}
		})
	}
}

func TestTheLargestLevelIsTaken(t *testing.T) {
	t.Parallel()
	text := strings.ReplaceAll(tmx(packedLayer("zstd", packed("zstd", gidBytes(1), 512*512))), `width="3" height="2"`, `width="512" height="512"`)
	project := must(tilemap.ReadUpload(files{"a.tmx": text}.upload(), tilemap.Selection{}))(t)
	if got := must(project.Match(cellar, tilemap.Mapping{}))(t).Tiles[0].Count; got != 512*512 {
		t.Errorf("it has %d tiles", got)
	}
}

func TestAWrongChoiceNamesTheRightOnes(t *testing.T) {
	t.Parallel()
	upload := files{"a.tmx": tmx(csvLayer(`name="walls"`, "1,1,1,1,1,1")), "b.tmx": ""}.upload()
	_, err := tilemap.ReadUpload(upload, tilemap.Selection{Path: "a.tmx", Layers: []string{"wals"}})
	wantRefused(t, err, mapfile.UnknownLayer, `there are: "walls"`)
	project := must(tilemap.ReadUpload(upload, tilemap.Selection{Path: "a.tmx"}))(t)
	for want, mapping := range map[string]tilemap.Mapping{`"MOSS"`: {Tiles: map[string]string{"a": "MOS"}}, `"HERO"`: {Entities: map[string]string{"a": "HER"}}} {
		if _, err := project.Match(cellar, mapping); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", mapping, err)
		}
	}
}

func TestNoPathOrLinkLeavesTheFolder(t *testing.T) {
	t.Parallel()
	top := files{"sets/cave.tsx": cave, "maps/folder.tsx/x": ""}.write(t)
	tileset, path := filepath.Join(top, "sets", "cave.tsx"), filepath.Join(top, "maps", "a.tmx")
	must(0, os.Symlink("../sets", filepath.Join(top, "maps", "link")))(t)
	must(0, os.Symlink(tileset, filepath.Join(top, "maps", "link.tsx")))(t)
	read := func(source, root string) error {
		must(0, os.WriteFile(path, []byte(tmx(`<tileset firstgid="1" source="`+source+`"/>`, csvLayer("", "1,1,1,1,1,1"))), 0o600))(t)
		_, err := tilemap.ReadFile(path, root, tilemap.Selection{})
		return err
	}
	for _, source := range []string{"../sets/cave.tsx", `x\..\..\sets\cave.tsx`, tileset, "file://" + tileset, `C:\sets\cave.tsx`, "link/cave.tsx", "link.tsx"} {
		wantRefused(t, read(source, ""), mapfile.OutsideFolder, "--root")
	}
	for _, source := range []string{"../sets/cave.tsx", "link/cave.tsx"} {
		must(0, read(source, top))(t)
	}
	wantRefused(t, read("cave.tsx", filepath.Join(top, "sets")), mapfile.OutsideFolder, "a.tmx")
	wantRefused(t, read("cave.tsx", top), mapfile.MissingFile, "is missing")
	wantRefused(t, read("folder.tsx", top), mapfile.MissingFile, "not an ordinary file")
}
