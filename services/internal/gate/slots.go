package gate

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

var (
	errOverloaded = fault.New(pb.Reason_REASON_OVERLOADED, "the server is too busy; try again in {retry_delay}", "retry_delay", "0.5s")
	errOverShare  = rate.Refusal("calls at once for this account", time.Second/2)
)

// slots bound how many calls are in progress. Nobody queues for one. A limit of 0 is none.
type slots struct {
	limit int64
	taken atomic.Int64
}

func (s *slots) take() bool {
	for {
		taken := s.taken.Load()
		if s.limit > 0 && taken >= s.limit {
			return false
		}
		if s.taken.CompareAndSwap(taken, taken+1) {
			return true
		}
	}
}

func (s *slots) free() { s.taken.Add(-1) }

// shares bound the slots of each account. A character's actions wait for each other, so one
// client could otherwise hold them all. A limit of 0 is none.
type shares struct {
	limit int

	mu    sync.Mutex
	taken map[uuid.UUID]int
}

// newShares gives an account a sixteenth of some slots, and at least 16.
func newShares(slots int) *shares {
	s := &shares{taken: map[uuid.UUID]int{}}
	if slots > 0 {
		s.limit = max(16, slots/16)
	}
	return s
}

func (s *shares) take(account uuid.UUID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limit > 0 && s.taken[account] >= s.limit {
		return false
	}
	s.taken[account]++
	return true
}

func (s *shares) free(account uuid.UUID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken[account]--; s.taken[account] == 0 {
		delete(s.taken, account)
	}
}
