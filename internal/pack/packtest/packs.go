package packtest

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/content"
)

var quickGoals = fstest.MapFS{"goals.json": {Data: []byte(`[
  {"id": "winnable", "system": "run", "metric": "win", "min": 0.35, "max": 0.8, "seeds": 10}
]
`)}}

// Packs returns the bundled packs. In the short suite Emberfall and Nightlarder have one quick goal
// in place of their own, which bots would play before each of the many times that tests publish them.
func Packs() map[string]fs.FS {
	packs := content.Packs()
	if testing.Short() {
		for _, id := range []string{"emberfall", "nightlarder"} {
			packs[id] = withQuickGoals{packs[id]}
		}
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
