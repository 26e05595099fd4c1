// Package postgres runs the private Postgres cluster that Waystone keeps in its data folder.
//
// The data folder holds:
//
//	postgres/      the cluster and, on Unix, its socket
//	postgres.lock  locked while a Cluster is running; names its process and its URL
//	postgres.log   what Postgres has logged
//
// Every error is one line that can be shown to the user as it is.
package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
)

const (
	database  = "waystone"
	superuser = "waystone"
)

// Options says where a cluster lives and which programs run it. Only Dir is required.
type Options struct {
	// Dir is Waystone's data folder. It is created if it is missing.
	Dir string
	// BinDir is the folder of the Postgres programs. If it is empty, Start looks for them.
	BinDir string
	// NoFetch forbids downloading a build when no programs are found.
	// A test binary never downloads one, whatever this says.
	NoFetch bool
	// Volatile turns fsync off, for tests. Commits still survive a killed process, but not a power cut.
	Volatile bool
	// Logger is told of steps that may take a while. It may be nil.
	Logger *slog.Logger
}

// Cluster is a running Postgres server. It shuts down if this process dies, and it gets
// no signals from the terminal, so the caller can finish its work before it calls Stop.
type Cluster struct {
	folder   folder
	lock     *lock
	user     account
	programs programs
	endpoint *endpoint
	server   *process

	stopOnce sync.Once
	stopErr  error
}

// Start locks the data folder, creates a cluster there if it has none, starts Postgres and
// returns once [Cluster.URL] accepts connections. ctx bounds the start, which can include a
// download or crash recovery, but not the life of the cluster.
//
// Start unsets this process's PG* environment variables. They describe some other server,
// pgx and libpq both obey them, and a URL cannot override them all.
func Start(ctx context.Context, o Options) (*Cluster, error) {
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	unsetPGVariables()

	f, err := makeFolder(o.Dir)
	if err != nil {
		return nil, err
	}
	l, err := lockFolder(ctx, f)
	if err != nil {
		return nil, err
	}
	c := &Cluster{folder: f, lock: l}
	if err := c.start(ctx, o); err != nil {
		c.release()
		if ctx.Err() != nil {
			return nil, fmt.Errorf("stopped while starting postgres: %w", ctx.Err())
		}
		return nil, err
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, o Options) error {
	major, err := c.folder.major()
	if err != nil {
		return err
	}
	if c.user, err = accountFor(c.folder.cluster()); err != nil {
		return err
	}
	if c.programs, err = newFinder(o, c.user).find(ctx, major); err != nil {
		return err
	}
	if c.endpoint, err = newEndpoint(ctx, c.folder); err != nil {
		return err
	}
	log, err := openLog(c.folder.log())
	if err != nil {
		return c.folder.unusable(err)
	}
	defer log.close()

	run := launcher{c.folder, c.programs, c.endpoint, c.user, log, o.Volatile}
	if major == anyMajor {
		o.Logger.InfoContext(ctx, "creating the database", "dir", c.folder.cluster(), "postgres", c.programs.major)
		if err := run.initdb(ctx); err != nil {
			return err
		}
	}
	if c.server, err = run.postgres(ctx); err != nil {
		return err
	}
	if err := c.ensureDatabase(ctx); err != nil {
		c.server.abort()
		return fmt.Errorf("cannot open the %s database: %s; see %s", database, oneLine(err.Error()), c.folder.log())
	}
	if err := c.lock.announce(c.URL()); err != nil {
		c.server.abort()
		return c.folder.unusable(err)
	}
	o.Logger.DebugContext(ctx, "postgres is ready", "pid", c.server.pid(), "programs", c.programs.dir)
	return nil
}

func (c *Cluster) ensureDatabase(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, c.endpoint.url("postgres"))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()

	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", database).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, "CREATE DATABASE "+database)
	}
	return err
}

// URL returns the URL of the "waystone" database, for pgx or for programs such as psql.
// It signs in as a superuser, and may differ at the next Start.
func (c *Cluster) URL() string { return c.endpoint.url(database) }

// Program returns the full path of a program beside the server's own, such as "pgbench".
// The file may not exist: a downloaded build has no client programs.
func (c *Cluster) Program(name string) string { return c.programs.path(name) }

// Command prepares any program to run as the same user as Postgres, who is never root.
func (c *Cluster) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	c.user.apply(cmd)
	return cmd
}

// Done returns a channel that is closed once Postgres has exited, for whatever reason.
// The data folder stays locked until Stop is called.
func (c *Cluster) Done() <-chan struct{} { return c.server.done }

// Stop ends every session, waits for Postgres to exit and unlocks the data folder.
// It returns an error if Postgres crashed, now or earlier. Later calls return the same result.
func (c *Cluster) Stop() error {
	c.stopOnce.Do(func() {
		defer c.release()
		if err := c.server.stop(); err != nil {
			c.stopErr = fmt.Errorf("postgres stopped abruptly (%w); see %s, then start again to recover", err, c.folder.log())
		}
	})
	return c.stopErr
}

// Crash is like Stop, but Postgres writes nothing more, and must recover at its next start.
func (c *Cluster) Crash() {
	c.server.abort()
	_ = c.Stop() // It can only say that Postgres crashed.
}

func (c *Cluster) release() {
	if c.endpoint != nil {
		c.endpoint.close()
	}
	c.lock.release()
}

func unsetPGVariables() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
		}
	}
}
