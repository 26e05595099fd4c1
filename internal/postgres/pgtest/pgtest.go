// Package pgtest lends each test a database of its own, on one real Postgres cluster per test binary.
//
// A package that uses it must run its tests through [Main]:
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
package pgtest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
)

// shared is the test binary's cluster. It is nil outside Main.
var shared *server

// Main runs the tests, stops the cluster if any of them started it, removes its files and exits.
// WAYSTONE_POSTGRES_BIN chooses the Postgres programs; none are ever downloaded.
func Main(m *testing.M) {
	shared = newServer()
	code := m.Run()
	if err := shared.close(); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		code = 1
	}
	os.Exit(code)
}

// Empty returns the URL of a new, empty database. It is dropped when
// the test ends, along with any connections that are still open.
func Empty(t testing.TB) string {
	t.Helper()
	return lend(t, func() (string, error) { return "template0", nil })
}

// Template is a database that is prepared once and copied for each test.
type Template struct {
	name func() (string, error)
}

// NewTemplate returns a template that prepare fills in on first use, so it suits a package-level
// variable. Connections that prepare leaves open are ended. If it fails, so does every test that asks for a copy.
func NewTemplate(prepare func(ctx context.Context, url string) error) *Template {
	return &Template{name: sync.OnceValues(func() (string, error) {
		ctx := context.Background() // the template outlives the test that first asks for it
		name, err := shared.create(ctx, "template0")
		if err != nil {
			return "", err
		}
		if err := prepare(ctx, shared.url(name)); err != nil {
			return "", fmt.Errorf("preparing the template: %w", err)
		}
		return name, shared.seal(ctx, name)
	})}
}

// Database is like [Empty], but the database is a copy of the template. Parallel tests may call it.
func (tp *Template) Database(t testing.TB) string {
	t.Helper()
	return lend(t, tp.name)
}

func lend(t testing.TB, template func() (string, error)) string {
	t.Helper()
	if shared == nil {
		t.Fatal("pgtest: call pgtest.Main from this package's TestMain")
	}
	source, err := template()
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	name, err := shared.create(t.Context(), source)
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	t.Cleanup(func() {
		if err := shared.drop(context.Background(), name); err != nil {
			t.Errorf("pgtest: %v", err)
		}
	})
	return shared.url(name)
}
