package realm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/realm"
)

func TestAJourneyEndsOnTimeAndHidesItsAmbush(t *testing.T) {
	p := enter(t, world{"routes": doc("path", `"from": "camp", "to": "field", "durationSeconds": 10, "oneWay": true,
		"ambushChance": 1, "ambushes": [{"encounter": "fight"}]`)})
	p.do(&pb.StartTravelRequest{RouteId: "path"})
	if seen := fmt.Sprint(p.hero(), p.Events); strings.Contains(seen, "fight") {
		t.Errorf("the ambush shows in %s", seen)
	}
	p.wait(10*time.Second-time.Millisecond).refused(&pb.StartHuntRequest{}, "TRAVELING")
	want(t, "ambushed on arrival", p.wait(time.Millisecond).hero().GetFight().GetAmbush(), true)
	want(t, "events of a second look", len(p.wait(time.Hour).Events), 0)
	p.do(p.move("flee")).refused(&pb.StartTravelRequest{RouteId: "path"}, "ROUTE_NOT_FOUND")
}

func TestTheMapShowsNoFurtherThanTheNeighbours(t *testing.T) {
	p := enter(t, world{
		"locations": plain["locations"] + `, {"id": "cave", "name": "Cave"}`,
		"routes":    plain["routes"] + "," + doc("climb", `"from": "field", "to": "cave", "durationSeconds": 1`),
	})
	places := func() int {
		view, _ := realm.Map(p.Turn)
		return len(view.GetPlaces())
	}
	want(t, "at the start", places(), 2)
	p.do(&pb.StartTravelRequest{RouteId: "path"}).wait(time.Minute)
	want(t, "one road on", places(), 3)
}

func TestAnOfferMustBeFreshUnusedAndMadeHere(t *testing.T) {
	for name, spoil := range map[string]func(*player, *pb.StartFightRequest){
		"expired":  func(p *player, _ *pb.StartFightRequest) { p.wait(300 * time.Second) },
		"replaced": func(p *player, _ *pb.StartFightRequest) { p.offer() },
		"used":     func(p *player, take *pb.StartFightRequest) { p.do(take).do(p.move("flee")) },
		"left": func(p *player, _ *pb.StartFightRequest) {
			p.do(&pb.StartTravelRequest{RouteId: "path"}).wait(time.Minute)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := enter(t, nil)
			take := &pb.StartFightRequest{OfferId: p.offer().GetId()}
			p.refused(&pb.StartHuntRequest{}, "HUNT_COOLDOWN")
			spoil(p, take)
			p.refused(take, "OFFER_NOT_FOUND")
		})
	}
	once := enter(t, world{"encounters": doc("fight", `"monsters": ["foe"], "once": true`)}).win()
	once.wait(time.Minute).refused(&pb.StartHuntRequest{}, "NOTHING_TO_HUNT")
}

func TestRegenerationDoesNotDependOnLookingOrOnTheClockSteppingBack(t *testing.T) {
	w := world{"monsters": foe(`"hp": 99, "attack": 90`), "settings": `"regenerationPerMinute": 7.3`}
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		p := enter(t, w).engage()
		want(t, "HP after an hour in a fight", p.do(p.move("attack")).wait(time.Hour).hero().GetHp(), 10)
		p = enter(t, w).engage()
		start, latest := p.do(p.move("flee")).Now, p.Now
		for range 100 {
			if p.wait(time.Duration(rng.IntN(9000)-3000) * time.Millisecond); p.Now.After(latest) {
				latest = p.Now
			}
			want(t, "HP", p.hero().GetHp(), 10+int32(latest.Sub(start).Milliseconds()*73/600_000))
		}
	}
}

var goods = doc("sword", `"equipment": {"slot": "weapon", "stats": {"weaponDamage": 5}}`) +
	doc("axe", `"equipment": {"slot": "weapon", "stats": {"weaponDamage": 8, "maxHp": -10}}`) +
	doc("ore", `"material": {"category": "stone"}`)

func hoard(entries, settings string) world {
	return world{
		"items": goods, "material_categories": doc("stone", `"capacity": 8`), "settings": settings,
		"monsters": foe(`"hp": 5, "attack": 200, "lootTable": "hoard"`), "loot_tables": doc("hoard", `"entries": [`+entries+"]"),
	}
}

func TestWhatDoesNotFitWaitsUntilTheHeroLeaves(t *testing.T) {
	p := enter(t, hoard(`{"item": "axe"}, {"item": "ore", "quantity": [5, 5]}`, `"inventorySlots": 1`)).win().win()
	want(t, "after two wins", p.holds(), "axe×1 ore×8 (axe×1) (ore×2)")
	p.refused(&pb.ClaimLootRequest{}, "NO_ROOM")
	p.do(&pb.EquipItemRequest{ItemId: "axe"}).do(&pb.ClaimLootRequest{})
	want(t, "after making room", p.holds(), "[axe] axe×1 ore×8 (ore×2)")
	p.refused(&pb.UnequipItemRequest{ItemId: "axe"}, "NO_ROOM")
	p.refused(&pb.EquipItemRequest{ItemId: "ore"}, "NOT_EQUIPMENT")
	p.do(&pb.StartTravelRequest{RouteId: "path"})
	want(t, "told of the loss", p.Events[1].GetLootLeft().GetLost(), true)
	p.wait(time.Minute).engage()
	want(t, "after a defeat", p.do(p.move("flee")).holds(), "[axe] axe×1 ore×6")
}

func TestPityAndTheDropMultiplier(t *testing.T) {
	p := enter(t, hoard(`{"item": "ore", "chance": 0, "pity": 3}`, ""))
	for i, holds := range []string{"", "", "ore×1", "ore×1", "ore×1", "ore×2"} {
		want(t, fmt.Sprint("kill ", i+1), p.win().holds(), holds)
	}
	want(t, "double drops", enter(t, hoard(`{"item": "ore"}`, `"dropMultiplier": 2`)).win().holds(), "ore×2")
}

func TestEquipmentShowsAndMakesItsChange(t *testing.T) {
	p := enter(t, hoard("", `"startingItems": [{"item": "sword"}, {"item": "axe"}]`))
	inventory, _ := realm.Inventory(p.Turn)
	change := inventory.GetItems()[0].GetChange()
	want(t, "the change shown", fmt.Sprint(change.GetWeaponDamage(), change.GetMaxHp()), "3 -10")
	hero := p.do(&pb.EquipItemRequest{ItemId: "axe"}).hero()
	want(t, "the change made", fmt.Sprint(hero.GetStats().GetWeaponDamage(), hero.GetHp(), " ", p.holds()), "8 90 [axe] sword×1")
}

func TestRemovedContentLiesDormantAndComesBack(t *testing.T) {
	p := enter(t, hoard(`{"item": "ore"}`, `"startingItems": [{"item": "sword"}]`)).win()
	before := p.Content
	p.Adopt(compile(t, world{"locations": `{"id": "camp", "name": "Camp"}`, "routes": ""}.source()))
	want(t, "without them", fmt.Sprint(p.hero().GetLocation().GetId(), " ", p.hero().GetStats().GetWeaponDamage(), p.holds()), "camp 0")
	p.Adopt(before)
	want(t, "with them again", p.holds(), "[sword] ore×1")
}
