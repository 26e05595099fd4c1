package sheet_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

var monsters, items = schema.Content().Collection("realm/monsters"), schema.Content().Collection("realm/items")

// packOf takes the names and the texts of files in turn.
func packOf(pairs ...string) *pack.Source {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]+".json"] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return pack.Read(files).Stored()
}

// A grid is a sheet as a spreadsheet holds it.
type grid [][]string

func open(t testing.TB, data []byte, dialect sheet.Dialect) grid {
	t.Helper()
	r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	r.Comma = rune(dialect)
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// cell counts rows as a spreadsheet does.
func (g grid) cell(row int, heading string) *string { return &g[row-1][slices.Index(g[0], heading)] }

func (g grid) save(dialect sheet.Dialect) []byte {
	var file bytes.Buffer
	w := csv.NewWriter(&file)
	w.Comma = rune(dialect)
	_ = w.WriteAll(g)
	return file.Bytes()
}

// outcome has a line for each problem, and then for each document as the plan leaves it.
func outcome(p *sheet.Plan) string {
	var lines []string
	for _, problem := range p.Gravest(20) {
		lines = append(lines, fmt.Sprintf("%s %s: %s", []string{"blocking", "error", "warning"}[problem.Level], problem.Place, problem.Message))
	}
	if !p.Blocked() {
		for _, e := range p.Edits {
			lines = append(lines, e.Key+"="+string(e.After.Compact()))
		}
	}
	return strings.Join(lines, "\n")
}

func wantOutcome(t testing.TB, p *sheet.Plan, want ...string) {
	t.Helper()
	if got := outcome(p); got != strings.Join(want, "\n") {
		t.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
}
