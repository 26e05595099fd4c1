// Package rollout says which of a pack's mods are on, for whom and when. It reads no clock and
// keeps no state, so every server gives the same answer.
package rollout

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// Everyone stands for an account, to ask about the mods that every account has.
const Everyone = ""

// A Schedule is the switches of a sound pack's mods. It is immutable.
type Schedule struct{ mods []mod }

// A mod here is one that somebody can have.
type mod struct {
	id string
	// It is on from start until just before end, in Unix seconds.
	start, end int64
	percent    uint64
	testers    map[string]bool
}

// New takes mods in the order that they apply.
func New(mods []*contentv1.Mod) *Schedule {
	s := new(Schedule)
	for _, m := range mods {
		if Off(m) {
			continue
		}
		testers := map[string]bool{}
		for _, account := range m.GetTesters() {
			testers[account] = true
		}
		s.mods = append(s.mods, mod{m.GetId(), seconds(m.GetStartTime(), math.MinInt64), seconds(m.GetEndTime(), math.MaxInt64), uint64(m.GetPercent()), testers})
	}
	return s
}

// Off reports whether nobody ever has a mod.
func Off(m *contentv1.Mod) bool {
	return !m.GetEnabled() || (m.GetPercent() == 0 && len(m.GetTesters()) == 0)
}

// Partial reports whether some accounts have a mod while others do not.
func Partial(m *contentv1.Mod) bool { return !Off(m) && m.GetPercent() < 100 }

// Time reads a mod's start or end, and reports whether it is a time.
func Time(text string) (time.Time, bool) {
	t, err := time.Parse(time.RFC3339, text)
	return t, err == nil
}

func seconds(text string, absent int64) int64 {
	if t, ok := Time(text); ok {
		return t.Unix()
	}
	return absent
}

// Empty reports whether no mod is ever on.
func (s *Schedule) Empty() bool { return len(s.mods) == 0 }

// Active returns the ids of the mods that an account has at a time, in order.
func (s *Schedule) Active(account string, now time.Time) (ids []string) {
	for _, m := range s.mods {
		if m.open(now.Unix()) && m.reaches(account) {
			ids = append(ids, m.id)
		}
	}
	return ids
}

// Next returns the first time after now at which Active changes for an account, or the zero time.
func (s *Schedule) Next(account string, now time.Time) (next time.Time) {
	for _, m := range s.mods {
		edge := m.start
		if edge <= now.Unix() {
			edge = m.end
		}
		if edge > now.Unix() && edge != math.MaxInt64 && (next.IsZero() || edge < next.Unix()) && m.reaches(account) {
			next = time.Unix(edge, 0)
		}
	}
	return next
}

func (m mod) open(at int64) bool { return m.start <= at && at < m.end }

// reaches draws each account a lot for each mod, so that the same few do not get every trial.
// Changing how would move players in and out of live mods.
func (m mod) reaches(account string) bool {
	switch {
	case m.percent == 100, m.testers[account]:
		return true
	case m.percent == 0, account == Everyone:
		return false
	}
	lot := sha256.Sum256([]byte(m.id + "/" + account))
	return binary.BigEndian.Uint64(lot[:])%100 < m.percent
}

// Combinations returns all that Active can, other than none, with the smallest first. If there
// are more than the limit, it soon stops and returns false.
func (s *Schedule) Combinations(limit int) (all [][]string, ok bool) {
	// Each set has a bit for each mod, which is why a pack has at most 64.
	found := map[uint64]bool{0: true}
	chance := s.set(func(m mod) bool { return m.percent > 0 })
	audiences := s.audiences()
	for open := range s.seasons() {
		for certain := range audiences {
			free := open & chance &^ certain
			for drawn := free; ; drawn = (drawn - 1) & free {
				if found[open&certain|drawn] = true; len(found)-1 > limit {
					return nil, false
				}
				if drawn == 0 {
					break
				}
			}
		}
	}
	delete(found, 0)
	for set := range found {
		all = append(all, s.ids(set))
	}
	slices.SortFunc(all, func(a, b []string) int { return cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(a, b)) })
	return all, true
}

// seasons returns the sets of mods whose windows are open together.
func (s *Schedule) seasons() map[uint64]bool {
	seasons := map[uint64]bool{}
	for _, changing := range s.mods {
		for _, at := range []int64{changing.start, changing.end} {
			seasons[s.set(func(m mod) bool { return m.open(at) })] = true
		}
	}
	return seasons
}

// audiences returns the sets of mods that some account has whatever its lots.
func (s *Schedule) audiences() map[uint64]bool {
	tested := map[string]uint64{Everyone: 0}
	for i, m := range s.mods {
		for account := range m.testers {
			tested[account] |= 1 << i
		}
	}
	audiences, common := map[uint64]bool{}, s.set(func(m mod) bool { return m.percent == 100 })
	for _, set := range tested {
		audiences[common|set] = true
	}
	return audiences
}

func (s *Schedule) set(has func(mod) bool) (set uint64) {
	for i, m := range s.mods {
		if has(m) {
			set |= 1 << i
		}
	}
	return set
}

func (s *Schedule) ids(set uint64) (ids []string) {
	for i, m := range s.mods {
		if set&(1<<i) != 0 {
			ids = append(ids, m.id)
		}
	}
	return ids
}
