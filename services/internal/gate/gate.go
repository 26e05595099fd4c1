// Package gate is what every call passes through: limits on rate, load, time and size, sign-in and
// access, validation, the mapping of errors, and the log, metrics and traces.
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
	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
)

// maxUserAgent is how many characters of one a session keeps.
const maxUserAgent = 200

// Options configures a Gate. Metrics and Traces may be nil.
type Options struct {
	Log    *slog.Logger
	Limits Limits
	// MaxBytes gives the size of the largest request that a procedure takes.
	MaxBytes func(procedure string) int
	Metrics  prometheus.Registerer
	Traces   trace.TracerProvider
}

// A Gate guards services. Each needs both [Gate.HandlerOption] and [Gate.Wrap].
type Gate struct {
	store          *store.Store
	options        Options
	limiter        *limiter
	calls, streams slots
	shares         *shares
	// procedures is complete once the handlers have been made.
	procedures map[string]*procedure
	metrics    *metrics
	tracer     trace.Tracer
}

// New returns a gate.
func New(s *store.Store, o Options) *Gate {
	g := &Gate{store: s, options: o, limiter: newLimiter(o.Limits), shares: newShares(o.Limits.MaxCalls), procedures: map[string]*procedure{}}
	g.calls.limit, g.streams.limit = int64(o.Limits.MaxCalls), int64(o.Limits.MaxStreams)
	if o.Metrics != nil {
		g.metrics = newMetrics(o.Metrics, g)
	}
	if o.Traces != nil {
		g.tracer = o.Traces.Tracer("github.com/waystone-games/waystone")
	}
	return g
}

// HandlerOption has a caller checked before the request is read, and the request before it is handled.
func (g *Gate) HandlerOption() connect.HandlerOption {
	return connect.WithConditionalHandlerOptions(func(spec connect.Spec) []connect.HandlerOption {
		p := g.describe(spec)
		g.procedures[spec.Procedure] = p
		return []connect.HandlerOption{connect.WithReadMaxBytes(p.maxBytes), connect.WithRequestGate(g.admit), connect.WithInterceptors(g)}
	})
}

// Wrap goes around a handler that was made with [Gate.HandlerOption].
func (g *Gate) Wrap(service http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{Context: r.Context(), response: response{ResponseWriter: w}}
		service.ServeHTTP(&c.response, r.WithContext(c))
		if c.response.held {
			c.response.replace(r, g.finish(c, c, unreadable(c.procedure, c.response.heldError())))
		}
	})
}

// A call is one request's context.
type call struct {
	context.Context
	procedure *procedure
	who       store.Caller
	start     time.Time
	span      trace.Span
	response  response
	encoded   store.Encoded
	// identifying and handling are its two spells of work. Between them it waits for the client.
	identifying, handling deadline
}

type callKey struct{}

func (c *call) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func callOf(ctx context.Context) *call {
	c, _ := ctx.Value(callKey{}).(*call)
	return c
}

// Caller returns who is making a call. They have passed the RPC's access rule.
func Caller(ctx context.Context) store.Caller {
	if c := callOf(ctx); c != nil {
		return c.who
	}
	return store.Caller{}
}

// Token returns what a call was sent with. It must reach nobody but the caller.
func Token(ctx context.Context) string {
	call, _ := connect.CallInfoForHandlerContext(ctx)
	return bearer(call.RequestHeader())
}

func (g *Gate) admit(ctx context.Context, spec connect.Spec, peer connect.Peer, header http.Header) (context.Context, error) {
	c := callOf(ctx)
	c.procedure, c.start = g.procedures[spec.Procedure], time.Now()
	if g.tracer != nil {
		c.span = g.startSpan(ctx, c.procedure, header)
	}
	timed := c.identifying.begin(ctx, c.start, g.options.Limits.CallTimeout)
	defer c.identifying.end()
	if err := g.check(timed, c, peer, header); err != nil {
		return nil, g.finish(timed, c, err)
	}
	c.response.held = true
	return ctx, nil
}

func (g *Gate) check(ctx context.Context, c *call, peer connect.Peer, header http.Header) (err error) {
	now, rule, address := g.store.Now(), c.procedure.rule, g.limiter.addressOf(peer.Addr, header)
	if err := g.limiter.admitAddress(address, rule, now); err != nil {
		return err
	}
	if !g.calls.take() {
		return errOverloaded
	}
	defer g.calls.free()
	who, err := g.identify(ctx, rule, header)
	if err != nil {
		return err
	}
	if err := g.limiter.admitAccount(who.Session, now); err != nil {
		return err
	}
	if who.Session == nil || who.Session.Staff == nil {
		who.PlayRPC, who.ClientVersion = c.procedure.playRPC, header.Get(ClientVersionHeader)
	}
	if rule.GetSignInLimit() {
		who.Address, who.UserAgent = address, fmt.Sprintf("%.*s", maxUserAgent, strings.ToValidUTF8(header.Get("User-Agent"), ""))
	}
	who.Journaled = &c.encoded
	c.who = who
	return nil
}

// WrapUnary makes a Gate a [connect.Interceptor].
func (g *Gate) WrapUnary(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, req connect.AnyRequest) (reply connect.AnyResponse, err error) {
		c := callOf(ctx)
		c.response.held = false
		if session := c.who.Session; session != nil && session.Staff == nil && !c.procedure.lasts {
			if !g.shares.take(session.Account) {
				return nil, g.finish(ctx, c, errOverShare)
			}
			defer g.shares.free(session.Account)
		}
		if !c.procedure.slots.take() {
			return nil, g.finish(ctx, c, errOverloaded)
		}
		defer c.procedure.slots.free()
		ctx = c.handling.begin(ctx, time.Now(), c.procedure.timeout)
		defer c.handling.end()
		defer func() { err = g.finish(ctx, c, orPanic(err, recover())) }()
		message, _ := req.Any().(proto.Message)
		if err := validate(message); err != nil {
			return nil, err
		}
		if reply, err = next(ctx, req); err != nil {
			return nil, err
		}
		return c.asEncoded(req, reply), nil
	}
}

func orPanic(err error, recovered any) error {
	if recovered != nil {
		return fmt.Errorf("panic: %v\n%s", recovered, debug.Stack())
	}
	return err
}

// finish records a call, and returns its error as the client may see it.
func (g *Gate) finish(ctx context.Context, c *call, err error) error {
	var o outcome
	if err != nil {
		refusal := refusalOf(ctx, err)
		o.sent, o.reason = onTheWire(refusal, err), nameOf(refusal.Reason)
		o.faulty = o.sent.Code() == connect.CodeInternal || refusal.Reason == pb.Reason_REASON_UNAVAILABLE || c.identifying.passed() || c.handling.passed()
	}
	g.count(c, o)
	if g.metrics != nil {
		g.metrics.observe(c, o)
	}
	if c.span != nil {
		endSpan(c, o)
	}
	g.logCall(ctx, c, o, err)
	if o.sent == nil {
		return nil
	}
	return o.sent
}

// An outcome is how a call ended. The zero outcome is success.
type outcome struct {
	sent   *connect.Error
	reason string
	// faulty means that the server is to blame.
	faulty bool
}

func (o outcome) code() string {
	if o.sent == nil {
		return "ok"
	}
	return o.sent.Code().String()
}
