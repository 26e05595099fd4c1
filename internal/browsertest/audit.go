package browsertest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// An Auditor checks pages for accessibility, with axe-core.
type Auditor struct{ axe string }

// NewAuditor reads axe-core with [NodeFile].
func NewAuditor(tb testing.TB) Auditor {
	tb.Helper()
	return Auditor{string(NodeFile(tb, "axe-core/axe.min.js"))}
}

// NodeFile reads a file in the nearest node_modules. With none it skips the test, or fails it if
// CI is "true".
func NodeFile(tb testing.TB, name string) []byte {
	tb.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if data, err := os.ReadFile(filepath.Join(dir, "node_modules", name)); err == nil {
			return data
		}
	}
	lacks(tb, name+": run npm ci")
	return nil
}

// Audit reports each serious or critical finding in the page as it stands, in light and in dark.
// It does not look inside frames.
func (a Auditor) Audit(p *Page, name string) {
	p.t.Helper()
	if !await[bool](p, "html", "to load", `return "axe" in window;`) {
		must(p, "load axe-core", chromedp.Evaluate[bool](a.axe+"\n;true"))
	}
	// The schemes differ only in colour, so the other rules run once.
	for _, pass := range []struct{ scheme, rules string }{{"dark", `["color-contrast", "link-in-text-block"]`}, {"light", "undefined"}} {
		p.Prefer(pass.scheme)
		findings := must(p, "audit "+name, chromedp.Evaluate[[]string](`
			axe.run({runOnly: `+pass.rules+`, resultTypes: ["violations"], iframes: false, preload: false}).then(({violations}) =>
				violations.flatMap(rule => rule.nodes
					.filter(node => node.impact === "serious" || node.impact === "critical")
					.map(node => rule.id + " at " + node.target + "\n" + node.failureSummary)))`, chromedp.EvalAwaitPromise))
		for _, finding := range findings {
			p.t.Errorf("%s, in %s: %s", name, pass.scheme, finding)
		}
	}
}

// Prefer asks for the "light" or the "dark" scheme, and for no motion, so that colours change at once.
func (p *Page) Prefer(scheme string) {
	p.t.Helper()
	must(p, "prefer "+scheme, func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: scheme},
			{Name: "prefers-reduced-motion", Value: "reduce"},
		}})
		return chromedp.Void{}, err
	})
}
