package controls_test

import (
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
)

func TestEdits(t *testing.T) {
	t.Parallel()
	m := fixture(t)
	for _, e := range []edit{
		{"a number keeps its key's spelling", `{"x":1,"max_hp":1.0,"share":1.0}`, typed{"at/max_hp": " 20 "}, "", `{"x":1,"max_hp":20,"share":1.0}`},
		{"a new key follows the schema", `{"id":"a","shy":true}`, typed{"at/share": ".5"}, "", `{"id":"a","share":0.5,"shy":true}`},
		{"words in a number are kept", `{}`, typed{"at/maxHp": "lots"}, "", `{"maxHp":"lots"}`},
		{"a cleared input removes its key", `{"id":"a","maxHp":5}`, typed{"at/maxHp": ""}, "", `{"id":"a"}`},
		{"CRLF is a line break", `{}`, typed{"at/story": "a\r\nb"}, "", `{"story":"a\nb"}`},
		{"toggles leave their defaults", `{}`, typed{"at/shy": "true", "at/awake": "false"}, "", `{"shy":true,"awake":false}`},
		{"a toggle at its default is absent", `{"shy":true}`, typed{"at/shy": "false"}, "", `{}`},
		{"pickers", `{}`, typed{"at/tame": "false", "at/mood": "cross", "at/friend": "rat"}, "", `{"tame":false,"mood":"cross","friend":"rat"}`},
		{"half a tuple takes the default", `{}`, typed{"at/gold/1": "9"}, "", `{"gold":[1,9]}`},
		{"translate", `{"name":"Rat"}`, nil, "translate/name", `{"name":{"en":"Rat"}}`},
		{"add a language", `{"name":{"en":"Rat"}}`, typed{"at/name~tag": "de", "at/name~text": "Ratte"}, "", `{"name":{"en":"Rat","de":"Ratte"}}`},
		{"add an item", `{"parts":[{"weight":1}]}`, typed{"at/parts/0/weight": "2"}, "add/parts", `{"parts":[{"weight":2},{}]}`},
		{"remove an item", `{"tags":["a","b"]}`, nil, "remove/tags/0", `{"tags":["b"]}`},
		{"move an item", `{"tags":["a","b"]}`, nil, "down/tags/0", `{"tags":["b","a"]}`},
		{"drag an item", `{"tags":["a","b","c"]}`, typed{"to": "2"}, "move/tags/0", `{"tags":["b","c","a"]}`},
		{"an emptied item keeps its place", `{"tags":["a","b"]}`, typed{"at/tags/0": ""}, "", `{"tags":["","b"]}`},
		{"add to a list in a list", `{"waves":[[1]]}`, nil, "add/waves/0", `{"waves":[[1,""]]}`},
		{"add an object", `{}`, nil, "add/twin", `{"twin":{}}`},
		{"remove an object", `{"twin":{"id":"a"}}`, nil, "remove/twin", `{}`},
		{"add an entry", `{"debts":{"":1}}`, nil, "add/debts", `{"debts":{"":1,"new-2":""}}`},
		{"rename an entry", `{"slots":{"a":{"weight":1},"b":{}}}`, typed{"at/slots/a~key": "z"}, "", `{"slots":{"z":{"weight":1},"b":{}}}`},
		{"remove an entry", `{"debts":{"a":1,"b":2}}`, nil, "remove/debts/a", `{"debts":{"b":2}}`},
		{"a grid", `{}`, typed{"at/terrain": " #\r\n# \r\n"}, "", `{"terrain":[" #","# "]}`},
		{"switch a oneof", `{"coins":3}`, typed{"at~oneof-reward": "at/trophy"}, "", `{"trophy":{}}`},
		{"clear a oneof", `{"coins":3}`, typed{"at~oneof-reward": ""}, "", `{}`},
		{"custom fields are typed", `{}`, typed{"at/custom/prefab": "7", "at/custom/scale": "7"}, "", `{"custom":{"prefab":"7","scale":7}}`},
		{"clear an unknown key", `{"hpp":1}`, typed{"at/hpp": ""}, "", `{}`},
	} {
		e.run(t, m)
	}
}

func TestBrokenJSONKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	f := newForm(fixture(t), parse(t, `{"id":"a","stray":1}`))
	posted, _ := untouched(t, f)
	posted.Set("at/id", "b")
	posted.Set("at/stray", "[1,")
	if result := f.Read(posted, ""); result.Document != nil || result.Focus != "at/stray" {
		t.Fatalf("got %+v, want no document and the focus on the box", result)
	}
	if again, _ := untouched(t, f); again.Get("at/id") != "b" || again.Get("at/stray") != "[1," {
		t.Errorf("the form came back with %v", again)
	}
}

func TestFormShowsWhatTheSchemaSays(t *testing.T) {
	t.Parallel()
	f := newForm(fixture(t), parse(t, `{}`))
	f.Report("/twin/maxHp", form.Problem{Message: "a fault within something absent"})
	page := draw(t, f, setting)
	for _, want := range []string{"Max HP", "How much it can take.", "1 to 99", `placeholder="10"`, "prefab", "a fault within something absent"} {
		if !strings.Contains(page, want) {
			t.Errorf("the form lacks %q", want)
		}
	}
}

func TestReadOnlyFormHasNoButtons(t *testing.T) {
	t.Parallel()
	if page := draw(t, newForm(fixture(t), parse(t, everyShape)), controls.Setting{ReadOnly: true, Search: setting.Search}); strings.Contains(page, `name="do"`) {
		t.Errorf("got a button in %s", page)
	}
}
