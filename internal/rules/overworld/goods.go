package overworld

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

// Stocks leaves out gear, which has no place but in that of a piece that may have been forged.
func (g *game) Stocks(good engine.Good) bool {
	it := g.items[good.ID]
	return good.Kind == engine.Coin || good.Kind == engine.Item && it != nil && it.GetSlot() != weapon && it.GetSlot() != armor
}

func (g *game) GoodName(_ *engine.Turn, good engine.Good) string { return g.items[good.ID].GetName() }

func (g *game) Give(t *engine.Turn, good engine.Good, order string) error {
	why := because{pb.Cause_CAUSE_GRANT, order}
	switch h, it := g.hero(t), g.items[good.ID]; {
	case good.Kind == engine.Coin && good.Quantity > ratio.Ceiling-h.GetGold():
		return fault.New(pb.Reason_REASON_PURSE_FULL, "the purse cannot hold that much")
	case good.Kind == engine.Coin:
		h.earn(good.Quantity, why)
	case !h.fits(it) || good.Quantity > ratio.Ceiling-h.count(it):
		return noSlot(it)
	default:
		h.stow(it, good.Quantity, why)
	}
	return nil
}

// TakeBack draws on the vault for the gold that is not in hand.
func (g *game) TakeBack(t *engine.Turn, good engine.Good, order string) int32 {
	h, why := g.hero(t), because{pb.Cause_CAUSE_REVERSAL, order}
	if good.Kind != engine.Coin {
		taken := min(good.Quantity, h.count(g.items[good.ID]))
		h.stow(g.items[good.ID], -taken, why)
		return taken
	}
	h.Vault -= h.earn(min(max(0, good.Quantity-h.GetGold()), h.GetVault()), because{cause: pb.Cause_CAUSE_VAULT})
	return -h.earn(-min(good.Quantity, h.GetGold()), why)
}
