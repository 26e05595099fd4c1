package sheet_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

var dialects = []sheet.Dialect{sheet.Commas, sheet.Semicolons}

func TestBundledCollectionsComeBackUnchanged(t *testing.T) {
	t.Parallel()
	for id, files := range content.Packs() {
		source := pack.Read(files).Stored()
		for path, documents := range source.Collections() {
			for _, dialect := range dialects {
				c := schema.Content().Collection(path)
				file := sheet.Export(source, c, dialect)
				if p := sheet.Import(source, c, file, sheet.Ask); outcome(p) != "" || p.Rows != len(documents) || p.Absent != 0 {
					t.Errorf("%s %s: %d rows, and %s", id, path, p.Rows, outcome(p))
				}
				// The cells hold everything but translations, which have a sheet of their own: they make the same documents in a pack that has none.
				rebuilt := sheet.Import(source.With(new(pack.Source), []string{path}), c, file, sheet.Ask)
				if len(rebuilt.Edits) != len(documents) {
					t.Fatalf("%s %s: %s", id, path, outcome(rebuilt))
				}
				for i, e := range rebuilt.Edits {
					if made, want := pack.DocumentOf(documents[i].Address, e.After), inEnglish(documents[i]); !pack.Same(made, want) {
						t.Errorf("%s: got %s, want %s", id, made.JSON, want.JSON)
					}
				}
			}
		}
	}
}

// inEnglish drops the translations of the texts that have a column of their own.
func inEnglish(doc *pack.Document) *pack.Document {
	tree := doc.Tree()
	for _, member := range tree.Children {
		if english := member.Get("en"); english != nil {
			english.Key = member.Key
			*member = *english
		}
	}
	return pack.DocumentOf(doc.Address, tree)
}

