package tilemap_test

import (
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/suite"
	"github.com/waystone-games/waystone/internal/tilemap"
)

// exportFirst writes a game's first level into a folder, and returns the name of its map if it has one.
func exportFirst(t *testing.T, game tilemap.Game, format pb.LevelFormat, dir string) (name string) {
	exported := must(game.Export(format, []string{game.Content.GetLevels().GetLevels()[0].GetId()}))(t)
	must(0, pack.WriteDir(dir, exported))(t)
	for file := range exported {
		if ext := filepath.Ext(file); ext == ".tmj" || ext == ".tmx" {
			name = file
		}
	}
	return name
}

func TestPhaserLoadsALevelAndCollidesWithItsWalls(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	game, dir := emberfall(t), t.TempDir()
	public := filepath.Join(dir, "public")
	exportFirst(t, game, asPhaser, dir)
	tmj := exportFirst(t, game, asTMJ, public)
	must(0, pack.WriteDir(public, pack.Files{
		"phaser.js": browsertest.NodeFile(t, "phaser/dist/phaser.min.js"), "index.html": must(os.ReadFile("testdata/phaser.html"))(t),
	}))(t)
	server := httptest.NewServer(http.FileServer(http.Dir(public)))
	t.Cleanup(server.Close)

	palette, l := game.Content.GetLevels().GetGdd().GetTilesetPalette(), game.Content.GetLevels().GetLevels()[0]
	start, want := l.GetSpawns()[0], fmt.Sprintf("%d frames;", len(palette))
	for _, way := range []struct {
		name string
		step image.Point
	}{{"up", image.Pt(0, -1)}, {"down", image.Pt(0, 1)}, {"left", image.Pt(-1, 0)}, {"right", image.Pt(1, 0)}} {
		at := image.Pt(int(start.GetX()), int(start.GetY()))
		for next := at; palette[l.GetTiles()[next.Y].GetTiles()[next.X]].GetPassable(); next = next.Add(way.step) {
			at = next
		}
		want += fmt.Sprintf(" %s %d,%d;", way.name, at.X, at.Y)
	}
	page := browsertest.New(t)
	for _, query := range []url.Values{{}, {"map": {tmj}}} {
		query.Set("entity", start.GetEntity())
		page.Go(server.URL + "/?" + query.Encode())
		if got := page.Text("output"); got != want {
			t.Errorf("with %v, got %s\nwant %s", query, got, want)
		}
	}
}

func TestTiledOpensAnExportAndSavesTheSameLevel(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("tiled"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs the Tiled editor")
	}
	set := emberfall(t).Content.GetLevels()
	tileGoal := slices.IndexFunc(set.GetLevels(), func(l *contentv1.Level) bool { return l.GetGoal().GetEntityId() == "" })
	odd := set.GetLevels()[(tileGoal+1)%len(set.GetLevels())]
	odd.Id, odd.Theme, odd.Spawns[0].Facing = `"a" <b> & c`, "two\nlines, 世界", contentv1.Facing_FACING_LEFT
	odd.Goal = &contentv1.LevelGoal{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY, EntityId: odd.Spawns[1].GetEntity()}
	for _, l := range []*contentv1.Level{set.GetLevels()[tileGoal], odd} {
		game, dir := checked(set.GetGdd(), l), t.TempDir()
		for format, savedAs := range map[pb.LevelFormat]string{asTMX: "json", asTMJ: "tmx"} {
			saved := filepath.Join(dir, "saved."+savedAs)
			tiled := exec.CommandContext(t.Context(), "tiled", "--export-map", savedAs, filepath.Join(dir, exportFirst(t, game, format, dir)), saved)
			tiled.Env = []string{"QT_QPA_PLATFORM=offscreen", "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LANG=C.UTF-8"}
			if out, err := tiled.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			wantSame(t, game, 0, filepath.Base(saved), must(os.ReadFile(saved))(t))
		}
	}
}
