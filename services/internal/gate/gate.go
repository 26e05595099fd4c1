// Package gate is what every call passes through: rate limits, sign-in and access, validation,
// the mapping of errors, and the log.
package gate

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
)

// maxUserAgent is how many characters of one a session keeps.
const maxUserAgent = 200

type gate struct {
	store   *store.Store
	log     *slog.Logger
	limiter *limiter
}

// New returns the options that guard a service. A caller is checked before the request is read.
func New(s *store.Store, log *slog.Logger, limits Limits) connect.HandlerOption {
	g := gate{s, log, newLimiter(limits)}
	return connect.WithHandlerOptions(connect.WithRequestGate(g.admit), connect.WithInterceptors(g))
}

type callerKey struct{}

// Caller returns who is making a call. They have passed the RPC's access rule.
func Caller(ctx context.Context) store.Caller {
	who, _ := ctx.Value(callerKey{}).(store.Caller)
	return who
}

// Token returns what a call was sent with. It must reach nobody but the caller.
func Token(ctx context.Context) string {
	call, _ := connect.CallInfoForHandlerContext(ctx)
	return bearer(call.RequestHeader())
}

func (g gate) admit(ctx context.Context, spec connect.Spec, peer connect.Peer, header http.Header) (context.Context, error) {
	start, now, rule, address := time.Now(), g.store.Now(), accessOf(spec), g.limiter.addressOf(peer.Addr, header)
	if err := g.limiter.admitAddress(address, rule, now); err != nil {
		return nil, g.finish(ctx, spec, start, err)
	}
	who, err := g.identify(ctx, rule, header)
	if err == nil {
		err = g.limiter.admitAccount(who.Session, now)
	}
	if err != nil {
		return nil, g.finish(ctx, spec, start, err)
	}
	if who.Session == nil || who.Session.Staff == nil {
		who.PlayRPC, who.ClientVersion = PlayRPCs()[spec.Procedure], header.Get(ClientVersionHeader)
	}
	if rule.GetSignInLimit() {
		who.Address, who.UserAgent = address, fmt.Sprintf("%.*s", maxUserAgent, strings.ToValidUTF8(header.Get("User-Agent"), ""))
	}
	return context.WithValue(ctx, callerKey{}, who), nil
}

func (g gate) WrapUnary(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, req connect.AnyRequest) (reply connect.AnyResponse, err error) {
		start := time.Now()
		defer func() { err = g.finish(ctx, req.Spec(), start, orPanic(err, recover())) }()
		message, _ := req.Any().(proto.Message)
		if err := validate(message); err != nil {
			return nil, err
		}
		return next(ctx, req)
	}
}

func orPanic(err error, recovered any) error {
	if recovered != nil {
		return fmt.Errorf("panic: %v\n%s", recovered, debug.Stack())
	}
	return err
}

// finish logs a call, and returns its error as the client may see it.
func (g gate) finish(ctx context.Context, spec connect.Spec, start time.Time, err error) error {
	level := slog.LevelDebug
	var sent *connect.Error
	var outcome []slog.Attr
	if err != nil {
		refusal := refusalOf(ctx, err)
		sent = onTheWire(refusal, err)
		outcome = []slog.Attr{slog.String("reason", nameOf(refusal.Reason)), slog.Any("error", err)}
		if sent.Code() == connect.CodeInternal || refusal.Reason == pb.Reason_REASON_UNAVAILABLE {
			level = slog.LevelError
		}
	}
	g.count(ctx, spec, sent, level == slog.LevelError)
	if g.log.Enabled(ctx, level) {
		attrs := []slog.Attr{slog.String("procedure", spec.Procedure), slog.Duration("duration", time.Since(start)), callerAttr(Caller(ctx).Session)}
		g.log.LogAttrs(ctx, level, "call", append(attrs, outcome...)...)
	}
	if sent == nil {
		return nil
	}
	return sent
}

func callerAttr(session *store.Session) slog.Attr {
	switch {
	case session == nil:
		return slog.Attr{}
	case session.Staff != nil:
		return slog.String("staff", session.Staff.ID.String())
	}
	return slog.String("account", session.Account.String())
}
