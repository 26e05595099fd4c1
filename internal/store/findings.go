package store

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/waystone-games/waystone/internal/pack"
)

const (
	// checksAtOnce bounds memory: a first check parses and decodes the whole pack.
	checksAtOnce = 2
	// largePack is how many documents make it too slow to run every check on every save.
	largePack = 2000
)

// Findings are what a check of a draft found, conflicts included. They are shared, and must not be changed.
type Findings struct {
	*pack.Report
	// Parts has a tally for each collection with anything to count, for [pack.Assets], and under ""
	// for the faults of the pack as a whole.
	Parts map[string]Tally

	byDocument map[pack.Address][]pack.Diagnostic
}

// A Tally counts what a part of a draft has, changes and gets wrong.
type Tally struct{ Size, Changes, Errors, Warnings int32 }

// TallyOf counts diagnostics.
func TallyOf(diagnostics []pack.Diagnostic) (t Tally) {
	for _, d := range diagnostics {
		if d.Severity == pack.Error {
			t.Errors++
		} else {
			t.Warnings++
		}
	}
	return t
}

// In returns what is wrong with one document.
func (f *Findings) In(at pack.Address) []pack.Diagnostic { return f.byDocument[at] }

// Check runs every check that publishing needs but the solver, once however many callers ask.
func (d *Draft) Check() (*Findings, error) { return d.findings() }

// CheckFor is for an author at work in a collection, or in none. In a large pack it leaves the slow
// checks to [Draft.Check], unless the work is on mods, which are the slowest.
func (d *Draft) CheckFor(collection string) (*Findings, error) {
	if collection == pack.ModCollection || len(d.Source.Documents) <= largePack {
		return d.findings()
	}
	return d.quickFindings()
}

// A checker checks each version of a draft by way of the last.
type checker struct {
	slots, solver chan struct{}
	fetch         func(hash string) []byte
	last          atomic.Pointer[pack.Report]
}

func (s *Store) newChecker() *checker {
	return &checker{slots: s.checks, solver: s.solver, fetch: s.fetchAsset}
}

func (c *checker) run(d *Draft, how pack.Checker) (_ *Findings, err error) {
	c.slots <- struct{}{}
	defer func() {
		<-c.slots
		if cause := recover(); cause != nil {
			err = fmt.Errorf("checking %s: panic: %v\n%s", d.Live.PackID, cause, debug.Stack())
		}
	}()
	how.Earlier, how.Fetch = c.last.Load(), c.fetch
	report := how.Check(d.Source)
	report.Diagnostics = slices.Concat(report.Diagnostics, d.checkID(report), d.conflicts())
	c.last.Store(report)
	f := &Findings{report, d.tally(report.Diagnostics), map[pack.Address][]pack.Diagnostic{}}
	for _, found := range report.Diagnostics {
		f.byDocument[found.Document] = append(f.byDocument[found.Document], found)
	}
	return f, nil
}

func (d *Draft) tally(diagnostics []pack.Diagnostic) map[string]Tally {
	faults := map[string][]pack.Diagnostic{}
	for _, found := range diagnostics {
		faults[found.Collection()] = append(faults[found.Collection()], found)
	}
	reordered, assets := d.Rearranged()
	changes := map[string]int32{}
	for _, e := range d.edited {
		changes[e.Collection]++
	}
	for _, collection := range reordered {
		changes[collection]++
	}
	parts := map[string]Tally{}
	for _, part := range append(pack.Parts(), "") {
		t := TallyOf(faults[part])
		if t.Size, t.Changes = int32(len(d.In(part))), changes[part]; part == pack.Assets {
			t.Size, t.Changes = int32(len(d.Source.Assets)), int32(len(assets))
		}
		if t != (Tally{}) {
			parts[part] = t
		}
	}
	return parts
}

func (d *Draft) checkID(report *pack.Report) []pack.Diagnostic {
	flawed := slices.ContainsFunc(report.Errors(), func(f pack.Diagnostic) bool { return f.Document == pack.Manifest && f.Pointer == "/id" })
	if id := report.Content.GetManifest().GetId(); id == "" || id == d.Live.PackID || flawed {
		return nil
	}
	return []pack.Diagnostic{
		draftError(pack.Manifest, "/id", "pack-id-changed", "a pack's id cannot change, because clients name it", fmt.Sprintf("set it back to %q", d.Live.PackID)),
	}
}

func (d *Draft) conflicts() (conflicts []pack.Diagnostic) {
	for _, entry := range d.edited {
		for _, clash := range entry.Clashes {
			message := "the live release changed this too, after this edit began"
			if entry.Live == nil {
				message = "the live release removed this after this edit began"
			}
			conflicts = append(conflicts, draftError(entry.Address, clash.Pointer, "edit-conflict", message, "take the live version, or keep the draft's"))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(d.arrangement.Contested)) {
		conflicts = append(conflicts, draftError(pack.Address{Collection: pack.Assets, Key: path}, "", "edit-conflict",
			fmt.Sprintf("the live release changed the picture %q too, after the draft did", path), "revert it, and then replace or remove it again if you still mean to"))
	}
	return conflicts
}

func draftError(at pack.Address, pointer, code, message, help string) pack.Diagnostic {
	return pack.Diagnostic{Severity: pack.Error, Code: code, Document: at, File: at.String(), Pointer: pointer, Message: message, Help: help}
}
