package labs

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/sim"
)

const (
	// mostJobs may be open at once on a server. They take turns, and so share one crew.
	mostJobs      = 16
	longestJob    = 15 * time.Minute
	progressEvery = 200 * time.Millisecond
	nap           = time.Millisecond
)

// newCrew leaves half the cores to players, and naps whenever one has acted. So it takes all of its
// share on an idle server, and little on a busy one, where Postgres may want the same cores.
func newCrew(actions func() uint64) sim.Crew {
	var seen atomic.Uint64
	return sim.Crew{Workers: max(1, runtime.GOMAXPROCS(0)/2), Rest: func() {
		if now := actions(); seen.Swap(now) != now {
			time.Sleep(nap)
			seen.Store(actions())
		}
	}}
}

func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	tooLong := fault.New(pb.Reason_REASON_LAB_TIMEOUT, "the bots took more than {limit}; give them fewer seeds, or run the lab as a command", "limit", limit.String())
	return context.WithTimeoutCause(ctx, limit, tooLong)
}

// run streams a job's progress, and then its reply. The job never waits for the client.
func run[R any](ctx context.Context, s *Service, stream *connect.ServerStream[R], progress func(*pb.LabProgress) *R, work func(context.Context, *lab.Job, *R) error) error {
	select {
	case s.jobs <- struct{}{}:
	default:
		return fault.New(pb.Reason_REASON_LAB_BUSY, "the lab has {limit} jobs already; try again when one has ended", "limit", strconv.Itoa(mostJobs))
	}
	ctx, cancel := within(ctx, longestJob)
	defer cancel()
	job, reply, done := s.lab.NewJob(), new(R), make(chan error, 1)
	go func() {
		defer func() { <-s.jobs }()
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("a job of the lab panicked: %v\n%s", cause, debug.Stack())
			}
		}()
		done <- work(ctx, job, reply)
	}()
	for tick := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			if err == nil {
				return stream.Send(reply)
			}
			return cmp.Or(context.Cause(ctx), err)
		case <-tick:
			if err := stream.Send(progress(job.Progress())); err != nil {
				return err
			}
		}
	}
}
