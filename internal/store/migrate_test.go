package store

import (
	"strings"
	"sync"
	"testing"

	entmigrate "github.com/waystone-games/waystone/ent/migrate"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestMigrationsMatchTheSchema(t *testing.T) {
	t.Parallel()
	s, err := Open(t.Context(), Options{URL: pgtest.Empty(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var drift strings.Builder
	if err := s.db.Schema.WriteTo(t.Context(), &drift, entmigrate.WithDropColumn(true), entmigrate.WithDropIndex(true)); err != nil {
		t.Fatal(err)
	}
	if drift.Len() > 0 {
		t.Errorf("ent/schema has changed. Review this and save it as the next file in ent/migrations:\n\n-- +goose Up\n%s", &drift)
	}
}

func TestServersMigrateOneDatabaseAtOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	var servers sync.WaitGroup
	for range 3 {
		servers.Go(func() {
			s, err := Open(t.Context(), Options{URL: url})
			if err != nil {
				t.Error(err)
				return
			}
			s.Close()
		})
	}
	servers.Wait()
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	s, err := Open(t.Context(), Options{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.pool.Exec(t.Context(), "INSERT INTO waystone_migrations (version_id, is_applied) VALUES (99999, true)"); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), Options{URL: url}); err == nil || !strings.Contains(err.Error(), "run a newer Waystone") {
		t.Errorf("Open = %v, want advice to run a newer build", err)
	}
}
