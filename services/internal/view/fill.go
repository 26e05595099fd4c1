package view

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A Reply is a pointer to the generated message R.
type Reply[R any] interface {
	*R
	proto.Message
}

// Fill returns a response with the fields of another, for a service whose actions all answer alike.
// Each of those is a message, or a list of them.
func Fill[R any, P Reply[R]](like proto.Message) P {
	response := P(new(R))
	message := response.ProtoReflect()
	like.ProtoReflect().Range(func(from protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		to := message.Descriptor().Fields().ByName(from.Name())
		if !to.IsList() {
			message.Set(to, value)
			return true
		}
		for i := range value.List().Len() {
			message.Mutable(to).List().Append(value.List().Get(i))
		}
		return true
	})
	return response
}
