package services

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/waystone-games/waystone/services/internal/coalesce"
	"github.com/waystone-games/waystone/services/internal/stall"
)

const defaultStallTimeout = 20 * time.Second

// A Server speaks HTTP/1.1 and, for gRPC, HTTP/2 on one port, with TLS or without.
type Server struct {
	http   *http.Server
	stalls *stall.Watch
	// life ends when the server has stopped.
	life context.Context
	end  context.CancelFunc
}

// NewServer returns a server for the handler of [New], or for one in front of that.
func NewServer(handler http.Handler, o Options) *Server {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(o.TLS != nil)
	protocols.SetUnencryptedHTTP2(o.TLS == nil)
	timeout := cmp.Or(o.StallTimeout, defaultStallTimeout)
	s := &Server{stalls: stall.New(handler, timeout, maxBodyBytes)}
	s.life, s.end = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler:           s.stalls,
		Protocols:         &protocols,
		TLSConfig:         o.TLS,
		ReadHeaderTimeout: timeout,
		IdleTimeout:       5 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		// A peer that has vanished or stopped reading its socket would otherwise keep its streams.
		HTTP2:    &http.HTTP2Config{SendPingTimeout: time.Minute},
		ErrorLog: slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
	}
	return s
}

// Serve blocks until the listener fails or the server is stopped, and closes the listener.
func (s *Server) Serve(l net.Listener) error {
	go s.stalls.Run(s.life)
	if s.http.TLSConfig != nil {
		return s.http.ServeTLS(l, "", "")
	}
	return s.http.Serve(coalesce.Listener(l))
}

// Stop gives the calls in progress some time to finish, and then closes every connection. Streams do
// not finish until the store's EndFeeds is called.
func (s *Server) Stop(grace time.Duration) {
	defer s.end()
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // Whoever is left has had their time.
	}
}
