package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// maxDeck bounds the deck, and maxCards the cards of one fight. Effects add none beyond them.
const (
	maxDeck  = 300
	maxCards = 600
)

func placeOf(pile []*statev1.RunCard, uid int32) int {
	return slices.IndexFunc(pile, func(copied *statev1.RunCard) bool { return copied.GetUid() == uid })
}

// mint makes a copy of a card. A copy is never changed, so the deck and a fight can share it.
func (c *climber) mint(id string) *statev1.RunCard {
	c.LastUid++
	return &statev1.RunCard{Uid: c.GetLastUid(), Id: id}
}

func (c *climber) shuffle(pile []*statev1.RunCard) {
	rng := (*dice.Stream)(&c.Fight.ShuffleDice)
	for i := len(pile) - 1; i > 0; i-- {
		j := rng.Pick(int64(i) + 1)
		pile[i], pile[j] = pile[j], pile[i]
	}
}

func (c *climber) dealDeck() {
	pile := slices.Clone(c.GetDeck())
	c.shuffle(pile)
	var innate []*statev1.RunCard
	pile = slices.DeleteFunc(pile, func(copied *statev1.RunCard) bool {
		onTop := c.form(copied).has(contentv1.Keyword_KEYWORD_INNATE)
		if onTop {
			innate = append(innate, copied)
		}
		return onTop
	})
	pile = append(pile, innate...)
	c.Fight.Draw, c.Fight.Discard, c.Fight.Hand = pile, make([]*statev1.RunCard, 0, len(pile)), make([]*statev1.RunCard, 0, c.hero.GetHandMax())
}

func (c *climber) handFull() bool { return len(c.GetFight().GetHand()) >= int(c.hero.GetHandMax()) }

func (c *climber) drawCards(n int32) {
	fight := c.GetFight()
	from := len(fight.GetHand())
	for ; n > 0 && !c.handFull() && len(fight.GetDraw())+len(fight.GetDiscard()) > 0; n-- {
		if len(fight.GetDraw()) == 0 {
			c.logCards(fight.GetHand()[from:], contentv1.Pile_PILE_HAND, false)
			fight.Draw, fight.Discard, from = fight.GetDiscard(), fight.GetDraw(), len(fight.GetHand())
			c.shuffle(fight.GetDraw())
			c.logShuffle()
		}
		top := len(fight.GetDraw()) - 1
		fight.Hand, fight.Draw = append(fight.Hand, fight.GetDraw()[top]), fight.GetDraw()[:top]
	}
	c.logCards(fight.GetHand()[from:], contentv1.Pile_PILE_HAND, false)
}

// put adds a card to a pile: at a random place in the draw pile, and to the discards if the hand is full.
func (c *climber) put(copied *statev1.RunCard, pile contentv1.Pile, created bool) {
	switch fight := c.GetFight(); {
	case pile == contentv1.Pile_PILE_DRAW:
		at := (*dice.Stream)(&fight.ShuffleDice).Pick(int64(len(fight.GetDraw())) + 1)
		fight.Draw = slices.Insert(fight.GetDraw(), int(at), copied)
	case pile == contentv1.Pile_PILE_EXHAUST:
		fight.Exhaust = append(fight.Exhaust, copied)
	case pile == contentv1.Pile_PILE_HAND && !c.handFull():
		fight.Hand = append(fight.Hand, copied)
	default:
		fight.Discard, pile = append(fight.Discard, copied), contentv1.Pile_PILE_DISCARD
	}
	c.logCards([]*statev1.RunCard{copied}, pile, created)
}

func (c *climber) createCards(card *card, pile contentv1.Pile, n int32) {
	fight := c.GetFight()
	held := len(fight.GetDraw()) + len(fight.GetHand()) + len(fight.GetDiscard()) + len(fight.GetExhaust()) + len(fight.GetPowers())
	for range min(int(n), maxCards-held) {
		c.put(c.mint(card.GetId()), pile, true)
	}
}

func (c *climber) discardAtRandom(n int32) {
	for fight := c.GetFight(); n > 0 && len(fight.GetHand()) > 0; n-- {
		i := int((*dice.Stream)(&fight.CombatDice).Pick(int64(len(fight.GetHand()))))
		c.put(fight.GetHand()[i], contentv1.Pile_PILE_DISCARD, false)
		fight.Hand = slices.Delete(fight.GetHand(), i, i+1)
	}
}

func (c *climber) discardHand() {
	fight := c.GetFight()
	from := len(fight.GetDiscard())
	fight.Hand = slices.DeleteFunc(fight.GetHand(), func(copied *statev1.RunCard) bool {
		switch card := c.form(copied); {
		case card.has(contentv1.Keyword_KEYWORD_ETHEREAL):
			c.put(copied, contentv1.Pile_PILE_EXHAUST, false)
		case card.has(contentv1.Keyword_KEYWORD_RETAIN):
			return false
		default:
			fight.Discard = append(fight.Discard, copied)
		}
		return true
	})
	c.logCards(fight.GetDiscard()[from:], contentv1.Pile_PILE_DISCARD, false)
}
