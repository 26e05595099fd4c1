package scene

import (
	"encoding/binary"
	"math/bits"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A table numbers values in the order that it meets them.
type table[V comparable] struct {
	numbers map[V]int
	values  []V
}

func (t *table[V]) number(v V) int {
	n, ok := t.numbers[v]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[V]int{}
		}
		n, t.values = len(t.values), append(t.values, v)
		t.numbers[v] = n
	}
	return n
}

// A frameID tells frames apart. The solver never saves a playthrough, so their steps are still the pack's own.
type frameID struct {
	kind  statev1.FrameKind
	first *contentv1.Effect
	scene string
}

// A codec packs what matters of a playthrough into a few bytes, which are the same for two that will
// play the same. It leaves out what is only shown, and the order of the inventory.
type codec struct {
	// goesBack says that the previous scene matters.
	goesBack bool
	names    table[string]
	sets     [5]table[string]
	frames   table[frameID]
	steps    [][]*contentv1.Effect
}

func setsOf(p *statev1.Playthrough) [5]*[]string {
	return [...]*[]string{&p.Story.Flags, &p.Inventory, &p.Story.Spent, &p.Holding, &p.Fired}
}

func (c *codec) encode(key []byte, p *statev1.Playthrough) []byte {
	put := func(n int) { key = binary.AppendUvarint(key, uint64(n)) }
	if put(int(p.GetMode())); p.GetMode() == ended {
		return append(key, p.GetEnding().GetId()...)
	}
	previous, finale := "", 0
	if c.goesBack {
		previous = p.GetPreviousScene()
	}
	if p.GetFinalePlayed() {
		finale = 1
	}
	put(finale)
	for _, name := range [...]string{p.GetScene(), previous, p.GetStory().GetDialog(), p.GetStory().GetNode()} {
		put(c.names.number(name))
	}
	for _, id := range p.GetSlots() {
		put(c.names.number(id))
	}
	for _, v := range p.GetVars() {
		key = binary.AppendVarint(key, int64(v.GetCount()))
	}
	for i, set := range setsOf(p) {
		key = appendSet(key, &c.sets[i], *set)
	}
	for _, f := range p.GetQueue() {
		put(c.frameNumber(f))
	}
	return key
}

func (c *codec) frameNumber(f *statev1.Frame) int {
	id := frameID{kind: f.GetKind(), scene: f.GetScene()}
	if len(f.Steps) > 0 {
		id.first = f.Steps[0]
	}
	n := c.frames.number(id)
	if n == len(c.steps) {
		c.steps = append(c.steps, f.GetSteps())
	}
	return n
}

// appendSet writes seven members to a byte, whose top bit says that another follows.
func appendSet(key []byte, t *table[string], set []string) []byte {
	first := len(key)
	key = append(key, 0)
	for _, member := range set {
		n := t.number(member)
		for len(key) <= first+n/7 {
			key[len(key)-1] |= 0x80
			key = append(key, 0)
		}
		key[first+n/7] |= 1 << (n % 7)
	}
	return key
}

// decode overwrites a playthrough of the same story. The key is not that of an ended one.
func (c *codec) decode(key []byte, p *statev1.Playthrough) {
	next := func() int {
		n, size := binary.Uvarint(key)
		key = key[size:]
		return int(n)
	}
	name := func() string { return c.names.values[next()] }
	p.Mode, p.FinalePlayed = pb.StoryMode(next()), next() == 1
	p.Scene, p.PreviousScene, p.Story.Dialog, p.Story.Node = name(), name(), name(), name()
	for i := range p.Slots {
		p.Slots[i] = name()
	}
	for _, v := range p.GetVars() {
		n, size := binary.Varint(key)
		v.Count, key = int32(n), key[size:]
	}
	for i, set := range setsOf(p) {
		*set = (*set)[:0]
		for base, more := 0, true; more; base, key = base+7, key[1:] {
			for members := key[0] & 0x7f; members != 0; members &= members - 1 {
				*set = append(*set, c.sets[i].values[base+bits.TrailingZeros8(members)])
			}
			more = key[0]&0x80 != 0
		}
		slices.Sort(*set)
	}
	for p.Queue = p.Queue[:0]; len(key) > 0; {
		n := next()
		p.Queue = append(p.Queue, &statev1.Frame{Kind: c.frames.values[n].kind, Scene: c.frames.values[n].scene, Steps: c.steps[n]})
	}
}

// overwrite makes one playthrough of a story the same as another, as far as a key goes, in its own memory.
func overwrite(p, from *statev1.Playthrough) {
	p.Mode, p.FinalePlayed, p.Scene, p.PreviousScene = from.GetMode(), from.GetFinalePlayed(), from.GetScene(), from.GetPreviousScene()
	p.Story.Dialog, p.Story.Node = from.GetStory().GetDialog(), from.GetStory().GetNode()
	copy(p.Slots, from.GetSlots())
	for i, v := range from.GetVars() {
		p.Vars[i].Count = v.GetCount()
	}
	sources := setsOf(from)
	for i, set := range setsOf(p) {
		*set = append((*set)[:0], *sources[i]...)
	}
	p.Queue = p.Queue[:0]
	for _, f := range from.GetQueue() {
		p.Queue = append(p.Queue, &statev1.Frame{Kind: f.GetKind(), Scene: f.GetScene(), Steps: f.GetSteps()})
	}
}
