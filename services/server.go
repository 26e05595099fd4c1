package services

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/waystone-games/waystone/services/internal/coalesce"
)

// A Server speaks HTTP/1.1 and, for gRPC, HTTP/2 without TLS on one port.
type Server struct{ http *http.Server }

// NewServer returns a server for the handler of [New], or for one in front of that.
func NewServer(handler http.Handler, log *slog.Logger) *Server {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetUnencryptedHTTP2(true)
	return &Server{&http.Server{
		Handler:           handler,
		Protocols:         &protocols,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       5 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		// A peer that has vanished or stopped reading its socket would otherwise keep its streams.
		HTTP2:    &http.HTTP2Config{SendPingTimeout: time.Minute},
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}}
}

// Serve blocks until the listener fails or the server is stopped, and closes the listener.
func (s *Server) Serve(l net.Listener) error { return s.http.Serve(coalesce.Listener(l)) }

// Stop gives the calls in progress some time to finish, and then closes every connection. Streams do
// not finish until the store's EndFeeds is called.
func (s *Server) Stop(grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // Whoever is left has had their time.
	}
}
