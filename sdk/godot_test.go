package sdk_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestTheGodotExample(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("godot3-server"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this needs Debian's godot3-server")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // Godot outlives a script that fails.
	defer cancel()
	godot := exec.CommandContext(ctx, "godot3-server", "--script", "godot/example.gd")
	godot.Env = append(os.Environ(), "HOME="+t.TempDir(), "WAYSTONE_SERVER="+newNetwork(t).URL)
	if out, err := godot.CombinedOutput(); err != nil || !strings.Contains(string(out), `"arrived"`) {
		t.Errorf("%v\n%s", err, out)
	}
}
