package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
)

// endpoint is how clients reach the server: by a free loopback port, with a password kept in the data folder.
type endpoint struct {
	port         int
	password     string
	passwordFile string
}

func newEndpoint(ctx context.Context, f folder) (*endpoint, error) {
	passwordFile := f.join("postgres.password")
	password, err := os.ReadFile(passwordFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(password) == 0 {
		password = []byte(rand.Text())
		err = os.WriteFile(passwordFile, password, 0o600)
	}
	if err != nil {
		return nil, f.unusable(err)
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("no loopback port is free for postgres: %w; pass --database-url", err)
	}
	defer func() { _ = listener.Close() }()
	return &endpoint{listener.Addr().(*net.TCPAddr).Port, string(password), passwordFile}, nil
}

func (e *endpoint) initdbArgs() []string {
	return []string{"--auth=scram-sha-256", "--pwfile=" + e.passwordFile}
}

func (e *endpoint) settings() []string {
	return []string{"listen_addresses=127.0.0.1", fmt.Sprint("port=", e.port), "unix_socket_directories="}
}

func (e *endpoint) url(database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?sslmode=disable", superuser, e.password, e.port, database)
}

func (*endpoint) close() {}
