// Package console is Waystone in a browser: the player's screens under /play, the public Watch
// under /watch and the staff pages under /console. It is a client of the API like any other, so a script can do whatever it does.
package console

import (
	"embed"
	"log/slog"
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/play"
	"github.com/waystone-games/waystone/console/internal/staff"
	"github.com/waystone-games/waystone/console/internal/watch"
	"github.com/waystone-games/waystone/console/internal/web"
)

//go:embed static
var files embed.FS

// New serves the console in front of api, which must serve the RPCs over the Connect protocol.
// Any request that is not for a page or a static file reaches api untouched.
func New(api http.Handler, log *slog.Logger) http.Handler {
	static := web.NewStatic(files)
	site := web.NewSite(api, static, log)

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", landing(site))
	mux.HandleFunc("GET /", site.NotFound)
	play.Mount(mux, site)
	staff.Mount(mux, site)
	watch.Mount(mux, site)
	pages := site.Guard(mux)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); section {
		case "", "play", "console", "watch":
			pages.ServeHTTP(w, r)
		case "static":
			static.ServeHTTP(w, r)
		case "favicon.ico":
			http.Redirect(w, r, static.URL("favicon.svg"), http.StatusFound)
		default:
			api.ServeHTTP(w, r)
		}
	})
}

func landing(site *web.Site) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { site.Render(w, r, http.StatusOK, landingPage()) }
}
