package gate

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// unreadable turns Connect's error for a request that it could not read into a refusal.
func unreadable(p *procedure, err *connect.Error) error {
	switch code := err.Code(); {
	case code == connect.CodeResourceExhausted:
		return fault.New(pb.Reason_REASON_REQUEST_TOO_LARGE, "the request is larger than {limit} bytes", "limit", strconv.Itoa(p.maxBytes))
	case code == connect.CodeDeadlineExceeded, code == connect.CodeCanceled, code == connect.CodeUnknown, strings.HasSuffix(err.Message(), "i/o timeout"):
		return fault.New(pb.Reason_REASON_DEADLINE_EXCEEDED, "the request did not arrive in time; send it again")
	}
	return malformedError{fault.Invalid("body", strings.ToValidUTF8(err.Message(), ""))}
}

// A malformedError keeps the parser's words for the caller alone, since they may quote a password.
type malformedError struct{ refusal error }

func (malformedError) Error() string   { return "the body is malformed" }
func (e malformedError) Unwrap() error { return e.refusal }

// A response can hold back what Connect writes. Connect answers a unary request that it cannot
// read by itself, past every interceptor, with an error that has no reason.
type response struct {
	http.ResponseWriter
	// held is set from when a caller is admitted until an interceptor has the request.
	held bool
	body []byte
}

func (r *response) Write(p []byte) (int, error) {
	if r.held {
		r.body = append(r.body, p...)
		return len(p), nil
	}
	return r.ResponseWriter.Write(p)
}

func (r *response) WriteHeader(status int) {
	if !r.held {
		r.ResponseWriter.WriteHeader(status)
	}
}

func (r *response) Flush() {
	if flusher, ok := r.ResponseWriter.(http.Flusher); ok && !r.held {
		flusher.Flush()
	}
}

// heldError finds it in the body for the Connect protocol, the trailers for gRPC and the headers for gRPC-Web.
func (r *response) heldError() *connect.Error {
	var wire struct {
		Code    connect.Code
		Message string
	}
	_ = json.Unmarshal(r.body, &wire) // If that fails, it is elsewhere.
	for _, prefix := range []string{"", http.TrailerPrefix} {
		if code, err := strconv.ParseUint(r.Header().Get(prefix+"Grpc-Status"), 10, 32); err == nil {
			wire.Code = connect.Code(code)
			wire.Message, _ = url.PathUnescape(r.Header().Get(prefix + "Grpc-Message"))
		}
	}
	return connect.NewError(wire.Code, errors.New(wire.Message))
}

var errorWriter = connect.NewErrorWriter()

// replace sends an error in place of what was held.
func (r *response) replace(req *http.Request, err error) {
	for name := range r.Header() {
		if strings.HasPrefix(name, "Grpc-") || strings.HasPrefix(name, "Trailer") || strings.HasPrefix(name, "Content-") {
			delete(r.Header(), name)
		}
	}
	_ = errorWriter.Write(r.ResponseWriter, req, err) // It fails only if the caller has gone.
}
