package engine

import (
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A PinningGame has play that must finish on the release that it began with, unless staff say otherwise.
type PinningGame interface {
	Game
	// Fits reports whether the play of a pinned character could go on in the same system's game in
	// other content. The state has that content's ids.
	Fits(c *statev1.Character, next *Content) bool
	// CallOff ends a pinned character's play, with no reward and no penalty.
	CallOff(*Turn, pb.CallOffCause)
}

// A Refuge is a game with a place where a character is never stuck.
type Refuge interface {
	Game
	// Shelter puts a character there that is not pinned.
	Shelter(*Turn)
}

// CallOff ends the pinned play of each game for which keep is false.
func (t *Turn) CallOff(cause pb.CallOffCause, keep func(PinningGame) bool) {
	for _, game := range t.Content.Games {
		if pinning, ok := game.(PinningGame); ok && game.Pinned(t.State) && !keep(pinning) {
			pinning.CallOff(t, cause)
		}
	}
}

// EmitCalledOff comes before a system's own events of play that it calls off.
func (t *Turn) EmitCalledOff(system string, cause pb.CallOffCause) {
	t.Emit(&pb.Event{Kind: &pb.Event_CalledOff{CalledOff: &pb.CalledOff{System: system, Cause: cause}}})
}

func (t *Turn) rescue() {
	t.CallOff(pb.CallOffCause_CALL_OFF_CAUSE_STAFF, func(PinningGame) bool { return false })
	for _, game := range t.Content.Games {
		if refuge, ok := game.(Refuge); ok {
			refuge.Shelter(t)
		}
	}
	t.Touch()
}
