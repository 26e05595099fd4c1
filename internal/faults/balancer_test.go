//go:build linux

package faults

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"path"
	"sync"

	"github.com/waystone-games/waystone/internal/apptest"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

// A balancer takes one client's calls to the replicas. It stays with one for a few calls, so that
// caches both hit and go stale, and moves on after any failure.
type balancer struct {
	rig *rig

	mu   sync.Mutex
	dice *rand.Rand
	at   int
}

// client returns the SDK as a game would use it, but less patient with one attempt.
func (r *rig) client(options waystone.Options) *waystone.Client {
	options.HTTPClient, options.Timeout, options.RetryFor = &balancer{rig: r, dice: r.newDice()}, attemptTimeout, patience
	return apptest.Must(waystone.New("http://127.0.0.1", options))(r.t)
}

func (b *balancer) choose(failed bool) *replica {
	b.mu.Lock()
	defer b.mu.Unlock()
	if failed || b.dice.IntN(5) == 0 {
		b.at = (b.at + 1 + b.dice.IntN(len(b.rig.replicas)-1)) % len(b.rig.replicas)
	}
	return b.rig.replicas[b.at]
}

func (b *balancer) Do(req *http.Request) (reply *http.Response, err error) {
	to := b.choose(false)
	if address := to.address.Load(); address == nil {
		err = errors.New("the replica is down")
	} else {
		req = req.Clone(req.Context())
		req.URL.Host, req.Host = *address, *address
		reply, err = b.rig.transport.RoundTrip(req)
	}
	switch rpc := path.Base(req.URL.Path); {
	case err != nil || reply.StatusCode >= http.StatusInternalServerError:
		b.rig.failures.Add(1)
		b.choose(true)
	case reply.StatusCode == http.StatusOK && (rpc == "PlayRound" || rpc == "MoveHero"):
		to.actions.Add(1)
	}
	return reply, err
}
