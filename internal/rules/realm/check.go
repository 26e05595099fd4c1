package realm

import (
	"fmt"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

var (
	checks engine.Checks

	phaseOrder  = checks.Error("phase-order", "A monster's phases do not run from the highest share of HP to the lowest.")
	routeLoop   = checks.Error("route-loop", "A route ends where it starts.")
	unreachable = checks.Error("unreachable-location", "No chain of routes leads from the start to a location.")
	emptyAmbush = checks.Warning("empty-ambush", "A route has an ambush chance, but no encounters to ambush with.")
)

// System is the realm.
var System = engine.System{Name: "realm", Compile: compile, Checks: &checks}

func (g *game) Check(in engine.Inspector) {
	for _, m := range g.source.GetMonsters() {
		checkPhases(in, m)
	}
	for _, route := range g.source.GetRoutes() {
		checkRoute(in, route)
	}
	g.checkReachable(in)
}

func checkPhases(in engine.Inspector, m *contentv1.Monster) {
	phases := m.GetPhases()
	for i := 1; i < len(phases); i++ {
		if share, before := phases[i].GetHpShare(), phases[i-1].GetHpShare(); share >= before && in.Sound(engine.At(m, "phases", i-1, "hp_share")) {
			in.Report(phaseOrder, engine.At(m, "phases", i, "hp_share"),
				fmt.Sprintf("this phase begins at %v of max HP, which is not below the %v of the one before", share, before),
				"list phases from the highest hpShare to the lowest")
		}
	}
}

func checkRoute(in engine.Inspector, route *contentv1.Route) {
	if route.GetFrom() != "" && route.GetFrom() == route.GetTo() {
		in.Report(routeLoop, engine.At(route, "to"), "the route ends where it starts", `give "from" and "to" different locations`)
	}
	if route.GetAmbushChance() > 0 && len(route.GetAmbushes()) == 0 && in.Sound(engine.At(route, "ambushes")) {
		in.Report(emptyAmbush, engine.At(route, "ambush_chance"), "the route has an ambush chance, but nobody lies in wait",
			`list encounters under "ambushes", or remove the chance`)
	}
}

// checkReachable says nothing while the start or a route is broken, as that is the likely cause.
func (g *game) checkReachable(in engine.Inspector) {
	for _, route := range g.source.GetRoutes() {
		if from, to := g.locations[route.GetFrom()], g.locations[route.GetTo()]; from == nil || to == nil || from == to {
			return
		}
	}
	start := g.settings.start
	if start == nil || !in.Whole("realm/routes") {
		return
	}
	reached := map[string]bool{start.GetId(): true}
	for queue := []*location{start}; len(queue) > 0; queue = queue[1:] {
		for _, leg := range queue[0].legs {
			if !reached[leg.to.GetId()] {
				reached[leg.to.GetId()] = true
				queue = append(queue, leg.to)
			}
		}
	}
	for _, l := range g.source.GetLocations() {
		if !reached[l.GetId()] {
			in.Report(unreachable, engine.At(l, "id"), fmt.Sprintf("no route leads from the start, %q, to %q", start.GetId(), l.GetId()),
				"add a route to it, or see whether a one-way route points the wrong way")
		}
	}
}
