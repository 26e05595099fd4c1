package engine

import (
	"slices"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// A MeasuredGame can be studied in the balance lab. Its usual bot is the expert.
type MeasuredGame interface {
	Game
	// NewNovice returns a bot that makes a beginner's mistakes. Its outcomes have the expert's metrics.
	NewNovice(*dice.Stream) Bot
	// Syllabus says what there is to measure.
	Syllabus() *Syllabus
	// Observe says what a turn's events so far mean for balance. It keeps nothing between calls,
	// so it serves for a player's turns as well as a bot's.
	Observe(t *Turn, mark func(Mark))
	// Payment returns nil unless an event moves this game's coin.
	Payment(*pb.Event) Payment
	// Decides reports whether an event may end one of its fights, or a life. A turn with no such
	// event has no mark of Beat, Fled or Died.
	Decides(*pb.Event) bool
	// Tick returns how far along the syllabus's axis a bot is, some time after it began. It never goes back.
	Tick(t *Turn, elapsed time.Duration) int
	// Gauges returns the value of each of the syllabus's.
	Gauges(*Turn) []int64
	// Endow has a character that was just adopted start with one of the syllabus's boons. A bot plays on from there.
	Endow(t *Turn, boon Ref)
	// Duel has a fresh hero of one tier fight one foe, and reports whether it won. They are places in the syllabus's lists.
	Duel(seed uint64, foe, tier int, novice bool) bool
}

// A Ref names a document in every version of a pack.
type Ref struct {
	Collection string
	// ID is made from the name of a document that has none.
	ID string
}

// A Topic is a document that the lab reports on.
type Topic struct {
	Ref
	// Place is its index in its collection.
	Place int
	// Label is for a chart, such as "Act 2 boss: The Bottle Bank". No two foes share one.
	Label string
}

// A Syllabus lists what the lab can learn of a game. It must not be changed.
type Syllabus struct {
	// Axis names what [MeasuredGame.Tick] counts, such as "Day". A tick is Pace of those.
	Axis string
	Pace int
	// Seeds, if it is set, is how many runs say enough, for a game whose runs are long.
	Seeds int
	// Gauges names the figures that show a hero's progress, such as "Level".
	Gauges []string

	// Foes are all that can be fought, from the start of the game to its end.
	Foes []Topic
	// Tiers are how well a hero may be equipped, from worst to best.
	Tiers []Tier
	// Boons are what a run can be played with and without. Their collection's noun begins the name of their metric.
	Boons []Topic
	// Sights are all that a bot could meet, the foes included, and Options all that it could choose.
	Sights, Options []Topic
}

// A Tier is a hero's equipment.
type Tier struct {
	Label string
	// Hero is the same for a preview.
	Hero *pb.PreviewHero
}

// A MarkKind is a thing that happens in play.
type MarkKind uint8

// The kinds of mark.
const (
	// Met and Chose are about a sight and an option. A fight needs no Met of its own.
	Met MarkKind = iota
	Chose
	// Beat, Fled and Died end a fight with a foe. Died may also be about a sight that is no foe, or about nothing.
	Beat
	Fled
	Died
	// Earned and Spent are about a currency.
	Earned
	Spent
)

// A Mark is one thing that happened.
type Mark struct {
	Kind MarkKind
	Ref
	// Currency and Cause are lower-case words that can be part of a metric's name, such as "coin" and "shop".
	Currency, Cause string
	// Amount is above zero for Earned and Spent, and otherwise unused.
	Amount int64
	// Source is set if the currency is the game's coin.
	Source Source
}

// A Payment is an event that moves a game's coin, whatever the game calls that.
type Payment interface {
	GetChange() int32
	GetCause() pb.Cause
	GetSourceId() string
}

// A Source is where coin came from or went to.
type Source struct {
	Cause pb.Cause
	ID    string
}

// SourceOf makes one source of all grants, and one of all reversals, whose events name their orders.
func SourceOf(p Payment) Source {
	if cause := p.GetCause(); cause == pb.Cause_CAUSE_GRANT || cause == pb.Cause_CAUSE_REVERSAL {
		return Source{Cause: cause}
	}
	return Source{p.GetCause(), p.GetSourceId()}
}

// Paid is the [Flow] of a payment, with its source.
func Paid(currency, cause string, p Payment) Mark {
	m := Flow(currency, cause, int64(p.GetChange()))
	m.Source = SourceOf(p)
	return m
}

// A Trader is a game in which the source of a purchase is an offer, and not the item itself.
type Trader interface {
	// OffersOf returns the source id of each offer that sells an item.
	OffersOf(item string) []string
}

// Measured returns the game of a system, or nil if there is none or it cannot be measured.
func (c *Content) Measured(system string) (game MeasuredGame) {
	if i := slices.Index(c.Systems, system); i >= 0 {
		game, _ = c.Games[i].(MeasuredGame)
	}
	return game
}

// Grants reports whether a game's coin is that of a bundle.
func (c *Content) Grants(game Game) bool {
	first, err := c.stockist(Good{Kind: Coin})
	return err == nil && first == game
}
