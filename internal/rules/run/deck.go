package run

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

func (c *climber) addCard(id string) {
	c.Deck = append(c.Deck, c.mint(id))
	c.logDeck(pb.DeckChange_DECK_CHANGE_ADDED, c.GetDeck()[len(c.GetDeck())-1])
}

func (c *climber) upgradable(copied *statev1.RunCard) bool { return c.form(copied).upgrade != nil }

func (c *climber) upgradeCard(uid int32) {
	i := placeOf(c.GetDeck(), uid)
	c.Deck[i] = &statev1.RunCard{Uid: uid, Id: c.GetDeck()[i].GetId(), Upgraded: true}
	c.logDeck(pb.DeckChange_DECK_CHANGE_UPGRADED, c.GetDeck()[i])
}

// canPick reports whether any card could be upgraded, or else removed. The last cannot be.
func (c *climber) canPick(upgrade bool) bool {
	if upgrade {
		return slices.ContainsFunc(c.GetDeck(), c.upgradable)
	}
	return len(c.GetDeck()) > 1
}

func (c *climber) openPick(pick *statev1.CardPick) {
	pick.From = c.GetMode()
	c.Pick, c.Mode = pick, pb.RunMode_RUN_MODE_PICK
}

func (c *climber) openService(m move) {
	c.openPick(&statev1.CardPick{Upgrade: m.verb == smith, Service: true})
}

func (c *climber) closePick(move) { c.Mode, c.Pick = c.GetPick().GetFrom(), nil }

func (c *climber) pickPrice() int32 {
	if pick := c.GetPick(); pick.GetService() && !pick.GetUpgrade() {
		return c.removalPrice()
	}
	return 0
}

var (
	errNoCard      = fault.New(pb.Reason_REASON_NO_CARD_QUALIFIES, "no card of the deck qualifies")
	errNotPickable = fault.New(pb.Reason_REASON_CARD_NOT_FOUND, "no such card can be picked")
)

func (c *climber) checkPick(m move) error {
	switch i := placeOf(c.GetDeck(), m.what); {
	case i < 0 || (c.GetPick().GetUpgrade() && !c.upgradable(c.GetDeck()[i])):
		return errNotPickable
	case c.pickPrice() > c.GetGold():
		return errNoGold
	}
	return nil
}

// removalSource stands for what was bought, when it is the removal of a card.
const removalSource = "card-removal"

func (c *climber) pickCard(m move) {
	c.addGold(-c.pickPrice(), pb.Cause_CAUSE_BOUGHT, removalSource)
	pick := c.GetPick()
	if pick.GetUpgrade() {
		c.upgradeCard(m.what)
		c.Rested = c.GetRested() || pick.GetService()
	} else {
		i := placeOf(c.GetDeck(), m.what)
		c.logDeck(pb.DeckChange_DECK_CHANGE_REMOVED, c.GetDeck()[i])
		if c.Deck = slices.Delete(c.GetDeck(), i, i+1); pick.GetService() {
			c.Shop.Removed, c.Removals = true, c.GetRemovals()+1
		}
	}
	c.closePick(m)
}
