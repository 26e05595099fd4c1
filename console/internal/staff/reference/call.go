package reference

import (
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Call is how an RPC is made.
type Call struct {
	Path              string
	Request, Response *Entry
	// Callers are all who may make it, and Retry says whether it can be made twice.
	Callers []string
	Retry   string
}

// Call describes an RPC.
func (b *Book) Call(rpc *Entry) Call {
	d := rpc.Descriptor.(protoreflect.MethodDescriptor)
	c := Call{
		Path:     fmt.Sprintf("/%s/%s", rpc.Parent.FullName(), d.Name()),
		Request:  b.Find(d.Input().FullName()),
		Response: b.Find(d.Output().FullName()),
		Callers:  callers(proto.GetExtension(d.Options(), pb.E_Access).(*pb.Access)),
	}
	switch {
	case d.IsStreamingServer():
		c.Retry = "A stream of responses"
	case d.Input().Fields().ByName("request_id") != nil:
		c.Retry = "Safe to repeat with the same request id"
	case d.Options().(*descriptorpb.MethodOptions).GetIdempotencyLevel() != descriptorpb.MethodOptions_IDEMPOTENCY_UNKNOWN:
		c.Retry = "Safe to repeat"
	default:
		c.Retry = "The SDKs do not repeat it"
	}
	return c
}

func callers(rule *pb.Access) (who []string) {
	if rule.GetAnyone() {
		who = append(who, "Anyone")
	}
	if rule.GetSignedIn() {
		who = append(who, "Any token or key")
	}
	if rule.GetPlayer() {
		who = append(who, "Players")
	}
	if rule.GetStaff() != pb.Role_ROLE_UNSPECIFIED {
		who = append(who, "Role: "+words.Enum(rule.GetStaff()))
	}
	if rule.GetScope() != pb.Scope_SCOPE_UNSPECIFIED {
		who = append(who, "Key scope: "+words.Enum(rule.GetScope()))
	}
	return who
}
