package staff

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// newRouteSeconds is how long a route takes until its author says.
const newRouteSeconds = 10

// A mapOutcome is what came of a change to the map. Any part may be empty.
type mapOutcome struct {
	// change is for undoing it, and made is the mapID of a new document.
	change, made string
	refused      string
}

// editRealmMap makes one change, and answers with the map as it then is.
func (p pages) editRealmMap(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	edit, ok := map[string]func(*http.Request, *workspace) (mapOutcome, error){
		"move": p.movePlace, "add": p.addPlace, "join": p.addRoute, "cut": p.deleteRoute, "undo": p.undoOnMap,
	}[r.PostFormValue("do")]
	if !ok {
		return errNoSuchPage
	}
	outcome, err := edit(r, ws)
	refusal := web.RefusalOf(err)
	if refusal.Status >= http.StatusInternalServerError || isSignedOut(err) {
		return err
	}
	if err != nil {
		outcome.refused = explain(refusal)
	} else if outcome.refused != "" {
		refusal.Status = http.StatusUnprocessableEntity
	}
	draft, err := p.Authoring.GetDraft(r.Context(), &pb.GetDraftRequest{PackId: ws.packID(), Draft: ws.draftName()})
	if err != nil {
		return err
	}
	ws.draft = draft.GetDraft() // The sidebar counts this change too.
	return p.drawRealmMap(w, r, &realmMap{workspace: ws, mapOutcome: outcome}, cmp.Or(refusal.Status, http.StatusOK))
}

// movePlace needs no etag, since it sets one value and drops nobody's work.
func (p pages) movePlace(r *http.Request, ws *workspace) (mapOutcome, error) {
	if r.PostFormValue("key") == "" {
		return mapOutcome{refused: "No place was named."}, nil
	}
	return p.patchOnMap(r, ws, &pb.DocumentPatch{Collection: placeCollection, Key: r.PostFormValue("key"), Values: []*pb.FieldValue{postedPosition(r)}})
}

func (p pages) addPlace(r *http.Request, ws *workspace) (mapOutcome, error) {
	name := strings.TrimSpace(r.PostFormValue("name"))
	id, err := p.unusedID(r.Context(), ws, placeCollection, name)
	if err != nil {
		return mapOutcome{}, err
	}
	return p.patchOnMap(r, ws, &pb.DocumentPatch{Collection: placeCollection, Values: []*pb.FieldValue{
		textValue("/id", id), textValue("/name", name), postedPosition(r),
	}})
}

func (p pages) addRoute(r *http.Request, ws *workspace) (mapOutcome, error) {
	var ends []*pb.Document
	for _, field := range []string{"from", "to"} {
		end := subject{workspace: new(*ws)}
		end.collection = schema.Content().Collection(placeCollection)
		if err := p.load(r.Context(), &end, r.PostFormValue(field)); err != nil {
			return mapOutcome{}, err
		}
		if end.stored.GetId() == "" || end.isRemoved() {
			return mapOutcome{refused: "A route needs two places that are in the draft, each with an id."}, nil
		}
		ends = append(ends, end.stored)
	}
	from, to := ends[0], ends[1]
	id, err := p.unusedID(r.Context(), ws, routeCollection, from.GetId()+" to "+to.GetId())
	if err != nil {
		return mapOutcome{}, err
	}
	return p.patchOnMap(r, ws, &pb.DocumentPatch{Collection: routeCollection, Values: []*pb.FieldValue{
		textValue("/id", id), textValue("/name", from.GetTitle()+" to "+to.GetTitle()), textValue("/from", from.GetId()), textValue("/to", to.GetId()),
		{Pointer: "/durationSeconds", Json: strconv.Itoa(newRouteSeconds)},
	}})
}

func (p pages) deleteRoute(r *http.Request, ws *workspace) (mapOutcome, error) {
	reply, err := p.Authoring.DeleteDocument(r.Context(), &pb.DeleteDocumentRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: routeCollection, Key: r.PostFormValue("key"),
		Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	})
	return mapOutcome{change: reply.GetChangeId()}, err
}

func (p pages) undoOnMap(r *http.Request, ws *workspace) (mapOutcome, error) {
	reply, err := p.undoChange(r, ws)
	return mapOutcome{change: reply.GetChangeId()}, err
}

func (p pages) patchOnMap(r *http.Request, ws *workspace, patch *pb.DocumentPatch) (mapOutcome, error) {
	reply, err := p.Authoring.PatchDocuments(r.Context(), &pb.PatchDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Patches: []*pb.DocumentPatch{patch}, RequestId: web.RequestID(r),
	})
	outcome := mapOutcome{change: reply.GetChangeId()}
	if err == nil && patch.GetKey() == "" {
		outcome.made = mapID(reply.GetDocuments()[0])
	}
	return outcome, err
}

// postedPosition leaves it to the API to refuse what is not JSON, and to the checks to report what is out of band.
func postedPosition(r *http.Request) *pb.FieldValue {
	return &pb.FieldValue{Pointer: "/position", Json: "[" + r.PostFormValue("x") + "," + r.PostFormValue("y") + "]"}
}

func textValue(pointer, text string) *pb.FieldValue {
	return &pb.FieldValue{Pointer: pointer, Json: string(jsontree.Text(text).Compact())}
}
