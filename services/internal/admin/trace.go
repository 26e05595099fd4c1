package admin

import (
	"cmp"
	"context"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

const longestTrace = 15 * time.Minute

var (
	errTraceBusy    = fault.New(pb.Reason_REASON_TRACE_BUSY, "this server is tracing already; try again when that has ended")
	errTraceTooLong = fault.New(pb.Reason_REASON_DEADLINE_EXCEEDED, "the trace took more than 15 minutes; trace a shorter time")
)

func (s service) TraceCoin(ctx context.Context, req *pb.TraceCoinRequest, stream *connect.ServerStream[pb.TraceCoinResponse]) error {
	live, err := s.store.Release(ctx, req.GetPackId(), "")
	if err != nil {
		return err
	}
	trace, err := traceOf(req, live.Content, s.store.Now())
	if err != nil {
		return err
	}
	select {
	case s.tracer <- struct{}{}:
	default:
		return errTraceBusy
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestTrace, errTraceTooLong)
	defer cancel()
	reply, err := func() (*pb.TraceCoinResponse, error) {
		defer func() { <-s.tracer }() // Before the reply, which may be long and read slowly.
		return s.store.TraceCoin(ctx, trace, func(done, total int64) error {
			return stream.Send(&pb.TraceCoinResponse{Progress: &pb.LabProgress{Stage: "Reading the journal", Done: int32(done), Total: int32(total)}})
		})
	}()
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	reply.Takeable = live.Content.Grants(trace.Game)
	return stream.Send(reply)
}

func traceOf(req *pb.TraceCoinRequest, content *engine.Content, now time.Time) (t store.Trace, err error) {
	t = store.Trace{
		PackID: req.GetPackId(), Start: req.GetStartTime().AsTime(), End: now.Add(time.Millisecond),
		Sources: each(req.GetSources(), func(s *pb.CoinSource) engine.Source { return engine.Source{Cause: s.GetCause(), ID: s.GetSourceId()} }),
	}
	if end := req.GetEndTime(); end != nil && end.AsTime().Before(t.End) {
		t.End = end.AsTime()
	}
	if !req.GetStartTime().IsValid() || !t.Start.Before(t.End) {
		return t, fault.Invalid("start_time", "must be in the past, and before the end")
	}
	_, t.Game, err = measured(content, req.GetSystem())
	return t, err
}
