package gate

import (
	"connectrpc.com/connect"

	"github.com/waystone-games/waystone/internal/store"
)

// count adds a finished call to the server's pulse. Of staff, keys and previews, only the faults count.
func (g *Gate) count(c *call, o outcome) {
	switch who := c.who; {
	case o.faulty:
		g.store.CountCall(who, store.CallFailed)
	case who.Previewing(), who.Session != nil && who.Session.Staff != nil, !c.procedure.forPlayers():
	case o.sent != nil && o.sent.Code() != connect.CodeCanceled:
		g.store.CountCall(who, store.CallRefused)
	case o.sent == nil && who.PlayRPC != "" && c.procedure.acts:
		g.store.CountCall(who, store.CallActed)
	default:
		g.store.CountCall(who, store.CallAnswered)
	}
}
