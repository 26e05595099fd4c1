package gate

import (
	"context"
	"errors"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

func (gate) WrapStreamingClient(next connect.StreamingClientFunc) connect.StreamingClientFunc {
	return next
}

func (g gate) WrapStreamingHandler(next connect.StreamingHandlerFunc) connect.StreamingHandlerFunc {
	return func(ctx context.Context, conn connect.StreamingHandlerConn) (err error) {
		start := time.Now()
		defer func() {
			err = orPanic(err, recover())
			// Only Connect makes these, of a request that it cannot read. A unary call gets the same.
			if _, unreadable := errors.AsType[*connect.Error](err); !unreadable {
				err = g.finish(ctx, conn.Spec(), start, err)
			}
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
