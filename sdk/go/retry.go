package waystone

import (
	"context"
	"math/rand/v2"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
	// longestWait is the most that the server holds a long poll.
	longestWait = time.Minute
)

// retried makes a call until it is answered, cannot safely be repeated, or has had its time.
func (c caller) retried(ctx context.Context, req connect.AnyRequest, next connect.UnaryFunc) (connect.AnyResponse, error) {
	repeatable := req.Spec().IdempotencyLevel != connect.IdempotencyUnknown || fieldOf(req.Spec(), "request_id") != nil
	// This is by the wall clock, which goes on while a device sleeps, as the server's window does.
	last := time.Now().Round(0).Add(c.options.RetryFor)
	for failures := 0; ; failures++ {
		reply, err := c.attempt(ctx, req, next)
		if err == nil {
			return reply, nil
		}
		failure := explain(err)
		safe := repeatable || failure.Reason == pb.Reason_REASON_RATE_LIMITED || failure.Reason == pb.Reason_REASON_OVERLOADED
		pause := backoff(failures, failure)
		switch {
		case !safe || !failure.passing() || time.Until(last) < pause:
			return nil, failure
		case !sleep(ctx, pause):
			return nil, ctx.Err()
		case time.Now().After(last):
			return nil, failure
		}
	}
}

func (c caller) attempt(ctx context.Context, req connect.AnyRequest, next connect.UnaryFunc) (connect.AnyResponse, error) {
	timeout := c.options.Timeout
	if fieldOf(req.Spec(), "wait") != nil {
		timeout += longestWait
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return next(ctx, req)
}

// backoff is random, so that the clients of a server that comes back do not all call at once.
func backoff(failures int, last *Error) time.Duration {
	return last.RetryAfter + rand.N(min(firstPause<<min(failures, 10), longestPause))
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
