package console_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console"
)

// shell is the console in front of an API that only says that it was reached.
func shell(t *testing.T) func(method, path string) *httptest.ResponseRecorder {
	api := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the API") })
	handler := console.New(api, slog.New(slog.DiscardHandler))
	return func(method, path string) *httptest.ResponseRecorder {
		res := httptest.NewRecorder()
		handler.ServeHTTP(res, httptest.NewRequestWithContext(t.Context(), method, path, nil))
		return res
	}
}

func TestShellRoutes(t *testing.T) {
	t.Parallel()
	send := shell(t)
	for _, tc := range []struct {
		method, path string
		status       int
		says         string
	}{
		{http.MethodGet, "/", http.StatusOK, `href="/play"`},
		{http.MethodGet, "/play/no/such/screen", http.StatusNotFound, "No road leads here"},
		{http.MethodGet, "/static/any/absent.css", http.StatusNotFound, ""},
		{http.MethodGet, "/play", http.StatusInternalServerError, "Something went wrong on our side"},
		{http.MethodGet, "/healthz", http.StatusOK, "the API"},
		{http.MethodPost, "/waystone.v1.AccountService/SignIn", http.StatusOK, "the API"},
	} {
		if res := send(tc.method, tc.path); res.Code != tc.status || !strings.Contains(res.Body.String(), tc.says) {
			t.Errorf("%s %s: got %d, want %d and %q in:\n%s", tc.method, tc.path, res.Code, tc.status, tc.says, res.Body)
		}
	}
}

func TestShellCachesOnlyItsOwnStaticFiles(t *testing.T) {
	t.Parallel()
	send := shell(t)
	landing := send(http.MethodGet, "/")
	if policy := landing.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'self'") {
		t.Errorf("the content security policy is %q", policy)
	}
	for path, want := range map[string]string{
		"/": "no-store",
		regexp.MustCompile(`/static/\w+/tokens\.css`).FindString(landing.Body.String()): "immutable",
		"/static/another-build/tokens.css":                                              "no-store",
	} {
		if got := send(http.MethodGet, path).Header().Get("Cache-Control"); !strings.Contains(got, want) {
			t.Errorf("%s: Cache-Control is %q, want %s", path, got, want)
		}
	}
}
