// Package rate limits how often something may be done.
//
// It uses the generic cell rate algorithm, in which all that is known of a caller is one time: when
// their whole allowance will be back. So a bucket is one word in memory, or one column in a table.
package rate

import (
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	maxCount  = 1e9
	maxPeriod = 30 * 24 * time.Hour
	// maxKeys bounds a Limiter to about 6 MB. Past it, the quietest keys are forgotten.
	maxKeys = 50_000
)

// A Limit allows Count calls at once, and regains them evenly over Period. The zero Limit allows any number.
type Limit struct {
	Count  int
	Period time.Duration
}

// UnmarshalText reads a limit such as "100/10s" or "5/m", or "off".
func (l *Limit) UnmarshalText(text []byte) error {
	words := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	if words == "off" {
		*l = Limit{}
		return nil
	}
	calls, per, _ := strings.Cut(words, "/")
	if per == "s" || per == "m" || per == "h" {
		per = "1" + per
	}
	count, badCount := strconv.Atoi(calls)
	period, badPeriod := time.ParseDuration(per)
	if badCount != nil || badPeriod != nil || count < 1 || count > maxCount || period < time.Second || period > maxPeriod {
		return errors.New(`write a count and a period of 1s to 720h, such as 100/10s, or "off"`)
	}
	*l = Limit{count, period}
	return nil
}

// Off reports whether the limit allows any number of calls.
func (l Limit) Off() bool { return l.Count == 0 }

// Cost is how long it takes to regain one call. The limit must not be off.
func (l Limit) Cost() time.Duration { return l.Period / time.Duration(l.Count) }

// Take spends a call from an allowance that will be whole again after debt. It returns the new debt
// or, if nothing is left to spend, how long to wait.
func (l Limit) Take(debt time.Duration) (next, wait time.Duration) {
	cost := l.Cost()
	next = max(debt, 0) + cost
	if wait = next - cost*time.Duration(l.Count); wait > 0 {
		return debt, wait
	}
	return next, 0
}

// A Limiter applies a limit to each key, in memory. It is safe for concurrent use.
type Limiter[K comparable] struct {
	limit Limit
	// whole holds Unix nanoseconds.
	whole *cache.Cache[K, *atomic.Int64]
}

// NewLimiter returns a limiter that knows no key yet.
func NewLimiter[K comparable](limit Limit) *Limiter[K] {
	return &Limiter[K]{limit, cache.Sized[K, *atomic.Int64](maxKeys)}
}

// Take spends one of a key's calls and returns 0, or else how long it must wait for one.
func (l *Limiter[K]) Take(key K, now time.Time) (wait time.Duration) {
	if l.limit.Off() {
		return 0
	}
	whole, known := l.whole.GetIfPresent(key)
	if !known {
		whole = l.whole.SetIfAbsent(key, new(atomic.Int64))
	}
	for at := now.UnixNano(); ; {
		was := whole.Load()
		debt := time.Duration(was - at)
		if debt > l.limit.Period+time.Second {
			debt = 0 // The clock was set back.
		}
		next, wait := l.limit.Take(debt)
		if wait > 0 || whole.CompareAndSwap(was, at+int64(next)) {
			return wait
		}
	}
}

// Refusal is the error for a call that must wait. What is limited is a phrase such as "calls from this address".
func Refusal(limited string, wait time.Duration) error {
	seconds := float64((wait+time.Millisecond-1)/time.Millisecond) / 1000
	return fault.New(pb.Reason_REASON_RATE_LIMITED, "too many {limited}; try again in {retry_delay}",
		"limited", limited, "retry_delay", strconv.FormatFloat(seconds, 'f', -1, 64)+"s")
}
