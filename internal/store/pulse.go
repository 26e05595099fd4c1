package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent/pulse"
)

const (
	pulseLife = 2 * time.Hour
	// onlineMinutes is how many minutes of the clock a player counts for after a call.
	onlineMinutes = 5
	// sketchSize is how many players a sketch counts exactly. Beyond that it is off by about 3%.
	sketchSize = 1024
	hashBytes  = 4
)

// A sketch is the lowest hashes of some accounts, in order. Those of several servers merge into the
// sketch of all their players, so nobody counts twice and no row is written for any player.
type sketch []uint32

func (s *sketch) add(hash uint32) {
	if i, found := slices.BinarySearch(*s, hash); !found && i < sketchSize {
		*s = slices.Insert((*s)[:min(len(*s), sketchSize-1)], i, hash)
	}
}

func (s *sketch) addAccount(id uuid.UUID) {
	sum := sha256.Sum256(id[:])
	s.add(binary.BigEndian.Uint32(sum[:]))
}

func (s sketch) size() int {
	if len(s) < sketchSize {
		return len(s)
	}
	return max(sketchSize, int((sketchSize-1)<<32/int64(s[sketchSize-1])))
}

// A CallOutcome is how a call ended.
type CallOutcome int

// The outcomes. CallFailed is the server's fault.
const (
	CallAnswered CallOutcome = iota
	CallActed
	CallRefused
	CallFailed
	callOutcomes
)

// A beat is one minute of this server's. Its row is its own, and is written whole.
type beat struct {
	id      uuid.UUID
	calls   [callOutcomes]int64
	players sketch
	// changes counts its calls, and saved those of them that its row has.
	changes, saved int
	// listened means that it has the players who hold streams.
	listened bool
}

type pulses struct {
	mu sync.Mutex
	// beats go by their minutes, in Unix seconds.
	beats map[int64]*beat
}

func minuteOf(t time.Time) int64 { return t.Truncate(time.Minute).Unix() }

// at needs the lock.
func (p *pulses) at(now time.Time) *beat {
	b := p.beats[minuteOf(now)]
	if b == nil {
		if p.beats == nil {
			p.beats = map[int64]*beat{}
		}
		b = &beat{id: uuid.New()}
		p.beats[minuteOf(now)] = b
	}
	return b
}

func (b *beat) add(who Caller, outcome CallOutcome) {
	b.calls[outcome]++
	b.changes++
	if account := who.account(); account != uuid.Nil && !who.Previewing() {
		b.players.addAccount(account)
	}
}

// CountCall adds a call to the [Store.Pulse].
func (s *Store) CountCall(who Caller, outcome CallOutcome) {
	now := s.Now()
	s.pulses.mu.Lock()
	defer s.pulses.mu.Unlock()
	s.pulses.at(now).add(who, outcome)
}

// countListeners counts those who hold a stream, once a minute.
func (s *Store) countListeners(now time.Time) {
	s.pulses.mu.Lock()
	b := s.pulses.at(now)
	listened := b.listened
	b.listened = true
	s.pulses.mu.Unlock()
	if !listened {
		for _, f := range s.feeds.under([]uuid.UUID{everyone}) {
			s.CountCall(f.who, CallAnswered)
		}
	}
}

// unsaved returns copies of such beats, and forgets the past ones that are saved or too old to matter.
func (p *pulses) unsaved(now time.Time) map[int64]beat {
	p.mu.Lock()
	defer p.mu.Unlock()
	copies := map[int64]beat{}
	for minute, b := range p.beats {
		if b.changes > b.saved && minute > now.Add(-pulseLife).Unix() {
			c := *b
			c.players = slices.Clone(b.players)
			copies[minute] = c
		} else if minute != minuteOf(now) {
			delete(p.beats, minute)
		}
	}
	return copies
}

func (s *Store) flushPulses(ctx context.Context) error {
	now := s.Now()
	s.countListeners(now)
	for minute, b := range s.pulses.unsaved(now) {
		players := make([]byte, 0, hashBytes*len(b.players))
		for _, hash := range b.players {
			players = binary.BigEndian.AppendUint32(players, hash)
		}
		err := s.db.Pulse.Create().SetID(b.id).SetMinute(time.Unix(minute, 0)).SetPlayers(players).
			SetActions(b.calls[CallActed]).SetRefusals(b.calls[CallRefused]).SetFaults(b.calls[CallFailed]).
			OnConflictColumns(pulse.FieldID).UpdateNewValues().Exec(ctx)
		if err != nil {
			return err
		}
		s.pulses.mu.Lock()
		s.pulses.beats[minute].saved = b.changes
		s.pulses.mu.Unlock()
	}
	return nil
}

// A Minute is how busy all servers were.
type Minute struct {
	Start                     time.Time
	Actions, Refusals, Faults int64
	// Online counts the players of this minute and the four before.
	Online int
}

// Pulse returns each minute of the last hour. The last is the present one.
func (s *Store) Pulse(ctx context.Context) ([]Minute, error) {
	s.flush(ctx)
	const span = 60 + onlineMinutes - 1
	last := s.Now().Truncate(time.Minute)
	first := last.Add(-(span - 1) * time.Minute)
	rows, err := s.db.Pulse.Query().Where(pulse.MinuteGTE(first), pulse.MinuteLTE(last)).All(ctx)
	if err != nil {
		return nil, err
	}
	minutes, online := make([]Minute, span), make([]sketch, span)
	for _, row := range rows {
		i := int(row.Minute.Sub(first) / time.Minute)
		minutes[i].Actions += row.Actions
		minutes[i].Refusals += row.Refusals
		minutes[i].Faults += row.Faults
		for later := i; later < min(i+onlineMinutes, span); later++ {
			for hash := range slices.Chunk(row.Players, hashBytes) {
				online[later].add(binary.BigEndian.Uint32(hash))
			}
		}
	}
	for i := range minutes {
		minutes[i].Start, minutes[i].Online = first.Add(time.Duration(i)*time.Minute), online[i].size()
	}
	return minutes[onlineMinutes-1:], nil
}
