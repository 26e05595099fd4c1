package scene

import (
	"bytes"
	"hash/maphash"
)

// A graph is the states that a search has found, numbered from 0, and the moves between them. It has
// no pointers for the collector to follow.
type graph struct {
	// keys holds every state's, end to end.
	keys  []byte
	nodes []node
	// slots is a hash table of state numbers, each plus 1 and below the upper half of its key's hash.
	slots []uint64
	seed  maphash.Seed
	// targets holds where the moves of each expanded state lead, up to its place in targetsEnd.
	targets    []int32
	targetsEnd []int
}

// A node has the state that it was first reached from, by which of that one's moves, and how many
// actions that way takes from the start.
type node struct{ keyEnd, parent, move, length int32 }

// size is the bytes of the part that does not go by the number of states.
func (g *graph) size() int { return len(g.keys) + 4*len(g.targets) }

func newGraph() *graph { return &graph{slots: make([]uint64, 1024), seed: maphash.MakeSeed()} }

func (g *graph) key(state int32) []byte {
	if state == 0 {
		return g.keys[:g.nodes[0].keyEnd]
	}
	return g.keys[g.nodes[state-1].keyEnd:g.nodes[state].keyEnd]
}

// find returns a state's number or else -1, and the hash to add it with.
func (g *graph) find(key []byte) (state int32, hash uint64) {
	hash, mask := maphash.Bytes(g.seed, key)>>32, uint64(len(g.slots)-1)
	for i := hash & mask; g.slots[i] != 0; i = (i + 1) & mask {
		if state := int32(uint32(g.slots[i])) - 1; g.slots[i]>>32 == hash && bytes.Equal(g.key(state), key) {
			return state, hash
		}
	}
	return -1, hash
}

func (g *graph) add(key []byte, hash uint64, n node) int32 {
	g.keys = append(g.keys, key...)
	n.keyEnd = int32(len(g.keys))
	g.nodes = append(g.nodes, n)
	if old := g.slots; 2*len(g.nodes) > len(old) {
		g.slots = make([]uint64, 2*len(old))
		for _, slot := range old {
			g.file(slot)
		}
	}
	g.file(hash<<32 | uint64(len(g.nodes)))
	return int32(len(g.nodes)) - 1
}

func (g *graph) file(slot uint64) {
	mask := uint64(len(g.slots) - 1)
	i := slot >> 32 & mask
	for slot != 0 && g.slots[i] != 0 {
		i = (i + 1) & mask
	}
	if slot != 0 {
		g.slots[i] = slot
	}
}

// leadingTo marks the states from which one of some others can be reached. Every state has been expanded.
func (g *graph) leadingTo(goals []int32) []bool {
	// Turn the edges round: sources holds where each state is reached from, from its place in starts.
	starts, sources := make([]int, len(g.nodes)+1), make([]int32, len(g.targets))
	for _, target := range g.targets {
		starts[target]++
	}
	for i := range g.nodes {
		starts[i+1] += starts[i]
	}
	edge := 0
	for state, end := range g.targetsEnd {
		for ; edge < end; edge++ {
			starts[g.targets[edge]]--
			sources[starts[g.targets[edge]]] = int32(state)
		}
	}
	leads := make([]bool, len(g.nodes))
	for _, goal := range goals {
		leads[goal] = true
	}
	for i := 0; i < len(goals); i++ {
		for _, source := range sources[starts[goals[i]]:starts[goals[i]+1]] {
			if !leads[source] {
				leads[source], goals = true, append(goals, source)
			}
		}
	}
	return leads
}
