package main

import (
	"context"
	"io"
	"log/slog"

	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/telemetry"
	"github.com/waystone-games/waystone/services"
)

type telemetryFlags struct {
	LogLevel      slog.Level `default:"info" placeholder:"LEVEL" help:"debug, info, warn or error. At debug, every call is logged (default: ${default})."`
	LogFormat     string     `default:"text" enum:"text,json" placeholder:"FORMAT" help:"text or json (default: ${default})."`
	MetricsListen string     `placeholder:"HOST:PORT" help:"Serve Prometheus metrics and Go profiles on this address, such as 127.0.0.1:7421. It asks for no token, so keep it private."`
}

func (f telemetryFlags) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// start begins whatever is asked for, and has the API report to it. The URL is that of the metrics, if any.
func (f telemetryFlags) start(ctx context.Context, s *store.Store, o *services.Options) (url string, stop func(), err error) {
	var flush func()
	if o.Traces, flush, err = telemetry.Traces(ctx, version(), o.Log); err != nil || f.MetricsListen == "" {
		return "", flush, err
	}
	listener, err := listen(ctx, "--metrics-listen", f.MetricsListen)
	if err != nil {
		flush()
		return "", nil, err
	}
	registry := telemetry.NewRegistry(s, version())
	o.Metrics = registry
	server := services.NewServer(telemetry.Handler(registry), services.Options{Log: o.Log})
	go func() { _ = server.Serve(listener) }() // The game goes on without it.
	return urlOf(listener.Addr(), false) + "/metrics", func() {
		server.Stop(0)
		flush()
	}, nil
}
