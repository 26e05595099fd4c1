package admin

import (
	"cmp"
	"path"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/store"
)

const (
	listedFlows = 50
	// A source surges if it has such a share of late, and so many times its usual one.
	surgeShare, surgeFactor = 0.2, 3
)

// switchKinds says what stops the coin of a cause.
var switchKinds = map[pb.Cause]pb.SwitchKind{
	pb.Cause_CAUSE_BOUGHT: pb.SwitchKind_SWITCH_KIND_OFFER,
	pb.Cause_CAUSE_SOLD:   pb.SwitchKind_SWITCH_KIND_SALE,
	pb.Cause_CAUSE_QUEST:  pb.SwitchKind_SWITCH_KIND_QUEST,
	pb.Cause_CAUSE_LOOT:   pb.SwitchKind_SWITCH_KIND_ENCOUNTER,
}

// A ledger tells of the sources in some totals.
type ledger struct {
	game   engine.MeasuredGame
	totals []store.MarkTotal
	// switches and topics give labels.
	switches map[engine.Switch]string
	topics   map[string]string
}

func newLedger(content *engine.Content, game engine.MeasuredGame, totals []store.MarkTotal) ledger {
	l := ledger{game, totals, map[engine.Switch]string{}, map[string]string{}}
	if switched, ok := game.(engine.SwitchedGame); ok {
		for _, s := range switched.Switchables(&engine.Turn{Content: content}) {
			if s.Kind == pb.SwitchKind_SWITCH_KIND_RUN_ENCOUNTER {
				s.Kind = pb.SwitchKind_SWITCH_KIND_ENCOUNTER
			}
			l.switches[s.Switch] = s.Label
		}
	}
	y := game.Syllabus()
	for _, t := range slices.Concat(y.Options, y.Sights) {
		if label, shared := l.topics[t.ID]; shared && label != t.Label {
			t.Label = t.ID // It could be either document.
		}
		l.topics[t.ID] = t.Label
	}
	return l
}

// flows returns the sources or the sinks to list, and the sum of them all.
func (l ledger) flows(kind engine.MarkKind) (flows []*pb.CoinFlow, amount int64) {
	totals := slices.DeleteFunc(slices.Clone(l.totals), func(t store.MarkTotal) bool { return t.Mark.Kind != kind })
	var recent, usual int64
	for _, t := range totals {
		amount, recent, usual = amount+t.Amount, recent+t.Recent, usual+t.Usual
	}
	slices.SortStableFunc(totals, func(a, b store.MarkTotal) int { return cmp.Compare(b.Amount, a.Amount) })
	for i, t := range totals {
		f := &pb.CoinFlow{Count: t.Count, Amount: t.Amount, RecentShare: float64(t.Recent) / float64(max(recent, 1))}
		if usual > 0 {
			f.UsualShare = new(float64(t.Usual) / float64(usual))
			f.Surging = kind == engine.Earned && t.Mark.Source.Cause != pb.Cause_CAUSE_GRANT && f.GetRecentShare() >= max(surgeShare, surgeFactor*f.GetUsualShare())
		}
		if f.GetSurging() {
			flows = slices.Insert(flows, slices.IndexFunc(append(flows, nil), func(f *pb.CoinFlow) bool { return !f.GetSurging() }), l.describe(f, t.Mark.Source))
		} else if t.Count > 0 && i < listedFlows {
			flows = append(flows, l.describe(f, t.Mark.Source))
		}
	}
	return flows, amount
}

func (l ledger) describe(f *pb.CoinFlow, s engine.Source) *pb.CoinFlow {
	var label string
	label, f.Switchable = l.switches[engine.Switch{Kind: switchKinds[s.Cause], ID: s.ID}]
	if f.Source, f.Label = sourceView(s), words.Capital(words.Enum(s.Cause)); s.ID != "" {
		f.Label += ": " + cmp.Or(label, l.topics[s.ID], s.ID)
	}
	if s.Cause == pb.Cause_CAUSE_SOLD {
		var offers []string
		if trader, ok := l.game.(engine.Trader); ok {
			offers = trader.OffersOf(s.ID)
		}
		for _, t := range l.totals {
			// An offer that a fix has removed is known only by an id like its item's.
			bought := t.Mark.Source
			if t.Count > 0 && bought.Cause == pb.Cause_CAUSE_BOUGHT && (slices.Contains(offers, bought.ID) || path.Base(bought.ID) == s.ID) {
				f.Purchases = append(f.Purchases, sourceView(bought))
			}
		}
	}
	return f
}

func sourceView(s engine.Source) *pb.CoinSource {
	return &pb.CoinSource{Cause: s.Cause, SourceId: s.ID}
}
