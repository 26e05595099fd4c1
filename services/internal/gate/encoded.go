package gate

import (
	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/emptypb"
)

// asEncoded spares a reply a second encoding, if it is the one that the store has just journaled and the caller reads binary.
func (c *call) asEncoded(req connect.AnyRequest, reply connect.AnyResponse) connect.AnyResponse {
	if c.encoded.Message == nil || reply.Any() != c.encoded.Message {
		return reply
	}
	switch req.Header().Get("Content-Type") {
	case "application/proto", "application/grpc", "application/grpc+proto":
		opaque := new(emptypb.Empty)
		opaque.ProtoReflect().SetUnknown(c.encoded.Bytes)
		return connect.NewResponse(opaque)
	}
	return reply
}
