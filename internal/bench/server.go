package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"connectrpc.com/connect"
	"github.com/jackc/pgx/v5"
)

// A server is the real binary, in a process of its own so that its memory can be measured.
type server struct {
	process *exec.Cmd
	url     *url.URL
	// databaseURL is where db leads.
	databaseURL string
	db          *pgx.Conn
}

func (r *rig) connect(ctx context.Context, databaseURL string) (*pgx.Conn, error) {
	db, err := pgx.Connect(ctx, databaseURL)
	if err == nil {
		r.later(func() { _ = db.Close(ctx) })
	}
	return db, err
}

func (r *rig) serve(ctx context.Context, databaseURL string) (_ *server, err error) {
	s := &server{databaseURL: databaseURL, process: exec.CommandContext(ctx, r.binary, "serve",
		"--listen=127.0.0.1:0", "--database-url="+databaseURL, "--pack="+r.packDir(), "--log-level=warn",
		// The limiter runs, and lets any machine go as fast as it can.
		"--account-limit=1000000/s", "--address-limit=10000000/s", "--sign-in-limit=1000000/s")}
	if s.db, err = r.connect(ctx, databaseURL); err != nil {
		return nil, err
	}
	s.process.Stderr = os.Stderr
	out, err := s.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	r.later(func() {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	})
	greeting, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("the server did not start: %w", err)
	}
	_, address, _ := strings.Cut(strings.TrimSpace(greeting), "http://")
	s.url = &url.URL{Scheme: "http", Host: address}
	return s, nil
}

// asAdmin returns a context whose calls are made with a new API key.
func (s *server) asAdmin(ctx context.Context) (context.Context, error) {
	out, err := exec.CommandContext(ctx, s.process.Path, "keys", "create", "--scope=admin", "--json", "--database-url="+s.databaseURL).Output()
	var made struct{ Key string }
	if err = cmp.Or(err, json.Unmarshal(out, &made)); err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	return signed(ctx, made.Key), nil
}

func signed(ctx context.Context, token string) context.Context {
	ctx, call := connect.NewClientContext(ctx)
	call.RequestHeader().Set("Authorization", "Bearer "+token)
	return ctx
}

// clientOf calls a generated constructor for a server.
func clientOf[C any](s *server, construct func(connect.HTTPClient, string, ...connect.ClientOption) C) C {
	return construct(http.DefaultClient, s.url.String())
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
