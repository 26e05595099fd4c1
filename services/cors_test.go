package services_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

func TestOriginsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]services.Origin{
		"HTTPS://Game.Example.com:443/": "https://game.example.com",
		"http://localhost:5173":         "http://localhost:5173",
		"http://[::1]:80":               "http://[::1]",
		"https://*.example.com":         "https://*.example.com",
		"https://bücher.example":        "https://xn--bcher-kva.example",
		"capacitor://localhost":         "capacitor://localhost",
		"*":                             "*",
	} {
		var got services.Origin
		if err := got.UnmarshalText([]byte(" " + given)); got != want {
			t.Errorf("%q is read as %q (%v), want %q", given, got, err, want)
		}
	}
	for given, want := range map[string]string{
		"":                          "scheme",
		"localhost:5173":            "scheme",
		"null":                      "serve it over HTTP",
		"https://example.com/game":  "sends only https://example.com",
		"https://me@example.com":    "sends only https://example.com",
		"https://*example.com":      "SCHEME://HOST",
		"https://a.com https://b.c": "SCHEME://HOST",
		"http://localhost:*":        "SCHEME://HOST",
		"https://":                  "SCHEME://HOST",
		"http://localhost:99999":    "65535",
	} {
		if err := new(services.Origin).UnmarshalText([]byte(given)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", given, err, want)
		}
	}
}

func TestCORS(t *testing.T) {
	t.Parallel()
	const game, rpc = "https://game.example.com", "/waystone.v1.PackService/ListPacks"
	shut := apptest.New(t)
	open := apptest.New(t, apptest.Front(console.New), apptest.Configure(func(_ *store.Options, o *services.Options) {
		o.CORSOrigins = []services.Origin{game, "https://*.example.org"}
	}))
	var asset string
	for _, asset = range apptest.Must(open.Player(t).Pack.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "emberfall"}))(t).GetAssetUrls() {
		break
	}
	for _, tc := range []struct {
		app                  *apptest.App
		method, path, origin string
		allowed              bool
	}{
		{open, "OPTIONS", rpc, game, true},
		{open, "POST", rpc, game, true},
		{open, "POST", rpc, "https://beta.example.org", true},
		{open, "GET", asset, game, true},
		{open, "OPTIONS", rpc, "https://game.example.com.evil.example", false},
		{open, "POST", rpc, "https://notexample.org", false},
		{open, "POST", rpc, "http://game.example.com", false},
		{open, "GET", "/console/sign-in", game, false},
		{open, "OPTIONS", "/console/sign-in", game, false},
		{open, "GET", "/play", game, false},
		{shut, "OPTIONS", rpc, game, false},
	} {
		req := apptest.Must(http.NewRequestWithContext(t.Context(), tc.method, tc.app.URL+tc.path, strings.NewReader("{}")))(t)
		req.Header = http.Header{"Origin": {tc.origin}, "Content-Type": {"application/json"}}
		if tc.method == "OPTIONS" {
			req.Header.Set("Access-Control-Request-Method", "POST")
			req.Header.Set("Access-Control-Request-Headers", "authorization,connect-protocol-version,content-type,grpc-timeout,x-grpc-web,x-user-agent")
		}
		reply, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		_ = reply.Body.Close()
		h := reply.Header
		if got := h.Get("Access-Control-Allow-Origin"); (got != "") != tc.allowed || h.Get("Access-Control-Allow-Credentials") != "" {
			t.Errorf("%s %s from %s has the headers %v", tc.method, tc.path, tc.origin, h)
		}
		exposed := tc.method == "OPTIONS" || strings.Contains(h.Get("Access-Control-Expose-Headers"), "Grpc-Status-Details-Bin")
		if tc.allowed && (!exposed || reply.StatusCode >= 300) {
			t.Errorf("%s %s gives %s, with %v", tc.method, tc.path, reply.Status, h)
		}
	}
}
