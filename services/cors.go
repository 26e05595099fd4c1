package services

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	connectcors "connectrpc.com/cors"
	"github.com/rs/cors"
	"golang.org/x/net/idna"

	"github.com/waystone-games/waystone/services/internal/gate"
)

// preflightSeconds is the longest that Chromium keeps the answer to a preflight.
const preflightSeconds = 7200

// An Origin is where a browser's page came from, as the browser writes it: "https://game.example.com".
// "https://*.example.com" stands for every subdomain, and "*" for every origin.
type Origin string

var (
	hostName     = regexp.MustCompile(`^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$|^\[[0-9a-f:.]+\]$`)
	defaultPorts = map[string]int{"http": 80, "https": 443}
)

// UnmarshalText takes an origin as people write one: in any case, with a last slash or the default port.
func (o *Origin) UnmarshalText(text []byte) error {
	given := strings.TrimSpace(string(text))
	origin, err := parseOrigin(given)
	if err != nil {
		return fmt.Errorf("%q is not an origin: %w", given, err)
	}
	*o = origin
	return nil
}

func parseOrigin(given string) (Origin, error) {
	switch {
	case given == "*":
		return "*", nil
	case given == "null", strings.HasPrefix(given, "file:"):
		return "", errors.New("a page that is opened from a file has none, so serve it over HTTP")
	case !strings.Contains(given, "://"):
		return "", errors.New("it must begin with a scheme, as https://game.example.com and http://localhost:5173 do")
	}
	malformed := errors.New("write it as SCHEME://HOST or SCHEME://HOST:PORT, with a wildcard only as in https://*.example.com")
	u, err := url.Parse(given)
	if err != nil {
		return "", malformed
	}
	host, err := idna.ToASCII(strings.ToLower(strings.TrimSuffix(u.Host, ":"+u.Port())))
	if err != nil || !hostName.MatchString(host) {
		return "", malformed
	}
	origin := u.Scheme + "://" + host
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return "", errors.New("a port is from 1 to 65535")
		}
		if int(port) != defaultPorts[u.Scheme] {
			origin += fmt.Sprint(":", port)
		}
	}
	if u.User != nil || (u.Path != "" && u.Path != "/") || u.RawQuery != "" || u.Fragment != "" {
		return "", fmt.Errorf("a browser sends only %s", origin)
	}
	return Origin(origin), nil
}

// allowOrigins allows no credentials: the API knows a caller by a token, and never by a cookie.
func allowOrigins(origins []Origin, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next // To the library, none would mean all.
	}
	options := cors.Options{
		AllowedMethods: append(connectcors.AllowedMethods(), http.MethodHead),
		AllowedHeaders: append(connectcors.AllowedHeaders(), "Authorization", "Accept-Language", gate.ClientVersionHeader, "Range", "If-None-Match"),
		ExposedHeaders: append(connectcors.ExposedHeaders(), "ETag", "Retry-After"),
		MaxAge:         preflightSeconds,
	}
	for _, origin := range origins {
		options.AllowedOrigins = append(options.AllowedOrigins, string(origin))
	}
	return cors.New(options).Handler(next)
}
