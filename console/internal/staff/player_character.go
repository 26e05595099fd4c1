package staff

import (
	"net/http"
	"net/url"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const grantsAtOnce = 10

func characterPath(id string) string { return playersPath + "/characters/" + url.PathEscape(id) }

// A casefile is a character's page.
type casefile struct {
	dossier
	character *pb.PlayerCharacter
	timeline  []*pb.TimelineEntry
	grants    *pb.ListGrantsResponse
	goods     wares
}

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
	if v.goods, err = p.waresOf(r, v.character.GetPackId()); err != nil {
		return err
	}
	return p.show(w, r, ws, http.StatusOK, characterPage(ws, v))
}

func (p pages) characterScreen(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	id := r.PathValue("character")
	p.stills.Show(w, r, characterPath(id)+"/screen", id, web.Present)
	return nil
}

func (v casefile) action(name string) string { return characterPath(v.character.GetId()) + "/" + name }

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
