package overworld

import (
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	maxHeroName = 24
	maxNote     = 120
)

func (*game) CheckName(name string) error {
	_, err := line("name", name, maxHeroName)
	return err
}

// other returns the hero that the action names.
func (h hero) other(name string) (hero, error) {
	switch t := h.turn.Other; {
	case t == nil || t.State.GetOverworld() == nil:
		return hero{}, NoSuchHero(name)
	case t == h.turn:
		return hero{}, fault.New(pb.Reason_REASON_TARGET_IS_SELF, "name another hero")
	default:
		return h.hero(t), nil
	}
}

// NoSuchHero is the refusal of an action that names nobody.
func NoSuchHero(name string) error {
	return fault.New(pb.Reason_REASON_PLAYER_NOT_FOUND, `no hero here is called "{name}"`, "name", name)
}

func (h hero) mayAmbush(victim hero) error {
	least, band := h.settings.GetAmbushMinLevel(), h.settings.GetAmbushLevelBand()
	switch {
	case min(h.GetLevel(), victim.GetLevel()) < least:
		return fault.New(pb.Reason_REASON_LEVEL_TOO_LOW, "both heroes must be of level {level} or above", "level", itoa(least))
	case max(h.GetLevel()-victim.GetLevel(), victim.GetLevel()-h.GetLevel()) > band:
		return fault.New(pb.Reason_REASON_LEVEL_GAP, "the two levels may differ by at most {band}", "band", itoa(band))
	case !victim.asleep():
		return fault.New(pb.Reason_REASON_TARGET_AWAKE, "{name} has been up today, and is on guard", "name", victim.turn.Name)
	case victim.GetHp() <= 1:
		return fault.New(pb.Reason_REASON_TARGET_DOWN, "{name} is down already", "name", victim.turn.Name)
	case !h.asleep() && slices.Contains(h.GetAmbushed(), victim.turn.ID):
		return fault.New(pb.Reason_REASON_ALREADY_AMBUSHED, "the hero has tried {name} once today", "name", victim.turn.Name)
	}
	return nil
}

func (h hero) ambush(name string) error {
	if h.GetIndoors() {
		return errIndoors
	}
	victim, err := h.other(name)
	if err != nil {
		return err
	}
	if err := h.mayAmbush(victim); err != nil {
		return err
	}
	if err := h.spendTurn(); err != nil {
		return err
	}
	h.Ambushed = append(h.Ambushed, victim.turn.ID)
	fought := h.bout(pb.BoutKind_BOUT_KIND_AMBUSH, &monster{Name: victim.turn.Name, Hp: victim.GetHp(), Atk: victim.atk(), Def: victim.def()})
	switch fought.GetResult() {
	case win:
		fought.Gold = h.rob(victim)
	case stalemate:
		h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_AMBUSH_FLEE})
	default:
		h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_AMBUSH_SHAME})
	}
	return nil
}

func (h hero) rob(victim hero) (gold int32) {
	why := because{cause: pb.Cause_CAUSE_AMBUSH}
	gold = h.earn(int32(int64(victim.GetGold())*int64(h.settings.GetAmbushGoldPct())/100), why)
	victim.earn(-gold, why)
	victim.Hp = 1
	victim.goToSpawn()
	victim.turn.Emit(&pb.Event{Kind: &pb.Event_Robbed{Robbed: &pb.Robbed{Gold: gold}}})
	h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_AMBUSH, Amount: gold})
	h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_AMBUSHED, Amount: gold, Private: true})
	return gold
}

func (h hero) post(name, text string) error {
	recipient, err := h.other(name)
	if err != nil {
		return err
	}
	if text, err = line("text", text, maxNote); err != nil {
		return err
	}
	if h.rollOver(); h.GetPosts() >= h.settings.GetPostDailyCap() {
		return dailyLimit("notes", h.settings.GetPostDailyCap())
	}
	h.Posts++
	h.dealt(&pb.Dealt{Verb: "post", Detail: recipient.turn.Name})
	h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_POST, Detail: text, Private: true})
	return nil
}

func (h hero) receiveGift(gift *pb.BestowGiftRequest) error {
	reason, err := line("reason", gift.GetReason(), maxNote)
	if err != nil {
		return err
	}
	gold, hp := max(0, gift.GetGold()), max(0, min(gift.GetHeal(), h.missingHP()))
	if gold == 0 && hp == 0 {
		return fault.New(pb.Reason_REASON_EMPTY_GIFT, "give gold, or HP that the hero is missing")
	}
	h.rollOver()
	cost, left := sum(gold, product(hp, h.settings.GetHealCostPerHp())), max(0, h.settings.GetBestowDailyBudget()-h.GetBestowed())
	if cost > left {
		return fault.New(pb.Reason_REASON_DAILY_LIMIT, "the gift is worth {cost} gold, and {left} is left of today's budget", "cost", itoa(cost), "left", itoa(left))
	}
	h.Bestowed += cost
	h.dealt(&pb.Dealt{Verb: "bestow", Gold: h.earn(gold, because{cause: pb.Cause_CAUSE_GIFT}), Hp: h.mend(hp), Detail: reason})
	h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_BESTOW, Amount: gold, Detail: reason})
	return nil
}
