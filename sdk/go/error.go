package waystone

import (
	"context"
	"errors"
	"io"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// An Error is a failed call. It wraps the [*connect.Error].
type Error struct {
	// Reason is why the server refused. It is unspecified if no answer came, and the call may then
	// have acted. It is also unspecified for a reason that is newer than this package.
	Reason pb.Reason
	Code   connect.Code
	// Metadata has the values in the message, by name, for a game that words it its own way.
	Metadata map[string]string
	// Violations says what is wrong with each field of an invalid request, by its path.
	Violations map[string]string
	// RetryAfter is how long the server asks the caller to wait, or zero.
	RetryAfter time.Duration

	cause error
}

func (e *Error) Error() string { return e.cause.Error() }

func (e *Error) Unwrap() error { return e.cause }

// ReasonOf returns why the server refused a call. For nil or any other error it is unspecified.
func ReasonOf(err error) pb.Reason {
	if err == nil {
		return pb.Reason_REASON_UNSPECIFIED
	}
	return explain(err).Reason
}

func explain(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	e := &Error{Code: connect.CodeOf(err), cause: err}
	failed, ok := errors.AsType[*connect.Error](err)
	if !ok {
		if errors.Is(err, context.Canceled) {
			e.Code = connect.CodeCanceled
		} else if errors.Is(err, context.DeadlineExceeded) {
			e.Code = connect.CodeDeadlineExceeded
		}
		return e
	}
	for _, detail := range failed.Details() {
		switch value, _ := detail.Value(); value := value.(type) {
		case *errdetails.ErrorInfo:
			e.Reason, e.Metadata = pb.Reason(pb.Reason_value["REASON_"+value.GetReason()]), value.GetMetadata()
		case *errdetails.RetryInfo:
			e.RetryAfter = value.GetRetryDelay().AsDuration()
		case *errdetails.BadRequest:
			e.Violations = map[string]string{}
			for _, v := range value.GetFieldViolations() {
				e.Violations[v.GetField()] = v.GetDescription()
			}
		}
	}
	return e
}

// passing reports whether the same call may well succeed later.
func (e *Error) passing() bool {
	switch e.Reason {
	case pb.Reason_REASON_UNAVAILABLE, pb.Reason_REASON_SERVER_STOPPING, pb.Reason_REASON_DEADLINE_EXCEEDED, pb.Reason_REASON_RATE_LIMITED,
		pb.Reason_REASON_OVERLOADED, pb.Reason_REASON_ISSUER_UNAVAILABLE:
		return true
	}
	if connect.IsWireError(e.cause) {
		return false
	}
	switch e.Code {
	case connect.CodeUnavailable, connect.CodeDeadlineExceeded, connect.CodeUnknown, connect.CodeInternal, connect.CodeCanceled:
		return true
	}
	return errors.Is(e.cause, io.ErrUnexpectedEOF)
}
