package play

import (
	"fmt"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// rowsInView fit a window. A taller map opens on its first choice, even without script.
const rowsInView = 9

type roomSign struct {
	glyph         glyph
	name, meaning string
}

// roomSigns is indexed by RoomType.
var roomSigns = []roomSign{
	{},
	{glyphSword, "Fight", "Gold and a card"},
	{glyphHorns, "Elite", "A hard fight, and a relic"},
	{glyphUnknown, "Event", "A choice to make"},
	{glyphCoin, "Shop", "Cards, relics, a removal"},
	{glyphFire, "Rest", "Heal, or upgrade a card"},
	{glyphCrown, "Boss", "The end of the act"},
}

// A runChart lays a map out on a grid of unit cells.
type runChart struct {
	*pb.RunMap
	// grid has the top row first, and nil where there is no room. The boss has a row of one cell.
	grid  [][]*pb.MapRoom
	rooms map[string]*pb.MapRoom
	// ahead has the rooms that paths still lead to.
	ahead map[string]bool
	here  string
}

func chartOf(m *pb.RunMap) runChart {
	c := runChart{RunMap: m, grid: [][]*pb.MapRoom{{nil}}, rooms: map[string]*pb.MapRoom{}, ahead: map[string]bool{}}
	for range m.GetRows() {
		c.grid = append(c.grid, make([]*pb.MapRoom, m.GetColumns()))
	}
	if route := m.GetRoute(); len(route) > 0 {
		c.here = route[len(route)-1]
	}
	for _, room := range m.GetRooms() { // They come from the bottom up.
		id, row := room.GetId(), c.grid[m.GetRows()-room.GetRow()]
		c.rooms[id], row[min(int(room.GetColumn()), len(row)-1)] = room, room
		if c.here == "" {
			c.ahead[id] = true
		}
		if c.ahead[id] || id == c.here {
			for _, next := range room.GetNext() {
				c.ahead[next] = true
			}
		}
	}
	return c
}

func (c runChart) viewBox() string { return fmt.Sprintf("0 0 %d %d", c.GetColumns(), len(c.grid)) }

func (c runChart) centre(room *pb.MapRoom) (x, y float64) {
	if room.GetRow() == c.GetRows() {
		return float64(c.GetColumns()) / 2, 0.5
	}
	return float64(room.GetColumn()) + 0.5, float64(c.GetRows()-room.GetRow()) + 0.5
}

func (c runChart) path(from *pb.MapRoom, to string) string {
	x1, y1 := c.centre(from)
	x2, y2 := c.centre(c.rooms[to])
	return fmt.Sprintf("M%g %gL%g %g", x1, y1, x2, y2)
}

// state names a room's class in the stylesheet.
func (c runChart) state(id string) string {
	switch {
	case id == c.here:
		return "here"
	case slices.Contains(c.GetRoute(), id):
		return "walked"
	case c.ahead[id]:
		return "ahead"
	}
	return "missed"
}

func (c runChart) pathState(from, to string) string {
	switch {
	case slices.Contains(c.GetRoute(), from) && slices.Contains(c.GetRoute(), to):
		return "walked"
	case from == c.here:
		return "open"
	case c.ahead[from]:
		return "ahead"
	}
	return "missed"
}

// label says what the drawing shows of a room.
func (c runChart) label(room *pb.MapRoom) string {
	label := fmt.Sprintf("%s, row %d, column %d", roomSigns[room.GetType()].name, room.GetRow()+1, room.GetColumn()+1)
	if room.GetId() == c.here {
		return label + ". You are here"
	}
	var next []string
	for _, id := range room.GetNext() {
		next = append(next, roomSigns[c.rooms[id].GetType()].name)
	}
	if len(next) == 0 {
		return label
	}
	return label + ". Leads to: " + list(next)
}
