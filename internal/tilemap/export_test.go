package tilemap_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/proptest"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/tilemap"
)

const (
	asPhaser = pb.LevelFormat_LEVEL_FORMAT_PHASER
	asTMJ    = pb.LevelFormat_LEVEL_FORMAT_TMJ
	asTMX    = pb.LevelFormat_LEVEL_FORMAT_TMX
)

func emberfall(t *testing.T) tilemap.Game { return gameOf(pack.Read(packtest.Bundled(t, "emberfall"))) }

func parsed(t fataler, text []byte) (value map[string]any) {
	must(0, json.Unmarshal(text, &value))(t)
	return value
}

// wantSame imports a map, and wants the game's level in some place, apart from its source.
func wantSame(t fataler, game tilemap.Game, place int, name string, data []byte) {
	t.Helper()
	project := must(tilemap.ReadUpload(map[string][]byte{name: data}, tilemap.Selection{}))(t)
	back := must(project.Match(level.NewDesign(game.Content.GetLevels().GetGdd()), tilemap.Mapping{}))(t).Levels[0]
	got, want := parsed(t, back.Document.Compact()), parsed(t, game.Source.In(level.Levels)[place].JSON)
	delete(got, "source")
	if want["spawns"] == nil {
		want["spawns"] = []any{}
	}
	if !reflect.DeepEqual(got, want) || len(back.Notes) != 1 || back.Notes[0].Code != "images" {
		t.Fatalf("%s came back as\n%v\nand not\n%v\nwith %v", name, got, want, back.Notes)
	}
}

func wantRoundTrip(t fataler, game tilemap.Game) {
	t.Helper()
	for _, format := range []pb.LevelFormat{asTMJ, asTMX} {
		for place, l := range game.Content.GetLevels().GetLevels() {
			exported := must(game.Export(format, []string{l.GetId()}))(t)
			if delete(exported, "tileset.png"); len(exported) != 1 {
				t.Fatalf("there are %d maps", len(exported))
			}
			for name, data := range exported {
				wantSame(t, game, place, name, data)
			}
		}
	}
}

func oddText(least, most int) *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune("aZ1 -_./\\:<>&\"'\t\r\né世🦇\u2028")), least, most, -1)
}

func anyDesign(t *rapid.T) *contentv1.GameDesign {
	ids := func(least, most int) []string {
		id := rapid.OneOf(rapid.StringMatching(`[A-Z][A-Z0-9_]{0,8}`), rapid.SampledFrom([]string{"GOAL", "LADDER", "FLOOR"}))
		return rapid.SliceOfNDistinct(id, least, most, rapid.ID).Draw(t, "ids")
	}
	side := rapid.Int32Range(8, 40)
	design := &contentv1.GameDesign{
		Title: "Any", Genre: rapid.SampledFrom([]string{"platformer", "top-down-rpg", "puzzle"}).Draw(t, "genre"),
		LevelHints: &contentv1.LevelHints{
			Size:     &contentv1.HintedSize{Width: side.Draw(t, "width"), Height: side.Draw(t, "height")},
			TileSize: rapid.Int32Range(1, 256).Draw(t, "tile size"), Themes: rapid.SliceOfN(oddText(0, 200), 0, 2).Draw(t, "themes"),
		},
	}
	for i, id := range ids(2, 12) {
		passable := i == 0 || i > 1 && rapid.Bool().Draw(t, "passable")
		design.TilesetPalette = append(design.TilesetPalette, &contentv1.PaletteTile{Id: id, Color: "#336699", Passable: passable})
	}
	design.TilesetPalette = rapid.Permutation(design.TilesetPalette).Draw(t, "palette")
	for i, id := range ids(1, 6) {
		design.Entities = append(design.Entities, &contentv1.Entity{Id: id, Kind: contentv1.EntityKind(i + 1)})
	}
	return design
}

