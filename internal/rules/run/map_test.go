package run_test

import (
	"fmt"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func TestEveryMapKeepsItsInvariants(t *testing.T) {
	rng := dice.New(1, "maps")
	for rows := int32(2); rows <= 20; rows++ {
		for columns := int32(2); columns <= 9; columns++ {
			sound := pack.Decode(world{"run_acts": doc("act", `"rows": 2`)}.source())
			for paths := int32(1); paths <= 8; paths++ {
				weight := func() int32 { return int32(rng.Pick(4) * rng.Pick(30)) }
				a, p := sound.GetRun().GetRunActs()[0], proto.CloneOf(sound)
				a.Rows, a.Columns, a.Paths, a.EliteFrom, a.RestFrom, a.RestBeforeBoss = rows, columns, paths, int32(rng.Pick(21)), int32(rng.Pick(21)), rng.Pick(2) == 0
				a.Weights = &contentv1.RoomWeights{Fight: weight(), Elite: weight(), Event: weight(), Shop: weight(), Rest: weight()}
				eliteRows := &contentv1.Range{Min: int32(rng.Pick(10)), Max: int32(10 + rng.Pick(10))}
				if p.Run.RunActs[0], p.Run.RunEncounters[1].Rows, p.Run.Settings.Seed = a, eliteRows, 0; rng.Pick(4) == 0 {
					p.Run.RunEvents = nil
				}
				content := rules.Compile(p)
				for range max(2, *seeds/200) {
					turn := &engine.Turn{State: new(statev1.Character), Seed: rng.Next()}
					turn.Adopt(content)
					view, _ := run.View(turn, true)
					if problem := mapProblem(view.GetMap(), a, eliteRows, len(p.GetRun().GetRunEvents()) > 0); problem != "" {
						t.Fatalf("%s, in %v of %v", problem, view.GetMap(), a)
					}
				}
			}
		}
	}
}

func mapProblem(m *pb.RunMap, a *contentv1.RunAct, eliteRows *contentv1.Range, events bool) string {
	rooms, entered := map[string]*pb.MapRoom{}, map[string]bool{}
	for _, room := range m.GetRooms() {
		rooms[room.GetId()] = room
	}
	top := a.GetRows() - 1
	forced := func(row int32) bool { return a.GetRestBeforeBoss() && row == top }
	if len(m.GetChoices()) < int(min(a.GetPaths(), 2)) {
		return "too few first rooms"
	}
	for _, room := range m.GetRooms() {
		row, kind := room.GetRow(), words.Enum(room.GetType())
		switch {
		case row > 0 && !entered[room.GetId()], row <= top && len(room.GetNext()) == 0:
			return room.GetId() + " is on no route"
		case row == top && !slices.Equal(room.GetNext(), []string{"boss"}), (row > top) != (kind == "boss"):
			return "the top does not lead to one boss"
		case row == 0 && kind != "fight", forced(row) && kind != "rest":
			return room.GetId() + " is not what its row must be"
		case kind == "elite" && (row < a.GetEliteFrom() || row < eliteRows.GetMin() || row > eliteRows.GetMax()), kind == "event" && !events,
			kind == "rest" && !forced(row) && (row < a.GetRestFrom() || forced(row+1)):
			return room.GetId() + " may not be there"
		}
		siblings := map[pb.RoomType]bool{}
		for _, id := range room.GetNext() {
			next := rooms[id]
			if entered[id] = true; id == "boss" {
				continue
			}
			switch step := next.GetColumn() - room.GetColumn(); {
			case next.GetRow() != row+1 || step < -1 || step > 1:
				return "an edge leaps from " + room.GetId()
			case step != 0 && slices.Contains(rooms[fmt.Sprintf("r%dc%d", row, next.GetColumn())].GetNext(), fmt.Sprintf("r%dc%d", row+1, room.GetColumn())):
				return "edges cross at " + room.GetId()
			case next.GetType() == room.GetType() && kind != "fight" && kind != "event":
				return "two of a type follow from " + room.GetId()
			case siblings[next.GetType()] && next.GetType() != pb.RoomType_ROOM_TYPE_FIGHT && !forced(row+1):
				return "two of a type share " + room.GetId()
			}
			siblings[next.GetType()] = true
		}
	}
	return ""
}
