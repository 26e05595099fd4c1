package console_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

const (
	designs, tileLevels, npcDialogue = "levels/gdd", "levels/levels", "levels/npc-dialogue"

	mistDesign = `{"title":"Mist","genre":"top-down-rpg","entities":[{"id":"HERO","kind":"player"},{"id":"RAT","kind":"enemy"},
		{"id":"MOLE","kind":"npc"},{"id":"WREN","kind":"npc"},{"id":"KEY","kind":"pickup"}],
		"tilesetPalette":[{"id":"FLOOR","color":"#b9a98a","passable":true},{"id":"WALL","color":"#454b59","passable":false},
		{"id":"LADDER","color":"#d2b071","passable":true}],"levelHints":{"size":[8,8],"jumpHeight":2,"jumpWidth":3}}`
	wall, hall = "11111111", "10000001"
	mistSpawns = `[{"y":1,"entity":"HERO","x":1,"hp":1.50},{"entity":"RAT","x":5,"y":2},{"entity":"RAT","x":6,"y":2}]`
)

// tileRows spells rows of digits as a level's JSON does.
func tileRows(each ...string) string {
	lists := make([]string, len(each))
	for i, row := range each {
		lists[i] = "[" + strings.Join(strings.Split(row, ""), ",") + "]"
	}
	return "[" + strings.Join(lists, ",") + "]"
}

var emptyRoom = tileRows(wall, hall, hall, hall, hall, hall, hall, wall)

// drawNothing works in a new pack that has no documents.
func drawNothing(t *testing.T) drawing {
	t.Helper()
	d := draw(t, "mist")
	apptest.Must(d.colleague.Authoring.CreatePack(t.Context(), &pb.CreatePackRequest{PackId: "mist", Name: "Mist"}))(t)
	return d
}

// drawRoom works in a pack that has a design and the level "1-1", which is sound.
func drawRoom(t *testing.T) drawing {
	t.Helper()
	d := drawNothing(t)
	d.set(designs, "", "", mistDesign)
	d.set(tileLevels, "", "", `{"id":"1-1","size":[8,8],"tiles":`+emptyRoom+`,"spawns":`+mistSpawns+`,"goal":{"kind":"tile","x":6,"y":6,"prize":1e2},"9":0}`)
	return d
}

func (d drawing) openLevel() {
	d.t.Helper()
	d.open("/content/levels.levels/1-1")
	d.Wait("#findings")
}

// cell is one of a room's.
func (d drawing) cell(x, y float64) browsertest.Spot {
	d.t.Helper()
	return d.Spot(".extent", (x+0.5)/8, (y+0.5)/8)
}

// waitColor waits until the board has a colour, written as "r,g,b", some way across and down a room.
func (d drawing) waitColor(x, y float64, color string) {
	d.t.Helper()
	at := d.cell(x, y)
	d.Until(fmt.Sprintf(`(c => (b => c.getContext("2d").getImageData(%f - b.x, %f - b.y, 1, 1).data.slice(0, 3).join())(c.getBoundingClientRect()))(document.querySelector("canvas")) === %q`, at.X, at.Y, color))
}

