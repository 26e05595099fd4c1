package overworld_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/overworld"
)

const (
	inn, shop, well, hole = "x: 0 y: 0 indoors: true ", "x: 2 y: 0 indoors: true ", "x: 4 y: 0 indoors: true ", "x: 6 y: 0 indoors: true "
	copse                 = "x: 2 y: 2 "
	vole, porter, moss    = `"hp": 1, "atk": 0, "def": 0`, `"hp": 2, "atk": 1, "def": 0`, `"hp": 3, "atk": 2, "def": 0`
	// A killer fells the hero with one blow, and a wall and the hero can only scratch each other.
	killer, wall = `"hp": 900, "atk": 900, "def": 0`, `"hp": 51, "atk": 0, "def": 900`
)

// always makes one event all but certain.
func always(event string) []string {
	return []string{`{"kind": "fight", "weight": 1}`, `{"kind": "fight", "weight": 1}, {"weight": 1000000000, "text": "x", ` + event + "}"}
}

func TestPlay(t *testing.T) {
	for _, tc := range []struct {
		name, given string
		changes     []string
		script      string
	}{
		{"moving", "", nil, `
			ResumeOverworld → at=0,1 level=1 hp=20 max=20 atk=10 def=1 gold=100 turns=3
			MoveHero steps: 'Ex' → INVALID_REQUEST at=0,1
			MoveHero heading: 'up' → INVALID_REQUEST
			MoveHero steps: 'WE' → at=0,1
			MoveHero steps: 'eeeeeeeee' → at=8,1
			MoveHero heading: ' West ' → at=7,1
			MoveHero heading: 's' distance: -3 → at=7,1
			MoveHero heading: 's' distance: 99 → at=7,4
			MoveHero steps: 'NNNNWWW' → at=6,0dungeon
			MoveHero steps: 'S' → INDOORS
			LeaveBuilding → at=6,0 turns=3
			DescendRung → NOT_ON_MENU`},
		{"a fight event stops a move and leaves no state", "", nil, `
			MoveHero steps: 'SSS' → at=0,3
			MoveHero steps: 'S' → at=0,4
			MoveHero steps: 'SSS' → at=0,7 turns=3`},
		{"one event a move", "", always(`"kind": "gold", "min": 7, "max": 7`), `MoveHero steps: 'SSSS' → at=0,5 gold=107`},
		{"a trap never kills", "", always(`"kind": "trap", "min": 500, "max": 500`), `MoveHero steps: 'SS' → hp=1`},
		{"a spring never overfills", "hp: 15", always(`"kind": "heal", "min": 9, "max": 9`), `MoveHero steps: 'SS' → hp=20`},
		{"turns and days", copse, nil, `
			FightFoe → turns=2 gold=103 xp=4
			FleeFoe → turns=1 at=2,2
			FightFoe → turns=0
			FightFoe → NO_TURNS
			+22h → asleep=false
			+1h → asleep=true turns=0
			MoveHero steps: 'E' → asleep=true
			FightFoe → NO_FOE asleep=false turns=3
			MoveHero steps: 'W'
			FightFoe → level=2 max=25 hp=25 atk=12 def=2 news=level_up
			-24h
			ResumeOverworld → turns=2`},
		{"one award gives many levels and one notice", copse, []string{`"xp": 4`, `"xp": 99999999999999999999`}, `
			FightFoe → level=14142 xp=1000000000 news=level_up
			FightFoe → level=14142 xp=1000000000 news=`},
		{"a rare drops its item, if there is a slot", copse + `satchel {id: "tea" count: 1}`,
			[]string{`"gold": 3`, `"gold": 3, "rare": true`, `"ore_forest_chance": 0`, `"ore_forest_chance": 1`}, `
			FightFoe → satchel=tea×1,flint×1 news=rare_kill`},
		{"a death-save and then a death", copse + `xp: 5 satchel {id: "tea" count: 1} satchel {id: "broth" count: 1}`, []string{vole, killer}, `
			FightFoe → at=2,2 hp=12 satchel=tea×1 news=
			FightFoe → at=2,2 hp=5 satchel=
			FightFoe → at=0,1 hp=1 gold=100 xp=5 news=defeat`},
		{"a potion that heals nothing still leaves 1 HP", copse + `satchel {id: "tea" count: 1}`, []string{vole, killer, `"heal": 5`, `"heal": 0`}, `FightFoe → at=2,2 hp=1`},
		{"a stalemate", copse + "level: 20 hp: 115", []string{vole, wall}, `FightFoe → hp=65 gold=100 xp=0 turns=2`},
		{"quaffing", `hp: 2 satchel {id: "tea" count: 2} satchel {id: "broth" count: 1}`, nil, `
			QuaffPotion → hp=14 satchel=tea×2
			QuaffPotion → hp=19
			QuaffPotion → hp=20 satchel=
			QuaffPotion → ITEM_NOT_FOUND`},
		{"the inn", inn + "hp: 3 turns: 0 gold: 12", nil, `
			TakeRest → hp=20 gold=7 turns=3
			DepositGold amount: 8 → NOT_ENOUGH_GOLD
			DepositGold amount: 7 → gold=0 vault=7
			TakeRest → NOT_ENOUGH_GOLD
			WithdrawGold amount: 8 → NOT_ENOUGH_GOLD
			WithdrawGold amount: 5 → gold=5 vault=2
			GambleGold amount: 6 → NOT_ENOUGH_GOLD
			TakeRest → gold=0 turns=3
			HealWounds → NOT_ON_MENU
			FightFoe → INDOORS`},
		{"the dice's limits", inn, nil, `
			GambleGold amount: 1
			GambleGold amount: 1
			GambleGold amount: 1 → DAILY_LIMIT
			+24h
			GambleGold amount: 31 → BET_TOO_HIGH asleep=true
			GambleGold amount: 30 → asleep=false`},
		{"the healer", well + "hp: 10 gold: 7", nil, `
			HealWounds → hp=13 gold=1
			HealWounds → NOT_ENOUGH_GOLD`},
		{"a free healer", well + "hp: 10 gold: 0", []string{`"heal_cost_per_hp": 2`, `"heal_cost_per_hp": 0`}, `
			HealWounds → hp=20
			HealWounds → FULL_HEALTH`},
		{"the shop", shop + `gold: 200 satchel {id: "flint" count: 4}`, nil, `
			BuyWare item_id: 'stick' → NOT_FOR_SALE
			BuyWare item_id: 'moon' → NOT_FOR_SALE
			SellWeapon → NOT_FOR_SALE
			BuyWare item_id: 'tea' → gold=198 satchel=flint×4,tea×1
			BuyWare item_id: 'broth' → NO_ROOM gold=198
			BuyWare item_id: 'tea' → satchel=flint×4,tea×2
			ForgeGear slot: 'Armour' → def=2 gold=186
			BuyWare item_id: 'mail' → def=3 gold=156
			BuyWare item_id: 'spear' → atk=13 gold=135
			ForgeGear slot: 'weapon' → atk=14 gold=125
			ForgeGear slot: 'weapon' → atk=15 gold=105 satchel=tea×2
			ForgeGear slot: 'weapon' → FULLY_FORGED
			ForgeGear slot: 'armor' → NOT_ENOUGH_ORE gold=105
			SellWeapon → atk=10 gold=115`},
		{"a material that is sold is delivered", shop, []string{`"material", "price": 0`, `"material", "price": 4`}, `BuyWare item_id: 'flint' → gold=96 satchel=flint×1`},
		{"nobody is trapped", well, []string{`["heal", "leave"]`, `[]`}, `LeaveBuilding → at=4,0`},
		{"the dungeon and the legacy reset", hole + `vault: 40 weapon {item: "spear" plus: 1}`, []string{`"dungeon_tiers": [2]`, `"dungeon_tiers": [2, 2, 2]`, `"daily_turns": 3`, `"daily_turns": 5`}, `
			ChallengeBoss → LEVEL_TOO_LOW
			DescendRung → depth=1 gold=109 satchel=flint×2 at=6,0dungeon
			DescendRung → depth=2 level=2
			ChallengeBoss → RUNGS_REMAIN
			DescendRung → depth=3
			DescendRung → NO_RUNG_LEFT turns=2
			ChallengeBoss → wins=1 at=0,1 level=1 xp=0 gold=100 vault=40 atk=10 depth=0 satchel= turns=1 news=wyrm_win`},
		{"losing to the boss", hole + `level: 2 depth: 1 satchel {id: "tea" count: 1}`, []string{moss, killer}, `
			ChallengeBoss → at=6,0dungeon hp=5 news=wyrm_flee
			ChallengeBoss → at=0,1 hp=1 depth=1 news=wyrm_lose`},
		{"losing on a rung", hole, []string{porter, killer}, `DescendRung → at=0,1 depth=0 news=defeat`},
		{"gifts", "hp: 16", nil, `
			BestowGift reason: ' ' gold: 1 → INVALID_REQUEST
			BestowGift reason: 'luck' gold: 18 heal: 99 → DAILY_LIMIT hp=16
			BestowGift reason: 'luck' gold: 17 heal: 99 → gold=117 hp=20 news=bestow
			BestowGift reason: 'luck' heal: 5 → EMPTY_GIFT
			BestowGift reason: 'luck' gold: 1 → DAILY_LIMIT
			+24h
			BestowGift reason: 'luck' gold: 25 → gold=142 asleep=false`},
	} {
		t.Run(tc.name, func(t *testing.T) { play(t, newHero(t, content(t, tc.changes...), "Ada", tc.given), tc.script) })
	}
}

