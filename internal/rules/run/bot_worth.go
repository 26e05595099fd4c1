package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
)

// An appraiser guesses what things are worth to the deck that the bot has.
type appraiser struct {
	*game
	// hits and guards are how many of each a turn brings, in tenths.
	hits, guards int64
	// stacks is how many of each status the deck puts on an enemy in a turn, in tenths.
	stacks map[*status]int64
	// turns is how long a status would have to work.
	turns, act int64
	// depth keeps cards that make cards, and statuses that apply statuses, from going round for ever.
	depth     int
	diagnoses []diagnosis
}

func (c *climber) appraiser() *appraiser {
	a := &appraiser{game: c.game, stacks: map[*status]int64{}, turns: 5, act: int64(c.GetAct())}
	for _, copied := range c.GetDeck() {
		a.count(c.form(copied), 1)
	}
	played, cards := 10*int64(c.hero.GetEnergy())+5, int64(len(c.GetDeck()))
	a.hits, a.guards = min(a.hits*played/cards, maxAmount), min(a.guards*played/cards, maxAmount)
	for s, n := range a.stacks {
		a.stacks[s] = n * played / cards
	}
	return a
}

// count adds up what some copies of a card do, with the cards that they put in hand.
func (a *appraiser) count(c *card, copies int64) {
	a.depth++
	for i := range c.effects {
		switch e := &c.effects[i]; {
		case e.GetOp() == contentv1.Op_OP_DAMAGE:
			a.hits += copies * int64(e.times)
		case e.GetOp() == contentv1.Op_OP_BLOCK:
			a.guards += copies * int64(e.times)
		case e.GetOp() == contentv1.Op_OP_APPLY_STATUS && c.GetTarget() != contentv1.CardTarget_CARD_TARGET_SELF:
			a.stacks[e.status] += copies * int64(e.amount)
		case e.GetPile() == contentv1.Pile_PILE_HAND && a.depth == 1:
			a.count(e.card, int64(min(e.amount, a.hero.GetHandMax())))
		}
	}
	a.depth--
}

// fleeting reports whether a status removes itself when it ticks.
func (s *status) fleeting() bool {
	return slices.ContainsFunc(s.tick, func(e effect) bool { return e.GetOp() == contentv1.Op_OP_REMOVE_STATUS && e.status == s })
}

// A condition is what statuses mean for a fighter, once the hero's turn is over.
type condition struct {
	worth int64
	// bleeding is the health that it will lose as its turn starts, and shielding the block that it gains as that ends.
	bleeding, shielding int64
}

// A diagnosis is the condition that so many stacks of one status bring.
type diagnosis struct {
	id     string
	stacks int32
	onHero bool
	condition
}

// condition remembers its answers, so the appraiser's turns must not change after it.
func (a *appraiser) condition(f *statev1.RunFighter, onHero bool) (sum condition) {
	for _, held := range f.GetStatuses() {
		d := a.diagnose(held, onHero)
		sum = condition{sum.worth + d.worth, sum.bleeding + d.bleeding, sum.shielding + d.shielding}
	}
	return sum
}

func (a *appraiser) diagnose(held *statev1.Tally, onHero bool) condition {
	for i := range a.diagnoses {
		if d := &a.diagnoses[i]; d.stacks == held.GetCount() && d.onHero == onHero && d.id == held.GetId() {
			return d.condition
		}
	}
	s, stacks := a.statuses[held.GetId()], int64(held.GetCount())
	found := condition{
		bleeding:  stacks * s.ticks(contentv1.TickTime_TICK_TIME_TURN_START, contentv1.Op_OP_LOSE_HP),
		shielding: stacks * s.ticks(contentv1.TickTime_TICK_TIME_TURN_END, contentv1.Op_OP_BLOCK),
	}
	if !onHero || !s.fleeting() || s.GetTick().GetOn() != contentv1.TickTime_TICK_TIME_TURN_END {
		found.worth = a.status(s, stacks, onHero)
	}
	if len(a.diagnoses) < maxDiagnoses {
		a.diagnoses = append(a.diagnoses, diagnosis{held.GetId(), held.GetCount(), onHero, found})
	}
	return found
}

