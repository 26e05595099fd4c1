package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/waystone-games/waystone/internal/postgres"
)

// A floor is what a durable write costs with no RPC, no rules and no shared commits: each client
// replaces its own row's state, which does not compress, with one prepared UPDATE.
type floor struct {
	cluster *postgres.Cluster
	script  string
}

const (
	// floorBytes is the state of the floor that the ratio is taken against.
	floorBytes = 2048
	// Postgres keeps a row of inlineBytes in its page, which about halves the cost of writing it.
	inlineBytes = 1920
)

func (r *rig) newFloor(ctx context.Context, size int) (*floor, error) {
	conn, err := r.connect(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	table := fmt.Sprint("floor_", size)
	_, err = conn.Exec(ctx, fmt.Sprintf(`
		CREATE TABLE %[1]s (id int PRIMARY KEY, version bigint NOT NULL DEFAULT 0, state bytea);
		INSERT INTO %[1]s (id) SELECT generate_series(0, %[2]d)`, table, players-1))
	if err != nil {
		return nil, err
	}
	state := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(state) // It never fails.
	f := &floor{r.cluster, filepath.Join(r.dir, table+".sql")}
	update := fmt.Appendf(nil, `UPDATE %s SET version = version + 1, state = '\x%x' WHERE id = :client_id;`, table, state)
	return f, os.WriteFile(f.script, update, 0o600)
}

var tps = regexp.MustCompile(`tps = ([0-9.]+) \((without|excluding)`)

// run returns writes a second.
func (f *floor) run(ctx context.Context, clients int, length time.Duration) (float64, error) {
	out, err := exec.CommandContext(ctx, f.cluster.Program("pgbench"), "--no-vacuum", "--protocol=prepared", "--jobs=2",
		fmt.Sprint("--client=", clients), fmt.Sprint("--time=", int(length.Seconds())), "--file="+f.script, f.cluster.URL()).CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("pgbench: %w\n%s", err, out)
	}
	match := tps.FindSubmatch(out)
	if match == nil {
		return 0, fmt.Errorf("pgbench printed no rate:\n%s", out)
	}
	return strconv.ParseFloat(string(match[1]), 64)
}