func TestOtherHeroes(t *testing.T) {
	const ambush = "AmbushPlayer target: 'Bo' → "
	for _, tc := range []struct {
		name, ada, bo string
		changes       []string
		script        string
	}{
		{"a robbery", "", inn + `hp: 2 gold: 43 vault: 9 satchel {id: "tea" count: 1}`, nil, ambush + `TARGET_AWAKE
			+24h
			` + ambush + `gold=110 xp=0 turns=2 news=ambush,ambushed their.gold=33 their.vault=9 their.hp=1 their.at=0,1 their.satchel=tea×1 their.asleep=true
			` + ambush + "TARGET_DOWN"},
		{"a failed one", copse + "hp: 1", "day: 1", nil, ambush + "at=0,1 news=ambush_shame their.hp=20\n" + ambush + "ALREADY_AMBUSHED\n+24h\n" + ambush + "turns=2"},
		{"a stalemate", "level: 20 hp: 115", "day: 1 level: 20 hp: 115", []string{`"atk": 2, "def": 1}`, `"atk": 0, "def": 9}`}, ambush + "hp=65 news=ambush_flee their.hp=115"},
		{"too young", "level: 2", "day: 1", []string{`"ambush_min_level": 1`, `"ambush_min_level": 2`}, ambush + "LEVEL_TOO_LOW"},
		{"too far apart", "", "level: 4", nil, "+24h\n" + ambush + "LEVEL_GAP asleep=true"},
		{"too tired", "turns: 0", "day: 1", nil, ambush + "NO_TURNS"},
		{"indoors", inn, "day: 1", nil, ambush + "INDOORS"},
		{"notes", inn, "", nil, `
			PostNote recipient: 'Bo' text: '🌲' → INVALID_REQUEST
			PostNote recipient: 'Bo' text: '` + strings.Repeat("é", 121) + `' → INVALID_REQUEST
			PostNote recipient: 'Bo' text: ' ` + strings.Repeat("é", 120) + ` ' → news=post
			PostNote recipient: 'Bo' text: 'again'
			PostNote recipient: 'Bo' text: 'and again' → DAILY_LIMIT`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := content(t, tc.changes...)
			ada := newHero(t, c, "Ada", tc.ada)
			ada.Other = newHero(t, c, "Bo", tc.bo)
			play(t, ada, tc.script)
		})
	}
}

