package run

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

func (g *game) Stocks(good engine.Good) bool {
	return good.Kind == engine.Coin || good.Kind == engine.Relic && g.relics[good.ID] != nil
}

func (g *game) GoodName(t *engine.Turn, good engine.Good) string {
	return t.Say(g.relics[good.ID].GetName())
}

func (g *game) Give(t *engine.Turn, good engine.Good, order string) error {
	switch c := g.climber(t); {
	case !c.live():
		return errNoRun
	case good.Kind == engine.Coin && good.Quantity > ratio.Ceiling-c.GetGold():
		return fault.New(pb.Reason_REASON_PURSE_FULL, "the purse cannot hold that much")
	case good.Kind == engine.Coin:
		c.act(func() { c.addGold(good.Quantity, pb.Cause_CAUSE_GRANT, order) })
	case c.owns(g.relics[good.ID]):
		return errOwned
	default:
		c.act(func() { c.gainRelic(g.relics[good.ID]).Order = order })
	}
	return nil
}

// TakeBack leaves whatever a relic's pickup did.
func (g *game) TakeBack(t *engine.Turn, good engine.Good, order string) (taken int32) {
	c := g.climber(t)
	if !c.live() {
		return 0
	}
	if good.Kind == engine.Coin {
		taken = min(good.Quantity, c.GetGold())
		c.addGold(-taken, pb.Cause_CAUSE_REVERSAL, order)
		return taken
	}
	i := slices.IndexFunc(c.GetRelics(), func(owned *statev1.OwnedRelic) bool {
		return owned.GetId() == good.ID && (good.Anyhow || owned.GetOrder() == order)
	})
	if i < 0 {
		return 0
	}
	c.Relics = slices.Delete(c.Relics, i, i+1)
	t.Emit(&pb.Event{Kind: &pb.Event_RelicLost{RelicLost: &pb.RelicLost{RelicId: good.ID}}})
	return 1
}
