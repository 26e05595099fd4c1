package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

// refusalOf returns an error as a refusal. The text of any other error is for the log alone.
func refusalOf(ctx context.Context, err error) *fault.Error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	reason, message := pb.Reason_REASON_INTERNAL, "the server failed; its log has the cause"
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		reason, message = pb.Reason_REASON_CANCELED, "the call was canceled"
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil:
		reason, message = pb.Reason_REASON_DEADLINE_EXCEEDED, "the deadline passed; send the same request again"
	case store.Transient(err):
		reason, message = pb.Reason_REASON_UNAVAILABLE, "the database is out of reach; send the same request again"
	}
	return refusalOf(ctx, fault.New(reason, message))
}

func nameOf(reason pb.Reason) string { return strings.TrimPrefix(reason.String(), "REASON_") }

func codeOf(reason pb.Reason) connect.Code {
	name, _ := proto.GetExtension(reason.Descriptor().Values().ByNumber(reason.Number()).Options(), pb.E_Code).(string)
	var code connect.Code
	if code.UnmarshalText([]byte(name)) != nil {
		return connect.CodeInternal
	}
	return code
}

// onTheWire gives a refusal its code and details. The cause may list more fields at fault.
func onTheWire(refusal *fault.Error, cause error) *connect.Error {
	sent := connect.NewError(codeOf(refusal.Reason), errors.New(refusal.Error()))
	attach := func(detail proto.Message) {
		if encoded, err := connect.NewErrorDetail(detail); err == nil {
			sent.AddDetail(encoded)
		}
	}
	meta := refusal.Metadata()
	attach(&errdetails.ErrorInfo{Domain: "waystone", Reason: nameOf(refusal.Reason), Metadata: meta})
	if delay, err := time.ParseDuration(meta["retry_delay"]); err == nil {
		attach(&errdetails.RetryInfo{RetryDelay: durationpb.New(delay)})
		sent.Meta().Set("Retry-After", fmt.Sprint(int64((delay+time.Second-1)/time.Second)))
	}
	if invalid, ok := errors.AsType[*invalidError](cause); ok {
		attach(&errdetails.BadRequest{FieldViolations: invalid.violations})
	} else if refusal.Reason == pb.Reason_REASON_INVALID_REQUEST {
		attach(&errdetails.BadRequest{FieldViolations: []*violation{{Field: meta["field"], Description: meta["problem"]}}})
	}
	return sent
}
