package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

// Polling sees what notifications miss: new folders, a folder swapped for another, and the
// mounts of containers and virtual machines.
const (
	pollEvery = 200 * time.Millisecond
	// pollRest is how many times as long as a look took the watcher waits, to spare a large pack's disk.
	pollRest = 10
)

// A watchedFolder has the stamps of a pack's files when last seen and when last dealt with.
type watchedFolder struct {
	dir             string
	seen, published [sha256.Size]byte
}

// watch publishes each folder as it is saved, until the context ends.
func (p *publisher) watch(ctx context.Context) {
	for wait := pollEvery; ; {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		wait = pollEvery
		for _, f := range p.folders {
			start := time.Now()
			stamp := pack.Stamp(f.dir)
			wait = max(wait, pollRest*time.Since(start))
			// Files that are the same twice running are not in the middle of a save or a checkout.
			if stamp == f.seen && stamp != f.published && p.republish(ctx, f) {
				f.published = stamp
			}
			f.seen = stamp
		}
	}
}

// republish returns false if it should be tried again.
func (p *publisher) republish(ctx context.Context, f *watchedFolder) (done bool) {
	files := pack.ReadDir(f.dir)
	if pack.Stamp(f.dir) != f.seen {
		return false
	}
	err := p.claim(f, files.ID())
	if err == nil {
		err = p.publish(ctx, f.dir, files)
	}
	if _, told := errors.AsType[exitCode](err); told {
		p.log.WarnContext(ctx, "not published; the last sound version stays live", "folder", f.dir)
	} else if err != nil {
		p.log.ErrorContext(ctx, "cannot publish", "folder", f.dir, "error", err)
	}
	return !store.Transient(err)
}
