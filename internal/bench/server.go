package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/content"
)

const packID = "emberfall"

// A server is the real binary, in a process of its own so that its memory can be measured.
type server struct {
	process *exec.Cmd
	address string
}

// writePack copies Emberfall without its waits. The fights are as they ship.
func writePack(dir string) error {
	if err := os.CopyFS(dir, content.Packs()[packID]); err != nil {
		return err
	}
	path := filepath.Join(dir, "realm", "settings.json")
	settings, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	settings = regexp.MustCompile(`"huntCooldownSeconds": \d+`).ReplaceAll(settings, []byte(`"huntCooldownSeconds": 0, "travelTimeMultiplier": 0`))
	settings = regexp.MustCompile(`"regenerationPerMinute": \d+`).ReplaceAll(settings, []byte(`"regenerationPerMinute": 100000`))
	return os.WriteFile(path, settings, 0o600)
}

func startServer(ctx context.Context, binary, databaseURL, dir string) (*server, error) {
	pack := filepath.Join(dir, "pack")
	if err := writePack(pack); err != nil {
		return nil, err
	}
	s := &server{process: exec.CommandContext(ctx, binary, "serve",
		"--listen=127.0.0.1:0", "--database-url="+databaseURL, "--pack="+pack, "--log-level=warn",
		// The limiter runs, and lets any machine go as fast as it can.
		"--account-limit=1000000/s", "--address-limit=10000000/s")}
	s.process.Stderr = os.Stderr
	out, err := s.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	greeting, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		s.stop()
		return nil, fmt.Errorf("the server did not start: %w", err)
	}
	_, s.address, _ = strings.Cut(strings.TrimSpace(greeting), "http://")
	return s, nil
}

func (s *server) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

var peakRSS = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func (s *server) peakMiB() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	if err != nil {
		return 0, fmt.Errorf("measuring memory needs Linux: %w", err)
	}
	kib, err := strconv.ParseFloat(string(peakRSS.FindSubmatch(status)[1]), 64)
	return hundredths(kib / 1024), err
}
