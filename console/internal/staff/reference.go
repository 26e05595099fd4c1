package staff

import (
	"net/http"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/console/internal/staff/reference"
)

const (
	referencePath = "/console/api"
	reasonsName   = "waystone.v1.Reason"
	// referenceHits is the most that a search shows, and longestQuery the most bytes that it reads.
	referenceHits = 100
	longestQuery  = 512
)

func (p pages) referenceIndex(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	book, err := reference.Open()
	if err != nil {
		return err
	}
	query := strings.TrimSpace(r.URL.Query().Get("q"))
	switch {
	case query == "":
		return p.show(w, r, ws, http.StatusOK, referenceIndexPage(ws, book))
	case len(query) > longestQuery:
		return p.show(w, r, ws, http.StatusUnprocessableEntity, referenceSearchPage(ws, book, "", nil))
	}
	return p.show(w, r, ws, http.StatusOK, referenceSearchPage(ws, book, query, book.Search(query)))
}

func (p pages) referenceEntry(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	book, err := reference.Open()
	if err != nil {
		return err
	}
	switch e := book.Find(protoreflect.FullName(r.PathValue("name"))); {
	case e == nil:
		p.NotFound(w, r)
	case e.Parent != nil:
		http.Redirect(w, r, entryPath(e), http.StatusFound)
	default:
		return p.show(w, r, ws, http.StatusOK, referencePage(ws, book, e))
	}
	return nil
}

func entryPath(e *reference.Entry) string {
	if e.Parent != nil {
		return entryPath(e.Parent) + "#" + string(e.Name())
	}
	return referencePath + "/" + string(e.FullName())
}

func entryHeading(e *reference.Entry) string {
	if e.FullName() == reasonsName {
		return "Error reasons"
	}
	return e.Title()
}

func servicesOf(book *reference.Book) (services []*reference.Entry) {
	for _, e := range book.Pages {
		if e.Kind == reference.Service {
			services = append(services, e)
		}
	}
	return services
}

// typesOf leaves out requests and responses, which are shown with their RPCs.
func typesOf(book *reference.Book, pkg protoreflect.FullName) (types []*reference.Entry) {
	for _, e := range book.Pages {
		ofRPC := len(e.UsedBy) == 1 && e.UsedBy[0].Kind == reference.RPC
		if e.Kind != reference.Service && e.ParentFile().Package() == pkg && !ofRPC {
			types = append(types, e)
		}
	}
	return types
}

func numberOf(e *reference.Entry) int32 {
	return int32(e.Descriptor.(protoreflect.EnumValueDescriptor).Number())
}
