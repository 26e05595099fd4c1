package play

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// logEvents is enough for some forty rounds. A longer fight's log loses its beginning.
const logEvents = 300

// roomyMoves is how many moves the action bar holds before its buttons must shrink.
const roomyMoves = 6

// A battle is the world screen of a hero in a fight.
type battle struct {
	view
	fight *pb.Fight
	log   combatLog
	// target is the slot of the living monster that is chosen.
	target int32
}

func (c *client) showFight(w http.ResponseWriter, r *http.Request, v view) error {
	events, err := c.history(r.Context(), v.character, logEvents)
	if err != nil {
		return err
	}
	b := battle{view: v, fight: v.hero.GetFight()}
	b.log = v.narrate(events[lastIndex(events, startsFight)+1:], b.fight.GetMonsters())
	for _, foe := range b.fight.GetMonsters() {
		if foe.GetHp() > 0 && (b.target == 0 || r.FormValue("target") == strconv.Itoa(int(foe.GetSlot()))) {
			b.target = foe.GetSlot()
		}
	}
	c.site.Render(w, r, http.StatusOK, fightPage(b))
	return nil
}

// incoming returns the damage that the monsters' blows will deal this round, if nothing changes.
func (b battle) incoming() (total int32) {
	for _, foe := range b.fight.GetMonsters() {
		if move := foe.GetIntent().GetMove(); move == pb.Move_MOVE_ATTACK || move == pb.Move_MOVE_ABILITY {
			total += foe.GetIntent().GetDamage()
		}
	}
	return total
}

// standingPhaseLine is empty in the round after the phase began, when the stage itself shows it.
func (b battle) standingPhaseLine(foe *pb.Foe) string {
	for _, entered := range b.log.latest().phases {
		if entered.GetMonster().GetSlot() == foe.GetSlot() {
			return ""
		}
	}
	return foe.GetPhaseLine()
}

// A choice is a button of the action bar.
type choice struct {
	// move is the form's value for it.
	move      string
	name, key string
	// note is a word or two under the name; facts fill the tooltip.
	note     string
	facts    []string
	art      string
	glyph    glyph
	disabled bool
}

func (b battle) choices() []choice {
	if b.fight.GetStunned() {
		return []choice{{move: "defend", name: "Endure", key: "D", glyph: glyphStun, note: "You lose this round"}}
	}
	choices := []choice{{move: "attack", name: "Attack", key: "A", glyph: glyphSword, facts: []string{"Strike the chosen foe"}}}
	for i, held := range b.fight.GetAbilities() {
		ability := b.abilities.of(held.GetAbility())
		c := choice{
			move: "ability:" + ability.id, name: ability.name, key: nthKey(letterKeys, i),
			art: ability.art, glyph: glyphSpark, facts: b.abilityFacts(ability.doc),
		}
		switch {
		case held.GetCooldownLeft() > 0:
			c.disabled, c.note = true, "Ready in "+words.Count(held.GetCooldownLeft(), "round")
		case held.GetWindupLeft() > 0:
			c.note = "Wind-up: " + words.Count(held.GetWindupLeft(), "round")
		case ability.doc.GetWindup() > 0:
			c.note = "Lands now"
		case ability.doc.GetInterrupts():
			c.note = "Interrupts"
		}
		choices = append(choices, c)
	}
	choices = append(choices, choice{move: "defend", name: "Defend", key: "D", glyph: glyphShield, facts: []string{"Take less damage this round"}})
	for i, stack := range b.fight.GetItems() {
		item := b.items.of(stack.GetItem())
		choices = append(choices, choice{
			move: "item:" + item.id, name: item.name, key: nthKey(itemKeys, i), note: fmt.Sprintf("%d left", stack.GetQuantity()),
			art: item.art, glyph: glyphBag, facts: b.itemFacts(item.doc),
		})
	}
	flee := choice{move: "flee", name: "Flee", key: "F", glyph: glyphFlee, facts: []string{"Escape, if you survive this round's blows"}}
	if !b.fight.GetCanFlee() {
		flee.disabled, flee.note, flee.facts = true, "No way out", nil
	}
	return append(choices, flee)
}

// An omen is a monster's intent, as its plate shows it.
type omen struct {
	// kind is "blow", "heavy" (a wind-up that lands now), "windup", "support" or "stunned".
	kind         string
	glyph        glyph
	name, detail string
}

func (b battle) omenOf(intent *pb.Intent) omen {
	ability := b.abilities.of(intent.GetAbility())
	o := omen{kind: "blow", glyph: glyphSword, name: cmp.Or(ability.name, "Attack")}
	var effects []string
	if intent.GetDamage() > 0 {
		effects = append(effects, fmt.Sprintf("%d damage", intent.GetDamage()))
	} else {
		o.kind, o.glyph = "support", glyphSpark
	}
	if heal := ability.doc.GetHeal(); heal > 0 {
		effects = append(effects, fmt.Sprintf("heals %d", heal))
	}
	for _, id := range ability.doc.GetStatuses() {
		effects = append(effects, b.statuses.get(id).name)
	}
	o.detail = list(effects)

	switch {
	case intent.GetMove() == pb.Move_MOVE_STUNNED:
		return omen{kind: "stunned", glyph: glyphStun, name: "Stunned", detail: "Loses this round"}
	case intent.GetWindupLeft() > 0:
		o.kind, o.glyph = "windup", glyphHourglass
		o.detail = "In " + words.Count(intent.GetWindupLeft(), "round") + ": " + cmp.Or(o.detail, "lands")
	case ability.doc.GetWindup() > 0:
		o.kind, o.detail = "heavy", "Now: "+cmp.Or(o.detail, "lands")
	}
	return o
}
