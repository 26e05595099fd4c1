package engine

import contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"

// A Host is a game whose places offer the play of other systems, named as in [System].
type Host interface {
	Game
	// Hosts reports whether any place offers the system. Its play then starts only through Admit.
	Hosts(system string) bool
	// Admit checks that the character may start that play now, and returns the change that lets it in.
	Admit(t *Turn, system string) (func(), error)
	// Usher takes a preview's new character to a place that offers the system, and lets it in.
	Usher(t *Turn, system string)
	// Dismiss pays for the way in which the play ended, and frees the character.
	Dismiss(t *Turn, system string, ending Ending)
}

// An Ending is one way in which hosted play can end. A story's are the ids of its own, or "" if it was abandoned.
type Ending string

// The endings that a run can have.
const (
	Won       Ending = "won"
	Lost      Ending = "lost"
	Abandoned Ending = "abandoned"
)

// CalledOff pays nothing. No story's ending has an id like it.
const CalledOff Ending = "called off"

// HostOf returns the game that hosts a system, or nil.
func (c *Content) HostOf(system string) Host {
	for _, game := range c.Games {
		if host, ok := game.(Host); ok && host.Hosts(system) {
			return host
		}
	}
	return nil
}

// A ScriptedGame has conditions and effects that the scripts of other systems can use. It answers
// false to a condition that is not its own, and ignores such an effect.
type ScriptedGame interface {
	Game
	Test(*Turn, *contentv1.Condition) bool
	Apply(*Turn, *contentv1.Effect)
}

// Test puts a condition to the games that have any of their own.
func (t *Turn) Test(c *contentv1.Condition) bool {
	for _, game := range t.Content.Games {
		if scripted, ok := game.(ScriptedGame); ok && scripted.Test(t, c) {
			return true
		}
	}
	return false
}

// Apply hands them an effect.
func (t *Turn) Apply(e *contentv1.Effect) {
	for _, game := range t.Content.Games {
		if scripted, ok := game.(ScriptedGame); ok {
			scripted.Apply(t, e)
		}
	}
}
