//go:build linux

package faults

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/postgres"
)

// A host is a place for one Postgres, which may be a primary, a standby or down.
type host struct {
	t       *testing.T
	dir     string
	cluster *postgres.Cluster
	path    atomic.Value
}

func newHost(t *testing.T) *host {
	h := &host{t: t, dir: t.TempDir()}
	h.path.Store(h.dir)
	t.Cleanup(func() {
		if h.cluster != nil {
			h.cluster.Crash()
		}
	})
	return h
}

func (h *host) socket() string { return h.path.Load().(string) }

func (h *host) start() {
	options := postgres.Options{Dir: h.dir, BinDir: os.Getenv("WAYSTONE_POSTGRES_BIN"), Volatile: !*full}
	h.cluster = apptest.Must(postgres.Start(h.t.Context(), options))(h.t)
	config := apptest.Must(pgconn.ParseConfig(h.cluster.URL()))(h.t)
	_, path := pgconn.NetworkAddress(config.Host, config.Port)
	h.path.Store(path)
}

// connect signs in as a superuser, past every proxy.
func (h *host) connect() (conn *pgx.Conn, hangUp func()) {
	h.t.Helper()
	conn = apptest.Must(pgx.Connect(h.t.Context(), h.cluster.URL()))(h.t)
	return conn, func() { _ = conn.Close(context.Background()) }
}

func (h *host) exec(statements ...string) {
	h.t.Helper()
	conn, hangUp := h.connect()
	defer hangUp()
	for _, sql := range statements {
		apptest.Must(conn.Exec(h.t.Context(), sql))(h.t)
	}
}

// query returns each row as a struct, whose fields are the columns in order.
func query[Row any](h *host, sql string, args ...any) []Row {
	h.t.Helper()
	conn, hangUp := h.connect()
	defer hangUp()
	rows, _ := conn.Query(h.t.Context(), sql, args...) // Reading them reports the error.
	return apptest.Must(pgx.CollectRows(rows, pgx.RowToStructByPos[Row]))(h.t)
}

func value[T any](h *host, sql string) T {
	h.t.Helper()
	return query[struct{ Value T }](h, sql)[0].Value
}

// A database is two hosts, of which one is the primary.
type database struct {
	t       *testing.T
	hosts   [2]*host
	leading atomic.Int32
	// replication carries the primary's log to the standby.
	replication *proxy
}

func newDatabase(t *testing.T) *database {
	d := &database{t: t, hosts: [2]*host{newHost(t), newHost(t)}}
	d.replication = newProxy(t, d.socket)
	d.primary().start()
	d.primary().exec("CREATE ROLE game LOGIN", "ALTER DATABASE waystone OWNER TO game")
	return d
}

func (d *database) primary() *host { return d.hosts[d.leading.Load()] }

func (d *database) standby() *host { return d.hosts[1-d.leading.Load()] }

// socket is always the primary's, like an address that moves in a failover.
func (d *database) socket() string { return d.primary().socket() }

// addStandby copies the primary to the other host, and has commits wait for that.
func (d *database) addStandby() {
	primary, standby := d.primary(), d.standby()
	folder := filepath.Join(standby.dir, "postgres")
	must(d.t, os.RemoveAll(folder))
	out, err := exec.CommandContext(d.t.Context(), primary.cluster.Program("pg_basebackup"), "--pgdata="+folder, "--write-recovery-conf", "--checkpoint=fast", "--no-sync",
		fmt.Sprintf("--dbname=host=127.0.0.1 port=%d user=waystone sslmode=disable gssencmode=disable", d.replication.port)).CombinedOutput()
	// The primary's socket is in its folder, so the copy has that socket's lock.
	if err := cmp.Or(err, os.Remove(filepath.Join(folder, filepath.Base(primary.socket())+".lock"))); err != nil {
		d.t.Fatalf("pg_basebackup: %v\n%s", err, out)
	}
	standby.start()
	primary.exec("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()")
	await(d.t, "the standby to catch up", func() bool {
		return value[bool](primary, "SELECT EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming')")
	})
}

// waitingForStandby counts the commits that only the primary has.
func (d *database) waitingForStandby() int {
	return value[int](d.primary(), "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
}

// promote follows the loss of the primary.
func (d *database) promote() {
	d.replication.each((*link).cut)
	if !value[bool](d.standby(), "SELECT pg_promote()") {
		d.t.Fatal("the standby was not promoted")
	}
	d.leading.Store(1 - d.leading.Load())
}
