package pack

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/suite"
)

// bareHollowmere lays the bundled overworld out as Understone would.
func bareHollowmere(tb testing.TB) fstest.MapFS {
	files := fstest.MapFS{}
	for name, f := range packtest.Bundled(tb, "hollowmere") {
		if path.Dir(name) == "overworld" {
			files[path.Base(name)] = f
		}
	}
	return files
}

// emberfallRun is the bundled run without the realm around it.
func emberfallRun(tb testing.TB) fstest.MapFS {
	files := packtest.Bundled(tb, "emberfall")
	maps.DeleteFunc(files, func(name string, _ *fstest.MapFile) bool { return path.Dir(name) == "realm" || name == "mods.json" })
	return files
}

func jsonNames(files fstest.MapFS) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !isJSON(name) })
}

func replacing(files fstest.MapFS, name string, data []byte) fstest.MapFS {
	files = maps.Clone(files)
	files[name] = &fstest.MapFile{Data: data}
	return files
}

func FuzzRealmFile(f *testing.F)     { fuzzFile(f, packtest.Bundled(f, "emberfall")) }
func FuzzOverworldFile(f *testing.F) { fuzzFile(f, bareHollowmere(f)) }

func fuzzFile(f *testing.F, files fstest.MapFS) {
	names := jsonNames(files)
	for i := 0; i < len(names); i += suite.Size(6, 1) {
		f.Add(uint8(i), files[names[i]].Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		survive(t, Read(replacing(files, names[int(which)%len(names)], data)))
	})
}

func FuzzRealmValue(f *testing.F)     { fuzzValue(f, packtest.Bundled(f, "emberfall")) }
func FuzzRunValue(f *testing.F)       { fuzzValue(f, emberfallRun(f)) }
func FuzzOverworldValue(f *testing.F) { fuzzValue(f, bareHollowmere(f)) }

// fuzzValue replaces one value and keeps the syntax whole, so that far more inputs reach the rules.
func fuzzValue(f *testing.F, files fstest.MapFS) {
	names := jsonNames(files)
	odd := []string{"0", "1", "-1", "1000000", "1e9", "1e400", "0.0001", "null", "true", `""`, `"x"`, "[]", "{}", "[0,0]", "[null]", `{"":{}}`}
	for i, value := range odd {
		f.Add(uint8(i), uint16(i*7), uint8(i), value)
	}
	f.Fuzz(func(t *testing.T, which uint8, place uint16, fallback uint8, text string) {
		value, err := jsontree.Parse([]byte(text))
		if err != nil {
			value, _ = jsontree.Parse([]byte(odd[int(fallback)%len(odd)]))
		}
		name := names[int(which)%len(names)]
		root, _ := jsontree.Parse(files[name].Data)
		nodes := []*jsontree.Node{root}
		for i := 0; i < len(nodes); i++ {
			nodes = append(nodes, nodes[i].Children...)
		}
		target := nodes[int(place)%len(nodes)]
		value.Key = target.Key
		*target = *value
		survive(t, Read(replacing(files, name, root.Compact())))
	})
}

func FuzzZip(f *testing.F) {
	f.Add(zipOf(f, bareHollowmere(f), asWritten, nil))
	f.Add(zipOf(f, fstest.MapFS{"pack.json": {Data: []byte("{}")}, "realm/items/a.json": {}, "assets/a.png": {Data: []byte("x")}}, func(name string) string { return "a/" + name }, nil))
	f.Fuzz(func(t *testing.T, data []byte) { survive(t, unzip(data)) })
}

// survive checks a pack and, if it is sound, describes it, plays it and writes it out.
func survive(t *testing.T, source *Source) {
	report := Check(source)
	for _, d := range report.Diagnostics {
		if d.Code == "" || d.File == "" || d.Line < 1 || d.Message == "" || d.Help == "" {
			t.Fatalf("this diagnostic is not whole: %#v", d)
		}
	}
	if len(report.Errors()) > 0 {
		return
	}
	content := rules.Compile(report.Content)
	if len(content.Games) == 0 {
		t.Fatal("a sound pack has nothing to play")
	}
	for _, game := range content.Games {
		game.Summary()
		game.Figures()
		play(t, content, game)
	}
	first, err := Export(source)
	if err != nil {
		t.Fatal(err)
	}
	written := fstest.MapFS{}
	for name, data := range first {
		written[name] = &fstest.MapFile{Data: data}
	}
	if second, _ := Export(Read(written)); !maps.EqualFunc(first, second, bytes.Equal) {
		t.Fatal("the pack changes when it is exported again")
	}
}

func play(t *testing.T, content *engine.Content, game engine.Game) {
	rng := dice.New(1, "fuzz")
	turn, bot := &engine.Turn{State: new(statev1.Character), Now: time.Unix(1e9, 0)}, game.NewBot(rng)
	turn.Adopt(content)
	for range 60 {
		action, wait := bot.Next(turn)
		turn = &engine.Turn{State: turn.State, Content: content, Now: turn.Now.Add(wait), Seed: rng.Next()}
		if turn.Settle(); action == nil {
			continue
		}
		if err := turn.Step(action); err != nil {
			t.Fatalf("the bot's %T was refused: %v", action, err)
		}
	}
}
