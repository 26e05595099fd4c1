package play

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
)

// Stills are the player's screens of any character at a past version, for staff. They run no script
// and send no form, but their links lead to the other screens of the same version.
type Stills struct{ screens *http.ServeMux }

// NewStills returns the screens, which call the API with the token in a request's context.
func NewStills(site *web.Site) Stills {
	c, mux := &client{site: site}, http.NewServeMux()
	mux.HandleFunc("/", site.NotFound)
	for pattern, h := range c.routes() {
		switch s, ok := strings.CutPrefix(pattern, "GET /play/{character}"); {
		case !ok, s == "/events", screen(s) == deleteScreen:
		default:
			mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
				if err := h(w, r); err != nil {
					site.Fail(w, r, err)
				}
			})
		}
	}
	return Stills{mux}
}

// Show answers a request for root, which stands for the character's main screen, or for a path below it.
// The version must be above 0.
func (s Stills) Show(w http.ResponseWriter, r *http.Request, root, characterID string, version int64) {
	live := worldScreen.of(characterID)
	inner := r.Clone(web.WithReplayVersion(r.Context(), version))
	inner.URL.Path, inner.URL.RawPath = live+strings.TrimPrefix(r.URL.Path, root), ""
	held := &heldResponse{header: w.Header(), status: http.StatusOK}
	s.screens.ServeHTTP(held, inner)

	if to, ok := strings.CutPrefix(w.Header().Get("Location"), live); ok {
		w.Header().Set("Location", root+to)
	}
	w.Header().Add("Content-Security-Policy", "form-action 'none'")
	w.WriteHeader(held.status)
	// Text has its quotes escaped, so only attributes match. Writing fails only if the visitor has gone.
	_, _ = strings.NewReplacer(`="`+live, `="`+root).WriteString(w, held.String())
}

type heldResponse struct {
	bytes.Buffer
	header http.Header
	status int
}

func (h *heldResponse) Header() http.Header    { return h.header }
func (h *heldResponse) WriteHeader(status int) { h.status = status }
