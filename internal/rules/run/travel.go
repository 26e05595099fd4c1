package run

import (
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const bossNode = "boss"

func (c *climber) chart() chart { return chart{c.acts[c.GetAct()-1], c.GetRooms(), c.GetExits()} }

func (c *climber) nodeOf(cell int32) string {
	m := c.chart()
	if cell == m.boss() {
		return bossNode
	}
	return "r" + strconv.Itoa(int(cell/m.GetColumns())) + "c" + strconv.Itoa(int(cell%m.GetColumns()))
}

// cellOf returns -1 for a room that the hero cannot walk to.
func (c *climber) cellOf(node string) int32 {
	for _, cell := range c.choices() {
		if c.nodeOf(cell) == node {
			return cell
		}
	}
	return -1
}

// node names the room last entered in this act.
func (c *climber) node() string {
	if route := c.GetRoute(); len(route) > 0 {
		return c.nodeOf(route[len(route)-1])
	}
	return "start"
}

// stream returns the current room's stream of a kind, from its beginning.
func (c *climber) stream(kind string) *dice.Stream {
	return dice.New(uint64(c.GetSeed()), kind+"/"+strconv.Itoa(int(c.GetAct()))+"/"+c.node())
}

func (c *climber) beginAct(number int32) {
	m := c.acts[number-1].draw(dice.New(uint64(c.GetSeed()), "map/"+strconv.Itoa(int(number))))
	c.Act, c.Rooms, c.Exits, c.Route = number, m.rooms, m.exits, nil
	c.logAct(m.act)
	c.open(pb.RunMode_RUN_MODE_MAP)
}

func (c *climber) open(mode pb.RunMode) {
	c.Mode = mode
	c.logRoom()
}

// choices returns the cells that a path leads to, whatever the taps would say.
func (c *climber) choices() (cells []int32) {
	if c.GetMode() != pb.RunMode_RUN_MODE_MAP {
		return nil
	}
	m := c.chart()
	if route := c.GetRoute(); len(route) > 0 {
		return m.next(route[len(route)-1])
	}
	for cell := range m.GetColumns() {
		if m.rooms[cell] != 0 {
			cells = append(cells, cell)
		}
	}
	return cells
}

var (
	errNoPath    = fault.New(pb.Reason_REASON_ROOM_NOT_REACHABLE, "no path leads to that room from here")
	errEmptyRoom = fault.New(pb.Reason_REASON_ROOM_EMPTY, "the draft has nothing to put in that room yet; add an encounter or an event for it")
)

func (c *climber) checkTravel(m move) error {
	if !slices.Contains(c.choices(), m.what) {
		return errNoPath
	}
	if c.turn.State.GetPreview() != nil && c.chart().empty(m.what) {
		return errEmptyRoom
	}
	if err := c.allowRoom(m.what); err != nil {
		return err
	}
	return c.tapTravel(m.what)
}

// empty reports whether the act has nothing for a room, which only an unfinished draft allows.
func (m chart) empty(cell int32) bool {
	if kind, fight := fightKinds[m.room(cell)]; fight {
		return !m.has(kind, cell/m.GetColumns())
	}
	return m.room(cell) == pb.RoomType_ROOM_TYPE_EVENT && len(m.events) == 0
}

var fightKinds = map[pb.RoomType]contentv1.FightKind{
	pb.RoomType_ROOM_TYPE_FIGHT: contentv1.FightKind_FIGHT_KIND_FIGHT,
	pb.RoomType_ROOM_TYPE_ELITE: contentv1.FightKind_FIGHT_KIND_ELITE,
	pb.RoomType_ROOM_TYPE_BOSS:  contentv1.FightKind_FIGHT_KIND_BOSS,
}

func (c *climber) travel(m move) {
	room := c.chart().room(m.what)
	c.Route, c.Floor = append(c.Route, m.what), c.GetFloor()+1
	c.logTravel(room)
	switch room {
	case pb.RoomType_ROOM_TYPE_REST:
		c.open(pb.RunMode_RUN_MODE_REST)
	case pb.RoomType_ROOM_TYPE_SHOP:
		c.openShop()
	case pb.RoomType_ROOM_TYPE_EVENT:
		c.openEvent()
	default:
		rng := c.stream("encounter")
		c.startFight(c.lurking(rng), rng)
	}
}

// lurking draws the encounter of the room last entered.
func (c *climber) lurking(rng *dice.Stream) *encounter {
	m, cell := c.chart(), c.GetRoute()[len(c.GetRoute())-1]
	kind, row := fightKinds[m.room(cell)], cell/m.GetColumns()
	return pickAmong(rng, m.encounters, func(e *encounter) bool { return e.fits(kind, row) && !c.off(e) })
}

// pickAmong picks evenly from the documents that qualify. With none, it gives nil and does not draw.
func pickAmong[D any](rng *dice.Stream, documents []*D, qualifies func(*D) bool) *D {
	i := dice.Weighted(rng, documents, func(d *D) int64 {
		if qualifies(d) {
			return 1
		}
		return 0
	})
	if i < 0 {
		return nil
	}
	return documents[i]
}

func (c *climber) checkProceed(move) error {
	switch c.GetMode() {
	case pb.RunMode_RUN_MODE_REWARD, pb.RunMode_RUN_MODE_REST, pb.RunMode_RUN_MODE_SHOP:
		return nil
	case pb.RunMode_RUN_MODE_EVENT:
		for i := range c.events[c.GetEvent()].options {
			if c.checkOption(move{what: int32(i)}) == nil {
				return errWrongMode
			}
		}
		return nil
	default:
		return errWrongMode
	}
}

func (c *climber) proceed(move) {
	endsAct := c.GetReward().GetEndsAct()
	c.Reward, c.Shop, c.Event, c.Option, c.Rested = nil, nil, "", nil, false
	if endsAct {
		c.beginAct(c.GetAct() + 1)
	} else {
		c.open(pb.RunMode_RUN_MODE_MAP)
	}
}
