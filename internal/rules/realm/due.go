package realm

import (
	"math"
	"time"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Due is the end of the hero's journey or of a buff. A client can work out regeneration and the
// expiry of offers.
func (g *game) Due(t *engine.Turn) (time.Time, bool) {
	at, ok := g.hero(t).due()
	return time.UnixMilli(at), ok
}

func (h hero) due() (at int64, ok bool) {
	at = math.MaxInt64
	if h.GetFight() != nil {
		return at, false
	}
	if journey := h.GetJourney(); journey != nil {
		at = journey.GetArrivesAt()
	}
	for _, held := range h.GetBuffs() {
		at = min(at, held.GetAt())
	}
	return at, at < math.MaxInt64
}
