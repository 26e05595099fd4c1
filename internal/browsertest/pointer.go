package browsertest

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// A Spot is a point of the viewport.
type Spot struct{ X, Y float64 }

// Spot waits for a visible match, and returns the point that is some share of the way across it and down it.
func (p *Page) Spot(selector string, across, down float64) Spot {
	p.t.Helper()
	box := await[struct{ X, Y, Width, Height float64 }](p, selector, "to appear", `
		el.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
		return el.getBoundingClientRect().toJSON();`)
	return Spot{box.X + across*box.Width, box.Y + down*box.Height}
}

// Exposed waits until some part of a match is not covered, and returns a point of that part.
func (p *Page) Exposed(selector string) Spot {
	p.t.Helper()
	return await[Spot](p, selector, "to be exposed", `
		const box = el.getBoundingClientRect(), shares = [.5, .4, .6, .3, .7, .2, .8, .1, .9, .03, .97];
		for (const across of shares) for (const down of shares) {
			const X = Math.round(box.x + across * box.width), Y = Math.round(box.y + down * box.height);
			if (el.contains(document.elementFromPoint(X, Y))) return {X, Y};
		}`)
}

// ClickAt clicks whatever is at a spot.
func (p *Page) ClickAt(at Spot) {
	p.t.Helper()
	must(p, "click", chromedp.MouseClickXY(at.X, at.Y))
}

// RightClickAt is like [Page.ClickAt], with the other button.
func (p *Page) RightClickAt(at Spot) {
	p.t.Helper()
	must(p, "right-click", chromedp.MouseClickXY(at.X, at.Y, chromedp.ButtonRight))
}

// Drag presses the mouse at one spot, takes it through any others, and lets it go.
func (p *Page) Drag(from Spot, through ...Spot) {
	p.t.Helper()
	send := func(what input.DispatchMouseEventType, at Spot) {
		p.t.Helper()
		must(p, "drag", chromedp.MouseEvent(what, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
	send(chromedp.MousePressed, from)
	for _, from = range through {
		send(chromedp.MouseMoved, from)
	}
	send(chromedp.MouseReleased, from)
}
