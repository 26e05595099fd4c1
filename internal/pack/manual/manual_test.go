package manual

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
)

func TestEverySystemHasProse(t *testing.T) {
	for _, system := range rules.Systems() {
		if _, err := fs.Stat(prose, "systems/"+system.Name+".md"); err != nil {
			t.Error(err)
		}
	}
}

func TestTheManualIsComplete(t *testing.T) {
	for id, folder := range content.Packs() {
		compiled := rules.Compile(pack.Decode(pack.Read(folder)))
		files := filesOf(folder, compiled.Systems)
		page, err := render(id, compiled, files)
		if err != nil {
			t.Fatal(err)
		}
		text := string(page)
		want := func(s string) {
			if !strings.Contains(text, s) {
				t.Errorf("%s: the manual lacks %q", id, s)
			}
		}

		seen := map[*schema.Message]bool{}
		var wantFields func(*schema.Message)
		wantFields = func(m *schema.Message) {
			if m == nil || seen[m] || m.Desc.Name() == "Text" {
				return
			}
			seen[m] = true
			for _, f := range m.Fields {
				if len(m.Fields) > 1 {
					want(f.Help())
				}
				wantFields(f.Message)
			}
		}
		for _, f := range files {
			wantFields(f.Message)
		}
		for _, system := range rules.Systems() {
			for _, check := range *system.Checks {
				if strings.Contains(text, "\n## The "+system.Name) {
					want("| `" + check.Code + "` |")
				}
			}
		}
		for _, game := range compiled.Games {
			for _, figure := range game.Figures() {
				want("#### " + figure.Title)
			}
		}
		for _, link := range regexp.MustCompile(`\]\(#([a-z-]+)\)`).FindAllStringSubmatch(text, -1) {
			if !strings.Contains(strings.ToLower(text), "# "+strings.ReplaceAll(link[1], "-", " ")+"\n") {
				t.Errorf("%s: no heading for the link to #%s", id, link[1])
			}
		}
	}
}
