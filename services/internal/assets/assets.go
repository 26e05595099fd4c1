// Package assets serves the files of published packs, by hash.
package assets

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

const prefix = "/assets/"

// URL returns a file's path on this server, or "" if it has no hash.
func URL(file pack.Asset) string {
	if file.Hash == "" {
		return ""
	}
	return prefix + file.Hash
}

// URLs returns each file's path on this server, by its path in the pack.
func URLs(files []pack.Asset) map[string]string {
	urls := make(map[string]string, len(files))
	for _, file := range files {
		urls[file.Path] = URL(file)
	}
	return urls
}

var hexadecimal = regexp.MustCompile(`^[0-9a-f]+$`)

// NewHandler returns the route and the handler of the paths that [URLs] gives out.
func NewHandler(s *store.Store, log *slog.Logger) (string, http.Handler) {
	return "GET " + prefix + "{hash}", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var file pack.Asset
		var err error
		if hash := r.PathValue("hash"); hexadecimal.MatchString(hash) {
			file, err = s.Asset(r.Context(), hash)
		}
		switch {
		case errors.Is(r.Context().Err(), context.Canceled):
		case err != nil:
			log.ErrorContext(r.Context(), "cannot read an asset", "error", err)
			http.Error(w, "the database is out of reach", http.StatusServiceUnavailable)
		case file.Data == nil:
			http.NotFound(w, r)
		default:
			send(w, r, file)
		}
	})
}

func send(w http.ResponseWriter, r *http.Request, file pack.Asset) {
	h := w.Header()
	h.Set("Content-Type", file.MediaType)
	h.Set("Cache-Control", "public, max-age=31536000, immutable")
	h.Set("ETag", `"`+file.Hash+`"`)
	// An SVG is a document. Opened by itself, it must run no script and have no origin.
	h.Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	h.Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Data))
}
