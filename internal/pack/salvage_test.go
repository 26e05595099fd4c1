package pack_test

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/overworld"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/suite"
)

var vandals = flag.Uint64("vandals", 6, "how many damaged drafts of each pack to preview")

// staged takes a pack that is its to change.
func staged(own *contentv1.Pack, collection string, place int) (*engine.Turn, *pb.PreviewOpening) {
	c := schema.Content().Collection(collection)
	document := c.Documents(own.ProtoReflect())[place].Interface()
	rules.Dress(own, c.System, document)
	turn := &engine.Turn{State: &statev1.Character{Preview: new(statev1.Preview)}, Now: time.Unix(1e9, 0)}
	return turn, turn.Stage(rules.Compile(own), c.System, document, nil)
}

// look makes the views that screens ask for. Those of a system that the pack lacks are refused.
func look(turn *engine.Turn) {
	turn.View(new(pb.Character))
	_, _ = realm.Map(turn)
	_, _ = realm.Hunt(turn)
	_, _ = realm.Inventory(turn)
	_, _ = run.View(turn, true)
	_, _ = run.Cards(turn)
	_, _ = overworld.Look(turn, nil)
}

func playAtRandom(t *testing.T, turn *engine.Turn, rng *dice.Stream, moves int) {
	t.Helper()
	for range moves {
		*turn = engine.Turn{State: turn.State, Content: turn.Content, Now: turn.Now.Add(20 * time.Second), Seed: rng.Next()}
		turn.Settle()
		look(turn)
		legal := slices.DeleteFunc(turn.Legal(), func(a engine.Action) bool { return proto.Equal(a, &pb.AbandonRequest{}) })
		if len(legal) == 0 {
			continue
		}
		if action := legal[rng.Pick(int64(len(legal)))]; turn.Step(action) != nil {
			t.Fatalf("the legal %T %v was refused", action, action)
		}
	}
}

func TestEveryBundledDocumentIsStaged(t *testing.T) {
	t.Parallel()
	for id, files := range content.Packs() {
		decoded := pack.Decode(pack.Read(files))
		for _, c := range schema.Content().Collections {
			for place := range c.Documents(decoded.ProtoReflect()) {
				turn, opening := staged(proto.CloneOf(decoded), c.GetPath(), place)
				// A goal is about the whole game, and has no place in it to open at.
				played := (c.System == "" && c.GetPath() != "goals") || slices.Contains(turn.Content.Systems, c.System)
				if opening.GetCaption() == "" || (opening.GetCaption() == engine.FromTheStart && !c.Single && played) {
					t.Errorf("%s: %s %d opens with %q", id, c.GetPath(), place, opening.GetCaption())
				}
				if npc := opening.GetNpcId(); npc != "" && !slices.ContainsFunc(turn.Legal(), func(a engine.Action) bool { return proto.Equal(a, &pb.TalkRequest{NpcId: npc}) }) {
					t.Errorf("%s: %s %d opens at %s, who is not there", id, c.GetPath(), place, npc)
				}
				playAtRandom(t, turn, dice.New(uint64(place), c.GetPath()), 10)
			}
		}
	}
}

// vandalised removes a document, or spoils one value in it.
func vandalised(source *pack.Source, rng *dice.Stream) *pack.Source {
	victim := source.Documents[rng.Pick(int64(len(source.Documents)))]
	if rng.Pick(4) == 0 {
		return source.Apply([]pack.Edit{{Address: victim.Address}})
	}
	root, _ := jsontree.Parse(victim.JSON) // It is well formed.
	n := root
	for len(n.Children) > 0 && (n == root || rng.Pick(4) > 0) {
		n = n.Children[rng.Pick(int64(len(n.Children)))]
	}
	spoilt := []jsontree.Node{{Kind: jsontree.Null, Text: "null"}, {Kind: jsontree.Number, Text: "0"}, {Kind: jsontree.Number, Text: "3"}, {Kind: jsontree.String, Text: "nothing"}, {Kind: jsontree.Array}}[rng.Pick(5)]
	n.Kind, n.Text, n.Children = spoilt.Kind, spoilt.Text, nil
	return source.Apply([]pack.Edit{{Address: victim.Address, Next: pack.NewDocument(victim.Address, root.Compact())}})
}

