package gate

import (
	"context"

	"connectrpc.com/connect"

	"github.com/waystone-games/waystone/internal/store"
)

// count adds a finished call to the server's pulse. Of staff, keys and previews, only the faults count.
func (g gate) count(ctx context.Context, spec connect.Spec, sent *connect.Error, faulty bool) {
	who, rule := Caller(ctx), accessOf(spec)
	switch {
	case faulty:
		g.store.CountCall(who, store.CallFailed)
	case who.Previewing(), who.Session != nil && who.Session.Staff != nil, !rule.GetPlayer() && !rule.GetAnyone():
	case sent != nil && sent.Code() != connect.CodeCanceled:
		g.store.CountCall(who, store.CallRefused)
	case sent == nil && who.PlayRPC != "" && spec.StreamType == connect.StreamTypeUnary && spec.IdempotencyLevel != connect.IdempotencyNoSideEffects:
		g.store.CountCall(who, store.CallActed)
	default:
		g.store.CountCall(who, store.CallAnswered)
	}
}
