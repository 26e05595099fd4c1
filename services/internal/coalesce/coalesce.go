// Package coalesce joins the small reads and writes of an HTTP/2 connection.
//
// net/http sends the headers, the message and the trailers of a gRPC reply with a system call
// each, and every one wakes the client. Sent together, they cost both sides far less. It also
// reads each frame with two.
package coalesce

import (
	"bufio"
	"bytes"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxPending is how much a connection buffers before a Write waits for the network.
	maxPending = 32 << 10
	// readBuffer holds the frames of a player's request. Every idle connection keeps one.
	readBuffer = 1 << 10
	closeGrace = time.Second
)

// Listener returns a listener whose HTTP/2 connections join their reads and writes.
func Listener(l net.Listener) net.Listener { return listener{l} }

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if tcp, ok := accepted.(*net.TCPConn); ok {
		return &conn{Conn: tcp, closeWrite: tcp.CloseWrite}, nil
	}
	return accepted, err
}

type conn struct {
	net.Conn
	closeWrite func() error
	sniffed    sync.Once
	// reader is set once the first bytes have shown the connection to be HTTP/2.
	reader atomic.Pointer[bufio.Reader]

	mu      sync.Mutex
	pending []byte
	// err is that of a write which has already been reported as done.
	err error
}

func (c *conn) Read(p []byte) (int, error) {
	if reader := c.reader.Load(); reader != nil {
		return reader.Read(p)
	}
	n, err := c.Conn.Read(p)
	c.sniffed.Do(func() {
		if bytes.HasPrefix(p[:n], []byte("PRI ")) {
			c.reader.Store(bufio.NewReaderSize(c.Conn, readBuffer))
		}
	})
	return n, err
}

func (c *conn) Write(p []byte) (int, error) {
	if c.reader.Load() == nil {
		return c.Conn.Write(p)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	first := len(c.pending) == 0
	c.pending = append(c.pending, p...)
	switch {
	case c.err != nil || len(c.pending) >= maxPending:
		c.send()
	case first:
		go func() {
			runtime.Gosched() // On a busy server the rest of the reply gets its turn first. An idle one does not wait.
			c.flush()
		}()
	}
	if c.err != nil {
		return 0, c.err
	}
	return len(p), nil
}

func (c *conn) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.send()
}

func (c *conn) send() {
	if len(c.pending) > 0 && c.err == nil {
		_, c.err = c.Conn.Write(c.pending)
	}
	c.pending = c.pending[:0]
}

// CloseWrite lets HTTP/1.1 refuse a request without the reply being lost to a reset.
func (c *conn) CloseWrite() error { return c.closeWrite() }

func (c *conn) Close() error {
	_ = c.SetWriteDeadline(time.Now().Add(closeGrace)) // It fails only if the connection is closed already.
	c.flush()
	return c.Conn.Close()
}
