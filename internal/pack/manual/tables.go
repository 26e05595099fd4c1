package manual

import (
	"strings"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

var cellEscaper = strings.NewReplacer("|", `\|`, "\n", " ", "\r", " ")

// markdown lays out a table under its title and its note, if it has them.
func markdown(t engine.Table) string {
	var lines []string
	if t.Title != "" {
		lines = append(lines, "#### "+t.Title, "")
	}
	if t.Note != "" {
		lines = append(lines, t.Note, "")
	}
	row := func(cells []string) string {
		escaped := make([]string, len(cells))
		for i, cell := range cells {
			escaped[i] = cellEscaper.Replace(cell)
		}
		return "| " + strings.Join(escaped, " | ") + " |"
	}
	lines = append(lines, row(t.Header), strings.Repeat("|---", len(t.Header))+"|")
	for _, cells := range t.Rows {
		lines = append(lines, row(cells))
	}
	return strings.Join(lines, "\n")
}

func code(text string) string { return "`" + text + "`" }

func fileTable(files []file) engine.Table {
	table := engine.Table{Header: []string{"File", "Needed", "Holds"}}
	for _, f := range files {
		name, needed := code(f.name), "no"
		if f.folder != "" {
			name += " or " + code(f.folder+"/*.json")
		}
		if f.GetRequired() {
			needed = "yes"
		}
		table.Add(name, needed, f.Help())
	}
	return table
}

func checkTable(checks engine.Checks) engine.Table {
	table := engine.Table{Header: []string{"Code", "Severity", "Finds"}}
	for _, check := range checks {
		severity := "error"
		if check.Warning {
			severity = "warning"
		}
		table.Add(code(check.Code), severity, check.About)
	}
	return table
}
