package sheet_test

import (
	"strings"
	"testing"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

const german = "translation (de)"

func translatorsSheet(t *testing.T, source *pack.Source) grid {
	t.Helper()
	return open(t, sheet.ExportTranslations(sheet.Texts(source, ""), "en", "de", sheet.Commas), sheet.Commas)
}

func TestEveryBundledTextCanBeTranslated(t *testing.T) {
	t.Parallel()
	for id, files := range content.Packs() {
		source := pack.Read(files).Stored()
		g := translatorsSheet(t, source)
		for row := 2; row <= len(g); row++ {
			*g.cell(row, german) = "Ä " + *g.cell(row, "source (en)")
		}
		var edits []pack.Edit
		for _, e := range sheet.ImportTranslations(source, g.save(sheet.Commas), sheet.Ask).Edits {
			edits = append(edits, pack.Edit{Address: e.Address, Next: pack.DocumentOf(e.Address, e.After)})
		}
		translated, before := source.Apply(edits), sheet.Texts(source, "")
		for i, text := range sheet.Texts(translated, "") {
			if text.Source != before[i].Source || !strings.HasPrefix(text.In("de"), "Ä ") {
				t.Errorf("%s: %s %s is %q and %q", id, text.Document, text.Pointer, text.Source, text.In("de"))
			}
		}
		if got, want := len(pack.Check(translated).Diagnostics), len(pack.Check(source).Diagnostics); got != want {
			t.Errorf("%s has %d problems once translated, and had %d", id, got, want)
		}
		wantOutcome(t, sheet.ImportTranslations(translated, translatorsSheet(t, translated).save(sheet.Commas), sheet.Ask))
	}
}

func TestTextsComeInOrderWithContext(t *testing.T) {
	t.Parallel()
	g := translatorsSheet(t, packOf(
		"mods", `[{"id":"fair","add":{"realm/items":[{"id":"pie","name":"Pie"}]},"patch":{"realm/items":{"cap":{"name":"Fair cap"}}}}]`,
		"realm/dialogs", `[{"id":"inn","nodes":[{"choices":[{"id":"go","text":"Bye.","steps":[{"say":{"text":"Mind the step."}}]}],"id":"door","lines":[{"speaker":"hessa","text":"In you come."}]}]}]`))
	var got []string
	for _, cells := range g[1:] {
		got = append(got, cells[1]+" | "+cells[3])
	}
	const want = `add › realm/items pie › name | Pie
patch › realm/items cap › name | Fair cap
nodes door › lines 1 › text | In you come.
nodes door › choices go › text | Bye.
nodes door › choices go › steps 1 › say › text | Mind the step.`
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
	if got := *g.cell(4, "context"); got != "speaker: hessa. The words." {
		t.Errorf("a line's context is %q", got)
	}
}

func TestTranslationsOfTextThatHasChanged(t *testing.T) {
	t.Parallel()
	npc := func(lines string) string { return `{"id":"h","lines":[` + lines + `]}` }
	speaking := func(lines string) *pack.Source { return packOf("realm/npcs", "["+npc(lines)+"]") }
	g := translatorsSheet(t, speaking(`"Hello"`))
	*g.cell(2, german) = "Hallo"
	const at, reworded = " row 2, column E (translation (de)): ", "the source has changed to “Go away” since the export, so “Hallo” may no longer fit"
	for name, tc := range map[string]struct {
		lines      string
		resolution sheet.Resolution
		want       string
	}{
		"not at all":          {`"Hello"`, sheet.Ask, "h=" + npc(`{"en":"Hello","de":"Hallo"}`)},
		"in another language": {`{"pt_BR":"Olá","EN":"Hello"}`, sheet.Ask, "h=" + npc(`{"pt_BR":"Olá","EN":"Hello","de":"Hallo"}`)},
		"moved":               {`"Ahem","Hello"`, sheet.Ask, "h=" + npc(`"Ahem",{"en":"Hello","de":"Hallo"}`)},
		"reworded":            {`"Go away"`, sheet.Ask, "blocking" + at + reworded},
		"reworded, skipped":   {`"Go away"`, sheet.KeepDraft, "warning" + at + reworded},
		"reworded, taken":     {`"Go away"`, sheet.UseSheet, "warning" + at + reworded + "\nh=" + npc(`{"en":"Go away","de":"Hallo"}`)},
		"translated":          {`{"en":"Hello","de":"Moin"}`, sheet.Ask, "blocking" + at + "the draft has changed to “Moin” since the export, and the sheet to “Hallo”"},
		"deleted":             {``, sheet.Ask, "warning row 2, column F (_key): the draft has no such text, so “Hallo” is not imported"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantOutcome(t, sheet.ImportTranslations(speaking(tc.lines), g.save(sheet.Commas), tc.resolution), tc.want)
		})
	}
}

func TestTheHeadingNamesTheLanguage(t *testing.T) {
	t.Parallel()
	source := packOf("realm/npcs", `[{"id":"h","name":"Hen"}]`)
	for heading, want := range map[string]string{
		"Translation (pt_BR)": `h={"id":"h","name":{"en":"Hen","pt-br":"Galinha"}}`,
		"translation （ja）":    `h={"id":"h","name":{"en":"Hen","ja":"Galinha"}}`,
		"translation (en)":    "blocking column B (translation (en)): that is the language which the pack is written in",
		"translation":         `blocking column B (translation): no heading names the language, as "translation (de)" would`,
	} {
		wantOutcome(t, sheet.ImportTranslations(source, []byte("_key,"+heading+"\nrealm/npcs/h#/name,Galinha"), sheet.Ask), want)
	}
}
