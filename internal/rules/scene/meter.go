package scene

const (
	// Each state that "solverLimit" allows may, on average, take this much effort and this many bytes.
	effortPerState = 4096
	bytesPerState  = 256
	// leastAllowance is in states, so that a low limit does not stop a search by its cost.
	leastAllowance = 10_000
	reportEvery    = 1 << 20
)

// A meter counts a search's effort, in steps, conditions and the like, which is the same on every
// machine. A nil one allows anything.
type meter struct {
	effort, allowed, nextReport int64
	report                      func() (carryOn bool)
	cancelled                   bool
}

// spend reports whether the search may go on.
func (m *meter) spend(effort int) bool {
	if m == nil {
		return true
	}
	if m.effort += int64(effort); m.effort >= m.nextReport && !m.cancelled {
		m.nextReport, m.cancelled = m.effort+reportEvery, !m.report()
	}
	return m.effort <= m.allowed && !m.cancelled
}

// spend adds the conditions that have been asked since it was last called.
func (p *player) spend(effort int) bool {
	effort, p.asked = effort+p.asked, 0
	return p.meter.spend(effort)
}
