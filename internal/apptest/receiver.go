package apptest

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/webhook"
	"github.com/waystone-games/waystone/services"
)

// LocalSender sends webhooks, to this machine too.
func LocalSender() *webhook.Sender {
	return webhook.NewSender(webhook.Guard{netip.MustParsePrefix("127.0.0.1/32")})
}

// SendingWebhooks has a server use a [LocalSender].
var SendingWebhooks = Configure(func(o *store.Options, _ *services.Options) { o.Webhooks = LocalSender() })

// A Hook is what a webhook posted.
type Hook struct {
	Type      string
	Timestamp time.Time
	Data      json.RawMessage
}

// A Receiver takes a webhook's posts, and fails the test at any that the reference library does not verify.
type Receiver struct {
	ID, URL string

	mu     sync.Mutex
	secret string
	answer func(*http.Request) int
	taken  map[string]Hook
}

// Receive starts a receiver, and has an admin make its webhook.
func Receive(t testing.TB, admin *Client, packID string, types ...string) *Receiver {
	t.Helper()
	r := &Receiver{taken: map[string]Hook{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { w.WriteHeader(r.take(t, req)) }))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL + "/hooks?token=hush"
	made := Must(admin.Webhook.CreateWebhook(t.Context(), &pb.CreateWebhookRequest{Settings: &pb.WebhookSettings{Url: r.URL, Types: types, PackId: packID}}))(t)
	r.ID = made.GetWebhook().GetId()
	r.Trust(made.GetSecret())
	return r
}

func (r *Receiver) take(t testing.TB, req *http.Request) (status int) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return http.StatusBadRequest
	}
	r.mu.Lock()
	secret, answer := r.secret, r.answer
	r.mu.Unlock()
	var hook Hook
	if verifier, err := standard.NewWebhook(secret); err != nil || verifier.Verify(body, req.Header) != nil || json.Unmarshal(body, &hook) != nil {
		t.Errorf("a post does not verify: %v %s", req.Header, body)
	}
	if status = http.StatusNoContent; answer != nil {
		status = answer(req)
	}
	if status/100 == 2 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.taken[req.Header.Get("Webhook-Id")] = hook
	}
	return status
}

// Trust sets the secret that it verifies with.
func (r *Receiver) Trust(secret string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.secret = secret
}

// Answer sets what gives each post its status. Nil accepts them all.
func (r *Receiver) Answer(answer func(*http.Request) int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Await returns the messages that it has accepted, by id, once there are at least n.
func (r *Receiver) Await(t testing.TB, n int) (taken map[string]Hook) {
	t.Helper()
	Eventually(t, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		taken = maps.Clone(r.taken)
		return len(taken) >= n
	})
	return taken
}

// Eventually waits for what a server does in the background, and ends the test if that never comes.
func Eventually(t testing.TB, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting after a minute")
		}
	}
}
