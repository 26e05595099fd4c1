package web

import (
	"bytes"
	"cmp"
	"net/http"

	"github.com/a-h/templ"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// Render sends a page. It draws all of it first, so a template that fails never sends half.
func (s *Site) Render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	var html bytes.Buffer
	if err := page.Render(r.Context(), &html); err != nil {
		s.logFailure(r, err)
		http.Error(w, "The page could not be drawn.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // it fails only if the visitor has gone
}

// Redirect answers a form by sending the browser to a page.
func Redirect(w http.ResponseWriter, r *http.Request, path string) {
	http.Redirect(w, r, path, http.StatusSeeOther)
}

// NotFound sends the page for an address that leads nowhere.
func (s *Site) NotFound(w http.ResponseWriter, r *http.Request) {
	s.problem(w, r, http.StatusNotFound, "No road leads here. The address may be mistyped, or what it named is gone.")
}

// Fail sends the page for an error that a handler has no better answer to. The text of an error
// that the API did not explain goes to the log only.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, err error) {
	refusal := RefusalOf(err)
	if refusal.Reason == pb.Reason_REASON_UNSPECIFIED {
		s.logFailure(r, err)
		refusal.Message = "The request could not be carried out."
	}
	if refusal.Reason == pb.Reason_REASON_MAINTENANCE {
		s.Render(w, r, refusal.Status, problemPage("Closed for maintenance", cmp.Or(refusal.Metadata["message"], "The game will be back soon.")))
		return
	}
	switch refusal.Status {
	case http.StatusNotFound:
		s.NotFound(w, r)
	case http.StatusServiceUnavailable:
		s.problem(w, r, refusal.Status, "The server is out of reach for the moment. Try again shortly.")
	case http.StatusInternalServerError:
		s.problem(w, r, refusal.Status, "Something went wrong on our side. The server's log has the cause.")
	default:
		s.problem(w, r, refusal.Status, refusal.Message)
	}
}

func (s *Site) problem(w http.ResponseWriter, r *http.Request, status int, explanation string) {
	s.Render(w, r, status, problemPage(http.StatusText(status), explanation))
}

func (s *Site) logFailure(r *http.Request, err error) {
	if r.Context().Err() == nil {
		s.log.ErrorContext(r.Context(), "page failed", "route", r.Pattern, "error", err)
	}
}
