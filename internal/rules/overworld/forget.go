package overworld

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func forget(m proto.Message) {
	switch m := m.(type) {
	case *pb.AmbushPlayerRequest:
		m.Target = engine.Stranger
	case *pb.PostNoteRequest:
		m.Recipient, m.Text = engine.Stranger, "..."
	case *pb.BoutFought:
		if m.GetKind() == pb.BoutKind_BOUT_KIND_AMBUSH {
			m.Foe = engine.Stranger
		}
	case *pb.Dealt:
		if m.GetVerb() == "post" {
			m.Detail = engine.Stranger
		}
	}
}
