package scene

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	// maxAdvances is how many cutscenes may follow each other before they count as never finishing.
	maxAdvances = 1000
	reportEvery = 4096
)

// Prove solves a sound pack's story, and returns nil if it has none.
func Prove(content *engine.Content) *pb.StoryProof {
	g, err := engine.GameOf[*game](&engine.Turn{Content: content})
	if err != nil {
		return nil
	}
	return g.Prove(func(int) bool { return true })
}

func (g *game) Subject() proto.Message { return g.source }

// A solver searches a story breadth-first, by the server's own step function.
type solver struct {
	*game
	*graph
	codec codec
	// at is the state that is being expanded, and next a copy to make each move on.
	at, next *player
	seen     *coverage
	moves    []move
	scratch  []byte

	endings map[string]int32
	// runaway is the first move that never finished, or nil.
	runaway *node
	full    bool
}

func (g *game) Prove(carryOn func(states int) bool) *pb.StoryProof {
	s := &solver{game: g, graph: newGraph(), codec: codec{goesBack: g.goesBack()}, seen: newCoverage(), endings: map[string]int32{}}
	s.next = &player{game: g, seen: s.seen}
	if s.next.makeWhole(move{kind: start}, nil) != nil {
		return &pb.StoryProof{Verdict: pb.Verdict_VERDICT_UNSOLVABLE, Runaway: new(pb.Walkthrough)}
	}
	s.at = &player{game: g, Playthrough: proto.CloneOf(s.next.Playthrough)}
	s.reach(0, 0)
	for state := int32(0); int(state) < len(s.nodes) && !s.full; state++ {
		if state%reportEvery == 0 && !carryOn(len(s.nodes)) {
			return nil
		}
		s.expand(state)
	}
	return s.proof()
}

// makeWhole makes a move, and advances the cutscenes that follow. It tells made, if that is set, of each before it is made.
func (p *player) makeWhole(m move, made func(move)) error {
	for range maxAdvances {
		if made != nil {
			made(m)
		}
		if err := p.make(m); err != nil || p.GetMode() != inCutscene {
			return err
		}
		m = move{kind: advance}
	}
	return errRunaway
}

func (s *solver) expand(state int32) {
	if key := s.key(state); pb.StoryMode(key[0]) != ended {
		s.codec.decode(key, s.at.Playthrough)
		s.seen.listen(s.at)
		s.moves = s.at.moves(s.moves[:0], true)
		for i, m := range s.moves {
			overwrite(s.next.Playthrough, s.at.Playthrough)
			if s.next.makeWhole(m, nil) != nil {
				if s.runaway == nil {
					s.runaway = &node{parent: state, move: int32(i)}
				}
			} else if target := s.reach(state, int32(i)); target >= 0 && target != state {
				s.targets = append(s.targets, target)
			}
		}
	}
	s.targetsEnd = append(s.targetsEnd, len(s.targets))
}

// reach returns the number of the state that a move has led to, or -1 if there is no room for it.
func (s *solver) reach(parent, move int32) int32 {
	s.scratch = s.codec.encode(s.scratch[:0], s.next.Playthrough)
	state, hash := s.find(s.scratch)
	switch {
	case state >= 0:
		return state
	case len(s.nodes) >= int(s.settings.GetSolverLimit()):
		s.full = true
		return -1
	}
	if state = s.add(s.scratch, hash, parent, move); s.next.GetMode() == ended {
		s.endings[s.next.GetEnding().GetId()] = state
	}
	return state
}

func (s *solver) proof() *pb.StoryProof {
	proof := &pb.StoryProof{Verdict: pb.Verdict_VERDICT_INCONCLUSIVE, States: int32(len(s.nodes))}
	for _, id := range slices.Sorted(maps.Keys(s.endings)) {
		proof.Endings = append(proof.Endings, s.wayTo(s.endings[id]))
	}
	if s.runaway != nil {
		proof.Runaway = s.walk(append(s.movesTo(s.runaway.parent), s.moveFrom(*s.runaway)))
	}
	if s.full {
		return proof
	}
	s.seen.listGaps(s.game, proof)
	if proof.Verdict = pb.Verdict_VERDICT_UNSOLVABLE; len(s.endings) == 0 {
		return proof
	}
	proof.Verdict = pb.Verdict_VERDICT_SOLVED
	for state, alive := range s.leadingTo(slices.Collect(maps.Values(s.endings))) {
		if alive {
			continue
		}
		// States are numbered by distance, so the first dead one is entered from one that is not.
		if proof.DeadEnds++; proof.GetDeadEnd() == nil {
			proof.DeadEnd = s.wayTo(int32(state))
		}
	}
	return proof
}

func (s *solver) moveFrom(n node) move {
	s.codec.decode(s.key(n.parent), s.at.Playthrough)
	return s.at.moves(nil, true)[n.move]
}

func (s *solver) movesTo(state int32) (moves []move) {
	for ; state != 0; state = s.nodes[state].parent {
		moves = append(moves, s.moveFrom(s.nodes[state]))
	}
	slices.Reverse(moves)
	return moves
}

func (s *solver) wayTo(state int32) *pb.Walkthrough { return s.walk(s.movesTo(state)) }
