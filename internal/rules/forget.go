package rules

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Forget takes the other character's name, and any words to them, out of a part of the record of an
// action that took two: its request, reply, events or counterpart. The action still replays.
func Forget(record proto.Message) {
	if other, ok := record.(*statev1.Counterpart); ok {
		other.Name = engine.Stranger
	}
	_ = protorange.Range(record.ProtoReflect(), func(at protopath.Values) error { // It fails only if this does.
		if m, ok := at.Index(-1).Value.Interface().(protoreflect.Message); ok {
			for _, system := range Systems() {
				if system.Forget != nil {
					system.Forget(m.Interface())
				}
			}
		}
		return nil
	})
}
