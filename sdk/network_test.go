// Package sdk_test plays both SDKs against a real server, through a network that misbehaves.
package sdk_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/waystone-games/waystone/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// A fault is what the network does to one request.
type fault string

const (
	none        fault = "none"
	dropRequest fault = "drop-request"
	dropReply   fault = "drop-reply"
	// cut ends a reply within a message, and stall stops sending it.
	cut        fault = "cut"
	stall      fault = "stall"
	badGateway fault = "bad-gateway"
	// rateLimit refuses as the server would, with a delay of rateLimitDelay.
	rateLimit fault = "rate-limit"

	rateLimitDelay = 300 * time.Millisecond
)

// A network is a proxy in front of a server. It also moves the server's clock for a game that would
// wait: past each journey, through a rest before each hunt, and through the delay of a rate limit.
//
// A script can steer it with /script?rpc=NAME&faults=A,B and /advance?by=1h, which also prunes, and ask /seen?rpc=NAME.
type network struct {
	URL string
	app *apptest.App

	mu       sync.Mutex
	scripts  map[string][]fault
	seen     map[string]int
	suffered map[fault]int
	seed     uint64
	hunting  bool
}

func newNetwork(t *testing.T, options ...apptest.Option) *network {
	n := &network{app: apptest.New(t, options...), scripts: map[string][]fault{}, seen: map[string]int{}, suffered: map[fault]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/", n.relay)
	mux.HandleFunc("/script", func(_ http.ResponseWriter, r *http.Request) {
		for name := range strings.SplitSeq(r.FormValue("faults"), ",") {
			n.script(r.FormValue("rpc"), fault(name))
		}
	})
	mux.HandleFunc("/advance", func(_ http.ResponseWriter, r *http.Request) {
		n.advance(t, apptest.Must(time.ParseDuration(r.FormValue("by")))(t))
	})
	mux.HandleFunc("/seen", func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, n.count(r.FormValue("rpc"))) })
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	n.URL = server.URL
	return n
}

func (n *network) advance(t *testing.T, d time.Duration) {
	n.app.Clock.Advance(d)
	if err := n.app.Store.Prune(t.Context(), 0); err != nil {
		t.Error(err)
	}
}

// script sets what happens to the next calls of an RPC.
func (n *network) script(rpc string, faults ...fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.scripts[rpc] = append(n.scripts[rpc], faults...)
}

// spoil makes the network lose a third of all calls and every stream, at random.
func (n *network) spoil(seed uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.seed = seed
}

// count returns how many requests an RPC has had.
func (n *network) count(rpc string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.seen[rpc]
}

func (n *network) faults() map[fault]int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.suffered)
}

// decide returns a request's fault, and how many messages of a stream get through before it.
func (n *network) decide(rpc string) (f fault, messages int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	defer func() { n.suffered[f]++ }()
	n.seen[rpc]++
	if rpc == "StartHunt" && !n.hunting {
		n.app.Clock.Advance(10 * time.Minute)
	}
	n.hunting = rpc == "StartHunt" || (n.hunting && rpc != "StartFight")

	if script := n.scripts[rpc]; len(script) > 0 {
		n.scripts[rpc] = script[1:]
		return script[0], 0
	}
	// Each RPC has dice of its own, so that it does not matter which of two comes first.
	dice := rand.New(rand.NewPCG(n.seed, uint64(crc32.ChecksumIEEE(fmt.Append(nil, rpc, n.seen[rpc])))))
	switch {
	case n.seed == 0:
	case rpc == "StreamEvents":
		return []fault{dropRequest, cut, cut, cut, stall}[dice.IntN(5)], dice.IntN(4)
	case dice.IntN(3) == 0:
		return []fault{dropRequest, dropRequest, dropReply, dropReply, dropReply, cut, cut, stall, badGateway}[dice.IntN(9)], 0
	}
	return none, 0
}

func (n *network) relay(w http.ResponseWriter, r *http.Request) {
	rpc, f, messages := path.Base(r.URL.Path), none, 0
	if r.Method == http.MethodPost {
		f, messages = n.decide(rpc)
	}
	switch f {
	case dropRequest:
		panic(http.ErrAbortHandler)
	case badGateway:
		http.Error(w, "no upstream", http.StatusBadGateway)
		return
	case rateLimit:
		refuse(w, r)
		return
	}
	reply, err := n.forward(r)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer func() { _ = reply.Body.Close() }()
	if rpc == "StartTravel" && r.Method == http.MethodPost {
		n.app.Clock.Advance(time.Minute)
	}
	if delay, err := time.ParseDuration(reply.Header.Get("Retry-After") + "s"); err == nil {
		n.app.Clock.Advance(delay)
	}
	if f == dropReply {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(reply.StatusCode)
	for chunk := make([]byte, 1<<20); err == nil; messages-- {
		var size int
		size, err = reply.Body.Read(chunk)
		broken := f != none && messages == 0
		if broken {
			size /= 2
		}
		_, _ = w.Write(chunk[:size])
		_ = http.NewResponseController(w).Flush()
		if broken && f == stall {
			<-r.Context().Done()
		}
		if broken {
			panic(http.ErrAbortHandler)
		}
	}
}

func (n *network) forward(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(r.Context(), r.Method, n.app.URL+r.RequestURI, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = r.Header
	return http.DefaultTransport.RoundTrip(req)
}

func refuse(w http.ResponseWriter, r *http.Request) {
	refusal := connect.NewError(connect.CodeResourceExhausted, errors.New("too many calls"))
	info, _ := connect.NewErrorDetail(&errdetails.ErrorInfo{Domain: "waystone", Reason: "RATE_LIMITED"})
	retry, _ := connect.NewErrorDetail(&errdetails.RetryInfo{RetryDelay: durationpb.New(rateLimitDelay)})
	refusal.AddDetail(info)
	refusal.AddDetail(retry)
	_ = connect.NewErrorWriter().Write(w, r, refusal)
}
