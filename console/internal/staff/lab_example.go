package staff

import (
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/console/internal/play"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// asParam is for a message that came from the API, whose strings are therefore valid.
func asParam(m proto.Message) string {
	text, _ := protojson.Marshal(m)
	return string(text)
}

// examplePath returns "" if there is no setup.
func (ws *workspace) examplePath(setup *pb.PreviewSetup) string {
	if setup == nil {
		return ""
	}
	return ws.labPath(labExample, url.Values{"setup": {asParam(setup)}})
}

// showExample opens a preview when it is posted to, so that following a link makes nothing.
func (p pages) showExample(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	q, setup := questionOf(r, ws), new(pb.PreviewSetup)
	if q.params.Has("setup") && protojson.Unmarshal([]byte(q.params.Get("setup")), setup) != nil {
		return errNoSuchPage
	}
	if r.Method != http.MethodPost {
		return p.show(w, r, ws, http.StatusOK, examplePage(q, setup, nil))
	}
	return p.runJob(w, r, ws, func(func(jobNews)) (templ.Component, error) {
		made, err := p.Preview.CreatePreview(r.Context(), &pb.CreatePreviewRequest{PackId: ws.packID(), Draft: ws.draftName(), Setup: setup})
		if err == nil {
			play.AdmitToPreview(w, r, made.GetPreview().GetId(), made.GetToken())
		}
		return examplePage(q, setup, made.GetPreview()), err
	})
}
