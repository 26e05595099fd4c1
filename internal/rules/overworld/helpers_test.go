package overworld_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// dell returns the test world, with pairs of replacements made in its files.
func dell(t *testing.T, replacements ...string) *pack.Report {
	t.Helper()
	// Other files are ignored, whatever they are called.
	files, used := fstest.MapFS{"overworld": {}, "realm/notes.txt": {}}, map[string]bool{}
	for _, name := range []string{"terrain", "monsters", "items", "locations", "events", "world"} {
		text, err := os.ReadFile("testdata/dell/" + name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(replacements); i += 2 {
			if from := replacements[i]; !used[from] && strings.Contains(string(text), from) {
				text, used[from] = []byte(strings.Replace(string(text), from, replacements[i+1], 1)), true
			}
		}
		files[name+".json"] = &fstest.MapFile{Data: text}
	}
	if len(used) != len(replacements)/2 {
		t.Fatalf("not all of %q are in the Dell", replacements)
	}
	return pack.Check(pack.Read(files))
}

func content(t *testing.T, replacements ...string) *engine.Content {
	t.Helper()
	report := dell(t, replacements...)
	if errs := report.Errors(); len(errs) > 0 {
		t.Fatal(errs)
	}
	return rules.Compile(report.Content)
}

// newHero returns a newcomer, with the fields of the state that are given in text format changed.
func newHero(t *testing.T, c *engine.Content, name, given string) *engine.Turn {
	t.Helper()
	turn := &engine.Turn{ID: name, Name: name, State: new(statev1.Character), Now: time.Unix(100*86400+3600, 0)}
	turn.Adopt(c)
	var changes statev1.Wanderer
	if err := prototext.Unmarshal([]byte(given), &changes); err != nil {
		t.Fatal(err)
	}
	state := turn.State.GetOverworld().ProtoReflect()
	for word := range strings.FieldsSeq(given) {
		if field := state.Descriptor().Fields().ByName(protoreflect.Name(strings.TrimSuffix(word, ":"))); field != nil {
			state.Clear(field) // So that a zero counts too.
		}
	}
	proto.Merge(state.Interface(), &changes)
	turn.Notices = nil
	return turn
}

// status gives a hero's every figure, by name.
func status(turn *engine.Turn) map[string]any {
	var view pb.Character
	turn.View(&view)
	w := view.GetOverworld()
	var satchel, news []string
	for _, stack := range w.GetSatchel() {
		satchel = append(satchel, fmt.Sprint(stack.GetItem().GetId(), "×", stack.GetQuantity()))
	}
	for _, n := range turn.Notices {
		news = append(news, strings.ToLower(strings.TrimPrefix(n.Kind.String(), "HERALD_KIND_")))
	}
	return map[string]any{
		"at": fmt.Sprintf("%d,%d%s", w.GetX(), w.GetY(), w.GetBuilding().GetId()), "level": w.GetLevel(), "xp": w.GetXp(), "hp": w.GetHp(), "max": w.GetMaxHp(),
		"atk": w.GetAtk(), "def": w.GetDef(), "gold": w.GetGold(), "vault": w.GetVault(), "turns": w.GetTurns(), "depth": w.GetDepth(), "wins": w.GetWins(),
		"asleep": w.GetAsleep(), "satchel": strings.Join(satchel, ","), "news": strings.Join(news, ","),
	}
}

// play runs a script. Each line is an action, as "BuyWare item_id: 'tea'", or a wait, as "+24h",
// then an arrow, and then a refusal's reason or figures of the status. "their." is the other hero's.
func play(t *testing.T, turn *engine.Turn, script string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		action, after, _ := strings.Cut(strings.TrimSpace(line), " → ")
		turn.Events, turn.Notices = nil, nil
		reason := step(t, turn, action)
		for word := range strings.FieldsSeq(after) {
			key, want, isFigure := strings.Cut(word, "=")
			subject := turn
			if theirs, ok := strings.CutPrefix(key, "their."); ok {
				subject, key = turn.Other, theirs
			}
			if !isFigure && word == reason {
				reason = ""
			} else if got := fmt.Sprint(status(subject)[key]); got != want {
				t.Errorf("%s: want %s, got %s", action, word, got)
			}
		}
		if reason != "" {
			t.Errorf("%s: refused with %s", action, reason)
		}
	}
}

func step(t *testing.T, turn *engine.Turn, action string) (reason string) {
	t.Helper()
	if wait, err := time.ParseDuration(action); err == nil {
		if turn.Now = turn.Now.Add(wait); turn.Other != nil {
			turn.Other.Now = turn.Now
		}
		return ""
	}
	name, fields, _ := strings.Cut(action, " ")
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("waystone.v1." + name + "Request"))
	if err != nil {
		t.Fatal(name, err)
	}
	request := kind.New().Interface()
	if err := prototext.Unmarshal([]byte(fields), request); err != nil {
		t.Fatal(err)
	}
	if err := turn.Step(request); err != nil {
		return strings.TrimPrefix(fault.ReasonOf(err).String(), "REASON_")
	}
	return ""
}
