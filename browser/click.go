package browser

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// readyWait is how long an element gets to become visible, stable, enabled and uncovered.
const readyWait = 2 * time.Second

var notReady = []string{"not_visible", "not_stable", "disabled", "covered"}

type needs struct {
	Enabled bool `json:"enabled"`
	Scroll  bool `json:"scroll"`
}

// spot is a reachable point of an element, in its own frame and in the page's viewport.
type spot struct {
	Point
	Resting bool
	onPage  Point
}

func (e element) aim(ctx context.Context, n needs) (spot, error) {
	var s spot
	if err := e.run(ctx, &s, "aim", n); err != nil {
		return s, err
	}
	box, err := e.doc.toViewport(ctx, Box{Point: s.Point}, true)
	if n.Scroll && hasCode(err, "covered", "not_visible") {
		// The element is in reach within its frame, but that part of the frame is not.
		err = cmp.Or(e.reveal(ctx), err)
	}
	s.onPage = box.Point
	return s, err
}

// reach waits until e is ready, puts the pointer on it, and runs then, all again if e turns out not to be ready.
func (a *action) reach(ctx context.Context, e element, n needs, then func(spot) error) error {
	p := a.page
	if err := a.highlight(ctx, e); err != nil {
		return err
	}
	err := retry(ctx, readyWait, notReady, func() error {
		s, err := e.aim(ctx, n)
		if err == nil {
			err = p.moveTo(ctx, s.onPage, !s.Resting || e.doc.frame.parent != nil)
		}
		if err != nil {
			return err
		}
		return then(s)
	})
	if hasCode(err, notReady...) && e.matches > 1 {
		failure := AsError(err, "")
		failure.Message += fmt.Sprintf(". This is the first of %d matches; `>> nth=1` picks the second", e.matches)
		return failure
	}
	return err
}

// click presses on e, and only on e. last says that no input is to follow.
func (a *action) click(ctx context.Context, e element, b press, last bool) error {
	p, before := a.page, a.outcome
	return a.reach(ctx, e, needs{Enabled: true, Scroll: true}, func(s spot) error {
		if err := e.run(ctx, nil, "guardPress", s.Point, e.doc.frame.parent != nil); err != nil {
			return err
		}
		a.sending(last)
		if err := p.pressAt(ctx, s.onPage, b); err != nil {
			return err
		}
		var slipped bool
		err := a.whileStaying(ctx, func(ctx context.Context) error { return e.doc.run(ctx, &slipped, "confirmPress") })
		if slipped && last && b.count <= 1 {
			return Errorf("missed", "the element moved away between the press and the release, so it got no click. See changes, then click it again").with(Partial)
		}
		if hasCode(err, notReady...) {
			a.outcome = before
		}
		return err
	})
}

func (c *Config) highlights() bool { return c.Persona.Headed && (c.SlowMo > 0 || c.Debug) }

// highlight shows a person who watches a headed run the element that is next. The browser draws it, not the page.
func (a *action) highlight(ctx context.Context, e element) error {
	c := a.page.in.config
	if !c.highlights() {
		return nil
	}
	a.highlighted = append(a.highlighted, e.doc)
	e.doc.session.Post(proto.DOMEnable{}, proto.OverlayEnable{})
	err := e.withHandle(ctx, func(id proto.RuntimeRemoteObjectID) error {
		return e.doc.call(ctx, wire.Command{Method: "Overlay.highlightNode", Params: wire.Params{
			"objectId": id, "highlightConfig": wire.Params{"contentColor": wire.Params{"r": 255, "g": 120, "b": 0, "a": 0.45}},
		}}, nil)
	})
	return cmp.Or(err, pause(ctx, max(c.SlowMo/2, 150*time.Millisecond)))
}

// ClickOptions vary a click. The zero value is one plain left click.
type ClickOptions struct {
	Button    string
	Count     int
	Modifiers []string
}

// Click waits until the target can be clicked, and clicks it.
func (p *Page) Click(ctx context.Context, t Target, o ClickOptions) (Result, error) {
	var held []keys.Key
	if len(o.Modifiers) > 0 {
		var err error
		if held, err = keys.Parse(strings.Join(o.Modifiers, "+")); err != nil {
			return Result{}, invalid("%v", err)
		}
	}
	return p.act(ctx, func(a *action) error {
		e, err := a.target(ctx, t)
		if err != nil {
			return err
		}
		b := press{button: o.Button, count: o.Count}
		for _, key := range held {
			b.modifiers |= key.Modifier
		}
		return a.click(ctx, e, b, true)
	})
}

// Hover puts the pointer on the target.
func (p *Page) Hover(ctx context.Context, t Target) (Result, error) {
	return p.act(ctx, func(a *action) error {
		e, err := a.target(ctx, t)
		if err != nil {
			return err
		}
		return a.reach(ctx, e, needs{Scroll: true}, func(s spot) error {
			a.sending(true)
			return p.call(ctx, mouseEvent("mouseMoved", s.onPage, nil), nil)
		})
	})
}

func (p *Page) checkInViewport(ctx context.Context, at Point, what string) error {
	view, err := p.viewport(ctx)
	if err == nil && (at.X < 0 || at.Y < 0 || at.X > view.Width || at.Y > view.Height) {
		return invalid("%s (%g, %g) is outside the viewport of %g by %g CSS pixels. Scroll first", what, at.X, at.Y, view.Width, view.Height)
	}
	return err
}

// MoveTo moves the pointer to a point of the viewport.
func (p *Page) MoveTo(ctx context.Context, to Point) error { return p.moveTo(ctx, to, true) }

// PressAt clicks a point of the viewport with no checks and no settling.
func (p *Page) PressAt(ctx context.Context, at Point) error {
	if err := p.moveTo(ctx, at, true); err != nil {
		return err
	}
	return p.pressAt(ctx, at, press{})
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
		if err := p.moveTo(ctx, at, true); err != nil {
			return err
		}
		a.sending(true)
		return p.pressAt(ctx, at, press{})
	})
}
