package engine

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A ProvenGame can be searched to its end, which is too slow to do on every save.
type ProvenGame interface {
	Game
	// Subject is all the content that a proof rests on.
	Subject() proto.Message
	// Prove is for a game with no errors. Now and then it tells carryOn how many states it has seen,
	// and it returns nil if that says to stop.
	Prove(carryOn func(states int) bool) *pb.StoryProof
	// Judge reports the faults that a proof shows.
	Judge(Inspector, *pb.StoryProof)
}
