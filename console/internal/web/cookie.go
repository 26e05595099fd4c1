package web

import (
	"net/http"
	"time"
)

// A Cookie describes a value kept in the browser, hidden from script and from other sites' forms.
type Cookie struct {
	Name string
	// Path limits it to a part of the site, such as "/play".
	Path     string
	Lifetime time.Duration
}

// Get returns the value that the request carries, or "".
func (c Cookie) Get(r *http.Request) string {
	cookie, err := r.Cookie(c.Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Set stores a value, which must be printable ASCII without quotes, semicolons or backslashes.
func (c Cookie) Set(w http.ResponseWriter, r *http.Request, value string) {
	c.write(w, r, value, int(c.Lifetime.Seconds()))
}

// Clear removes the value.
func (c Cookie) Clear(w http.ResponseWriter, r *http.Request) { c.write(w, r, "", -1) }

func (c Cookie) write(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name:     c.Name,
		Value:    value,
		Path:     c.Path,
		MaxAge:   maxAge,
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   isSecure(r),
	})
}
