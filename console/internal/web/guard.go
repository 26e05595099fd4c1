package web

import (
	"errors"
	"net/http"
)

const (
	maxFormBytes = 2 << 20
	// contentPolicy forbids inline script and style, the style attribute included.
	contentPolicy = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'self'"
)

// Guard wraps every page. It sets the security headers, refuses forms that come from another
// site or are too large, parses the rest, and prepares the context for calls and templates.
func (s *Site) Guard(pages http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")

		v := visit{language: r.Header.Get("Accept-Language"), address: r.RemoteAddr, static: s.static}
		r = r.WithContext(v.in(r.Context()))
		if origins.Check(r) != nil {
			s.problem(w, r, http.StatusForbidden, "That form was sent from another site, so nothing was done.")
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		err := r.ParseForm()
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			s.problem(w, r, http.StatusRequestEntityTooLarge, "A form may hold at most 2 MiB.")
			return
		}
		if err != nil {
			s.problem(w, r, http.StatusBadRequest, "The address or the form could not be read.")
			return
		}
		pages.ServeHTTP(w, r)
	})
}
