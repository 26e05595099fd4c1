package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/waystone-games/waystone/internal/postgres"
	"github.com/waystone-games/waystone/internal/store"
)

type databaseFlags struct {
	Data               string `default:".waystone" placeholder:"DIR" help:"The folder of the private Postgres (default: ${default})."`
	DatabaseURL        string `placeholder:"URL" help:"Use your own Postgres instead of a private one."`
	DatabaseDirectURL  string `placeholder:"URL" help:"If --database-url leads to a pooler such as PgBouncer, the same database without it, for migrations and LISTEN."`
	PostgresBin        string `placeholder:"DIR" help:"The folder of the Postgres programs, if they are not found."`
	NoPostgresDownload bool   `help:"Never download Postgres."`
}

// A database is a store, and the private cluster that holds it if there is one.
type database struct {
	*store.Store
	cluster *postgres.Cluster
}

func (f databaseFlags) Validate() error {
	if f.DatabaseDirectURL != "" && f.DatabaseURL == "" {
		return errors.New("--database-direct-url needs --database-url")
	}
	return nil
}

// oneDatabase refuses a flag that a variable would overrule, where the wrong database would go unnoticed.
func (f databaseFlags) oneDatabase(line *kong.Context) error {
	typed := func(name string) bool {
		return slices.ContainsFunc(line.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == name })
	}
	switch {
	case typed("data") && f.DatabaseURL != "":
		return errors.New("--data names one database, and --database-url or WAYSTONE_DATABASE_URL another: leave one out")
	case typed("database-url") && f.DatabaseDirectURL != "" && !typed("database-direct-url"):
		return errors.New("WAYSTONE_DATABASE_DIRECT_URL would be used in place of --database-url: unset it, or give --database-direct-url too")
	}
	return nil
}

// exists keeps a command that was run in the wrong folder from making a database there.
func (f databaseFlags) exists() error {
	if _, err := os.Stat(f.Data); err != nil && f.DatabaseURL == "" {
		return fmt.Errorf("there is no data folder at %s: give --data or --database-url", f.Data)
	}
	return nil
}

// warnIfNew is for a command that may come before a server's first start.
func (f databaseFlags) warnIfNew(term terminal) {
	if f.exists() != nil {
		printf(term.err, "Making a new database in %s. For that of a server which has run, give its --data or --database-url.\n", f.Data)
	}
}

func (f databaseFlags) open(ctx context.Context, options store.Options) (db database, err error) {
	if options.URL, options.DirectURL = f.DatabaseURL, f.DatabaseDirectURL; options.URL != "" {
		switch db.Store, err = store.Open(ctx, options); {
		case err != nil && options.DirectURL != "":
			return db, fmt.Errorf("%w; check --database-url and --database-direct-url", err)
		case err != nil:
			return db, fmt.Errorf("%w; check --database-url, or leave it out to use a private Postgres", err)
		}
		return db, nil
	}
	db.cluster, err = f.startCluster(ctx, options.Log)
	if err != nil {
		return db, err
	}
	options.URL = db.cluster.URL()
	if db.Store, err = store.Open(ctx, options); err != nil {
		return db, errors.Join(err, db.cluster.Stop())
	}
	return db, nil
}

// reach gives one task the database's URL, whether or not a server is running on it.
func (f databaseFlags) reach(ctx context.Context, task func(url string) error) error {
	if f.DatabaseURL != "" {
		return task(cmp.Or(f.DatabaseDirectURL, f.DatabaseURL))
	}
	switch url, err := postgres.Attach(ctx, f.Data); {
	case err != nil:
		return err
	case url != "":
		return task(url)
	}
	cluster, err := f.startCluster(ctx, nil)
	if err != nil {
		return err
	}
	return errors.Join(task(cluster.URL()), cluster.Stop())
}

// visit is like reach, but migrates the database and opens it.
func (f databaseFlags) visit(ctx context.Context, task func(*store.Store) error) error {
	return f.reach(ctx, func(url string) error {
		f.DatabaseURL = cmp.Or(f.DatabaseURL, url)
		db, err := f.open(ctx, store.Options{})
		if err != nil {
			return err
		}
		return errors.Join(task(db.Store), db.close())
	})
}

func (f databaseFlags) startCluster(ctx context.Context, log *slog.Logger) (*postgres.Cluster, error) {
	return postgres.Start(ctx, postgres.Options{Dir: f.Data, BinDir: f.PostgresBin, NoFetch: f.NoPostgresDownload, Logger: log})
}

// gone is closed if the private cluster exits.
func (db database) gone() <-chan struct{} {
	if db.cluster == nil {
		return nil
	}
	return db.cluster.Done()
}

func (db database) close() error {
	db.Close()
	if db.cluster == nil {
		return nil
	}
	return db.cluster.Stop()
}
