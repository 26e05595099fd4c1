package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// Rules text is written from effects, in English, so that it cannot disagree with them.

// A voice is the point of view of some effects.
type voice struct {
	// target names whom they are aimed at. It is empty for the one enemy chosen, and "you" for
	// whoever reads the text or holds the status.
	target string
	// unit follows each amount, as in "for each stack".
	unit string
}

const (
	you        = "you"
	allEnemies = "all enemies"
)

func (c *climber) sentences(effects []effect, v voice) string {
	parts := make([]string, len(effects))
	for i := range effects {
		parts[i] = words.Capital(c.clause(&effects[i], v)) + "."
	}
	return strings.Join(parts, " ")
}

func (c *climber) clause(e *effect, v voice) string {
	whom := map[contentv1.Recipient]string{
		contentv1.Recipient_RECIPIENT_TARGET: v.target, contentv1.Recipient_RECIPIENT_SELF: you, contentv1.Recipient_RECIPIENT_HERO: you,
		contentv1.Recipient_RECIPIENT_ALL_ENEMIES: allEnemies, contentv1.Recipient_RECIPIENT_RANDOM_ENEMY: "a random enemy",
	}[e.recipient()]
	if v.unit != "" && e.recipient() == contentv1.Recipient_RECIPIENT_HERO {
		whom = "the hero" // A status may be an enemy's.
	}
	if !ops[e.GetOp()].aimed {
		return c.ownClause(e) + v.unit
	}
	what := fmt.Sprint(e.amount, " ")
	var own, other, link string
	switch e.GetOp() {
	case contentv1.Op_OP_DAMAGE:
		own, other, link, what = "take", "deal", " to ", what+"damage"
	case contentv1.Op_OP_BLOCK:
		own, other, link, what = "gain", "give", " to ", what+"block"
	case contentv1.Op_OP_APPLY_STATUS:
		own, other, link, what = "gain", "apply", " to ", what+c.turn.Say(e.status.GetName())
	case contentv1.Op_OP_REMOVE_STATUS:
		own, other, link, what, v.unit = "lose", "remove", " from ", "all "+c.turn.Say(e.status.GetName()), ""
	case contentv1.Op_OP_HEAL:
		own, other, link, what = "heal", "restore", " to ", what+"health"
	case contentv1.Op_OP_GAIN_MAX_HP:
		own, other, link, what = "gain", "give", " to ", what+"max health"
	default:
		own, other, link, what = "lose", "take", " from ", what+"health"
	}
	clause := other + " " + what + v.unit + link + cmp.Or(whom, "the enemy")
	switch {
	case whom == you:
		clause = own + " " + what + v.unit
	case whom == "" && (other == "deal" || other == "apply"):
		clause = other + " " + what + v.unit
	}
	if e.times > 1 {
		clause += fmt.Sprintf(" %d times", e.times)
	}
	return clause
}

