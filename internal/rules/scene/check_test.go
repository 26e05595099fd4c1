package scene_test

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/internal/pack"
)

// findings leaves out that the attic has no backgrounds.
func findings(report *pack.Report) []pack.Diagnostic {
	return slices.DeleteFunc(slices.Clone(report.Diagnostics), func(d pack.Diagnostic) bool { return d.Code == "no-background" })
}

func TestEachMistakeGivesOneFinding(t *testing.T) {
	if sound := prove(t, attic(t)); len(findings(sound)) > 0 || len(sound.Diagnostics) != 3 {
		t.Fatal(sound.Diagnostics)
	}
	const begin, hint, stove = `{"setFlag": "begun"}`, `{"say": {"text": "Mend it."}}`, `"area": {"rect": [120, 120, 90, 90]}`
	for _, tc := range []struct{ code, file, from, to, pointer string }{
		{"duplicate-id", "flags", `[`, `[{"id": "begun"}, `, "/1/id"},
		{"repeated-id", "scenes", `"id": "stove"`, `"id": "aunt"`, "/1/hotspots/1/id"},
		{"missing-key", "settings", `"startScene": "hall",`, ``, "/startScene"},
		{"unknown-reference", "scenes", `"to": "kitchen"`, `"to": "kichen"`, "/0/exits/1/to"},
		{"unknown-reference", "scripts", begin, `{"setFlag": "begin"}`, "/0/steps/0/setFlag"},
		{"unknown-reference", "scripts", begin, `{"give": {"item": "hearth-tonic"}}`, "/0/steps/0/give/item"},
		{"unknown-reference", "scripts", `"useTheme": "frost"`, `"useTheme": "neon"`, "/1/steps/3/useTheme"},
		{"unknown-reference", "scenes", `"name": "knocks", "eq"`, `"name": "run.gold", "eq"`, "/0/triggers/0/when/var/name"},
		{"unknown-reference", "scenes", `{"pliers": [`, `{"tongs": [`, "/1/hotspots/1/onUseWith/tongs"},
		{"unknown-node", "dialogs", `"gotoNode": "more"`, `"gotoNode": "less"`, "/0/nodes/0/choices/0/steps/1/gotoNode"},
		{"wrong-type", "settings", `"The {item} does nothing for the {target}."`, `7`, "/useWithFail"},
		{"var-range", "vars", `"max": 2`, `"max": 2, "initial": 3`, "/0/initial"},
		{"var-range", "scripts", begin, `{"setVar": {"name": "knocks", "to": 3}}`, "/0/steps/0"},
		{"var-range", "scripts", begin, `{"addVar": {"name": "mood"}}`, "/0/steps/0"},
		{"var-range", "dialogs", `"is": "cross"`, `"is": "glad"`, "/0/nodes/0/choices/2/show"},
		{"bad-area", "scenes", stove, `"area": {"rect": [120, 120, 0, 90]}`, "/1/hotspots/1/area"},
		{"bad-area", "scenes", stove, `"area": {"polygon": [[10, 30], [20, 40], [30, 50]]}`, "/1/hotspots/1/area"},
		{"bad-area", "scenes", stove, `"area": {"rect": [600, 120, 90, 90]}`, "/1/hotspots/1/area"},
		{"out-of-band", "scenes", stove, `"area": {"polygon": [[-10, 30], [200, 40], [30, 150]]}`, "/1/hotspots/1/area/polygon/0/0"},
		{"out-of-band", "settings", `{`, `{"screen": [2000000000, 380],`, "/screen/0"},
		{"same-exit", "scenes", `"to": "kitchen"`, `"to": "attic"`, "/0/exits/1"},
		{"bad-format", "scenes", `"id": "stove"`, `"id": "exit:stove"`, "/1/hotspots/1/id"},
		{"selector-exit", "scenes", `"The House"`, `"The House", "exits": [{"label": "Out", "side": "left"}]`, "/3/exits"},
		{"companion-meddles", "dialogs", hint, begin, "/1/nodes/0/choices/0/steps/0/if/then/0"},
		{"companion-meddles", "dialogs", hint, `{"runScript": "finale"}`, "/1/nodes/0/choices/0/steps/0/if/then/0"},
		{"companion-voice", "companions", `"character": "moth"`, `"character": "aunt"`, "/0/character"},
		{"outside-dialogue", "scripts", begin, `{"endDialog": true}`, "/0/steps/0"},
		{"nested-dialogue", "dialogs", `{"give": {"item": "watch"}}`, `{"runDialog": "advice"}`, "/0/nodes/1/choices/0/steps/0"},
		{"script-cycle", "scripts", begin, `{"runScript": "opening"}`, "/0/steps/0"},
		{"parallel-step", "scripts", `{"walk": {"to": [320, 210]}}`, begin, "/1/steps/0/parallel/0"},
		{"bad-slot", "items", `"slot": 2`, `"slot": 3`, "/3/onUseSelf/0"},
		{"hidden-hotspot", "scenes", stove, `"area": {"rect": [120, 262, 90, 90]}`, "/1/hotspots/1/area"},
		{"hidden-hotspot", "scenes", stove, `"area": {"polygon": [[425, 130], [475, 180], [430, 230]]}`, "/1/hotspots/1/area"},
		{"empty-scene", "scenes", `{"id": "plan"`, `{"id": "void", "title": "Void"}, {"id": "plan"`, "/3/id"},
		{"never-given", "items", `[`, `[{"id": "ghost", "label": "G", "description": "G"}, `, "/0/id"},
		{"unused", "scripts", `[`, `[{"id": "idle", "steps": [{"wait": 1}]}, `, "/0/id"},
		{"unused-node", "dialogs", `{"id": "more"`, `{"id": "less"}, {"id": "more"`, "/0/nodes/1/id"},
		{"unheard-remark", "scripts", begin, `{"offer": {"speaker": "moth", "text": "Psst."}}`, "/0/steps/0"},
		{"unknown-key", "scripts", begin, `{"give": {"item": "key", "quantity": 2}}`, "/0/steps/0/give/quantity"},
	} {
		found := findings(pack.Check(attic(t, tc.file, tc.from, tc.to)))
		if len(found) != 1 || found[0].Code != tc.code || found[0].File != "scenes/"+tc.file+".json" || found[0].Pointer != tc.pointer {
			t.Errorf("%s, want %s at %s: got %+v", tc.to, tc.code, tc.pointer, found)
		}
	}
	for code, edits := range map[string][]string{
		"never-set":         {"scenes", `[{"setFlag": "secret-mat-lifted"}]`, `[{"wait": 1}]`},
		"companion-meddles": {"dialogs", hint, `{"runScript": "tip"}`, "scripts", `[`, `[{"id": "tip", "steps": [{"wait": 1}]}, `},
	} {
		if found := findings(pack.Check(attic(t, edits...))); len(found) != 1 || found[0].Code != code {
			t.Errorf("want %s: got %+v", code, found)
		}
	}
}

