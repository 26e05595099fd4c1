package load

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Decoding is most of what a call costs the machine that makes the load, so the busiest replies are decoded only in part.
var (
	unread = map[protoreflect.Name]bool{
		"events": true, "abilities": true, "items": true, "stats": true, "intent": true, "monster": true, "statuses": true,
		"encounter": true, "attractions": true, "waiting_loot": true, "buffs": true, "mods": true,
	}
	skimmed = map[protoreflect.Name]bool{"character": true, "realm": true, "fight": true, "monsters": true}
)

// skim decodes a message without its unread fields, or those of the skimmed ones within it.
func skim(encoded []byte, into protoreflect.Message) error {
	return proto.Unmarshal(trim(make([]byte, 0, len(encoded)), encoded, into.Descriptor()), into.Interface())
}

// trim appends what is malformed as it is.
func trim(kept, encoded []byte, kind protoreflect.MessageDescriptor) []byte {
	for len(encoded) > 0 {
		number, wireType, size := protowire.ConsumeField(encoded)
		if size < 0 {
			return append(kept, encoded...)
		}
		switch field := kind.Fields().ByNumber(number); {
		case field == nil || unread[field.Name()]:
		case skimmed[field.Name()] && field.Message() != nil && wireType == protowire.BytesType:
			inner, _ := protowire.ConsumeBytes(encoded[protowire.SizeTag(number):])
			kept = protowire.AppendBytes(protowire.AppendTag(kept, number, wireType), trim(make([]byte, 0, len(inner)), inner, field.Message()))
		default:
			kept = append(kept, encoded[:size]...)
		}
		encoded = encoded[size:]
	}
	return kept
}
