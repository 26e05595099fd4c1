//go:build linux

package faults

import (
	"slices"
	"syscall"
	"time"
)

// A fault is something done to the servers. It returns once it has struck and is over, and ends
// the test if it never strikes.
type fault struct {
	name   string
	strike func(*rig)
}

var (
	serverFaults = []fault{
		{name: "kill a replica in mid-commit", strike: (*rig).killReplica},
		{name: "restart the replicas one by one", strike: (*rig).restartReplicas},
		{name: "restart Postgres", strike: (*rig).restartPostgres},
		{name: "crash Postgres", strike: (*rig).crashPostgres},
	}
	connectionFaults = []fault{
		{name: "fail over", strike: (*rig).failOver},
		{name: "cut before commits", strike: func(r *rig) { r.cutCommits(false) }},
		{name: "cut after commits", strike: func(r *rig) { r.cutCommits(true) }},
	}
	// silences last until something times out.
	silences = []fault{
		{name: "silence before a shared commit", strike: func(r *rig) { r.spring(&trap{commit: shared, silent: true}) }},
		{name: "silence after a shared commit", strike: func(r *rig) { r.spring(&trap{commit: shared, silent: true, after: true}) }},
		{name: "silence before a locked commit", strike: func(r *rig) { r.spring(&trap{commit: locked, silent: true}) }},
		{name: "silence after a locked commit", strike: func(r *rig) { r.spring(&trap{commit: locked, silent: true, after: true}) }},
		{name: "silence every connection", strike: (*rig).silenceAll},
	}
)

// spring sets a trap for all replicas, and returns the one that walked into it.
func (r *rig) spring(t *trap) *replica {
	for _, replica := range r.replicas {
		for _, p := range replica.proxies {
			p.trap.Store(t)
		}
	}
	await(r.t, "a "+string(t.commit)+" commit", func() bool { return t.by.Load() != nil })
	return r.replicas[slices.IndexFunc(r.replicas, func(r *replica) bool { return slices.Contains(r.proxies, t.by.Load()) })]
}

// disrupt does something, and waits until a client has suffered for it.
func (r *rig) disrupt(do func()) {
	before := r.failures.Load()
	do()
	await(r.t, "a call to fail", func() bool { return r.failures.Load() > before })
}

func (r *rig) cutCommits(after bool) {
	for range 5 {
		r.spring(&trap{commit: shared, after: after})
		r.spring(&trap{commit: locked, after: after})
	}
}

// killReplica takes one that has committed an action and not yet heard so.
func (r *rig) killReplica() {
	victim := r.spring(&trap{commit: []commit{shared, locked}[r.dice.IntN(2)], after: true, silent: true})
	r.disrupt(victim.kill)
	for _, p := range victim.proxies {
		p.each((*link).cut)
	}
	victim.start()
}

func (r *rig) restartReplicas() {
	for _, replica := range r.replicas {
		r.disrupt(func() {
			if err := replica.end(syscall.SIGTERM); err != nil {
				r.t.Errorf("a replica did not stop cleanly: %v", err)
			}
		})
		replica.start()
	}
}

func (r *rig) restartPostgres() {
	r.disrupt(func() { must(r.t, r.db.primary().cluster.Stop()) })
	r.db.primary().start()
}

func (r *rig) crashPostgres() {
	r.disrupt(r.db.primary().cluster.Crash)
	r.db.primary().start()
}

// failOver loses the primary while it has commits that the standby has not.
func (r *rig) failOver() {
	r.db.addStandby()
	r.awaitProgress()
	r.db.replication.each((*link).silence)
	// Only a primary that does not wait for its standby can acknowledge many more actions.
	acknowledged := func() (n int) {
		r.ledger.with(func() { n = len(r.ledger.replies) })
		return n
	}
	before := acknowledged()
	await(r.t, "commits that the standby lacks", func() bool { return r.db.waitingForStandby() > 1 || acknowledged() > before+4*playerCount })
	r.disrupt(r.db.primary().cluster.Crash)
	r.db.promote()
}

// silenceAll is a firewall that forgets every connection. New ones work.
func (r *rig) silenceAll() {
	r.disrupt(func() {
		for _, replica := range r.replicas {
			for _, p := range replica.proxies {
				p.each((*link).silence)
			}
		}
	})
}

// suffer strikes with each fault in a seeded order, and waits for the game to go on after each.
func (r *rig) suffer(faults []fault) {
	for _, i := range r.dice.Perm(len(faults)) {
		faults[i].strike(r)
		over := time.Now()
		r.awaitProgress()
		r.t.Logf("%-32s all went on after %.1f s", faults[i].name, time.Since(over).Seconds())
	}
}
