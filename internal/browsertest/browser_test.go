package browsertest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/browsertest"
)

// witness keeps the errors that would have failed a test.
type witness struct {
	testing.TB
	errors *strings.Builder
}

func (w witness) Errorf(format string, args ...any) { fmt.Fprintf(w.errors, format, args...) }

func TestPageActsAndReportsFaults(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "style-src 'none'")
		page := `<!DOCTYPE html><form><input name="word" value="old"><button>Send</button></form>`
		if r.FormValue("word") == "new" {
			page = `<!DOCTYPE html><h1 style="color: red">Sent</h1><script>throw new Error("broken")</script>`
		}
		_, _ = io.WriteString(w, page)
	}))
	defer server.Close()

	var reported strings.Builder
	t.Run("visit", func(t *testing.T) {
		page := browsertest.New(witness{t, &reported})
		page.Go(server.URL)
		page.Fill("input", "new")
		page.Click("button")
		page.WaitText("h1", "Sent")
		if page.Has("form") {
			t.Error("the form is still there")
		}
		reported.WriteString("visited\n")
	})
	for _, want := range []string{"broken", "Content Security Policy"} {
		if reported.Len() > 0 && !strings.Contains(reported.String(), want) {
			t.Errorf("nothing reported mentions %q:\n%s", want, &reported)
		}
	}
}

func TestAuditLooksInBothSchemes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!DOCTYPE html><html lang="en"><title>Murk</title>
			<body style="color-scheme: light dark; color: #222; background: light-dark(white, black)"><p>Hard to read at night</p><button></button>`)
	}))
	defer server.Close()

	var reported strings.Builder
	auditor, page := browsertest.NewAuditor(t), browsertest.New(witness{t, &reported})
	page.Go(server.URL)
	auditor.Audit(page, "murk")
	for finding, want := range map[string]bool{"in dark: color-contrast": true, "in light: color-contrast": false, "in light: button-name": true} {
		if strings.Contains(reported.String(), finding) != want {
			t.Errorf("want %q to be %t in:\n%s", finding, want, &reported)
		}
	}
}