// maxDiagnoses keeps looking one up quicker than making it.
const maxDiagnoses = 32

// ticks is how much of something one stack does to its holder at a time in its turn.
func (s *status) ticks(on contentv1.TickTime, op contentv1.Op) (amount int64) {
	for i := range s.tick {
		if e := &s.tick[i]; s.GetTick().GetOn() == on && e.GetOp() == op && e.recipient() == contentv1.Recipient_RECIPIENT_SELF {
			amount += int64(e.amount) * int64(e.times)
		}
	}
	return amount
}

// status is the worth to the hero of someone having so many stacks.
func (a *appraiser) status(s *status, stacks int64, onHero bool) int64 {
	if a.depth++; a.depth > 3 {
		a.depth--
		return 0
	}
	defer func() { a.depth-- }()
	// turns is how long it lasts, and stackTurns the sum of its stacks over that time.
	turns, stackTurns := a.turns, stacks*a.turns
	if s.fleeting() {
		turns, stackTurns = 1, stacks
	} else if s.GetDecay() != contentv1.Decay_DECAY_NONE {
		turns = min(turns, stacks)
		stackTurns = turns * (2*stacks - turns + 1) / 2
	}
	dealt, suffered := (10+4*a.act)*point, (5+3*a.act)*health
	var worth int64
	if onHero {
		worth = stackTurns*(int64(s.GetDamageAdd())*a.hits*point+int64(s.GetBlockAdd())*a.guards*health*6/10)/10 +
			turns*(int64(s.GetDealtPct()-100)*dealt-int64(s.GetTakenPct()-100)*suffered+int64(s.GetBlockPct()-100)*suffered/2)/100
	} else {
		worth = -stackTurns*int64(s.GetDamageAdd())*health*2/3 + turns*(int64(s.GetTakenPct()-100)*dealt-int64(s.GetDealtPct()-100)*suffered/2)/100
	}
	for i := range s.tick {
		e := &s.tick[i]
		whom := e.recipient()
		onHolder := whom == contentv1.Recipient_RECIPIENT_TARGET || whom == contentv1.Recipient_RECIPIENT_SELF
		toHero := whom == contentv1.Recipient_RECIPIENT_HERO || (onHolder && onHero)
		switch {
		case e.GetOp() == contentv1.Op_OP_APPLY_STATUS:
			worth += a.mounting(e.status, min(stacks*int64(e.amount), maxStacks), turns, toHero)
		case e.status != s:
			worth += stackTurns * a.upon(e, toHero) * 9 / 10
		}
	}
	return min(max(worth, -1e9), 1e9)
}

// mounting is the worth of gaining so many stacks each turn, as they pile up.
func (a *appraiser) mounting(s *status, gain, turns int64, onHero bool) (worth int64) {
	brief := *a
	brief.turns = 1
	var held int64
	for range turns {
		held = min(held+gain, maxStacks)
		worth += brief.status(s, held, onHero)
		if s.fleeting() {
			held = 0
		} else if s.GetDecay() != contentv1.Decay_DECAY_NONE {
			held--
		}
	}
	return worth
}

// effect is the worth of one of a card, a relic or an event. A card aimed at its player says so.
func (a *appraiser) effect(e *effect, aimedAtHero bool) int64 {
	whom := e.recipient()
	return a.upon(e, whom == contentv1.Recipient_RECIPIENT_SELF || whom == contentv1.Recipient_RECIPIENT_HERO || (whom == contentv1.Recipient_RECIPIENT_TARGET && aimedAtHero))
}

