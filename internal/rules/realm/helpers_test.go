package realm_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/realm"
)

// A world gives what a test's realm has in place of the plain one, by collection. For settings it
// gives more keys.
type world map[string]string

// The plain realm: a hero with 100 HP who hits for 10, at a camp next to a field with one foe.
var plain = world{
	"locations": `{"id": "camp", "name": "Camp", "safe": true}, {"id": "field", "name": "Field", "encounters": [{"encounter": "fight"}]}`,
	"routes":    `{"id": "path", "name": "Path", "from": "camp", "to": "field", "durationSeconds": 10}`,
	"monsters":  foe(`"hp": 30, "attack": 4`),

	"encounters": `{"id": "fight", "name": "Fight", "monsters": ["foe"]}`,
}

func foe(fields string) string { return doc("foe", fields) }

func doc(id, fields string) string { return fmt.Sprintf(`{"id": %q, "name": %[1]q, %s},`, id, fields) }

func (w world) source() *pack.Source {
	collections := maps.Clone(plain)
	maps.Copy(collections, w)
	files := fstest.MapFS{"pack.json": {Data: []byte(`{"id": "test", "name": "Test"}`)}}
	for name, text := range collections {
		files["realm/"+name+".json"] = &fstest.MapFile{Data: []byte("[" + text + "]")}
	}
	files["realm/settings.json"] = &fstest.MapFile{Data: []byte(`{"startLocation": "camp", "baseStats": {"maxHp": 100, "attack": 10}, ` + w["settings"] + "}")}
	return pack.Read(files)
}

func compile(t testing.TB, source *pack.Source) *engine.Content {
	t.Helper()
	report := pack.Check(source)
	// A test's realm may well have content that is of no use to a player, but not a misspelt key.
	for _, d := range report.Diagnostics {
		if d.Severity == pack.Error || d.Code == "unknown-key" {
			t.Fatal(report.Diagnostics)
		}
	}
	return rules.Compile(report.Content)
}

// A player is one hero, given a fresh turn for each thing that it does.
type player struct {
	*engine.Turn
	t *testing.T
}

func enter(t *testing.T, w world) *player {
	t.Helper()
	p := &player{&engine.Turn{State: new(statev1.Character), Now: time.Unix(1e9, 0)}, t}
	p.Adopt(compile(t, w.source()))
	return p
}

func (p *player) wait(d time.Duration) *player {
	p.Turn = &engine.Turn{State: p.State, Content: p.Content, Now: p.Now.Add(d), Seed: p.Seed + 1}
	p.Settle()
	return p
}

func (p *player) do(action engine.Action) *player {
	p.t.Helper()
	if err := p.wait(0).Step(action); err != nil {
		p.t.Fatalf("%T: %v", action, err)
	}
	return p
}

func (p *player) refused(action engine.Action, reason string) {
	p.t.Helper()
	if err := p.wait(0).Step(action); fault.ReasonOf(err).String() != "REASON_"+reason {
		p.t.Errorf("%T: got %v (%v), want %s", action, fault.ReasonOf(err), err, reason)
	}
}

func (p *player) hero() *pb.Hero {
	var view pb.Character
	p.View(&view)
	return view.GetRealm()
}

func (p *player) offer() *pb.Offer {
	p.t.Helper()
	if p.hero().GetLocation().GetId() == "camp" {
		p.do(&pb.StartTravelRequest{RouteId: "path"})
	}
	hunt, _ := realm.Hunt(p.wait(10 * time.Second).do(&pb.StartHuntRequest{}).Turn)
	return hunt.GetOffers()[0]
}

func (p *player) engage() *player {
	p.t.Helper()
	return p.do(&pb.StartFightRequest{OfferId: p.offer().GetId()})
}

// move reads "attack", "attack 2", "defend", "flee", "use ITEM" or an ability's id.
func (p *player) move(words string) *pb.PlayRoundRequest {
	req := &pb.PlayRoundRequest{Round: p.hero().GetFight().GetRound()}
	switch verb, object, _ := strings.Cut(words, " "); verb {
	case "attack":
		attack := new(pb.AttackAction)
		_, _ = fmt.Sscan(object, &attack.Target)
		req.Action = &pb.PlayRoundRequest_Attack{Attack: attack}
	case "defend":
		req.Action = &pb.PlayRoundRequest_Defend{Defend: &pb.DefendAction{}}
	case "flee":
		req.Action = &pb.PlayRoundRequest_Flee{Flee: &pb.FleeAction{}}
	case "use":
		req.Action = &pb.PlayRoundRequest_Item{Item: &pb.ItemAction{ItemId: object}}
	default:
		req.Action = &pb.PlayRoundRequest_Ability{Ability: &pb.AbilityAction{AbilityId: verb}}
	}
	return req
}

func (p *player) win() *player {
	p.t.Helper()
	for p.engage(); p.hero().GetFight() != nil; {
		p.do(p.move("attack"))
	}
	return p
}

// summary gives everyone's HP and what the monsters show, as "96 | 20 attack", or how the fight ended.
func (p *player) summary() string {
	hero := p.hero()
	parts := []string{fmt.Sprint(hero.GetHp())}
	for _, m := range hero.GetFight().GetMonsters() {
		shown := m.GetIntent().GetAbility().GetId()
		if move := m.GetIntent().GetMove(); move != pb.Move_MOVE_ABILITY && m.GetHp() > 0 {
			shown = strings.ToLower(strings.TrimPrefix(move.String(), "MOVE_"))
		}
		parts = append(parts, strings.TrimSpace(fmt.Sprint(m.GetHp(), " ", shown)))
	}
	for _, event := range p.Events {
		if ended := event.GetFightEnded(); ended != nil {
			parts = append(parts, strings.ToLower(strings.TrimPrefix(ended.GetOutcome().String(), "OUTCOME_"))+" at "+hero.GetLocation().GetId())
		}
	}
	return strings.Join(parts, " | ")
}

// holds lists what is worn, carried and waiting, as "[sword] ore×2 (ore×1)".
func (p *player) holds() string {
	inventory, _ := realm.Inventory(p.Turn)
	var parts []string
	for _, worn := range inventory.GetWorn() {
		parts = append(parts, "["+worn.GetItem().GetId()+"]")
	}
	for _, it := range inventory.GetItems() {
		parts = append(parts, fmt.Sprint(it.GetItem().GetId(), "×", it.GetQuantity()))
	}
	for _, bag := range inventory.GetBags() {
		for _, it := range bag.GetMaterials() {
			parts = append(parts, fmt.Sprint(it.GetItem().GetId(), "×", it.GetQuantity()))
		}
	}
	for _, it := range p.hero().GetWaitingLoot() {
		parts = append(parts, fmt.Sprint("(", it.GetItem().GetId(), "×", it.GetQuantity(), ")"))
	}
	return strings.Join(parts, " ")
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
