//go:build linux

package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/apptest"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

const (
	realmPack     = "emberfall"
	overworldPack = "hollowmere"
	playerCount   = 8

	attemptTimeout = 3 * time.Second
	// patience only tells a game that is stuck from one that is slow.
	patience = 2 * time.Minute
)

// A rig is three replicas on one database, and their clients.
type rig struct {
	t         *testing.T
	db        *database
	replicas  []*replica
	transport *http.Transport
	dice      *rand.Rand
	key       string
	ledger    *ledger
	players   []*player
	analyst   *analyst

	// paces has a count of finished steps for each client.
	paces   []*atomic.Int64
	clients sync.WaitGroup
	closing atomic.Bool
	// failures counts the attempts that a client had to make again.
	failures atomic.Int64
	patience time.Duration
}

func newRig(t *testing.T, pooled bool) *rig {
	r := &rig{t: t, db: newDatabase(t), transport: &http.Transport{MaxIdleConnsPerHost: 32}, dice: rand.New(rand.NewPCG(*seed, 0)), ledger: newLedger(), patience: patience}
	var pooler string
	if pooled {
		pooler = startPooler(t, r.db)
	}
	for i := range 3 {
		r.replicas = append(r.replicas, newReplica(t, fmt.Sprint("replica ", i+1), r.db, pooler))
	}
	r.replicas[0].start("--pack="+packFolder(t, realmPack), "--pack="+packFolder(t, overworldPack))
	r.replicas[1].start()
	r.replicas[2].start()
	var made struct{ Key string }
	must(t, json.Unmarshal(apptest.Must(r.replicas[0].command("keys", "create", "--scope=admin", "--json").Output())(t), &made))
	r.key = made.Key
	t.Cleanup(r.clients.Wait)
	return r
}

// packFolder writes a bundled pack out without its goals, which every publish would simulate.
func packFolder(t *testing.T, id string) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, content.Packs()[id]))
	must(t, os.Remove(filepath.Join(dir, "goals.json")))
	return dir
}

// newDice gives a goroutine dice of its own.
func (r *rig) newDice() *rand.Rand { return rand.New(rand.NewPCG(r.dice.Uint64(), 0)) }

// startLoad returns once every kind of client is at work.
func (r *rig) startLoad() {
	for _, p := range newPublishers(r) {
		r.repeat(1500*time.Millisecond, p.step)
	}
	r.players = newPlayers(r)
	r.repeat(200*time.Millisecond, newShop(r).step)
	for _, p := range r.players {
		r.repeat(100*time.Millisecond, p.step)
	}
	r.analyst = &analyst{Client: r.client(waystone.Options{Token: r.key}), ledger: r.ledger}
	r.repeat(500*time.Millisecond, r.analyst.step)
	r.awaitProgress()
}

// repeat has a client take steps, with a pause of about so long between them, until the load stops.
func (r *rig) repeat(pause time.Duration, step func(context.Context) error) {
	pace, dice, ctx := new(atomic.Int64), r.newDice(), r.t.Context()
	r.paces = append(r.paces, pace)
	r.clients.Go(func() {
		for !r.closing.Load() && ctx.Err() == nil {
			if err := step(ctx); err != nil {
				r.ledger.find(badError, "%v", err)
			}
			pace.Add(1)
			time.Sleep(pause/2 + time.Duration(dice.Int64N(int64(pause))))
		}
	})
}

// stopLoad lets each call finish, so that none is left with an unknown outcome.
func (r *rig) stopLoad() {
	r.closing.Store(true)
	r.clients.Wait()
}

// awaitProgress waits until every client has finished another step, every replica has taken
// another action, and every stream has passed what its player has been told.
func (r *rig) awaitProgress() {
	counts := slices.Clone(r.paces)
	for _, replica := range r.replicas {
		counts = append(counts, &replica.actions)
	}
	before := make([]int64, len(counts))
	for i, count := range counts {
		before[i] = count.Load()
	}
	deadline := time.Now().Add(r.patience)
	for i, count := range counts {
		if !until(deadline, func() bool { return count.Load() > before[i] }) {
			r.ledger.find(stuck, "a client or a replica did nothing for %v", r.patience)
			return
		}
	}
	r.awaitStreams(r.ledger.newestVersions())
}

func (r *rig) awaitStreams(versions map[string]int64) {
	if !until(time.Now().Add(r.patience), func() bool { return r.ledger.streamsHaveReached(versions) }) {
		r.ledger.find(stuck, "a stream was still behind after %v", r.patience)
	}
}

func until(deadline time.Time, done func() bool) bool {
	for ; !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// await ends the test if something never happens, such as a fault striking.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	if !until(time.Now().Add(patience), done) {
		t.Fatalf("waited %v for %s", patience, what)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	apptest.Must(0, err)(t)
}
