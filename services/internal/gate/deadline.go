package gate

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// A deadline is a context like that of [context.WithDeadline], but it sets no timer until someone
// waits on it. An action on a cached character never does.
type deadline struct {
	parent context.Context
	at     time.Time
	armed  atomic.Pointer[timer]
}

type timer struct {
	context.Context
	cancel context.CancelFunc
}

// begin returns the parent itself if the timeout is 0.
func (d *deadline) begin(parent context.Context, now time.Time, timeout time.Duration) context.Context {
	if timeout == 0 {
		return parent
	}
	d.parent, d.at = parent, now.Add(timeout)
	return d
}

func (d *deadline) end() {
	if t := d.armed.Load(); t != nil {
		t.cancel()
	}
}

// passed reports whether this deadline has ended the work, as opposed to the caller's own.
func (d *deadline) passed() bool {
	t := d.armed.Load()
	return t != nil && errors.Is(t.Err(), context.DeadlineExceeded) && time.Until(d.at) <= 0
}

func (d *deadline) arm() context.Context {
	if d.armed.Load() == nil {
		if ctx, cancel := context.WithDeadline(d.parent, d.at); !d.armed.CompareAndSwap(nil, &timer{ctx, cancel}) {
			cancel()
		}
	}
	return d.armed.Load()
}

func (d *deadline) current() context.Context {
	if t := d.armed.Load(); t != nil {
		return t
	}
	return d.parent
}

func (d *deadline) Deadline() (time.Time, bool) { return d.arm().Deadline() }
func (d *deadline) Done() <-chan struct{}       { return d.arm().Done() }
func (d *deadline) Value(key any) any           { return d.current().Value(key) }

func (d *deadline) Err() error {
	if time.Until(d.at) <= 0 {
		d.arm()
	}
	return d.current().Err()
}