// ownClause words an effect that is always the hero's.
func (c *climber) ownClause(e *effect) string {
	cards := words.Count(e.amount, "random card")
	if e.card != nil {
		cards = fmt.Sprint(e.amount, " ", c.turn.Say(e.card.GetName()))
	}
	switch e.GetOp() {
	case contentv1.Op_OP_DRAW:
		return "draw " + words.Count(e.amount, "card")
	case contentv1.Op_OP_GAIN_ENERGY:
		return fmt.Sprintf("gain %d energy", e.amount)
	case contentv1.Op_OP_DISCARD_RANDOM:
		return "discard " + cards
	case contentv1.Op_OP_CREATE_CARD:
		if e.GetPile() == contentv1.Pile_PILE_HAND {
			return "add " + cards + " to your hand"
		}
		return "add " + cards + " to your " + words.Enum(e.GetPile()) + " pile"
	case contentv1.Op_OP_GAIN_GOLD:
		return fmt.Sprintf("gain %d gold", e.amount)
	case contentv1.Op_OP_LOSE_GOLD:
		return fmt.Sprintf("lose %d gold", e.amount)
	case contentv1.Op_OP_ADD_CARD:
		return "add " + cards + " to your deck"
	case contentv1.Op_OP_UPGRADE_RANDOM:
		return "upgrade " + cards + " in your deck"
	case contentv1.Op_OP_REMOVE_CARD:
		return "remove a card from your deck"
	case contentv1.Op_OP_UPGRADE_CARD:
		return "upgrade a card in your deck"
	case contentv1.Op_OP_GAIN_RELIC:
		if e.relic == nil {
			return "gain a random relic"
		}
		return "gain " + c.turn.Say(e.relic.GetName())
	default:
		if c.encounters[e.GetEncounter()].GetKind() == contentv1.FightKind_FIGHT_KIND_ELITE {
			return "fight an elite"
		}
		return "start a fight"
	}
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// cardText is the author's if there is one for this form. That of the plain form stands for an
// upgrade only if the upgrade does the same.
func (c *climber) cardText(card *card) string {
	written := card.GetText()
	if upgrade := card.GetUpgrade(); card.upgraded && (upgrade.GetText() != nil || upgrade.GetEffects() != nil || upgrade.GetKeywords() != nil) {
		written = upgrade.GetText()
	}
	if written != nil {
		return c.turn.Say(written)
	}
	target := map[contentv1.CardTarget]string{contentv1.CardTarget_CARD_TARGET_SELF: you, contentv1.CardTarget_CARD_TARGET_ALL_ENEMIES: allEnemies}[card.GetTarget()]
	parts := []string{c.sentences(card.effects, voice{target: target})}
	for _, keyword := range card.keywords {
		parts = append(parts, words.Capital(words.Enum(keyword))+".")
	}
	return join(parts...)
}

func (c *climber) relicText(r *relic) string {
	if r.GetDescription() != nil {
		return c.turn.Say(r.GetDescription())
	}
	var parts []string
	for _, t := range r.triggers {
		parts = append(parts, occasion(t.RelicTrigger)+": "+c.sentences(t.effects, voice{target: allEnemies}))
	}
	return join(parts...)
}

func occasion(t *contentv1.RelicTrigger) string {
	each := "each"
	if t.GetEvery() > 1 {
		each = "every " + words.Ordinal(t.GetEvery())
	}
	turn, during := each+" turn", ""
	if t.GetTurn() > 0 {
		turn, during = fmt.Sprintf("turn %d of %s fight", t.GetTurn(), each), fmt.Sprintf(" on turn %d", t.GetTurn())
	}
	switch t.GetOn() {
	case contentv1.Occasion_OCCASION_PICKUP:
		return "On pickup"
	case contentv1.Occasion_OCCASION_COMBAT_START:
		return "At the start of " + each + " fight"
	case contentv1.Occasion_OCCASION_TURN_START:
		return "At the start of " + turn
	case contentv1.Occasion_OCCASION_TURN_END:
		return "At the end of " + turn
	case contentv1.Occasion_OCCASION_CARD_PLAYED:
		kind := "card"
		if t.GetCardType() != 0 {
			kind = words.Enum(t.GetCardType())
		}
		return "After " + each + " " + kind + " that you play" + during
	case contentv1.Occasion_OCCASION_ENEMY_KILLED:
		return "After " + each + " enemy that dies" + during
	case contentv1.Occasion_OCCASION_COMBAT_WON:
		return "After " + each + " fight that you win" + during
	default:
		return "After " + each + " rest"
	}
}

func (c *climber) statusText(s *status) string {
	if s.GetDescription() != nil {
		return c.turn.Say(s.GetDescription())
	}
	var parts []string
	change := func(n int32, format string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(format, n, "more"))
		} else if n < 0 {
			parts = append(parts, fmt.Sprintf(format, -n, "less"))
		}
	}
	change(s.GetDamageAdd(), "Hits deal %d %s damage for each stack.")
	change(s.GetBlockAdd(), "Gains %d %s block for each stack.")
	change(s.GetDealtPct()-100, "Deals %d%% %s damage.")
	change(s.GetTakenPct()-100, "Takes %d%% %s damage.")
	change(s.GetBlockPct()-100, "Gains %d%% %s block.")
	if on := s.GetTick().GetOn(); on != 0 {
		parts = append(parts, "At the "+strings.TrimPrefix(words.Enum(on), "turn_")+" of its holder's turn: "+c.sentences(s.tick, voice{target: you, unit: " for each stack"}))
	}
	if decay := s.GetDecay(); decay == contentv1.Decay_DECAY_ROUND || (decay == contentv1.Decay_DECAY_TICK && s.GetTick() != nil) {
		parts = append(parts, "Loses a stack each turn.")
	}
	return join(parts...)
}

func (c *climber) optionText(option *contentv1.EventOption, effects []effect) string {
	var parts []string
	for _, toll := range []struct {
		format string
		n      int32
	}{
		{"Needs %d gold.", option.GetRequires().GetGold()}, {"Needs %d health.", option.GetRequires().GetHp()},
		{"Pay %d gold.", option.GetCost().GetGold()}, {"Lose %d health.", option.GetCost().GetHp()},
	} {
		if toll.n > 0 {
			parts = append(parts, fmt.Sprintf(toll.format, toll.n))
		}
	}
	return join(append(parts, c.sentences(effects, voice{target: allEnemies}))...)
}
