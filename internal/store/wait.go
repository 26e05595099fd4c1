package store

import (
	"context"
	"time"
)

// answerTimeout is how long a small query may take before its connection is taken for dead. Only
// that tells of a network which has gone silent.
const answerTimeout = 5 * time.Second

// briefly runs a small query that no caller's deadline bounds.
func briefly[T any](ctx context.Context, query func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	return query(ctx)
}

// A signal wakes one waiter, once, however often it was raised meanwhile.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// await returns when the signal is raised, the store's clock reaches a time or the context ends.
func (s *Store) await(ctx context.Context, wake signal, until time.Time) error {
	defer s.options.Alarm(until, wake.raise)()
	select {
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// pause takes real time, whatever the store's clock says.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