func TestABackgroundIsMeasuredAndASoundIsASound(t *testing.T) {
	picture := func(width, height int) string {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
			t.Fatal(err)
		}
		return encoded.String()
	}
	for _, tc := range []struct{ collection, name, data, says string }{
		{"backgrounds", "a.png", picture(640, 380), ""},
		{"backgrounds", "a.svg", "\uFEFF<?xml version='1.0'?><!-- saved --><svg width='640px' height='380.0'/>", ""},
		{"backgrounds", "a.svg", `<svg width="100%" height="100%" viewBox="0,0,640,380"/>`, ""},
		{"backgrounds", "a.png", picture(640, 381), "640×381"},
		{"backgrounds", "a.png", picture(640, 380)[:12], "cannot be read"},
		{"backgrounds", "a.svg", `<svg/>`, "cannot be read"},
		{"backgrounds", "a.wav", "RIFF", "is not a picture"},
		{"sounds", "a.ogg", "OggS", ""},
		{"sounds", "a.png", picture(1, 1), "is not a sound"},
		{"sounds", "a.flac", "fLaC", "there is no sound"},
	} {
		errs := pack.Check(pack.Read(fstest.MapFS{
			"pack.json":                         {Data: []byte(`{"id": "tale", "name": "Tale"}`)},
			"scenes/settings.json":              {Data: []byte(`{"startScene": "s"}`)},
			"scenes/scenes.json":                {Data: []byte(`[{"id": "s", "title": "S"}]`)},
			"scenes/" + tc.collection + ".json": {Data: []byte(`[{"id": "a", "path": "` + tc.name + `"}]`)},
			"assets/" + tc.name:                 {Data: []byte(tc.data)},
		})).Errors()
		if tc.says == "" && len(errs) > 0 || tc.says != "" && (len(errs) != 1 || !strings.Contains(errs[0].Message, tc.says)) {
			t.Errorf("%s as one of the %s, want %q: got %v", tc.name, tc.collection, tc.says, errs)
		}
	}
}
