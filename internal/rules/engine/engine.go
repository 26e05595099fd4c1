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

// A System compiles its part of a pack, or returns nil if the pack does not use it. It must not
// panic on a flawed pack, whose references may dangle: such a game is only ever checked.
type System func(*contentv1.Pack) Game

// A Game is one system compiled for one release. It is immutable, and shared by every character.
type Game interface {
	// Check finds the faults that the schema cannot express. It runs before publishing only.
	Check() []Finding

	// Adopt fits a character to this game: one that is new, or that comes from another release.
	// What the character holds of unknown content must lie dormant, not be dropped.
	Adopt(*Turn)
	// Pinned reports whether the character is in the midst of something that must finish on the
	// release that it began with.
	Pinned(*statev1.Character) bool
	// Settle applies what time has made due, and calls [Turn.Touch] if that must be kept.
	Settle(*Turn)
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

// A Bot plays as a sensible player would.
type Bot interface {
	// Next returns an action for a settled turn, or nil and how long to wait first. Nil and no
	// wait mean that nothing is left to do.
	Next(*Turn) (Action, time.Duration)
}

// A Finding is a fault that a game found in its content.
type Finding struct {
	// Document is the message at fault, as the system was given it.
	Document proto.Message
	// Path leads to the value, by Protobuf field names and list indexes: "phases/1/hp_share".
	Path    string
	Warning bool
	// Code is stable, Message says what is wrong, and Help how to fix it.
	Code, Message, Help string
}

// Content is a release as the rules see it: a game for each system that its pack uses.
type Content struct {
	Games []Game
	// language is what the pack's plain strings are written in.
	language string
}

// Compile builds a pack's content for the given systems.
func Compile(pack *contentv1.Pack, systems []System) *Content {
	content := &Content{language: normalTag(pack.GetManifest().GetLanguage())}
	for _, system := range systems {
		if game := system(pack); game != nil {
			content.Games = append(content.Games, game)
		}
	}
	return content
}
