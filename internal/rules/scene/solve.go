package scene

import (
	"errors"
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	// maxAdvances is how many cutscenes may follow each other before they count as never finishing.
	maxAdvances = 1000
	// maxWritten bounds the actions of the walkthroughs to all endings, and of one way more.
	maxWritten = 100_000
)

var errStopped = errors.New("the search was stopped")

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
	meter    *meter
	// room is the most that the graph's size may be.
	room int

	endings map[string]int32
	// written is the length of the ways to them.
	written int32
	// runaway is the first move that never finished, or nil.
	runaway *node
	// full says that the search hit a limit.
	full bool
}

func (g *game) Prove(carryOn func(states int) bool) *pb.StoryProof {
	s := &solver{game: g, graph: newGraph(), codec: codec{goesBack: g.goesBack()}, seen: newCoverage(), endings: map[string]int32{}}
	s.next = &player{game: g, seen: s.seen}
	length, err := s.next.makeWhole(move{kind: start}, nil)
	if err != nil {
		return &pb.StoryProof{Verdict: pb.Verdict_VERDICT_UNSOLVABLE, Runaway: new(pb.Walkthrough)}
	}
	allowance := max(int(g.settings.GetSolverLimit()), leastAllowance)
	s.room = allowance * bytesPerState
	s.meter = &meter{allowed: int64(allowance) * effortPerState, report: func() bool { return carryOn(len(s.nodes)) }}
	s.at, s.next.meter = &player{game: g, meter: s.meter, Playthrough: proto.CloneOf(s.next.Playthrough)}, s.meter
	s.reach(node{length: length})
	for state := int32(0); int(state) < len(s.nodes) && !s.full; state++ {
		s.expand(state)
	}
	s.meter.allowed = math.MaxInt64 // What was found is written out, unless it is no longer wanted.
	if proof := s.proof(); !s.meter.cancelled {
		return proof
	}
	return nil
}

// makeWhole makes a move, advances the cutscenes that follow, and returns how many actions that took.
// It tells made, if that is set, of each before it is made. It also fails once a solver has been stopped.
func (p *player) makeWhole(m move, made func(move)) (int32, error) {
	for n := int32(1); n <= maxAdvances; n++ {
		if made != nil {
			made(m)
		}
		err := p.make(m)
		if !p.spend(p.steps + len(p.GetQueue())) {
			return n, errStopped
		}
		if err != nil || p.GetMode() != inCutscene {
			return n, err
		}
		m = move{kind: advance}
	}
	return maxAdvances, errRunaway
}

func (s *solver) expand(state int32) {
	if key := s.key(state); pb.StoryMode(key[0]) != ended {
		s.codec.decode(key, s.at.Playthrough)
		s.seen.listen(s.at)
		s.moves = s.at.moves(s.moves[:0], true)
		for i := 0; s.goesOn(len(key)) && i < len(s.moves); i++ {
			overwrite(s.next.Playthrough, s.at.Playthrough)
			length, err := s.next.makeWhole(s.moves[i], nil)
			switch way := (node{parent: state, move: int32(i), length: s.nodes[state].length + length}); {
			case err == nil:
				if target := s.reach(way); target >= 0 && target != state {
					s.targets = append(s.targets, target)
				}
			case s.runaway == nil && errors.Is(err, errRunaway):
				s.runaway = new(way)
			}
		}
	}
	s.targetsEnd = append(s.targetsEnd, len(s.targets))
}

// goesOn spends some effort, and reports whether the search is within its time and its memory.
func (s *solver) goesOn(effort int) bool {
	within := s.at.spend(effort) && s.size() <= s.room
	s.full = s.full || !within
	return within
}

// reach returns the number of the state that a move has led to, or -1 if there is no room for it.
func (s *solver) reach(way node) int32 {
	s.scratch = s.codec.encode(s.scratch[:0], s.next.Playthrough)
	state, hash := s.find(s.scratch)
	switch {
	case state >= 0:
		return state
	case len(s.nodes) >= int(s.settings.GetSolverLimit()) || s.written+way.length > maxWritten:
		s.full = true
		return -1
	}
	if state = s.add(s.scratch, hash, way); s.next.GetMode() == ended {
		s.endings[s.next.GetEnding().GetId()] = state
		s.written += way.length
	}
	return state
}

func (s *solver) proof() *pb.StoryProof {
	proof := &pb.StoryProof{Verdict: pb.Verdict_VERDICT_INCONCLUSIVE, States: int32(len(s.nodes))}
	for _, id := range slices.Sorted(maps.Keys(s.endings)) {
		proof.Endings = append(proof.Endings, s.wayTo(s.endings[id]))
	}
	if s.runaway != nil {
		proof.Runaway = s.wayBy(*s.runaway)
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

// wayBy returns the way that ends with a move. It is cut short if the search is cancelled.
func (s *solver) wayBy(last node) *pb.Walkthrough {
	var moves []move
	for n := last; ; n = s.nodes[n.parent] {
		s.codec.decode(s.key(n.parent), s.at.Playthrough)
		if s.moves = s.at.moves(s.moves[:0], true); s.meter.cancelled {
			return nil
		}
		if moves = append(moves, s.moves[n.move]); n.parent == 0 {
			slices.Reverse(moves)
			return s.walk(moves)
		}
	}
}

func (s *solver) wayTo(state int32) *pb.Walkthrough {
	if state == 0 {
		return s.walk(nil)
	}
	return s.wayBy(s.nodes[state])
}
