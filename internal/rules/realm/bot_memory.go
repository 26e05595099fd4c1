package realm

import (
	"strings"
	"sync"
	"sync/atomic"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A memo holds answers until it is cleared.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) of(key K, work func() V) V {
	answer, known := (*m)[key]
	if !known {
		if answer = work(); *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = answer
	}
	return answer
}

// A memory is what the bot has worked out, and need not again until something makes it untrue.
// Forgetting any of it at any time changes none of the expert's choices.
type memory struct {
	// These hold until anything happens but a hunt. The survey is stale if wants is nil.
	wants     *wants
	ways      []way
	worths    memo[*encounter, appraisal]
	finds     memo[*item, find]
	callings  memo[*npc, engine.Action]
	unloads   memo[*npc, engine.Action]
	bags      memo[*contentv1.MaterialCategory, int32]
	slotsUsed int32

	// These hold until the gear changes, or the buffs, or for rescues the consumables.
	improvements memo[*item, int64]
	odds         *odds
	rescues      memo[*encounter, bool]
}

// forget drops what an event may have made untrue.
func (m *memory) forget(g *game, event *pb.Event) {
	switch kind := event.GetKind().(type) {
	case *pb.Event_Hunted:
		return
	case *pb.Event_EquipmentChanged:
		clear(m.improvements)
		clear(m.rescues)
		m.odds = nil
	case *pb.Event_BuffChanged:
		clear(m.rescues)
		m.odds = nil
	case *pb.Event_ItemChanged:
		if g.items[kind.ItemChanged.GetItemId()].GetConsumable() != nil {
			clear(m.rescues)
		}
	}
	m.wants = nil
}

// takeStock must come before any question about a hero at peace.
func (m *memory) takeStock(h hero) {
	if m.wants != nil {
		return
	}
	clear(m.worths)
	clear(m.finds)
	clear(m.callings)
	clear(m.unloads)
	clear(m.bags)
	m.ways, m.slotsUsed = nil, h.slotsUsed()
	m.wants = survey(h, m)
}

func (m *memory) hasRoom(h hero, it *item) bool {
	switch {
	case it.bulky():
		return h.roomBeside(it, m.slotsUsed) > 0
	case it.category != nil:
		return m.bags.of(it.category, func() int32 { return h.room(it) }) > 0
	}
	return h.room(it) > 0
}

func (m *memory) improvement(h hero, it *item) int64 {
	if it.GetEquipment() == nil {
		return h.improvement(it)
	}
	return m.improvements.of(it, func() int64 { return h.improvement(it) })
}

// winsUnaided reports whether the hero would win from full HP with no consumables.
func (m *memory) winsUnaided(h hero, e *encounter) bool {
	if m.odds == nil {
		m.odds = h.almanac.oddsOf(h)
	}
	verdict := &m.odds.verdicts[e.place]
	if verdict.Load() == 0 {
		outcome, _ := h.rehearse(e, h.maxHP(), nil)
		verdict.Store(int32(outcome))
	}
	return pb.Outcome(verdict.Load()) == pb.Outcome_OUTCOME_VICTORY
}

// winsAided is the same with all that the hero carries.
func (m *memory) winsAided(h hero, e *encounter) bool {
	return m.winsUnaided(h, e) || m.rescues.of(e, func() bool {
		outcome, _ := h.rehearse(e, h.maxHP(), h.supplies())
		return outcome == pb.Outcome_OUTCOME_VICTORY
	})
}

// An almanac shares rehearsals among all the bots of a game. Each is a function of its loadout
// alone, so it makes no difference which bot comes first.
type almanac struct {
	mu    sync.Mutex
	pages map[loadout]*odds
}

// A loadout is all that an unaided fight asks of a hero.
type loadout struct {
	outfit    stats
	abilities string
}

// odds holds a loadout's outcome against each encounter, or 0 if nobody has asked.
type odds struct{ verdicts []atomic.Int32 }

// almanacSize bounds an almanac, in words of four bytes. A page costs pageSize and its verdicts.
const almanacSize, pageSize = 1 << 20, 32

func (a *almanac) oddsOf(h hero) *odds {
	var ids strings.Builder
	for _, known := range h.knownAbilities() {
		ids.WriteString(known.GetId() + " ")
	}
	key, encounters := loadout{h.outfit(h.GetWorn()), ids.String()}, len(h.source.GetEncounters())
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pages[key] == nil {
		if a.pages == nil || len(a.pages)*(pageSize+encounters) > almanacSize {
			a.pages = map[loadout]*odds{}
		}
		a.pages[key] = &odds{make([]atomic.Int32, encounters)}
	}
	return a.pages[key]
}
