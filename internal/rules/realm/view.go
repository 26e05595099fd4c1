package realm

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

func (g *game) View(t *engine.Turn, view *pb.Character) {
	h := g.hero(t)
	view.Realm = &pb.Hero{Hp: h.GetHp(), Stats: h.stats().view(), Location: h.named(h.place()), Coin: h.GetCoin(), Renown: h.GetRenown()}
	if j := h.GetJourney(); j != nil {
		view.Realm.Journey = &pb.Journey{
			Route:       h.named(h.place().leg(j.GetRoute())),
			Destination: h.named(h.locations[j.GetTo()]),
			StartTime:   timestamp(j.GetStartedAt()),
			ArriveTime:  timestamp(j.GetArrivesAt()),
		}
	}
	if h.GetFight() != nil {
		view.Realm.Fight = h.battle().view()
	}
	for it, n := range h.known(h.GetWaiting()) {
		view.Realm.WaitingLoot = append(view.Realm.WaitingLoot, h.stack(it, n))
	}
	for _, held := range h.GetBuffs() {
		if b := h.buffs[held.GetId()]; b != nil {
			view.Realm.Buffs = append(view.Realm.Buffs, &pb.ActiveBuff{Buff: h.named(b), ExpireTime: timestamp(held.GetAt())})
		}
	}
	view.Realm.Attractions = h.attractionViews()
	if h.GetTalkingTo() != "" {
		view.Realm.Conversation = h.conversationView()
	}
	if at, ok := h.recoveredAt(); ok {
		view.Realm.FullHpTime = timestamp(at)
	}
}

// viewOf makes a view of the turn's hero, or refuses if the pack has no realm.
func viewOf[V any](t *engine.Turn, view func(hero) *V) (*V, error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return nil, err
	}
	return view(g.hero(t)), nil
}

// Map returns the places that the hero has discovered, and their neighbours.
func Map(t *engine.Turn) (*pb.Map, error) { return viewOf(t, hero.mapView) }

// Hunt returns the open offers, rated for the hero as they stand.
func Hunt(t *engine.Turn) (*pb.Hunt, error) { return viewOf(t, hero.huntView) }

// Inventory returns what the hero wears and carries.
func Inventory(t *engine.Turn) (*pb.Inventory, error) { return viewOf(t, hero.inventoryView) }

func (h hero) mapView() *pb.Map {
	view, shown := &pb.Map{}, map[*location]bool{}
	show := func(l *location) {
		if !shown[l] {
			shown[l] = true
			view.Places = append(view.Places, &pb.Place{
				Location:   h.named(l),
				Position:   l.GetPosition(),
				Discovered: h.discovered(l.GetId()),
				Visited:    sorted.Has(h.GetVisited(), l.GetId()),
				QuestGoal:  h.questLeadsTo(l),
			})
		}
	}
	for _, from := range engine.Link(h.locations, slices.Concat(h.GetVisited(), h.GetRumored())) {
		show(from)
		for _, leg := range from.legs {
			show(leg.to)
			road := &pb.Road{
				Route:          h.named(leg),
				FromLocationId: from.GetId(),
				ToLocationId:   leg.to.GetId(),
				Duration:       durationpb.New(time.Duration(leg.millis) * time.Millisecond),
				Available:      from == h.place() && h.may(&pb.StartTravelRequest{RouteId: leg.GetId()}),
				Shut:           !h.holds(leg.GetCondition()),
			}
			if road.GetShut() {
				road.ShutLine = h.turn.Say(leg.GetShutLine())
			}
			road.Shut = road.GetShut() || h.turn.Off(routeSwitch, leg.GetId())
			view.Roads = append(view.Roads, road)
		}
	}
	return view
}

func (h hero) huntView() *pb.Hunt {
	view := &pb.Hunt{Huntable: h.GetJourney() == nil && h.huntable()}
	if h.now < h.GetNextHuntAt() {
		view.ReadyTime = timestamp(h.GetNextHuntAt())
	}
	for _, offer := range h.GetHunt().GetOffers() {
		if e := h.encounters[offer.GetEncounter()]; h.canMeet(e) {
			view.Offers = append(view.Offers, h.offerView(offer, e))
			view.ExpireTime = timestamp(h.GetHunt().GetExpiresAt())
		}
	}
	return view
}

func (h hero) offerView(offer *statev1.Offer, e *encounter) *pb.Offer {
	view := &pb.Offer{Id: offer.GetId(), Encounter: h.named(e), Danger: h.danger(e), CanFlee: e.GetCanFlee(), QuestGoal: h.furthersAQuest(e)}
	var drops []drop
	for _, m := range e.monsters {
		view.Monsters = append(view.Monsters, h.named(m))
		drops = append(drops, m.loot...)
	}
	odds := func(d drop) int64 {
		if h.pityDue(d) {
			return certain
		}
		return min(h.odds(d), certain)
	}
	slices.SortStableFunc(drops, func(a, b drop) int { return cmp.Compare(odds(b), odds(a)) })
	listed := map[*item]bool{}
	for _, d := range drops {
		if !listed[d.item] && odds(d) > 0 && h.holds(d.GetCondition()) {
			listed[d.item] = true
			view.LikelyLoot = append(view.LikelyLoot, &pb.LikelyLoot{Item: h.named(d.item), Chance: float64(odds(d)) / float64(certain)})
		}
	}
	return view
}

func (h hero) inventoryView() *pb.Inventory {
	view := &pb.Inventory{SlotsUsed: h.slotsUsed(), Slots: h.settings.GetInventorySlots()}
	gear := engine.Link(h.items, h.GetWorn())
	for i, it := range gear {
		view.Worn = append(view.Worn, &pb.WornItem{Slot: it.slot(), Item: h.named(it)})
		if it.set != nil && piecesOf(it.set, gear[:i]) == 0 {
			view.Sets = append(view.Sets, &pb.WornSet{Set: h.named(it.set), Pieces: piecesOf(it.set, gear)})
		}
	}
	slices.SortFunc(view.GetWorn(), func(a, b *pb.WornItem) int { return cmp.Compare(a.GetSlot(), b.GetSlot()) })
	bags := map[*contentv1.MaterialCategory]*pb.Bag{}
	for _, category := range h.source.GetMaterialCategories() {
		capacity, best := h.capacity(category)
		bags[category] = &pb.Bag{Category: h.named(category), Capacity: capacity}
		if best != nil {
			bags[category].Item = h.named(best)
		}
		view.Bags = append(view.Bags, bags[category])
	}
	for it, n := range h.known(h.GetCarried()) {
		if bag := bags[it.category]; bag != nil {
			bag.Used += n
			bag.Materials = append(bag.Materials, h.stack(it, n))
			continue
		}
		carried := &pb.CarriedItem{Item: h.named(it), Quantity: n, Usable: h.GetFight() == nil && h.useful(it)}
		if it.GetEquipment() != nil {
			carried.Change = h.gain(it).view()
		}
		view.Items = append(view.Items, carried)
	}
	return view
}

func (h hero) named(d engine.Document) *pb.Named { return h.turn.Named(d) }

func (h hero) stack(it *item, n int32) *pb.ItemStack {
	return &pb.ItemStack{Item: h.named(it), Quantity: n}
}

func timestamp(millis int64) *timestamppb.Timestamp { return timestamppb.New(time.UnixMilli(millis)) }
