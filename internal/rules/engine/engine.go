// Package engine is the contract between the game systems and everything that drives them: the
// server, the loader's checks, bots and replay.
//
// A system does no I/O and reads no clock. Time, chance and content arrive in a [Turn], so the
// same turn always has the same result.
package engine

import (
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// An Action is the request message of the RPC that asks for it. The rules ignore its character
// and request ids.
type Action = proto.Message

// ErrForeign is a game's answer to an action of some other system.
var ErrForeign = errors.New("the action belongs to another system")

// A System is one kind of game.
type System struct {
	// Name is also that of its folder in a pack.
	Name string
	// Compile returns nil if the pack does not use the system. It must not panic on a flawed pack,
	// whose documents may be missing and whose references may dangle: such a game is only ever checked.
	// The part is a [Game] if the server plays it.
	Compile func(*contentv1.Pack) Part
	Checks  *Checks
	// Rename replaces every id in a character's state, whether or not the pack still uses the system.
	// It may pass over those of pinned play, which then does not fit. It and Holdings are nil if the system keeps no state.
	Rename func(*statev1.Character, Renamer)
	// Holdings names each document that a character holds or stands on. What it only remembers does not count.
	Holdings func(c *statev1.Character, hold func(collection, id string))
	// Dress adds to a preview's own copy of a pack what a [StagedGame] needs to show one of its
	// documents, such as a fight for a monster. It removes and reorders nothing, and may be nil.
	Dress func(pack *contentv1.Pack, document proto.Message)
	// Forget puts [Stranger] for the other character's name in one message from the record of an action
	// that took two, and drops any words to them. It is nil if no action does.
	Forget func(proto.Message)
}

// Stranger stands for the name of a character that was deleted.
const Stranger = "a stranger"

// A Renamer returns the id that a document of a collection goes by now.
type Renamer func(collection, id string) string

// A Part is one system compiled for one release. It is immutable.
type Part interface {
	// Check finds the faults that the schema cannot express. It runs before publishing only.
	Check(Inspector)
	// Summary and Figures describe a sound part to its author, briefly and with worked numbers.
	Summary() []Fact
	Figures() []Table
}

// A Game is a part that the server plays. It is shared by every character.
type Game interface {
	Part

	// Adopt fits a character to this game: one that is new, or that comes from another release.
	// What the character holds of unknown content must lie dormant, not be dropped.
	Adopt(*Turn)
	// Pinned reports whether the character is in the midst of something that must finish on the
	// release that it began with.
	Pinned(*statev1.Character) bool
	// Settle applies what time has made due, and calls [Turn.Touch] if that must be kept.
	Settle(*Turn)
	// Due returns when Settle will next have something to tell the player, if ever. The turn is
	// settled, and the time must be later than its own.
	Due(*Turn) (time.Time, bool)
	// Step takes an action. It checks first and then changes the state in place, so that a
	// refusal leaves nothing behind but what was settled.
	Step(*Turn, Action) error

	// Legal lists the actions that Step would take now, one spelling of each.
	Legal(*Turn) []Action
	// View fills in this system's part of what the player may see.
	View(*Turn, *pb.Character)
	// NewBot returns a player for one character.
	NewBot(*dice.Stream) Bot
}

// A RandomGame also has a bot that makes legal moves at random, as a floor to measure others by.
type RandomGame interface {
	Game
	NewRandomBot(*dice.Stream) Bot
}

// A Bot plays as a sensible player would.
type Bot interface {
	// Next returns an action for a settled turn, or nil and how long to wait first. Nil and no
	// wait mean that nothing is left to do. The turn's events are those since the last call.
	Next(*Turn) (Action, time.Duration)
	// Outcome says how the run has gone, up to the last call of Next.
	Outcome(*Turn) Outcome
}

// An Outcome is how one run of a bot went.
type Outcome struct {
	// Metrics are in the same order for every run of a system, and the first is "win": 0 or 1.
	Metrics []Metric
	// Obstacle says why the bot did not win. It is the same for runs that met the same thing.
	Obstacle string
}

// A Metric is one figure of a run.
type Metric struct {
	Name  string
	Value int64
	// Missing means that the run has no such figure, like the day of a win that never came.
	Missing bool
}

// Win returns the metric that every system has.
func Win(won bool) Metric {
	if won {
		return Metric{Name: "win", Value: 1}
	}
	return Metric{Name: "win"}
}

// Content is a release as the rules see it: a part for each system that its pack uses.
type Content struct {
	// Parts has them all, and Games those that the server plays. Both are in the order of the systems.
	Parts []Part
	Games []Game
	// Uses names each of the parts, and Systems each of the games.
	Uses, Systems []string
	// language is what the pack's plain strings are written in.
	language string
}

// Compile builds a pack's content for the given systems.
func Compile(pack *contentv1.Pack, systems []System) *Content {
	content := &Content{language: normalTag(pack.GetManifest().GetLanguage())}
	for _, system := range systems {
		part := system.Compile(pack)
		if part != nil {
			content.Parts, content.Uses = append(content.Parts, part), append(content.Uses, system.Name)
		}
		if game, played := part.(Game); played {
			content.Games, content.Systems = append(content.Games, game), append(content.Systems, system.Name)
		}
	}
	return content
}
