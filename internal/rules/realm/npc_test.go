package realm_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/realm"
)

// heard lists what was said in the last turn, and then the choices, as "Hello. | ask -spent-".
func (p *player) heard() string {
	var parts []string
	for _, event := range p.Events {
		if said := event.GetSaid(); said != nil {
			parts = append(parts, said.GetText())
		}
	}
	parts = append(parts, "|")
	for _, choice := range p.hero().GetConversation().GetChoices() {
		if parts = append(parts, choice.GetId()); choice.GetSpent() {
			parts[len(parts)-1] = "-" + choice.GetId() + "-"
		}
	}
	return strings.Join(parts, " ")
}

func (p *player) pick(id string) *player { return p.do(&pb.PickChoiceRequest{ChoiceId: id}) }

func (p *player) home() *player {
	return p.do(&pb.StartTravelRequest{RouteId: "path"}).wait(10 * time.Second)
}

var greet = &pb.TalkRequest{NpcId: "keeper"}

func TestADialogueRemembersWhatWasPicked(t *testing.T) {
	p := enter(t, world{"flags": `{"id": "asked"}`, "items": doc("key", `"questItem": {}`), "npcs": keeper(`, "dialogue": "chat"`), "dialogs": `{"id": "chat", "nodes": [
		{"id": "hello", "lines": [{"text": "Hello."}], "choices": [
			{"id": "ask", "text": "Ask", "once": true, "steps": [{"say": {"text": "Here."}}, {"setFlag": "asked"}, {"give": {"item": "key"}}]},
			{"id": "show", "text": "Show", "steps": [{"requireItem": {"item": "key"}}, {"gotoNode": "last"}, {"takeAway": {"item": "key"}}]},
			{"id": "more", "text": "More", "show": {"flag": "asked"}, "steps": [
				{"if": {"condition": {"hasItem": {"item": "key"}}, "then": [{"say": {"text": "Keep it."}}], "else": [{"endDialog": true}]}}]}]},
		{"id": "last", "lines": [{"text": "Farewell."}]}]}`})
	p.refused(&pb.PickChoiceRequest{ChoiceId: "ask"}, "NOT_IN_DIALOGUE")
	want(t, "opening", p.do(greet).heard(), "Hello. | ask show")
	p.refused(&pb.PickChoiceRequest{ChoiceId: "more"}, "CHOICE_NOT_FOUND")
	want(t, "without the key", p.pick("show").Events[1].GetItemLacked().GetItemId(), "key")
	want(t, "asked", p.pick("ask").heard(), "Here. | -ask- show more")
	p.refused(&pb.PickChoiceRequest{ChoiceId: "ask"}, "CHOICE_SPENT")
	p.refused(&pb.DiscardItemRequest{ItemId: "key"}, "CANNOT_GIVE_UP")
	want(t, "a branch", p.pick("more").heard(), "Keep it. | -ask- show more")
	want(t, "a node with no choices closes", p.pick("show").heard(), "Farewell. |")
	want(t, "steps after gotoNode ran", p.holds(), "")
	want(t, "the other branch", p.do(greet).pick("more").heard(), "|")
	want(t, "leaving closes it", p.do(greet).do(&pb.StartTravelRequest{RouteId: "path"}).heard(), "|")
	p.wait(time.Minute).refused(greet, "NPC_NOT_FOUND")
}

func TestAnNPCWithNoDialogueTakesLinesInTurn(t *testing.T) {
	p := enter(t, world{"npcs": keeper(`, "lines": ["One.", "Two."]`)})
	want(t, "three greetings", p.do(greet).heard()+p.do(greet).heard()+p.do(greet).heard(), "One. |Two. |One. |")
	p.refused(&pb.BuyHealingRequest{NpcId: "keeper"}, "NOT_OFFERED")
	p.refused(&pb.BuyItemRequest{NpcId: "keeper", OfferId: "x"}, "NOT_OFFERED")
}

