package run

import (
	"cmp"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const rewardCards = 3

func (c *climber) openReward(e *encounter) {
	purse, cards, relics := c.settings.GetGoldFight(), fightOdds, relicOdds(nil)
	switch e.GetKind() {
	case contentv1.FightKind_FIGHT_KIND_ELITE:
		purse, cards, relics = c.settings.GetGoldElite(), eliteOdds, anyRelicOdds
	case contentv1.FightKind_FIGHT_KIND_BOSS:
		purse, cards, relics = c.settings.GetGoldBoss(), bossOdds, bossRelicOdds
	default:
	}
	purse = cmp.Or(e.GetGold(), purse)
	gold, cancelled := c.tapReward(e, int32(c.stream("gold").Between(int64(purse.GetMin()), int64(purse.GetMax()))))
	c.Reward = &statev1.RunReward{Gold: &gold, Encounter: e.GetId(), EndsAct: e.GetKind() == contentv1.FightKind_FIGHT_KIND_BOSS}
	if cancelled {
		c.proceed(move{})
		return
	}
	c.Reward.Cards = c.offerCards(c.stream("cards"), cards, rewardCards)
	if relics != nil {
		if r := c.offerRelic(c.stream("relic"), relics, nil); r != nil {
			c.Reward.Relic = r.GetId()
		}
	}
	c.open(pb.RunMode_RUN_MODE_REWARD)
}

var (
	errOwned    = fault.New(pb.Reason_REASON_RELIC_OWNED, "the hero has that relic already")
	errDeckFull = fault.New(pb.Reason_REASON_DECK_FULL, "the deck holds as many cards as it may")
)

func (c *climber) checkClaim(m move) error {
	switch reward := c.GetReward(); {
	case m.verb == claimGold && reward.Gold == nil,
		m.verb == claimRelic && reward.GetRelic() == "",
		(m.verb == takeCard || m.verb == skipCards) && (m.what < 0 || int(m.what) >= len(reward.GetCards())):
		return errNotOffer
	case m.verb == claimRelic && c.owns(c.relics[reward.GetRelic()]):
		return errOwned
	case m.verb == takeCard && len(c.GetDeck()) >= maxDeck:
		return errDeckFull
	}
	return nil
}

func (c *climber) claim(m move) {
	switch reward := c.GetReward(); m.verb {
	case claimGold:
		c.addGold(reward.GetGold(), pb.Cause_CAUSE_LOOT, reward.GetEncounter())
		reward.Gold = nil
	case claimRelic:
		c.gainRelic(c.relics[reward.GetRelic()])
		reward.Relic = ""
	case takeCard:
		c.addCard(reward.GetCards()[m.what])
		reward.Cards = nil
	default:
		reward.Cards = nil
	}
}
