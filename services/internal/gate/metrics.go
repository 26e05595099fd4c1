package gate

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics are labelled only with what the protos name, so no caller can add a series.
type metrics struct {
	calls     *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer, g *Gate) *metrics {
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "waystone_calls_in_progress", Help: "Calls that count towards --max-calls."},
		func() float64 { return float64(g.calls.taken.Load()) })
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "waystone_streams_in_progress", Help: "Streams and long polls, which count towards --max-streams."},
		func() float64 { return float64(g.streams.taken.Load()) })
	return &metrics{
		calls: add.NewCounterVec(prometheus.CounterOpts{Name: "waystone_calls_total", Help: "Calls that have ended."}, []string{"procedure", "code", "reason"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "waystone_call_duration_seconds", Help: "How long calls took, without streams, long polls and those refused for overload.",
			Buckets: []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 30},
		}, []string{"procedure"}),
	}
}

// series are those of a procedure that spare a successful call any search by label.
type series struct {
	succeeded prometheus.Counter
	duration  prometheus.Observer
}

// seriesOf makes them at the first call, so that a game has none for the systems that it does not use.
func (m *metrics) seriesOf(p *procedure) func() series {
	return sync.OnceValue(func() (s series) {
		s.succeeded = m.calls.WithLabelValues(p.name, outcome{}.code(), "")
		if !p.lasts {
			s.duration = m.durations.WithLabelValues(p.name)
		}
		return s
	})
}

func (m *metrics) observe(c *call, o outcome) {
	s := c.procedure.series()
	if o.sent == nil {
		s.succeeded.Inc()
	} else {
		m.calls.WithLabelValues(c.procedure.name, o.code(), o.reason).Inc()
	}
	if s.duration != nil && o.reason != "OVERLOADED" {
		s.duration.Observe(time.Since(c.start).Seconds())
	}
}
