package main

import (
	"io"
	"text/tabwriter"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules"
)

// A packSummary is the report on a sound pack, computed from its compiled content.
type packSummary struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Systems []systemSummary `json:"systems"`
}

type systemSummary struct {
	Name  string        `json:"name"`
	Facts []summaryFact `json:"facts"`
}

type summaryFact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

func summarisePack(sound *contentv1.Pack) *packSummary {
	compiled, manifest := rules.Compile(sound), sound.GetManifest()
	summary := &packSummary{ID: manifest.GetId(), Name: compiled.Say(manifest.GetName(), nil)}
	for i, part := range compiled.Parts {
		system := systemSummary{Name: compiled.Uses[i]}
		for _, fact := range part.Summary() {
			system.Facts = append(system.Facts, summaryFact(fact))
		}
		summary.Systems = append(summary.Systems, system)
	}
	return summary
}

func (s *packSummary) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	printf(table, "%s (%s)\n", harmless(s.Name), s.ID)
	for _, system := range s.Systems {
		printf(table, "\n%s\n", system.Name)
		for _, fact := range system.Facts {
			printf(table, "  %s\t%s\n", fact.Label, harmless(fact.Value))
		}
	}
	return table.Flush()
}
