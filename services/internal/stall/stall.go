// Package stall cuts off clients that are too slow to send a request or to read its answer.
// It leaves alone a response that merely has nothing to say, as a stream or a long poll does.
//
// One ticker watches every request, since a deadline for each would cost HTTP/2 a timer and a
// wakeup of its connection.
package stall

import (
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// ticks is how many times a request is looked at in one timeout.
	ticks = 10
	// stride is how many bytes a client must move in each timeout.
	stride = 64 << 10
)

// A Watch is a handler in front of another. It cuts nobody off unless [Watch.Run] is running.
type Watch struct {
	next    http.Handler
	timeout time.Duration
	maxBody int64

	mu       sync.Mutex
	requests []*request
}

// New returns a watch. No more than maxBody bytes are read of any request, even to discard them.
func New(next http.Handler, timeout time.Duration, maxBody int64) *Watch {
	return &Watch{next: next, timeout: timeout, maxBody: maxBody}
}

// Run blocks until ctx ends.
func (w *Watch) Run(ctx context.Context) {
	ticker := time.NewTicker(w.timeout / ticks)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			w.look()
		case <-ctx.Done():
			return
		}
	}
}

// look holds the lock throughout, since a response may not be touched once its handler has returned.
func (w *Watch) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.requests {
		// These fail only if the connection has, which ends the wait too.
		switch control, past := http.NewResponseController(r.ResponseWriter), time.Unix(1, 0); {
		case r.writing.stalled():
			// HTTP/1.1 reads the rest of a request before it answers.
			_, _ = control.SetWriteDeadline(past), control.SetReadDeadline(past)
		case r.body.reading.stalled():
			_ = control.SetReadDeadline(past)
		}
	}
}

func (w *Watch) ServeHTTP(response http.ResponseWriter, req *http.Request) {
	r := &request{ResponseWriter: response, body: body{ReadCloser: req.Body, limit: w.maxBody}}
	if req.Body != http.NoBody {
		req.Body = &r.body
	}
	w.add(r)
	defer w.remove(r)
	w.next.ServeHTTP(r, req)

	// The server now sends what is buffered and discards what is unread, where nobody watches.
	if r.buffered {
		_ = http.NewResponseController(response).SetWriteDeadline(time.Now().Add(w.timeout))
	}
	if req.Body = r.body.ReadCloser; req.ProtoMajor == 1 && req.Body != http.NoBody && !r.body.ended.Load() {
		_ = http.NewResponseController(response).SetReadDeadline(time.Now().Add(w.timeout / 2))
	}
}

func (w *Watch) add(r *request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r.place = len(w.requests)
	w.requests = append(w.requests, r)
}

func (w *Watch) remove(r *request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := len(w.requests) - 1
	w.requests[last].place = r.place
	w.requests[r.place], w.requests[last] = w.requests[last], nil
	w.requests = w.requests[:last]
}

// A wait is a handler's for its client, in one direction.
type wait struct {
	blocked atomic.Bool
	// strides counts the client's progress.
	strides atomic.Int64
	// The watch has found it blocked so many times since strides became seen.
	seen, found int64
}

// stalled reports true once for each stall.
func (w *wait) stalled() bool {
	if !w.blocked.Load() {
		return false
	}
	if strides := w.strides.Load(); strides != w.seen {
		w.seen, w.found = strides, 0
	}
	w.found++
	return w.found == ticks+1
}

type request struct {
	http.ResponseWriter
	body     body
	writing  wait
	buffered bool
	place    int
}

func (r *request) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *request) Write(p []byte) (written int, err error) {
	r.buffered = true
	r.writing.blocked.Store(true)
	defer r.writing.blocked.Store(false)
	for {
		r.writing.strides.Add(1)
		n, err := r.ResponseWriter.Write(p[written:min(written+stride, len(p))])
		if written += n; err != nil || written == len(p) {
			return written, err
		}
	}
}

func (r *request) Flush() { _ = r.FlushError() } // The next write reports a failure.

func (r *request) FlushError() error {
	r.buffered = false
	r.writing.strides.Add(1)
	r.writing.blocked.Store(true)
	defer r.writing.blocked.Store(false)
	return http.NewResponseController(r.ResponseWriter).Flush()
}

type body struct {
	io.ReadCloser
	read, limit int64
	reading     wait
	ended       atomic.Bool
}

func (b *body) Read(p []byte) (int, error) {
	if b.read > b.limit {
		return 0, &http.MaxBytesError{Limit: b.limit}
	}
	b.reading.blocked.Store(true)
	n, err := b.ReadCloser.Read(p)
	b.reading.blocked.Store(false)
	if b.read += int64(n); b.read >= stride {
		b.reading.strides.Store(b.read / stride)
	}
	if err != nil {
		b.ended.Store(true)
	}
	return n, err
}

// Close may wait too, since HTTP/1.1 reads what is left.
func (b *body) Close() error {
	b.reading.blocked.Store(true)
	defer b.reading.blocked.Store(false)
	return b.ReadCloser.Close()
}