func (a *appraiser) upon(e *effect, onHero bool) int64 {
	n, times := int64(e.amount), int64(e.times)
	either := func(hero, enemy int64) int64 {
		if onHero {
			return hero * times
		}
		return enemy * times
	}
	switch e.GetOp() {
	case contentv1.Op_OP_DAMAGE:
		return either(-n*health/2, n*point)
	case contentv1.Op_OP_BLOCK:
		return either(n*health/2, -n*point)
	case contentv1.Op_OP_APPLY_STATUS:
		if onHero || e.status.GetDecay() != contentv1.Decay_DECAY_TICK {
			return a.status(e.status, n, onHero)
		}
		// Stacks that are spent one at a time go further on top of those that the deck lays anyway.
		laid := min(a.stacks[e.status]/10, maxStacks)
		return (a.status(e.status, laid+n, false) - a.status(e.status, laid, false)) * 3 / 4
	case contentv1.Op_OP_REMOVE_STATUS:
		return -a.status(e.status, 1, onHero) / 2
	case contentv1.Op_OP_HEAL:
		return either(n*health*2/3, -n*point)
	case contentv1.Op_OP_LOSE_HP:
		return either(-n*health*2/3, n*point)
	case contentv1.Op_OP_GAIN_MAX_HP:
		return either(n*health*3/2, -n*point)
	case contentv1.Op_OP_DRAW:
		return n * 3 * point
	case contentv1.Op_OP_GAIN_ENERGY:
		return n * 6 * point
	case contentv1.Op_OP_DISCARD_RANDOM:
		return -n * 2 * point
	case contentv1.Op_OP_CREATE_CARD:
		if made := a.made(e.card); made < 0 || e.GetPile() == contentv1.Pile_PILE_HAND {
			return n * made
		}
		return n * (a.made(e.card) - 3*point) // It takes the place of another draw.
	case contentv1.Op_OP_GAIN_GOLD:
		return n * 3
	case contentv1.Op_OP_LOSE_GOLD:
		return -n * 3
	case contentv1.Op_OP_ADD_CARD:
		if e.card == nil {
			return n * 5 * point
		}
		return n * 5 * a.made(e.card)
	case contentv1.Op_OP_UPGRADE_RANDOM:
		return n * 15 * point
	case contentv1.Op_OP_REMOVE_CARD, contentv1.Op_OP_UPGRADE_CARD:
		return 20 * point
	case contentv1.Op_OP_GAIN_RELIC:
		return 45 * point
	default:
		return -5 * point
	}
}

// made is the worth of a card that an effect adds.
func (a *appraiser) made(c *card) int64 {
	if a.depth++; a.depth > 2 {
		a.depth--
		return 0
	}
	defer func() { a.depth-- }()
	return a.card(c)
}

// card is what playing one gains, less what its energy would gain otherwise.
func (a *appraiser) card(c *card) (worth int64) {
	if c.has(contentv1.Keyword_KEYWORD_UNPLAYABLE) {
		return -6 * point
	}
	for i := range c.effects {
		gain := a.effect(&c.effects[i], c.GetTarget() == contentv1.CardTarget_CARD_TARGET_SELF)
		if whom := c.effects[i].recipient(); whom == contentv1.Recipient_RECIPIENT_ALL_ENEMIES ||
			(whom == contentv1.Recipient_RECIPIENT_TARGET && c.GetTarget() == contentv1.CardTarget_CARD_TARGET_ALL_ENEMIES) {
			gain = gain * 3 / 2
		}
		worth += gain
	}
	if c.GetType() == contentv1.CardType_CARD_TYPE_POWER {
		worth = worth * 3 / 4 // It is seldom drawn on the first turn.
	}
	return min(max(worth-6*point*int64(c.cost), -1e9), 1e9)
}

// relic is what one brings in a few fights.
func (a *appraiser) relic(r *relic) (worth int64) {
	for _, t := range r.triggers {
		times := [...]int64{
			contentv1.Occasion_OCCASION_PICKUP: 1, contentv1.Occasion_OCCASION_COMBAT_START: 5, contentv1.Occasion_OCCASION_TURN_START: 20,
			contentv1.Occasion_OCCASION_TURN_END: 20, contentv1.Occasion_OCCASION_CARD_PLAYED: 60, contentv1.Occasion_OCCASION_ENEMY_KILLED: 5,
			contentv1.Occasion_OCCASION_COMBAT_WON: 5, contentv1.Occasion_OCCASION_REST: 2,
		}[t.GetOn()]
		if t.GetTurn() > 0 {
			times = min(times, 5)
		}
		if t.GetCardType() != 0 {
			times /= 3
		}
		worth += a.effects(t.effects) * times / int64(t.GetEvery())
	}
	return worth
}

func (a *appraiser) effects(effects []effect) (worth int64) {
	for i := range effects {
		worth += a.effect(&effects[i], false)
	}
	return worth
}
