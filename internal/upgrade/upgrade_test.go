// Package upgrade_test holds every later release to the databases and packs of the earlier ones.
// Each folder in testdata was written by make fixtures, and is never changed once it is released.
package upgrade_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/backup"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/store"
)

func TestMain(m *testing.M) { apptest.Main(m) }

const databaseFile, scriptFile = "database.backup", "script.json"

// A script is what a release's clients did after its backup was made.
type script struct {
	Time       time.Time
	Characters []string
	Calls      []call
}

// A call must succeed. If it has a reply, today's must hold all of that, and may hold more.
type call struct {
	Procedure, Token string
	Request          json.RawMessage
	Reply            json.RawMessage `json:",omitempty"`
}

func (c call) send(t *testing.T, app *apptest.App) json.RawMessage {
	t.Helper()
	req := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, app.URL+"/waystone.v1."+c.Procedure, bytes.NewReader(c.Request)))(t)
	req.Header.Set("Content-Type", "application/json")
	reply, err := apptest.Signed(http.DefaultTransport, c.Token).RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	body := apptest.Must(io.ReadAll(reply.Body))(t)
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s", c.Procedure, c.Request, body)
	}
	return body
}

func decode(t *testing.T, text []byte) (value any) {
	apptest.Must(0, json.Unmarshal(text, &value))(t)
	return value
}

// lacking returns the path to something that was there and no longer is, or "".
func lacking(now, was any) string {
	switch was := was.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range was {
			if path := lacking(fields[name], value); path != "" {
				return "." + name + path
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(was) {
			return fmt.Sprintf(" has %d items, and had %d", len(items), len(was))
		}
		for i := range was {
			if path := lacking(items[i], was[i]); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
	default:
		if now != was {
			return fmt.Sprintf(" is %v, and was %v", now, was)
		}
	}
	return ""
}

func eachFixture(t *testing.T, pattern string, check func(t *testing.T, path string)) {
	t.Parallel()
	paths := apptest.Must(filepath.Glob(filepath.Join("testdata", "*", pattern)))(t)
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) { check(t, path) })
	}
}

func TestEveryReleasedDatabasePlaysOn(t *testing.T) {
	eachFixture(t, databaseFile, func(t *testing.T, path string) {
		var s script
		apptest.Must(0, json.Unmarshal(apptest.Must(os.ReadFile(filepath.Join(filepath.Dir(path), scriptFile)))(t), &s))(t)
		url := pgtest.Empty(t)
		archive := apptest.Must(backup.Open(bytes.NewReader(apptest.Must(os.ReadFile(path))(t))))(t)
		if summary := apptest.Must(archive.Restore(t.Context(), url))(t); len(summary.Skipped) > 0 {
			t.Errorf("no migration makes %v", summary.Skipped)
		}
		app := apptest.New(t, func(a *apptest.App) {
			a.DatabaseURL = url
			a.Clock.Advance(s.Time.Sub(a.Clock.Now()))
		})
		for _, c := range s.Calls {
			if reply := c.send(t, app); c.Reply != nil {
				if path := lacking(decode(t, reply), decode(t, c.Reply)); path != "" {
					t.Errorf("%s %s: %s", c.Procedure, c.Request, path)
				}
			}
		}
		for _, id := range s.Characters {
			verdict := apptest.Must(app.Store.VerifyJournal(t.Context(), id, 0))(t)
			for _, stretch := range verdict.Stretches {
				if o := stretch.GetOutcome(); o != pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED && o != pb.ReplayOutcome_REPLAY_OUTCOME_OTHER_RULES {
					t.Errorf("replay of %s gave %v", id, stretch)
				}
			}
		}
	})
}

func TestEveryReleasedPackIsSoundAndPublishes(t *testing.T) {
	eachFixture(t, "*.zip", func(t *testing.T, path string) {
		source := pack.ReadZip(filepath.Base(path), apptest.Must(os.ReadFile(path))(t))
		s := apptest.Must(store.Open(t.Context(), store.Options{URL: pgtest.Empty(t)}))(t)
		defer s.Close()
		apptest.Must(s.Import(t.Context(), source, store.ImportOnce))(t)
	})
}
