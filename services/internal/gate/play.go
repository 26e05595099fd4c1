package gate

import (
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

// ClientVersionHeader is where a game client gives its version.
const ClientVersionHeader = "Waystone-Client-Version"

// PlayRPCs names the calls by which a pack is played, such as "NpcService/SellItem", by their procedures.
// Those are what maintenance stops, and what can be switched off. The map must not be changed.
var PlayRPCs = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	protoregistry.GlobalFiles.RangeFilesByPackage(pb.File_waystone_v1_access_proto.Package(), func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				method := service.Methods().Get(j)
				if procedure := "/" + string(service.FullName()) + "/" + string(method.Name()); plays(method, procedure) {
					names[procedure] = string(service.Name()) + "/" + string(method.Name())
				}
			}
		}
		return true
	})
	return names
})

// plays leaves players their accounts, their storage and the catalogue, whatever is in force.
func plays(method protoreflect.MethodDescriptor, procedure string) bool {
	switch method.Parent().FullName() {
	case rpc.AccountServiceName, rpc.StorageServiceName, rpc.PackServiceName, rpc.PreviewServiceName:
		return false
	}
	rule, fields := ruleOf(method), method.Input().Fields()
	return (rule.GetPlayer() || rule.GetAnyone()) && procedure != rpc.CharacterServiceDeleteCharacterProcedure &&
		(fields.ByName("character_id") != nil || fields.ByName("pack_id") != nil)
}
