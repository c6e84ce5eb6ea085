package browser

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	// moveInterval is the time between two points of the pointer's path.
	moveInterval = 12 * time.Millisecond
	// usualWidth stands for the width of a target that is known only as a point.
	usualWidth = 24
	// releaseGrace is how long the release of a button or key gets to be written after its call is cancelled.
	releaseGrace = 100 * time.Millisecond
)

var buttonBits = map[string]int{"left": 1, "right": 2, "middle": 4}

// buttonPress describes a press of a mouse button. The zero value is one plain left click.
type buttonPress struct {
	button    string
	count     int
	modifiers int
	// position is where on its element the press belongs, or nil for near the middle.
	position *Point
}

func mouseEvent(kind string, at Point, more wire.Params) wire.Command {
	params := wire.Params{"type": kind, "x": at.X, "y": at.Y}
	maps.Copy(params, more)
	return wire.Command{Method: "Input.dispatchMouseEvent", Params: params}
}

func dragEvent(kind string, at Point, data map[string]any) wire.Command {
	params := wire.Params{"type": kind, "x": at.X, "y": at.Y, "data": data}
	return wire.Command{Method: "Input.dispatchDragEvent", Params: params}
}

// held describes a button that is down. A real mouse reports half pressure then.
func (b buttonPress) held() wire.Params {
	return wire.Params{"button": b.button, "buttons": buttonBits[b.button], "force": 0.5, "modifiers": b.modifiers}
}

func (b buttonPress) down(at Point, count int) wire.Command {
	params := b.held()
	params["clickCount"] = count
	return mouseEvent("mousePressed", at, params)
}

func (b buttonPress) up(at Point, count int) wire.Command {
	params := wire.Params{"button": b.button, "clickCount": count, "modifiers": b.modifiers}
	return mouseEvent("mouseReleased", at, params)
}

// humanDelay returns a random duration from low to high milliseconds, or 0 at the fast pace.
func (p *Page) humanDelay(low, high int) time.Duration {
	if p.in.config.Fast {
		return 0
	}
	return time.Duration(low+rand.IntN(high-low+1)) * time.Millisecond
}

// curve returns points along a bowed path that starts and ends slowly. The last point is to.
func curve(from, to Point, steps int) []Point {
	dx, dy := to.X-from.X, to.Y-from.Y
	side := float64(1 - 2*rand.IntN(2))
	bow := (0.08 + rand.Float64()*0.17) * side
	points := make([]Point, 0, steps)
	for i := 1; i < steps; i++ {
		elapsed := float64(i) / float64(steps)
		along := elapsed * elapsed * (3 - 2*elapsed)
		aside := 2 * along * (1 - along) * bow
		points = append(points, Point{
			X: max(0, math.Round(from.X+dx*along-dy*aside)),
			Y: max(0, math.Round(from.Y+dy*along+dx*aside)),
		})
	}
	return append(points, to)
}

// moveTo brings the pointer to a point. It returns once the page has seen that, which takes a frame.
func (p *Page) moveTo(ctx context.Context, to Point) error {
	return p.moveWithin(ctx, nil, to, usualWidth, true)
}

// moveWithin is moveTo for a point in a popup, whose box is the lane. A pointer that starts in or beside the lane keeps
// to it, since a menu closes when the pointer leaves it or crosses the title of the next one. A natural hand's
// time depends on the width of its target. Without wait, the fast pace returns at once.
func (p *Page) moveWithin(ctx context.Context, lane *Box, to Point, width float64, wait bool) error {
	human := !p.in.config.Fast
	if human {
		if err := p.glideTowards(ctx, lane, to, width); err != nil {
			return err
		}
	}
	p.pointer = &to
	arrival := mouseEvent("mouseMoved", to, nil)
	if wait || human {
		return p.call(ctx, arrival, nil)
	}
	p.session.Post(arrival)
	return nil
}

// glideTowards moves the pointer as a hand would, and stops one step short of the point.
func (p *Page) glideTowards(ctx context.Context, lane *Box, to Point, width float64) error {
	if p.pointer == nil {
		p.pointer = &Point{X: float64(40 + rand.IntN(300)), Y: float64(40 + rand.IntN(200))}
	}
	distance := math.Hypot(to.X-p.pointer.X, to.Y-p.pointer.Y)
	steps := min(14, 6+int(distance/80))
	if hand := p.hand(ctx); hand.IsNatural() {
		steps = 1 + int(hand.Travel(distance, width)/moveInterval)
	}
	path := curve(*p.pointer, to, steps)
	keepsToLane := lane != nil && isBeside(*lane, *p.pointer) && isBeside(*lane, to)
	start := time.Now()
	for i, point := range path[:len(path)-1] {
		if keepsToLane {
			point = nearestInside(*lane, point)
		}
		// A mouse reports nothing until it has moved by a pixel.
		if i == 0 || point != *p.pointer {
			p.session.Post(mouseEvent("mouseMoved", point, nil))
		}
		p.pointer = &point
		if err := pause(ctx, time.Until(start.Add(time.Duration(i+1)*moveInterval))); err != nil {
			return err
		}
	}
	return nil
}

// nearestInside returns the point that is nearest to at and clear of the box's border.
func nearestInside(box Box, at Point) Point {
	const border = 4
	return Point{
		X: math.Round(max(box.X+border, min(at.X, box.X+box.Width-border))),
		Y: math.Round(max(box.Y+border, min(at.Y, box.Y+box.Height-border))),
	}
}

// isBeside says whether a point is no farther from a box than a menu's item is from its submenu.
func isBeside(box Box, at Point) bool {
	const reach = 300
	nearest := nearestInside(box, at)
	return math.Hypot(nearest.X-at.X, nearest.Y-at.Y) < reach
}

// pressAt clicks where the pointer is. The button is released even if ctx ends.
func (p *Page) pressAt(ctx context.Context, at Point, b buttonPress) error {
	p.CancelChooser()
	p.expectInput(pressInput)
	b.button = cmp.Or(b.button, "left")
	for count := 1; count <= max(b.count, 1); count++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		p.session.Post(b.down(at, count))
		if !p.in.config.Fast {
			// If ctx ends during the pause, release reports that.
			_ = pause(ctx, p.hand(ctx).ButtonHold())
		}
		if err := p.release(ctx, b.up(at, count)); err != nil {
			return err
		}
	}
	return nil
}

// release sends the event that lets go of a button or key, even when no reply can be waited for.
func (p *Page) release(ctx context.Context, event proto.Request) error {
	err := locked(p.b, p.obstacleLocked)
	if err == nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		p.session.Post(event)
		return err
	}
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(releaseGrace, cancel) })
	defer stop()
	return p.call(detached, event, nil)
}

// MoveTo moves the pointer to a point of the viewport.
func (p *Page) MoveTo(ctx context.Context, to Point) error {
	return p.moveTo(ctx, to)
}

// PressAt clicks a point of the viewport with no checks and no settling.
func (p *Page) PressAt(ctx context.Context, at Point) error {
	if err := p.moveTo(ctx, at); err != nil {
		return err
	}
	return p.pressAt(ctx, at, buttonPress{})
}
