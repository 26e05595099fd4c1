package staff

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// The value of a good in a form begins with its kind.
const itemPrefix, relicPrefix = "item:", "relic:"

// A good is an item or a relic that can be given.
type good struct{ value, name string }

// wares are the goods of a live release, in order of name.
type wares []good

func (p pages) waresOf(r *http.Request, packID string) (goods wares, err error) {
	catalog, err := p.Pack.GetCatalog(r.Context(), &pb.GetCatalogRequest{PackId: packID})
	pack := catalog.GetContent()
	for _, item := range pack.GetRealm().GetItems() {
		goods = append(goods, good{itemPrefix + item.GetId(), item.GetName().GetText()})
	}
	for _, item := range pack.GetOverworld().GetItems() {
		if slot := item.GetSlot(); slot != contentv1.OverworldSlot_OVERWORLD_SLOT_WEAPON && slot != contentv1.OverworldSlot_OVERWORLD_SLOT_ARMOR {
			goods = append(goods, good{itemPrefix + item.GetId(), item.GetName()})
		}
	}
	for _, relic := range pack.GetRun().GetRelics() {
		goods = append(goods, good{relicPrefix + relic.GetId(), relic.GetName().GetText() + " (relic)"})
	}
	slices.SortFunc(goods, func(a, b good) int { return cmp.Compare(a.name, b.name) })
	return goods, err
}

// spell names what the live release has, and gives the ids of the rest.
func (goods wares) spell(b *pb.Bundle) string {
	name := func(prefix, id string) string {
		if i := slices.IndexFunc(goods, func(g good) bool { return g.value == prefix+id }); i >= 0 {
			return goods[i].name
		}
		return id
	}
	var parts []string
	if b.GetCoin() > 0 {
		parts = append(parts, fmt.Sprint(b.GetCoin(), " coin"))
	}
	for _, item := range b.GetItems() {
		parts = append(parts, fmt.Sprint(item.GetQuantity(), " × ", name(itemPrefix, item.GetItemId())))
	}
	for _, id := range b.GetRelicIds() {
		parts = append(parts, name(relicPrefix, id))
	}
	return strings.Join(parts, ", ")
}

// postedGoods gives a count that is no number as -1, for the API to refuse.
func postedGoods(r *http.Request) *pb.Bundle {
	count := func(name, blank string) int32 {
		n, err := strconv.ParseInt(cmp.Or(typedText(r, name), blank), 10, 32)
		if err != nil {
			return -1
		}
		return int32(n)
	}
	bundle := &pb.Bundle{Coin: count("coin", "0")}
	if id, ok := strings.CutPrefix(typedText(r, "good"), itemPrefix); ok {
		bundle.Items = []*pb.BundleItem{{ItemId: id, Quantity: count("quantity", "1")}}
	} else if id, ok := strings.CutPrefix(typedText(r, "good"), relicPrefix); ok {
		bundle.RelicIds = []string{id}
	}
	return bundle
}
