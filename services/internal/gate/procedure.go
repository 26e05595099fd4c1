package gate

import (
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	// longestPoll is the most that a request may ask to wait.
	longestPoll = time.Minute
	// staffPatience is how many times longer a call may take if it is not for players. Some check a whole pack.
	staffPatience = 10
)

// A procedure is what the gate knows of an RPC, worked out once.
type procedure struct {
	name string
	// rule is nil for an RPC that lets nobody in.
	rule    *pb.Access
	playRPC string
	// acts means that it is unary and may change something. lasts means that it is a stream or a long poll.
	acts, lasts bool
	maxBytes    int
	// timeout is for a unary call. A stream keeps its own time.
	timeout time.Duration
	slots   *slots
	series  func() series
}

func (g *Gate) describe(spec connect.Spec) *procedure {
	p := &procedure{
		name:     spec.Procedure,
		playRPC:  PlayRPCs()[spec.Procedure],
		acts:     spec.StreamType == connect.StreamTypeUnary && spec.IdempotencyLevel != connect.IdempotencyNoSideEffects,
		lasts:    spec.StreamType != connect.StreamTypeUnary,
		maxBytes: g.options.MaxBytes(spec.Procedure),
		timeout:  g.options.Limits.CallTimeout,
		slots:    &g.calls,
	}
	if method, ok := spec.Schema.(protoreflect.MethodDescriptor); ok {
		p.rule = ruleOf(method)
		wait := method.Input().Fields().ByName("wait")
		p.lasts = p.lasts || wait != nil && wait.Message() != nil
	}
	if !p.forPlayers() && !p.rule.GetSignedIn() {
		p.timeout *= staffPatience
	}
	if p.lasts {
		p.slots = &g.streams
		if p.timeout > 0 {
			p.timeout += longestPoll
		}
	}
	if g.metrics != nil {
		p.series = g.metrics.seriesOf(p)
	}
	return p
}

func (p *procedure) forPlayers() bool { return p.rule.GetPlayer() || p.rule.GetAnyone() }
