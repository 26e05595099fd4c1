package run_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A world gives what a test's pack has in place of the plain one, by collection. For settings it
// gives the keys, and for "mods" the mods.
type world map[string]string

func doc(id, fields string) string { return fmt.Sprintf(`{"id": %q, "name": %[1]q, %s},`, id, fields) }

func skill(id, effects string) string {
	return doc(id, `"type": "skill", "rarity": "starter", "effects": [`+effects+`]`)
}

func attack(id, rarity, effects string) string {
	return doc(id, `"type": "attack", "rarity": "`+rarity+`", "cost": 1, "target": "enemy", "effects": [`+effects+`], "upgrade": {"cost": 0}`)
}

func foe(fields string) string { return doc("foe", fields) }

func relic(id, rarity, triggers string) string {
	return doc(id, `"rarity": "`+rarity+`", "triggers": [`+triggers+`]`)
}

func deck(ids ...string) string { return doc("hero", `"deck": ["`+strings.Join(ids, `", "`)+`"]`) }

const (
	hit6  = `{"op": "damage", "amount": 6}`
	bites = `"moves": [{"id": "bite", "intent": "attack", "effects": [{"op": "damage", "amount": 5}]}]`
)

// The plain pack: a hero with five strikes, and one foe who is every fight, elite and boss.
var plain = world{
	"settings":     `"seed": 9`,
	"hero":         deck("strike", "strike", "strike", "strike", "strike"),
	"cards":        attack("strike", "starter", hit6) + attack("a", "common", hit6) + attack("b", "uncommon", hit6) + attack("c", "rare", hit6),
	"turn_enemies": foe(`"hp": [12, 12], ` + bites),
	"run_events":   doc("shrine", `"text": "A shrine.", "options": [{"label": "Leave"}]`),
	"run_encounters": `{"id": "fight", "kind": "fight", "enemies": ["foe"]}, {"id": "elite", "kind": "elite", "enemies": ["foe"]},
		{"id": "boss", "kind": "boss", "enemies": ["foe"]}`,
}

// only makes every room between the first row and the top one of a type.
func only(room string) string {
	weights := strings.Replace(`"fight": 0, "elite": 0, "event": 0, "shop": 0, "rest": 0`, room+`": 0`, room+`": 1`, 1)
	return doc("act", `"paths": 1, "rows": 9, "eliteFrom": 0, "restFrom": 0, "weights": {`+weights+`}`)
}

func (w world) source() *pack.Source {
	collections := maps.Clone(plain)
	maps.Copy(collections, w)
	files := fstest.MapFS{"pack.json": {Data: []byte(`{"id": "test", "name": "Test"}`)}}
	for name, text := range collections {
		if name != "mods" && !strings.Contains(name, "/") {
			name = "run/" + name
		}
		if text = "[" + text + "]"; strings.HasSuffix(name, "/settings") {
			text = "{" + text[1:len(text)-1] + "}"
		}
		files[name+".json"] = &fstest.MapFile{Data: []byte(text)}
	}
	return pack.Read(files)
}

func (w world) compile(t testing.TB, mods ...string) *engine.Content {
	t.Helper()
	source := w.source()
	for _, d := range pack.Check(source).Diagnostics {
		if d.Severity == pack.Error || d.Code == "unknown-key" {
			t.Fatal(d)
		}
	}
	return rules.Compile(pack.Decode(source, mods...))
}

// A player is one character, whose state is saved and loaded around each thing that it does.
type player struct {
	*engine.Turn
	t *testing.T
}

func enter(t *testing.T, w world, mods ...string) *player {
	t.Helper()
	p := &player{&engine.Turn{State: new(statev1.Character)}, t}
	p.Adopt(w.compile(t, mods...))
	return p
}

func (p *player) try(action engine.Action) error {
	saved, _ := proto.Marshal(p.State)
	p.Turn = &engine.Turn{State: new(statev1.Character), Content: p.Content, Seed: p.Seed + 1}
	if err := proto.Unmarshal(saved, p.State); err != nil {
		p.t.Fatal(err)
	}
	return p.Step(action)
}