func anyLevel(t *rapid.T, design *contentv1.GameDesign) *contentv1.Level {
	width, height := rapid.Int32Range(1, 20).Draw(t, "width"), rapid.Int32Range(1, 20).Draw(t, "height")
	l := &contentv1.Level{Id: oddText(1, 64).Draw(t, "id"), Theme: oddText(0, 200).Draw(t, "theme"), Size: &contentv1.LevelSize{Width: width, Height: height}}
	for range height {
		tiles := rapid.SliceOfN(rapid.Int32Range(0, int32(len(design.TilesetPalette)-1)), int(width), int(width))
		l.Tiles = append(l.Tiles, &contentv1.TileRow{Tiles: tiles.Draw(t, "row")})
	}
	x, y, entity := rapid.Int32Range(0, width-1), rapid.Int32Range(0, height-1), rapid.SampledFrom(design.Entities)
	for range rapid.IntRange(0, 8).Draw(t, "spawns") {
		facing := contentv1.Facing(rapid.Int32Range(0, 4).Draw(t, "facing"))
		l.Spawns = append(l.Spawns, &contentv1.Spawn{Entity: entity.Draw(t, "entity").GetId(), X: x.Draw(t, "x"), Y: y.Draw(t, "y"), Facing: facing})
	}
	l.Goal = rapid.SampledFrom([]*contentv1.LevelGoal{
		nil,
		{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_TILE, X: new(x.Draw(t, "x")), Y: new(y.Draw(t, "y"))},
		{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY, EntityId: entity.Draw(t, "entity").GetId()},
	}).Draw(t, "goal")
	return l
}

func TestAnyLevelComesBackFromTiled(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(t *rapid.T) {
		design := anyDesign(t)
		wantRoundTrip(t, checked(design, anyLevel(t, design)))
	})
}

func TestGeneratedLevelsComeBackFromTiled(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(t *rapid.T) {
		design := anyDesign(t)
		for _, tile := range design.TilesetPalette {
			tile.Climbable = new(false)
		}
		wantRoundTrip(t, checked(design, must(level.NewDesign(design).GenerateAll(rapid.Uint64().Draw(t, "seed")))(t)...))
	})
}

func TestRealGamesComeBackFromTiled(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"dragon-brawl", "island-quest", "dungeon-knight"} {
		wantRoundTrip(t, gameOf(must(levelfile.Files{Levels: sample(t, "game-exa/"+name+".json")}.Read())(t)))
	}
}

func TestAnExportedMapProposesItsOwnDesign(t *testing.T) {
	t.Parallel()
	game := emberfall(t)
	gdd, first := game.Content.GetLevels().GetGdd(), game.Content.GetLevels().GetLevels()[0]
	project := must(tilemap.ReadUpload(must(game.Export(asTMX, []string{first.GetId()}))(t), tilemap.Selection{}))(t)
	proposal := project.Propose(tilemap.Mapping{})
	samePalette := slices.EqualFunc(proposal.GetTilesetPalette(), gdd.GetTilesetPalette(), func(a, b *contentv1.PaletteTile) bool { return proto.Equal(a, b) })
	back := must(project.Match(level.NewDesign(proposal), tilemap.Mapping{}))(t).Levels[0]
	if found := checked(proposal, back.Level).Diagnostics; !samePalette || proposal.GetGenre() != gdd.GetGenre() || len(found) > 0 {
		t.Errorf("the proposal is %v, with %v", proposal, found)
	}
}

// changed is Emberfall with one replacement in a file of its levels.
func changed(t *testing.T, name, from, to string) tilemap.Game {
	fsys := packtest.Bundled(t, "emberfall")
	file := fsys["levels/"+name]
	if !bytes.Contains(file.Data, []byte(from)) {
		t.Fatalf("%s has no %s", name, from)
	}
	file.Data = bytes.Replace(file.Data, []byte(from), []byte(to), 1)
	return gameOf(pack.Read(fsys))
}

