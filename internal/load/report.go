package load

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"connectrpc.com/connect"
)

// A Report is what a crowd met. Its figures are those of all the calls together.
type Report struct {
	Seconds float64 `json:"seconds"`
	// CallsPerSecond leaves out those that failed.
	CallsPerSecond float64 `json:"calls_per_second"`
	// Changes counts the calls that succeeded and were durable writes.
	Changes          int64   `json:"changes"`
	ChangesPerSecond float64 `json:"changes_per_second"`
	// Events counts those that arrived on streams.
	Events int64 `json:"events"`
	Figures
	// RPCs has the busiest first.
	RPCs []RPCReport `json:"rpcs"`
}

// An RPCReport is about the calls of one RPC.
type RPCReport struct {
	RPC string `json:"rpc"`
	Figures
	// FirstError is that of the first call to fail or, if none did, to be refused.
	FirstError string `json:"first_error,omitempty"`
}

// Figures are counts of calls, and the latencies of those that did not fail, to within 1%.
type Figures struct {
	Calls int64 `json:"calls"`
	// Refused were against the rules of the game. Failed met anything else: an overload, a limit, a broken connection.
	Refused   int64   `json:"refused"`
	Failed    int64   `json:"failed"`
	P50Millis float64 `json:"p50_ms"`
	P99Millis float64 `json:"p99_ms"`
	MaxMillis float64 `json:"max_ms"`
}

func isRefusal(err error) bool {
	return slices.Contains([]connect.Code{connect.CodeFailedPrecondition, connect.CodeInvalidArgument, connect.CodeNotFound, connect.CodeAborted}, connect.CodeOf(err))
}

// Each bucket of latency ends bucketRatio times as late as the last. They reach from a microsecond to beyond an hour.
const (
	bucketRatio = 1.01
	buckets     = 2300
)

type count struct {
	Figures
	first     error
	latencies [buckets]int64
}

type tally struct {
	events atomic.Int64

	mu      sync.Mutex
	all     count
	changes int64
	methods map[*method]*count
}

func newTally() *tally { return &tally{methods: map[*method]*count{}} }

func (t *tally) add(m *method, latency time.Duration, err error) {
	bucket := min(int(math.Log(float64(max(latency.Microseconds(), 1)))/math.Log(bucketRatio)), buckets-1)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.methods[m] == nil {
		t.methods[m] = new(count)
	}
	t.all.add(bucket, err)
	t.methods[m].add(bucket, err)
	if err == nil && m.requestID != nil {
		t.changes++
	}
}

func (c *count) add(bucket int, err error) {
	c.Calls++
	switch {
	case err == nil:
		c.latencies[bucket]++
	case isRefusal(err):
		c.latencies[bucket]++
		c.Refused++
		c.first = cmp.Or(c.first, err)
	default:
		if c.Failed++; c.Failed == 1 {
			c.first = err
		}
	}
}

func (c *count) figures() Figures {
	f := c.Figures
	f.P50Millis, f.P99Millis, f.MaxMillis = c.percentile(50), c.percentile(99), c.percentile(100)
	return f
}

func (c *count) percentile(p int64) float64 {
	var seen int64
	for bucket, n := range c.latencies {
		if seen += n; n > 0 && seen*100 >= (c.Calls-c.Failed)*p {
			return math.Round(math.Pow(bucketRatio, float64(bucket)+0.5)/10) / 100
		}
	}
	return 0
}

func (t *tally) report(took time.Duration) *Report {
	r := &Report{
		Seconds: took.Round(time.Millisecond).Seconds(), Changes: t.changes, Events: t.events.Load(), Figures: t.all.figures(),
		CallsPerSecond: math.Round(float64(t.all.Calls-t.all.Failed) / took.Seconds()), ChangesPerSecond: math.Round(float64(t.changes) / took.Seconds()),
	}
	for m, c := range t.methods {
		one := RPCReport{RPC: m.name, Figures: c.figures()}
		if c.first != nil {
			one.FirstError = c.first.Error()
		}
		r.RPCs = append(r.RPCs, one)
	}
	slices.SortFunc(r.RPCs, func(a, b RPCReport) int { return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.RPC, b.RPC)) })
	return r
}
