package waystone

import (
	"context"
	"crypto/rand"
	"net/http"
	"reflect"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

// A caller is the interceptor of every call.
type caller struct {
	*Client
	// internal marks the session's own calls.
	internal bool
}

func (c caller) WrapUnary(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, req connect.AnyRequest) (connect.AnyResponse, error) {
		chosenID := giveRequestID(req)
		start := time.Now()
		reply, err := c.signed(ctx, req, next)
		if err != nil {
			return nil, explain(err)
		}
		// An id that the caller chose may bring back the reply, and the time, of hours ago.
		if at := serverTime(reply.Any()); at != nil && !chosenID {
			c.clock.learn(at.AsTime(), start, time.Now())
		}
		return reply, nil
	}
}

// signed makes a call with a token, and once more if that is refused and another can be had.
func (c caller) signed(ctx context.Context, req connect.AnyRequest, next connect.UnaryFunc) (connect.AnyResponse, error) {
	if c.internal || openToAnyone(req.Spec()) {
		c.sign(req.Header(), c.session.current())
		return c.retried(ctx, req, next)
	}
	if req.Spec().Procedure == waystonev1connect.AccountServiceDeleteAccountProcedure {
		return c.last(ctx, req, next)
	}
	for again := false; ; again = true {
		token, err := c.session.ensure(ctx)
		if err != nil {
			return nil, err
		}
		c.sign(req.Header(), token)
		reply, err := c.retried(ctx, req, next)
		if ReasonOf(err) != pb.Reason_REASON_NOT_SIGNED_IN || again || !c.session.reject(ctx, token) {
			return reply, err
		}
	}
}

// last makes the call that deletes the account. Others wait until the credentials are forgotten, since to
// sign in with them would make the account anew.
func (c caller) last(ctx context.Context, req connect.AnyRequest, next connect.UnaryFunc) (reply connect.AnyResponse, err error) {
	if _, err := c.session.ensure(ctx); err != nil {
		return nil, err
	}
	err = c.session.locked(ctx, func() error {
		c.sign(req.Header(), c.session.current())
		if reply, err = c.retried(ctx, req, next); err == nil || ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN {
			c.session.forget()
		}
		return err
	})
	return reply, err
}

func (c caller) sign(header http.Header, token string) {
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	if c.options.ClientVersion != "" {
		header.Set("Waystone-Client-Version", c.options.ClientVersion)
	}
	if c.options.Language != "" && header.Get("Accept-Language") == "" {
		header.Set("Accept-Language", c.options.Language)
	}
}

func (c caller) WrapStreamingClient(next connect.StreamingClientFunc) connect.StreamingClientFunc {
	return func(ctx context.Context, spec connect.Spec) connect.StreamingClientConn {
		token, _ := c.session.ensure(ctx) // With none, the server's refusal ends the stream.
		conn := next(ctx, spec)
		c.sign(conn.RequestHeader(), token)
		return conn
	}
}

func (caller) WrapStreamingHandler(next connect.StreamingHandlerFunc) connect.StreamingHandlerFunc {
	return next
}

// giveRequestID fills in a request's id, if it takes one. It reports whether one was there already.
func giveRequestID(req connect.AnyRequest) (chosen bool) {
	field := fieldOf(req.Spec(), "request_id")
	if field == nil {
		return false
	}
	given := req.Any().(proto.Message).ProtoReflect()
	if given.Has(field) {
		return true
	}
	// The id goes on a copy, or a request that is sent twice on purpose would act once.
	copied := given.New().Interface()
	proto.Merge(copied, given.Interface())
	copied.ProtoReflect().Set(field, protoreflect.ValueOfString(rand.Text()))
	reflect.ValueOf(req).Elem().FieldByName("Msg").Set(reflect.ValueOf(copied))
	return false
}

func fieldOf(spec connect.Spec, name protoreflect.Name) protoreflect.FieldDescriptor {
	return spec.Schema.(protoreflect.MethodDescriptor).Input().Fields().ByName(name)
}

func openToAnyone(spec connect.Spec) bool {
	return proto.GetExtension(spec.Schema.(protoreflect.MethodDescriptor).Options(), pb.E_Access).(*pb.Access).GetAnyone()
}
