package gate

import (
	"errors"

	"buf.build/go/protovalidate"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/internal/rules/fault"
)

type violation = errdetails.BadRequest_FieldViolation

// An invalidError lists every field at fault, and wraps the refusal for the first.
type invalidError struct{ violations []*violation }

func (e *invalidError) Error() string { return e.Unwrap().Error() }

func (e *invalidError) Unwrap() error {
	return fault.Invalid(e.violations[0].GetField(), e.violations[0].GetDescription())
}

func validate(request proto.Message) error {
	err := protovalidate.Validate(request)
	broken, ok := errors.AsType[*protovalidate.ValidationError](err)
	if !ok {
		return err
	}
	invalid := new(invalidError)
	for _, v := range broken.Violations {
		invalid.violations = append(invalid.violations, &violation{
			Field:       protovalidate.FieldPathString(v.Proto.GetField()),
			Description: v.Proto.GetMessage(),
		})
	}
	return invalid
}
