// Package waystone is a client of a Waystone server. It is the generated client of every service,
// with what a game would otherwise write for itself: it signs in and stays signed in, gives each
// change a request id, repeats a call when that is safe, keeps the server's time and follows events.
//
// Requests and replies are the messages of package
// [github.com/waystone-games/waystone/gen/waystone/v1].
package waystone

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"connectrpc.com/connect"

	"github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

// longestRetry is far inside the 24 hours for which a server remembers a request id.
const longestRetry = time.Hour

// Options are a client's settings. With none, it can make only the calls that are open to anyone.
type Options struct {
	// Credentials sign the client in when a call needs it, and again if its token is refused.
	Credentials Credentials
	// Token is an API key, or a token that OnToken gave in an earlier run. It is tried before Credentials.
	Token string
	// OnToken hears of each new token, and of "" when there is none any more. Other calls wait for
	// it, so it must not call the client.
	OnToken func(token string)
	// Language is sent as Accept-Language, such as "de" or "pt-BR, pt".
	Language string
	// ClientVersion is the game's own, such as "1.4.2". A pack that requires a later one refuses its calls.
	ClientVersion string

	// HTTPClient makes the requests: [http.DefaultClient] if nil. It must have no timeout of its own,
	// which would cut streams short.
	HTTPClient connect.HTTPClient
	// Timeout limits one attempt at a call: 15 seconds if zero. A long poll gets a minute more.
	Timeout time.Duration
	// RetryFor is how long after its start a call may be tried again: 30 seconds if zero, and at most
	// an hour. If it is negative, nothing is.
	RetryFor time.Duration
	// StreamTimeout is the silence after which [Client.Follow] reconnects: 45 seconds if zero. The
	// server sends a heartbeat every 20.
	StreamTimeout time.Duration
}

// A Client speaks for one player or one API key, and is safe for concurrent use. Its calls fail
// with an [*Error], and never change the request that they are given.
type Client struct {
	Services

	options Options
	session *session
	clock   *clock
}

// New returns a client of the server at a URL, such as "https://games.example.com". It makes no call.
func New(serverURL string, options Options) (*Client, error) {
	serverURL = strings.TrimRight(strings.TrimSpace(serverURL), "/")
	if u, err := url.Parse(serverURL); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return nil, fmt.Errorf("waystone: %q is not a URL such as https://games.example.com", serverURL)
	}
	if options.HTTPClient == nil {
		options.HTTPClient = http.DefaultClient
	}
	options.Timeout = cmp.Or(options.Timeout, 15*time.Second)
	options.RetryFor = min(cmp.Or(options.RetryFor, 30*time.Second), longestRetry)
	options.StreamTimeout = cmp.Or(options.StreamTimeout, 45*time.Second)

	c := &Client{options: options, clock: new(clock)}
	// The session's own calls are made while it is locked, so they must not ask it for a token.
	account := waystonev1connect.NewAccountServiceClient(options.HTTPClient, serverURL, connect.WithInterceptors(caller{Client: c, internal: true}))
	c.session = newSession(account, c.clock, options)
	c.Services = newServices(options.HTTPClient, serverURL, connect.WithInterceptors(caller{Client: c}))
	return c, nil
}

// Now estimates the server's time from its replies, erring early by about one trip over the network.
// Count down from it, since a device's clock may be anything. Before any reply it is the device's.
func (c *Client) Now() time.Time { return c.clock.now() }
