package staff

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func (ws *workspace) sendsPath() string         { return packPath(ws.packID()) + "/sends" }
func (ws *workspace) sendPath(id string) string { return ws.sendsPath() + "/" + id }

// goodsOfSend says what each gets or loses, or "" for a message alone.
func goodsOfSend(s *pb.Send) string {
	var goods []string
	if each := int64(s.GetBundle().GetCoin()); s.GetCoin() != each*int64(s.GetRecipients()) {
		goods = append(goods, "the coin in the table")
	} else if each > 0 {
		goods = append(goods, fmt.Sprint(each, " coin"))
	}
	if rest := wares(nil).spell(&pb.Bundle{Items: s.GetBundle().GetItems(), RelicIds: s.GetBundle().GetRelicIds()}); rest != "" {
		goods = append(goods, rest)
	}
	return strings.Join(goods, ", ")
}

// sendDeed says what a send does, such as "Give 5 coin to 2 characters".
func sendDeed(s *pb.Send) string {
	switch goods, who := goodsOfSend(s), words.Count(s.GetRecipients(), "character"); {
	case s.GetTake():
		return "Take " + goods + " from " + who
	case goods == "":
		return "Write to " + who
	default:
		return "Give " + goods + " to " + who
	}
}

func (p pages) sends(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	if ws.draft.GetLive().GetNumber() == 0 {
		return p.show(w, r, ws, http.StatusOK, unpublishedPage(ws, "Sends", ws.sendsPath()))
	}
	pager := pagerOf(r)
	listed, err := p.Admin.ListSends(r.Context(), &pb.ListSendsRequest{PackId: ws.packID(), PageSize: pageSize, PageToken: pager.token()})
	if err != nil {
		return err
	}
	pager.next = listed.GetNextPageToken()
	return p.show(w, r, ws, http.StatusOK, sendsPage(ws, listed.GetSends(), pager))
}

func (p pages) showNewSend(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showSendForm(w, r, ws, new(sendForm), nil)
}

// countSend only shows the form if it has no message yet, as when another page has filled in its table.
func (p pages) countSend(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	f, req, err := readSendForm(r, ws)
	if err != nil {
		return err
	}
	if req.ValidateOnly = true; f.problem == "" && req.GetMessage() != "" {
		f.counted, err = p.Admin.CreateSend(r.Context(), req)
	}
	if err == nil && req.GetTake() {
		var listed *pb.ListSendsResponse
		listed, err = p.Admin.ListSends(r.Context(), &pb.ListSendsRequest{PackId: ws.packID()})
		if i := slices.IndexFunc(listed.GetSends(), (*pb.Send).GetTake); i >= 0 {
			f.lastTake = listed.GetSends()[i]
		}
	}
	return p.showSendForm(w, r, ws, f, err)
}

func (p pages) showSendForm(w http.ResponseWriter, r *http.Request, ws *workspace, f *sendForm, err error) error {
	if isAuthorsDoing(err) {
		f.problem = explain(web.RefusalOf(err))
	} else if err != nil {
		return err
	}
	if f.goods, err = p.waresOf(r, ws.packID()); err != nil {
		return err
	}
	if f.problem != "" {
		return p.show(w, r, ws, http.StatusUnprocessableEntity, newSendPage(ws, f))
	}
	return p.show(w, r, ws, http.StatusOK, newSendPage(ws, f))
}

func (p pages) createSend(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	f, req, err := readSendForm(r, ws)
	if err != nil {
		return err
	}
	if f.problem != "" {
		return p.showSendForm(w, r, ws, f, nil)
	}
	req.RequestId = web.RequestID(r)
	made, err := p.Admin.CreateSend(r.Context(), req)
	if err != nil {
		return p.showSendForm(w, r, ws, f, err)
	}
	web.Redirect(w, r, ws.sendPath(made.GetSend().GetId()))
	return nil
}

func (p pages) send(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	id, pager := strings.ToValidUTF8(r.PathValue("send"), ""), pagerOf(r)
	got, err := p.Admin.GetSend(r.Context(), &pb.GetSendRequest{SendId: id})
	if err != nil {
		return err
	}
	problems, err := p.Admin.ListSendProblems(r.Context(), &pb.ListSendProblemsRequest{SendId: id, PageSize: pageSize, PageToken: pager.token()})
	if err != nil {
		return err
	}
	pager.next = problems.GetNextPageToken()
	return p.show(w, r, ws, http.StatusOK, sendPage(ws, got.GetSend(), problems.GetProblems(), pager))
}

func (p pages) cancelSend(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	reply, err := p.Admin.CancelSend(r.Context(), &pb.CancelSendRequest{SendId: typedText(r, "id"), RequestId: web.RequestID(r)})
	if err != nil {
		return refused(w, r, ws.sendsPath(), err)
	}
	web.Redirect(w, r, ws.sendPath(reply.GetSend().GetId()))
	return nil
}
