//go:build unix

package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	port       = "5432" // only a part of the socket's name
	socketName = ".s.PGSQL." + port

	// socketDirSetting puts the socket in the cluster folder, where the server works.
	// Being relative, it is never too long and needs no quoting.
	socketDirSetting = "."

	// maxSocketPath is the limit of macOS and the BSDs. Linux allows four bytes more.
	maxSocketPath = 103
)

// endpoint is how clients reach the server: by a socket in the cluster folder,
// which only its owner and root can enter. So there is no password.
type endpoint struct {
	host string // the cluster folder, or a link to it
	link bool
}

// newEndpoint makes a short link to the cluster folder if clients cannot use its own path.
func newEndpoint(_ context.Context, f folder) (*endpoint, error) {
	if usableAsHost(f.cluster()) {
		return &endpoint{host: f.cluster()}, nil
	}
	for _, tmp := range []string{os.TempDir(), "/tmp"} {
		link := filepath.Join(tmp, "waystone-"+rand.Text())
		if usableAsHost(link) && os.Symlink(f.cluster(), link) == nil {
			return &endpoint{host: link, link: true}, nil
		}
	}
	return nil, fmt.Errorf("the path of %s does not suit a socket and /tmp is not writable; pass a shorter --data or set TMPDIR", f)
}

// usableAsHost also refuses commas, which clients read as separating hosts.
func usableAsHost(dir string) bool {
	return filepath.IsAbs(dir) && len(filepath.Join(dir, socketName)) <= maxSocketPath && !strings.Contains(dir, ",")
}

func (*endpoint) initdbArgs() []string { return []string{"--auth-local=trust", "--auth-host=reject"} }

func (*endpoint) settings() []string {
	return []string{"listen_addresses=", "port=" + port, "unix_socket_directories=" + socketDirSetting, "unix_socket_permissions=0700"}
}

func (e *endpoint) url(database string) string {
	host := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(e.host)) // to libpq a plus is no space
	return fmt.Sprintf("postgres://%s@/%s?host=%s&port=%s", superuser, database, host, port)
}

func (e *endpoint) close() {
	if e.link {
		_ = os.Remove(e.host)
	}
}

// abandoned reports whether it is certain that no server is listening.
func (e *endpoint) abandoned(ctx context.Context) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(e.host, socketName))
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOENT)
}
