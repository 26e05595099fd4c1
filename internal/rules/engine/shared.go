package engine

import pb "github.com/waystone-games/waystone/gen/waystone/v1"

// A SharedGame is a game whose characters meet, and know each other by name.
type SharedGame interface {
	Game
	// CheckName refuses a name that a new character may not have. Names in such a world are
	// taken as they are written, case included.
	CheckName(name string) error
}

// Shared returns the content's shared game, or nil.
func (c *Content) Shared() SharedGame {
	for _, game := range c.Games {
		if shared, ok := game.(SharedGame); ok {
			return shared
		}
	}
	return nil
}

// A Notice is a line for the world's shared log, about the turn's character and its other.
type Notice struct {
	Kind pb.HeraldKind
	// Private means that only the other character may read it.
	Private bool
	Amount  int32
	Detail  string
	// Days is set on a win for the Hall of Legends: how long it took.
	Days *int32
}

// Announce adds a line to the shared log, in the commit that ends the turn.
func (t *Turn) Announce(n Notice) {
	t.Notices = append(t.Notices, n)
	t.Touch()
}
