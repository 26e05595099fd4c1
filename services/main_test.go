package services_test

import (
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// together runs n calls at once, and returns their results in order.
func together[T any](n int, call func(i int) (T, error)) ([]T, []error) {
	values, errs := make([]T, n), make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { values[i], errs[i] = call(i) })
	}
	calls.Wait()
	return values, errs
}

// reasons counts outcomes by reason, with "" for success.
func reasons(errs []error) map[string]int {
	counts := map[string]int{}
	for _, err := range errs {
		reason := apptest.Info(err).GetReason()
		if err != nil && reason == "" {
			reason = err.Error()
		}
		counts[reason]++
	}
	return counts
}

// database connects to an app's database behind the server's back.
func database(t testing.TB, app *apptest.App) *pgx.Conn {
	conn := apptest.Must(pgx.Connect(t.Context(), app.DatabaseURL))(t)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return conn
}

func query[T any](t *testing.T, db *pgx.Conn, sql string, args ...any) (value T) {
	t.Helper()
	if err := db.QueryRow(t.Context(), sql, args...).Scan(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// snapshot changes if any character or journal does.
func snapshot(t *testing.T, db *pgx.Conn) string {
	t.Helper()
	return query[string](t, db, `SELECT concat((SELECT count(*) FROM journal), (SELECT string_agg(md5(c::text), ' ' ORDER BY id) FROM characters c))`)
}
