package realm

import (
	"cmp"
	"math"
	"slices"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// endless is the supply of what can be had again and again.
const endless = math.MaxInt32

// A fact is something that a hero can come to have, so many times.
type fact struct {
	kind *factKind
	id   string
	// via, instead, is a source: the fact is that it can be reached.
	via *source
}

// A factKind words a fact, given its id, and the lack of anything that gives it.
type factKind struct{ name, lack string }

var (
	factPlace      = &factKind{"the location %q", "no route leads to"}
	factKnown      = &factKind{"word of the location %q", "nothing gives"}
	factFlag       = &factKind{"the flag %q", "nothing sets"}
	factItem       = &factKind{"the item %q", "nothing gives"}
	factCoin       = &factKind{"coin%.0s", "nothing pays"}
	factRenown     = &factKind{"renown%.0s", "nothing pays"}
	factReputation = &factKind{"reputation in %q", "nothing pays"}
	factKill       = &factKind{"the defeat of %q", "no encounter has"}
	factCategory   = &factKind{"the defeat of a monster of the category %q", "no encounter has"}
	factEncounter  = &factKind{"a place in a pool%.0s", "it does not have"}
	factNPC        = &factKind{"the NPC %q", "is nowhere"}
	factShop       = &factKind{"a merchant with the shop %q", "there is none of"}
	factMerchant   = &factKind{"a merchant%.0s", "there is none of"}
	factNode       = &factKind{"the dialogue and node %q", "no NPC or choice leads to"}
	factStart      = &factKind{`a giver, or a "startQuest" for %q`, "there is none of"}
	factBegun      = &factKind{"the quest %q to be under way", "nothing begins"}
	factDone       = &factKind{"the quest %q to be done", "nothing ends"}
	factParadox    = &factKind{"a condition and its opposite at once%.0s", "nothing can give"}
)

// A need is so much of a fact or, if it has choices, all the needs of any one of them.
type need struct {
	fact    fact
	amount  int64
	choices [][]need
	// at is where an author would mend it.
	at engine.Place
}

func needOf(kind *factKind, id string, amount int32, at engine.Place) need {
	return need{fact: fact{kind: kind, id: id}, amount: int64(amount), at: at}
}

// A source gives facts once its needs are met.
type source struct {
	name  string
	needs []need
	// times is how often it can give.
	times int64
	gifts []gift
	// failure, for one that authors must hear of, says what it means if it never opens.
	failure string
	// context is how many of its first needs are some other source's fault if they are not met.
	context int

	open bool
}

type gift struct {
	fact   fact
	amount int64
}

func (s *source) give(kind *factKind, id string, amount int64) {
	if amount > 0 {
		s.gifts = append(s.gifts, gift{fact{kind: kind, id: id}, amount})
	}
}

// A reach is everything that a hero could ever get. It errs on the generous side, so that what
// it rules out is truly impossible: nothing is used up, every fight can be won, and a "not" holds.
type reach struct {
	*game
	sources []*source
	supply  map[fact]int64
}

func (r *reach) has(kind *factKind, id string) bool { return r.supply[fact{kind: kind, id: id}] > 0 }

func (r *reach) add(name string, times int64, needs ...need) *source {
	s := &source{name: name, times: times, needs: needs}
	r.sources = append(r.sources, s)
	return s
}

// within adds a source that is a part of another, and has more needs. With none, it is that other.
func (r *reach) within(parent *source, needs ...need) *source {
	if len(needs) == 0 {
		return parent
	}
	parent.gifts = append(parent.gifts, gift{fact{via: parent}, 1})
	return r.add(parent.name, parent.times, append([]need{{fact: fact{via: parent}, amount: 1}}, needs...)...)
}

// unmet returns the index of the first need that is not met, or -1.
func (r *reach) unmet(needs []need) int {
	return slices.IndexFunc(needs, func(n need) bool {
		if n.choices != nil {
			return !slices.ContainsFunc(n.choices, func(choice []need) bool { return r.unmet(choice) < 0 })
		}
		return r.supply[n.fact] < n.amount
	})
}

// solve opens sources until no more will. A source is looked at again only when the supply of
// something that it needs has grown to what it asks.
func (r *reach) solve() {
	type waiter struct {
		source *source
		amount int64
	}
	waiting := map[fact][]waiter{}
	var enlist func(*source, []need)
	enlist = func(s *source, needs []need) {
		for _, n := range needs {
			waiting[n.fact] = append(waiting[n.fact], waiter{s, n.amount})
			for _, choice := range n.choices {
				enlist(s, choice)
			}
		}
	}
	for _, s := range r.sources {
		enlist(s, s.needs)
	}
	for _, waiters := range waiting {
		slices.SortStableFunc(waiters, func(a, b waiter) int { return cmp.Compare(a.amount, b.amount) })
	}
	for queue := slices.Clone(r.sources); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s.open || r.unmet(s.needs) >= 0 {
			continue
		}
		s.open = true
		for _, g := range s.gifts {
			r.supply[g.fact] = min(r.supply[g.fact]+min(g.amount, endless)*s.times, endless)
			for w := waiting[g.fact]; len(w) > 0 && w[0].amount <= r.supply[g.fact]; w = w[1:] {
				queue, waiting[g.fact] = append(queue, w[0].source), w[1:]
			}
		}
	}
}
