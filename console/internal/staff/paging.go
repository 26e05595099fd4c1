package staff

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const pageSize = 50

// A pager walks a list whose tokens lead only forward. The address keeps those that led here.
type pager struct {
	path string
	// others are the address's other parameters.
	others url.Values
	trail  []string
	next   string
}

func pagerOf(r *http.Request) pager {
	p := pager{path: r.URL.EscapedPath(), others: r.URL.Query()}
	p.trail = p.others["page"]
	return p
}

func (p pager) token() string {
	if len(p.trail) == 0 {
		return ""
	}
	return p.trail[len(p.trail)-1]
}

func (p pager) previousPath() string { return p.pathAfter(p.trail[:len(p.trail)-1]) }
func (p pager) nextPath() string     { return p.pathAfter(append(slices.Clip(p.trail), p.next)) }

func (p pager) currentPath() string { return p.pathAfter(p.trail) }

func (p pager) pathAfter(trail []string) string {
	params := maps.Clone(p.others)
	params["page"] = trail
	return withParams(p.path, params)
}

// firstWith returns the address of the first page, with one parameter changed.
func (p pager) firstWith(name, value string) string {
	p.others = maps.Clone(p.others)
	if p.others.Set(name, value); value == "" {
		p.others.Del(name)
	}
	return p.pathAfter(nil)
}

func withParams(path string, params url.Values) string {
	return strings.TrimSuffix(path+"?"+params.Encode(), "?")
}
