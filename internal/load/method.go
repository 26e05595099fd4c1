package load

import (
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A method is an RPC. Each has a request type of its own.
type method struct {
	name, procedure string
	request, reply  protoreflect.MessageType
	// These are nil if the request has no such field. Only one that changes something takes a request id.
	characterID, requestID protoreflect.FieldDescriptor
}

var methods = sync.OnceValue(func() map[protoreflect.Name]*method {
	byRequest := map[protoreflect.Name]*method{}
	protoregistry.GlobalFiles.RangeFilesByPackage(pb.File_waystone_v1_character_proto.Package(), func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			service := file.Services().Get(s)
			for i := range service.Methods().Len() {
				m := service.Methods().Get(i)
				byRequest[m.Input().Name()] = &method{
					name: string(service.Name() + "/" + m.Name()), procedure: "/" + string(service.FullName()) + "/" + string(m.Name()),
					request: typeOf(m.Input()), reply: typeOf(m.Output()),
					characterID: m.Input().Fields().ByName("character_id"), requestID: m.Input().Fields().ByName("request_id"),
				}
			}
		}
		return true
	})
	return byRequest
})

func typeOf(d protoreflect.MessageDescriptor) protoreflect.MessageType {
	found, _ := protoregistry.GlobalTypes.FindMessageByName(d.FullName()) // It is linked with its service.
	return found
}

func methodOf(request proto.Message) *method {
	return methods()[request.ProtoReflect().Descriptor().Name()]
}
