package console_test

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// An eventSource reads Server-Sent Events.
type eventSource struct {
	t     *testing.T
	lines *bufio.Scanner
}

func (g *gamer) listen(path, lastEventID string) eventSource {
	g.t.Helper()
	ctx, cancel := context.WithTimeout(g.t.Context(), time.Minute)
	g.t.Cleanup(cancel)
	req := apptest.Must(http.NewRequestWithContext(ctx, http.MethodGet, g.app.URL+path, nil))(g.t)
	req.Header.Set("Last-Event-ID", lastEventID)
	res, err := g.client.Do(req)
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(func() { _ = res.Body.Close() })
	if kind := res.Header.Get("Content-Type"); res.StatusCode != http.StatusOK || kind != "text/event-stream" {
		g.t.Fatalf("%s: got %s as %s", path, res.Status, kind)
	}
	return eventSource{g.t, bufio.NewScanner(res.Body)}
}

// next returns the fields of a message, or none at the end of the response.
func (s eventSource) next() map[string]string {
	s.t.Helper()
	fields := map[string]string{}
	for s.lines.Scan() && s.lines.Text() != "" {
		name, value, _ := strings.Cut(s.lines.Text(), ": ")
		fields[name] = value
	}
	return apptest.Must(fields, s.lines.Err())(s.t)
}

// events returns the id and the events of a message.
func (s eventSource) events() (id string, _ []*pb.Event) {
	s.t.Helper()
	fields, news := s.next(), new(pb.PollEventsResponse)
	if err := protojson.Unmarshal([]byte(fields["data"]), news); err != nil {
		s.t.Fatalf("%v: %v", fields, err)
	}
	return fields["id"], news.GetEvents()
}

func TestAPageFollowsItsCharacter(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	player, stranger := newGamer(t, app), newGamer(t, app)
	hero := player.create("Wren")
	stranger.create("Crow")
	stranger.open(hero + "/events").has(http.StatusNotFound)
	player.open(hero + "/events?after=soon").has(http.StatusBadRequest)
	if got := player.listen(hero+"/events?after=99", "").next(); got["event"] != "reload" || got["data"] != "CURSOR_UNKNOWN" {
		t.Errorf("a cursor from the future got %v", got)
	}

	source := player.listen(hero+"/events?after=1", "")
	if _, events := source.events(); len(events) > 0 {
		t.Errorf("the page was sent %v again", events)
	}
	player.open(hero).press("/travel", "route", "harvest-lane")
	departed, events := source.events()
	if len(events) == 0 || events[0].GetTravelStarted() == nil {
		t.Fatalf("got %v, want the departure", events)
	}
	app.Clock.Advance(time.Minute)
	wantArrival := func(source eventSource) {
		t.Helper()
		if _, events := source.events(); len(events) == 0 || events[0].GetArrived() == nil {
			t.Errorf("got %v, want the arrival", events)
		}
	}
	wantArrival(source)

	apptest.Must(apptest.Dial(app.URL, player.token()).Account.SignOut(t.Context(), &pb.SignOutRequest{}))(t)
	if got := source.next(); len(got) > 0 {
		t.Errorf("a revoked token got %v", got)
	}
	// The browser reconnects to the same address, and its device signs in again.
	wantArrival(player.listen(hero+"/events?after=1", departed))
}
