package overworld

import (
	"cmp"
	"slices"
	"sync"
)

// routes is what the bot knows of a map. It is worked out once, and shared by every run.
type routes struct {
	inn, shop, healer, dungeon *door
	// grounds are in the order in which the bot prefers them.
	grounds []ground
}

// doors may hold nil.
func (r *routes) doors() []*door { return []*door{r.inn, r.shop, r.healer, r.dungeon} }

// A goal is a cell to walk to.
type goal struct {
	point
	distances func() distances
}

// A door is a building, and the cell from which the bot steps into it.
type door struct {
	*building
	porch goal
	step  string
}

// A ground is a zone's spot, and the foe by which the bot judges it.
type ground struct {
	*zone
	spot      goal
	yardstick *monster
}

func (l *land) goal(p point) goal {
	return goal{p, sync.OnceValue(func() distances { return l.distancesTo(p) })}
}

func (g *game) planRoutes() *routes {
	r := &routes{
		inn: g.findDoor("inn", verbRest), shop: g.findDoor("shop", verbBuy),
		healer: g.findDoor("healer", verbHeal), dungeon: g.findDoor("dungeon", verbDescend),
	}
	for _, z := range g.zones {
		if spot, ok := g.land.spotIn(z); ok && len(z.foes) > 0 {
			r.grounds = append(r.grounds, ground{z, g.land.goal(spot), z.yardstick()})
		}
	}
	slices.SortStableFunc(r.grounds, func(a, b ground) int { return cmp.Compare(b.GetTierHi(), a.GetTierHi()) })
	return r
}

// findDoor takes the last placement of the building with a key, as Understone's bot does. Where
// there is none, it takes any that offers the verb, so that a world may name its buildings freely.
func (g *game) findDoor(key, verb string) *door {
	var found *door
	for _, placed := range slices.Backward(g.source.GetWorld().GetLocations()) {
		if placed.GetKey() == key {
			return g.land.doorAt(doorOf(placed))
		}
		if found == nil && g.buildings[placed.GetKey()].offers(verb) {
			found = g.land.doorAt(doorOf(placed))
		}
	}
	return found
}

func (l *land) open(p point) bool { return l.reachable(p) && l.at(p).building == nil }

// doorAt returns nil for a door that cannot be approached.
func (l *land) doorAt(p point) *door {
	for i, heading := range compass {
		if porch := p.plus(heading.step); l.open(porch) {
			return &door{l.at(p).building, l.goal(porch), string(compass[i^1].letter)}
		}
	}
	return nil
}

// spotIn returns the zone's open cell that is nearest the spawn as the crow walks.
func (l *land) spotIn(z *zone) (spot point, ok bool) {
	far := func(p point) int32 { return max(p.x-l.spawn.x, l.spawn.x-p.x) + max(p.y-l.spawn.y, l.spawn.y-p.y) }
	l.eachIn(z.GetRect(), func(p point, _ *cell) {
		if l.open(p) && (!ok || far(p) < far(spot)) {
			spot, ok = p, true
		}
	})
	return spot, ok
}

// yardstick returns the toughest foe, and a rare only if there is no other.
func (z *zone) yardstick() *monster {
	foes := slices.DeleteFunc(slices.Clone(z.foes), (*monster).GetRare)
	if len(foes) == 0 {
		foes = z.foes
	}
	return slices.MaxFunc(foes, func(a, b *monster) int { return cmp.Compare(a.GetHp()+a.GetAtk(), b.GetHp()+b.GetAtk()) })
}

// stepsToward returns one move along the shortest path that prefers headings in compass order.
func (l *land) stepsToward(from point, to goal) string {
	d, letters := to.distances(), make([]byte, 0, maxSteps)
	for left := d[l.index(from)]; left > 0 && len(letters) < maxSteps; left-- {
		for _, heading := range compass {
			if next := from.plus(heading.step); l.at(next) != nil && d[l.index(next)] == left-1 {
				from, letters = next, append(letters, heading.letter)
				break
			}
		}
	}
	return string(letters)
}
