package claude_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/npclines"
	"github.com/waystone-games/waystone/internal/npclines/claude"
	fake "github.com/waystone-games/waystone/internal/npclines/claude/claudetest"
)

var good = fake.Says(fake.Lines, "end_turn")

// impatient gives up on an answer that is held back, without a test having to wait a minute.
type impatient struct {
	npclines.Model
	held <-chan struct{}
}

type expiring struct{ context.Context }

func (c expiring) Err() error {
	if c.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

func (m impatient) Ask(ctx context.Context, prompt string) (string, error) {
	if deadline, ok := ctx.Deadline(); !ok || time.Until(deadline) > time.Minute {
		return "", fmt.Errorf("the deadline is %v", deadline)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-m.held:
			cancel()
		case <-ctx.Done():
		}
	}()
	return m.Model.Ask(expiring{ctx}, prompt)
}

func TestWhoWritesTheLinesOfTwoNpcs(t *testing.T) {
	t.Parallel()
	const model = claude.DefaultModel
	held := make(chan struct{})
	hangs := func(_ http.ResponseWriter, r *http.Request) {
		held <- struct{}{}
		<-r.Context().Done()
	}
	bad, overloaded := fake.Says(`["Only one."]`, "end_turn"), fake.Fails(529, "overloaded_error", "Retry-After-Ms", "1")
	for _, tc := range []struct {
		name          string
		answers       []http.HandlerFunc
		first, second string
	}{
		{"a good reply and a fenced one", []http.HandlerFunc{good, fake.Says("```json\n"+fake.Lines+"\n```", "end_turn")}, model, model},
		{"a bad reply is asked again", []http.HandlerFunc{bad, good, good}, model, model},
		{"but only once", []http.HandlerFunc{bad, fake.Says("Sorry?", "end_turn"), good}, "not a JSON array", model},
		{"a reply that was cut short", []http.HandlerFunc{bad, fake.Says(fake.Lines, "max_tokens"), good}, "max_tokens", model},
		{"a refusal is not asked again", []http.HandlerFunc{fake.Says("", "refusal"), good}, "declined", model},
		{"401 ends all calls", []http.HandlerFunc{fake.Fails(401, "authentication_error")}, "401 authentication_error", "401 authentication_error"},
		{"so does 404", []http.HandlerFunc{good, fake.Fails(404, "not_found_error", "Request-Id", "req_7")}, model, "404 not_found_error, request req_7"},
		{"400 does not", []http.HandlerFunc{fake.Fails(400, "invalid_request_error"), good}, "400 invalid_request_error", model},
		{"529 is tried three times", []http.HandlerFunc{overloaded, overloaded, overloaded, good}, "529 overloaded_error", model},
		{"a timeout", []http.HandlerFunc{hangs, good}, "did not answer in time", model},
		{"a redirect is not followed", []http.HandlerFunc{fake.Fails(307, "", "Location", "/v1/messages"), good}, "not a message", model},
		{"the key comes back", []http.HandlerFunc{fake.Says(strings.Replace(fake.Lines, "Hello.", fake.Key, 1), "end_turn"), fake.Fails(400, fake.Key, "Request-Id", fake.Key)}, model, "400 [key]"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			server := fake.New(t, tc.answers...)
			writer := impatient{claude.New(claude.Options{Key: fake.Key, BaseURL: server.URL}), held}
			written, err := npclines.Write(t.Context(), writer, []npclines.NPC{{ID: "FIRST"}, {ID: "SECOND"}})
			if err != nil || len(server.Requests()) != len(tc.answers) || strings.Contains(fmt.Sprint(written), fake.Key) {
				t.Fatalf("after %d requests: %v, %v", len(server.Requests()), written, err)
			}
			for i, want := range []string{tc.first, tc.second} {
				if w := written[i]; !strings.Contains(w.Model+w.Fallback, want) || len(w.Lines) < 6 || (want == model) != slices.Contains(w.Lines, "Well…\nGoodbye.") {
					t.Errorf("%+v, want %q", w, want)
				}
			}
		})
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	server, began := fake.New(t, fake.Fails(429, "rate_limit_error", "Retry-After", "1"), good), time.Now()
	written, err := npclines.Write(t.Context(), claude.New(claude.Options{Key: fake.Key, BaseURL: server.URL, Model: "other"}), []npclines.NPC{{ID: "ONE"}})
	// Left to itself, the SDK would wait half a second at most.
	if err != nil || written[0].Model != "other" || time.Since(began) < time.Second {
		t.Fatalf("after %v: %v, %v", time.Since(began), written, err)
	}
	request := server.Requests()[1]
	if got := fmt.Sprint(slices.Sorted(maps.Keys(request)), request["model"], " ", request["max_tokens"]); got != "[max_tokens messages model]other 4096" {
		t.Errorf("the request is %v", request)
	}
}
