package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/internal/postgres"
)

// server is a throwaway cluster that starts when its first database is created.
type server struct {
	start   func() error
	dir     string
	cluster *postgres.Cluster
	base    url.URL
	serial  atomic.Int64
}

func newServer() *server {
	s := new(server)
	s.start = sync.OnceValue(func() (err error) {
		if s.dir, err = os.MkdirTemp("", "waystone-pgtest-"); err != nil {
			return err
		}
		s.cluster, err = postgres.Start(context.Background(), postgres.Options{
			Dir:      s.dir,
			BinDir:   os.Getenv("WAYSTONE_POSTGRES_BIN"),
			NoFetch:  true,
			Volatile: true,
		})
		if err != nil {
			return err
		}
		return s.base.UnmarshalBinary([]byte(s.cluster.URL()))
	})
	return s
}

func (s *server) close() error {
	var err error
	if s.cluster != nil {
		err = s.cluster.Stop()
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}

func (s *server) url(name string) string {
	u := s.base
	u.Path = "/" + name
	return u.String()
}

// create copies a database and returns the name of the copy.
func (s *server) create(ctx context.Context, template string) (string, error) {
	if err := s.start(); err != nil {
		return "", err
	}
	name := fmt.Sprint("test_", s.serial.Add(1))
	return name, s.exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template)
}

// seal shuts everyone out of a database, because Postgres cannot copy one that is in use.
func (s *server) seal(ctx context.Context, name string) error {
	return s.exec(ctx,
		"ALTER DATABASE "+name+" ALLOW_CONNECTIONS false",
		"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"+name+"'")
}

func (s *server) drop(ctx context.Context, name string) error {
	return s.exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
}

func (s *server) exec(ctx context.Context, statements ...string) error {
	conn, err := pgx.Connect(ctx, s.cluster.URL())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	for _, sql := range statements {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return fmt.Errorf("%s: %w", sql, err)
		}
	}
	return nil
}
