package main

import (
	"os"
	"runtime/debug"
)

// gcPercent trades memory for time. A server's live heap is small, so at Go's default it would
// collect several times a second.
const gcPercent = 300

func tuneGC() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}
