package web

import (
	"context"
	"math"
	"net/http"
)

// A visit is what a page's context knows of the request for it.
type visit struct {
	token    string
	language string
	address  string
	header   http.Header
	static   *Static
	// replayVersion is 0 unless staff look at a character.
	replayVersion int64
}

type visitKey struct{}

func visitOf(ctx context.Context) visit {
	v, _ := ctx.Value(visitKey{}).(visit)
	return v
}

func (v visit) in(ctx context.Context) context.Context { return context.WithValue(ctx, visitKey{}, v) }

// WithToken returns a context in which a [Site]'s calls are signed in with token.
func WithToken(ctx context.Context, token string) context.Context {
	v := visitOf(ctx)
	v.token = token
	return v.in(ctx)
}

// Present is the replay version of a character as it is now.
const Present = math.MaxInt64

// WithReplayVersion returns a context in which a [Site]'s reads show a character as it was at a version.
func WithReplayVersion(ctx context.Context, version int64) context.Context {
	v := visitOf(ctx)
	v.replayVersion = version
	return v.in(ctx)
}

// Replaying reports whether a page shows staff a character, and so must stand still.
func Replaying(ctx context.Context) bool { return visitOf(ctx).replayVersion > 0 }

// Language returns the Accept-Language that a [Site]'s calls send in this context.
func Language(ctx context.Context) string { return visitOf(ctx).language }

// StaticURL returns the address of a file of console/static, such as "tokens.css".
// The context must come from a request that passed [Site.Guard].
func StaticURL(ctx context.Context, name string) string { return visitOf(ctx).static.URL(name) }
