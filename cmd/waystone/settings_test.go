package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/waystone-games/waystone/internal/apptest"
)

var update = flag.Bool("update", false, "rewrite the table in docs/settings.md")

func TestTheTableOfSettingsFollowsTheFlags(t *testing.T) {
	t.Parallel()
	const page, heading = "../../docs/settings.md", "| Flag | Variable | Default | Sets |\n|---|---|---|---|\n"
	commands := newParser(t.Context(), terminal{io.Discard, io.Discard}).Model.Children
	serve := commands[slices.IndexFunc(commands, func(n *kong.Node) bool { return n.Name == "serve" })]
	statedDefault := regexp.MustCompile(` \(default: (.*)\)`)
	example := regexp.MustCompile(`(--[a-z-]+|\w+://[^ ]*[^ ,.]|"[^"]*")`)

	var table strings.Builder
	var group string
	for _, f := range serve.Flags {
		if f.Group.Title != group {
			group = f.Group.Title
			fmt.Fprintf(&table, "| **%s** | | | |\n", group)
		}
		usage, preset := "--"+f.Name, ""
		if !f.IsBool() {
			usage += " " + f.PlaceHolder
		}
		if stated := statedDefault.FindStringSubmatch(f.Help); stated != nil {
			preset = "`" + stated[1] + "`"
		} else if f.HasDefault {
			t.Errorf("the help of --%s does not give its default", f.Name)
		}
		fmt.Fprintf(&table, "| `%s` | `%s` | %s | %s |\n", usage, f.Envs[0], preset, example.ReplaceAllString(statedDefault.ReplaceAllString(f.Help, ""), "`$1`"))
	}

	text := string(apptest.Must(os.ReadFile(page))(t))
	before, rest, _ := strings.Cut(text, heading)
	_, after, _ := strings.Cut(rest, "\n\n")
	switch want := before + heading + table.String() + "\n" + after; {
	case *update:
		apptest.Must(0, os.WriteFile(page, []byte(want), 0o600))(t)
	case text != want:
		t.Error("docs/settings.md is stale; run: go test ./cmd/waystone -run TestTheTableOfSettings -update")
	}
}
