package web

import (
	"bufio"
	"io"
	"net/http"
	"testing"
)

func TestAStreamIsReadAsItComesAndHangingUpEndsItsHandler(t *testing.T) {
	t.Parallel()
	ended := make(chan struct{})
	api := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(ended)
		_, _ = io.WriteString(w, "first\n")
		<-r.Context().Done()
		if _, err := io.WriteString(w, "unheard\n"); err == nil {
			t.Error("a write succeeded with nobody to read it")
		}
	})
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://console.invalid/", nil)
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Content-Type", "application/connect+proto")
	reply, err := transport{api}.RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(reply.Body).ReadString('\n'); line != "first\n" {
		t.Errorf("read %q, %v", line, err)
	}
	_ = reply.Body.Close()
	<-ended
}
