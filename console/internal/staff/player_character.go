package staff

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	grantsAtOnce = 10
	// The value of a good in a form begins with its kind.
	itemPrefix, relicPrefix = "item:", "relic:"
)

func characterPath(id string) string { return playersPath + "/characters/" + url.PathEscape(id) }

// A casefile is a character's page.
type casefile struct {
	dossier
	character *pb.PlayerCharacter
	timeline  []*pb.TimelineEntry
	grants    *pb.ListGrantsResponse
	goods     []good
}

// A good is an item or a relic that can be given.
type good struct{ value, name string }

func (p pages) character(w http.ResponseWriter, r *http.Request, ws *workspace) (err error) {
	ctx, id, v := r.Context(), pathID(r, "character"), casefile{}
	if v.dossier, err = p.loadDossier(r, &pb.GetPlayerRequest{Player: &pb.GetPlayerRequest_CharacterId{CharacterId: id}, PageSize: 1}); err != nil {
		return err
	}
	if v.character, v.pager = characterOf(v.GetPlayer(), id), pagerOf(r); v.character == nil {
		return errNoSuchPage // It was deleted just now.
	}
	timeline, err := p.Admin.ListTimeline(ctx, &pb.ListTimelineRequest{CharacterId: id, PageSize: pageSize, PageToken: v.pager.token()})
	if err != nil {
		return err
	}
	v.timeline, v.pager.next = timeline.GetEntries(), timeline.GetNextPageToken()
	if v.grants, err = p.Grant.ListGrants(ctx, &pb.ListGrantsRequest{CharacterId: id, PageSize: grantsAtOnce, PageToken: r.FormValue("grants")}); err != nil {
		return err
	}
	catalog, err := p.Pack.GetCatalog(ctx, &pb.GetCatalogRequest{PackId: v.character.GetPackId()})
	if err != nil {
		return err
	}
	v.goods = goodsOf(catalog.GetContent())
	return p.show(w, r, ws, http.StatusOK, characterPage(ws, v))
}

func (p pages) characterScreen(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	id := r.PathValue("character")
	p.stills.Show(w, r, characterPath(id)+"/screen", id, web.Present)
	return nil
}

// goodsOf is in order of name.
func goodsOf(pack *contentv1.Pack) (goods []good) {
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
	return goods
}

// spell names what the live release has, and gives the ids of the rest.
func (v casefile) spell(b *pb.Bundle) string {
	name := func(prefix, id string) string {
		if i := slices.IndexFunc(v.goods, func(g good) bool { return g.value == prefix+id }); i >= 0 {
			return v.goods[i].name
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

func (v casefile) action(name string) string { return characterPath(v.character.GetId()) + "/" + name }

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

func (p pages) adjustCharacter(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	req := &pb.AdjustCharacterRequest{
		CharacterId: pathID(r, "character"), Bundle: postedGoods(r), Take: r.PostFormValue("do") == "take",
		Reason: typedText(r, "reason"), Message: typedText(r, "message"), RequestId: web.RequestID(r),
	}
	reply, err := p.Admin.AdjustCharacter(r.Context(), req)
	outcome := "Given."
	switch {
	case reply.GetShortfall() != nil:
		outcome = "Taken, as far as they had it. The timeline says what was lacking."
	case req.GetTake():
		outcome = "Taken."
	case reply.GetWaiting():
		outcome = "Given. It waits in their inbox."
	}
	return answer(w, r, characterPath(req.GetCharacterId()), outcome, err)
}

func (p pages) renameCharacter(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	id := pathID(r, "character")
	reply, err := p.Admin.RenameCharacter(r.Context(), &pb.RenameCharacterRequest{CharacterId: id, Name: typedText(r, "name"), Reason: typedText(r, "reason"), RequestId: web.RequestID(r)})
	return answer(w, r, characterPath(id), "Renamed to "+reply.GetName()+".", err)
}

func (p pages) freeCharacter(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	id := pathID(r, "character")
	_, err := p.Admin.FreeCharacter(r.Context(), &pb.FreeCharacterRequest{CharacterId: id, Reason: typedText(r, "reason"), RequestId: web.RequestID(r)})
	return answer(w, r, characterPath(id), "Freed. What it was in the midst of is called off, with no penalty.", err)
}

func (p pages) reverseGrant(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	_, err := p.Grant.ReverseGrant(r.Context(), &pb.ReverseGrantRequest{OrderId: typedText(r, "order"), Note: typedText(r, "reason")})
	return answer(w, r, characterPath(r.PathValue("character")), "The grant is reversed.", err)
}
