package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack/packtest"
)

// asCommand makes the test binary stand in for the real one.
const asCommand = "WAYSTONE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	apptest.Main(m)
}

func command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), apptest.Must(os.Executable())(t), args...)
	cmd.Env = append(os.Environ(), asCommand+"=1", "WAYSTONE_NO_POSTGRES_DOWNLOAD=true", "WAYSTONE_LISTEN=127.0.0.1:0", "ANTHROPIC_API_KEY=", "ANTHROPIC_BASE_URL=")
	return cmd
}

type outcome struct {
	code     int
	out, err string
}

// waystone runs a command to its end.
func waystone(t *testing.T, args ...string) outcome {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := command(t, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), out.String(), errs.String()}
}

// A server is a process that has said where it serves.
type server struct {
	*exec.Cmd
	url   string
	lines *bufio.Scanner
}

func start(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	cmd.Stderr = t.Output()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	s := &server{Cmd: cmd, lines: bufio.NewScanner(apptest.Must(cmd.StdoutPipe())(t))}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Cancel(), cmd.Wait() })
	s.url = s.await(t, `serving on (\S+)`)
	return s
}

// await reads on until a line matches, and returns the match's group.
func (s *server) await(t *testing.T, pattern string) string {
	t.Helper()
	for s.lines.Scan() {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(s.lines.Text()); match != nil {
			return match[1]
		}
	}
	t.Fatalf("the server ended without printing %s", pattern)
	return ""
}

func (s *server) stop(t *testing.T) {
	t.Helper()
	if err := s.Cancel(); err != nil {
		t.Fatal(err)
	}
	if err := s.Wait(); err != nil {
		t.Fatalf("the server did not stop cleanly: %v", err)
	}
}

// packFolder writes Emberfall out, with pairs of replacements made in one file.
func packFolder(t *testing.T, name string, replacements ...string) string {
	dir := filepath.Join(t.TempDir(), "my pack")
	if err := os.CopyFS(dir, packtest.Packs()["emberfall"]); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, name)
	text := strings.NewReplacer(replacements...).Replace(string(apptest.Must(os.ReadFile(path))(t)))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}
