//go:build linux

package faults

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	full   = flag.Bool("full", false, "run the slow faults too, and every sabotage")
	seed   = flag.Uint64("seed", 1, "chooses the order of the faults, and what each client does")
	rounds = flag.Int("rounds", 1, "how often each fault strikes")
)

// binary is the server as it ships.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "waystone-faults-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "waystone")
	//nolint:noctx // There is no test yet to give one.
	if out, err := exec.Command("go", "build", "-ldflags=-s", "-buildvcs=false", "-o", binary, "../../cmd/waystone").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("cannot build the server: %v\n%s", err, out))
	}
	m.Run()
}
