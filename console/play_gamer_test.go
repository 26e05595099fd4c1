package console_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/apptest"
)

// A gamer plays as a browser that keeps cookies and runs no script.
type gamer struct {
	t      *testing.T
	app    *apptest.App
	client *http.Client
	header http.Header
}

func newGamer(t *testing.T, app *apptest.App) *gamer {
	return &gamer{t: t, app: app, client: &http.Client{Jar: apptest.Must(cookiejar.New(nil))(t)}, header: http.Header{}}
}

// A gameScreen is where a request ended, after redirects.
type gameScreen struct {
	*gamer
	status     int
	path, html string
}

func (g *gamer) send(method, path string, form url.Values) gameScreen {
	g.t.Helper()
	req := apptest.Must(http.NewRequestWithContext(g.t.Context(), method, g.app.URL+path, strings.NewReader(form.Encode())))(g.t)
	req.Header = g.header.Clone()
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	res, err := g.client.Do(req)
	if err != nil {
		g.t.Fatal(err)
	}
	defer func() { _ = res.Body.Close() }()
	return gameScreen{g, res.StatusCode, res.Request.URL.Path, string(apptest.Must(io.ReadAll(res.Body))(g.t))}
}

func (g *gamer) open(path string) gameScreen {
	g.t.Helper()
	return g.send(http.MethodGet, path, nil)
}

// create makes a character and returns the path of its screens.
func (g *gamer) create(name string) string {
	g.t.Helper()
	return g.open("/play").press("/play", "name", name).has(http.StatusOK).path
}

// fight takes a new character to the first hunting ground and starts an encounter there.
func (g *gamer) fight(hero, encounterID string) gameScreen {
	g.t.Helper()
	g.open(hero).press("/travel", "route", "harvest-lane").says(`http-equiv="refresh"`)
	g.app.Clock.Advance(time.Minute)
	offers := g.open(hero).press("/hunt")
	offer := offers.find(`data-encounter="` + encounterID + `".*?name="offer" value="(\w+)"`)[1]
	return offers.press("/fight", "offer", offer).says("Round 1")
}

func (g *gamer) token() string {
	for _, cookie := range g.client.Jar.Cookies(apptest.Must(url.Parse(g.app.URL + "/play"))(g.t)) {
		if cookie.Name == "waystone_player" {
			return cookie.Value
		}
	}
	return ""
}

// press sends the first form whose action has an ending, with its hidden fields. Fields
// alternates the names and values of the others.
func (s gameScreen) press(ending string, fields ...string) gameScreen {
	s.t.Helper()
	form, values := s.find(`action="([^"]*`+ending+`)"(.*?)</form>`), url.Values{}
	for _, hidden := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(form[2], -1) {
		values.Set(hidden[1], hidden[2])
	}
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	return s.send(http.MethodPost, form[1], values)
}

// playOut repeats a move until the fight ends.
func (s gameScreen) playOut(move string) gameScreen {
	s.t.Helper()
	for !strings.HasSuffix(s.path, "/result") {
		s = s.press("/round", "move", move).omits("notice problem")
	}
	return s
}

func (s gameScreen) find(pattern string) []string {
	s.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(s.html)
	if match == nil {
		s.t.Fatalf("nothing at %s matches %s:\n%s", s.path, pattern, s.html)
	}
	return match
}

func (s gameScreen) has(status int) gameScreen {
	s.t.Helper()
	if s.status != status {
		s.t.Fatalf("%s: got status %d, want %d:\n%s", s.path, s.status, status, s.html)
	}
	return s
}

func (s gameScreen) says(texts ...string) gameScreen {
	s.t.Helper()
	for _, text := range texts {
		s.find(regexp.QuoteMeta(text))
	}
	return s
}

func (s gameScreen) omits(text string) gameScreen {
	s.t.Helper()
	if strings.Contains(s.html, text) {
		s.t.Fatalf("%s says %q:\n%s", s.path, text, s.html)
	}
	return s
}
