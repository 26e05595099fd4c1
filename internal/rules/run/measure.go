package run

import (
	"slices"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

var _ engine.MeasuredGame = (*game)(nil)

// An observer reads the events of one action, in order.
type observer struct {
	*climber
	mark func(engine.Mark)
	// given means that effects are running, so that what is gained now was not picked.
	given bool
	// felled is the last enemy to fall, until the fight is seen to be over.
	felled *pb.RunDied
}

// Observe takes a run's starting gold for its opening balance, and does not mark it.
func (g *game) Observe(t *engine.Turn, mark func(engine.Mark)) {
	o := observer{climber: g.climber(t), mark: mark}
	for _, event := range t.Events {
		o.observe(event)
	}
}

func (o *observer) observe(event *pb.Event) {
	switch e := event.GetKind().(type) {
	case *pb.Event_RelicFired, *pb.Event_CardPlayed, *pb.Event_EnemyMoved:
		o.given = true
	case *pb.Event_RunOptionChosen:
		o.given = true
		o.mark(engine.Mark{Kind: engine.Chose, Ref: optionRef(e.RunOptionChosen.GetEventId(), e.RunOptionChosen.GetOption())})
	case *pb.Event_RunGoldChanged:
		if e.RunGoldChanged.GetCause() != pb.Cause_CAUSE_START {
			o.mark(engine.Paid("gold", o.causeOf(e.RunGoldChanged), e.RunGoldChanged))
		}
	case *pb.Event_RelicGained:
		o.gain(relicCollection, e.RelicGained.GetRelicId())
	case *pb.Event_DeckChanged:
		if e.DeckChanged.GetChange() == pb.DeckChange_DECK_CHANGE_ADDED {
			o.gain(cardCollection, e.DeckChanged.GetCardId())
		}
	case *pb.Event_CardsMoved:
		if e.CardsMoved.GetCreated() {
			o.given = true
			o.gain(cardCollection, e.CardsMoved.GetCardIds()[0])
		}
	case *pb.Event_RunDied:
		o.felled = e.RunDied
	case *pb.Event_RunActBegan:
		o.closeFight()
		if id := e.RunActBegan.GetName().GetId(); len(o.source.GetRunActs()) > 0 {
			o.note(engine.Met, actCollection, id)
		}
	case *pb.Event_RunRoomOpened:
		if o.closeFight(); e.RunRoomOpened.GetMode() == pb.RunMode_RUN_MODE_EVENT && o.GetEvent() != "" {
			o.note(engine.Met, eventCollection, o.GetEvent())
		}
	case *pb.Event_RunEnded:
		if o.closeFight(); o.dead() {
			o.mark(engine.Mark{Kind: engine.Died, Ref: o.killer()})
		}
	}
}

func (o *observer) note(kind engine.MarkKind, collection, id string) {
	o.mark(engine.Mark{Kind: kind, Ref: engine.Ref{Collection: collection, ID: id}})
}

func (o *observer) gain(collection, id string) {
	if kind, listed := o.syllabus().gains[engine.Ref{Collection: collection, ID: id}]; listed && (kind == engine.Met || !o.given) {
		o.note(kind, collection, id)
	}
}

func (o *observer) causeOf(changed *pb.RunGoldChanged) string {
	switch source := changed.GetSourceId(); changed.GetCause() {
	case pb.Cause_CAUSE_LOOT:
		return "fight"
	case pb.Cause_CAUSE_STORY:
		return "event"
	case pb.Cause_CAUSE_BOUGHT:
		if source == removalSource {
			return "removal"
		}
		return "shop"
	case pb.Cause_CAUSE_EFFECT:
		if o.relics[source] != nil {
			return "relic"
		}
		return "effect"
	default:
		return words.Enum(changed.GetCause())
	}
}

// killer is nothing if a relic killed the hero between rooms.
func (o *observer) killer() engine.Ref {
	id := o.GetSlainBy()
	fought := slices.ContainsFunc(o.turn.Events, func(e *pb.Event) bool { return e.GetEnemyMoved() != nil || e.GetCardPlayed() != nil })
	switch {
	case o.encounters[id] != nil && (fought || o.events[id] == nil):
		return engine.Ref{Collection: encounterCollection, ID: id}
	case o.events[id] != nil:
		return engine.Ref{Collection: eventCollection, ID: id}
	}
	return engine.Ref{}
}

// closeFight marks a win, if the run has moved on from the fall of an enemy.
func (o *observer) closeFight() {
	if o.felled.GetSlot() > 0 && !o.dead() {
		if e := o.beaten(); e != nil {
			o.note(engine.Beat, encounterCollection, e.GetId())
		}
	}
	o.felled = nil
}

// beaten returns the encounter just won. The last boss leaves no reward to name it, and a tap may
// cancel any other, so it is then drawn again from the run's seed.
func (o *observer) beaten() *encounter {
	bossOf := func(number int32) *encounter {
		then := climber{Run: &statev1.Run{Seed: o.GetSeed(), Act: number}, game: o.game, turn: o.turn}
		then.Route = []int32{then.chart().boss()}
		return then.lurking(then.stream("encounter"))
	}
	switch route := o.GetRoute(); {
	case o.GetReward() != nil:
		return o.encounters[o.GetReward().GetEncounter()]
	case !o.live():
		return bossOf(o.GetAct())
	case len(route) == 0 && o.GetAct() > 1:
		return bossOf(o.GetAct() - 1)
	case len(route) > 0 && o.chart().room(route[len(route)-1]) != pb.RoomType_ROOM_TYPE_EVENT:
		return o.lurking(o.stream("encounter"))
	}
	// An event began it, and only the last to fall says which.
	return engine.First(o.chart().encounters, func(e *encounter) bool {
		slot := int(o.felled.GetSlot())
		return slot <= len(e.enemies) && e.enemies[slot-1].GetId() == o.felled.GetEnemyId()
	})
}

func (*game) Payment(e *pb.Event) engine.Payment {
	if changed := e.GetRunGoldChanged(); changed != nil {
		return changed
	}
	return nil
}

func (*game) Decides(e *pb.Event) bool { return e.GetRunDied() != nil || e.GetRunEnded() != nil }

func (*game) Tick(t *engine.Turn, _ time.Duration) int {
	return int(t.State.GetRun().GetRun().GetFloor())
}

func (*game) Gauges(t *engine.Turn) []int64 {
	r := t.State.GetRun().GetRun()
	cards := max(len(r.GetDeck()), int(r.GetTotals().GetDeckSize()))
	return []int64{int64(r.GetBody().GetHp()), int64(r.GetGold()), int64(cards), int64(len(r.GetRelics()))}
}

// Endow begins the run that a bot would, and draws no dice of its own. Each room has its own streams,
// so the map and the foes stay as they are without the boon.
func (g *game) Endow(t *engine.Turn, boon engine.Ref) {
	c := g.climber(t)
	c.act(func() {
		c.begin(new(int64(t.Seed&maxSeed)), true)
		c.equipWith(&pb.PreviewHero{Holdings: []*pb.Holding{{Collection: boon.Collection, Id: boon.ID}}})
	})
}
