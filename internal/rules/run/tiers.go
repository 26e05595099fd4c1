package run

import (
	"cmp"
	"fmt"
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	// A tier's hero has taken a card, and found a relic, every so many floors.
	floorsPerCard, floorsPerRelic = 2, 4
	// maxActTiers leaves room for the two tiers that come before the first boss.
	maxActTiers = 4
	// maxHoldings is as many as a preview takes.
	maxHoldings = 100
)

// tiers drafts one deck up the acts, on fixed dice. It fights nothing on the way, so that a change
// to an enemy is not met by a change to the hero.
func (g *game) tiers() []engine.Tier {
	d := drafter{climber: g.soloist(0), rng: dice.New(0, "tiers"), hero: new(pb.PreviewHero)}
	tiers := []engine.Tier{d.tier("Starting deck")}
	for i, a := range g.acts {
		d.Act = int32(i) + 1
		for row := range a.GetRows() {
			if d.climb(); i == 0 && row == a.GetRows()/2 {
				tiers = append(tiers, d.tier("Middle of act 1"))
			}
		}
		if i*maxActTiers/len(g.acts) != (i+1)*maxActTiers/len(g.acts) {
			tiers = append(tiers, d.tier(fmt.Sprint("End of act ", d.GetAct())))
		}
		d.takeCard(bossOdds)
		d.takeRelic(bossRelicOdds)
	}
	return tiers
}

// soloist returns a run just begun, of a character that has nothing else and tells of nothing.
func (g *game) soloist(seed uint64) *climber {
	c := &climber{game: g, turn: &engine.Turn{State: new(statev1.Character), Content: new(engine.Content)}, quiet: true}
	c.act(func() { c.begin(new(int64(seed&maxSeed)), true) })
	return c
}

type drafter struct {
	*climber
	rng  *dice.Stream
	hero *pb.PreviewHero
}

func (d drafter) tier(label string) engine.Tier {
	held := d.hero.GetHoldings()
	return engine.Tier{Label: label, Hero: &pb.PreviewHero{Holdings: slices.Clone(held[:min(len(held), maxHoldings)])}}
}

func (d drafter) climb() {
	if d.Floor++; d.GetFloor()%floorsPerCard == 0 {
		d.takeCard(eliteOdds)
	}
	if d.GetFloor()%floorsPerRelic == 0 {
		d.takeRelic(anyRelicOdds)
	}
}

// takeCard takes the best of two rewards, as one does who skips every other.
func (d drafter) takeCard(table cardOdds) {
	if offered := d.offerCards(d.rng, table, 2*rewardCards); len(offered) > 0 && len(d.GetDeck()) > 0 {
		a := d.appraiser()
		best := slices.MaxFunc(offered, func(x, y string) int { return cmp.Compare(d.draftWorth(d.cards[x], a), d.draftWorth(d.cards[y], a)) })
		d.addCard(best)
		d.hero.Holdings = append(d.hero.Holdings, &pb.Holding{Collection: cardCollection, Id: best})
	}
}

func (d drafter) takeRelic(table relicOdds) {
	if r := d.offerRelic(d.rng, table, nil); r != nil {
		d.Relics = append(d.Relics, &statev1.OwnedRelic{Id: r.GetId()})
		d.hero.Holdings = append(d.hero.Holdings, &pb.Holding{Collection: relicCollection, Id: r.GetId()})
	}
}

func (g *game) Duel(seed uint64, foe, tier int, asNovice bool) bool {
	s, c := g.syllabus(), g.soloist(seed)
	choose := new(expert).choose
	if asNovice {
		choose = (&novice{rng: dice.New(seed, "bot")}).choose
	}
	var moves []move
	playOut := func(mode pb.RunMode) {
		for c.GetMode() == mode {
			moves = c.moves(moves[:0])
			c.play(choose(c, moves))
		}
	}
	if c.live() {
		c.act(func() { c.equipWith(s.Tiers[tier].Hero) })
	}
	if playOut(pb.RunMode_RUN_MODE_PICK); !c.live() {
		return false
	}
	e := g.encounters[s.Foes[foe].ID]
	c.act(func() {
		c.skipTo(e.GetAct())
		c.startFight(e, c.stream("encounter"))
	})
	playOut(pb.RunMode_RUN_MODE_COMBAT)
	return !c.dead()
}
