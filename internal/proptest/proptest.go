// Package proptest runs property tests from a fixed seed, so that every run tries the same cases.
// To try others, pass -rapid.seed=N, or 0 for a random one.
package proptest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// The flag is rapid's only way to take a seed. The command line is parsed later, and so has the last word.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check is [rapid.Check], seeded.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
