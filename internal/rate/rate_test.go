package rate

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/waystone-games/waystone/internal/proptest"
)

var start = time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)

func TestLimitsAreReadAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]Limit{"100/10s": {100, 10 * time.Second}, "5 / m": {5, time.Minute}, "1/1h30m": {1, 90 * time.Minute}, "OFF": {}} {
		if got := (Limit{1, 1}); got.UnmarshalText([]byte(text)) != nil || got != want {
			t.Errorf("%q reads as %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "100", "0/s", "-1/s", "1/0s", "1/1ms", "1/9999h", "9999999999/s", "a/b"} {
		if err := new(Limit).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestNoCallerBeatsTheLimitAndEveryWaitIsExact(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(t *rapid.T) {
		limit := Limit{rapid.IntRange(1, 20).Draw(t, "count"), time.Duration(rapid.IntRange(1, 60).Draw(t, "seconds")) * time.Second}
		limiter, now, admitted := NewLimiter[string](limit), start, 0
		for _, pause := range rapid.SliceOfN(rapid.IntRange(0, 500), 1, 200).Draw(t, "pauses") {
			now = now.Add(time.Duration(pause) * time.Millisecond)
			if wait := limiter.Take("ada", now); wait > 0 {
				if now = now.Add(wait); admitted < limit.Count || limiter.Take("ada", now.Add(-1)) == 0 || limiter.Take("ada", now) > 0 {
					t.Fatalf("after %d calls, a wait of %v is wrong", admitted, wait)
				}
			}
			if admitted++; admitted > limit.Count+int(now.Sub(start)/limit.Cost()) {
				t.Fatalf("%d calls were admitted in %v", admitted, now.Sub(start))
			}
		}
		if limiter.Take("bob", now) > 0 || limiter.Take("ada", now.Add(-time.Hour)) > 0 {
			t.Fatal("another key, or a clock that was set back, has to wait")
		}
	})
}

func TestCallersAtOnceShareOneAllowance(t *testing.T) {
	t.Parallel()
	limiter := NewLimiter[int](Limit{1000, time.Hour})
	var admitted atomic.Int64
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 500 {
				if limiter.Take(1, start) == 0 {
					admitted.Add(1)
				}
			}
		})
	}
	if callers.Wait(); admitted.Load() != 1000 {
		t.Errorf("%d calls were admitted", admitted.Load())
	}
}

func TestAFloodOfKeysNeitherFillsMemoryNorFreesABusyOne(t *testing.T) {
	t.Parallel()
	limiter, admitted := NewLimiter[int](Limit{5, time.Hour}), 0
	for key := range 3 * maxKeys {
		if limiter.Take(key, start); key%100 == 0 && limiter.Take(-1, start) == 0 {
			admitted++
		}
	}
	if limiter.whole.EstimatedSize() > maxKeys || admitted != 5 {
		t.Errorf("it holds %d keys, and admitted the busy one %d times", limiter.whole.EstimatedSize(), admitted)
	}
}
