package staff

import (
	"net/http"
	"net/url"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// mostNumbers is how many a search of the content's numbers shows.
const mostNumbers = 100

func (p pages) searchNumbers(r *http.Request, q *question, filter string) (*pb.ListNumbersResponse, error) {
	reply, err := p.Lab.ListNumbers(r.Context(), &pb.ListNumbersRequest{PackId: q.packID(), Draft: q.draftName(), Filter: filter, PageSize: mostNumbers})
	return reply, q.note(err)
}

// numberNamed returns nil unless some number has that whole name.
func (p pages) numberNamed(r *http.Request, q *question, name string) (*pb.ContentNumber, error) {
	found, err := p.searchNumbers(r, q, name)
	if i := slices.IndexFunc(found.GetNumbers(), func(n *pb.ContentNumber) bool { return n.GetName() == name }); i >= 0 {
		return found.GetNumbers()[i], nil
	}
	return nil, err
}

// sweepPath lists the document's numbers.
func (e *editor) sweepPath() string {
	filter := e.collection.GetPath()
	if e.isNamed() {
		filter += "/" + e.stored.GetId() + "."
	} else if !e.collection.Single {
		filter += " " + e.stored.GetTitle()
	}
	return e.labPath(labSweep, url.Values{"q": {filter}})
}
