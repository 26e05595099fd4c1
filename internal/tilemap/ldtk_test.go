package tilemap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/tilemap"
)

var (
	// The second tile in the first cell is drawn over the first.
	mossTiles = `"__tilesetDefUid":9,"gridTiles":[{"px":[0,0],"t":1,"f":0},{"px":[0,0],"t":5,"f":1},{"px":[32,16],"t":5,"f":0},{"px":[48,0],"t":5}]`
	mossIs5   = tilemap.Mapping{Tiles: map[string]string{"Cave:5": "MOSS"}}
)

var ldtkScenarios = []scenario{
	{
		name:  "the top-most IntGrid, by its values' names",
		files: ldtkOf(ldtkLayer("Tiles", "Art", 3, 2, 16, mossTiles), intGrid("Top", "7,1,2,0,3,0"), intGrid("Low", "1,1,1,1,1,1")),
		want:  "~m#/.#.", notes: "unchosen-layers=2 unmapped-tiles=2 empty-cells=2",
	},
	{
		name:    "the mapping takes a key or a name",
		files:   ldtkOf(intGrid("Top", "7,1,2,0,3,0")),
		mapping: tilemap.Mapping{Tiles: map[string]string{"Top:2": "MOSS", "deepWater": "FLOOR"}}, want: ".mm/.#.",
	},
	{
		name:    "with no IntGrid, the visible tiles",
		files:   ldtkOf(ldtkLayer("AutoLayer", "Hid", 3, 2, 16, `"visible":false,"autoLayerTiles":[{"px":[16,0],"t":1}]`), ldtkLayer("Tiles", "Art", 3, 2, 16, mossTiles)),
		mapping: mossIs5, want: "m../..m", notes: "flips=1 covered-cells=1 off-map-cells=1 unchosen-layers=1",
	},
	{
		name: "layers of other grids and offsets",
		files: ldtkOf(ldtkLayer("Tiles", "Art", 3, 2, 16, `"__pxTotalOffsetX":16,`+mossTiles),
			ldtkLayer("IntGrid", "Coarse", 2, 1, 32, `"layerDefUid":1,"intGridCsv":[7,0]`), intGrid("Fine", "0,0,2,0,0,0")),
		layers: []string{"Art", "Coarse", "Fine"}, mapping: mossIs5, want: "~m#/~~.", notes: "regridded=1 offsets=1",
	},
	{
		name: "entities are rescaled, and may face a way",
		files: ldtkOf(
			ldtkLayer("Entities", "Fine", 6, 4, 8, `"entityInstances":[
				{"__identifier":"Fire_bat","__grid":[5,1],"fieldInstances":[{"__identifier":"Facing","__value":"Left"},{"__identifier":"path","__value":[{"cx":1}]}]},
				{"__identifier":"Hero","__grid":[6,0]},{"__identifier":"Goal","__grid":[1,3],"fieldInstances":[{"__identifier":"facing","__value":null}]}]`),
			ldtkLayer("Entities", "Coarse", 2, 1, 32, `"__pxTotalOffsetY":16,"entityInstances":[{"__identifier":"Hero","__grid":[1,0]}]`),
			intGrid("Top", "0,0,0,0,0,0")),
		want: ".../... FIRE_BAT@2,0>left HERO@2,1 goal@0,1", notes: "off-map=1 properties=1 regridded=2",
	},
	{
		name:  "only entities",
		files: ldtkOf(ldtkLayer("Entities", "All", 2, 1, 16, `"entityInstances":[{"__identifier":"Hero","__grid":[1,0]}]`)),
		want:  ".. HERO@1,0",
	},
	{name: "several worlds, with levels in files", files: twoWorlds, want: "~../... | m../... | .../..."},
	{name: "a level's own file", files: files{"a.ldtkl": ldtkLevel("Hall", intGrid("Top", "7,0,0,0,0,0"))}, want: "#../..."},
}

var twoWorlds = files{
	"a.ldtk": ldtk(`"levels":[],"worlds":[{"identifier":"Day","levels":[` + ldtkLevel("Hall", intGrid("Top", "7,0,0,0,0,0")) + `]},
		{"identifier":"Night","levels":[{"identifier":"Hall","layerInstances":null,"externalRelPath":"a\\Hall.ldtkl"},` + ldtkLevel("Hall", intGrid("Top", "0,0,0,0,0,0")) + `]}]`),
	"a/Hall.ldtkl": strings.Replace(ldtkLevel("Hall", intGrid("Top", "1,0,0,0,0,0")), "{", `{"fieldInstances":[{"__identifier":"Theme","__value":"damp"}],`, 1),
}

func TestLDtkProjects(t *testing.T) {
	t.Parallel()
	for _, s := range ldtkScenarios {
		s.run(t)
	}
}

func TestLevelsOfSeveralWorldsGetIDsOfTheirOwn(t *testing.T) {
	t.Parallel()
	var got []string
	for _, l := range must(must(tilemap.ReadUpload(twoWorlds.upload(), tilemap.Selection{}))(t).Match(cellar, tilemap.Mapping{}))(t).Levels {
		got = append(got, fmt.Sprintf("%s %q from %s", l.GetId(), l.GetTheme(), l.GetSource().GetMap()))
	}
	if want := `Day/Hall "" from Day/Hall; Night/Hall "damp" from Night/Hall; Night/Hall-2 "" from Night/Hall`; strings.Join(got, "; ") != want {
		t.Errorf("the levels are %q", got)
	}
}

func TestAProposalGoesByTheNames(t *testing.T) {
	t.Parallel()
	var entities []string
	for _, name := range []string{"Door", "StartFlag", "PlayerSpawn", "Bats", "OrcBoss", "Goal", "3D", "Sign"} {
		entities = append(entities, fmt.Sprintf(`{"__identifier":%q,"__grid":[0,0]}`, name))
	}
	upload := ldtkOf(ldtkLayer("Entities", "All", 3, 2, 16, `"entityInstances":[`+strings.Join(entities, ",")+"]"), intGrid("Top", "7,1,2,0,0,0")).upload()
	design := must(tilemap.ReadUpload(upload, tilemap.Selection{}))(t).Propose(tilemap.Mapping{
		Tiles: map[string]string{"Top:2": "LADDER"}, Entities: map[string]string{"Sign": "OLD_NPC"},
	})
	got := design.GetGenre()
	for _, tile := range design.GetTilesetPalette() {
		got += fmt.Sprintf(" %s:%t", tile.GetId(), tile.GetPassable())
	}
	for _, e := range design.GetEntities() {
		got += fmt.Sprintf(" %s:%s", e.GetId(), strings.TrimPrefix(e.GetKind().String(), "ENTITY_KIND_"))
	}
	const want = "platformer FLOOR:true DEEP_WATER:false MOSS:false LADDER:true OLD_NPC:NPC DOOR:PICKUP START_FLAG:PICKUP PLAYER_SPAWN:PLAYER BATS:ENEMY ORC_BOSS:BOSS"
	if got != want || design.GetTilesetPalette()[1].GetColor() != "#0000FF" || design.GetLevelHints().GetTileSize() != 16 {
		t.Errorf("the proposal is %s: %v", got, design)
	}
}
