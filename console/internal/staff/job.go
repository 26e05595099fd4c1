package staff

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"connectrpc.com/connect"
	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/web"
)

// A jobNews is one line of the answer to staff-job.js. The last has the page, or else the failure.
type jobNews struct {
	Doing   string `json:"doing,omitempty"`
	Done    int32  `json:"done,omitempty"`
	Total   int32  `json:"total,omitempty"`
	Page    string `json:"page,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// runJob answers a jobForm with the page that some long work ends in. If the form says "live", lines
// of progress come before it. The request's context ends when the browser hangs up.
func (p pages) runJob(w http.ResponseWriter, r *http.Request, ws *workspace, work func(tell func(jobNews)) (templ.Component, error)) error {
	if !r.PostForm.Has("live") {
		page, err := work(func(jobNews) {})
		if err != nil {
			return err
		}
		return p.show(w, r, ws, http.StatusOK, page)
	}
	begun := false
	tell := func(news jobNews) {
		begun = true
		w.Header().Set("Content-Type", "application/x-ndjson")
		w.Header().Set("X-Accel-Buffering", "no")
		// These fail only if the visitor has gone, which ends the context too.
		_ = json.NewEncoder(w).Encode(news)
		_ = http.NewResponseController(w).Flush()
	}
	var html strings.Builder
	page, err := work(tell)
	if err == nil {
		err = page.Render(r.Context(), &html)
	}
	switch {
	case err == nil:
		tell(jobNews{Page: html.String()})
	case begun || isAuthorsDoing(err):
		tell(jobNews{Failure: explain(web.RefusalOf(err))})
	default:
		return err
	}
	return nil
}

// follow tells each message of a stream as news, and returns the first that is none.
func follow[M any](stream *connect.ServerStreamForClient[M], err error, tell func(jobNews), newsOf func(*M) (jobNews, bool)) (*M, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }() // It was only read.
	for stream.Receive() {
		news, ok := newsOf(stream.Msg())
		if !ok {
			return stream.Msg(), nil
		}
		tell(news)
	}
	return nil, cmp.Or(stream.Err(), io.ErrUnexpectedEOF)
}
