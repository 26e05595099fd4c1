// Package telemetry tells an operator's tools how a server is doing: metrics, profiles and traces.
package telemetry

import (
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/waystone-games/waystone/internal/store"
)

// NewRegistry returns the metrics of the process and of a store.
func NewRegistry(s *store.Store, version string) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(func(to chan<- prometheus.Metric) { collect(s.Stats(), to) }),
	)
	promauto.With(registry).NewGauge(prometheus.GaugeOpts{
		Name: "waystone_build_info", Help: "1, with the server's version.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	return registry
}

func collect(s store.Stats, to chan<- prometheus.Metric) {
	counter := func(name, help string, value float64) {
		to <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), prometheus.CounterValue, value)
	}
	counter("waystone_actions_total", "Actions that players have asked for.", float64(s.Actions))
	counter("waystone_shared_commits_total", "Commits that changes have shared.", float64(s.SharedCommits))
	counter("waystone_shared_changes_total", "Changes that were given to those commits.", float64(s.SharedChanges))
	counter("waystone_database_waits_total", "Queries that found no idle connection.", float64(s.Pool.EmptyAcquireCount()))
	counter("waystone_database_wait_seconds_total", "How long they waited for one.", s.Pool.EmptyAcquireWaitTime().Seconds())

	gauges := func(name, help, label string, values map[string]int) {
		desc := prometheus.NewDesc(name, help, []string{label}, nil)
		for key, value := range values {
			to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), key)
		}
	}
	busy, idle := int(s.Pool.AcquiredConns()+s.Pool.ConstructingConns()), int(s.Pool.IdleConns())
	gauges("waystone_database_connections", "The pool's connections. They add up to its limit.", "state",
		map[string]int{"busy": busy, "idle": idle, "unopened": int(s.Pool.MaxConns()) - busy - idle})
	gauges("waystone_cache_entries", "What each cache holds.", "cache", s.Cached)
}

// Handler serves GET /metrics and /debug/pprof/. It asks for no token, so it must be kept private.
func Handler(metrics prometheus.Gatherer) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	// There is no /cmdline, which may hold the database's password.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
