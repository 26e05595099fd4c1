package staff

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const mostHits = 30

// A hit is a page or a document that a search found.
type hit struct{ title, id, kind, path, picture string }

// search finds pages and documents. With no words, it offers the pages and what is being edited.
func (p pages) search(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	text := strings.TrimSpace(r.FormValue("q"))
	found, err := p.Authoring.ListDocuments(r.Context(), &pb.ListDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Filter: cmp.Or(text, "is:edited"), PageSize: mostHits,
	})
	refusal := web.RefusalOf(err)
	if err != nil && refusal.Status != http.StatusUnprocessableEntity {
		return err
	}
	var hits []hit
	for _, doc := range found.GetDocuments() {
		hits = append(hits, hit{doc.GetTitle(), doc.GetId(), kindOf(doc.GetCollection()), ws.documentPath(doc), doc.GetArtUrl()})
	}
	if text == "" {
		hits = append(hits, ws.pagesCalled("")...)
	} else {
		hits = append(ws.pagesCalled(text), hits...)
	}
	return p.show(w, r, ws, http.StatusOK, searchPage(ws, text, hits, int(found.GetTotalSize())-len(found.GetDocuments()), refusal))
}

func (ws *workspace) pagesCalled(prefix string) (hits []hit) {
	add := func(kind string, stops []stop) {
		for _, s := range stops {
			// A collection of one is found as its document.
			if strings.HasPrefix(strings.ToLower(s.label), strings.ToLower(prefix)) && (!s.single || prefix == "") {
				hits = append(hits, hit{title: s.label, kind: kind, path: s.path})
			}
		}
	}
	add("Page", slices.Concat(ws.stops(), ws.serverStops()))
	for _, s := range ws.systemsInUse() {
		add(s.label, ws.stopsIn(s))
	}
	return hits
}
