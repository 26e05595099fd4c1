package realm

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
)

var (
	checks engine.Checks

	scriptChecks = script.NewChecker(&checks)

	wrongKind   = checks.Error("wrong-kind", "An exchange takes, or an offer asks for, an item that is not a material.")
	unknownRank = checks.Error("unknown-rank", "A condition names a rank that its region, or renown, does not have.")
	rankOrder   = checks.Error("rank-order", "Ranks do not run from the lowest threshold to the highest.")
	noRegion    = checks.Error("no-region", "An exchange pays reputation, but neither the NPC nor their location has a region.")
	noRun       = checks.Error("no-run", "A location hosts a run, but the pack has none.")
	noStory     = checks.Error("no-story", "A location hosts a story, but the pack has none.")
	phaseOrder  = checks.Error("phase-order", "A monster's phases do not run from the highest share of HP to the lowest.")
	routeLoop   = checks.Error("route-loop", "A route ends where it starts.")
	unreachable = checks.Unfinished("unreachable-location", "No chain of routes leads from the start to a location.")
	impossible  = checks.Unfinished("impossible", "A quest, a route, an offer or hosted play needs something that no hero can get.")
	questCycle  = checks.Unfinished("quest-cycle", "Quests wait for each other in a circle.")
	moneyLoop   = checks.Unfinished("money-loop", "Some round of buying, selling and exchanging gains coin or standing, and can be repeated without end.")

	emptyAmbush  = checks.Warning("empty-ambush", "A route has an ambush chance, but no encounters to ambush with.")
	neverGiven   = checks.Warning("never-given", "Nothing that a hero can reach gives an item.")
	neverMet     = checks.Warning("never-met", "A monster is in no encounter that a hero can meet.")
	neverSet     = checks.Warning("never-set", "A condition asks about a flag that nothing a hero can reach sets.")
	neverTaken   = checks.Warning("never-taken", "Nobody takes, buys or asks for a material.")
	emptyLoot    = checks.Warning("empty-boss-loot", "A boss can fall and drop nothing.")
	unhostedRun  = checks.Warning("unhosted-run", "A run starts by itself beside a realm, and so pins every new character to its release.")
	deadEnd      = checks.Warning("dead-end", "A location can be entered, but not left.")
	endlessFight = checks.Warning("endless-fight", "Neither side can win an encounter, even with the hero in the best gear.")
)

// System is the realm.
var System = engine.System{Name: "realm", Compile: compile, Checks: &checks, Rename: rename, Holdings: holdings, Dress: dress}

func (g *game) Check(in engine.Inspector) {
	scripts := g.scripts()
	scriptChecks.Flow(in, scripts)
	for _, d := range g.source.GetDialogs() {
		scriptChecks.Dialog(in, script.NewDialog(d))
	}
	g.checkRanks(in, scripts)
	g.checkTraders(in)
	for _, route := range g.source.GetRoutes() {
		checkRoute(in, route)
	}
	g.checkHosting(in)
	g.checkReachable(in)
	// What follows reasons about the realm as a whole, and would only echo a fault found so far.
	coherent := in.Coherent()
	for _, m := range g.source.GetMonsters() {
		checkPhases(in, m)
	}
	if !coherent {
		return
	}
	reach := g.reach()
	g.checkProfit(in, reach, scripts)
	if reach.explain(in) {
		g.checkUnused(in, reach, scripts)
		g.checkFights(in, reach)
	}
}

func (g *game) checkHosting(in engine.Inspector) {
	for _, l := range g.source.GetLocations() {
		if l.GetRun() != nil && g.runs == nil && in.Whole("run/settings") {
			in.Report(noRun, engine.At(l, "run"), "this location hosts a run, but the pack has none", "add the files of one under run/, or remove this")
		}
		if l.GetStory() != nil && !g.hasStory && in.Whole("scenes/settings") {
			in.Report(noStory, engine.At(l, "story"), "this location hosts a story, but the pack has none", "add the files of one under scenes/, or remove this")
		}
	}
	if g.runs.GetAutoStart() && !g.hostsRun && in.Coherent() {
		in.Report(unhostedRun, engine.At(g.runs, "auto_start"), "every new character starts in a run, and gets no later release of the realm until that ends",
			`give a location a "run", or set "autoStart" to false`)
	}
}

