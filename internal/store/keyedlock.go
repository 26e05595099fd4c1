package store

import (
	"context"
	"sync"
)

// keyedLock is a mutex for each key, kept only while someone holds or awaits it.
type keyedLock[K comparable] struct {
	mu    sync.Mutex
	gates map[K]*gate
}

type gate struct {
	held  chan struct{}
	users int
}

func (l *keyedLock[K]) lock(ctx context.Context, key K) (unlock func(), err error) {
	l.mu.Lock()
	g := l.gates[key]
	if g == nil {
		if l.gates == nil {
			l.gates = map[K]*gate{}
		}
		g = &gate{held: make(chan struct{}, 1)}
		l.gates[key] = g
	}
	g.users++
	l.mu.Unlock()

	leave := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if g.users--; g.users == 0 {
			delete(l.gates, key)
		}
	}
	unlock = func() { <-g.held; leave() }
	select {
	case g.held <- struct{}{}: // Asking for ctx.Done would set the call's timer.
		return unlock, nil
	default:
	}
	select {
	case g.held <- struct{}{}:
		return unlock, nil
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
}