func TestAPurchaseIsMadeWholeOrNotAtAll(t *testing.T) {
	p := enter(t, market(`{"id": "ore", "item": "ore", "quantity": 2}, {"id": "bar", "item": "bar", "coin": 6, "materials": [{"item": "ore", "quantity": 3}], "limit": 1},
		{"id": "fine", "item": "bar", "condition": {"renown": "known"}}`, `, "exchange": [{"item": "ore", "renown": 5}]`).with(world{
		"settings": `"startingCoin": 60, "priceMultiplier": 0.5, "renownRanks": [{"id": "known", "name": "Known", "threshold": 10}]`}))
	buy := func(id string, n int32) *pb.BuyItemRequest {
		return &pb.BuyItemRequest{NpcId: "keeper", OfferId: id, Purchases: n}
	}
	p.refused(buy("ore", 1_000_000), "NOT_ENOUGH_COIN")
	p.refused(buy("ore", 6), "NO_ROOM")
	p.refused(buy("bar", 1), "ITEM_NOT_FOUND")
	p.refused(buy("fine", 1), "OFFER_LOCKED")
	seen, _ := realm.NPC(p.Turn, "keeper")
	want(t, "why it is locked", seen.GetShop().GetOffers()[2].GetNeededRank().GetName(), "Known")
	want(t, "a full bag pays for what takes its place", p.do(buy("ore", 5)).do(buy("bar", 1)).holds(), "ore×7 bar×1")
	want(t, "coin", p.hero().GetCoin(), 60-40-3)
	p.refused(buy("bar", 1), "SOLD_OUT")
	want(t, "sold at a quarter of half", p.do(&pb.SellItemRequest{NpcId: "keeper", ItemId: "bar"}).hero().GetCoin(), 17+5)
	p.do(&pb.ExchangeMaterialsRequest{NpcId: "keeper", ItemId: "ore", Lots: 2})
	want(t, "the rank earned", p.Events[1].GetRenownChanged().GetRankId(), "known")
	want(t, "the rank opens the offer", p.do(buy("fine", 1)).holds(), "ore×5 bar×1")
}

func TestAnExchangePaysReputationThatOpensARoute(t *testing.T) {
	p := enter(t, market("", `, "region": "vale", "healer": {"coinPerHp": 0.5}, "exchange": [{"item": "ore", "quantity": 2, "coin": 3, "reputation": 5}]`).with(world{
		"settings":  `"reputationMultiplier": 2, "regenerationPerMinute": 0`,
		"monsters":  foe(`"hp": 20, "attack": 8, "lootTable": "drops"`),
		"regions":   doc("vale", `"ranks": [{"id": "friend", "name": "Friend", "threshold": 20}]`),
		"locations": plain["locations"] + `, {"id": "keep", "name": "Keep"}`,
		"routes": plain["routes"] + "," + doc("gate", `"from": "camp", "to": "keep", "durationSeconds": 1, "shutLine": "Friends only.",
			"condition": {"reputation": {"region": "vale", "rank": "friend"}}`),
	})).win().home()
	gate, heal := &pb.StartTravelRequest{RouteId: "gate"}, &pb.BuyHealingRequest{NpcId: "keeper"}
	p.refused(gate, "ROUTE_SHUT")
	view, _ := realm.Map(p.Turn)
	want(t, "the map's word", view.GetRoads()[1].GetShutLine(), "Friends only.")
	p.refused(heal, "NOT_ENOUGH_COIN")
	p.refused(&pb.ExchangeMaterialsRequest{NpcId: "keeper", ItemId: "ore", Lots: 3}, "ITEM_NOT_FOUND")
	p.do(&pb.ExchangeMaterialsRequest{NpcId: "keeper", ItemId: "ore", Lots: 2}).do(heal)
	want(t, "HP and coin", fmt.Sprint(p.hero().GetHp(), p.hero().GetCoin()), "100 2")
	p.refused(heal, "NOT_HURT")
	p.do(gate)
}

