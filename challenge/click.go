package challenge

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

const (
	// A widget taller than this has the compact layout, with its checkbox at the top and not halfway down.
	maxRowHeight     = 100
	compactCheckboxY = 35

	// hoverPause is how long the pointer rests beside the checkbox; the widget must hold still meanwhile.
	hoverPause = 250 * time.Millisecond
)

// checkboxInsets are the distances from a widget's left edge that successive clicks try.
var checkboxInsets = []float64{30, 24, 36, 28, 40, 33}

var errWidgetMoved = errors.New("the widget moved or was hidden before the click")

// Point is a place in the viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// widgetSized admits the row, compact and full-width layouts.
func widgetSized(b Box) bool { return b.Width >= 120 && b.Height >= 40 && b.Height <= 200 }

// aim brings the widget into view and the pointer to it, and returns where its checkbox is. earlier counts past clicks.
func aim(ctx context.Context, p Page, frameID string, earlier int) (Point, error) {
	box, visible, err := p.FrameBox(ctx, frameID, true)
	if err != nil {
		return Point{}, err
	}
	if !visible || !widgetSized(box) {
		return Point{}, errWidgetMoved
	}
	target := Point{box.X + checkboxInsets[earlier%len(checkboxInsets)] + jitter(), box.Y + box.Height/2 + jitter()}
	if box.Height > maxRowHeight {
		target.Y = box.Y + compactCheckboxY + jitter()
	}
	if target.X < 0 || target.Y < 0 {
		return Point{}, errors.New("the widget cannot be scrolled into view")
	}
	for _, way := range []Point{{target.X + 70, max(box.Y-25, 0)}, {target.X + 12, target.Y - 6}} {
		if err := p.MoveTo(ctx, way.X+2+jitter(), way.Y+2+jitter()); err != nil {
			return Point{}, err
		}
	}
	if err := pause(ctx, hoverPause); err != nil {
		return Point{}, err
	}
	// After a shift or a navigation, something else would be under the pointer.
	now, visible, err := p.FrameBox(ctx, frameID, false)
	if err != nil {
		return Point{}, err
	}
	if !visible || now != box {
		return Point{}, errWidgetMoved
	}
	return target, nil
}

// jitter returns up to two whole pixels either way.
func jitter() float64 { return float64(rand.IntN(5) - 2) }

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
