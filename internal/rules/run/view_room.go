package run

import (
	"iter"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (c *climber) roomView() *pb.RunRoom {
	switch c.GetMode() {
	case pb.RunMode_RUN_MODE_COMBAT:
		return &pb.RunRoom{Kind: &pb.RunRoom_Fight{Fight: c.fightView()}}
	case pb.RunMode_RUN_MODE_REWARD:
		return &pb.RunRoom{Kind: &pb.RunRoom_Reward{Reward: c.rewardView()}}
	case pb.RunMode_RUN_MODE_REST:
		heal := min(c.restAmount(), c.GetBody().GetMaxHp()-c.GetBody().GetHp())
		return &pb.RunRoom{Kind: &pb.RunRoom_Rest{Rest: &pb.RunRest{Heal: heal, Used: c.GetRested()}}}
	case pb.RunMode_RUN_MODE_SHOP:
		return &pb.RunRoom{Kind: &pb.RunRoom_Shop{Shop: c.shopView()}}
	case pb.RunMode_RUN_MODE_EVENT:
		return &pb.RunRoom{Kind: &pb.RunRoom_Event{Event: c.eventView()}}
	case pb.RunMode_RUN_MODE_PICK:
		return &pb.RunRoom{Kind: &pb.RunRoom_Pick{Pick: c.pickView()}}
	default:
		return nil
	}
}

func (c *climber) fightView() *pb.RunFight {
	fight := c.GetFight()
	view := &pb.RunFight{
		Kind: c.encounters[fight.GetEncounter()].GetKind(), Turn: fight.GetTurn(), Energy: fight.GetEnergy(), MaxEnergy: c.hero.GetEnergy(),
		Block: c.GetBody().GetBlock(), Statuses: c.statusViews(c.GetBody()), Hand: c.cardViews(fight.GetHand()),
		DrawCount: int32(len(fight.GetDraw())), DiscardCount: int32(len(fight.GetDiscard())), ExhaustCount: int32(len(fight.GetExhaust())),
	}
	for i, f := range fight.GetEnemies() {
		kind := c.enemies[f.GetEnemy()]
		shown := &pb.RunEnemy{Slot: int32(i) + 1, Enemy: c.turn.Named(kind), Hp: f.GetHp(), MaxHp: f.GetMaxHp(), Block: f.GetBlock(), Statuses: c.statusViews(f)}
		if alive(f) {
			shown.Intent = kind.GetMoves()[f.GetMove()].GetIntent()
			for damage, hits := range c.attacks(f) {
				shown.Attacks = append(shown.Attacks, &pb.RunAttack{Damage: damage, Hits: hits})
			}
		}
		view.Enemies = append(view.Enemies, shown)
	}
	return view
}

// attacks yields what an enemy shows of the blows that it is about to aim at the hero.
func (c *climber) attacks(f *statev1.RunFighter) iter.Seq2[int32, int32] {
	return func(yield func(damage, hits int32) bool) {
		kind := c.enemies[f.GetEnemy()]
		if kind.GetMoves()[f.GetMove()].GetIntent() == contentv1.MoveIntent_MOVE_INTENT_UNKNOWN {
			return
		}
		for i := range kind.moves[f.GetMove()] {
			e := &kind.moves[f.GetMove()][i]
			atHero := e.recipient() == contentv1.Recipient_RECIPIENT_TARGET || e.recipient() == contentv1.Recipient_RECIPIENT_HERO
			if e.GetOp() == contentv1.Op_OP_DAMAGE && atHero && !yield(c.swing(e.amount, f, c.GetBody()), e.times) {
				return
			}
		}
	}
}

func (c *climber) statusViews(f *statev1.RunFighter) (views []*pb.RunStatus) {
	for _, held := range f.GetStatuses() {
		s := c.statuses[held.GetId()]
		views = append(views, &pb.RunStatus{Status: c.turn.Named(s), Stacks: held.GetCount(), Kind: s.GetKind(), Text: c.statusText(s)})
	}
	return views
}

func (c *climber) rewardView() *pb.RunReward {
	view := new(pb.RunReward)
	if c.GetReward().Gold != nil {
		view.Gold = new(c.GetReward().GetGold())
	}
	for _, card := range engine.Link(c.cards, c.GetReward().GetCards()) {
		view.Cards = append(view.Cards, c.cardView(card, 0))
	}
	if r := c.relics[c.GetReward().GetRelic()]; r != nil {
		view.Relic = c.relicView(r)
	}
	return view
}

func (c *climber) shopView() *pb.RunShop {
	view := &pb.RunShop{RemovePrice: c.removalPrice(), Removed: c.GetShop().GetRemoved()}
	for _, w := range c.GetShop().GetCards() {
		view.Cards = append(view.Cards, &pb.RunWare{Card: c.cardView(c.cards[w.GetId()], 0), Price: w.GetPrice(), Sold: w.GetSold()})
	}
	for _, w := range c.GetShop().GetRelics() {
		view.Relics = append(view.Relics, &pb.RunWare{Relic: c.relicView(c.relics[w.GetId()]), Price: w.GetPrice(), Sold: w.GetSold()})
	}
	return view
}

func (c *climber) eventView() *pb.RunEvent {
	e := c.events[c.GetEvent()]
	view := &pb.RunEvent{Event: c.turn.Named(e), Text: c.turn.Say(e.GetText())}
	for i, option := range e.GetOptions() {
		view.Options = append(view.Options, &pb.RunOption{Label: c.turn.Say(option.GetLabel()), Summary: c.optionText(option, e.options[i])})
	}
	if c.Option != nil {
		view.Chosen, view.Outcome = new(c.GetOption()), c.turn.Say(e.GetOptions()[c.GetOption()].GetText())
	}
	return view
}

func (c *climber) pickView() *pb.RunPick {
	view := &pb.RunPick{Upgrade: c.GetPick().GetUpgrade(), Price: c.pickPrice()}
	for _, copied := range c.GetDeck() {
		if card := c.form(copied); !view.GetUpgrade() {
			view.Cards = append(view.Cards, c.cardView(card, copied.GetUid()))
		} else if card.upgrade != nil {
			view.Cards = append(view.Cards, c.cardView(card.upgrade, copied.GetUid()))
		}
	}
	return view
}
