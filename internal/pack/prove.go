package pack

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// proofs are by the hash of their subject, so that a story is solved once however many mods,
// drafts and releases leave it as it is.
var proofs = cache.Sized[string, *pb.StoryProof](256)

// prove runs the solver of each game that has one, if it was asked for and there is no error.
func (l *loader) prove(compiled *engine.Content, carryOn func(states int) bool) (proof *pb.StoryProof) {
	if carryOn == nil || l.hasErrors() {
		return nil
	}
	for _, game := range compiled.Games {
		proven, ok := game.(engine.ProvenGame)
		if !ok {
			continue
		}
		subject, err := proto.MarshalOptions{Deterministic: true}.Marshal(proven.Subject())
		if proof, ok = proofs.GetIfPresent(hash(subject)); !ok || err != nil {
			if proof = proven.Prove(carryOn); proof == nil {
				return nil
			}
			proofs.Set(hash(subject), proof)
		}
		proven.Judge(newInspector(l), proof)
	}
	return proof
}
