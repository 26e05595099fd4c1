package level

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/suite"
)

var designs = flag.Uint64("designs", 2000, "how many random designs to generate levels for")

const (
	richPalette = "GRASS #WALL PATH #WATER #TREE FLOWER #CRATE SPIKE LADDER #BRICK"
	barePalette = "FLOOR #WALL"
)

var (
	themes = []string{"crypt", "caves", "dark forest", "island", "old town", "arena"}
	genres = []string{"platformer", "action-platformer", "top-down-adventure", "top-down-rpg", "dungeon-crawler", "twin-stick-shooter", "shoot-em-up", "beat-em-up", "puzzle"}
)

// testDesign takes the ids of its tiles, with "#" before each impassable one.
func testDesign(genre string, width, height int32, palette string) *contentv1.GameDesign {
	gdd := &contentv1.GameDesign{Genre: genre, LevelHints: &contentv1.LevelHints{Size: &contentv1.HintedSize{Width: width, Height: height}, Themes: themes}}
	for word := range strings.FieldsSeq(palette) {
		id, solid := strings.CutPrefix(word, "#")
		gdd.TilesetPalette = append(gdd.TilesetPalette, &contentv1.PaletteTile{Id: id, Passable: !solid})
	}
	gdd.Entities = entities(1, 2, 1, 1, 1, 1)
	return gdd
}

// entities takes how many there are of each kind, from the player to the projectile.
func entities(counts ...int64) (all []*contentv1.Entity) {
	for i, count := range counts {
		kind := contentv1.EntityKind(i + 1)
		for n := range count {
			all = append(all, &contentv1.Entity{Id: fmt.Sprint(strings.TrimPrefix(kind.String(), "ENTITY_KIND_"), "_", n), Kind: kind})
		}
	}
	return all
}

func generated(tb testing.TB, d *Design, seed uint64, place int) *contentv1.Level {
	tb.Helper()
	l, err := d.Generate(seed, place)
	if err != nil {
		tb.Fatalf("seed %d, level %d: %v\n%v", seed, place, err, d.GameDesign)
	}
	return l
}

func randomDesign(rng *dice.Stream) *contentv1.GameDesign {
	side := func() int32 {
		return int32([]int64{8, 40, rng.Between(8, 12), rng.Between(8, 40), rng.Between(8, 40)}[rng.Pick(5)])
	}
	genre, palettes := genres[rng.Pick(2+7*rng.Pick(2))], []string{richPalette, barePalette, "#ROCK SPIKE", "#WATER LADDER SKY", "SPACE STAR"}
	if strings.HasSuffix(genre, "platformer") {
		palettes = palettes[:4]
	}
	gdd := testDesign(genre, side(), side(), palettes[rng.Pick(int64(len(palettes)))])
	gdd.Entities = entities(1, rng.Pick(4), rng.Pick(3), rng.Pick(3), rng.Pick(3), rng.Pick(2))
	jump := func() int32 { return int32([]int64{1, 4, rng.Between(1, 12)}[rng.Pick(3)]) }
	gdd.LevelHints.JumpHeight, gdd.LevelHints.JumpWidth = jump(), jump()
	gdd.LevelHints.Themes = append(slices.Clone(themes), "", "the back of beyond")
	return gdd
}

func TestAnyDesignGeneratesAFlawlessLevel(t *testing.T) {
	t.Parallel()
	for seed := range suite.Size(300, *designs) {
		rng := dice.New(seed, "design")
		d := NewDesign(randomDesign(rng))
		place := int(rng.Pick(int64(d.Count())))
		if fault := faultOf(d, generated(t, d, seed, place), place); fault != "" {
			t.Fatalf("seed %d, level %d: %s\n%v", seed, place, fault, d.GameDesign)
		}
	}
}

// faultOf holds a level to the rules, and to all that the generator promises beyond them.
func faultOf(d *Design, l *contentv1.Level, place int) string {
	s := d.survey(l, place, allSound)
	for _, f := range s.findings {
		if f.rule != warnEnemyCount || len(d.ids(enemy))+len(d.ids(boss)) > 0 {
			return f.message
		}
	}
	start, goal := s.placed[0].cell, at(int(l.GetGoal().GetX()), int(l.GetGoal().GetY()))
	moves, spawned := plainMoves(s.grid, start), map[string]bool{}
	for _, p := range s.placed {
		if spawned[p.entity] = true; p.entity == l.GetGoal().GetEntityId() {
			goal = p.cell
		}
		if (p.kind == enemy || p.kind == boss) && (moves[p.cell] <= 3 || apart(p.cell, start) <= 3) {
			return "an enemy is beside the player"
		}
	}
	for id, kind := range d.kinds {
		if (kind == npc || kind == pickup) && !spawned[id] || kind == contentv1.EntityKind_ENTITY_KIND_PROJECTILE && spawned[id] {
			return id + " is wrongly there, or not"
		}
	}
	if 2*moves[goal] < slices.Max(slices.Collect(maps.Values(moves))) {
		return "the goal is near"
	}
	for c := range moves {
		if !d.Platformer() && !s.wide[s.grid.index(c)] {
			return fmt.Sprint("the way is narrow at ", c)
		}
	}
	for _, platform := range s.grid.platforms() {
		if d.Platformer() && !slices.ContainsFunc(platform, func(c cell) bool { return moves[shift(c, 0, -1)] > 0 || shift(c, 0, -1) == start }) {
			return fmt.Sprint("nobody can stand at ", platform[0])
		}
	}
	return ""
}

