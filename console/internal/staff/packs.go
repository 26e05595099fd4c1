package staff

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	packquery "github.com/waystone-games/waystone/internal/pack/query"
)

func (p pages) home(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	pager := pagerOf(r)
	page, err := p.Authoring.ListDrafts(r.Context(), &pb.ListDraftsRequest{PageSize: pageSize, PageToken: pager.token()})
	if err != nil {
		return err
	}
	pager.next = page.GetNextPageToken()
	now, err := p.Admin.GetOverview(r.Context(), &pb.GetOverviewRequest{PageSize: largestPage})
	if err != nil {
		return err
	}
	return p.show(w, r, ws, http.StatusOK, packsPage(ws, now, page.GetDrafts(), pager))
}

// A newPack is the form that makes one.
type newPack struct {
	name, id string
	// source is fromNothing, fromZip or a template's id.
	source    string
	templates []*pb.Template
	refusal   web.Refusal
}

// No template's id begins with a dot.
const fromNothing, fromZip = ".nothing", ".zip"

func (p pages) showNewPack(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.askForPack(w, r, ws, newPack{refusal: web.Refusal{Status: http.StatusOK}})
}

func (p pages) askForPack(w http.ResponseWriter, r *http.Request, ws *workspace, form newPack) error {
	list, err := p.Authoring.ListTemplates(r.Context(), &pb.ListTemplatesRequest{})
	if err != nil {
		return err
	}
	form.templates = list.GetTemplates()
	form.source = cmp.Or(form.source, form.templates[0].GetId())
	return p.show(w, r, ws, form.refusal.Status, newPackPage(ws, form))
}

func (p pages) createPack(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	form := newPack{name: strings.TrimSpace(r.PostFormValue("name")), id: strings.TrimSpace(r.PostFormValue("id")), source: r.PostFormValue("source")}
	req := &pb.CreatePackRequest{PackId: cmp.Or(form.id, slug(form.name)), Name: form.name, RequestId: web.RequestID(r)}
	uploads, err := web.Uploads(r, "zip")
	switch {
	case err != nil:
		return err
	case len(uploads) > 0:
		form.source, req.Source = fromZip, &pb.CreatePackRequest_Zip{Zip: uploads[0].Data}
	case form.source == fromZip:
		form.refusal = web.Refusal{Status: http.StatusUnprocessableEntity, Message: "choose the zip to upload"}
		return p.askForPack(w, r, ws, form)
	case form.source != fromNothing:
		req.Source = &pb.CreatePackRequest_Template{Template: form.source}
	}
	reply, err := p.Authoring.CreatePack(r.Context(), req)
	if form.refusal = web.RefusalOf(err); form.refusal.Violations["pack_id"] != "" {
		form.refusal.Message = "an ID has up to 64 of a to z, 0 to 9, hyphens and underscores, and begins with a letter or a digit"
	}
	if err != nil {
		return p.askForPack(w, r, ws, form)
	}
	return done(w, r, draftPath(reply.GetDraft()), web.Flash{Text: "Created. Players find it once it is published."})
}

var notInID = regexp.MustCompile(`[^a-z0-9_]+`)

// slug spells a name as an id, as far as it can.
func slug(name string) string {
	return strings.Trim(fmt.Sprintf("%.64s", notInID.ReplaceAllString(packquery.Fold(name), "-")), "-_")
}

func (p pages) exportPack(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	number := releaseParam(r, "release")
	reply, err := p.Authoring.ExportPack(r.Context(), &pb.ExportPackRequest{PackId: ws.packID(), Draft: ws.draftName(), ReleaseNumber: number})
	if err != nil {
		return err
	}
	version := ws.draftName()
	if number > 0 {
		version = fmt.Sprint(number)
	}
	download(w, ws.packID()+"-"+version+".zip", "application/zip", reply.GetZip())
	return nil
}

// download sends a file to be saved.
func download(w http.ResponseWriter, name, mediaType string, data []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = w.Write(data) // It fails only if the visitor has gone.
}
