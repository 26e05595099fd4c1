//go:build unix

package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestDataSurvivesARestart(t *testing.T) {
	t.Parallel()
	o := options(filepath.Join(t.TempDir(), "it's a+b&c %20"))
	c := start(t, o)
	wantValue(t, c.URL(), "SHOW fsync", "off")
	query(t, c.URL(), "CREATE TABLE heroes AS SELECT 'Åsa' AS name")

	_, err := Start(t.Context(), o)
	wantLine(t, err, "is in use", fmt.Sprint("pid ", os.Getpid()), "--data")

	must(t, c.Stop())
	must(t, c.Stop())
	<-c.Done()

	o.Volatile = false
	c = start(t, o)
	for sql, want := range map[string]string{
		"SELECT name FROM heroes":   "Åsa",
		"SELECT current_database()": "waystone",
		"SHOW fsync":                "on",
		"SHOW synchronous_commit":   "on",
		"SHOW full_page_writes":     "on",
		"SHOW listen_addresses":     "",
		"SHOW max_connections":      "250",
	} {
		wantValue(t, c.URL(), sql, want)
	}
	wantPsql(t, c)
	if got := names(t, o.Dir); got != "postgres postgres.lock postgres.log" {
		t.Errorf("the data folder holds %s", got)
	}
	for _, path := range []string{"postgres", "postgres/" + socketName} {
		info, err := os.Stat(filepath.Join(o.Dir, path))
		must(t, err)
		if info.Mode().Perm() != 0o700 {
			t.Errorf("%s has mode %v, so others can reach it", path, info.Mode())
		}
	}
}

func wantPsql(t *testing.T, c *Cluster) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), c.Program("psql"), "-XAtc", "SELECT current_database()", c.URL()).CombinedOutput()
	if errors.Is(err, os.ErrNotExist) {
		t.Log("this installation has no psql to try the URL with")
	} else if string(out) != "waystone\n" {
		t.Errorf("psql %s: %v: %s", c.URL(), err, out)
	}
}

func TestPathsThatClientsCannotUse(t *testing.T) {
	t.Parallel()
	for name, dir := range map[string]string{"deep": strings.Repeat("deep folder/", 20), "comma": "a,b"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := start(t, options(filepath.Join(t.TempDir(), dir)))
			wantPsql(t, c)
			must(t, c.Stop())
			if _, err := os.Lstat(c.endpoint.host); !errors.Is(err, os.ErrNotExist) {
				t.Errorf("the link %s was left behind", c.endpoint.host)
			}
		})
	}
}

func TestEnvironmentIsIgnored(t *testing.T) {
	for name, value := range map[string]string{
		"PGDATA": "/nowhere", "PGPORT": "1", "PGSERVICE": "missing", "PGOPTIONS": "-c nonsense=1",
		"PGTZ": "Asia/Tokyo", "TZ": "Asia/Tokyo", "LC_ALL": "xx_XX.LATIN1",
	} {
		t.Setenv(name, value)
	}
	t.Chdir(t.TempDir())
	c := start(t, options(".waystone"))
	wantValue(t, c.URL(), "SHOW server_encoding", "UTF8")
	wantValue(t, c.URL(), "SHOW timezone", "UTC")
	wantValue(t, c.URL(), "SELECT datcollate FROM pg_database WHERE datname = 'waystone'", "C")
	wantPsql(t, c)
}

func TestUnfinishedInitdbDoesNotWedgeTheFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	o := options(dir)

	o.BinDir = fakePrograms(t, "17.0", "echo 'initdb: error: disk is full' >&2; exit 1")
	_, err := Start(t.Context(), o)
	wantLine(t, err, "cannot create the database: disk is full", "postgres.log")

	o.BinDir = fakePrograms(t, "17.0", "echo begun >&2; exec sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for log := []byte{}; !strings.Contains(string(log), "begun") && ctx.Err() == nil; time.Sleep(pollInterval) {
			log, _ = os.ReadFile(folder(dir).log())
		}
	}()
	if _, err := Start(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancelled start", err)
	}

	must(t, os.MkdirAll(filepath.Join(dir, stagingPrefix+"killed", "base"), 0o700))
	start(t, options(dir))
	if got := names(t, dir); strings.Contains(got, stagingPrefix) {
		t.Errorf("the data folder still holds %s", got)
	}
}

func TestTroubleWithAnExistingCluster(t *testing.T) {
	t.Parallel()
	o := options(publicDir(t))
	cluster := folder(o.Dir).cluster()
	c := start(t, o)
	user, err := accountFor(cluster)
	must(t, err)
	query(t, c.URL(), "CREATE TABLE heroes AS SELECT 'Åsa' AS name")

	t.Run("a crash is reported, and recovered from though its pid is reused", func(t *testing.T) {
		must(t, syscall.Kill(c.server.pid(), syscall.SIGKILL))
		<-c.Done()
		wantLine(t, c.Stop(), "stopped abruptly", "postgres.log")

		squatter := exec.CommandContext(t.Context(), "sleep", "600")
		user.apply(squatter)
		must(t, squatter.Start())
		t.Cleanup(func() { _ = squatter.Wait() })
		for _, path := range []string{pidFilePath(cluster), filepath.Join(cluster, socketName+".lock")} {
			text, err := os.ReadFile(path)
			must(t, err)
			_, rest, _ := strings.Cut(string(text), "\n")
			must(t, os.WriteFile(path, fmt.Appendf(nil, "%d\n%s", squatter.Process.Pid, rest), 0o600))
		}
		wantValue(t, start(t, o).URL(), "SELECT name FROM heroes", "Åsa")
	})

	t.Run("a server started by hand is left alone", func(t *testing.T) {
		byHand := exec.CommandContext(t.Context(), c.Program("postgres"), "-D", cluster, "-h", "", "-k", socketDirSetting)
		user.apply(byHand)
		p, err := startProcess(byHand)
		must(t, err)
		defer p.abort()
		for readPIDFile(cluster).status != "ready" {
			select {
			case <-p.done:
				t.Fatal(p.err)
			case <-time.After(pollInterval):
			}
		}
		_, err = Start(t.Context(), o)
		wantLine(t, err, "postgres did not start", `"postmaster.pid" already exists`)
	})

	t.Run("another major version is refused", func(t *testing.T) {
		other := o
		other.BinDir = fakePrograms(t, "99.1", "")
		_, err := Start(t.Context(), other)
		wantLine(t, err, fmt.Sprint("made by postgres ", c.programs.major), "holds postgres 99", "--postgres-bin")
	})

	t.Run("a bad setting is quoted", func(t *testing.T) {
		must(t, os.WriteFile(filepath.Join(cluster, "postgresql.auto.conf"), []byte("shared_bufers = 1\n"), 0o600))
		_, err := Start(t.Context(), o)
		wantLine(t, err, "postgres did not start", `"shared_bufers" in file`, "postgres.log")
	})
}

func TestUnusableFolders(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "postgres", "notes.txt")
	must(t, os.Mkdir(filepath.Dir(file), 0o700))
	must(t, os.WriteFile(file, nil, 0o600))

	_, err := Start(t.Context(), options(dir))
	wantLine(t, err, "is not a postgres cluster", "move it away")
	_, err = Start(t.Context(), options(file))
	wantLine(t, err, "cannot use the data folder", "--data")
}
