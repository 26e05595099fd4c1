// Package faults holds the tests that break servers and their database under load, and then compare
// what clients were told with what is stored. They need Linux. See docs/faults.md.
package faults
