package tilemap_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/waystone-games/waystone/internal/tilemap"
)

func encodingScenarios() (all []scenario) {
	const want, notes = "#.~/m.#", "flips=2 empty-cells=2"
	// The last but one is empty, though flipped.
	const csv = "1,0,2147483651,\r\n1879048196,268435456,1"
	add := func(name, file, text string) {
		all = append(all, scenario{name: name, files: files{file: text}, want: want, notes: notes})
	}
	add("csv", "a.tmx", tmx(cave, csvLayer("", "\n"+csv+"\n")))
	add("csv with a last comma", "a.tmx", tmx(cave, csvLayer("", csv+",")))
	add("elements", "a.tmx", tmx(cave, `<layer width="3" height="2"><data><tile gid="1"/><tile/><tile gid="2147483651"/>
		<tile gid="1879048196"/><tile gid="0"/><tile gid="1"/></data></layer>`))
	add("array", "a.json", tmj(caveJSON, `{"type":"tilelayer","width":3.0,"height":"2","data":[`+csv+`]}`))
	add("array from a script", "a.json", tmj(strings.Replace(caveJSON, ":1,", ":1.0,", 1), `{"type":"tilelayer","data":[1.0,null,2147483651.0,"1879048196",0,1]}`))
	for _, compression := range []string{"", "gzip", "zlib", "zstd"} {
		data := packed(compression, gidBytes(1, 0, 0x80000003, 0x70000004, 0x10000000, 1), 1)
		add("XML base64 "+compression, "a.tmx", tmx(cave, packedLayer(compression, data[:8]+"\r\n  "+data[8:])))
		add("JSON base64 "+compression, "a.tmj", tmj(caveJSON, fmt.Sprintf(
			`{"type":"tilelayer","width":3,"height":2,"encoding":"base64","compression":%q,"data":"%s"}`, compression, strings.ReplaceAll(data, "/", `\/`))))
	}
	return all
}

func objects(all ...string) files {
	return files{"a.tmx": tmx(cave, "<objectgroup>"+strings.Join(all, "")+"</objectgroup>")}
}

