package console_test

import (
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

const worlds = "overworld/world"

// rows spells a map as a world's JSON does.
func rows(each ...string) string { return `["` + strings.Join(each, `","`) + `"]` }

func TestAWorldIsPainted(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	const turf = "........"
	blank := rows(turf, turf, turf, turf, turf, turf, turf, turf)
	d := draw(t, "hollowmere")
	for pointer, json := range map[string]string{
		"/width": "8", "/height": "8", "/terrain_rows": blank, "/spawn": "[0,0]", "/zones": "[]", "/x": `{"9":1.50,"a\\\"]":0,"9":1e2}`,
		"/legend": `{".":"turf","2":"reeds","1":"causeway"}`, "/locations": `[{"y":"1","key":"inn","x":6,"note":1.0}]`,
	} {
		d.set(worlds, "world", pointer, json)
	}
	was := d.stored(worlds, "world")
	want := func(oldNew ...string) { t.Helper(); was = d.want(worlds, "world", was, oldNew...) }
	cell := func(x, y float64) browsertest.Spot { return d.Spot(".extent", (x+0.5)/8, (y+0.5)/8) }
	d.open("/content/overworld.world/world")

	d.Click(`[data-name="causeway"]`)
	d.Drag(cell(0, 3), cell(7, 3))
	d.Click(`[data-name="reeds"]`)
	d.Click(`[value="fill"]`)
	d.Drag(cell(2, 6))
	painted := rows(turf, turf, turf, "11111111", "22222222", "22222222", "22222222", "22222222")
	want(blank, painted)

	// By keyboard, from where the pointer left the cursor, with ground that the legend lacks.
	d.Click(`[data-name="peat"]`)
	d.Click(`[value="move"]`)
	d.Drag(cell(2, 6))
	d.Press("r " + browsertest.ArrowRight + browsertest.ArrowDown + " ")
	dug := rows(turf, turf, turf, "11111111", "22222222", "22222222", "22░░2222", "22░░2222")
	d.want(worlds, "world", was, painted, dug, `"causeway"}`, `"causeway","░":"peat"}`)
	d.Click("#undo")
	want()

	d.Click(`[value="move"]`)
	d.Drag(cell(6, 1), cell(5, 2))
	d.Click(`[value="building"]`)
	d.Click(`[value="dungeon"]`)
	d.Drag(cell(1, 0))
	want(`{"y":"1","key":"inn","x":6,"note":1.0}`, `{"y":2,"key":"inn","x":5,"note":1.0},{"key":"dungeon","x":1,"y":0}`)

	d.Click(`[value="zone"]`)
	d.Drag(cell(4, 7), cell(1, 4))
	d.Fill("#zone-key", "The Fen")
	d.Click(`[value="move"]`)
	d.Drag(cell(4, 5), cell(6, 5))
	want(`"zones":[]`, `"zones":[{"key":"The Fen","rect":[1,4,6,7],"tier_lo":1,"tier_hi":1}]`)
	d.Frame("#preview iframe").WaitText("body", "0, 0")

	d.Drag(cell(5, 2), cell(1, 0))
	d.Click(`#map-problems [data-pointer^="/locations/1"] a`)
	d.WaitText("#chosen", "The Minster Stair")
	d.Click("#undo")
	d.Drag(cell(5, 2))
	d.Press(browsertest.Delete)
	d.Click(`[data-name="turf"]`)
	d.Fill("#width", "9"+browsertest.Enter)
	want(`{"y":2,"key":"inn","x":5,"note":1.0},`, ``, `"width":8`, `"width":9`, painted, strings.NewReplacer(`",`, `.",`, `"]`, `."]`).Replace(painted))
}

func TestTheLargestWorldIsPaintedThoughItIsWrong(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "hollowmere")
	for pointer, json := range map[string]string{
		"/width": "1e9", "/height": "null", "/terrain_rows": `["?",7]`, "/spawn": "{}", "/zones": `[null,{"rect":[9,9,1e30,"x"]},{"key":{"toString":0},"rect":[0,0,1e30,9]}]`, "/locations": "3",
	} {
		d.set(worlds, "world", pointer, json)
	}
	was := d.stored(worlds, "world")
	d.open("/content/overworld.world/world")
	d.Wait("#map-problems a")
	d.Click(`[data-name="deep-water"]`)
	d.Fill("#height", "256"+browsertest.Enter)
	d.Click(`[data-name="peat"]`)
	d.Click(`[value="fill"]`)
	d.Drag(d.middle(".extent"))
	peat := strings.Repeat("░", 255)
	d.want(worlds, "world", was, `1e9`, `256`, `"height":null`, `"height":256`, `["?",7]`, `["?`+peat+strings.Repeat(`","░`+peat, 255)+`"]`)
}

func TestTwoPaintersChooseBetweenTheirMaps(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "hollowmere")
	was := d.stored(worlds, "world")
	d.open("/content/overworld.world/world")
	d.Click(`[data-name="causeway"]`)
	d.set(worlds, "world", "/name", `"Mere"`)
	d.set(worlds, "world", "/terrain_rows/47", `"`+strings.Repeat("~", 96)+`"`)
	d.Drag(d.Spot(".extent", 0.5/96, 0.5/48))
	d.Wait("#clash")
	d.Drag(d.Spot(".extent", 1.5/96, 0.5/48))
	d.WaitText("#clash", "==")
	d.Click("#settle")
	d.want(worlds, "world", was, `"Hollowmere"`, `"Mere"`, `"terrain_rows":["♣♣`, `"terrain_rows":["==`)
}
