package tilemap_test

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/tilemap"
)

func TestRealMapsHaveTheirKnownFigures(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		// levels has each one's size, the cells of its chosen layers, and its objects.
		levels string
		gidSum int
		notes  []string
	}{
		"rs-tiled/tiled_base64_gzip.tmx":          {levels: "100x100 161 +4;", gidSum: 5963},
		"rs-tiled/tiled_base64_zstandard.tmx":     {levels: "100x100 161 +4;", gidSum: 5963},
		"rs-tiled/tiled_base64_zlib_infinite.tmx": {levels: "48x48 2304 273 3 +4;", notes: []string{"from (-16, 0)", "tilesheet#2:"}},
		"dottiled/map-with-flippingflags.tmj":     {levels: "5x5 15 +2;", gidSum: 119, notes: []string{"11 cells were flipped", "2 objects were flipped"}},
		"ldtk/Typical_TopDown_example.ldtk":       {levels: "32x16 200 +8;16x16 90 +8;16x16 73 +5;"},
		"ldtk/SeparateLevelFiles.ldtk":            {levels: "15x15 18 +0;15x15 20 +0;15x15 13 +0;"},
	} {
		t.Run(path.Base(name), func(t *testing.T) {
			t.Parallel()
			project := must(tilemap.ReadFile(sample(t, name), "", tilemap.Selection{}))(t)
			result := must(project.Match(cellar, tilemap.Mapping{}))(t)
			var levels strings.Builder
			for _, l := range result.Levels {
				fmt.Fprintf(&levels, "%dx%d", l.GetSize().GetWidth(), l.GetSize().GetHeight())
				for _, layer := range l.Layers {
					if layer.Chosen {
						fmt.Fprintf(&levels, " %d", layer.Cells)
					}
				}
				fmt.Fprintf(&levels, " +%d;", l.Objects)
			}
			gidSum := 0
			for _, tile := range result.Tiles {
				_, id, _ := strings.Cut(tile.Key, ":")
				gidSum += (must(strconv.Atoi(id))(t) + 1) * tile.Count
			}
			if levels.String() != want.levels || want.gidSum != 0 && gidSum != want.gidSum {
				t.Errorf("the levels are %s, with a gid sum of %d", &levels, gidSum)
			}
			for _, note := range want.notes {
				if notes := fmt.Sprint(result.Levels[0].Notes); !strings.Contains(notes, note) {
					t.Errorf("want %q in %s", note, notes)
				}
			}
			checkProposal(t, project, tilemap.Mapping{})
		})
	}
}
