package dialogue

import (
	"io"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/proptest"
)

const sample = `{"z":1.50,"start":"a","nodes":[` +
	`{"id":"a","choices":[{"id":"on","steps":[{"goto_node":"b","note":1e2}]},{"id":"stay"},` +
	`{"id":"fork","steps":[{"if":{"then":[{"gotoNode":"gone"}]}},{"endDialog":true}]}]},` +
	`{"id":"b","choices":[{"id":"back","steps":[{"gotoNode":"a"}]}]},` +
	`{"id":"isle","choices":[{"id":"round","steps":[{"gotoNode":"isle"}]}]}]}`

func parse(t rapid.TB, json string) *jsontree.Node {
	t.Helper()
	tree, err := jsontree.Parse([]byte(json))
	if err != nil {
		t.Fatalf("%v in %s", err, json)
	}
	return tree
}

func TestTheGraphShowsWhatIsReachedAndWhatIsDead(t *testing.T) {
	g := Read(parse(t, sample))
	var got []string
	for _, n := range g.nodes {
		if !n.Reached {
			got = append(got, n.id+" is unreachable")
		}
		for _, e := range n.exits {
			_, leads := g.destination(e)
			got = append(got, e.text+" "+leads)
		}
	}
	const want = "on leads to b; stay stays in this node; fork leads to the end; fork leads to gone, which is not a node; " +
		"back leads to a; isle is unreachable; round leads to isle"
	if strings.Join(got, "; ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "; "), want)
	}
}

func TestAnEditChangesOnlyWhatItMust(t *testing.T) {
	const (
		on     = "/nodes/0/choices/0/steps/0"
		stay   = "/nodes/0/choices/1"
		branch = "/nodes/0/choices/2/steps/0/if/then/0"
	)
	for _, tc := range []struct {
		name, pressed, open, exit, to string
		// typed is what the form changed, and want what follows from it. Each alternates old and new.
		typed, want []string
	}{
		{name: "link again", pressed: linkButton, exit: on, to: "/nodes/2", want: []string{`"goto_node":"b"`, `"goto_node":"isle"`}},
		{name: "end instead", pressed: linkButton, exit: on, to: toEnd, want: []string{`"goto_node":"b","note":1e2`, `"note":1e2,"endDialog":true`}},
		{name: "unlink", pressed: linkButton, exit: on, to: toStay, want: []string{`{"goto_node":"b","note":1e2}`, ``}},
		{name: "link for the first time", pressed: linkButton, exit: stay, to: "/nodes/1", want: []string{`"stay"`, `"stay","steps":[{"gotoNode":"b"}]`}},
		{name: "stay as it is", pressed: linkButton, exit: stay, to: toStay},
		{
			name: "link a branch to a new node", pressed: linkButton, exit: branch, to: toNew,
			want: []string{`"gone"`, `"node-1"`, `"isle"}]}]}]`, `"isle"}]}]},{"id":"node-1","lines":[{}]}]`},
		},
		{name: "link what is no exit", pressed: linkButton, exit: "/z", to: toEnd},
		{name: "start elsewhere", pressed: startButton, open: "/nodes/1", want: []string{`"start":"a"`, `"start":"b"`}},
		{
			name: "rename", open: "/nodes/0", typed: []string{`"id":"a"`, `"id":"door"`},
			want: []string{`"start":"a"`, `"start":"door"`, `"gotoNode":"a"`, `"gotoNode":"door"`},
		},
		{name: "remove, which is no rename of the next", pressed: "remove/nodes/1", open: "/nodes/1", typed: []string{`{"id":"b","choices":[{"id":"back","steps":[{"gotoNode":"a"}]}]},`, ``}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			typed := strings.NewReplacer(tc.typed...).Replace(sample)
			e := Edit{Document: parse(t, typed), Open: tc.open}
			e.Apply(parse(t, sample), tc.pressed, url.Values{"exit": {tc.exit}, "to": {tc.to}})
			if got, want := string(e.Document.Compact()), strings.NewReplacer(tc.want...).Replace(typed); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestAnyWrongValueStillDrawsAndEdits(t *testing.T) {
	var values [][]string
	root := parse(t, sample)
	var walk func(n *jsontree.Node)
	walk = func(n *jsontree.Node) {
		values = append(values, jsontree.Steps(root.PointerTo(n)))
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(root)
	wrong := rapid.SampledFrom([]string{`null`, `7`, `""`, `"a"`, `"b"`, `[]`, `[3]`, `{}`, `{"gotoNode":{}}`})
	proptest.Check(t, func(t *rapid.T) {
		document := root
		for range 3 {
			if next, err := document.With(parse(t, wrong.Draw(t, "value")), rapid.SampledFrom(values).Draw(t, "at")...); err == nil {
				document = next
			}
		}
		g := Read(document)
		if err := g.Outline(func(string) string { return "/" }).Render(t.Context(), io.Discard); err != nil {
			t.Fatal(err)
		}
		for i, a := range g.nodes {
			for _, b := range g.nodes[:i] {
				if a.X() == b.X() && a.Y < b.Y+b.Height() && b.Y < a.Y+a.Height() {
					t.Fatalf("%s covers %s", a.pointer, b.pointer)
				}
			}
		}
		for _, x := range g.exits() {
			e := Edit{Document: document, Open: g.Opening()}
			e.Apply(root, linkButton, url.Values{"exit": {x.pointer}, "to": {rapid.SampledFrom([]string{toNew, toEnd, toStay, "/nodes/0"}).Draw(t, "to")}})
			parse(t, string(e.Document.Compact()))
		}
	})
}
