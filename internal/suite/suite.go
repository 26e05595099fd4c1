// Package suite says how the short suite, which `make test` runs with -short, differs from the
// full one, which `make test FULL=1` and a plain `go test` run.
//
// Prefer a smaller sample to leaving a test out, and keep a real test of each feature in the short suite.
package suite

import "testing"

// Size returns the sample for the suite that is running. Call it from a test, once the flags are parsed.
func Size[T any](short, full T) T {
	if testing.Short() {
		return short
	}
	return full
}

// Long leaves a test out of the short suite.
func Long(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("this is a long test; run: make test FULL=1")
	}
}