// A character plays on while its draft falls apart around it.
func TestWhatIsSalvagedCanBePlayed(t *testing.T) {
	t.Parallel()
	for id, files := range content.Packs() {
		for seed := range suite.Size(2, *vandals) {
			t.Run(fmt.Sprint(id, "/", seed), func(t *testing.T) {
				source, rng := stored(pack.Read(files)), dice.New(seed, id)
				subject := source.Documents[rng.Pick(int64(len(source.Documents)))].Address
				var turn *engine.Turn
				var salvage pack.Salvage
				for range 3 {
					source = vandalised(vandalised(source, rng), rng)
					if source.Find(subject) == nil {
						return
					}
					salvage = pack.Salvaged(source, new(pack.Source), subject, salvage)
					if salvage.Content == nil {
						if len(salvage.Faults) == 0 {
							t.Error("it cannot be played, and nothing says why")
						}
						return
					}
					fresh, _ := staged(salvage.Content, subject.Collection, salvage.Subject)
					if turn = cmp.Or(turn, fresh); turn != fresh {
						if turn.Content = fresh.Content; fresh.Content.Engagement(turn.State) != engine.Disengaged || !turn.Refit() {
							turn = fresh
						}
					}
					playAtRandom(t, turn, rng, 60)
				}
			})
		}
	}
}

// stored returns documents that have no files, as a draft's do not.
func stored(files *pack.Source) *pack.Source {
	source := &pack.Source{Assets: files.Assets}
	for _, doc := range files.Documents {
		source.Documents = append(source.Documents, pack.NewDocument(doc.Address, doc.JSON))
	}
	return source
}

func TestSalvageNeedsOnlyWhatItPlays(t *testing.T) {
	t.Parallel()
	live := stored(pack.Read(content.Packs()["emberfall"]))
	rat := pack.Address{Collection: "realm/monsters", Key: "ash-rat"}
	inn := pack.Address{Collection: "realm/locations", Key: "lantern-rest"}
	with := func(at pack.Address, from, to string) *pack.Source {
		text := to
		if doc := live.Find(at); doc != nil {
			text = strings.Replace(string(doc.JSON), from, to, 1)
		}
		return live.Apply([]pack.Edit{{Address: at, Next: pack.NewDocument(at, []byte(text))}})
	}
	island, brokenRat := pack.Address{Collection: "realm/locations", Key: "island"}, with(rat, `"hp":12`, `"hp":0`)
	for _, tc := range []struct {
		name            string
		draft, fallback *pack.Source
		subject         pack.Address
		// want is whether it plays, the rat's HP if there is one, and the first fault.
		want string
	}{
		{"a place that no route leads to", with(island, "", `{"id":"island","name":"Island"}`), live, island, "true 12"},
		{"a fault in the subject", brokenRat, live, rat, "false realm/monsters/ash-rat/hp"},
		{"a fault elsewhere, in what is live", brokenRat, live, inn, "true 12 realm/monsters/ash-rat/hp"},
		{"a fault elsewhere, in what is new", brokenRat, new(pack.Source), inn, "true realm/monsters/ash-rat/hp"},
		{"a value that a document can do without", with(rat, `"hp":12`, `"hp":15,"armor":-1`), live, inn, "true 15 realm/monsters/ash-rat/armor"},
		{"a picture still to be drawn", with(rat, "ash-rat.svg", "soon.svg"), live, rat, "true 12 realm/monsters/ash-rat/art"},
		{"another system half made", live.Apply([]pack.Edit{{Address: pack.Address{Collection: "run/settings", Key: "settings"}}}), live, rat, "true 12 run/settings/"},
	} {
		salvage := pack.Salvaged(tc.draft, tc.fallback, tc.subject, pack.Salvage{})
		got := fmt.Sprint(salvage.Content != nil)
		for _, m := range salvage.Content.GetRealm().GetMonsters() {
			if m.GetId() == "ash-rat" {
				got += fmt.Sprint(" ", m.GetHp())
			}
		}
		if len(salvage.Faults) > 0 {
			got += " " + salvage.Faults[0].Document.String() + salvage.Faults[0].Pointer
		}
		if got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}
