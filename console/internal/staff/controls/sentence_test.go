package controls_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func messageOf(collection string) *schema.Message {
	return schema.Content().Collection(collection).Message
}

var (
	condition = messageOf("realm/routes").Field("condition").Message
	effect    = messageOf("realm/quests").Field("rewards").Message
	trigger   = messageOf("run/relics").Field("triggers").Message
)

// aloud reads a control as its author sees it, less the clauses on offer.
func aloud(c *form.Control) (words []string) {
	for _, o := range c.Options {
		if o.Value == c.Value {
			words = append(words, o.Label)
		}
	}
	if c.Kind == form.List {
		for _, item := range c.Children {
			words = append(words, aloud(item)...)
		}
	} else if words == nil && c.Value+c.Default != "" {
		words = []string{"[" + cmp.Or(c.Value, c.Default) + "]"}
	}
	for _, word := range c.Sentence {
		if word.Control == nil {
			words = append(words, word.Text)
		} else if !word.Offered {
			words = append(words, aloud(word.Control)...)
		}
	}
	return words
}

func TestScriptsReadAsSentences(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		m          *schema.Message
		json, want string
	}{
		{condition, `{"not": {"quest": {"id": "bell"}}}`, "It is not true that The quest [bell] is [done]"},
		{effect, `{"give": {"item": "bun"}}`, "Give [1] × [bun]"},
		{effect, `{"endDialog": true}`, "End the dialogue"},
		{effect, `{"if": {"condition": {"var": {"name": "run.act", "gt": 1}}, "then": [{"heal": 5}]}}`, "If The variable run.act is above [1] then Restore [5] HP"},
		{trigger, `{"on": "turn_start", "turn": 2, "effects": [{"op": "damage", "amount": 4, "to": "all_enemies"}]}`, "When a turn starts on turn [2] Deal [4] damage to all enemies"},
	} {
		if got := strings.Join(aloud(newForm(tc.m, parse(t, tc.json)).Root), " "); got != tc.want {
			t.Errorf("%s reads %q, want %q", tc.json, got, tc.want)
		}
	}
}

func TestBuildingSentences(t *testing.T) {
	t.Parallel()
	const kind = "at~oneof-kind"
	edit{"a condition moves into its negation", `{"flag":"a"}`, typed{kind: "at/not"}, "", `{"not":{"flag":"a"}}`}.run(t, condition)
	edit{"a condition starts a list", `{"flag":"a"}`, typed{kind: "at/all"}, "", `{"all":[{"flag":"a"}]}`}.run(t, condition)
	edit{"all becomes any", `{"all":[{"coin":1}]}`, typed{kind: "at/any"}, "", `{"any":[{"coin":1}]}`}.run(t, condition)
	edit{"a kind with one value has it", `{}`, typed{kind: "at/endDialog"}, "", `{"endDialog":true}`}.run(t, effect)
	edit{"a clause is added", `{"on":"rest"}`, nil, "add/turn", `{"on":"rest","turn":1}`}.run(t, trigger)
	edit{
		"another op drops what it cannot take", `{"on":"rest","effects":[{"op":"damage","amount":4,"times":2,"card":"x"}]}`,
		typed{"at/effects/0/op": "draw"}, "", `{"on":"rest","effects":[{"op":"draw","amount":4,"card":"x"}]}`,
	}.run(t, trigger)
}

func TestEverySentenceNamesItsOwnFields(t *testing.T) {
	t.Parallel()
	slot, seen := regexp.MustCompile(`\{(\w+)\}`), map[*schema.Message]bool{nil: true}
	var visit func(*schema.Message)
	visit = func(m *schema.Message) {
		if seen[m] {
			return
		}
		seen[m] = true
		templates, names := m.Sentence, map[string]bool{}
		for _, f := range m.Fields {
			if names[string(f.Desc.Name())] = true; f.Oneof() != nil {
				names[string(f.Oneof().Name())] = true
			}
			for _, phrase := range f.Phrases {
				templates += phrase
			}
			visit(f.Message)
		}
		for _, match := range slot.FindAllStringSubmatch(templates, -1) {
			if !names[match[1]] {
				t.Errorf("%s has no field for %s", m.Desc.Name(), match[0])
			}
		}
	}
	for _, c := range schema.Content().Collections {
		visit(c.Message)
	}
}

func TestModsNeedNoJSON(t *testing.T) {
	t.Parallel()
	const (
		monsters = "at/patch/realm~1monsters"
		patched  = `{"patch":{"realm/monsters":{"rat":{"hp":1}}}}`
		tap      = `{"taps":[{"when":{"act":2}}]}`
	)
	for _, e := range []edit{
		{"choose a collection", `{}`, typed{"at/patch~add": "realm/monsters"}, "", `{"patch":{"realm/monsters":{"":{}}}}`},
		{"pick a document", `{"patch":{"realm/monsters":{"":{}}}}`, typed{monsters + "/~key": "rat"}, "", `{"patch":{"realm/monsters":{"rat":{}}}}`},
		{"a field starts as it is", patched, typed{monsters + "/rat~add": "pattern"}, "", `{"patch":{"realm/monsters":{"rat":{"hp":1,"pattern":["gnaw"]}}}}`},
		{"change a field", patched, typed{monsters + "/rat/hp": "20"}, "", `{"patch":{"realm/monsters":{"rat":{"hp":20}}}}`},
		{"leave a field alone", patched, nil, "remove/patch/realm~1monsters/rat/hp", `{"patch":{"realm/monsters":{"rat":{}}}}`},
		{"an emptied list stays", `{"patch":{"monsters":{"rat":{"tags":["a"]}}}}`, nil, "remove/patch/monsters/rat/tags/0", `{"patch":{"monsters":{"rat":{"tags":[]}}}}`},
		{"take a field out", `{"patch":{"monsters":{"rat":{"armor":1}}}}`, nil, "clear/patch/monsters/rat/armor", `{"patch":{"monsters":{"rat":{"armor":null}}}}`},
		{"add a document", `{"add":{"monsters":[{}]}}`, typed{"at/add/monsters/0/hp": "3"}, "", `{"add":{"monsters":[{"hp":3}]}}`},
		{"remove a document", `{"remove":{"monsters":[""]}}`, typed{"at/remove/monsters/0": "rat"}, "", `{"remove":{"monsters":["rat"]}}`},
		{"change a setting", `{}`, typed{"at/settings~add": "dropMultiplier"}, "", `{"settings":{"dropMultiplier":1}}`},
		{
			"a window keeps the end that is not touched", `{"endTime":"2031-05-05T08:00:00+02:00"}`, typed{"at/startTime": "2031-05-02T18:00", "at/endTime": "2031-05-05T06:00"}, "",
			`{"startTime":"2031-05-02T18:00:00Z","endTime":"2031-05-05T08:00:00+02:00"}`,
		},
		{"paste testers", `{}`, typed{"at/testers": "a, b\r\n\r\n c"}, "", `{"testers":["a","b","c"]}`},
		{"a tap tests a range", tap, nil, "between/taps/0/when/act", `{"taps":[{"when":{"act":{"min":2}}}]}`},
		{"a tap tests a word", tap, typed{"at/taps/0/when/act": "elite"}, "", `{"taps":[{"when":{"act":"elite"}}]}`},
	} {
		e.run(t, messageOf("mods"))
		wantRoundTrip(t, messageOf("mods"), parse(t, e.want))
	}
}
