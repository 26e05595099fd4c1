package run

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A setting is where a list of effects runs.
type setting uint8

const (
	// inFight is cards, moves, ticks, and the triggers from combat_start to enemy_killed.
	inFight setting = 1 << iota
	inEvent
	// atPause is the pickup and rest triggers.
	atPause
	// elsewhere is the combat_won trigger, and any other mode for an operator.
	elsewhere

	anywhere = inFight | inEvent | atPause | elsewhere
)

// An op says where an effect may stand, and which arguments it takes.
type op struct {
	allowed setting
	// aimed means that it takes a recipient.
	aimed bool
	// needs and takes are the names of the arguments that it must have, and that it may.
	needs, takes []protoreflect.Name
}

type names = []protoreflect.Name

var ops = [...]op{
	contentv1.Op_OP_DAMAGE:         {inFight, true, names{"amount"}, names{"times"}},
	contentv1.Op_OP_BLOCK:          {inFight, true, names{"amount"}, names{"times"}},
	contentv1.Op_OP_APPLY_STATUS:   {inFight, true, names{"status"}, names{"amount"}},
	contentv1.Op_OP_REMOVE_STATUS:  {inFight, true, names{"status"}, names{"amount"}},
	contentv1.Op_OP_DRAW:           {inFight, false, names{"amount"}, nil},
	contentv1.Op_OP_GAIN_ENERGY:    {inFight, false, names{"amount"}, nil},
	contentv1.Op_OP_DISCARD_RANDOM: {inFight, false, names{"amount"}, nil},
	contentv1.Op_OP_CREATE_CARD:    {inFight, false, names{"card", "pile"}, names{"amount"}},
	contentv1.Op_OP_HEAL:           {anywhere, true, names{"amount"}, nil},
	contentv1.Op_OP_LOSE_HP:        {anywhere, true, names{"amount"}, nil},
	contentv1.Op_OP_GAIN_GOLD:      {anywhere, false, names{"amount"}, nil},
	contentv1.Op_OP_LOSE_GOLD:      {anywhere, false, names{"amount"}, nil},
	contentv1.Op_OP_GAIN_MAX_HP:    {anywhere, true, names{"amount"}, nil},
	contentv1.Op_OP_ADD_CARD:       {anywhere, false, nil, names{"card", "amount"}},
	contentv1.Op_OP_UPGRADE_RANDOM: {anywhere, false, nil, names{"amount"}},
	contentv1.Op_OP_REMOVE_CARD:    {inEvent | atPause, false, nil, nil},
	contentv1.Op_OP_UPGRADE_CARD:   {inEvent | atPause, false, nil, nil},
	contentv1.Op_OP_GAIN_RELIC:     {inEvent | atPause, false, nil, names{"relic"}},
	contentv1.Op_OP_FIGHT:          {inEvent, false, names{"encounter"}, nil},
}

var whereAllowed = map[setting]string{
	inFight:           "cards, moves, ticks, and the triggers from combat_start to enemy_killed",
	inEvent | atPause: "events, and the pickup and rest triggers",
	inEvent:           "events",
}

func settingOf(on contentv1.Occasion) setting {
	switch on {
	case contentv1.Occasion_OCCASION_PICKUP, contentv1.Occasion_OCCASION_REST:
		return atPause
	case contentv1.Occasion_OCCASION_COMBAT_WON:
		return elsewhere
	default:
		return inFight
	}
}

// A flaw is what is wrong with one effect of a list.
type flaw struct {
	check         *engine.Check
	index         int
	field         protoreflect.Name
	message, help string
}

// flaws judges a list of effects, whether an author wrote it or an operator sent it.
func (g *game) flaws(effects []*contentv1.RunEffect, where setting) (found []flaw) {
	for i, e := range effects {
		if f := g.flawOf(e, where, i == len(effects)-1); f.check != nil {
			f.index = i
			found = append(found, f)
		}
	}
	return found
}

func (g *game) flawOf(e *contentv1.RunEffect, where setting, last bool) flaw {
	if e.GetOp() <= 0 || int(e.GetOp()) >= len(ops) {
		return flaw{check: wrongArgument, field: "op", message: "the effect has no known op", help: "give it one"}
	}
	name, rules, message := words.Enum(e.GetOp()), ops[e.GetOp()], e.ProtoReflect()
	if rules.allowed&where == 0 {
		return flaw{check: misplaced, field: "op", message: name + " is not allowed here", help: "it belongs in " + whereAllowed[rules.allowed]}
	}
	for i := range message.Descriptor().Fields().Len() {
		switch field := message.Descriptor().Fields().Get(i); {
		case slices.Contains(rules.needs, field.Name()):
			if !message.Has(field) {
				return flaw{check: wrongArgument, field: field.Name(), message: fmt.Sprintf("%s needs %q", name, field.Name()), help: "add it"}
			}
		case message.Has(field) && field.Name() != "op" && !slices.Contains(rules.takes, field.Name()) && (field.Name() != "to" || !rules.aimed):
			return flaw{check: wrongArgument, field: field.Name(), message: fmt.Sprintf("%s takes no %q", name, field.Name()), help: "remove it"}
		}
	}
	to := e.GetTo()
	switch {
	case where != inFight && to != 0 && to != contentv1.Recipient_RECIPIENT_SELF && to != contentv1.Recipient_RECIPIENT_HERO:
		return flaw{check: misplaced, field: "to", message: "outside a fight there is nobody but the hero", help: "remove it"}
	case e.GetPile() == contentv1.Pile_PILE_EXHAUST:
		return flaw{check: wrongArgument, field: "pile", message: "no card can be created in the exhaust pile", help: "use hand, draw or discard"}
	case e.GetOp() != contentv1.Op_OP_FIGHT:
	case !last:
		return flaw{check: misplaced, field: "op", message: "a fight must be the last effect", help: "move it to the end of the list"}
	case g.encounters[e.GetEncounter()] != nil && g.encounters[e.GetEncounter()].GetKind() == contentv1.FightKind_FIGHT_KIND_BOSS:
		return flaw{check: misplaced, field: "encounter", message: "an effect cannot start a boss's fight", help: "name an encounter of the kind fight or elite"}
	}
	return flaw{}
}
