package realm

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) Stocks(good engine.Good) bool {
	return good.Kind == engine.Coin || good.Kind == engine.Item && g.items[good.ID] != nil
}

func (g *game) GoodName(t *engine.Turn, good engine.Good) string {
	return t.Say(g.items[good.ID].GetName())
}

func (g *game) Give(t *engine.Turn, good engine.Good, order string) error {
	h := g.hero(t).owing(order)
	if good.Kind == engine.Coin {
		if err := h.pocket(int64(good.Quantity)); err != nil {
			return err
		}
		h.addCoin(int64(good.Quantity), pb.Cause_CAUSE_GRANT)
	} else {
		it := g.items[good.ID]
		if h.room(it) < good.Quantity {
			return noRoom(it)
		}
		h.carry(it, good.Quantity, pb.Cause_CAUSE_GRANT)
	}
	h.conclude()
	return nil
}

func (g *game) TakeBack(t *engine.Turn, good engine.Good, order string) (taken int32) {
	h := g.hero(t).owing(order)
	if good.Kind == engine.Coin {
		taken = min(good.Quantity, h.GetCoin())
		h.addCoin(-int64(taken), pb.Cause_CAUSE_REVERSAL)
	} else {
		taken = min(good.Quantity, h.owned(good.ID))
		h.surrender(g.items[good.ID], taken, pb.Cause_CAUSE_REVERSAL)
	}
	h.conclude()
	return taken
}
