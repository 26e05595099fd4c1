package run

import (
	"cmp"
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) View(t *engine.Turn, view *pb.Character) {
	view.Run = &pb.Climber{Mode: t.State.GetRun().GetRun().GetMode(), Hosted: t.Content.HostOf(systemName) != nil}
}

// View returns the run as its player may see it. During a fight it leaves the map out, unless asked.
func View(t *engine.Turn, alwaysMap bool) (*pb.Run, error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return nil, err
	}
	c, view := g.climber(t), new(pb.Run)
	for _, m := range c.legal() {
		view.Legal = append(view.Legal, c.actionView(m))
	}
	switch {
	case c.Run == nil:
	case !c.live():
		view.Bar, view.Ending = c.barView(), c.endingView()
	default:
		if view.Bar, view.Room = c.barView(), c.roomView(); alwaysMap || c.GetFight() == nil {
			view.Map = c.mapView()
		}
	}
	return view, nil
}

// Cards returns the deck and the piles of a live run.
func Cards(t *engine.Turn) (*pb.RunCards, error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return nil, err
	}
	c := g.climber(t)
	byName := func(pile []*statev1.RunCard) []*pb.RunCard {
		views := c.cardViews(pile)
		slices.SortFunc(views, func(a, b *pb.RunCard) int {
			return cmp.Or(cmp.Compare(a.GetCard().GetName(), b.GetCard().GetName()), cmp.Compare(a.GetUid(), b.GetUid()))
		})
		return views
	}
	fight := c.GetFight()
	return &pb.RunCards{Deck: byName(c.GetDeck()), Draw: byName(fight.GetDraw()), Discard: byName(fight.GetDiscard()), Exhaust: byName(fight.GetExhaust())}, nil
}

func (c *climber) actionView(m move) *pb.RunAction {
	switch m.verb {
	case travel:
		return &pb.RunAction{Verb: m.verb, Node: c.nodeOf(m.what)}
	case playCard, pickCard:
		return &pb.RunAction{Verb: m.verb, Uid: m.what, Target: m.target}
	default:
		return &pb.RunAction{Verb: m.verb, Index: m.what}
	}
}

// barView passes over what an ended run had that the release no longer does.
func (c *climber) barView() *pb.RunBar {
	view := &pb.RunBar{
		Mode: c.GetMode(), Hp: c.GetBody().GetHp(), MaxHp: c.GetBody().GetMaxHp(), Gold: c.GetGold(), Floor: c.GetFloor(), Act: c.GetAct(),
		DeckSize: max(int32(len(c.GetDeck())), c.GetTotals().GetDeckSize()), Seed: c.shownSeed(),
	}
	for _, hero := range c.source.GetHero() {
		if hero.GetId() == c.GetHero() {
			view.Hero = c.turn.Named(hero)
		}
	}
	if int(c.GetAct()) <= len(c.acts) {
		view.ActName = c.turn.Named(c.acts[c.GetAct()-1])
	}
	for _, owned := range c.GetRelics() {
		r := c.relics[owned.GetId()]
		if r == nil {
			continue
		}
		shown := c.relicView(r)
		if i := slices.IndexFunc(r.triggers, func(t trigger) bool { return t.GetEvery() > 1 }); i >= 0 && c.live() {
			shown.Count, shown.Every = owned.GetCounts()[i], r.triggers[i].GetEvery()
		}
		view.Relics = append(view.Relics, shown)
	}
	return view
}

func (c *climber) relicView(r *relic) *pb.RunRelic {
	return &pb.RunRelic{Relic: c.turn.Named(r), Text: c.relicText(r), Rarity: r.GetRarity()}
}

func (c *climber) cardView(card *card, uid int32) *pb.RunCard {
	view := &pb.RunCard{
		Uid: uid, Card: c.turn.Named(card), Text: c.cardText(card), Cost: card.cost, Type: card.GetType(), Rarity: card.GetRarity(),
		Target: card.GetTarget(), Keywords: card.keywords, Upgraded: card.upgraded,
	}
	if card.upgraded {
		view.Card.Name = cmp.Or(c.turn.Say(card.GetUpgrade().GetName()), view.GetCard().GetName()+"+")
	}
	for i, e := range card.effects {
		if s := e.status; s != nil && !slices.ContainsFunc(card.effects[:i], func(earlier effect) bool { return earlier.status == s }) {
			view.Statuses = append(view.Statuses, &pb.RunStatus{Status: c.turn.Named(s), Kind: s.GetKind(), Text: c.statusText(s)})
		}
	}
	return view
}

func (c *climber) cardViews(pile []*statev1.RunCard) (views []*pb.RunCard) {
	for _, copied := range pile {
		views = append(views, c.cardView(c.form(copied), copied.GetUid()))
	}
	return views
}

func (c *climber) mapView() *pb.RunMap {
	m := c.chart()
	nodes := func(cells []int32) (ids []string) {
		for _, cell := range cells {
			ids = append(ids, c.nodeOf(cell))
		}
		return ids
	}
	open := slices.DeleteFunc(c.choices(), func(cell int32) bool { return c.tapTravel(cell) != nil })
	view := &pb.RunMap{Rows: m.GetRows(), Columns: m.GetColumns(), Route: nodes(c.GetRoute()), Choices: nodes(open)}
	for cell := range m.boss() + 1 {
		if room := m.room(cell); room != 0 {
			view.Rooms = append(view.Rooms, &pb.MapRoom{Id: c.nodeOf(cell), Row: cell / m.GetColumns(), Column: cell % m.GetColumns(), Type: room, Next: nodes(m.next(cell))})
		}
	}
	view.Rooms[len(view.GetRooms())-1].Column = m.GetColumns() / 2
	return view
}
