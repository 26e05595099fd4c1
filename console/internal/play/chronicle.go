package play

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// chronicle tells events in order, and leaves out the rounds of fights.
func (c *catalog) chronicle(events []*pb.Event) []line {
	var lines []line
	var inFight bool
	for _, e := range events {
		switch {
		case startsFight(e), e.GetActed() != nil:
			inFight = true
		case endsFight(e):
			inFight = false
		}
		if l := c.tell(e); l.text != "" && !inFight {
			lines = append(lines, l)
		}
	}
	return lines
}

func (c *catalog) tell(e *pb.Event) line { return told(c.teller.Realm(e)) }

func (c *catalog) some(itemID string, n int32) string { return c.teller.Some(itemID, n) }