func TestSetsBagsAndBuffsChangeWhatAHeroIs(t *testing.T) {
	p := enter(t, market("", "").with(world{
		"abilities": doc("smite", `"damageMultiplier": 2`),
		"item_sets": doc("pair", `"bonuses": [{"pieces": 1, "stats": {"armor": 1}}, {"pieces": 2, "stats": {"armor": 10}, "ability": "smite"}]`),
		"buffs":     doc("vigour", `"durationSeconds": 60, "stats": {"maxHp": 50}`),
		"items": market("", "")["items"] + doc("cap", `"equipment": {"slot": "head", "set": "pair"}`) + doc("boots", `"equipment": {"slot": "feet", "set": "pair"}`) +
			doc("sack", `"bag": {"category": "stone", "capacity": 30}`) + doc("brew", `"stackSize": 5, "consumable": {"effects": [{"buff": "vigour"}]}`),
		"settings": `"inventorySlots": 2, "regenerationPerMinute": 30, "startingItems": [{"item": "ore", "quantity": 30}, {"item": "sack"}, {"item": "cap"}, {"item": "boots"}, {"item": "brew", "quantity": 2}]`,
	}))
	want(t, "the start", p.holds(), "[cap] [boots] sack×1 brew×2 ore×30")
	want(t, "both bonuses", p.hero().GetStats().GetArmor(), 11)
	inventory, _ := realm.Inventory(p.do(&pb.UnequipItemRequest{ItemId: "cap"}).Turn)
	want(t, "the comparison counts the set", inventory.GetItems()[2].GetChange().GetArmor(), 10)

	brew := &pb.UseItemRequest{ItemId: "brew"}
	want(t, "HP regained under the buff", p.do(brew).wait(40*time.Second).hero().GetHp(), 120)
	due, _ := p.Due()
	want(t, "when it ends", due.Sub(p.Now), 20*time.Second)
	want(t, "HP once it has", p.wait(time.Hour).hero().GetHp(), 100)
	p.do(&pb.EquipItemRequest{ItemId: "cap"}).do(brew).engage()
	want(t, "a fight holds it", p.wait(time.Hour).hero().GetStats().GetMaxHp(), 150)
	want(t, "until it ends", len(p.do(p.move("smite")).hero().GetBuffs()), 0)
}

func TestAFirstVisitHappensOnceAndAtTheArrival(t *testing.T) {
	p := enter(t, world{
		"buffs": doc("awe", `"durationSeconds": 60`),
		"locations": `{"id": "camp", "name": "Camp"}, {"id": "cave", "name": "Cave"}, {"id": "pit", "name": "Pit", "onFirstVisit": [{"coin": 1}]},
			{"id": "field", "name": "Field", "encounters": [{"encounter": "fight"}], "onFirstVisit": [{"coin": 5}, {"buff": "awe"}, {"discover": "pit"}]}`,
		"routes": plain["routes"] + "," + doc("a", `"from": "field", "to": "cave", "durationSeconds": 1`) + doc("b", `"from": "cave", "to": "pit", "durationSeconds": 0`),
	})
	p.do(&pb.StartTravelRequest{RouteId: "path"}).wait(70 * time.Second)
	want(t, "buffs for one who looks late", len(p.hero().GetBuffs()), 0)
	view, _ := realm.Map(p.Turn)
	pit := view.GetPlaces()[3]
	want(t, "a place told of", fmt.Sprint(pit.GetLocation().GetId(), " ", pit.GetDiscovered(), pit.GetVisited()), "pit true false")
	p.home().home().do(&pb.StartTravelRequest{RouteId: "a"}).wait(time.Second).do(&pb.StartTravelRequest{RouteId: "b"})
	want(t, "coin", p.hero().GetCoin(), 6)
}

func TestADropForAHeroWhoHasNoneComesOnce(t *testing.T) {
	p := enter(t, world{
		"items":       doc("key", `"questItem": {}`),
		"loot_tables": `{"id": "drops", "entries": [{"item": "key", "condition": {"not": {"hasItem": {"item": "key"}}}}]}`,
		"monsters":    foe(`"hp": 10, "lootTable": "drops"`),
		"encounters":  doc("fight", `"monsters": ["foe", "foe"]`),
	})
	want(t, "two fights with two monsters", p.win().win().holds(), "key×1")
}
