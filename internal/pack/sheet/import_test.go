package sheet_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

const rat, bat = `{"id":"rat","hp":12.0,"weapon_damage":1,"wings":0}`, `{"id":"bat","name":{"de":"Maus","en":"Bät 鼠"},"hp":5}`

func TestImport(t *testing.T) {
	t.Parallel()
	source := packOf("realm/monsters", "["+rat+","+bat+"]")
	for name, tc := range map[string]struct{ file, want string }{
		"only the cell changes": {"id,hp,Weapon Damage\nrat,12,3", `rat={"id":"rat","hp":12.0,"weapon_damage":3,"wings":0}`},
		"an empty cell":         {"id,weaponDamage\nrat,", `rat={"id":"rat","hp":12.0,"wings":0}`},
		"a short row":           {"id,hp\nrat", ""},
		"other languages":       {"id,name\nbat,Bat", `bat={"id":"bat","name":{"de":"Maus","en":"Bat"},"hp":5}`},
		"a new row":             {"id;name;boss;tags\nowl;'Tis;WAHR;a, b", `={"id":"owl","name":"'Tis","boss":true,"tags":["a","b"]}`},
		"Windows-1252": {"id,name\nowl,Caf\xe9\x92s",
			"warning : the file is not Unicode, so it is read as Windows-1252\n" + `={"id":"owl","name":"Café’s"}`},
		"lost letters": {"id,name\nbat,B\xe4t ?",
			"blocking row 2, column B (name): “Bät ?” has lost letters that the file's encoding lacks\nwarning : the file is not Unicode, so it is read as Windows-1252"},
		"rows as a spreadsheet counts them": {"id,name,hp\n\nowl,\"two\nlines\",1\nrat,,lots", "blocking row 4, column C (hp): “lots” is not a number"},
		"a failed formula":                  {"id,name\nrat,#NAME?", "blocking row 2, column B (name): the cell holds the error of a formula"},
		"not JSON":                          {"id,phases\nrat,[{", "blocking row 2, column B (phases): “[{” is not JSON: the text ends too soon: a bracket, quote or comment is not closed"},
		"neither true nor false":            {"id,boss\nrat,maybe", "blocking row 2, column B (boss): “maybe” is neither true nor false"},
		"an unknown column":                 {"id,atack\nrat,3", "warning column B (atack): no field has this heading, so the column is not imported"},
		"a column twice":                    {"id,hp,HP\nrat,1,2", "blocking column C (HP): column B is for hp too"},
		"a row twice":                       {"id,hp\nrat,1\nrat,2", "blocking row 3: row 2 is for “rat” too"},
		"a new id twice":                    {"id\nowl\nowl", "blocking row 3, column A (id): row 2 has the id “owl” too"},
		"no id":                             {"id,hp\n,17", "blocking row 2, column A (id): the row has no id"},
		"no id column":                      {"name,hp\nRat,17", "blocking : the sheet has no id column, so nothing says which monster a row is for"},
		"a changed id":                      {"ID,Key\nmouse,rat", "blocking row 2, column A (ID): a sheet cannot change the id “rat”, which other documents may use"},
		"a copied row":                      {"id,hp,_key\nmouse,3,rat\nrat,12,rat", `={"id":"mouse","hp":3}`},
		"an unquoted comma":                 {"id,name\nrat,Rat, ash", "blocking row 2: the row has more cells than there are headings"},
		"an open quote":                     {"id,name\nrat,\"Rat\nbat,Bat", "blocking row 2, column B: a quote is out of place, or is never closed"},
		"an edited version":                 {"id,_version\nrat,v2", "blocking row 2, column B (_version): the cell is not as it was exported"},
		"no headings":                       {"rat,12", "blocking : no row has the headings, such as id, name, description"},
		"nothing":                           {"\uFEFF\r\n", "blocking : the file is empty"},
		"a workbook":                        {"PK\x03\x04\x14\x00", "blocking : this is a workbook, such as an .xlsx, and not a CSV file"},
		"UTF-16 with no mark":               {"i\x00d\x00", "blocking : the file is not text in UTF-8, UTF-16 or Windows-1252"},
		"too many bytes":                    {strings.Repeat("a", sheet.MaxBytes+1), "blocking : the file is larger than 8 MiB"},
		"too many rows":                     {"id\n" + strings.Repeat("a\n", sheet.MaxRows+1), "blocking : the sheet has more than 50000 rows"},
		"too many cells":                    {"id,hp\n" + strings.Repeat(",", 4_000_000), "blocking : the file has more than 3000000 cells"},
		"too large a document":              {"id,name\nrat," + strings.Repeat("a", 1<<20), "blocking row 2: the document would be larger than 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantOutcome(t, sheet.Import(source, monsters, []byte(tc.file), sheet.Ask), tc.want)
		})
	}
}

