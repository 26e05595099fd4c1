package web

import (
	"errors"
	"net/http"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A Refusal is a failed call, as the API explained it.
type Refusal struct {
	// Reason is unspecified if the error did not come from the API.
	Reason pb.Reason
	// Message is the API's own wording, which is safe to show.
	Message  string
	Metadata map[string]string
	// Violations says what is wrong with each field of an invalid request, by its Protobuf name.
	Violations map[string]string
	// Status is the HTTP status for a page that reports it.
	Status int
}

// RefusalOf reads an error from one of a [Site]'s clients. For nil, it returns the zero Refusal.
func RefusalOf(err error) Refusal {
	if err == nil {
		return Refusal{}
	}
	refusal := Refusal{Status: statusOf(connect.CodeOf(err))}
	failed, ok := errors.AsType[*connect.Error](err)
	if !ok {
		return refusal
	}
	for _, detail := range failed.Details() {
		value, _ := detail.Value() // a detail of an unknown type matches no case
		switch d := value.(type) {
		case *errdetails.ErrorInfo:
			if d.GetDomain() == "waystone" {
				refusal.Reason = pb.Reason(pb.Reason_value["REASON_"+d.GetReason()])
				refusal.Message, refusal.Metadata = failed.Message(), d.GetMetadata()
			}
		case *errdetails.BadRequest:
			refusal.Violations = map[string]string{}
			for _, v := range d.GetFieldViolations() {
				refusal.Violations[v.GetField()] = v.GetDescription()
			}
		}
	}
	return refusal
}

// ReasonOf is short for RefusalOf(err).Reason.
func ReasonOf(err error) pb.Reason { return RefusalOf(err).Reason }

func statusOf(code connect.Code) int {
	switch code {
	case connect.CodeInvalidArgument, connect.CodeOutOfRange:
		return http.StatusUnprocessableEntity
	case connect.CodeUnauthenticated, connect.CodePermissionDenied:
		return http.StatusForbidden
	case connect.CodeNotFound:
		return http.StatusNotFound
	case connect.CodeAlreadyExists, connect.CodeAborted, connect.CodeFailedPrecondition:
		return http.StatusConflict
	case connect.CodeResourceExhausted:
		return http.StatusTooManyRequests
	case connect.CodeUnavailable, connect.CodeDeadlineExceeded, connect.CodeCanceled:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}