var tiledScenarios = append(encodingScenarios(), []scenario{
	{
		name:  "the top-most visible tile wins",
		files: files{"a.tmx": tmx(cave, csvLayer(`name="low"`, "3,3,3,0,0,0"), "<group>", csvLayer(`name="high"`, "0,4,0,4,0,0"), `</group><group visible="0"><group>`, csvLayer(`name="hid"`, "1,1,1,1,1,1"), `</group></group><imagelayer name="sky"><image source="sky.png"/></imagelayer>`)},
		want:  "~m~/m..", notes: "covered-cells=1 unchosen-layers=1 images=1",
	},
	{
		name:   "a named layer need not be visible",
		files:  files{"a.tmj": tmj(caveJSON, `{"type":"tilelayer","name":"art","data":[4,4,4,4,4,4]}`, `{"type":"tilelayer","name":"solid","visible":false,"data":[0,9,0,0,0,0]}`)},
		layers: []string{"solid"}, want: ".#./...", notes: "unmapped-tiles=1",
	},
	{
		name:  "offsets add up through groups",
		files: files{"a.tmx": tmx(cave, `<group offsetx="10" offsety="16"><group offsetx="5">`, csvLayer(`offsety="-14"`, "4,0,4,0,0,0"), `<objectgroup offsetx="16.5"><object type="Hero" x="1" y="1"/></objectgroup></group></group>`)},
		want:  ".m./... HERO@2,1", notes: "offsets=1 off-map-cells=1",
	},
	{
		name: "an infinite map is cropped to all its layers",
		files: files{"a.tmx": infinite(tmx(cave,
			`<layer width="900" height="900"><data encoding="csv"><chunk x="-2" y="-2" width="2" height="2">0,0,0,3</chunk><chunk x="4000" y="0" width="1" height="1">0</chunk></data></layer>`,
			`<layer visible="0"><data><chunk x="0" y="0" width="2" height="1"><tile/><tile gid="1"/></chunk></data></layer><layer><data encoding="csv"/></layer>`,
			`<objectgroup><object type="Hero" x="-0.5" y="3"/><object type="Hero" x="-17" y="0"/></objectgroup>`))},
		want: "~../... HERO@0,1", notes: "cropped=1 off-map=1",
	},
	{
		name: "chunks in JSON",
		files: files{"a.tmj": strings.Replace(tmj(caveJSON, `{"type":"tilelayer","chunks":[]}`, `{"type":"tilelayer","encoding":"base64","compression":"zlib","startx":-16,
			"chunks":[{"x":-16,"y":16,"width":2,"height":1,"data":"`+packed("zlib", gidBytes(3, 4), 1)+`"}]}`), "{", `{"infinite":true,`, 1)},
		want: "~m",
	},
	{
		name: "tilesets of either syntax, by the greatest first gid",
		files: files{
			"maps/a.tmx":     tmx(`<tileset firstgid="20" source="..\sets\cave.tsj"/><tileset firstgid="10" source="../sets/cave.tsx"/><tileset firstgid="90" source=":/automap-tiles.tsx"/>`, csvLayer("", "11,22,13,21,5,90")),
			"sets/cave.tsx":  cave,
			"sets/cave.tsj":  "{" + caveJSONBody + "}",
			"other/cave.tsx": "<broken",
		},
		mapping: tilemap.Mapping{Tiles: map[string]string{"cave:1": "MOSS", "gid:5": "FLOOR", "cave:77": "MOSS"}},
		want:    ".~m/m.#", notes: "unmapped-tiles=1 unused-mapping=1",
	},
	{
		name:  "a companion is found by its name alone",
		files: files{"a.json": tmj(`{"firstgid":1,"source":"../Sets/Cave.json"}`, `{"type":"tilelayer","data":[3,4,0,0,0,0]}`), "cave.json": "{" + caveJSONBody + "}"},
		want:  "~m./...",
	},
	{
		name: "JSON from before Tiled 1.2",
		files: files{"a.json": `{"version":1,"orientation":"orthogonal","width":2,"height":1,"tilewidth":16,"tileheight":16,"properties":{"goalEntity":"fire bat","music":3},
			"tilesets":[{"firstgid":1,"name":"old","tileproperties":{"1":{"paletteId":"MOSS"}},"tiles":{"2":{"type":"FireBat"}},"tilewidth":16,"tileheight":16}],
			"layers":[{"type":"tilelayer","width":2,"height":1,"data":[2,0]},{"type":"objectgroup","objects":[{"gid":3,"x":16,"y":16,"properties":{"facing":"up"}}]}]}`},
		want: "m. FIRE_BAT@1,0>up goal@FIRE_BAT", notes: "properties=1",
	},
	{
		name: "an object is where its centre is",
		files: objects(`<object type="Hero" x="10" y="10" width="50" height="20"/>`, `<object type="Hero" x="0" y="0" width="40" height="4"><ellipse/></object>`,
			`<object type="Hero" x="0" y="0" width="40" height="40"><point/></object>`, `<object type="Hero" x="40" y="0"><polygon points="0,0 -40,0 -2,40.5"/></object>`,
			`<object type="Hero" x="20" y="0" width="40" height="16" rotation="90"/>`),
		want: ".../... HERO@2,1 HERO@1,0 HERO@0,0 HERO@1,1 HERO@0,1",
	},
	{
		name: "shapes in JSON",
		files: files{"a.tmj": tmj("", `{"type":"group","offsetx":16,"layers":[{"type":"objectgroup","visible":false,"objects":[
			{"class":"Hero","x":0,"y":0,"polyline":[{"x":0,"y":0},{"x":40,"y":40}]},{"type":"goal","x":1,"y":1,"point":true}]}]}`)},
		want: ".../... HERO@2,1 goal@1,0",
	},
	{
		name:  "a tile object stands on its anchor, and has its tile's class",
		files: objects(`<object gid="2147483653" x="16" y="16"/>`, `<object gid="5" class="HPPotion" x="0" y="32" width="70" height="40"><properties><property name="Facing" value="Down"/></properties></object>`),
		want:  ".../... FIRE_BAT@1,0>left HP_POTION@2,0>down", notes: "object-flips=1",
	},
	{
		name: "a tileset may move the anchor",
		files: files{"a.tmx": tmx(`<tileset firstgid="1" objectalignment="topright" tilewidth="16" tileheight="16"/><tileset firstgid="9" objectalignment="center"/>`,
			`<objectgroup><object type="Hero" gid="1" x="16" y="16"/><object type="Hero" gid="9" x="15" y="17" width="30" height="30"/></objectgroup>`)},
		want: ".../... HERO@0,1 HERO@0,1",
	},
	{
		name: "a template supplies the rest, with its own tileset",
		files: files{
			"a.tmx": tmx(`<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0" type="Hero"/></tileset><objectgroup>
				<object template="t/bat.tx" x="0" y="32"/><object template="t/bat.tx" gid="1" x="16" y="16"/>
				<object template="t/hero.tj" x="0" y="0"/><object template="t/hero.tj" type="hp potion" x="0" y="0" width="2"/></objectgroup>`),
			"t/bat.tx":   `<template><tileset firstgid="11" source="cave.tsx"/><object template="bat.tx" gid="15" width="16" height="16"/></template>`,
			"t/hero.tj":  `{"type":"template","object":{"name":"hero","width":70,"height":2,"properties":[{"name":"facing","value":"right"}]}}`,
			"t/cave.tsx": cave,
		},
		want: ".../... FIRE_BAT@0,1>left HERO@1,0 HERO@2,0>right HP_POTION@0,0>right",
	},
	{
		name: "the mapping, then the class, then the name",
		files: objects(`<object type="Enemy" name="fire-bat"/>`, `<object type="Hero" name="FireBat"/>`, `<object type="Hero" name="decoy"/>`, `<object type="Exit" x="20"/>`,
			`<object name="Goal"/>`, `<object type="Lamp"/>`, `<object y="20"><point/></object>`, `<object type="Hero" x="NaN"/>`, `<object type="Hero" x="1e300"/>`,
			`<object type="Héro" x="47.9"><properties><property name="facing" value="north"/><property name="hp" value="3"/><property name="extraKeys" value="[7"/></properties></object>`),
		mapping: tilemap.Mapping{Entities: map[string]string{"decoy": "", "Exit": "goal", "(point)": "HP_POTION"}},
		want:    ".../... FIRE_BAT@0,0 HERO@0,0 HP_POTION@0,1 HERO@2,0 goal@1,0",
		notes:   "dropped-objects=1 unmapped-objects=1 extra-goals=1 off-map=2 facing=1 properties=1 extra-keys=1",
	},
}...)

