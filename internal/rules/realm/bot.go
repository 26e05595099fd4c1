package realm

import (
	"cmp"
	"slices"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// The bot plays a sitting each day, and takes a moment over each action.
const (
	sitting = time.Hour
	moment  = 2 * time.Second
	day     = 24 * time.Hour
)

func timePlayed(elapsed time.Duration) time.Duration {
	return elapsed/day*sitting + min(elapsed%day, sitting)
}

// bot plays as a sensible player who knows the world would. It takes every quest, hears people
// out, wears and buys the best that it can, and hunts what it needs among the fights that it can win.
type bot struct {
	record
	memory
	skill skill
	acted bool

	// boredom counts the hunts at each place since anything good last happened.
	boredom map[*location]int
	// heard counts the times that each choice was picked for what it does.
	heard map[*contentv1.Choice]int
	// retaken holds the count of fights when each repeatable quest was last begun, so that one which
	// asks for nothing does not keep the bot at its giver's side.
	retaken map[string]int64
	// flags holds every flag that has ever been set.
	flags []string
}

func (g *game) NewBot(*dice.Stream) engine.Bot { return g.newBot(expert{}) }

func (g *game) newBot(skill skill) *bot {
	return &bot{record: newRecord(g), skill: skill, boredom: map[*location]int{}, heard: map[*contentv1.Choice]int{}, retaken: map[string]int64{}}
}

func (b *bot) Next(t *engine.Turn) (engine.Action, time.Duration) {
	if b.start.IsZero() {
		b.start = t.Now
	}
	h, elapsed := b.game.hero(t), t.Now.Sub(b.start)
	b.played = timePlayed(elapsed)
	for _, event := range t.Events {
		b.note(event)
		b.forget(b.game, event)
		b.reconsider(event)
	}
	switch {
	case b.won(h):
		return nil, 0
	case elapsed%day >= sitting:
		return nil, day - elapsed%day
	case b.acted:
		b.acted = false
		return nil, moment
	}
	action, until := b.choose(h)
	if b.acted = action != nil; until > h.now {
		return nil, time.Duration(until-h.now) * time.Millisecond
	}
	return action, 0
}

// reconsider lets an event change what the bot has a mind for.
func (b *bot) reconsider(event *pb.Event) {
	switch kind := event.GetKind().(type) {
	case *pb.Event_EquipmentChanged:
		clear(b.boredom)
	case *pb.Event_QuestChanged:
		if !b.game.quests[kind.QuestChanged.GetQuestId()].GetRepeatable() {
			clear(b.boredom)
		} else if kind.QuestChanged.GetChange() == pb.QuestChange_QUEST_CHANGE_STARTED {
			b.retaken[kind.QuestChanged.GetQuestId()] = b.fights
		}
	case *pb.Event_FightEnded:
		if kind.FightEnded.GetOutcome() != pb.Outcome_OUTCOME_VICTORY {
			b.skill.suffer(b.game.encounters[kind.FightEnded.GetEncounterId()])
		}
	}
}

// choose returns an action, or the time to wait until, or neither if nothing is left to do.
func (b *bot) choose(h hero) (_ engine.Action, until int64) {
	if fight := h.GetFight(); fight != nil {
		if e := h.encounters[fight.GetEncounter()]; fight.GetAmbush() && fight.GetRound() == 1 && e.GetCanFlee() && b.skill.heeds(e) && !h.wins(e, h.supplies()) {
			return h.request(move{kind: pb.Move_MOVE_FLEE}), 0
		}
		return h.request(b.skill.tactic(h.battle())), 0
	}
	if journey := h.GetJourney(); journey != nil {
		return nil, journey.GetArrivesAt()
	}
	if !slices.Equal(b.flags, h.GetStory().GetFlags()) {
		for _, flag := range h.GetStory().GetFlags() {
			sorted.Add(&b.flags, flag)
		}
	}
	if b.takeStock(h); h.GetTalkingTo() != "" {
		return b.answer(h), 0
	}
	if action := b.tidy(h); action != nil {
		return action, 0
	}
	for _, n := range h.company() {
		if action := cmp.Or(b.calling(h, n), b.passing(h, n)); action != nil {
			return action, 0
		}
	}
	return b.venture(h)
}

// venture takes a fight, hunts, or sets out.
func (b *bot) venture(h hero) (_ engine.Action, until int64) {
	whole, resting := h.recoveredAt()
	if offer := b.bestOffer(h); offer != nil {
		switch e := h.encounters[offer.GetEncounter()]; {
		case !resting && h.tonic() == nil:
		case !b.skill.heeds(e) && 3*int64(h.GetHp()) >= int64(h.maxHP()):
		case e.GetCanFlee() && h.danger(e) <= pb.Danger_DANGER_FAIR:
		case resting:
			return nil, whole
		case h.tonic() != nil:
			return h.tonic(), 0
		}
		return &pb.StartFightRequest{OfferId: offer.GetId()}, 0
	}
	to, first := b.destination(h)
	switch {
	case to == nil:
		return nil, 0
	case first != nil && resting && first.ambushChance > 0 && 4*h.GetHp() < 3*h.maxHP():
		return nil, whole
	case first != nil:
		return &pb.StartTravelRequest{RouteId: first.GetId()}, 0
	case h.now < h.GetNextHuntAt():
		return nil, h.GetNextHuntAt()
	}
	b.boredom[to]++
	return &pb.StartHuntRequest{}, 0
}

// bestOffer passes over what is far less use than the best that this place could turn up.
func (b *bot) bestOffer(h hero) (best *statev1.Offer) {
	if len(h.GetHunt().GetOffers()) == 0 {
		return nil
	}
	var bar int64
	if !b.skill.strays() {
		bar = b.prospect(h, h.place()) / 3
		if to, _ := b.destination(h); to != h.place() {
			bar = max(bar, worthQuest-1)
		}
	}
	for _, offer := range h.GetHunt().GetOffers() {
		if e := h.encounters[offer.GetEncounter()]; h.canMeet(e) {
			if worth := b.worthOf(h, e); worth > bar {
				best, bar = offer, worth
			}
		}
	}
	return best
}
