package pgtest_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	return conn // left open on purpose: dropping the database must cope
}

func TestEmptyIsDroppedWithItsTest(t *testing.T) {
	var url string
	t.Run("borrower", func(t *testing.T) {
		url = pgtest.Empty(t)
		if _, err := connect(t, url).Exec(t.Context(), "CREATE TABLE heroes ()"); err != nil {
			t.Fatal(err)
		}
	})
	if _, err := pgx.Connect(t.Context(), url); err == nil {
		t.Error("the database outlived its test")
	}
}

func TestTemplateIsPreparedOnceAndCopiedApart(t *testing.T) {
	var prepared atomic.Int32
	template := pgtest.NewTemplate(func(ctx context.Context, url string) error {
		prepared.Add(1)
		conn, err := pgx.Connect(ctx, url) // left open on purpose: copying must cope
		if err != nil {
			return err
		}
		_, err = conn.Exec(ctx, "CREATE TABLE visits AS SELECT 0 AS n")
		return err
	})
	for i := range 6 {
		t.Run(fmt.Sprint("copy ", i), func(t *testing.T) {
			t.Parallel()
			var visits int
			err := connect(t, template.Database(t)).QueryRow(t.Context(), "UPDATE visits SET n = n + 1 RETURNING n").Scan(&visits)
			if err != nil || visits != 1 || prepared.Load() != 1 {
				t.Errorf("%d visits, %d preparations, error %v; want one of each", visits, prepared.Load(), err)
			}
		})
	}
}
