//go:build linux

package faults

import (
	"fmt"
	"maps"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A breach is a promise that was broken.
type breach string

const (
	lost      breach = "something acknowledged was lost"
	twice     breach = "something applied twice"
	gap       breach = "a stream differs from the journal"
	backwards breach = "a read went backwards"
	diverged  breach = "replay disagrees"
	badError  breach = "a call failed for good"
	stuck     breach = "the game stopped"
)

// A ledger is all that clients have been told, and what has been found wrong.
type ledger struct {
	mu sync.Mutex
	// characters are ids by name, and versions the highest seen of each id.
	characters map[string]string
	versions   map[string]int64
	// replies are by request id, which no two calls share.
	replies map[string]proto.Message
	// notes has the text of each, and orders the id of each grant.
	notes, orders []string
	// gold is the sum of the grants to each character.
	gold map[string]int32
	// releases are the numbers that went live in each pack, in order.
	releases map[string][]int32
	streams  map[string]*stream
	// feed is the realm's events by character, as the world's feed gave them.
	feed  map[string][]*pb.Event
	reads int

	findings map[breach][]string
}

// A stream is what has been heard of one character.
type stream struct {
	events  []*pb.Event
	version int64
}

func newLedger() *ledger {
	return &ledger{
		characters: map[string]string{}, versions: map[string]int64{}, replies: map[string]proto.Message{}, gold: map[string]int32{},
		releases: map[string][]int32{}, streams: map[string]*stream{}, feed: map[string][]*pb.Event{}, findings: map[breach][]string{},
	}
}

// with runs do under the ledger's lock.
func (l *ledger) with(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

func (l *ledger) find(b breach, format string, args ...any) {
	l.with(func() { l.findings[b] = append(l.findings[b], fmt.Sprintf(format, args...)) })
}

func (l *ledger) newestVersions() (versions map[string]int64) {
	l.with(func() { versions = maps.Clone(l.versions) })
	return versions
}

func (l *ledger) newestVersion(id string) (version int64) {
	l.with(func() { version = l.versions[id] })
	return version
}

// saw notes a character's version. The floor is the newest that anyone had seen before the call began.
func (l *ledger) saw(id string, version, floor int64) {
	if version < floor {
		l.find(backwards, "%s was at version %d, and then at %d", id, floor, version)
	}
	l.with(func() { l.versions[id] = max(l.versions[id], version) })
}

func (l *ledger) streamsHaveReached(versions map[string]int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, s := range l.streams {
		if s.version < versions[id] {
			return false
		}
	}
	return true
}

// change makes a call that changes something. With repeat it makes it again, as a client would
// that had lost the reply, and expects the same one.
func change[Reply proto.Message](l *ledger, repeat bool, call func() (Reply, error)) (Reply, error) {
	first, err := call()
	if err == nil && repeat {
		if second, err := call(); err != nil || !proto.Equal(first, second) {
			l.find(twice, "a repeated call did not get its first %T (error: %v)", first, err)
		}
	}
	return first, err
}