var awkward = []string{
	"=", "+", "-", "@", "＝", "＋", "－", "＠", "\t", "\r", "\n", "\r\n", " ", "\u00A0", "\u200B", "'", "'", `"`, ",", ";", `\`,
	"1", "007", "1e5", ".", "TRUE", "mar-1", "SUM(A1)", "é", "鼠", "?", "[", "rat", "sep=;",
}

func awkwardText(rng *rand.Rand) *jsontree.Node {
	var text strings.Builder
	for range 1 + rng.IntN(5) {
		text.WriteString(awkward[rng.IntN(len(awkward))])
	}
	return jsontree.Text(text.String())
}

// awkwardPack has values of the right type and of the wrong one, and keys that the schema lacks.
func awkwardPack(rng *rand.Rand) *pack.Source {
	var documents []string
	for i := range 8 {
		text := func() []byte { return awkwardText(rng).Compact() }
		number := []string{"-5", "1.0", "1e3", "1.234", "-0.50", "null", "[1,-2]", "true", string(text())}
		documents = append(documents, fmt.Sprintf(
			`{"id":"m%d","name":%s,"description":{"de":%s,"EN":%s},"weapon_damage":%s,"category":%s,"tags":[%s,"a"],"phases":[{"line":%s}],"wings":%s}`,
			i, text(), text(), text(), number[rng.IntN(len(number))], text(), text(), text(), text()))
	}
	return packOf("realm/monsters", "["+strings.Join(documents, ",")+"]")
}

func TestAwkwardValuesComeBackUnchanged(t *testing.T) {
	t.Parallel()
	plain := func(n *jsontree.Node) string {
		return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(n.Text))
	}
	for seed := range uint64(300) {
		source, dialect := awkwardPack(rand.New(rand.NewPCG(seed, 0))), dialects[seed%2]
		file := sheet.Export(source, monsters, dialect)
		if got := outcome(sheet.Import(source, monsters, file, sheet.Ask)); got != "" {
			t.Fatalf("seed %d: %s", seed, got)
		}
		for i, e := range sheet.Import(packOf(), monsters, file, sheet.Ask).Edits {
			was := source.Documents[i].Tree()
			if plain(e.After.Get("category")) != plain(was.Get("category")) || !bytes.Equal(e.After.Get("tags").Compact(), was.Get("tags").Compact()) {
				t.Fatalf("seed %d: %s came back as %s", seed, was.Compact(), e.After.Compact())
			}
		}
	}
}

func TestNoCellIsAFormulaWhateverSeparatorIsExpected(t *testing.T) {
	t.Parallel()
	formula, negative := regexp.MustCompile(`^[=+\-@＝＋－＠]`), regexp.MustCompile(`^-\d+([.,;]|$)`)
	for seed := range uint64(200) {
		source, dialect := awkwardPack(rand.New(rand.NewPCG(seed, 1))), dialects[seed%2]
		for _, file := range [][]byte{sheet.Export(source, monsters, dialect), sheet.ExportTranslations(sheet.Texts(source, ""), "en", "de", dialect)} {
			for _, cell := range slices.Concat(open(t, file, dialect)...) {
				if formula.MatchString(strings.TrimSpace(cell)) && !negative.MatchString(cell) || strings.IndexAny(cell, "\t\r") == 0 {
					t.Fatalf("seed %d: a cell is %q", seed, cell)
				}
			}
			for _, expected := range ",;\t" {
				r := csv.NewReader(bytes.NewReader(file))
				r.Comma, r.LazyQuotes, r.FieldsPerRecord = expected, true, -1
				rows, _ := r.ReadAll()
				for _, cell := range slices.Concat(rows...) {
					if formula.MatchString(cell) && !negative.MatchString(cell) {
						t.Fatalf("seed %d: split at %q, a cell is %q", seed, expected, cell)
					}
				}
			}
		}
	}
}

func TestWhatTheCellsLookLike(t *testing.T) {
	t.Parallel()
	source := packOf(
		"pack", `{"customFields":[{"collection":"realm/monsters","name":"scale","type":"number"}]}`,
		"realm/monsters", `[{"id":"007","name":"=1+1","attack":-5,"boss":true,"pattern":["gnaw","bite"],"custom":{"scale":-0.50},"description":"`+strings.Repeat("a", 40_000)+`"}]`)
	file := sheet.Export(source, monsters, sheet.Semicolons)
	g := open(t, file, sheet.Semicolons)
	for heading, want := range map[string]string{
		"id": "'007", "name": "'=1+1", "attack": "-5", "boss": "true", "pattern": "gnaw, bite", "custom.scale": "-0,5", "description": "(too long for a cell)",
	} {
		if got := *g.cell(2, heading); got != want {
			t.Errorf("%s is %q, want %q", heading, got, want)
		}
	}
	if !bytes.HasPrefix(file, []byte("\uFEFFid;name;")) || !bytes.HasSuffix(file, []byte("\r\n")) {
		t.Errorf("the file is %q", file)
	}
	wantOutcome(t, sheet.Import(source, monsters, file, sheet.Ask))
}

// resaved does to a sheet a random few of the things that spreadsheets and their users do.
func resaved(rng *rand.Rand, g grid) []byte {
	maybe := func() bool { return rng.IntN(2) == 0 }
	dialect, order := []sheet.Dialect{',', ';', '\t'}[rng.IntN(3)], rng.Perm(len(g[0]))
	shout, pad, decimalComma, spare := maybe(), []string{"", " ", "\u00A0"}[rng.IntN(3)], maybe(), make([]string, rng.IntN(3))
	var out grid
	if maybe() {
		out = append(out, []string{"Balance pass"}, nil)
	}
	for i, cells := range g {
		var next []string
		for _, from := range order {
			cell := cells[from]
			if shout && (i == 0 || cell == "true") {
				cell = strings.ToUpper(cell)
			}
			if decimalComma && regexp.MustCompile(`^-?\d+\.\d\d?$`).MatchString(cell) {
				cell = strings.Replace(cell, ".", ",", 1)
			}
			next = append(next, pad+cell+pad)
		}
		out = append(out, append(next, spare...))
	}
	text := string(append(out, make([]string, len(order)), nil).save(dialect))
	if maybe() {
		text = "sep=" + string(rune(dialect)) + "\n" + text
	}
	text = strings.ReplaceAll(text, "\n", []string{"\n", "\r\n", "\r"}[rng.IntN(3)])
	switch rng.IntN(4) {
	case 0:
		text = "\uFEFF" + text
	case 1:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case 2:
		text, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	}
	return []byte(text)
}

func TestASheetMeansTheSameHoweverItIsSaved(t *testing.T) {
	t.Parallel()
	source := pack.Read(content.Packs()["emberfall"]).Stored()
	source = source.With(packOf("pack", `{"customFields":[{"collection":"realm/monsters","name":"scale","type":"number"}]}`), []string{"pack"})
	g := open(t, sheet.Export(source, monsters, sheet.Commas), sheet.Commas)
	*g.cell(2, "description"), *g.cell(2, "custom.scale"), *g.cell(3, "boss"), *g.cell(4, "hp") = "Déjà vu; \"two\",\nlines", "-1.25", "true", "1200"
	clean := sheet.Import(source, monsters, g.save(sheet.Commas), sheet.Ask)
	if len(clean.Edits) != 3 || len(clean.Problems) != 0 {
		t.Fatal(outcome(clean))
	}
	for seed := range uint64(200) {
		if got := outcome(sheet.Import(source, monsters, resaved(rand.New(rand.NewPCG(seed, 2)), g), sheet.Ask)); got != outcome(clean) {
			t.Fatalf("seed %d: got %s", seed, got)
		}
	}
}

func TestDamagedSheetsNeverPanicOrChangeAnID(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 3))
		source := awkwardPack(rng)
		damaged := func(file []byte) []byte {
			for range 3 {
				at := rng.IntN(len(file) - 4)
				file = slices.Replace(file, at, at+rng.IntN(4), []byte(awkwardText(rng).Text)...)
			}
			return file
		}
		collection := sheet.Import(source, monsters, damaged(sheet.Export(source, monsters, sheet.Commas)), sheet.UseSheet)
		texts := sheet.ImportTranslations(source, damaged(sheet.ExportTranslations(sheet.Texts(source, ""), "en", "de", sheet.Commas)), sheet.UseSheet)
		for _, e := range slices.Concat(collection.Edits, texts.Edits) {
			if e.Before != nil && (pack.DocumentOf(e.Address, e.After).Label().ID != e.Before.Label().ID || e.After.Get("wings") == nil) {
				t.Fatalf("seed %d: %s became %s", seed, e.Before.JSON, e.After.Compact())
			}
		}
	}
}