func TestNumbers(t *testing.T) {
	t.Parallel()
	source := packOf("pack", `{"customFields":[{"collection":"realm/monsters","name":"scale","type":"number"}]}`)
	const whole, decimal, unclear = "hp", "custom.scale", "could be"
	for _, tc := range []struct{ separator, column, cell, want string }{
		{",", whole, "1,200", ":1200}"}, {";", whole, "1.200", ":1200}"}, {"\t", whole, "1.200", ":1200}"},
		{",", whole, "1.000", unclear}, {";", whole, "1,000", unclear}, {"\t", whole, "1,000", unclear},
		{",", decimal, "1.234", ":1.234}"}, {";", decimal, "1,234", ":1.234}"}, {",", decimal, "0,125", ":0.125}"},
		{",", decimal, "1,234", unclear}, {";", decimal, "1.234", unclear}, {"\t", decimal, "1.234", unclear},
		{";", decimal, "1.234,50", ":1234.5}"}, {",", whole, "1,000,000", ":1000000}"}, {";", whole, "1\u00A0200", ":1200}"},
		{",", whole, "1E+05", ":100000}"}, {",", whole, "−３", ":-3}"}, {",", whole, "+07.00", ":7}"}, {";", decimal, ",5", ":0.5}"},
		{",", decimal, "25%", "not a number"}, {",", whole, "1,234,5", "not a number"}, {",", whole, "1e999", "not a number"},
	} {
		file := "id" + tc.separator + tc.column + "\nowl" + tc.separator + `"` + tc.cell + `"`
		if got := outcome(sheet.Import(source, monsters, []byte(file), sheet.Ask)); !strings.Contains(got, tc.want) {
			t.Errorf("%q gives %s, want %s", file, got, tc.want)
		}
	}
}

func TestNestedObjectsComeAndGoWithTheirCells(t *testing.T) {
	t.Parallel()
	source := packOf("realm/items", `[{"id":"cap","equipment":{"slot":"head","stats":{"armor":1}}},{"id":"key","questItem":{}}]`)
	wantOutcome(t, sheet.Import(source, items, []byte("id,equipment.slot,equipment.stats.armor,questItem\ncap,head,,\nkey,Body,2,"), sheet.Ask),
		`cap={"id":"cap","equipment":{"slot":"head"}}`, `key={"id":"key","equipment":{"slot":"body","stats":{"armor":2}}}`)
}

func TestRowsWithNoIDGoByTheirKey(t *testing.T) {
	t.Parallel()
	c := schema.Content().Collection("overworld/monsters")
	source := packOf("overworld/monsters", `[{"name":"Newt","hp":1},{"name":"Newt","hp":2}]`)
	g := open(t, sheet.Export(source, c, sheet.Commas), sheet.Commas)
	g = grid{g[0], g[2], g[1], slices.Clone(g[1])}
	*g.cell(2, "name") = "Eft"
	wantOutcome(t, sheet.Import(source, c, g.save(sheet.Commas), sheet.Ask), "blocking row 4: row 3 is for “Newt” too")
	*g.cell(4, "_key") = ""
	wantOutcome(t, sheet.Import(source, c, g.save(sheet.Commas), sheet.Ask), `monsters~2={"name":"Eft","hp":2}`, `={"name":"Newt","hp":1}`)
}

func TestChangesSinceTheExport(t *testing.T) {
	t.Parallel()
	g := open(t, sheet.Export(packOf("realm/monsters", "["+rat+"]"), monsters, sheet.Commas), sheet.Commas)
	*g.cell(2, "hp"), *g.cell(2, "armor") = "15", "2"
	file := g.save(sheet.Commas)
	const clash = "row 2, column E (hp): the draft has changed to “14” since the export, and the sheet to “15”"

	elsewhere := packOf("realm/monsters", `[{"id":"rat","hp":12,"attack":9}]`)
	wantOutcome(t, sheet.Import(elsewhere, monsters, file, sheet.Ask),
		"warning row 2: the draft has changed attack, weaponDamage since the export", `rat={"id":"rat","hp":15,"attack":9,"armor":2}`)

	same := packOf("realm/monsters", `[{"id":"rat","hp":14,"weaponDamage":1}]`)
	wantOutcome(t, sheet.Import(same, monsters, file, sheet.Ask), "blocking "+clash)
	wantOutcome(t, sheet.Import(same, monsters, file, sheet.KeepDraft), "warning "+clash, `rat={"id":"rat","hp":14,"weaponDamage":1,"armor":2}`)
	wantOutcome(t, sheet.Import(same, monsters, file, sheet.UseSheet), "warning "+clash, `rat={"id":"rat","hp":15,"weaponDamage":1,"armor":2}`)

	renamed := packOf("realm/monsters", `[{"id":"mouse","hp":12,"weaponDamage":1}]`)
	renamed.Documents[0].Key = "rat"
	wantOutcome(t, sheet.Import(renamed, monsters, file, sheet.Ask),
		"warning row 2: the draft has changed id since the export", `rat={"id":"mouse","hp":15,"weaponDamage":1,"armor":2}`)

	wantOutcome(t, sheet.Import(packOf(), monsters, file, sheet.Ask),
		"warning row 2: the row was exported from “rat”, which the draft does not have, so it is added", `={"id":"rat","hp":15,"weaponDamage":1,"armor":2}`)
}

func TestColumnsAreLetteredAsInASpreadsheet(t *testing.T) {
	t.Parallel()
	for column, want := range map[int]string{1: "A", 26: "Z", 27: "AA", 702: "ZZ", 703: "AAA"} {
		if got := (sheet.Place{Column: column}).Letters(); got != want {
			t.Errorf("column %d is %s, want %s", column, got, want)
		}
	}
}
