package run

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	hookTravel = "run.travel"
	hookReward = "run.reward"
	hookChoose = "run.choose"
	hookFinish = "run.finish"
)

// A payload is what a hook shows its taps. Each value is a string or a *big.Rat.
type payload map[string]any

func number(n int32) *big.Rat { return big.NewRat(int64(n), 1) }

// exact returns the decimal that an author wrote.
func exact(authored float64) *big.Rat {
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(authored, 'f', -1, 64))
	return cmp.Or(decimal, new(big.Rat))
}

type tap struct {
	*contentv1.Tap
	// layer is 0 for the pack's own, and counts up through the mods.
	layer int
	at    engine.Place
}

func (g *game) compileTaps(pack *contentv1.Pack) {
	g.taps = map[string][]*tap{}
	for _, t := range g.source.GetTaps() {
		g.taps[t.GetHook()] = append(g.taps[t.GetHook()], &tap{t, 0, engine.At(t)})
	}
	for layer, mod := range pack.GetMods() {
		for i, t := range mod.GetTaps() {
			g.taps[t.GetHook()] = append(g.taps[t.GetHook()], &tap{t, layer + 1, engine.At(mod, "taps", i)})
		}
	}
	for _, taps := range g.taps {
		slices.SortStableFunc(taps, func(a, b *tap) int {
			return cmp.Or(cmp.Compare(a.GetPriority(), b.GetPriority()), cmp.Compare(a.layer, b.layer), cmp.Compare(a.GetId(), b.GetId()))
		})
	}
}

// consult passes a payload through a hook's taps, and returns the one that cancels, or nil.
func (g *game) consult(hook string, p payload) *tap {
	for _, t := range g.taps[hook] {
		if !t.matches(p) {
			continue
		}
		if t.GetCancel() {
			return t
		}
		for key, value := range t.GetSet().GetFields() {
			if p[key] = value.GetStringValue(); !isString(value) {
				p[key] = exact(value.GetNumberValue())
			}
		}
		for key, n := range t.GetAdd() {
			sum, _ := p[key].(*big.Rat)
			sum.Add(sum, exact(n))
		}
		for key, n := range t.GetMul() {
			product, _ := p[key].(*big.Rat)
			product.Mul(product, exact(n))
		}
	}
	return nil
}

func isString(v *structpb.Value) bool {
	_, ok := v.GetKind().(*structpb.Value_StringValue)
	return ok
}

func (t *tap) matches(p payload) bool {
	for key, wanted := range t.GetWhen().GetFields() {
		if !matches(wanted, p[key]) {
			return false
		}
	}
	return true
}

func matches(wanted *structpb.Value, value any) bool {
	n, numeric := value.(*big.Rat)
	switch kind := wanted.GetKind().(type) {
	case *structpb.Value_StringValue:
		return value == kind.StringValue
	case *structpb.Value_NumberValue:
		return numeric && n.Cmp(exact(kind.NumberValue)) == 0
	case *structpb.Value_ListValue:
		return slices.ContainsFunc(kind.ListValue.GetValues(), func(v *structpb.Value) bool { return matches(v, value) })
	}
	low, high := wanted.GetStructValue().GetFields()["min"], wanted.GetStructValue().GetFields()["max"]
	return numeric && (low == nil || n.Cmp(exact(low.GetNumberValue())) >= 0) && (high == nil || n.Cmp(exact(high.GetNumberValue())) <= 0)
}

func (t *tap) refusal() error {
	if t == nil {
		return nil
	}
	return fault.New(pb.Reason_REASON_CANCELLED_BY_TAP, `the tap "{tap}" does not allow that`, "tap", t.GetId())
}

// tapTravel gives the floor that the hero is on, before the room is entered.
func (c *climber) tapTravel(cell int32) error {
	if len(c.taps[hookTravel]) == 0 {
		return nil
	}
	m := c.chart()
	return c.consult(hookTravel, payload{
		"node": c.nodeOf(cell), "type": words.Enum(m.room(cell)), "row": number(cell / m.GetColumns()), "floor": number(c.GetFloor()), "act": number(c.GetAct()),
	}).refusal()
}

func (c *climber) tapReward(e *encounter, rolled int32) (gold int32, cancelled bool) {
	if len(c.taps[hookReward]) == 0 {
		return rolled, false
	}
	p := payload{"kind": words.Enum(e.GetKind()), "gold": number(rolled), "floor": number(c.GetFloor()), "act": number(c.GetAct()), "encounter": e.GetId()}
	cancelled = c.consult(hookReward, p) != nil
	switch exact, _ := p["gold"].(*big.Rat); {
	case exact.Sign() < 0:
		return 0, cancelled
	case exact.Cmp(number(ratio.Ceiling)) > 0:
		return ratio.Ceiling, cancelled
	default:
		return int32(new(big.Int).Quo(exact.Num(), exact.Denom()).Int64()), cancelled
	}
}

// tapChoice gives the label in the pack's language, so that a player's own changes nothing.
func (c *climber) tapChoice(index int32, option *contentv1.EventOption) error {
	if len(c.taps[hookChoose]) == 0 {
		return nil
	}
	return c.consult(hookChoose, payload{
		"event": c.GetEvent(), "option": number(index), "label": c.turn.Content.Say(option.GetLabel(), nil), "gold": number(c.GetGold()), "hp": number(c.GetBody().GetHp()),
	}).refusal()
}

func (c *climber) tapFinish(result pb.RunResult) pb.RunResult {
	if len(c.taps[hookFinish]) == 0 {
		return result
	}
	p := payload{"result": words.Enum(result), "floor": number(c.GetFloor()), "act": number(c.GetAct()), "gold": number(c.GetGold())}
	if c.consult(hookFinish, p); p["result"] == words.Enum(pb.RunResult_RUN_RESULT_WON) {
		return pb.RunResult_RUN_RESULT_WON
	}
	return pb.RunResult_RUN_RESULT_LOST
}