func (g *game) checkRanks(in engine.Inspector, scripts script.List) {
	checkLadder(in, engine.At(g.source.GetSettings(), "renown_ranks"), g.settings.GetRenownRanks())
	for _, region := range g.source.GetRegions() {
		checkLadder(in, engine.At(region, "ranks"), region.GetRanks())
	}
	for _, s := range scripts {
		for at, c := range s.Conditions() {
			ranks, id := g.ladderOf(c)
			owner, named, listed := "renown", at.To("renown"), engine.At(g.source.GetSettings(), "renown_ranks")
			if wanted := c.GetReputation(); wanted != nil {
				owner, named, listed = wanted.GetRegion(), at.To("reputation", "rank"), engine.At(g.regions[wanted.GetRegion()], "ranks")
			}
			if id == "" || g.rankOf(c) != nil || !in.Sound(listed) {
				continue
			}
			help := "it has no ranks yet; add some"
			if len(ranks) > 0 {
				help = "its ranks are " + strings.Join(idsOf(ranks), ", ")
			}
			in.Report(unknownRank, named, fmt.Sprintf("%s has no rank %q", owner, id), help)
		}
	}
}

func idsOf[D interface{ GetId() string }](documents []D) (ids []string) {
	for _, d := range documents {
		ids = append(ids, d.GetId())
	}
	return ids
}

func checkLadder(in engine.Inspector, at engine.Place, ranks ladder) {
	script.Distinct(scriptChecks, in, at, ranks, "id", (*contentv1.Rank).GetId)
	for i := 1; i < len(ranks); i++ {
		if points, before := ranks[i].GetThreshold(), ranks[i-1].GetThreshold(); points <= before && in.Sound(at.To(i-1, "threshold")) {
			in.Report(rankOrder, at.To(i, "threshold"), fmt.Sprintf("this rank takes %d points, which is not above the %d of the one before", points, before),
				"list ranks from the lowest threshold to the highest")
		}
	}
}

func (g *game) checkTraders(in engine.Inspector) {
	material := func(at engine.Place, id string) {
		if it := g.items[id]; it != nil && it.GetMaterial() == nil && in.Sound(engine.At(it.Item)) {
			in.Report(wrongKind, at.To("item"), fmt.Sprintf("%q is not a material", id), `name an item that has "material"`)
		}
	}
	for _, n := range g.source.GetNpcs() {
		at := engine.At(n, "exchange")
		script.Distinct(scriptChecks, in, at, n.GetExchange(), "item", (*contentv1.ExchangeRate).GetItem)
		for i, rate := range n.GetExchange() {
			material(at.To(i), rate.GetItem())
		}
		pays := slices.IndexFunc(n.GetExchange(), func(rate *contentv1.ExchangeRate) bool { return rate.GetReputation() > 0 })
		if home := g.locations[n.GetLocation()]; pays >= 0 && home != nil && n.GetRegion()+home.GetRegion() == "" {
			in.Report(noRegion, at.To(pays, "reputation"), "this pays reputation, but in no region", `give the NPC or their location a "region"`)
		}
	}
	for _, shop := range g.source.GetShops() {
		script.Distinct(scriptChecks, in, engine.At(shop, "offers"), shop.GetOffers(), "id", (*contentv1.ShopOffer).GetId)
		for i, offer := range shop.GetOffers() {
			at := engine.At(shop, "offers", i, "materials")
			script.Distinct(scriptChecks, in, at, offer.GetMaterials(), "item", (*contentv1.ItemAmount).GetItem)
			for j, cost := range offer.GetMaterials() {
				material(at.To(j), cost.GetItem())
			}
		}
	}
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
	if start == nil || !in.Whole(routeCollection) {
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