func TestALevelIsPaintedWithItsFaultsInSight(t *testing.T) {
	t.Parallel()
	d := drawRoom(t)
	was := d.stored(tileLevels, "1-1")
	want := func(oldNew ...string) { t.Helper(); was = d.want(tileLevels, "1-1", was, oldNew...) }
	d.openLevel()
	d.WaitText("#findings", "No faults")
	d.waitColor(3.25, 5.25, "185,169,138")

	d.Click(`[data-name="WALL"]`)
	d.Drag(d.cell(1, 4), d.cell(6, 4))
	d.WaitText("#findings", "The player cannot reach the goal")
	d.waitColor(3.3, 5, "91,72,65")      // The floor beyond the wall is dimmed,
	d.waitColor(5.52, 6.3, "255,92,122") // and the goal is framed in red.
	d.Click("#findings a")
	d.WaitText("#chosen", "The goal")
	walled := tileRows(wall, hall, hall, hall, wall, hall, hall, wall)
	want(emptyRoom, walled)

	// By keyboard: pick up the floor, and open a gap in the wall.
	d.Click(`[value="pick"]`)
	d.Drag(d.cell(3, 3))
	d.Press(browsertest.ArrowDown + browsertest.Enter)
	d.WaitText("#findings .warning", "only one tile wide")
	d.Press(browsertest.ArrowDown)
	d.WaitText("#cell", "3, 5 · FLOOR · only by a narrow way")
	d.want(tileLevels, "1-1", was, walled, tileRows(wall, hall, hall, hall, "11101111", hall, hall, wall))
	d.Click("#undo")
	d.WaitText("#findings", "cannot reach the goal")
	want()

	d.Click(`[value="rectangle"]`)
	d.Drag(d.cell(1, 4), d.cell(2, 5))
	d.Click(`[data-name="LADDER"]`)
	d.Click(`[value="fill"]`)
	d.Drag(d.cell(1, 1))
	d.WaitText("#findings", "No faults")
	const rungs = "12222221"
	filled := tileRows(wall, rungs, rungs, rungs, "12211111", rungs, rungs, wall)
	want(walled, filled)

	d.Click(`[value="HERO"]`)
	d.Drag(d.cell(2, 2))
	d.Click(`[value="KEY"]`)
	d.Drag(d.cell(4, 5))
	d.Press("ttv")
	d.Drag(d.cell(4, 5), d.cell(5, 6))
	d.Drag(d.cell(6, 2))
	d.Press(browsertest.Delete + "g")
	d.Drag(d.cell(5, 6))
	d.WaitText("#findings", "1 spawn of an enemy")
	want(`"y":1,"entity":"HERO","x":1`, `"y":2,"entity":"HERO","x":2`, `{"entity":"RAT","x":6,"y":2}`, `{"entity":"KEY","x":5,"y":6,"facing":"right"}`,
		`"tile","x":6,"y":6,"prize":1e2`, `"entity","prize":1e2,"entityId":"KEY"`)

	d.Drag(d.cell(1, 6))
	d.Click(`[data-name="WALL"]`)
	d.Fill("#width", "9"+browsertest.Enter)
	d.WaitText("#findings", "the design's size is 8 × 8")
	want(`"entity","prize":1e2,"entityId":"KEY"`, `"tile","prize":1e2,"x":1,"y":6`, `[8,8]`, `[9,8]`, filled, strings.ReplaceAll(filled, "1]", "1,1]"))
}

func TestAProblemLeadsToItsSpawnEvenOffTheLevel(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	was := d.stored(tileLevels, "1-1")
	d.set(tileLevels, "1-1", "/spawns/2/x", "300")
	d.open("/problems")
	d.Click("#problems a")
	d.WaitText("#chosen", "RAT")
	d.Fill("#chosen-x", "4")
	d.Select("#chosen-facing", "up")
	d.WaitText("#findings", "No faults")
	d.want(tileLevels, "1-1", was, `"x":6,"y":2}`, `"x":4,"y":2,"facing":"up"}`)
}

func TestADesignsColoursAndTraitsHaveTheirOwnInputs(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	d.set(designs, "gdd", "/entities/2/personality", "{}")
	was := d.stored(designs, "gdd")
	d.open("/content/levels.gdd")
	d.Focus(`[aria-label="Openness slider"]`)
	d.Press(browsertest.ArrowRight)
	d.Fill(at("/tilesetPalette/0/color"), "#102030")
	d.Wait(`#walks [fill="#102030"]`)
	d.Until(`document.querySelector("[type=color]").value === "#102030"`)
	d.want(designs, "gdd", was, `"personality":{}`, `"personality":{"openness":0.51}`, "#b9a98a", "#102030")
}

