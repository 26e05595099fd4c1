package gate

import (
	"context"
	"errors"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// WrapStreamingClient makes a Gate a [connect.Interceptor].
func (*Gate) WrapStreamingClient(next connect.StreamingClientFunc) connect.StreamingClientFunc {
	return next
}

// WrapStreamingHandler makes a Gate a [connect.Interceptor].
func (g *Gate) WrapStreamingHandler(next connect.StreamingHandlerFunc) connect.StreamingHandlerFunc {
	return func(ctx context.Context, conn connect.StreamingHandlerConn) (err error) {
		c := callOf(ctx)
		c.response.held = false
		if !c.procedure.slots.take() {
			return g.finish(ctx, c, errOverloaded)
		}
		defer c.procedure.slots.free()
		defer func() {
			// Only Connect makes these, of a request that it cannot read.
			if failed, ok := errors.AsType[*connect.Error](err); ok {
				err = unreadable(c.procedure, failed)
			}
			err = g.finish(ctx, c, orPanic(err, recover()))
		}()
		return next(ctx, guardedStream{conn})
	}
}

type guardedStream struct{ connect.StreamingHandlerConn }

func (s guardedStream) Receive(into any) error {
	if err := s.StreamingHandlerConn.Receive(into); err != nil {
		return err
	}
	message, _ := into.(proto.Message)
	return validate(message)
}

// Send keeps a client's broken connection from being logged as the server's failure.
func (s guardedStream) Send(message any) error {
	err := s.StreamingHandlerConn.Send(message)
	switch {
	case err == nil:
		return nil
	case connect.CodeOf(err) == connect.CodeInternal:
		return errors.New(err.Error())
	}
	return fault.New(pb.Reason_REASON_CANCELED, "the client has stopped reading: {cause}", "cause", err.Error())
}