func (p *player) do(actions ...engine.Action) *player {
	p.t.Helper()
	for _, action := range actions {
		if err := p.try(action); err != nil {
			p.t.Fatalf("%T: %v", action, err)
		}
	}
	return p
}

// refused also checks that nothing moved, not even a stream.
func (p *player) refused(action engine.Action, reason string) *player {
	p.t.Helper()
	before := proto.CloneOf(p.State)
	if err := p.try(action); fault.ReasonOf(err).String() != "REASON_"+reason || !proto.Equal(before, p.State) || len(p.Events) > 0 {
		p.t.Errorf("%T: got %v (%v), want %s and no change", action, fault.ReasonOf(err), err, reason)
	}
	return p
}

func (p *player) view() *pb.Run {
	view, _ := run.View(p.Turn, true)
	return view
}

func (p *player) bar() *pb.RunBar     { return p.view().GetBar() }
func (p *player) mode() string        { return words.Enum(p.bar().GetMode()) }
func (p *player) fight() *pb.RunFight { return p.view().GetRoom().GetFight() }

// climb enters the first room on offer.
func (p *player) climb() *player {
	p.t.Helper()
	return p.do(&pb.TravelRequest{Node: p.view().GetMap().GetChoices()[0]})
}

// play plays cards from the hand by id, at the first living enemy.
func (p *player) play(ids ...string) *player {
	p.t.Helper()
	for _, id := range ids {
		p.do(p.card(id))
	}
	return p
}

func (p *player) card(id string) *pb.PlayCardRequest {
	p.t.Helper()
	i := slices.IndexFunc(p.fight().GetHand(), func(c *pb.RunCard) bool { return c.GetCard().GetId() == id })
	if i < 0 {
		p.t.Fatalf("%s is not in hand: %v", id, p.fight())
	}
	target := slices.IndexFunc(p.fight().GetEnemies(), func(e *pb.RunEnemy) bool { return e.GetHp() > 0 })
	return &pb.PlayCardRequest{Uid: p.fight().GetHand()[i].GetUid(), Target: int32(target) + 1}
}

func (p *player) end() *player {
	p.t.Helper()
	return p.do(&pb.EndTurnRequest{})
}

// win ends a fight as an operator could.
func (p *player) win() *player {
	p.t.Helper()
	return p.do(&pb.RunEffectsRequest{Effects: []*contentv1.RunEffect{{Op: contentv1.Op_OP_DAMAGE, Amount: new(int32(100_000))}}})
}

// next wins or leaves the room, and enters the one after.
func (p *player) next() *player {
	p.t.Helper()
	if p.mode() == "combat" {
		p.win()
	}
	return p.do(&pb.ProceedRequest{}).climb()
}

// summary gives each fighter's health, block and statuses, as "65+3 weak:1 | 12".
func (p *player) summary() string {
	describe := func(hp, block int32, statuses []*pb.RunStatus) string {
		text := strings.TrimSuffix(fmt.Sprint(hp, "+", block), "+0")
		for _, s := range statuses {
			text += fmt.Sprint(" ", s.GetStatus().GetId(), ":", s.GetStacks())
		}
		return text
	}
	parts := []string{describe(p.bar().GetHp(), p.fight().GetBlock(), p.fight().GetStatuses())}
	for _, e := range p.fight().GetEnemies() {
		parts = append(parts, describe(e.GetHp(), e.GetBlock(), e.GetStatuses()))
	}
	return strings.Join(parts, " | ")
}

// fired lists the relics that the last action set off, and a "!" for the guard.
func (p *player) fired() (ids string) {
	for _, event := range p.Events {
		if ids += event.GetRelicFired().GetRelicId(); event.GetTriggerLimitReached() != nil {
			ids += "!"
		}
	}
	return ids
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