func TestAFlawedLevelLosesNothingToThePainter(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	const rows = `[[1,1e999,"x",{"a":[0]},1.50,9,0,0,0,0],7,[0]]`
	d.set(tileLevels, "1-1", "/tiles", rows)
	d.set(tileLevels, "1-1", "/spawns", `[null,{"entity":{"toString":0},"x":1,"y":1,"facing":"constructor"},{"entity":"RAT","x":300,"y":2}]`)
	d.set(tileLevels, "1-1", "/goal", `"north"`)
	d.set(designs, "gdd", "/tilesetPalette/0", `7`)
	d.set(designs, "gdd", "/entities/1", `{"id":3,"kind":"ghost"}`)
	was := d.stored(tileLevels, "1-1")
	d.openLevel()
	d.WaitText("#findings", "The game design has an error")
	d.Click(`[data-name="LADDER"]`)
	d.Drag(d.cell(0, 0))
	d.Drag(d.cell(2, 2), d.cell(2, 4))
	d.Click("#walk")
	d.WaitText("#speech", "no open cell")
	d.want(tileLevels, "1-1", was, rows, `[[2,1e999,"x",{"a":[0]},1.50,9,0,0,0,0],7,[0,2,2],[2,2,2],[2,2,2]]`)

	for _, page := range []string{"", "/1-1?view=form"} {
		d.open("/content/levels.levels" + page)
		d.Wait(".plan")
	}
}

func TestTheLargestLevelIsPainted(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	d.openLevel()
	d.Fill("#width", "512")
	d.Fill("#height", "512"+browsertest.Enter)
	d.WaitText("#findings", "It is 512 × 512")
	d.Wait(`#status[data-state="saved"]`)
	d.Click(`[data-name="LADDER"]`)
	d.Click(`[value="fill"]`)
	d.Drag(d.middle(".extent"))
	d.Wait(`#status[data-state="saved"]`)
	var level struct{ Tiles json.RawMessage }
	apptest.Must(0, json.Unmarshal([]byte(d.stored(tileLevels, "1-1")), &level))(t)
	if got, want := strings.Count(string(level.Tiles), "2"), 512*512-8*8; got != want {
		t.Errorf("%d cells are filled, want %d", got, want)
	}
	d.Click("#undo")
	d.Wait(`#redo[aria-disabled="false"]`)
	d.Click("#view-form")
	d.Wait("textarea" + at("/tiles"))
}

// tap presses and lets go of keys, with no time between in which a busy machine could make them repeat.
func (d drawing) tap(codes ...string) {
	d.t.Helper()
	for _, code := range codes {
		d.signal(code, "keydown", "keyup")
	}
}

func (d drawing) signal(code string, events ...string) {
	d.t.Helper()
	d.Until(fmt.Sprintf(`%q.split(" ").map((type) => document.activeElement.dispatchEvent(new KeyboardEvent(type, {code: %q, bubbles: true})))`, strings.Join(events, " "), code))
}

func TestALevelIsWalked(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	d.set(tileLevels, "1-1", "/spawns/-", `{"entity":"MOLE","x":2,"y":1}`)
	d.set(npcDialogue, "", "", `{"MOLE":["Mind the roots.",{"en":"Good day."}]}`)
	d.openLevel()
	d.Click(`[value="KEY"]`)
	d.Drag(d.cell(2, 2))
	d.Press("pwa") // The walls are in the way.
	d.tap("KeyD")
	d.WaitText("#speech", "Mind the roots.")
	d.tap("KeyS")
	d.WaitText("#tally", "2, 2 · 2 moves · 1 of 1 picked up")
	d.tap("ArrowUp")
	d.WaitText("#speech", "Good day.")
	d.Drag(d.cell(5, 6))
	d.Press(browsertest.ArrowRight)
	d.WaitText("#tally", "goal reached")
	d.Press(browsertest.Escape)
	d.Wait(`#walk[aria-pressed="false"]`)

	// With gravity, one falls to the floor, and holds on to a ladder.
	d.Wait(`#status[data-state="saved"]`)
	d.set(designs, "gdd", "/genre", `"platformer"`)
	d.set(tileLevels, "1-1", "/tiles", tileRows(wall, hall, hall, "10200001", "10200001", "10200001", "10200001", wall))
	d.open("/content/levels.gdd/gdd")
	d.Click("#walks a")
	d.WaitText("#tally", "1, 6 · 5 moves")
	d.tap("KeyD", "KeyW", "KeyW", "KeyW")
	d.WaitText("#tally", "2, 3 · 9 moves")
	d.tap("KeyD")
	d.WaitText("#tally", "3, 6 · 13 moves")
	d.signal("Space", "keydown") // Held, it jumps once, as high as the design allows.
	d.WaitText("#tally", "3, 6 · 17 moves")
	d.signal("KeyD", "keydown")
	d.WaitText("#tally", "6, 6 · 20 moves")
}

