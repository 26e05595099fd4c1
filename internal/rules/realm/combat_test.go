package realm_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func TestDamageTable(t *testing.T) {
	for _, tc := range []struct {
		raw, armor int32
		move       string
		damage     int32
	}{
		{14, 0, "attack", 14}, {20, 20, "attack", 15}, {10, 12, "attack", 8}, {15, 60, "attack", 8}, {30, 30, "defend", 10}, {1, 500, "defend", 1},
	} {
		p := enter(t, world{
			"monsters": foe(fmt.Sprintf(`"hp": 99, "attack": %d, "weaponDamage": 1`, tc.raw-1)),
			"items":    doc("mail", fmt.Sprintf(`"equipment": {"slot": "body", "stats": {"armor": %d}}`, tc.armor)),
			"settings": `"startingItems": [{"item": "mail"}]`,
		}).engage()
		want(t, fmt.Sprint(tc), 100-p.do(p.move(tc.move)).hero().GetHp(), tc.damage)
	}
}

var (
	abilities = doc("slam", `"damageMultiplier": 5, "windup": 1, "telegraph": "It rears.", "interruptible": true`) +
		doc("quake", `"damageMultiplier": 5, "windup": 1`) +
		doc("bash", `"damageMultiplier": 0.5, "interrupts": true, "cooldown": 2`) +
		doc("sting", `"damageMultiplier": 0, "statuses": ["venom"]`) +
		doc("daze", `"damageMultiplier": 0, "statuses": ["dazed"]`) +
		doc("expose", `"damageMultiplier": 0, "statuses": ["exposed"]`) +
		doc("sweep", `"target": "all"`) + doc("mend", `"target": "ally", "heal": 7`) + doc("bite", `"damageMultiplier": 2`)
	statuses = doc("venom", `"rounds": 2, "damagePerRound": 3`) + doc("dazed", `"rounds": 2, "stuns": true`) +
		doc("exposed", `"rounds": 2, "damageTakenMultiplier": 1.5`)
)

func arena(t *testing.T, monsters, lineup string) *player {
	t.Helper()
	return enter(t, world{
		"abilities": abilities, "statuses": statuses, "monsters": monsters,
		"encounters": doc("fight", lineup),
		"items":      doc("salve", `"consumable": {"effects": [{"heal": 6}]}`),
		"settings":   `"heroAbilities": ["bash", "sting", "daze", "expose", "sweep"], "startingItems": [{"item": "salve"}]`,
	}).engage()
}

