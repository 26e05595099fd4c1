package webhook_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/webhook"
)

func TestASenderStaysInsideItsGuard(t *testing.T) {
	var calls atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		w.Header().Set("Retry-After", "90")
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer receiver.Close()
	m := webhook.Message{URL: receiver.URL + "/?token=hush", ID: "1", Secrets: []string{webhook.NewSecret()}}

	if a := webhook.NewSender(nil).Send(t.Context(), m); calls.Load() != 0 || !strings.Contains(a.Error, "--webhook-allow") || strings.Contains(a.Error, "hush") {
		t.Errorf("with no allowance, %d calls and %+v", calls.Load(), a)
	}
	a := webhook.NewSender(webhook.Guard{netip.MustParsePrefix("127.0.0.1/32")}).Send(t.Context(), m)
	if calls.Load() != 1 || a.Succeeded() || a.Status != http.StatusTemporaryRedirect || a.RetryAfter != 90*time.Second {
		t.Errorf("a redirect made %d calls and %+v", calls.Load(), a)
	}
}
