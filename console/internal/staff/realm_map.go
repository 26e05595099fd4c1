package staff

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

const (
	mapPage         = "/map"
	placeCollection = "realm/locations"
	routeCollection = "realm/routes"
	// mostOnMap bounds the places that are drawn, and the routes.
	mostOnMap = 2000
)

// A realmMap is the page that shows a draft's places and routes. It gives positions as the pack
// has them, and staff-map.js fits them to the window.
type realmMap struct {
	*workspace
	places []*mapPlace
	routes []mapRoute
	// astray are the routes with an end that names no place.
	astray []*pb.Document
	// omitted counts the documents past mostOnMap.
	omitted int
	mapOutcome
}

type mapPlace struct {
	*pb.Document
	// position is "X Y", or empty if the place has none that can be read.
	position string
}

type mapRoute struct {
	*pb.Document
	from, to      *mapPlace
	oneWay, gated bool
	// lane counts the routes before it between the same places.
	lane int
}

func (p pages) showRealmMap(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.drawRealmMap(w, r, &realmMap{workspace: ws}, http.StatusOK)
}

func (p pages) drawRealmMap(w http.ResponseWriter, r *http.Request, m *realmMap, status int) error {
	places, err := p.listToDraw(r.Context(), m.workspace, placeCollection, &m.omitted)
	if err != nil {
		return err
	}
	routes, err := p.listToDraw(r.Context(), m.workspace, routeCollection, &m.omitted)
	if err != nil {
		return err
	}
	m.join(places, routes)
	return p.show(w, r, m.workspace, status, realmMapPage(m))
}

// listToDraw returns a collection, and adds to omitted the documents past mostOnMap.
func (p pages) listToDraw(ctx context.Context, ws *workspace, collection string, omitted *int) (all []*pb.Document, err error) {
	req := &pb.ListDocumentsRequest{PackId: ws.packID(), Draft: ws.draftName(), Collection: collection, PageSize: largestPage}
	for {
		page, err := p.Authoring.ListDocuments(ctx, req)
		if err != nil {
			return nil, err
		}
		all = append(all, page.GetDocuments()...)
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" || len(all) >= mostOnMap {
			*omitted += max(0, int(page.GetTotalSize())-len(all))
			return all, nil
		}
	}
}

func (m *realmMap) join(places, routes []*pb.Document) {
	byID := map[string]*mapPlace{}
	for _, doc := range places {
		place := &mapPlace{Document: doc, position: positionOf(parsed(doc.GetJson()))}
		if m.places = append(m.places, place); doc.GetId() != "" && byID[doc.GetId()] == nil {
			byID[doc.GetId()] = place
		}
	}
	oneWay := schema.Content().Collection(routeCollection).Message.Field("one_way")
	lanes := map[[2]string]int{}
	for _, doc := range routes {
		tree := parsed(doc.GetJson())
		from, to := byID[stringOf(tree.Get("from"))], byID[stringOf(tree.Get("to"))]
		if from == nil || to == nil {
			m.astray = append(m.astray, doc)
			continue
		}
		ends := [2]string{min(from.GetKey(), to.GetKey()), max(from.GetKey(), to.GetKey())}
		way := oneWay.In(tree)
		m.routes = append(m.routes, mapRoute{doc, from, to, way != nil && way.Text == "true", tree.Get("condition") != nil, lanes[ends]})
		lanes[ends]++
	}
}

func positionOf(place *jsontree.Node) string {
	x, y := place.Get("position").At(0), place.Get("position").At(1)
	for _, n := range []*jsontree.Node{x, y} {
		if n == nil {
			return ""
		}
		if v, err := strconv.ParseFloat(n.Text, 64); err != nil || !(v >= 0 && v <= positionBand().Max) {
			return ""
		}
	}
	return x.Text + " " + y.Text
}

func positionBand() schema.Band {
	band, _ := schema.Content().Collection(placeCollection).Message.Field("position").Message.Fields[0].Band()
	return band
}

// flawed returns what is on the map and has a problem.
func (m *realmMap) flawed() (docs []*pb.Document) {
	add := func(doc *pb.Document) {
		if faultClass(doc) != "" {
			docs = append(docs, doc)
		}
	}
	for _, place := range m.places {
		add(place.Document)
	}
	for _, route := range m.routes {
		add(route.Document)
	}
	return docs
}

func faultClass(doc *pb.Document) string {
	switch {
	case doc.GetErrorCount() > 0:
		return "bad"
	case doc.GetWarningCount() > 0:
		return "warn"
	default:
		return ""
	}
}

// spokenFault is faultClass for those who do not see the colour.
func spokenFault(doc *pb.Document) string {
	return map[string]string{"bad": ", with errors", "warn": ", with warnings"}[faultClass(doc)]
}

// mapID names a document on the page, and after the map's address is that of its panel.
func mapID(at addressed) string {
	return segment(at.GetCollection()) + "/" + url.PathEscape(at.GetKey())
}

func (p pages) inspectOnMap(w http.ResponseWriter, r *http.Request, s *subject) error {
	p.Render(w, r, http.StatusOK, mapPanel(s))
	return nil
}
