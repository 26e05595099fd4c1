package cache

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAnIdleEntryLeavesAndABusyOneStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New[string](Options[int]{Size: 10, Life: time.Minute, Idle: true})
		c.Set("idle", 1)
		c.Set("busy", 2)
		for range 5 {
			time.Sleep(40 * time.Second)
			if got, _ := c.GetIfPresent("busy"); got != 2 {
				t.Fatal("the busy entry has left")
			}
		}
		if n := c.EstimatedSize(); n != 1 {
			t.Errorf("it holds %d entries, want 1", n)
		}
		c.entries.(otterCache).StopAllGoroutines()
	})
}

func TestWeightBoundsACache(t *testing.T) {
	c := New[int](Options[string]{Size: 100, Weigh: func(s string) int { return len(s) }})
	for key := range 50 {
		c.Set(key, "0123456789")
	}
	if n := c.EstimatedSize(); n < 1 || n > 10 {
		t.Errorf("it holds %d entries of a tenth of its size", n)
	}
}
