package realm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A blame is why a quest, a route or an offer is stuck: a chain of needs that ends in something
// that cannot be had, or in another that is stuck.
type blame struct {
	at    engine.Place
	chain string
	// The chain ends in one of these two.
	root  fact
	other *source
	// questsOnly means that every link is a quest's prerequisite.
	questsOnly bool
}

// stuck reports whether a source never opens, and that is worth telling of this one.
func (r *reach) stuck(s *source) bool {
	return s.failure != "" && !s.open && r.unmet(s.needs) >= s.context
}

// explain reports each cause of what can never be done once, and returns true if there is none.
func (r *reach) explain(in engine.Inspector) bool {
	stuck := slices.DeleteFunc(slices.Clone(r.sources), func(s *source) bool { return !r.stuck(s) })
	if len(stuck) == 0 {
		return true
	}
	givers := map[fact][]*source{}
	for _, s := range r.sources {
		for _, g := range s.gifts {
			givers[g.fact] = append(givers[g.fact], s)
		}
	}
	blames := make(map[*source]*blame, len(stuck))
	for _, s := range stuck {
		t := tracer{reach: r, givers: givers, origin: s, seen: map[*source]bool{}}
		// With no other way to tell it, what it needs is only to be had from itself.
		blames[s] = cmp.Or(t.needs(s.needs), t.loop, &blame{chain: "needs something that can be had only once it is had already", other: s})
		blames[s].at = s.needs[r.unmet(s.needs)].at
	}
	causes, victims := group(stuck, blames)
	for _, s := range causes {
		report(in, s, blames, victims[s])
	}
	return false
}

// group returns a source to stand for each cause, and the names of the others that it holds up.
func group(stuck []*source, blames map[*source]*blame) (causes []*source, victims map[*source][]string) {
	causeOf, byRoot := map[*source]*source{}, map[fact]*source{}
	var find func(*source) *source
	find = func(s *source) *source {
		if causeOf[s] == nil {
			causeOf[s] = s // A circle ends here.
			if b := blames[s]; b.other != nil {
				causeOf[s] = find(b.other)
			} else {
				byRoot[b.root] = cmp.Or(byRoot[b.root], s)
				causeOf[s] = byRoot[b.root]
			}
		}
		return causeOf[s]
	}
	victims = map[*source][]string{}
	for _, s := range stuck {
		if cause := find(s); cause == s {
			causes = append(causes, s)
		} else if s.name != cause.name {
			victims[cause] = append(victims[cause], s.name)
		}
	}
	return causes, victims
}

func report(in engine.Inspector, s *source, blames map[*source]*blame, victims []string) {
	b := blames[s]
	check, chain, help := impossible, b.chain, "add a way to get the last of these, or drop the need for one of them"
	if b.other != nil {
		help = "break the circle: drop one of these needs, or add another way to meet it"
		questsOnly := b.questsOnly
		for link := b; link.other != s; link = blames[link.other] {
			chain, questsOnly = chain+", which "+blames[link.other].chain, questsOnly && blames[link.other].questsOnly
		}
		if questsOnly {
			check = questCycle
		}
	}
	const named = 3
	if len(victims) > named {
		victims = append(victims[:named], fmt.Sprint(len(victims)-named, " more"))
	}
	if len(victims) > 0 {
		help += "; it also holds up " + strings.Join(victims, ", ")
	}
	in.Report(check, b.at, fmt.Sprintf("%s %s: it %s", s.name, s.failure, chain), help)
}

// A tracer follows one stuck source's needs back to their cause.
type tracer struct {
	*reach
	givers map[fact][]*source
	origin *source
	seen   map[*source]bool
	// loop is a way back to the origin, which is the answer only if there is no other.
	loop *blame
}

// needs returns nil if every way that it tries comes back on itself.
func (t *tracer) needs(needs []need) *blame {
	n := needs[t.unmet(needs)]
	for _, choice := range n.choices {
		if b := t.needs(choice); b != nil {
			return b
		}
	}
	if n.choices != nil {
		return nil
	}
	if n.fact.via != nil {
		return t.source(n.fact.via, "", true)
	}
	if n.fact.kind == factBegun && n.at.Document == nil {
		// That a quest must begin before it ends goes without saying.
		return t.source(t.givers[n.fact][0], "", true)
	}
	what := fmt.Sprintf(n.fact.kind.name, n.fact.id)
	if n.amount > 1 {
		what = fmt.Sprintf("%s (%d)", what, n.amount)
	}
	isQuest, shut := n.fact.kind == factBegun || n.fact.kind == factDone, false
	for _, giver := range t.givers[n.fact] {
		link := "needs " + what
		if !isQuest && n.fact.kind != factNPC {
			link += ", which comes from " + giver.name
		}
		if shut = shut || !giver.open; !giver.open {
			if b := t.source(giver, link, isQuest); b != nil {
				return b
			}
		}
	}
	switch supply := t.supply[n.fact]; {
	case shut:
		return nil
	case supply > 0:
		return &blame{chain: fmt.Sprintf("needs %s, and only %d can be had", what, supply), root: n.fact}
	}
	return &blame{chain: fmt.Sprintf("needs %s, which %s", what, n.fact.kind.lack), root: n.fact}
}

// source goes on from a link to the source that it leads to.
func (t *tracer) source(s *source, link string, isQuest bool) *blame {
	prefix := func(b *blame) *blame {
		if link != "" && b.chain != "" {
			b.chain = ", which " + b.chain
		}
		b.chain, b.questsOnly = link+b.chain, b.questsOnly && isQuest
		return b
	}
	switch {
	case s == t.origin:
		t.loop = cmp.Or(t.loop, prefix(&blame{other: s, questsOnly: true}))
		return nil
	case t.stuck(s):
		return prefix(&blame{other: s, questsOnly: true})
	case t.seen[s]:
		return nil
	}
	t.seen[s] = true
	hadLoop := t.loop != nil
	if b := t.needs(s.needs); b != nil {
		return prefix(b)
	}
	if !hadLoop && t.loop != nil {
		prefix(t.loop)
	}
	return nil
}