func TestAStudiosOwnKeysComeBackFromTiled(t *testing.T) {
	t.Parallel()
	wantRoundTrip(t, changed(t, "levels.json", `"size"`, `"music": {"loop": 1.5, "notes": "`+strings.Repeat(`<la>\n`, 100)+`"}, "size"`))
	wantRoundTrip(t, changed(t, "levels.json", `"entity"`, `"patrol": [[1, 2], null], "entity"`))
	wantRoundTrip(t, changed(t, "levels.json", `"kind"`, `"next": "1-2", "kind"`))
}

func TestPhaserGetsTheDocumentsAndAPicture(t *testing.T) {
	t.Parallel()
	exported := must(changed(t, "levels.json", `"size"`, `"music": {"loop": 1.50}, "size"`).Export(asPhaser, nil))(t)
	if !bytes.Contains(exported["public/data/levels.json"], []byte(`"music": {"loop": 1.50}`)) {
		t.Error("the author's own key is gone")
	}
	game := changed(t, "npc-dialogue.json", "[", `[{"de": "Hallo", "en": "Hello"},`)
	exported = must(game.Export(asPhaser, nil))(t)
	if lines := string(exported["public/data/npc-dialogue.json"]); !strings.Contains(lines, `"Hello",`) || strings.Contains(lines, "Hallo") {
		t.Errorf("the lines are %s", lines)
	}
	design := level.NewDesign(game.Content.GetLevels().GetGdd())
	side, palette := int(design.GetLevelHints().GetTileSize()), design.GetTilesetPalette()
	if tileset := parsed(t, exported["public/data/tileset.json"]); fmt.Sprint(tileset["impassable"], tileset["tileSize"]) != fmt.Sprint(design.Impassable(), side) {
		t.Errorf("the tileset is %v", tileset)
	}
	picture := must(png.Decode(bytes.NewReader(exported["public/assets/tileset.png"])))(t)
	if size := picture.Bounds().Size(); size.X != side*len(palette) || size.Y != side {
		t.Fatalf("the picture is %v", size)
	}
	for x := range picture.Bounds().Dx() {
		r, g, b, _ := picture.At(x, x%side).RGBA()
		if got := fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8); !strings.EqualFold(got, palette[x/side].GetColor()) {
			t.Fatalf("column %d is %s", x, got)
		}
	}
	if lines := must(checked(design.GameDesign, game.Content.GetLevels().GetLevels()...).Export(asPhaser, nil))(t)["public/data/npc-dialogue.json"]; string(lines) != "{}\n" {
		t.Errorf("with no lines, the file is %q", lines)
	}
}

func TestAnyIDGivesASafeFileName(t *testing.T) {
	t.Parallel()
	set := emberfall(t).Content.GetLevels()
	var levels []*contentv1.Level
	for _, id := range []string{"1-1", "../../up", "Hall", "hall", "hall?", "CON", "...", "森", strings.Repeat("🦇𠀀", 32)} {
		l := proto.CloneOf(set.GetLevels()[0])
		l.Id, levels = id, append(levels, l)
	}
	var names []string
	for name := range maps.Keys(must(checked(set.GetGdd(), levels...).Export(asTMJ, nil))(t)) {
		names = append(names, strings.TrimSuffix(name, path.Ext(name)))
	}
	slices.Sort(names)
	if got, want := strings.Join(names, " "), "1-1 Hall hall~2 hall~3 level level-CON tileset up 森 "+strings.Repeat("𠀀-", 24); got != want {
		t.Errorf("the names are %s", got)
	}
}

func TestWhatCannotBeExportedIsRefused(t *testing.T) {
	t.Parallel()
	for want, game := range map[string]tilemap.Game{
		"1 long":            changed(t, "levels.json", `"tiles": [`, `"tiles": [[0],`),
		"spawn":             changed(t, "levels.json", `"entity": "`, `"entity": "NO_`),
		"door":              changed(t, "levels.json", `"kind": "tile"`, `"kind": "door"`),
		"control character": changed(t, "levels.json", `"theme": "`, `"theme": "\u0007`),
		"no level":          checked(emberfall(t).Content.GetLevels().GetGdd()),
	} {
		if _, err := game.Export(asTMX, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
