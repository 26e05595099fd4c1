package event

import (
	"net/http"
	"time"
)

// patience is how long a write may wait for a reader whose buffers are full.
const patience = 10 * time.Second

// DropSlowReaders wraps a handler and returns its path unchanged. It cuts off a response whose
// reader has stopped, and leaves alone one that merely has nothing to say.
func DropSlowReaders(path string, handler http.Handler) (string, http.Handler) {
	return path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(impatientWriter{w}, r)
	})
}

type impatientWriter struct{ http.ResponseWriter }

func (w impatientWriter) Write(p []byte) (int, error) {
	w.setDeadline(time.Now().Add(patience))
	return w.ResponseWriter.Write(p)
}

// Flush ends each message of a stream. HTTP/2 would enforce a deadline that was left in place even
// with nothing to write.
func (w impatientWriter) Flush() {
	w.setDeadline(time.Now().Add(patience))
	if http.NewResponseController(w.ResponseWriter).Flush() == nil {
		w.setDeadline(time.Time{})
	}
}

func (w impatientWriter) setDeadline(t time.Time) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(t) // A call in process has no network to wait for.
}