func TestTiledMaps(t *testing.T) {
	t.Parallel()
	for _, s := range tiledScenarios {
		s.run(t)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	xml := tmx(`<properties><property name="theme" value="crème brûlée"/></properties><tileset firstgid="1" source="sets\cave.tsx"/>`, csvLayer("", "3,4,0,\n0,0,1"))
	json := strings.Replace(tmj(`{"firstgid":1,"source":"./sets/cave.tsx"}`, `{"type":"tilelayer","data":[3,4,0,0,0,1]}`), "{", `{"properties":[{"name":"theme","value":"crème brûlée"}],`, 1)
	declared := func(label string) string { return strings.Replace(xml, "UTF-8", label, 1) }
	utf16 := func(order unicode.Endianness, text string) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))(t)
	}
	for name, text := range map[string]string{
		"XML with a mark and CRLF": "\uFEFF" + strings.ReplaceAll(xml, "\n", "\r\n"),
		"XML with a doctype":       strings.Replace(xml, "<map", `<!DOCTYPE map SYSTEM "map.dtd"><!-- mine --><map`, 1),
		"XML in UTF-16":            utf16(unicode.LittleEndian, declared("UTF-16")),
		"XML in UTF-16, declared":  utf16(unicode.BigEndian, xml),
		"XML in Latin-1":           must(charmap.ISO8859_1.NewEncoder().String(declared("ISO-8859-1")))(t),
		"XML saved again as UTF-8": declared("windows-1252"),
		"JSON with a mark":         "\uFEFF\r\n" + json,
		"JSON in UTF-16":           utf16(unicode.LittleEndian, json),
	} {
		all := files{"My Map.TMX": text, "sets/cave.tsx": utf16(unicode.LittleEndian, cave)}
		for _, path := range []string{filepath.Join(all.write(t), "My Map.TMX"), filepath.Join(all.zipped(t).write(t), "maps.zip")} {
			project, err := tilemap.ReadFile(path, "", tilemap.Selection{})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			result := must(project.Match(cellar, tilemap.Mapping{}))(t)
			if l := result.Levels[0]; sketch(result) != "~m./..#" || l.GetTheme() != "crème brûlée" || l.GetId() != "My Map" || l.GetSource().GetFile() != "My Map.TMX" {
				t.Errorf("%s gives %v", name, l.Level)
			}
		}
	}
}
