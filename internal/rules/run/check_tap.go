package run

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A hook says what its payload holds, and what a tap may do with it.
type hook struct {
	numbers, words []string
	// changes is the one field that can be changed, if there is one.
	changes string
	cancels bool
}

var hooks = map[string]hook{
	hookTravel: {[]string{"row", "floor", "act"}, []string{"node", "type"}, "", true},
	hookReward: {[]string{"gold", "floor", "act"}, []string{"kind", "encounter"}, "gold", true},
	hookChoose: {[]string{"option", "gold", "hp"}, []string{"event", "label"}, "", true},
	hookFinish: {[]string{"floor", "act", "gold"}, []string{"result"}, "result", false},
}

// maxTapGold bounds what a tap can set the gold to.
const maxTapGold = 1_000_000

func (g *game) checkTaps(in engine.Inspector) {
	for _, name := range slices.Sorted(maps.Keys(hooks)) {
		for _, t := range g.taps[name] {
			g.checkTap(in, t, hooks[name])
		}
	}
}

func (g *game) checkTap(in engine.Inspector, t *tap, h hook) {
	grants := "it may only cancel"
	if h.changes != "" {
		grants = fmt.Sprintf("it may change only %q", h.changes)
	}
	if t.GetCancel() && !h.cancels {
		in.Report(badTap, t.at.To("cancel"), t.GetHook()+" cannot be cancelled", grants)
	}
	for _, operation := range []struct {
		name string
		keys iter.Seq[string]
	}{{"set", maps.Keys(t.GetSet().GetFields())}, {"add", maps.Keys(t.GetAdd())}, {"mul", maps.Keys(t.GetMul())}} {
		for _, key := range slices.Sorted(operation.keys) {
			if key != h.changes || (operation.name != "set" && !slices.Contains(h.numbers, key)) {
				in.Report(badTap, t.at.To(operation.name), fmt.Sprintf("a tap of %s cannot %s %q", t.GetHook(), operation.name, key), grants)
			}
		}
	}
	switch value := t.GetSet().GetFields()[h.changes]; {
	case value == nil:
	case h.changes == "result" && value.GetStringValue() != "won" && value.GetStringValue() != "lost":
		in.Report(badTap, t.at.To("set"), "that is not a result", `write "won" or "lost"`)
	case h.changes == "gold" && (!isNumber(value) || value.GetNumberValue() < 0 || value.GetNumberValue() > maxTapGold):
		in.Report(badTap, t.at.To("set"), "that is not an amount of gold", fmt.Sprintf("write a number from 0 to %d", maxTapGold))
	}
	for _, key := range slices.Sorted(maps.Keys(t.GetWhen().GetFields())) {
		switch wanted := t.GetWhen().GetFields()[key]; {
		case slices.Contains(h.numbers, key):
			if !oneOrMore(wanted, isNumber) && !isRange(wanted) {
				in.Report(badTap, t.at.To("when"), fmt.Sprintf("%q is a number", key), `write a number, a list of them, or {"min": 1, "max": 5}`)
			}
		case !slices.Contains(h.words, key):
			in.Report(badTap, t.at.To("when"), fmt.Sprintf("the payload of %s has no %q", t.GetHook(), key), "its fields are "+strings.Join(slices.Concat(h.words, h.numbers), ", "))
		case !oneOrMore(wanted, func(v *structpb.Value) bool { return isString(v) && g.possible(key, v.GetStringValue()) }):
			in.Report(badTap, t.at.To("when"), fmt.Sprintf("%q never has that value", key), "write one that it can have, as a string, or a list of them")
		}
	}
}

// possible reports whether a word of a payload can have a value.
func (g *game) possible(key, value string) bool {
	switch key {
	case "type":
		return slices.Contains([]string{"fight", "elite", "event", "shop", "rest", "boss"}, value)
	case "kind":
		return slices.Contains([]string{"fight", "elite", "boss"}, value)
	case "result":
		return value == "won" || value == "lost"
	case "encounter":
		return g.encounters[value] != nil
	case "event":
		return g.events[value] != nil
	}
	return true
}

func isNumber(v *structpb.Value) bool {
	_, ok := v.GetKind().(*structpb.Value_NumberValue)
	return ok
}

func oneOrMore(v *structpb.Value, fits func(*structpb.Value) bool) bool {
	values := v.GetListValue().GetValues()
	return fits(v) || (len(values) > 0 && !slices.ContainsFunc(values, func(item *structpb.Value) bool { return !fits(item) }))
}

func isRange(v *structpb.Value) bool {
	for key, end := range v.GetStructValue().GetFields() {
		if (key != "min" && key != "max") || !isNumber(end) {
			return false
		}
	}
	return v.GetStructValue() != nil
}
