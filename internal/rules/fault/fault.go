// Package fault is the error that says why a call was refused. Any other error is a failure
// of the server, and its text never reaches a client.
package fault

import (
	"errors"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// Error is a refusal. Clients and tests match the reason, so the wording is free to improve.
type Error struct {
	Reason   pb.Reason
	template string
	meta     []string
}

// New returns a refusal. Meta alternates keys and values; each {key} in the message is replaced
// by its value, and clients get them all as metadata.
func New(reason pb.Reason, message string, meta ...string) error {
	return &Error{Reason: reason, template: message, meta: meta}
}

func (e *Error) Error() string {
	pairs := make([]string, 0, len(e.meta))
	for key, value := range e.Metadata() {
		pairs = append(pairs, "{"+key+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(e.template)
}

// Metadata returns the message's values by key.
func (e *Error) Metadata() map[string]string {
	meta := make(map[string]string, len(e.meta)/2)
	for i := 0; i+1 < len(e.meta); i += 2 {
		meta[e.meta[i]] = e.meta[i+1]
	}
	return meta
}

// Invalid refuses a request for the sake of one field, named as in the proto.
func Invalid(field, problem string) error {
	return New(pb.Reason_REASON_INVALID_REQUEST, "{field}: {problem}", "field", field, "problem", problem)
}

// ReasonOf returns the reason of a refusal, and REASON_UNSPECIFIED for nil or any other error.
func ReasonOf(err error) pb.Reason {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Reason
	}
	return pb.Reason_REASON_UNSPECIFIED
}
