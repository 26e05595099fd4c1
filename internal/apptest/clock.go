package apptest

import (
	"sync"
	"time"
)

// A Clock stands still until it is moved. Arrivals, heartbeats, the waits of long polls and each
// server's poll for lost hints all keep its time.
type Clock struct {
	mu      sync.Mutex
	elapsed time.Duration
	alarms  map[*alarm]struct{}
}

type alarm struct {
	at   time.Time
	ring func()
}

// Now returns the time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now()
}

func (c *Clock) now() time.Time {
	return time.Date(2030, time.March, 1, 12, 0, 0, 0, time.UTC).Add(c.elapsed)
}

// Advance moves the clock, backwards if d is negative.
func (c *Clock) Advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.elapsed += d
	for a := range c.alarms {
		c.ringIfDue(a)
	}
}

func (c *Clock) ringIfDue(a *alarm) {
	if !c.now().Before(a.at) {
		delete(c.alarms, a)
		a.ring()
	}
}

func (c *Clock) alarm(at time.Time, ring func()) (cancel func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.alarms == nil {
		c.alarms = map[*alarm]struct{}{}
	}
	a := &alarm{at, ring}
	c.alarms[a] = struct{}{}
	c.ringIfDue(a)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.alarms, a)
	}
}