// Each script is a move a line, and then the summary after that round.
func TestRounds(t *testing.T) {
	const one, two = `"monsters": ["foe"]`, `"monsters": ["foe", "other"]`
	for _, tc := range []struct{ name, monsters, lineup, script string }{
		{"the fight ends the moment the foe falls", foe(`"hp": 20, "attack": 4`), one, `
			attack: 96 | 10 attack
			attack: 96 | victory at field`},
		{"a wind-up is shown, lands, and is halved by defending", foe(`"hp": 99, "attack": 4, "pattern": ["slam"]`), one, `
			attack: 100 | 89 slam
			attack: 80 | 79 wind_up
			attack: 80 | 69 slam
			defend: 70 | 69 wind_up`},
		{"an interrupt costs the foe its round", foe(`"hp": 99, "attack": 4, "pattern": ["slam", "bite"]`), one, `
			attack: 100 | 89 slam
			bash: 100 | 84 bite`},
		{"some wind-ups cannot be interrupted", foe(`"hp": 99, "attack": 4, "pattern": ["quake"]`), one, `
			attack: 100 | 89 quake
			bash: 80 | 84 wind_up`},
		{"a status deals, counts down, and is refreshed and not stacked", foe(`"hp": 99, "attack": 4`), one, `
			sting: 96 | 96 attack
			sting: 92 | 93 attack
			defend: 90 | 90 attack
			defend: 88 | 90 attack`},
		{"a status can win", foe(`"hp": 3, "attack": 4`), one, `sting: 96 | victory at field`},
		{"a status multiplies damage taken", foe(`"hp": 99, "attack": 4`), one, `
			expose: 96 | 99 attack
			attack: 92 | 84 attack
			attack: 88 | 74 attack`},
		{"a stunned foe does not act", foe(`"hp": 99, "attack": 4`), one, `
			daze: 100 | 99 stunned
			attack: 100 | 89 attack`},
		{"a stunned hero neither strikes nor flees", foe(`"hp": 99, "attack": 4, "pattern": ["daze", "bite"]`), one, `
			attack: 100 | 89 bite
			flee: 92 | 89 daze`},
		{"only the deepest phase reached is entered", foe(`"hp": 20, "attack": 4, "phases": [
			{"hpShare": 0.9, "pattern": ["quake"]}, {"hpShare": 0.5, "pattern": ["bite"], "stats": {"attack": 1}}]`), one, `
			attack: 95 | 10 bite
			defend: 90 | 10 bite`},
		{"targets, sweeps and healers", foe(`"hp": 30, "attack": 4`) + doc("other", `"hp": 15, "pattern": ["mend"]`), two, `
			attack 1: 96 | 27 attack | 15 mend
			sweep: 92 | 17 attack | 12 mend
			sweep: 88 | 7 attack | 9 mend
			attack 2: 84 | 7 attack | 0`},
		{"an item takes the round", foe(`"hp": 99, "attack": 10`), one, `
			attack: 90 | 89 attack
			use salve: 86 | 89 attack`},
		{"fleeing takes a parting blow", foe(`"hp": 99, "attack": 40`), one, `flee: 60 | fled at field`},
		{"a hero who does not survive it wakes at the last safe place", foe(`"hp": 99, "attack": 100`), one, `flee: 25 | defeat at camp`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := arena(t, tc.monsters, tc.lineup)
			for line := range strings.Lines(strings.TrimSpace(tc.script)) {
				move, after, _ := strings.Cut(strings.TrimSpace(line), ": ")
				want(t, move, p.do(p.move(move)).summary(), after)
			}
		})
	}
}

func TestIllegalMoves(t *testing.T) {
	p := arena(t, foe(`"hp": 99`), `"monsters": ["foe"], "canFlee": false`)
	p.refused(p.move("use salve"), "NOT_USABLE")
	stale := p.move("bash")
	p.do(stale).refused(stale, "WRONG_ROUND")
	p.refused(p.move("bash"), "ABILITY_COOLDOWN")
	p.refused(p.move("slam"), "ABILITY_NOT_FOUND")
	p.refused(p.move("attack 2"), "INVALID_TARGET")
	p.refused(p.move("flee"), "CANNOT_FLEE")
	p.refused(&pb.StartTravelRequest{RouteId: "path"}, "IN_FIGHT")
	p.refused(&pb.DiscardItemRequest{ItemId: "salve"}, "IN_FIGHT")
	p.do(p.move("defend")).do(p.move("bash"))
}

func TestAFightThatReachesRound200IsAFlight(t *testing.T) {
	p := enter(t, world{"monsters": foe(`"hp": 9, "pattern": ["idle"]`), "abilities": doc("idle", `"target": "self"`)}).engage()
	for range 199 {
		p.do(p.move("defend"))
	}
	want(t, "after round 199", p.summary(), "100 | fled at field")
}

func TestDanger(t *testing.T) {
	for attack, danger := range map[int]pb.Danger{9: pb.Danger_DANGER_TRIVIAL, 10: pb.Danger_DANGER_FAIR, 34: pb.Danger_DANGER_RISKY, 50: pb.Danger_DANGER_DEADLY} {
		want(t, fmt.Sprint("two blows of ", attack), enter(t, world{"monsters": foe(fmt.Sprint(`"hp": 30, "attack": `, attack))}).offer().GetDanger(), danger)
	}
}
