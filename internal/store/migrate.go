package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"math"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/waystone-games/waystone/ent/migrations"
)

// migrate applies the files in ent/migrations under a lock, and refuses a newer database.
func migrate(ctx context.Context, db *sql.DB) error {
	return Migrate(ctx, db, migrations.Files, math.MaxInt64)
}

// VersionTable has a row for each migration that has been applied.
const VersionTable = "waystone_migrations"

// Dial connects to a database without migrating it.
func Dial(ctx context.Context, url string) (*pgxpool.Pool, error) { return connect(ctx, url, false) }

// Migrate applies some files as [Open] does, but none past a version.
func Migrate(ctx context.Context, db *sql.DB, files fs.FS, upTo int64) error {
	// Try once a second, for ten minutes.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files,
		goose.WithSessionLocker(locker), goose.WithTableName(VersionTable))
	if err != nil {
		return err
	}
	// GetDBVersion takes the lock, so only one server ever creates the table of versions.
	found, err := provider.GetDBVersion(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the database's version: %w", err)
	}
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; found > known {
		return fmt.Errorf("the database is at version %d, but this build knows only up to %d: run a newer Waystone", found, known)
	}
	if _, err := provider.UpTo(ctx, upTo); err != nil {
		return fmt.Errorf("cannot migrate the database: %w", err)
	}
	return nil
}
