package lab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
)

// renames gives the new id of each of a system's documents that has one, by its old.
func renames(from, to *system) map[engine.Ref]string {
	idOf := func(doc *pack.Document) string { return cmp.Or(doc.Label().ID, engine.Slug(doc.Label().Title)) }
	ids := map[engine.Ref]string{}
	for _, edit := range suspects(from, to) {
		if edit.Base == nil || edit.Next == nil {
			continue
		}
		old := engine.Ref{Collection: edit.Collection, ID: idOf(edit.Base)}
		if _, inUse := to.topics()[old]; !inUse && old.ID != idOf(edit.Next) {
			ids[old] = idOf(edit.Next)
		}
	}
	return ids
}

// renamed returns a batch with its figures under the names that a later one has for them.
func (b *batch) renamed(ids map[engine.Ref]string, later *batch) *batch {
	report := *b.Report
	report.Metrics, report.Tallies = slices.Clone(b.Metrics), make(map[sim.Key]*sim.Tally, len(b.Tallies))
	for key, tally := range b.Tallies {
		document, _, _ := strings.Cut(key.ID, "/") // The rest is a part of it, such as a shop's offer.
		if id, ok := ids[engine.Ref{Collection: key.Collection, ID: document}]; ok {
			key.ID = id + key.ID[len(document):]
		}
		report.Tallies[key] = tally
	}
	for i, m := range b.Metrics {
		for old, id := range ids {
			name := strings.TrimSuffix(strings.Replace(m.Name+".", "."+old.ID+".", "."+id+".", 1), ".")
			if later.Metric(m.Name).ByRun == nil && later.Metric(name).ByRun != nil {
				report.Metrics[i].Name = name
			}
		}
	}
	return &batch{&report, b.plan}
}
