package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// A chart is the map of one act. Cells are numbered row by row from the bottom left, and the
// boss has the number after the last.
type chart struct {
	*act
	// rooms and exits are as [statev1.Run] stores them.
	rooms, exits []byte
}

// leads reports whether a path goes from a cell to the row above, so many columns to the right.
func (m chart) leads(cell, step int32) bool { return m.exits[cell]&(1<<(step+1)) != 0 }

func (m chart) boss() int32 { return m.GetRows() * m.GetColumns() }

func (m chart) room(cell int32) pb.RoomType {
	if cell == m.boss() {
		return pb.RoomType_ROOM_TYPE_BOSS
	}
	return pb.RoomType(m.rooms[cell])
}

// next returns the cells that one leads to, from left to right.
func (m chart) next(cell int32) (cells []int32) {
	switch {
	case cell == m.boss():
		return nil
	case cell >= m.boss()-m.GetColumns():
		return []int32{m.boss()}
	}
	for step := int32(-1); step <= 1; step++ {
		if m.leads(cell, step) {
			cells = append(cells, cell+m.GetColumns()+step)
		}
	}
	return cells
}

func (a *act) draw(rng *dice.Stream) chart {
	size := a.GetRows() * a.GetColumns()
	cells := make([]byte, 2*size)
	m := chart{a, cells[:size:size], cells[size:]}
	m.layPaths(rng)
	for cell := a.GetColumns(); cell < size; cell++ {
		if m.rooms[cell] != 0 {
			m.rooms[cell] = byte(m.pickType(rng, cell))
		}
	}
	return m
}

// layPaths marks each room as a fight, for now.
func (m chart) layPaths(rng *dice.Stream) {
	width := m.GetColumns()
	var first int32
	for path := range m.GetPaths() {
		var cell int32
		if path != 1 {
			cell = int32(rng.Pick(int64(width)))
		} else if cell = int32(rng.Pick(int64(width) - 1)); cell >= first {
			cell++
		}
		if path == 0 {
			first = cell
		}
		for m.rooms[cell] = byte(pb.RoomType_ROOM_TYPE_FIGHT); cell+width < m.boss(); m.rooms[cell] = byte(pb.RoomType_ROOM_TYPE_FIGHT) {
			steps := make([]int32, 0, 3)
			for step := int32(-1); step <= 1; step++ {
				if column := cell%width + step; column >= 0 && column < width && (step == 0 || !m.leads(cell+step, -step)) {
					steps = append(steps, step)
				}
			}
			step := steps[rng.Pick(int64(len(steps)))]
			m.exits[cell] |= 1 << (step + 1)
			cell += width + step
		}
	}
}

// restRow reports whether every room of a row is a rest.
func (a *act) restRow(row int32) bool { return a.GetRestBeforeBoss() && row == a.GetRows()-1 }

func (a *act) has(kind contentv1.FightKind, row int32) bool {
	return slices.ContainsFunc(a.encounters, func(e *encounter) bool { return e.fits(kind, row) })
}

// pickType decides a room above the first row, once those below it and to its left are decided.
func (m chart) pickType(rng *dice.Stream, cell int32) pb.RoomType {
	const fight, elite, event, shop, rest = pb.RoomType_ROOM_TYPE_FIGHT, pb.RoomType_ROOM_TYPE_ELITE, pb.RoomType_ROOM_TYPE_EVENT, pb.RoomType_ROOM_TYPE_SHOP, pb.RoomType_ROOM_TYPE_REST
	width, row := m.GetColumns(), cell/m.GetColumns()
	if m.restRow(row) {
		return rest
	}
	w := m.GetWeights()
	weights := [...]int32{fight: w.GetFight(), elite: w.GetElite(), event: w.GetEvent(), shop: w.GetShop(), rest: w.GetRest()}
	if row < m.GetEliteFrom() || !m.has(contentv1.FightKind_FIGHT_KIND_ELITE, row) {
		weights[elite] = 0
	}
	if row < m.GetRestFrom() || m.restRow(row+1) {
		weights[rest] = 0
	}
	if len(m.events) == 0 {
		weights[event] = 0
	}
	for step := int32(-1); step <= 1; step++ {
		parent := cell - width - step
		if column := cell%width - step; column < 0 || column >= width || !m.leads(parent, step) {
			continue
		}
		if below := m.room(parent); below != fight && below != event {
			weights[below] = 0
		}
		for left := int32(-1); left < step; left++ {
			if m.leads(parent, left) && m.room(parent+width+left) != fight {
				weights[m.room(parent+width+left)] = 0
			}
		}
	}
	return max(fight, pb.RoomType(dice.Weighted(rng, weights[:], func(w int32) int64 { return int64(w) })))
}
