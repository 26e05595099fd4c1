// Package browsertest drives headless Chromium from a test. Every step waits for its condition,
// and an uncaught exception or a breach of the content security policy fails the test.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience bounds one step. It is generous because only a failing test ever spends it.
const patience = 45 * time.Second

// A Page is a tab in a browser of its own, with no cookies. Its methods take CSS selectors, and
// end the test if they cannot do their work.
type Page struct {
	t testing.TB
	// tab is chromedp's handle on the tab, which it keeps in a context.
	tab context.Context

	mu     sync.Mutex
	faults []string
}

// New starts a browser with a 1440x900 window, and closes it when the test ends. With no
// Chromium on PATH it skips the test, or fails it if CI is "true".
func New(tb testing.TB) *Page {
	tb.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(findChromium(tb)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, it will not start otherwise
	)
	if testing.Short() {
		// Drawing animations without a GPU, and a new frame for each page, is a third of the work.
		options = append(options,
			chromedp.Flag("force-prefers-reduced-motion", true),
			chromedp.Flag("disable-features", "Translate,RenderDocument,BackForwardCache,PaintHolding,SpareRendererForSitePerProcess"),
			chromedp.Flag("disable-site-isolation-trials", true),
		)
	}
	browser, stop := chromedp.NewExecAllocator(context.WithoutCancel(tb.Context()), options...)
	tab, closeTab := chromedp.NewContext(browser)
	p := &Page{t: tb, tab: tab}
	tb.Cleanup(func() {
		closeTab()
		stop()
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, fault := range p.faults {
			tb.Errorf("in the browser: %s", fault)
		}
	})
	if err := chromedp.Listen(tab, p.watch); err != nil {
		tb.Fatalf("start Chromium: %v", err)
	}
	p.Resize(1440, 900)
	return p
}

func findChromium(tb testing.TB) string {
	tb.Helper()
	// The shell is the same engine with no window around it, and needs far less of the processor.
	for _, name := range []string{"chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lacks(tb, "chromium on PATH")
	return ""
}

// lacks skips the test, or fails it if CI is "true".
func lacks(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatal("this test needs " + what)
	}
	tb.Skip("this test needs " + what)
}

func (p *Page) watch(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		p.faults = append(p.faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *log.EventEntryAdded:
		if strings.Contains(e.Entry.Text, "Content Security Policy") {
			p.faults = append(p.faults, e.Entry.Text)
		}
	}
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func must[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	result, err := try(p, action)
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return result
}
