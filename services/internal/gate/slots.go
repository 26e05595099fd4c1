package gate

import (
	"sync/atomic"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

var errOverloaded = fault.New(pb.Reason_REASON_OVERLOADED, "the server is too busy; try again in {retry_delay}", "retry_delay", "0.5s")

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
