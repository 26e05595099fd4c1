//go:build linux

package faults

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
)

// A replica is a place for one server, with its own ways to the database.
type replica struct {
	t       *testing.T
	proxies []*proxy
	// database is the flags that lead there.
	database []string
	log      *os.File
	process  *exec.Cmd
	// address is nil while it is down.
	address atomic.Pointer[string]
	// actions counts the moves that it has acknowledged.
	actions atomic.Int64
}

// newReplica gives a replica the addresses of both hosts or, if there is one, that of the pooler.
func newReplica(t *testing.T, name string, d *database, pooler string) *replica {
	r := &replica{t: t, log: newLog(t, name), proxies: []*proxy{newProxy(t, d.hosts[0].socket), newProxy(t, d.hosts[1].socket)}}
	direct := fmt.Sprintf("postgres://game@127.0.0.1:%d,127.0.0.1:%d/waystone?sslmode=disable&target_session_attrs=read-write", r.proxies[0].port, r.proxies[1].port)
	r.database = []string{"--database-url=" + direct}
	if pooler != "" {
		p := newProxy(t, func() string { return pooler })
		r.proxies = append(r.proxies, p)
		r.database = []string{fmt.Sprintf("--database-url=postgres://game@127.0.0.1:%d/waystone?sslmode=disable", p.port), "--database-direct-url=" + direct}
	}
	t.Cleanup(r.kill)
	return r
}

// command prepares the binary to run on the replica's database, with none of this machine's settings.
func (r *replica) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), binary, slices.Concat(args, r.database)...)
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = []string{}, r.log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (r *replica) start(flags ...string) {
	r.process = r.command(append([]string{"serve", "--listen=127.0.0.1:0", "--no-bundled-packs", "--max-characters=1000", "--webhook-allow=127.0.0.1"}, flags...)...)
	out := apptest.Must(r.process.StdoutPipe())(r.t)
	must(r.t, r.process.Start())
	greeting, _ := bufio.NewReader(out).ReadString('\n')
	_, address, ok := strings.Cut(strings.TrimSpace(greeting), "http://")
	if !ok {
		r.t.Fatal("a replica did not start")
	}
	r.address.Store(&address)
}

// end sends a signal, and returns how the server exited. It gets calls to the last.
func (r *replica) end(signal syscall.Signal) error {
	defer r.address.Store(nil)
	_ = r.process.Process.Signal(signal) // Waiting tells if it had gone already.
	return r.process.Wait()
}

func (r *replica) kill() {
	if r.process != nil {
		_ = r.end(syscall.SIGKILL)
	}
}

// newLog returns a file whose last lines are shown if the test fails.
func newLog(t *testing.T, name string) *os.File {
	file := apptest.Must(os.Create(filepath.Join(t.TempDir(), name)))(t)
	t.Cleanup(func() {
		_ = file.Close()
		if text, _ := os.ReadFile(file.Name()); t.Failed() {
			lines := strings.Split(string(text), "\n")
			failures := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, "INTERNAL") })
			t.Logf("%s logged:\n%s", name, strings.Join(slices.Concat(failures[:min(5, len(failures))], lines[max(0, len(lines)-10):]), "\n"))
		}
	})
	return file
}
