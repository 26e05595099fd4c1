package web

import (
	"net/http"
	"strings"
)

// Origin returns the site's address as the visitor reached it, such as "https://games.example.com".
func Origin(r *http.Request) string {
	if isSecure(r) {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

func isSecure(r *http.Request) bool {
	scheme, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	return r.TLS != nil || strings.EqualFold(strings.TrimSpace(scheme), "https")
}
