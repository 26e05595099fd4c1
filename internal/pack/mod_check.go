package pack

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/rollout"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// maxCombinations bounds the work of a check, since each is checked as a whole pack.
const maxCombinations = 64

// A modChecker checks the content that mods make of a pack which is otherwise sound.
type modChecker struct {
	plain    *loader
	compiled *engine.Content
	mods     []*decoder
	carryOn  func(states int) bool
	// known holds what has been reported, since most faults recur in several combinations.
	known map[mistake]bool
}

// A mistake tells one fault from another, whichever mods it was found with.
type mistake struct {
	node         *jsontree.Node
	code, detail string
}

// mistakeOf takes the document's own object for one that patches have made of it.
func mistakeOf(f fault, patched map[*jsontree.Node]*jsontree.Node) mistake {
	m := mistake{node: f.node, code: f.Code}
	for patched[m.node] != nil {
		m.node = patched[m.node]
	}
	if m.node == nil || f.Code == "missing-key" {
		m.detail = f.Message
	}
	return m
}

func newModChecker(plain *loader, compiled *engine.Content, mods []*decoder, carryOn func(int) bool) *modChecker {
	c := &modChecker{plain, compiled, mods, carryOn, map[mistake]bool{}}
	for _, f := range plain.faults {
		c.known[mistakeOf(f, nil)] = true
	}
	return c
}

// checkLive checks every combination that can be on, at any time and for any account.
func (c *modChecker) checkLive() {
	mods := make([]*contentv1.Mod, len(c.mods))
	for i, d := range c.mods {
		mods[i] = d.mod()
	}
	combinations, ok := rollout.New(mods).Combinations(maxCombinations)
	if !ok {
		last := c.mods[len(c.mods)-1]
		last.report(last.node, Error, "too-many-combinations", fmt.Sprintf("the mods can be on in more than %d combinations, which is the most that are checked", maxCombinations),
			"switch off those that are over, give some to everyone, or move their times apart: each that is for a percent doubles the number")
	}
	for _, ids := range combinations {
		c.check(ids, false)
	}
}

// checkOff tries each mod that nobody has, along with those that everyone always has. Its faults
// harm no player yet, so they are warnings.
func (c *modChecker) checkOff() {
	for _, off := range c.mods {
		if !rollout.Off(off.mod()) {
			continue
		}
		var ids []string
		for _, d := range c.mods {
			if m := d.mod(); d == off || (!rollout.Off(m) && !rollout.Partial(m) && m.GetStartTime() == "" && m.GetEndTime() == "") {
				ids = append(ids, m.GetId())
			}
		}
		c.check(ids, true)
	}
}

// check adds the new faults of one combination to the pack's, and returns its content.
func (c *modChecker) check(ids []string, onlyWarn bool) *contentv1.Pack {
	o := layOver(c.plain, c.mods, ids)
	c.checkShared(o)
	if o.fetch = c.plain.fetch; !o.astray {
		if compiled := o.verify().checkGames(); !onlyWarn {
			o.prove(compiled, c.carryOn)
		}
	}
	for _, f := range o.faults {
		m := mistakeOf(f, o.patched)
		if c.known[m] {
			continue
		}
		if c.known[m] = true; onlyWarn {
			f.Severity = Warning
		}
		f.Message += whileOn(ids)
		c.plain.faults = append(c.plain.faults, f)
	}
	return o.content()
}

func whileOn(ids []string) string {
	if len(ids) == 1 {
		return " (with the mod " + ids[0] + " on)"
	}
	return " (with the mods " + strings.Join(ids, ", ") + " on)"
}

// checkShared keeps those who meet in a game on the same content.
func (c *modChecker) checkShared(o *overlay) {
	for _, t := range o.touches {
		i := slices.Index(c.compiled.Systems, t.system)
		if i < 0 || !rollout.Partial(t.mod.mod()) {
			continue
		}
		if _, shared := c.compiled.Games[i].(engine.SharedGame); shared {
			t.mod.report(t.mod.locate([]string{"percent"}).node, Error, "partial-mod",
				fmt.Sprintf("only some players would have this mod, but it changes the %s, which they all share", t.system),
				"give it to everyone, for a time if you like, or try it in a pack of its own")
		}
	}
}
