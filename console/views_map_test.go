package console_test

import (
	"regexp"
	"testing"

	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

const places, routes = "realm/locations", "realm/routes"

var position = regexp.MustCompile(`"position":\[(\d+),(\d+)\]`)

func TestPlacesAndRoutesAreDrawnOnTheMap(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "emberfall")
	d.set(places, "saltwick", "/regenerationMultiplier", "2.50")
	was := d.stored(places, "saltwick")
	disc := func(key string) string { return byID("realm.locations/"+key) + " .disc" }
	d.open("/map")

	d.Drag(d.middle(disc("saltwick")), d.middle(disc("lantern-rest")))
	moved := d.want(places, "saltwick", was, "[540,380]", "[70,400]")
	d.Press(browsertest.ArrowDown)
	d.Wait(byID("realm.locations/saltwick") + `:not([data-at="70 400"])`)
	d.want(places, "saltwick", moved, "[70,400]", "[70,409]")
	d.Click("#undo")
	d.Click("#undo")
	d.Wait(byID("realm.locations/saltwick") + `[data-at="540 380"]`)
	d.want(places, "saltwick", was)

	d.Click("#add-place")
	d.Press("<i>Mole's</i> End" + browsertest.Enter)
	d.WaitText("#inspector h2", "<i>Mole's</i> End")
	const mole = "i-mole-s-i-end"
	if got := position.ReplaceAllString(d.stored(places, mole), "…"); got != `{"id":"i-mole-s-i-end","name":"<i>Mole's</i> End",…}` {
		t.Errorf("the new place is %s", got)
	}
	d.WaitText("#map-notes", "Problems")

	d.Drag(d.middle(byID("realm.locations/"+mole)+" .handle"), d.middle(disc("lantern-rest")))
	d.WaitText("#inspector h2", "End to Lantern Rest")
	const route = mole + "-to-lantern-rest"
	d.want(routes, route, `{"id":"`+route+`","name":"<i>Mole's</i> End to Lantern Rest","from":"`+mole+`","to":"lantern-rest","durationSeconds":10}`)
	if d.Has(".place .flag") {
		t.Error("a place is still marked, though a route reaches it")
	}

	// The places are in the pack's order, so Tab leads from the first to the second.
	d.Click(disc("lantern-rest"))
	d.Press("r" + browsertest.Tab + browsertest.Enter)
	d.WaitText("#inspector h2", "Lantern Rest to The Ashen Fields")

	lane := d.stored(routes, "harvest-lane")
	d.Click(byID("realm.routes/harvest-lane"))
	d.WaitText("#inspector h2", "Harvest Lane")
	d.Press(browsertest.Delete)
	d.want(routes, "harvest-lane", "")
	d.Click("#undo")
	d.want(routes, "harvest-lane", lane)

	d.Click(disc("saltwick"))
	d.Press(browsertest.Enter)
	d.WaitText("h1", "Saltwick")
}

func TestTheMapBearsWrongDocuments(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "emberfall")
	d.set(places, "saltwick", "/position", `["NaN",{}]`)
	d.set(places, "", "", `{"position":[1e999,-4]}`)
	d.set(routes, "harvest-lane", "/to", "7")
	d.set(routes, "corpse-road", "/to", `"drowned-mill"`)
	d.open("/map")
	d.WaitText("#map-notes section:last-child", "Harvest Lane")
	d.Click(`#map-notes [data-choose="realm.locations/saltwick"]`)
	d.Wait("#inspector .problem")
	d.Press(browsertest.ArrowRight)
	d.Wait(byID("realm.locations/saltwick") + ":not(.unplaced, .bad)")
	if got := d.stored(places, "saltwick"); !position.MatchString(got) {
		t.Errorf("the place has no position: %s", got)
	}
}
