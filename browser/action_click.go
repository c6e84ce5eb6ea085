package browser

import (
	"context"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
)

// ClickOptions vary a click. The zero value is one plain left click.
type ClickOptions struct {
	Button    string
	Count     int
	Modifiers []string
	// Position is the point to click, from the target's top left corner. Nil means near the middle.
	Position *Point
}

func (o ClickOptions) press() (buttonPress, error) {
	b := buttonPress{button: o.Button, count: o.Count, position: o.Position}
	if len(o.Modifiers) == 0 {
		return b, nil
	}
	held, err := keys.Parse(strings.Join(o.Modifiers, "+"))
	if err != nil {
		return buttonPress{}, fault.Invalidf("%w", err)
	}
	for _, key := range held {
		b.modifiers |= key.Modifier
	}
	return b, nil
}

// Click waits until the target can be clicked, and clicks it.
func (p *Page) Click(ctx context.Context, t Target, o ClickOptions) (Result, error) {
	b, err := o.press()
	if err != nil {
		return Result{}, err
	}
	return p.act(ctx, func(a *action) error {
		e, err := a.target(ctx, t)
		if err != nil {
			return err
		}
		return a.click(ctx, e, b, lastInput)
	})
}

// click presses on e, and only on e: the page script keeps the press from anything that slides under the pointer.
// last says that no input is to follow. The calls in then are made in the round trip that confirms the press.
func (a *action) click(ctx context.Context, e element, b buttonPress, last bool, then ...scriptCall) error {
	outcomeBefore := a.outcome
	return a.reach(ctx, e, usable.at(b.position), func(s spot) error {
		if err := e.doc.checkClick(ctx, s.Point, b); err != nil {
			return err
		}
		if err := e.run(ctx, nil, "guardPress", s.Point, e.doc.frame.parent != nil); err != nil {
			return err
		}
		a.sending(last)
		if err := a.page.pressAt(ctx, s.onPage, b); err != nil {
			return err
		}
		var isLost bool
		calls := append([]scriptCall{{out: &isLost, name: "confirmPress"}}, then...)
		err := a.whileStaying(ctx, func(ctx context.Context) error { return e.doc.runAll(ctx, calls...) })
		if isLost && last && b.count <= 1 {
			return fault.Errorf(fault.Missed, "the element moved away or was redrawn between the press and the "+
				"release, so it got the press and no click. See changes, and click it again if nothing came of that").
				WithOutcome(Partial)
		}
		if fault.HasCode(err, notReady...) {
			// The press was held back, so the page has seen nothing of it.
			a.outcome = outcomeBefore
		}
		return err
	})
}

// Hover puts the pointer on the target.
func (p *Page) Hover(ctx context.Context, t Target) (Result, error) {
	return p.HoverAt(ctx, t, nil)
}

// HoverAt puts the pointer at a position from the target's top left corner or, with nil, near its middle.
func (p *Page) HoverAt(ctx context.Context, t Target, position *Point) (Result, error) {
	return p.act(ctx, func(a *action) error {
		e, err := a.target(ctx, t)
		if err != nil {
			return err
		}
		return a.reach(ctx, e, inView.at(position), func(s spot) error {
			a.sending(lastInput)
			p.expectInput(moveInput)
			return p.call(ctx, mouseEvent("mouseMoved", s.onPage, nil), nil)
		})
	})
}

// ClickAt clicks whatever is at a point of the viewport.
func (p *Page) ClickAt(ctx context.Context, at Point) (Result, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.checkInViewport(ctx, at, "the point"); err != nil {
			return err
		}
		if err := a.watch(ctx, p.mainDocument()); err != nil {
			return err
		}
		p.showTarget(Box{Point: at})
		p.keepAim(ctx, func(context.Context) (*Box, error) { return &Box{Point: at}, nil })
		if err := p.moveTo(ctx, at); err != nil {
			return err
		}
		if err := p.mainDocument().checkClick(ctx, at, buttonPress{}); err != nil {
			return err
		}
		a.sending(lastInput)
		return p.pressAt(ctx, at, buttonPress{})
	})
}
