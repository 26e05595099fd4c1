// Package level checks and generates tile levels. The server does not play them: clients fetch
// them, and so the system keeps no state.
package level

import (
	"fmt"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The system's collections.
const (
	Designs  = "levels/gdd"
	Levels   = "levels/levels"
	Dialogue = "levels/npc-dialogue"
)

// MaxSide is the most columns or rows that a level may have.
const MaxSide = 512

// System is tile levels.
var System = engine.System{Name: "levels", Compile: compile, Checks: &checks}

type part struct {
	*contentv1.LevelSet
	design *Design
}

func compile(pack *contentv1.Pack) engine.Part {
	if pack.GetLevels() == nil {
		return nil
	}
	return part{pack.GetLevels(), NewDesign(pack.GetLevels().GetGdd())}
}

func (p part) Summary() []engine.Fact {
	return []engine.Fact{
		{Label: "Genre", Value: p.design.GetGenre()},
		{Label: "Design", Value: words.Count(len(p.design.GetTilesetPalette()), "tile") + ", " + strconv.Itoa(len(p.design.GetEntities())) + " entities"},
		{Label: "Levels", Value: strconv.Itoa(len(p.GetLevels()))},
	}
}

func (p part) Figures() []engine.Table {
	table := engine.Table{Title: "Levels", Header: []string{"Level", "Theme", "Size", "Spawns", "Reachable cells"}}
	for _, l := range p.GetLevels() {
		size := fmt.Sprintf("%d × %d", l.GetSize().GetWidth(), l.GetSize().GetHeight())
		_, count := p.design.Reach(l)
		table.Add(l.GetId(), l.GetTheme(), size, len(l.GetSpawns()), count)
	}
	return []engine.Table{table}
}

// Pick returns the levels with some ids, in that order, or all of them if no id is given.
func Pick(levels []*contentv1.Level, ids []string) ([]*contentv1.Level, error) {
	if len(ids) == 0 {
		return levels, nil
	}
	byID := engine.Index(levels, func(l *contentv1.Level) *contentv1.Level { return l })
	for _, id := range ids {
		if byID[id] == nil {
			return nil, fault.New(pb.Reason_REASON_LEVEL_NOT_FOUND, `no level has the id "{id}"`, "id", id)
		}
	}
	return engine.Link(byID, ids), nil
}
