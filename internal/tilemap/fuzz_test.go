package tilemap_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/tilemap"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

// fuzzMaps changes one file of a scenario. That is refused with a cause, or gives levels that load.
func fuzzMaps(f *testing.F, scenarios []scenario, seeds func(text string) bool) {
	type slot struct {
		files files
		name  string
	}
	var slots []slot
	for _, s := range scenarios {
		for _, name := range slices.Sorted(maps.Keys(s.files)) {
			if seeds(s.files[name]) {
				f.Add(uint8(len(slots)), s.files[name])
				slots = append(slots, slot{s.files, name})
			}
		}
	}
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		at := slots[int(place)%len(slots)]
		upload := at.files.upload()
		upload[at.name] = []byte(text)
		if project, err := tilemap.ReadUpload(upload, tilemap.Selection{}); err == nil {
			checkProposal(t, project, tilemap.Mapping{})
		} else if mapfile.CauseOf(err) == "" {
			t.Errorf("no cause for %v", err)
		}
	})
}

func isXML(text string) bool { return strings.HasPrefix(text, "<") }

func FuzzTiledXML(f *testing.F) { fuzzMaps(f, tiledScenarios, isXML) }

func FuzzTiledJSON(f *testing.F) {
	fuzzMaps(f, tiledScenarios, func(text string) bool { return !isXML(text) })
}

func FuzzLDtk(f *testing.F) { fuzzMaps(f, ldtkScenarios, func(string) bool { return true }) }
