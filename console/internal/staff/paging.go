package staff

import (
	"net/http"
	"net/url"
	"slices"
)

const pageSize = 50

// A pager walks a list whose tokens lead only forward. The address keeps those that led here.
type pager struct {
	path  string
	trail []string
	next  string
}

func pagerOf(r *http.Request) pager {
	return pager{path: r.URL.EscapedPath(), trail: r.URL.Query()["page"]}
}

func (p pager) token() string {
	if len(p.trail) == 0 {
		return ""
	}
	return p.trail[len(p.trail)-1]
}

func (p pager) previousPath() string { return p.pathAfter(p.trail[:len(p.trail)-1]) }
func (p pager) nextPath() string     { return p.pathAfter(append(slices.Clip(p.trail), p.next)) }

func (p pager) pathAfter(trail []string) string {
	if len(trail) == 0 {
		return p.path
	}
	return p.path + "?" + url.Values{"page": trail}.Encode()
}
