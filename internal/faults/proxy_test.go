//go:build linux

package faults

import (
	"bufio"
	"bytes"
	wire "encoding/binary"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
)

// A commit is one of the two ways in which an action reaches the disk.
type commit string

const (
	// shared is a batch, which its Sync commits.
	shared commit = "shared"
	// locked is a transaction that has written to the journal.
	locked commit = "locked"
)

// A trap waits for one commit, and breaks the connection that carries it.
type trap struct {
	commit commit
	// after lets Postgres commit, and loses its answer.
	after bool
	// silent tells neither end, ever.
	silent bool
	// by is the proxy where it was sprung.
	by atomic.Pointer[proxy]
}

// A proxy carries Postgres's protocol from a loopback port to a Unix socket.
type proxy struct {
	port   int
	socket func() string
	trap   atomic.Pointer[trap]

	mu    sync.Mutex
	links map[*link]struct{}
}

func newProxy(t *testing.T, socket func() string) *proxy {
	listener := apptest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	p := &proxy{port: listener.Addr().(*net.TCPAddr).Port, socket: socket, links: map[*link]struct{}{}}
	t.Cleanup(func() {
		_ = listener.Close()
		p.each((*link).cut)
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if server, err := new(net.Dialer).DialContext(t.Context(), "unix", p.socket()); err == nil {
				go p.carry(&link{proxy: p, client: client, server: server})
			} else {
				_ = client.Close()
			}
		}
	}()
	return p
}

// each does something to every open connection.
func (p *proxy) each(do func(*link)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		do(l)
	}
}

func (p *proxy) carry(l *link) {
	p.mu.Lock()
	p.links[l] = struct{}{}
	p.mu.Unlock()
	ended := make(chan struct{}, 2)
	go func() { l.carryRequests(); ended <- struct{}{} }()
	go func() { l.carryAnswers(); ended <- struct{}{} }()
	if <-ended; l.silent.Load() {
		<-ended
	}
	l.cut()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

// A link is one connection through a proxy.
type link struct {
	proxy          *proxy
	client, server net.Conn
	silent         atomic.Bool
	// doomed is the trap that the next answer springs.
	doomed atomic.Pointer[trap]
}

func (l *link) cut() { _, _ = l.client.Close(), l.server.Close() }

func (l *link) silence() { l.silent.Store(true) }

func (l *link) send(to net.Conn, data []byte) {
	if !l.silent.Load() {
		_, _ = to.Write(data) // Reading finds out that it is closed.
	}
}

func (l *link) spring(t *trap) {
	if t.silent {
		l.silence()
	} else {
		l.cut()
	}
}

func (l *link) carryAnswers() {
	for buffer := make([]byte, 32<<10); ; {
		n, err := l.server.Read(buffer)
		if err != nil {
			return
		}
		if t := l.doomed.Load(); t != nil {
			l.spring(t)
		}
		l.send(l.client, buffer[:n])
	}
}

func (l *link) carryRequests() {
	in := bufio.NewReader(l.client)
	startup, err := readMessage(in, 0)
	l.send(l.server, startup)
	talk := conversation{journaling: map[string]bool{}}
	for held := []byte(nil); err == nil; {
		var m []byte
		if m, err = readMessage(in, 1); err != nil {
			return
		}
		kind := talk.follow(m[0], m[5:])
		if bytes.ContainsAny(m[:1], "PBDE") { // The parts of a statement wait for its Sync.
			held = append(held, m...)
			continue
		}
		switch t := l.proxy.trap.Load(); {
		case t == nil || t.commit != kind || l.silent.Load() || !t.by.CompareAndSwap(nil, l.proxy):
		case t.after:
			l.doomed.Store(t)
		case t.silent:
			l.spring(t)
		default:
			l.send(l.server, held) // Postgres does the work, and is never told to commit it.
			l.spring(t)
		}
		l.send(l.server, append(held, m...))
		held = held[:0]
	}
}

// readMessage returns a whole message, whose length follows a tag of so many bytes.
func readMessage(in *bufio.Reader, tag int) ([]byte, error) {
	head, err := in.Peek(tag + 4)
	if err != nil {
		return nil, err
	}
	m := make([]byte, tag+int(wire.BigEndian.Uint32(head[tag:])))
	_, err = io.ReadFull(in, m)
	return m, err
}

// A conversation is what must be remembered of a client's messages to know a commit.
type conversation struct {
	// journaling says, of each prepared statement, whether it writes to the journal.
	journaling   map[string]bool
	begun, wrote bool
}

// follow returns the kind of commit that a message is, if it is one.
func (c *conversation) follow(tag byte, body []byte) (kind commit) {
	fields := bytes.SplitN(body, []byte{0}, 3)
	switch {
	case tag == 'P':
		c.journaling[string(fields[0])] = bytes.Contains(fields[1], []byte("INSERT INTO journal"))
	case tag == 'B':
		c.wrote = c.wrote || c.journaling[string(fields[1])]
	case tag == 'S' && c.wrote && !c.begun:
		kind, c.wrote = shared, false
	case tag == 'Q':
		if c.wrote && string(fields[0]) == "commit" {
			kind = locked
		}
		c.begun, c.wrote = bytes.HasPrefix(body, []byte("begin")), false
	}
	return kind
}
