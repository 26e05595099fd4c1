package services

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"connectrpc.com/connect"
	"connectrpc.com/grpchealth"
	"golang.org/x/sync/singleflight"

	"github.com/waystone-games/waystone/internal/store"
)

const pingTimeout = 5 * time.Second

// health says, over HTTP and gRPC, whether this server should be sent calls.
type health struct {
	store    *store.Store
	services []string
	draining <-chan struct{}
	// pings lets any number of probes share one connection.
	pings singleflight.Group
}

// ready returns why the server is not, or nil.
func (h *health) ready() error {
	select {
	case <-h.draining:
		return errors.New("the server is stopping")
	default:
	}
	_, err, _ := h.pings.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
		defer cancel()
		return nil, h.store.Ping(ctx)
	})
	if err != nil {
		return errors.New("the database does not answer")
	}
	return nil
}

func (h *health) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h.ready(); err != nil {
		w.Header().Set("Cache-Control", "no-store")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	alive(w, r)
}

func alive(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, "ok\n") // It fails only if the caller has gone.
}

func (h *health) Check(_ context.Context, req *grpchealth.CheckRequest) (*grpchealth.CheckResponse, error) {
	switch {
	case req.Service != "" && !slices.Contains(h.services, req.Service):
		return nil, connect.NewError(connect.CodeNotFound, errors.New("unknown service"))
	case h.ready() == nil:
		return &grpchealth.CheckResponse{Status: grpchealth.StatusServing}, nil
	}
	return &grpchealth.CheckResponse{Status: grpchealth.StatusNotServing}, nil
}
