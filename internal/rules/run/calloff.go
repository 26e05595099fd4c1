package run

import (
	"slices"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const encounterSwitch = pb.SwitchKind_SWITCH_KIND_RUN_ENCOUNTER

func (g *game) Switchables(*engine.Turn) (all []engine.Switchable) {
	for _, foe := range g.Syllabus().Foes {
		all = append(all, engine.Switchable{Switch: engine.Switch{Kind: encounterSwitch, ID: foe.ID}, Collection: foe.Collection, Label: foe.Label})
	}
	return all
}

func (c *climber) off(e *encounter) bool { return c.turn.Off(encounterSwitch, e.GetId()) }

// allowRoom refuses one that has encounters, and all of them off.
func (c *climber) allowRoom(cell int32) (refusal error) {
	m := c.chart()
	kind, fight := fightKinds[m.room(cell)]
	if !fight || len(c.turn.Switches) == 0 {
		return nil
	}
	for _, e := range m.encounters {
		if e.fits(kind, cell/m.GetColumns()) {
			if refusal = c.turn.Allow(encounterSwitch, e.GetId()); refusal == nil {
				break
			}
		}
	}
	return refusal
}

// heedSwitches ends a fight that is off. If it was its room's own, the hero steps back out, and so
// can pass neither a room nor a boss for nothing.
func (c *climber) heedSwitches() {
	id := c.GetFight().GetEncounter()
	if !c.turn.Off(encounterSwitch, id) {
		return
	}
	c.turn.EmitCalledOff(systemName, pb.CallOffCause_CALL_OFF_CAUSE_SWITCH)
	if m, last := c.chart(), len(c.GetRoute())-1; last >= 0 {
		if kind, fight := fightKinds[m.room(c.GetRoute()[last])]; fight && c.encounters[id].fits(kind, c.GetRoute()[last]/m.GetColumns()) {
			c.Route, c.Floor = c.GetRoute()[:last], c.GetFloor()-1
		}
	}
	c.Fight, c.Pick, c.Jobs, c.Ambush, c.Body.Block, c.Body.Statuses = nil, nil, nil, "", 0, nil
	c.open(pb.RunMode_RUN_MODE_MAP)
}

// CallOff puts the relics that were granted back in the inbox, for another run.
func (g *game) CallOff(t *engine.Turn, cause pb.CallOffCause) {
	c := g.climber(t)
	t.EmitCalledOff(systemName, cause)
	granted := map[string]*pb.Bundle{}
	for _, owned := range c.GetRelics() {
		order := owned.GetOrder()
		if order == "" {
			continue
		}
		if granted[order] == nil {
			granted[order] = new(pb.Bundle)
			t.Post(&statev1.Parcel{Id: order, Bundle: granted[order], SentAt: t.Now.UnixMilli()})
		}
		granted[order].RelicIds = append(granted[order].RelicIds, owned.GetId())
	}
	c.close(pb.RunResult_RUN_RESULT_CALLED_OFF, engine.CalledOff)
}

// Fits asks that the other game has all that the run holds, in the same shape wherever the run counts places in it.
func (g *game) Fits(c *statev1.Character, content *engine.Content) bool {
	r := c.GetRun().GetRun()
	next, ok := engine.Find[*game](content)
	switch {
	case !ok || next.hero.GetId() != r.GetHero() || len(next.acts) != len(g.acts):
		return false
	case len(r.GetJobs()) > 0: // Their effects could name anything.
		return proto.Equal(g.source, next.source)
	}
	was, is := g.acts[r.GetAct()-1], next.acts[r.GetAct()-1]
	if was.GetRows() != is.GetRows() || was.GetColumns() != is.GetColumns() {
		return false
	}
	for cell, room := range r.GetRooms() {
		if room != 0 && (chart{is, r.GetRooms(), r.GetExits()}).empty(int32(cell)) {
			return false
		}
	}
	return next.hasGoods(r) && next.hasRoom(r)
}

func all[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

func (g *game) hasGoods(r *statev1.Run) bool {
	f := r.GetFight()
	cards := slices.Concat(r.GetDeck(), f.GetDraw(), f.GetHand(), f.GetDiscard(), f.GetExhaust(), f.GetPowers())
	return all(cards, func(c *statev1.RunCard) bool { return g.cards[c.GetId()] != nil && g.form(c) != nil }) &&
		all(r.GetRelics(), func(owned *statev1.OwnedRelic) bool {
			return g.relics[owned.GetId()] != nil && len(g.relics[owned.GetId()].triggers) == len(owned.GetCounts())
		})
}

// hasRoom reports whether the game has all that is in the room which is open.
func (g *game) hasRoom(r *statev1.Run) bool {
	hasStatus := func(held *statev1.Tally) bool { return g.statuses[held.GetId()] != nil }
	hasEnemy := func(f *statev1.RunFighter) bool {
		kind := g.enemies[f.GetEnemy()]
		return kind != nil && int(max(f.GetMove(), f.GetCursor())) < len(kind.moves) && all(f.GetStatuses(), hasStatus)
	}
	event := g.events[r.GetEvent()]
	return all([]string{r.GetFight().GetEncounter(), r.GetAmbush()}, func(id string) bool { return id == "" || g.encounters[id] != nil }) &&
		all(r.GetFight().GetEnemies(), hasEnemy) && all(r.GetBody().GetStatuses(), hasStatus) &&
		(r.GetEvent() == "" || event != nil && int(r.GetOption()) < len(event.options)) &&
		all(r.GetReward().GetCards(), func(id string) bool { return g.cards[id] != nil }) &&
		(r.GetReward().GetRelic() == "" || g.relics[r.GetReward().GetRelic()] != nil) &&
		all(r.GetShop().GetCards(), func(w *statev1.Ware) bool { return g.cards[w.GetId()] != nil }) &&
		all(r.GetShop().GetRelics(), func(w *statev1.Ware) bool { return g.relics[w.GetId()] != nil })
}