func TestACrowdFillsWhatRoomThereIs(t *testing.T) {
	t.Parallel()
	for _, genre := range []string{"platformer", "puzzle"} {
		gdd := testDesign(genre, 8, 8, barePalette)
		gdd.Entities = entities(1, 1, 1, 200, 200)
		d := NewDesign(gdd)
		l := generated(t, d, 1, 0)
		if _, room := d.Reach(l); len(l.GetSpawns()) < room-1 {
			t.Errorf("%s: %d spawns in %d cells", genre, len(l.GetSpawns()), room)
		}
	}
}

func TestSeedsGiveDifferentTiles(t *testing.T) {
	t.Parallel()
	all := []*contentv1.GameDesign{testDesign("puzzle", 16, 12, barePalette), testDesign("puzzle", 16, 12, richPalette), testDesign("shoot-em-up", 16, 12, "SPACE STAR")}
	for _, jump := range [][2]int32{{4, 4}, {1, 1}, {1, 4}, {2, 1}, {4, 1}} {
		gdd := testDesign("platformer", 16, 12, barePalette)
		gdd.LevelHints.JumpHeight, gdd.LevelHints.JumpWidth, all = jump[0], jump[1], append(all, gdd)
	}
	for _, gdd := range all {
		for place, theme := range themes {
			seen := map[string]bool{}
			for seed := range uint64(100) {
				seen[fmt.Sprint(generated(t, NewDesign(gdd), seed, place).GetTiles())] = true
			}
			if len(seen) < 97 {
				t.Errorf("%s, %s, %d tiles, jump %d: only %d of 100 differ", gdd.GetGenre(), theme, len(gdd.GetTilesetPalette()), gdd.GetLevelHints().GetJumpHeight(), len(seen))
			}
		}
	}
}

func TestAddingALevelLeavesTheOthersAlone(t *testing.T) {
	t.Parallel()
	fewer := testDesign("dungeon-crawler", 20, 15, richPalette)
	fewer.LevelHints.Themes = themes[:2]
	for place := range 2 {
		before, after := generated(t, NewDesign(fewer), 9, place), generated(t, NewDesign(testDesign("dungeon-crawler", 20, 15, richPalette)), 9, place)
		if !proto.Equal(before, after) || before.GetId() != fmt.Sprint("1-", place+1) {
			t.Errorf("level %s has changed", before.GetId())
		}
	}
}

// Studios keep seeds in place of levels. If this fails, so do their games.
func TestASeedAlwaysGivesTheSameLevels(t *testing.T) {
	t.Parallel()
	sum := sha256.New()
	for seed := range uint64(200) {
		data, err := proto.MarshalOptions{Deterministic: true}.Marshal(generated(t, NewDesign(randomDesign(dice.New(seed, "design"))), seed, int(seed%8)))
		if err != nil {
			t.Fatal(err)
		}
		sum.Write(data)
	}
	if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != "24cfe2795b802c5b" {
		t.Errorf("the levels hash to %s", got)
	}
}

func TestAThemeChoosesTheStyle(t *testing.T) {
	t.Parallel()
	for theme, want := range map[string]style{"Forest Temple": halls, "temple forest": wilds, "ice-caves": caves, "dark urban street": town, "magical island": shore} {
		gdd := testDesign("twin-stick-shooter", 8, 8, barePalette)
		if gdd.LevelHints.Themes = []string{theme}; NewDesign(gdd).styleOf(0) != want {
			t.Errorf("%q is of the style %d, want %d", theme, NewDesign(gdd).styleOf(0), want)
		}
	}
}

func TestADesignThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	for want, gdd := range map[string]*contentv1.GameDesign{
		"no passable tile":   testDesign("puzzle", 16, 12, "#WALL #ROCK"),
		"no impassable tile": testDesign("platformer", 16, 12, "SKY CLOUD"),
	} {
		if _, err := NewDesign(gdd).GenerateAll(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkGenerate includes the check of each level, and goes through the styles in turn.
func BenchmarkGenerate(b *testing.B) {
	for _, genre := range []string{"top-down-rpg", "platformer"} {
		b.Run(genre, func(b *testing.B) {
			d := NewDesign(testDesign(genre, 40, 40, richPalette))
			for seed := 0; b.Loop(); seed++ {
				generated(b, d, uint64(seed), seed%len(themes))
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "levels/s")
		})
	}
}
