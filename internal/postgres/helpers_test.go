//go:build unix

package postgres

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options(dir string) Options {
	return Options{Dir: dir, BinDir: os.Getenv("WAYSTONE_POSTGRES_BIN"), NoFetch: true, Volatile: true}
}

func start(t *testing.T, o Options) *Cluster {
	t.Helper()
	c, err := Start(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { _ = c.Stop() })
	return c
}

// query runs statements in a new session and returns the last value they yield, as text.
func query(t *testing.T, url, sql string) (value string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	must(t, err)
	for _, result := range results {
		for _, row := range result.Rows {
			value = string(row[0])
		}
	}
	return value
}

func wantValue(t *testing.T, url, sql, want string) {
	t.Helper()
	if got := query(t, url, sql); got != want {
		t.Errorf("%s: got %q, want %q", sql, got, want)
	}
}

// wantLine checks that err is one lower-case line that holds every part.
func wantLine(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	line := err.Error()
	t.Log(line)
	if strings.Contains(line, "\n") || line[:1] != strings.ToLower(line[:1]) {
		t.Error("the error is not one lower-case line")
	}
	for _, part := range parts {
		if !strings.Contains(line, part) {
			t.Errorf("the error lacks %q", part)
		}
	}
}

func needRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("this test runs only as root")
	}
}

// publicDir is like t.TempDir, but the user that root borrows can enter it.
func publicDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "waystone test ") //nolint:usetesting // Only its owner can enter t.TempDir().
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	must(t, os.Chmod(dir, 0o755))
	return dir
}

// fakeServer is a script that answers like the postgres of a version when asked for it.
func fakeServer(version string) string {
	return "#!/bin/sh\necho 'postgres (PostgreSQL) " + version + "'\n"
}

// fakePrograms returns a folder that passes for an installation, with the given body for initdb.
func fakePrograms(t *testing.T, version, initdb string) string {
	t.Helper()
	// Linux refuses to run a script while a child, between fork and exec, still has it open for writing.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()

	dir, err := filepath.EvalSymlinks(publicDir(t))
	must(t, err)
	for name, script := range map[string]string{"postgres": fakeServer(version), "initdb": "#!/bin/sh\n" + initdb} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755))
		must(t, os.Chmod(filepath.Join(dir, name), 0o755))
	}
	return dir
}

func testFinder(t *testing.T) finder {
	t.Helper()
	user, err := accountFor("")
	must(t, err)
	return finder{cache: filepath.Join(publicDir(t), "cache"), user: user, logger: slog.New(slog.DiscardHandler)}
}

func names(t *testing.T, dir string) string {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	var all []string
	for _, e := range entries {
		all = append(all, e.Name())
	}
	return strings.Join(all, " ")
}
