package web

import (
	"net/http"
	"net/url"
	"strings"
	"time"
)

// maxFlashBytes keeps a flash, once escaped, within a browser's limit for a cookie.
const maxFlashBytes = 1000

// A Flash is a line that a form leaves for the page that it redirects to.
type Flash struct {
	Text string
	// Problem means that the form was refused.
	Problem bool
	// Change, if set, is the id of what the form did, so that it can be undone.
	Change string
}

// SetFlash leaves a line for the next page in the same part of the site.
func SetFlash(w http.ResponseWriter, r *http.Request, f Flash) {
	value := url.Values{"text": {strings.ToValidUTF8(f.Text[:min(len(f.Text), maxFlashBytes)], "")}, "change": {f.Change}}
	if f.Problem {
		value.Set("problem", "")
	}
	flashCookie(r).Set(w, r, value.Encode())
}

// TakeFlash returns the line that was left, once. Its Text is empty if there is none.
func TakeFlash(w http.ResponseWriter, r *http.Request) Flash {
	cookie := flashCookie(r)
	value, err := url.ParseQuery(cookie.Get(r))
	if err != nil || len(value) == 0 {
		return Flash{}
	}
	cookie.Clear(w, r)
	return Flash{Text: value.Get("text"), Problem: value.Has("problem"), Change: value.Get("change")}
}

func flashCookie(r *http.Request) Cookie {
	section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return Cookie{Name: "waystone_flash", Path: "/" + section, Lifetime: time.Minute}
}
