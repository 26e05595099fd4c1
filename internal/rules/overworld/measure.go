package overworld

import (
	"cmp"
	"slices"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

var _ engine.MeasuredGame = (*game)(nil)

var causes = map[pb.Cause]string{
	pb.Cause_CAUSE_START:    "rebirth",
	pb.Cause_CAUSE_LOOT:     "fight",
	pb.Cause_CAUSE_STORY:    "road",
	pb.Cause_CAUSE_BOUGHT:   "shop",
	pb.Cause_CAUSE_SOLD:     "sale",
	pb.Cause_CAUSE_HEALING:  "healing",
	pb.Cause_CAUSE_FORGE:    "forge",
	pb.Cause_CAUSE_VAULT:    "vault",
	pb.Cause_CAUSE_GAMBLE:   "dice",
	pb.Cause_CAUSE_AMBUSH:   "ambush",
	pb.Cause_CAUSE_GIFT:     "gift",
	pb.Cause_CAUSE_GRANT:    "grant",
	pb.Cause_CAUSE_REVERSAL: "reversal",
}

func causeOf(cause pb.Cause) string { return cmp.Or(causes[cause], "other") }

func opensPurse(e *pb.Event) bool { return e.GetGoldChanged().GetCause() == pb.Cause_CAUSE_START }

// Observe counts the gold in hand, so the vault is a sink and a source. The gold of a hero's first
// birth is the opening balance.
func (g *game) Observe(t *engine.Turn, mark func(engine.Mark)) {
	if w := t.State.GetOverworld(); w.GetWins() == 0 && slices.ContainsFunc(t.Events, opensPurse) {
		return
	}
	for _, event := range t.Events {
		switch e := event.GetKind().(type) {
		case *pb.Event_Walked:
			g.observeWalk(e.Walked, mark)
		case *pb.Event_Chanced:
			mark(engine.Mark{Kind: engine.Met, Ref: g.syllabus().road[happening{e.Chanced.GetKind(), e.Chanced.GetText()}]})
		case *pb.Event_BoutFought:
			g.observeBout(e.BoutFought, mark)
		case *pb.Event_Fled:
			mark(engine.Mark{Kind: engine.Fled, Ref: g.foeCalled(e.Fled.GetFoe(), 0)})
		case *pb.Event_GoldChanged:
			if mark(engine.Paid("gold", causeOf(e.GoldChanged.GetCause()), e.GoldChanged)); e.GoldChanged.GetCause() == pb.Cause_CAUSE_BOUGHT {
				mark(engine.Mark{Kind: engine.Chose, Ref: engine.Ref{Collection: itemCollection, ID: e.GoldChanged.GetSourceId()}})
			}
		case *pb.Event_SatchelChanged:
			g.observeSatchel(e.SatchelChanged, mark)
		}
	}
}

func (g *game) observeWalk(walked *pb.Walked, mark func(engine.Mark)) {
	switch c := g.land.at(point{walked.GetX(), walked.GetY()}); {
	case c == nil:
	case c.building != nil:
		if slices.ContainsFunc(g.routes().doors(), func(d *door) bool { return d != nil && d.building == c.building }) {
			mark(engine.Mark{Kind: engine.Met, Ref: engine.Ref{Collection: buildingCollection, ID: c.building.GetKey()}})
		}
	case c.zone != nil:
		mark(engine.Mark{Kind: engine.Met, Ref: engine.Ref{Collection: zoneCollection, ID: c.zone.GetKey()}})
	}
}

// observeBout counts a stalemate, and a loss that a potion made good, as getting away.
func (g *game) observeBout(fought *pb.BoutFought, mark func(engine.Mark)) {
	end := engine.Mark{Kind: engine.Fled}
	switch fought.GetResult() {
	case win:
		end.Kind = engine.Beat
	case death:
		end.Kind = engine.Died
	default:
	}
	switch foes := g.syllabus().Foes; fought.GetKind() {
	case pb.BoutKind_BOUT_KIND_AMBUSH:
		if end.Kind != engine.Died {
			return
		}
	case pb.BoutKind_BOUT_KIND_BOSS:
		end.Ref = foes[len(foes)-1].Ref
	default:
		end.Ref = g.foeCalled(fought.GetFoe(), fought.GetFoeHp())
	}
	mark(end)
}

// foeCalled tells monsters of one name apart by their HP, and otherwise takes the first.
func (g *game) foeCalled(name string, hp int32) (ref engine.Ref) {
	s := g.syllabus()
	for n, i := range s.namesakes[name] {
		if g.monsterOf(s.Foes[i]).GetHp() == hp {
			return s.Foes[i].Ref
		} else if n == 0 {
			ref = s.Foes[i].Ref
		}
	}
	return ref
}

func (g *game) observeSatchel(changed *pb.SatchelChanged, mark func(engine.Mark)) {
	if changed.GetChange() > 0 && g.dropped(changed.GetItemId()) {
		mark(engine.Mark{Kind: engine.Met, Ref: engine.Ref{Collection: itemCollection, ID: changed.GetItemId()}})
	}
	if changed.GetItemId() == g.settings.GetForgeOreItem() && !changed.GetLost() {
		mark(engine.Flow("ore", causeOf(changed.GetCause()), int64(changed.GetChange())))
	}
}

func (*game) Payment(e *pb.Event) engine.Payment {
	if changed := e.GetGoldChanged(); changed != nil {
		return changed
	}
	return nil
}

func (*game) Decides(e *pb.Event) bool { return e.GetBoutFought() != nil || e.GetFled() != nil }

// Tick counts the days that are over.
func (*game) Tick(_ *engine.Turn, elapsed time.Duration) int { return int(elapsed / (24 * time.Hour)) }

func (g *game) Gauges(t *engine.Turn) []int64 {
	h := g.hero(t)
	return []int64{int64(h.GetLevel()), int64(h.GetGold()), int64(h.atk()), int64(h.def())}
}

// Endow does nothing, since there are no boons.
func (*game) Endow(*engine.Turn, engine.Ref) {}

// Duel is the same for a novice: a bout has no choices.
func (g *game) Duel(seed uint64, foe, tier int, _ bool) bool {
	s, t := g.syllabus(), &engine.Turn{State: new(statev1.Character), Seed: seed}
	g.Adopt(t)
	h := g.hero(t)
	h.equipWith(s.Tiers[tier].Hero)
	return h.bout(pb.BoutKind_BOUT_KIND_ZONE, g.monsterOf(s.Foes[foe])).GetResult() == win
}
