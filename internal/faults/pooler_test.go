//go:build linux

package faults

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
)

// poolerConfig has fewer connections than the replicas open, so that they really share them.
const poolerConfig = `
[databases]
waystone = host=127.0.0.1 port=%d user=game

[pgbouncer]
unix_socket_dir = %s
auth_type = any
pool_mode = transaction
default_pool_size = 12
server_round_robin = 1
server_login_retry = 1
`

// startPooler runs PgBouncer in front of whichever host is the primary, and returns its socket.
func startPooler(t *testing.T, d *database) (socket string) {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && !*full && os.Getenv("CI") == "" {
		t.Skip("PgBouncer is not installed; run: scripts/need.sh pgbouncer")
	}
	must(t, err)

	// Its user may be shut out of the test's folders, so it inherits its settings and has an abstract socket.
	dir, config := "@waystone-"+rand.Text(), apptest.Must(os.Create(filepath.Join(t.TempDir(), "pgbouncer.ini")))(t)
	defer func() { _ = config.Close() }()
	apptest.Must(fmt.Fprintf(config, poolerConfig, newProxy(t, d.socket).port, dir))(t)
	must(t, config.Chmod(0o644))
	cmd := d.primary().cluster.Command(t.Context(), program, "/proc/self/fd/3")
	cmd.ExtraFiles, cmd.Stderr, cmd.SysProcAttr.Pdeathsig = []*os.File{config}, newLog(t, "pgbouncer"), syscall.SIGKILL
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	socket = dir + "/.s.PGSQL.6432"
	await(t, "PgBouncer to listen", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "unix", socket)
		return err == nil && conn.Close() == nil
	})
	return socket
}
