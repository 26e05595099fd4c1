package realm

import (
	"fmt"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) Check() []engine.Finding {
	var findings []engine.Finding
	for _, m := range g.source.GetMonsters() {
		findings = append(findings, checkPhases(m)...)
	}
	for _, route := range g.source.GetRoutes() {
		findings = append(findings, checkRoute(route)...)
	}
	return append(findings, g.checkReachable()...)
}

func checkPhases(m *contentv1.Monster) (findings []engine.Finding) {
	phases := m.GetPhases()
	for i := 1; i < len(phases); i++ {
		// A share of 0 was missing or unreadable, which the loader has reported.
		if share, before := phases[i].GetHpShare(), phases[i-1].GetHpShare(); share >= before && before > 0 {
			findings = append(findings, engine.Finding{
				Document: m, Path: fmt.Sprintf("phases/%d/hp_share", i), Code: "phase-order",
				Message: fmt.Sprintf("this phase begins at %v of max HP, which is not below the %v of the one before", share, before),
				Help:    "list phases from the highest hpShare to the lowest",
			})
		}
	}
	return findings
}

func checkRoute(route *contentv1.Route) (findings []engine.Finding) {
	if route.GetFrom() != "" && route.GetFrom() == route.GetTo() {
		findings = append(findings, engine.Finding{
			Document: route, Path: "to", Code: "route-loop",
			Message: "the route ends where it starts",
			Help:    `give "from" and "to" different locations`,
		})
	}
	if route.GetAmbushChance() > 0 && len(route.GetAmbushes()) == 0 {
		findings = append(findings, engine.Finding{
			Document: route, Path: "ambush_chance", Code: "empty-ambush", Warning: true,
			Message: "the route has an ambush chance, but nobody lies in wait",
			Help:    `list encounters under "ambushes", or remove the chance`,
		})
	}
	return findings
}

// checkReachable says nothing while the start or a route is broken, as that is the likely cause.
func (g *game) checkReachable() (findings []engine.Finding) {
	for _, route := range g.source.GetRoutes() {
		if from, to := g.locations[route.GetFrom()], g.locations[route.GetTo()]; from == nil || to == nil || from == to {
			return nil
		}
	}
	start := g.settings.start
	if start == nil {
		return nil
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
			findings = append(findings, engine.Finding{
				Document: l, Path: "id", Code: "unreachable-location",
				Message: fmt.Sprintf("no route leads from the start, %q, to %q", start.GetId(), l.GetId()),
				Help:    "add a route to it, or see whether a one-way route points the wrong way",
			})
		}
	}
	return findings
}