// walkable is a script that draws every cell that the walk's moves lead to, as a survey does.
const walkable = `async (json) => {
	const from = (name) => import(new URL(name, document.querySelector("[src$='staff-level.js']").src));
	const [{Level}, {Design}, {Moves, WAYS}] = await Promise.all(["document", "design", "moves"].map((name) => from("staff-level-" + name + ".js")));
	const level = new Level(json), moves = new Moves(level, new Design());
	const rows = Array.from({length: level.height}, () => Array(level.width).fill("."));
	const stances = new Set([JSON.stringify(moves.enter(level.things[0]))]);
	for (const text of stances) {
		const stance = JSON.parse(text);
		rows[stance.y][stance.x] = "+";
		for (const way in WAYS) stances.add(JSON.stringify(moves.step(stance, way) ?? stance));
	}
	return rows.map((row) => row.join("")).join(" ");
}`

func TestAWalkReachesWhatTheRulesSay(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d, dice := drawRoom(t), rand.New(rand.NewPCG(9, 9))
	for _, tc := range []struct{ genre, tiles string }{{"puzzle", "00011"}, {"platformer", "0000000000000001112"}} {
		d.set(designs, "gdd", "/genre", `"`+tc.genre+`"`)
		d.openLevel()
		var levels, want []string
		for range 40 {
			rows := make([]string, 12)
			for y := range rows {
				for range 16 {
					rows[y] += string(tc.tiles[dice.IntN(len(tc.tiles))])
				}
			}
			rows[6] = rows[6][:8] + "0" + rows[6][9:]
			level := `{"id":"x","size":[16,12],"tiles":` + tileRows(rows...) + `,"spawns":[{"entity":"HERO","x":8,"y":6}]}`
			reply := apptest.Must(d.colleague.Authoring.SurveyLevel(t.Context(), &pb.SurveyLevelRequest{PackId: d.pack, Json: level}))(t)
			levels, want = append(levels, level), append(want, strings.ReplaceAll(strings.Join(reply.GetSurvey().GetReach(), " "), "-", "+"))
		}
		d.Until(fmt.Sprintf(`Promise.all(%s.map(%s)).then((all) => document.querySelector("main").insertAdjacentText("beforeend", "=" + all.join("="))) `,
			apptest.Must(json.Marshal(levels))(t), walkable))
		d.WaitText("main", "=")
		walked := strings.Split(d.Text("main"), "=")[1:]
		for i := range levels {
			if got := walked[i]; got != want[i] {
				t.Errorf("%s: the walk reaches\n%s\nand the rules\n%s\nof %s", tc.genre, got, want[i], levels[i])
			}
		}
	}
}

func TestALevelThatCannotBeEditedIsStillWalked(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	d.schedule()
	was := d.stored(tileLevels, "1-1")
	d.openLevel()
	d.Drag(d.cell(5, 2), d.cell(5, 3))
	d.WaitText("#chosen", "RAT (enemy)")
	d.Press("t" + browsertest.Delete + "p")
	d.tap("KeyD")
	d.WaitText("#tally", "2, 1 · 1 move")
	if d.Has(".toolbox, #brushes, #resize, #regenerate") || d.Text("#status") != "Read only" || d.stored(tileLevels, "1-1") != was {
		t.Error("the level can be painted")
	}
}
