package main

import (
	"os"
	"runtime/debug"
)

// gcPercent trades memory for time. A server's live heap is a few megabytes, so at Go's default
// it would collect many times a second.
const gcPercent = 400

func tuneGC() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}
