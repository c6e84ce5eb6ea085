package browser

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	// maxAims bounds the pictures of one call, such as one that fills a long form.
	maxAims = 12
	// aimTimeout is the longest that a picture holds an action up.
	aimTimeout = 2 * time.Second
)

// captureViewport has no clip, for which the browser would resize the page amid the action.
var captureViewport = wire.Command{
	Method: "Page.captureScreenshot", Params: wire.Params{"format": "jpeg", "quality": 50},
}

// Aim shows a page just before input went to a target.
type Aim struct {
	// JPEG shows the viewport, whose size Width and Height give in CSS pixels.
	JPEG          []byte
	Width, Height float64
	// Target is in the viewport, and has no size if it is a point.
	Target Box
}

// aimLog holds the aims of one call. The Browser's mu guards it.
type aimLog struct {
	aims []Aim
	// pending is the place of the latest aim, while its target has had no input. A new aim then replaces that one.
	pending *aimPlace
}

// aimPlace tells whether a picture still shows a target where it is.
type aimPlace struct{ view, target Box }

// KeepAims has the page's actions take a picture of each target, until TakeAims.
func (p *Page) KeepAims() {
	p.b.update(func() { p.aimLog = &aimLog{} })
}

// TakeAims returns the pictures that were taken since KeepAims, and has no more taken.
func (p *Page) TakeAims() []Aim {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	log := p.aimLog
	p.aimLog = nil
	if log == nil {
		return nil
	}
	return log.aims
}

// finishAimLocked keeps the latest aim as it is, since input has followed it or another target is next.
func (p *Page) finishAimLocked() {
	if p.aimLog != nil {
		p.aimLog.pending = nil
	}
}

// keepAim takes a picture of the element, if those are kept.
func (e element) keepAim(ctx context.Context) {
	if e.node != 0 {
		e.doc.page.keepAim(ctx, e.box)
	}
}

// keepAim takes a picture of the box that measure gives, if those are kept. No action fails for want of one.
func (p *Page) keepAim(ctx context.Context, measure func(context.Context) (*Box, error)) {
	log := locked(p.b, func() *aimLog { return p.aimLog })
	if log == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, aimTimeout)
	defer cancel()
	target, err := measure(ctx)
	if err != nil || target == nil {
		return
	}
	view, err := p.viewport(ctx)
	if err != nil || !view.shows(*target) {
		return
	}
	place := aimPlace{view: view.Box, target: *target}
	if !locked(p.b, func() bool { return log.wantsLocked(place) }) {
		return
	}
	stop := p.keepDrawing(ctx)
	defer stop()
	var captured struct{ Data []byte }
	if err := p.call(ctx, captureViewport, &captured); err != nil {
		return
	}
	aim := Aim{JPEG: captured.Data, Width: view.Width, Height: view.Height, Target: *target}
	p.b.update(func() { log.addLocked(aim, place) })
}

func (l *aimLog) wantsLocked(place aimPlace) bool {
	if l.pending != nil {
		return *l.pending != place
	}
	return len(l.aims) < maxAims
}

func (l *aimLog) addLocked(aim Aim, place aimPlace) {
	if l.pending != nil {
		l.aims = l.aims[:len(l.aims)-1]
	}
	l.aims = append(l.aims, aim)
	l.pending = &place
}

// shows says whether any of a box, in the viewport's own coordinates, is within it.
func (v viewport) shows(box Box) bool {
	return box.X+box.Width >= 0 && box.Y+box.Height >= 0 && box.X < v.Width && box.Y < v.Height
}
