package realm

import (
	"math/bits"

	"github.com/waystone-games/waystone/internal/rules/ratio"
)

// partsPerHP divides an HP finely enough that a millisecond at any authored rate earns a whole
// number of parts. The remainder is carried, so it makes no difference how often time is settled.
const partsPerHP = uint64(ratio.One*ratio.One) * 60_000

// regenerationRate returns the parts of an HP earned each millisecond.
func (h hero) regenerationRate() uint64 {
	switch {
	case h.GetFight() != nil:
		return 0
	case h.GetJourney() != nil:
		return uint64(h.settings.regeneration * ratio.One)
	}
	return uint64(h.settings.regeneration * h.place().regeneration)
}

// regenerate grants the HP earned up to a time. The anchor only moves forward, so a clock that
// steps back takes nothing away and pays no span twice.
func (h hero) regenerate(until int64) {
	elapsed := until - h.GetRegeneratedAt()
	if elapsed <= 0 {
		return
	}
	h.RegeneratedAt = until
	if h.GetFight() != nil {
		return
	}
	high, low := bits.Mul64(uint64(elapsed), h.regenerationRate())
	low, carry := bits.Add64(low, h.GetRegenerationCarry(), 0)
	missing := uint64(h.maxHP() - h.GetHp())
	earned, rest := missing, uint64(0)
	if high += carry; high < partsPerHP {
		earned, rest = bits.Div64(high, low, partsPerHP)
	}
	if earned >= missing {
		earned, rest = missing, 0
	}
	h.Hp += int32(earned)
	h.RegenerationCarry = rest
	if earned > 0 {
		h.turn.Touch()
	}
}

// recoveredAt returns when the hero will have all HP by standing here, if that is to come.
func (h hero) recoveredAt() (millis int64, ok bool) {
	rate, missing := h.regenerationRate(), uint64(h.maxHP()-h.GetHp())
	if rate == 0 || missing == 0 || h.GetJourney() != nil {
		return 0, false
	}
	const century = 100 * 365 * 24 * 3600 * 1000
	high, low := bits.Mul64(missing, partsPerHP)
	low, borrow := bits.Sub64(low, h.GetRegenerationCarry()+1, 0)
	if high -= borrow; high >= rate {
		return 0, false
	}
	wait, _ := bits.Div64(high, low, rate)
	return h.GetRegeneratedAt() + int64(wait) + 1, wait < century
}
