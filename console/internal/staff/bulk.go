package staff

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/waystone-games/waystone/console/internal/staff/table"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// mostAtOnce is how many documents one call can patch.
const mostAtOnce = 10_000

// A declined is a request that the page turns down before the API sees it.
type declined string

func (d declined) Error() string { return string(d) }

// changeListed acts on the chosen rows of a list, or on one cell, and returns to the list.
func (p pages) changeListed(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	back := pagerOf(r).currentPath()
	chosen, err := p.chosenRows(r, ws)
	var flash web.Flash
	switch action := r.PostFormValue("do"); {
	case err != nil:
	case action == "duplicate":
		flash, err = p.duplicateRows(r, ws, chosen)
	case action == "delete":
		var reply *pb.PatchDocumentsResponse
		if reply, err = p.patchRows(r, ws, removals(chosen), true); err == nil {
			return p.show(w, r, ws, http.StatusOK, deleteRowsPage(ws, chosen, reply.GetDiagnostics(), back))
		}
	case action == "remove":
		flash, err = p.applyPatches(r, ws, removals(chosen), "Removed")
	default:
		flash, err = p.editRows(r, ws, chosen)
	}
	if why, ok := errors.AsType[declined](err); ok {
		flash = web.Flash{Text: words.Capital(string(why)) + ".", Problem: true}
	} else if err != nil {
		return refused(w, r, back, err)
	}
	return done(w, r, back, flash)
}

// chosenRows returns the documents as they are now, without any that the draft removes.
func (p pages) chosenRows(r *http.Request, ws *workspace) (chosen []*pb.Document, err error) {
	keys := map[string]bool{}
	for _, key := range r.PostForm["key"] {
		keys[key] = true
	}
	if all := r.PostForm.Has("all"); all || len(keys) > pageSize {
		chosen, err = p.everyMatch(r, ws)
		chosen = slices.DeleteFunc(chosen, func(doc *pb.Document) bool { return !all && !keys[doc.GetKey()] })
	} else {
		for _, key := range slices.Compact(r.PostForm["key"]) {
			s := &subject{workspace: ws}
			if err = cmp.Or(err, p.load(r.Context(), s, key)); !s.isNew() && !s.isRemoved() {
				chosen = append(chosen, s.stored)
			}
		}
	}
	if err == nil && len(chosen) == 0 {
		err = declined("choose some rows first")
	}
	return chosen, err
}

func (p pages) everyMatch(r *http.Request, ws *workspace) (all []*pb.Document, err error) {
	req := &pb.ListDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), Filter: r.URL.Query().Get("q"), PageSize: largestPage,
	}
	for {
		page, err := p.Authoring.ListDocuments(r.Context(), req)
		if err != nil {
			return nil, err
		}
		if page.GetTotalSize() > mostAtOnce {
			return nil, declined(fmt.Sprintf("at most %d can change at once; narrow the search", mostAtOnce))
		}
		if all, req.PageToken = append(all, page.GetDocuments()...), page.GetNextPageToken(); req.GetPageToken() == "" {
			return all, nil
		}
	}
}

func (p pages) editRows(r *http.Request, ws *workspace, chosen []*pb.Document) (web.Flash, error) {
	lookup, err := p.newLookup(r.Context(), ws)
	if err != nil {
		return web.Flash{}, err
	}
	trees := treesOf(chosen)
	columns := table.Columns(ws.collection.Message, lookup.Custom)
	at := slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == r.PostFormValue("field") })
	if at < 0 {
		return web.Flash{}, declined("choose a field")
	}
	column := columns[at]
	edit, err := column.Edit(table.Verb(r.PostFormValue("verb")), r.PostFormValue("value"))
	if err != nil {
		return web.Flash{}, declined(err.Error())
	}
	var patches []*pb.DocumentPatch
	for i, doc := range chosen {
		if now := column.Cell(trees[i]).Text; r.PostForm.Has("was") && now != r.PostFormValue("was") {
			return web.Flash{}, declined(fmt.Sprintf("not saved, because someone has just changed it to %s", cmp.Or(now, "nothing")))
		}
		if value := compact(edit(trees[i])); column.Applies(trees[i]) && value != compact(column.In(trees[i])) {
			patches = append(patches, patchOf(doc, column.Pointer(trees[i]), value))
		}
	}
	return p.applyPatches(r, ws, patches, "Changed")
}

func compact(n *jsontree.Node) string {
	if n == nil {
		return ""
	}
	return string(n.Compact())
}

func patchOf(doc *pb.Document, pointer, json string) *pb.DocumentPatch {
	return &pb.DocumentPatch{Collection: doc.GetCollection(), Key: doc.GetKey(), Etag: doc.GetEtag(), Values: []*pb.FieldValue{{Pointer: pointer, Json: json}}}
}

func removals(chosen []*pb.Document) (patches []*pb.DocumentPatch) {
	for _, doc := range chosen {
		patches = append(patches, patchOf(doc, "", ""))
	}
	return patches
}

func (p pages) patchRows(r *http.Request, ws *workspace, patches []*pb.DocumentPatch, validateOnly bool) (*pb.PatchDocumentsResponse, error) {
	reply, err := p.Authoring.PatchDocuments(r.Context(), &pb.PatchDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Patches: patches, ValidateOnly: validateOnly, RequestId: web.RequestID(r),
	})
	if web.ReasonOf(err) == pb.Reason_REASON_REQUEST_ID_REUSED {
		return nil, declined("that form was already sent, and was not applied again")
	}
	return reply, err
}

func (p pages) applyPatches(r *http.Request, ws *workspace, patches []*pb.DocumentPatch, did string) (web.Flash, error) {
	if len(patches) == 0 {
		return web.Flash{Text: "That changes nothing."}, nil
	}
	reply, err := p.patchRows(r, ws, patches, false)
	said := did + " " + words.Count(len(patches), "document")
	if n := len(reply.GetDiagnostics()); n > 0 {
		said += ", with " + words.Count(n, "new error")
	}
	return web.Flash{Text: said + ".", Change: reply.GetChangeId()}, err
}

func (p pages) duplicateRows(r *http.Request, ws *workspace, chosen []*pb.Document) (web.Flash, error) {
	req := &pb.DuplicateDocumentsRequest{PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), RequestId: web.RequestID(r)}
	for _, doc := range chosen {
		req.Keys = append(req.Keys, doc.GetKey())
	}
	reply, err := p.Authoring.DuplicateDocuments(r.Context(), req)
	return web.Flash{Text: "Duplicated " + words.Count(len(chosen), "document") + ". The copies are at the end.", Change: reply.GetChangeId()}, err
}
