package sdk_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/apptest"
)

func TestTheGodotExample(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("godot3-server"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this needs Debian's godot3-server")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // Godot outlives a script that fails.
	defer cancel()
	godot := exec.CommandContext(ctx, "godot3-server", "--script", apptest.Must(filepath.Abs("godot/example.gd"))(t))
	godot.Dir = t.TempDir() // It leaves a log there.
	godot.Env = append(os.Environ(), "HOME="+t.TempDir(), "WAYSTONE_SERVER="+newNetwork(t).URL)
	if out, err := godot.CombinedOutput(); err != nil || !strings.Contains(string(out), `"arrived"`) {
		t.Errorf("%v\n%s", err, out)
	}
}
