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
