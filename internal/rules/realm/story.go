package realm

import (
	"cmp"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// A stage is the realm as the host of a script.
type stage struct {
	hero
	// cause accounts for the items and coin that come and go.
	cause pb.Cause
	// speaker says the lines that name nobody.
	speaker string
	// me is the hero during a fight.
	me *fighter
}

func (s stage) runner() script.Runner { return script.Runner{Story: s.GetStory(), Host: s} }

// holds makes a runner only for logic, because that allocates, and bots ask all the time.
func (h hero) holds(c *contentv1.Condition) bool {
	switch kind := c.GetKind().(type) {
	case nil:
		return true
	case *contentv1.Condition_Flag:
		return sorted.Has(h.GetStory().GetFlags(), kind.Flag)
	case *contentv1.Condition_Not, *contentv1.Condition_All, *contentv1.Condition_Any:
		return stage{hero: h}.runner().Holds(c)
	}
	return stage{hero: h}.Test(c)
}

// trace visits the effects that would be made now, and changes nothing.
func (h hero) trace(effects []*contentv1.Effect, visit func(*contentv1.Effect)) {
	for i, e := range effects {
		if e.GetIf() != nil || e.GetRequireItem() != nil {
			stage{hero: h}.runner().Trace(effects[i:], visit)
			return
		}
		visit(e)
	}
}

func (h hero) run(effects []*contentv1.Effect, cause pb.Cause, speaker string) {
	stage{hero: h, cause: cause, speaker: speaker}.runner().Run(effects)
}

func (s stage) Test(c *contentv1.Condition) bool {
	switch kind := c.GetKind().(type) {
	case *contentv1.Condition_HasItem:
		return s.owned(kind.HasItem.GetItem()) >= kind.HasItem.GetQuantity()
	case *contentv1.Condition_Reputation:
		return tally.Count(s.GetReputation(), kind.Reputation.GetRegion()) >= s.rankOf(c).GetThreshold()
	case *contentv1.Condition_Renown:
		return s.GetRenown() >= s.rankOf(c).GetThreshold()
	case *contentv1.Condition_Quest:
		return s.questIs(s.quests[kind.Quest.GetId()], kind.Quest.GetState())
	case *contentv1.Condition_Defeated:
		return tally.Count(s.GetKills(), kind.Defeated.GetMonster()) >= kind.Defeated.GetCount()
	case *contentv1.Condition_Coin:
		return s.GetCoin() >= kind.Coin
	case *contentv1.Condition_Discovered:
		return s.discovered(kind.Discovered)
	}
	return s.turn.Test(c)
}

func (s stage) Apply(e *contentv1.Effect) {
	switch kind := e.GetKind().(type) {
	case *contentv1.Effect_Give:
		s.receive(s.items[kind.Give.GetItem()], kind.Give.GetQuantity(), s.cause)
	case *contentv1.Effect_TakeAway:
		s.surrender(s.items[kind.TakeAway.GetItem()], kind.TakeAway.GetQuantity(), s.cause)
	case *contentv1.Effect_Heal:
		if s.me == nil {
			s.heal(kind.Heal)
		} else {
			s.me.heal(kind.Heal, "")
		}
	case *contentv1.Effect_ApplyStatus:
		if s.me != nil {
			s.me.afflict(s.statuses[kind.ApplyStatus])
		}
	case *contentv1.Effect_Buff:
		s.grantBuff(s.buffs[kind.Buff])
	case *contentv1.Effect_Coin:
		s.addCoin(int64(kind.Coin), s.cause)
	case *contentv1.Effect_Reputation:
		s.addReputation(s.regions[kind.Reputation.GetRegion()], int64(s.reputationFor(kind.Reputation.GetAmount())))
	case *contentv1.Effect_Renown:
		s.addRenown(int64(kind.Renown))
	case *contentv1.Effect_StartQuest:
		if q := s.quests[kind.StartQuest]; s.mayBegin(q) {
			s.beginQuest(q, s.me)
		}
	case *contentv1.Effect_Discover:
		if !s.discovered(kind.Discover) {
			sorted.Add(&s.Rumored, kind.Discover)
			s.turn.Emit(&pb.Event{Kind: &pb.Event_Discovered{Discovered: &pb.Discovered{LocationId: kind.Discover}}})
		}
	default:
		s.turn.Apply(e)
	}
	if s.me != nil {
		s.me.battle.refresh()
	}
}

func (s stage) Say(line *contentv1.Line) {
	s.turn.Emit(&pb.Event{Kind: &pb.Event_Said{Said: &pb.Said{SpeakerId: cmp.Or(line.GetSpeaker(), s.speaker), Text: s.turn.Say(line.GetText())}}})
}

func (s stage) Answer(choice *contentv1.Choice) {
	s.turn.Emit(&pb.Event{Kind: &pb.Event_Answered{Answered: &pb.Answered{ChoiceId: choice.GetId(), Text: s.turn.Say(choice.GetText())}}})
}

func (s stage) Lack(items *contentv1.ItemAmount) {
	s.turn.Emit(&pb.Event{Kind: &pb.Event_ItemLacked{ItemLacked: &pb.ItemLacked{ItemId: items.GetItem(), Quantity: items.GetQuantity()}}})
}
