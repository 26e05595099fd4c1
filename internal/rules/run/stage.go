package run

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// stagedStacks is enough of a status to watch it decay.
const stagedStacks = 3

// dress has the run play a hero or an act, and gives an enemy a fight of its own.
func dress(pack *contentv1.Pack, document proto.Message) {
	src := pack.GetRun()
	switch d := document.(type) {
	case *contentv1.RunHero:
		src.Settings.Hero = d.GetId()
	case *contentv1.RunAct:
		if acts := src.GetSettings().GetActs(); len(acts) > 0 && !slices.Contains(acts, d.GetId()) {
			src.Settings.Acts = append(src.Settings.Acts, d.GetId())
		}
	case *contentv1.TurnEnemy:
		// It is of no act, so that no room draws it.
		src.RunEncounters = append(src.RunEncounters,
			&contentv1.RunEncounter{Id: engine.StandIn, Act: engine.StandIn, Kind: contentv1.FightKind_FIGHT_KIND_FIGHT, Enemies: []string{d.GetId()}})
	}
}

// Stage begins a run whose seed is the turn's own, so that an author can try the seed of a player's.
func (g *game) Stage(t *engine.Turn, document proto.Message, kit *pb.PreviewHero) *pb.PreviewOpening {
	if host := t.Content.HostOf(systemName); host != nil {
		host.Usher(t, systemName)
	}
	t.Events = nil // A run may have begun by itself.
	opening := &pb.PreviewOpening{Screen: pb.PreviewScreen_PREVIEW_SCREEN_RUN, Choices: []*pb.HoldingChoices{
		engine.Choices(relicCollection, "Relics", g.source.GetRelics(), engine.NameIn[*contentv1.Relic](t)),
		engine.Choices(cardCollection, "Cards", g.source.GetCards(), engine.NameIn[*contentv1.Card](t)),
	}}
	c := g.climber(t)
	c.act(func() {
		c.begin(new(int64(t.Seed&maxSeed)), false)
		c.equipWith(kit)
	})
	// A relic's pickup may have ended the run, or be waiting for a card to be picked.
	if c.GetMode() == pb.RunMode_RUN_MODE_MAP {
		c.act(func() { opening.Caption = c.stage(document) })
	}
	opening.Caption = cmp.Or(opening.GetCaption(), "A new run")
	return opening
}

func (c *climber) equipWith(kit *pb.PreviewHero) {
	if kit != nil && kit.Money != nil {
		c.Gold = kit.GetMoney()
	}
	for _, card := range engine.Held(kit, cardCollection, c.cards) {
		c.addCard(card.GetId())
	}
	for _, r := range engine.Held(kit, relicCollection, c.relics) {
		c.grantRelic(r)
	}
}

func (c *climber) stage(document proto.Message) (caption string) {
	switch d := document.(type) {
	case *contentv1.Relic:
		c.grantRelic(c.relics[d.GetId()])
		return "A run holding " + c.turn.Say(d.GetName())
	case *contentv1.RunAct:
		c.skipTo(d.GetId())
		return "At the foot of " + c.turn.Say(d.GetName())
	case *contentv1.RunEvent:
		c.skipTo(d.GetAct())
		sorted.Add(&c.SeenEvents, d.GetId())
		c.Event = d.GetId()
		c.open(pb.RunMode_RUN_MODE_EVENT)
		return "At " + c.turn.Say(d.GetName())
	case *contentv1.RunEncounter:
		c.skipTo(d.GetAct())
		c.startFight(c.encounters[d.GetId()], c.stream("encounter"))
		return "Fighting " + d.GetId()
	case *contentv1.TurnEnemy:
		c.startFight(c.encounters[engine.StandIn], c.stream("encounter"))
		return "Fighting " + c.turn.Say(d.GetName())
	case *contentv1.Card:
		if c.addCard(d.GetId()); c.spar() {
			c.fetch(c.GetDeck()[len(c.GetDeck())-1].GetUid())
		}
		return "Holding " + c.turn.Say(d.GetName())
	case *contentv1.RunStatus:
		if c.spar() {
			tally.Set(&c.Body.Statuses, d.GetId(), stagedStacks)
			return "Under " + c.turn.Say(d.GetName())
		}
	}
	return ""
}

// skipTo stays put for an id that names no later act.
func (c *climber) skipTo(actID string) {
	if i := slices.IndexFunc(c.acts, func(a *act) bool { return a.GetId() == actID }); i > 0 {
		c.beginAct(int32(i) + 1)
	}
}

// spar starts a fight of the first row, and reports whether there was one.
func (c *climber) spar() bool {
	rng := c.stream("encounter")
	e := pickAmong(rng, c.chart().encounters, func(e *encounter) bool { return e.fits(contentv1.FightKind_FIGHT_KIND_FIGHT, 0) })
	if e != nil {
		c.startFight(e, rng)
	}
	return e != nil
}

// fetch swaps a card of the draw pile for the last one drawn.
func (c *climber) fetch(uid int32) {
	draw, hand := c.GetFight().GetDraw(), c.GetFight().GetHand()
	if i, last := placeOf(draw, uid), len(hand)-1; i >= 0 && last >= 0 {
		draw[i], hand[last] = hand[last], draw[i]
	}
}

func (*game) Engagement(c *statev1.Character) engine.Engagement {
	if c.GetRun().GetRun().GetFight() != nil {
		return engine.Fighting
	}
	return engine.Disengaged
}

// Refit keeps a live run if its map still fits its act, and all that it holds or is offered is still there.
func (g *game) Refit(t *engine.Turn) bool {
	c := g.climber(t)
	if !c.live() {
		return true
	}
	if int(c.GetAct()) > len(c.acts) || len(c.GetJobs()) > 0 || c.GetAmbush() != "" || !c.chart().sound() {
		return false
	}
	if e := c.events[c.GetEvent()]; c.GetEvent() != "" && (e == nil || int(c.GetOption()) >= len(e.options)) {
		return false
	}
	if c.GetReward().GetEndsAct() && int(c.GetAct()) == len(c.acts) {
		return false
	}
	for _, owned := range c.GetRelics() {
		r := c.relics[owned.GetId()]
		if r == nil {
			return false
		}
		owned.Counts = append(owned.Counts, make([]int32, len(r.triggers))...)[:len(r.triggers)]
	}
	lostCard := func(id string) bool { return c.cards[id] == nil }
	lostRelic := func(id string) bool { return id != "" && c.relics[id] == nil }
	return c.GetHero() == c.hero.GetId() &&
		!slices.ContainsFunc(c.GetDeck(), func(copied *statev1.RunCard) bool { return lostCard(copied.GetId()) || c.form(copied) == nil }) &&
		!slices.ContainsFunc(c.GetReward().GetCards(), lostCard) && !lostRelic(c.GetReward().GetRelic()) &&
		!slices.ContainsFunc(c.GetShop().GetCards(), func(w *statev1.Ware) bool { return lostCard(w.GetId()) }) &&
		!slices.ContainsFunc(c.GetShop().GetRelics(), func(w *statev1.Ware) bool { return lostRelic(w.GetId()) })
}

// sound reports whether a map that was drawn for another version of its act can be walked in this one.
func (m chart) sound() bool {
	if len(m.rooms) != int(m.boss()) {
		return false
	}
	for cell := range m.boss() {
		if slices.ContainsFunc(m.next(cell), func(next int32) bool { return next < 0 || next > m.boss() || m.room(next) == 0 }) {
			return false
		}
	}
	return true
}
