package web

import (
	"context"
	"net/http"
)

// A visit is what a page's context knows of the request for it.
type visit struct {
	token    string
	language string
	address  string
	header   http.Header
	static   *Static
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

// Language returns the Accept-Language that a [Site]'s calls send in this context.
func Language(ctx context.Context) string { return visitOf(ctx).language }

// StaticURL returns the address of a file of console/static, such as "tokens.css".
// The context must come from a request that passed [Site.Guard].
func StaticURL(ctx context.Context, name string) string { return visitOf(ctx).static.URL(name) }
