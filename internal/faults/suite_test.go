//go:build linux

package faults

import (
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestFaults(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	endure(newRig(t, false), slices.Concat(serverFaults, connectionFaults))
}

func TestFaultsBehindPgBouncer(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	endure(newRig(t, true), connectionFaults)
}

// endure is given the faults of the short run. The full one has them all.
func endure(r *rig, faults []fault) {
	r.t.Logf("seed %d, PostgreSQL %s", *seed, value[string](r.db.primary(), "SHOW server_version"))
	// A delivery that a killed replica had taken waits out its lease, which is too long for the short run.
	var receiver *apptest.Receiver
	if *full {
		faults = slices.Concat(serverFaults, connectionFaults, silences)
		receiver = apptest.Receive(r.t, apptest.Dial("http://"+*r.replicas[0].address.Load(), r.key), overworldPack, "character.parcel_changed")
	}
	r.startLoad()
	for range *rounds {
		r.suffer(faults)
	}
	for breach, findings := range r.check() {
		r.t.Errorf("%s, %d times:\n%s", breach, len(findings), strings.Join(findings[:min(8, len(findings))], "\n"))
	}
	if want := len(r.ledger.orders); receiver != nil {
		if got := len(receiver.Await(r.t, want)); got != want {
			r.t.Errorf("webhooks told of %d grants, and there were %d", got, want)
		}
	}
}
