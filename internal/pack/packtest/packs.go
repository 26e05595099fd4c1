package packtest

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/content"
)

var quickGoals = fstest.MapFS{"goals.json": {Data: []byte(`[
  {"id": "the-wick-is-a-gamble", "system": "run", "metric": "win", "min": 0.35, "max": 0.65, "seeds": 10}
]
`)}}

// Packs returns the bundled packs. In the short suite Emberfall has one quick goal in place of its
// own, which bots would play before each of the many times that tests publish it.
func Packs() map[string]fs.FS {
	packs := content.Packs()
	if testing.Short() {
		packs["emberfall"] = withQuickGoals{packs["emberfall"]}
	}
	return packs
}

type withQuickGoals struct{ fs.FS }

func (w withQuickGoals) Open(name string) (fs.File, error) {
	if quickGoals[name] != nil {
		return quickGoals.Open(name)
	}
	return w.FS.Open(name)
}
