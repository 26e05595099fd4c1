// Package claudetest stands in for Anthropic's Messages API, on loopback.
package claudetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

const (
	// Key is the only one that a [Server] expects.
	Key = "sk-test-0000-not-a-real-key"
	// Lines is a reply that will do.
	Lines = `["Hello.", "Go left.", "It was all fields.", "I knit.", "That is a well.", "Well…\nGoodbye."]`
)

// A Server gives its answers in turn.
type Server struct {
	URL string

	mu       sync.Mutex
	requests []map[string]any
}

// New fails the test on a request that is malformed, or that it has no answer left for.
func New(t *testing.T, answers ...http.HandlerFunc) *Server {
	s := new(Server)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body map[string]any
		data, _ := io.ReadAll(r.Body) // What is cut short does not decode.
		err := json.Unmarshal(data, &body)
		s.mu.Lock()
		s.requests = append(s.requests, body)
		turn := len(s.requests)
		s.mu.Unlock()
		if err != nil || turn > len(answers) || r.URL.Path != "/v1/messages" || r.Header.Get("X-Api-Key") != Key || r.Header.Get("Anthropic-Version") != "2023-06-01" {
			t.Errorf("request %d is unexpected: %s %s %s", turn, r.Method, r.URL, data)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		answers[turn-1](w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the bodies so far.
func (s *Server) Requests() []map[string]any {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Says answers with some thinking, and then text.
func Says(text, stopReason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{
			"id": "msg_1", "type": "message", "role": "assistant", "stop_reason": stopReason,
			"content": []map[string]string{{"type": "thinking", "thinking": "Hm.", "signature": "x"}, {"type": "text", "text": text}},
		})
	}
}

// Fails answers with an error that quotes the key, as a careless proxy might. It takes the names and values of headers.
func Fails(status int, kind string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"type": "error", "error": {"type": %q, "message": "no good: %s"}, "request_id": "req_1"}`, kind, Key)
	}
}
