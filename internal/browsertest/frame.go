package browsertest

import "github.com/chromedp/chromedp"

// A Frame is an iframe that holds a page of the same site.
type Frame struct {
	page     *Page
	selector string
}

// Frame returns the iframe that matches, whatever page it holds at the time of each call.
func (p *Page) Frame(selector string) Frame { return Frame{p, selector} }

// within wraps the statements of body, as [await] does, to run on each match in a frame at rest, as inner.
func within(selector, body string) string {
	return `const page = el.contentDocument;
		if (page?.readyState !== "complete" || page.documentElement.ariaBusy === "true") continue;
		for (const inner of page.querySelectorAll(` + quote(selector) + `)) { if (inner.checkVisibility()) {` + body + `} }`
}

// WaitText is like [Page.WaitText].
func (f Frame) WaitText(selector, text string) {
	f.page.t.Helper()
	await[bool](f.page, f.selector, "to say "+quote(text)+" in "+selector,
		within(selector, `if (inner.textContent.replace(/\s+/g, " ").includes(`+quote(text)+`)) return true;`))
}

// Click is like [Page.Click].
func (f Frame) Click(selector string) {
	f.page.t.Helper()
	at := await[struct{ X, Y float64 }](f.page, f.selector, "to take a click on "+selector, within(selector, `
		inner.scrollIntoView({block: "center", behavior: "instant"});
		const outer = el.getBoundingClientRect(), box = inner.getBoundingClientRect(), scale = outer.width / el.contentWindow.innerWidth;
		const x = box.x + box.width / 2, y = box.y + box.height / 2;
		if (inner.contains(page.elementFromPoint(x, y))) return {X: outer.x + x * scale, Y: outer.y + y * scale};`))
	must(f.page, "click "+selector, chromedp.MouseClickXY(at.X, at.Y))
}
