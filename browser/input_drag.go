package browser

import (
	"context"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	// dragSteps is how many moves a drag takes from its start to its end, unless the hand is natural.
	dragSteps = 10
	// dragStepTime is about how long one such move takes.
	dragStepTime = 30 * time.Millisecond
)

var dragButton = buttonPress{button: "left"}

// heldPointer is the mouse while its left button is down. If the page starts an HTML5 drag, the rest of the way is
// drag events, since the system's own drag would follow the real mouse.
type heldPointer struct {
	page *Page
	at   Point
	// data is what an HTML5 drag carries, or nil.
	data map[string]any
}

// holdAt presses the button. The caller must call drop or cancel, even after an error.
func (p *Page) holdAt(ctx context.Context, at Point) (*heldPointer, error) {
	p.b.update(func() { p.drag = nil })
	p.expectInput(pressInput)
	p.session.Post(proto.InputSetInterceptDrags{Enabled: true})
	err := p.call(ctx, dragButton.down(at, 1), nil)
	return &heldPointer{page: p, at: at}, err
}

// move goes through the points, and lets the page see each.
func (h *heldPointer) move(ctx context.Context, path ...Point) error {
	p := h.page
	for _, point := range path {
		kind := "dragOver"
		if h.data == nil {
			kind = "dragEnter"
			h.data = locked(p.b, func() map[string]any { return p.drag })
		}
		event := mouseEvent("mouseMoved", point, dragButton.held())
		if h.data != nil {
			event = dragEvent(kind, point, h.data)
		}
		h.at = point
		p.pointer = &point
		if err := p.call(ctx, event, nil); err != nil {
			return err
		}
		if err := pause(ctx, p.humanDelay(8, 20)); err != nil {
			return err
		}
	}
	return nil
}

// travel goes to a point. It starts with small moves, since pages use up the first ones to recognise a drag, and ends
// with small moves, since lists sort by the direction of the last ones.
func (h *heldPointer) travel(ctx context.Context, to Point, straight bool) error {
	from := h.at
	steps := dragSteps
	if hand := h.page.hand(ctx); hand.IsNatural() {
		steps = max(steps, int(hand.Travel(math.Hypot(to.X-from.X, to.Y-from.Y), usualWidth)/dragStepTime))
	}
	path := curve(from, to, steps)
	if straight {
		path = line(from, to, steps)
	}
	first, last := path[0], path[len(path)-2]
	moves := []Point{towards(from, first, 2), towards(from, first, 6)}
	moves = append(moves, path[:len(path)-1]...)
	moves = append(moves, towards(to, last, 3), to)
	if err := h.move(ctx, moves...); err != nil {
		return err
	}
	return h.linger(ctx)
}

// linger repeats the last move of an HTML5 drag, since a drop zone answers a dragover only after its dragenter.
func (h *heldPointer) linger(ctx context.Context) error {
	if locked(h.page.b, func() bool { return h.page.drag == nil }) {
		return nil
	}
	return h.move(ctx, h.at, h.at)
}

// awaitNative waits for the browser to hand over an HTML5 drag that the page is known to have begun.
func (h *heldPointer) awaitNative(ctx context.Context) error {
	if h.data != nil {
		return nil
	}
	if _, err := h.page.b.await(ctx, time.Second, func() bool { return h.page.drag != nil }); err != nil {
		return err
	}
	return h.linger(ctx)
}

// drop lets go where the pointer is.
func (h *heldPointer) drop(ctx context.Context) error {
	var err error
	if h.data != nil {
		err = h.page.call(ctx, dragEvent("drop", h.at, h.data), nil)
	}
	releaseErr := h.release(ctx)
	if err != nil {
		return err
	}
	return releaseErr
}

// cancel lets go with no drop event, even if ctx has ended.
func (h *heldPointer) cancel(ctx context.Context) {
	p := h.page
	if data := locked(p.b, func() map[string]any { return p.drag }); data != nil {
		p.session.Post(dragEvent("dragCancel", h.at, data))
	}
	// The caller has a failure of its own to report.
	_ = h.release(ctx)
}

func (h *heldPointer) release(ctx context.Context) error {
	defer h.page.session.Post(proto.InputSetInterceptDrags{})
	return h.page.release(ctx, dragButton.up(h.at, 1))
}

// line returns evenly spaced points. The last one is to.
func line(from, to Point, steps int) []Point {
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	points := make([]Point, 0, steps)
	for i := 1; i < steps; i++ {
		points = append(points, towards(from, to, length*float64(i)/float64(steps)))
	}
	return append(points, to)
}

// towards returns the whole pixel at a distance from one point on the way to another, which it does not pass.
func towards(from, to Point, distance float64) Point {
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	if length <= distance {
		return to
	}
	share := distance / length
	return Point{X: math.Round(from.X + (to.X-from.X)*share), Y: math.Round(from.Y + (to.Y-from.Y)*share)}
}
