package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Keys for [Page.Press] that have no character of their own.
const (
	Enter      = kb.Enter
	Escape     = kb.Escape
	Tab        = kb.Tab
	Delete     = kb.Delete
	ArrowDown  = kb.ArrowDown
	ArrowLeft  = kb.ArrowLeft
	ArrowRight = kb.ArrowRight
	F1         = kb.F1
	F2         = kb.F2
)

// Go opens a URL and waits for it to load.
func (p *Page) Go(url string) {
	p.t.Helper()
	must(p, "open "+url, chromedp.Navigate(url))
}

// Resize sets the size of the viewport.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	must(p, "resize", chromedp.EmulateViewport(width, height))
}

// Click waits until a match is enabled and not covered, and clicks its middle with the mouse.
// It does not wait for what follows: wait for that by name.
func (p *Page) Click(selector string) {
	p.t.Helper()
	at := await[struct{ X, Y float64 }](p, selector, "to take a click", `
		el.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
		const box = el.getBoundingClientRect(), X = box.x + box.width / 2, Y = box.y + box.height / 2;
		if (!el.disabled && el.contains(document.elementFromPoint(X, Y))) return {X, Y};`)
	must(p, "click "+selector, chromedp.MouseClickXY(at.X, at.Y))
}

// Fill types text into a field, in place of what it held.
func (p *Page) Fill(selector, text string) {
	p.t.Helper()
	await[bool](p, selector, "to take text", `el.focus(); el.select(); if (document.activeElement === el) return true;`)
	p.Press(kb.Backspace + text)
}

// Focus gives a match the focus.
func (p *Page) Focus(selector string) {
	p.t.Helper()
	await[bool](p, selector, "to take the focus", `el.focus(); if (document.activeElement === el) return true;`)
}

// Select chooses the option with a value in a <select>.
func (p *Page) Select(selector, value string) {
	p.t.Helper()
	await[bool](p, selector, "to offer "+value, `
		el.value = `+quote(value)+`;
		if (el.selectedIndex < 0) continue;
		for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, {bubbles: true}));
		return true;`)
}

// Upload chooses a file in a file input.
func (p *Page) Upload(selector, path string) {
	p.t.Helper()
	must(p, "upload to "+selector, chromedp.SetUploadFiles(selector, []string{path}))
}

// Press sends keys to whatever has the focus.
func (p *Page) Press(keys string) {
	p.t.Helper()
	must(p, fmt.Sprintf("press %q", keys), chromedp.KeyEvent(keys))
}

// Wait waits until something visible matches.
func (p *Page) Wait(selector string) {
	p.t.Helper()
	await[bool](p, selector, "to appear", `return true;`)
}

// WaitInSight waits until the middle of a match is in the viewport and not covered. It does not scroll.
func (p *Page) WaitInSight(selector string) {
	p.t.Helper()
	await[bool](p, selector, "to be in sight", `
		const box = el.getBoundingClientRect();
		if (el.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return true;`)
}

// WaitText waits until a visible match contains text, as the page's source spells it.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	await[bool](p, selector, "to say "+quote(text), `if (text.includes(`+quote(text)+`)) return true;`)
}

// Text waits for a visible match and returns its text, with white space collapsed.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return await[string](p, selector, "to appear", `return text;`)
}

// Style waits for a visible match and returns the computed value of a CSS property.
func (p *Page) Style(selector, property string) string {
	p.t.Helper()
	return await[string](p, selector, "to appear", `return getComputedStyle(el).getPropertyValue(`+quote(property)+`);`)
}

// Until waits until a JavaScript expression is true, for what cannot be seen.
func (p *Page) Until(condition string) {
	p.t.Helper()
	await[bool](p, "html", "to meet "+condition, `if (`+condition+`) return true;`)
}

// Has reports whether something visible matches once the page is at rest. It waits for no match.
func (p *Page) Has(selector string) bool {
	p.t.Helper()
	return await[bool](p, "html", "to load", `return [...el.querySelectorAll(`+quote(selector)+`)].some(e => e.checkVisibility());`)
}

// Cookie returns the value of one of the page's cookies, even if its script may not read it.
func (p *Page) Cookie(name string) string {
	p.t.Helper()
	jar := must(p, "read cookies", func(ctx context.Context, _ *chromedp.Target) (network.GetCookiesResult, error) {
		return chromedp.Call(ctx, network.GetCookies, network.GetCookiesParams{})
	})
	for _, cookie := range jar.Cookies {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	p.t.Fatalf("the page has no cookie %s", name)
	return ""
}

// SetCookie gives the browser a cookie for the pages of a site under a path, which no script may read.
func (p *Page) SetCookie(site, path, name, value string) {
	p.t.Helper()
	must(p, "set the cookie "+name, func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.Call(ctx, network.SetCookie, network.SetCookieParams{URL: site, Path: path, Name: name, Value: value, HTTPOnly: new(true)})
		return chromedp.Void{}, err
	})
}

// SaveDownloads has the browser put what it downloads in a folder.
func (p *Page) SaveDownloads(dir string) {
	p.t.Helper()
	must(p, "allow downloads", func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
		return chromedp.Void{}, err
	})
}

// Screenshot saves the viewport as a PNG file, once its pictures have loaded.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	await[bool](p, "html", "to load its pictures", `if ([...document.images].every(i => i.complete || i.loading === "lazy")) return true;`)
	if err := os.WriteFile(path, must(p, "screenshot", chromedp.CaptureScreenshot()), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// await runs the statements of body on each visible match, as el with its text, until they return
// a value. It looks only at a page at rest: one that has loaded, and whose root is not aria-busy.
// Every attempt starts from the document, so a navigation in between does no harm.
func await[T any](p *Page, selector, goal, body string) T {
	p.t.Helper()
	probe := chromedp.Evaluate[[]T](`[(() => {
		if (document.readyState !== "complete" || document.documentElement.ariaBusy === "true") return;
		for (const el of document.querySelectorAll(` + quote(selector) + `)) {
			if (!el.checkVisibility({visibilityProperty: true})) continue;
			const text = el.textContent.replace(/\s+/g, " ").trim();
			` + body + `
		}
	})()].filter(found => found !== undefined)`)

	deadline := time.Now().Add(patience)
	for {
		found, err := try(p, probe)
		if len(found) > 0 {
			return found[0]
		}
		if time.Now().After(deadline) {
			seen, _ := try(p, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
			p.t.Fatalf("gave up waiting for %s %s (last error: %v) at %s", selector, goal, err, seen)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// quote returns a JavaScript string literal.
func quote(s string) string {
	literal, _ := json.Marshal(s) // a string always encodes
	return string(literal)
}