func TestOdds(t *testing.T) {
	const trials = 4000
	c := content(t, vole, killer)
	counts := map[string]int{}
	for seed := range uint64(trials) {
		runner, gambler := newHero(t, c, "Ada", copse), newHero(t, c, "Bo", inn)
		runner.Seed, gambler.Seed = seed, seed
		play(t, runner, "FleeFoe → at=2,2")
		play(t, gambler, "GambleGold amount: 25")
		counts[fmt.Sprint("hp ", status(runner)["hp"])]++
		counts[fmt.Sprint("gold ", status(gambler)["gold"], status(gambler)["news"])]++
	}
	for outcome, share := range map[string]float64{"hp 20": 0.6, "hp 1": 0.4, "gold 125gamble": 575.0 / 1296, "gold 100": 146.0 / 1296, "gold 75": 575.0 / 1296} {
		if got := float64(counts[outcome]) / trials; got < share-0.025 || got > share+0.025 {
			t.Errorf("%s has a share of %.3f, want about %.3f", outcome, got, share)
		}
	}
}

func TestLevelsAgreeWithCountingThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		base, xp := 1+rng.IntN(200), rng.IntN(1<<rng.IntN(29))
		level := 1
		for base*(level+1)*level/2 <= xp {
			level++
		}
		c := content(t, `"xp_base": 10`, fmt.Sprint(`"xp_base": `, base), `"xp": 4`, fmt.Sprint(`"xp": `, xp))
		play(t, newHero(t, c, "Ada", copse), fmt.Sprint("FightFoe → level=", level))
	}
}

func TestANewReleaseNeverStrandsAHero(t *testing.T) {
	turn := newHero(t, content(t), "Ada", `x: 5 y: 7 weapon {item: "spear" plus: 1} satchel {id: "tea" count: 2}`)
	before := turn.Content
	turn.Adopt(content(t, `".......~..",`, `"....~~~~..",`, `".......~.."`+"\n", `"....~..~.."`, `"id": "spear"`, `"id": "pike"`, `"id": "tea"`, `"id": "ale"`, `"start_hp": 20`, `"start_hp": 9`))
	play(t, turn, "ResumeOverworld → at=0,1 hp=9 atk=11 satchel=")
	turn.Adopt(before)
	play(t, turn, "ResumeOverworld → atk=14 satchel=tea×2")
}

func TestLook(t *testing.T) {
	others := []*pb.Standing{{Name: "Bo", X: 3, Y: 1}, {Name: "Cy", X: 2, Indoors: true}, {Name: "Ada", X: 5, Y: 1}}
	seen, _ := overworld.Look(newHero(t, content(t), "Ada", ""), others)
	want := []string{"⌂,$.✚'∩,'.", "@.,☻.,'.,'", ",'.,'.,'.,", "↑↑'.,'.,'.", "↑↑,'.,'.,'", "↑↑.,'.,≋≈≋", ".,'.,'.≈'.", "'.,'.,'≋,'"}
	if got := seen.GetSurroundings().GetRows(); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	seen, _ = overworld.Look(newHero(t, content(t), "Ada", shop), others)
	if menu := seen.GetMenu(); len(menu.GetStock()) != 4 || len(menu.GetForge()) != 2 || menu.SellPrice != nil {
		t.Errorf("the shop's menu is %v", menu)
	}
}
