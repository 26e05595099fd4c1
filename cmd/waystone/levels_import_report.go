package main

import (
	"cmp"
	"encoding/json"
	"io"
	"text/tabwriter"

	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/tilemap"
)

type importReport struct {
	Levels   []importedLevel  `json:"levels"`
	Tiles    []*tilemap.Match `json:"tiles"`
	Entities []*tilemap.Match `json:"entities"`
	// Design is only there if it was proposed.
	Design json.RawMessage `json:"gdd,omitempty"`
}

type importedLevel struct {
	ID      string          `json:"id"`
	Size    [2]int32        `json:"size"`
	Layers  []importedLayer `json:"layers"`
	Objects int             `json:"objects"`
	Spawns  int             `json:"spawns"`
	Notes   []importNote    `json:"notes"`
	Level   json.RawMessage `json:"level"`
}

type importedLayer struct {
	Name   string `json:"name"`
	Cells  int    `json:"cells"`
	Chosen bool   `json:"chosen"`
}

type importNote struct {
	Code    string `json:"code"`
	Count   int    `json:"count"`
	Message string `json:"message"`
}

func newImportReport(result *tilemap.Import) *importReport {
	report := &importReport{Tiles: result.Tiles, Entities: result.Entities}
	for _, l := range result.Levels {
		v := importedLevel{
			ID: l.GetId(), Size: [2]int32{l.GetSize().GetWidth(), l.GetSize().GetHeight()}, Objects: l.Objects, Spawns: len(l.GetSpawns()),
			Layers: []importedLayer{}, Notes: []importNote{}, Level: l.Document.Compact(),
		}
		for _, layer := range l.Layers {
			v.Layers = append(v.Layers, importedLayer(layer))
		}
		for _, note := range l.Notes {
			v.Notes = append(v.Notes, importNote{note.Code, note.Count, note.String()})
		}
		report.Levels = append(report.Levels, v)
	}
	return report
}

func (r *importReport) print(w io.Writer) {
	for _, l := range r.Levels {
		printf(w, "%s: %d × %d, %s, %s\n", harmless(l.ID), l.Size[0], l.Size[1], words.Count(l.Objects, "object"), words.Count(l.Spawns, "spawn"))
		for _, layer := range l.Layers {
			printf(w, "  layer \"%s\": %s", harmless(layer.Name), words.Count(layer.Cells, "cell"))
			if !layer.Chosen {
				printf(w, ", not chosen")
			}
			printf(w, "\n")
		}
		for _, note := range l.Notes {
			printf(w, "  note[%s]: %s\n", note.Code, harmless(note.Message))
		}
		printf(w, "\n")
	}
	printMatches(w, "Tiles (change one with --tile KEY=ID):", r.Tiles)
	printMatches(w, "Objects (change one with --entity KEY=ID):", r.Entities)
}

func printMatches(w io.Writer, title string, matches []*tilemap.Match) {
	const most = 20
	if len(matches) == 0 {
		return
	}
	printf(w, "%s\n", title)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, m := range matches[:min(len(matches), most)] {
		printf(table, "  %s\t%s\t× %d\t→ %s", harmless(m.Key), harmless(m.Name), m.Count, cmp.Or(m.ID, "dropped"))
		if m.Defaulted {
			printf(table, ", by default")
		}
		printf(table, "\n")
	}
	_ = table.Flush() // As with printf, a failure has nowhere to be reported.
	if len(matches) > most {
		printf(w, "  and %d more, which --json lists\n", len(matches)-most)
	}
	printf(w, "\n")
}
