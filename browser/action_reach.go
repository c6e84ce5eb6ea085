package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// readyWait is how long an element gets to become visible, stable, enabled and uncovered.
const readyWait = 2 * time.Second

// longestGlide is about the most time that a natural hand takes to reach an element.
const longestGlide = 2 * time.Second

// errWheeled ends the wait for an element that the wheel was turned for, so that it gets its full time afterwards.
var errWheeled = errors.New("the wheel was turned")

// notReady holds the codes of an element that may yet become ready.
var notReady = []string{fault.NotVisible, fault.NotStable, fault.Disabled, fault.Covered}

// needs is what an action asks of its element, besides that it is visible, stable and uncovered.
type needs struct {
	Enabled bool `json:"enabled"`
	Scroll  bool `json:"scroll"`
	// Position is the point to reach, from the element's top left corner. Nil leaves the choice to the page script.
	Position *Point `json:"position"`
	// Grip prefers the point by which the element is dragged.
	Grip bool `json:"grip"`
}

var (
	// inView scrolls to the element, which may be disabled.
	inView = needs{Scroll: true}
	// usable scrolls to the element, which must be enabled.
	usable = needs{Enabled: true, Scroll: true}
)

func (n needs) at(position *Point) needs {
	n.Position = position
	return n
}

// spot is a reachable point of an element. Point is in the element's own frame, and onPage in the page's viewport.
type spot struct {
	Point
	Resting bool
	// Width is the element's shorter side.
	Width float64
	// Popup is the box of the popup that holds the element, if there is one, in the element's own frame.
	Popup  *Box
	onPage Point
}

// lane returns the popup's box in the page's viewport, or nil.
func (s spot) lane() *Box {
	if s.Popup == nil {
		return nil
	}
	lane := *s.Popup
	lane.X += s.onPage.X - s.X
	lane.Y += s.onPage.Y - s.Y
	return &lane
}

// aim picks a point at which the pointer would hit the element.
func (e element) aim(ctx context.Context, n needs) (spot, error) {
	var s spot
	if err := e.confirm(ctx, e.call(&s, "aim", n)); err != nil {
		return spot{}, err
	}
	box, err := e.doc.toViewport(ctx, Box{Point: s.Point}, true)
	if n.Scroll && fault.HasCode(err, fault.Covered, fault.NotVisible) {
		// The element is in reach within its frame, but that part of the frame is not. The next try may find it.
		if revealErr := e.reveal(ctx); revealErr != nil {
			return spot{}, revealErr
		}
	}
	s.onPage = box.Point
	return s, err
}

// aimOrWheel is aim that scrolls with the wheel if it can, and then fails with errWheeled.
func (e element) aimOrWheel(ctx context.Context, n needs) (spot, error) {
	inPlace := n
	inPlace.Scroll = false
	s, err := e.aim(ctx, inPlace)
	if !fault.HasCode(err, fault.Covered, fault.NotVisible) {
		return s, err
	}
	turned, err := e.wheelTo(ctx, n.Position)
	if err != nil {
		return spot{}, err
	}
	if turned {
		return spot{}, errWheeled
	}
	return e.aim(ctx, n)
}

// aim picks a point on e in the way that the action allows.
func (a *action) aim(ctx context.Context, e element, n needs, mayWheel bool) (spot, error) {
	if s, ok := a.takeEarlyAim(e, n); ok {
		return s, nil
	}
	if mayWheel {
		return e.aimOrWheel(ctx, n)
	}
	return e.aim(ctx, n)
}

// dropRefAfterInput returns e without its ref once our own input may have changed the element. Until then, the ref
// is confirmed anew each time that the element is looked at.
func (a *action) dropRefAfterInput(e element) element {
	if a.outcome != NotStarted {
		e.ref = nil
	}
	return e
}

// reach waits until e is ready, puts the pointer on it, and runs then. It starts over if e turns out not to be ready.
func (a *action) reach(ctx context.Context, e element, n needs, then func(spot) error) error {
	e = a.dropRefAfterInput(e)
	if err := a.highlight(ctx, e); err != nil {
		return err
	}
	mayWheel := n.Scroll && !a.page.in.config.Fast
	try := func() error {
		s, err := a.aim(ctx, e, n, mayWheel)
		if err != nil {
			return err
		}
		e.point()
		e.keepAim(ctx)
		wait := !s.Resting || e.doc.frame.parent != nil
		if err := a.page.moveWithin(ctx, s.lane(), s.onPage, s.Width, wait); err != nil {
			return err
		}
		return then(s)
	}
	limit := readyWait
	if a.page.in.config.isNatural() {
		limit += longestGlide
	}
	err := retry(ctx, limit, notReady, try)
	if errors.Is(err, errWheeled) {
		mayWheel = false
		err = retry(ctx, limit, notReady, try)
	}
	if fault.HasCode(err, notReady...) {
		e.keepAim(ctx)
	}
	if fault.HasCode(err, notReady...) && e.matches > 1 {
		return fault.From(err, "").Extend(". This is the first of %d matches; `>> nth=1` picks the second", e.matches)
	}
	return err
}

func (c *Config) highlights() bool {
	return c.Persona.Headed && (c.SlowMo > 0 || c.Debug)
}

// highlight shows a person who watches a headed run the element that is next. The browser draws it, not the page.
func (a *action) highlight(ctx context.Context, e element) error {
	config := a.page.in.config
	if !config.highlights() {
		return nil
	}
	a.highlighted = append(a.highlighted, e.doc)
	e.doc.session.Post(proto.DOMEnable{}, proto.OverlayEnable{})
	err := e.withHandle(ctx, func(id proto.RuntimeRemoteObjectID) error {
		orange := wire.Params{"r": 255, "g": 120, "b": 0, "a": 0.45}
		params := wire.Params{"objectId": id, "highlightConfig": wire.Params{"contentColor": orange}}
		return e.doc.call(ctx, wire.Command{Method: "Overlay.highlightNode", Params: params}, nil)
	})
	if err != nil {
		return err
	}
	return pause(ctx, max(config.SlowMo/2, 150*time.Millisecond))
}
