package browser

import (
	"bytes"
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	// pictureInterval is the rest after each new picture. Drawing them takes processor time from the agent.
	pictureInterval = 70 * time.Millisecond
	// firstPictureWait is how long a screencast gets for its first picture. One that starts amid a commit sends none.
	firstPictureWait = time.Second
	// pointingLimit bounds the search for a box that is only shown.
	pointingLimit = time.Second
)

var startScreencast = wire.Command{
	Method: "Page.startScreencast",
	Params: wire.Params{"format": "jpeg", "quality": 75, "maxWidth": 1920, "maxHeight": 1920},
}

// View is what somebody who watches a page sees.
type View struct {
	// JPEG shows the viewport, and is nil until the first picture. Pictures counts the pictures so far.
	JPEG     []byte
	Pictures int
	// Width and Height are the viewport's, in CSS pixels.
	Width, Height float64
	// Target is where the latest action is aimed, and Targets counts those so far.
	Target  Box
	Targets int
}

// screencast is shared by those who watch a page. The Browser's mu guards it.
type screencast struct {
	watchers map[chan View]struct{}
	view     View
	// received counts the pictures from the browser, also those that showed nothing new.
	received int
}

// Watch gives the page's view each time that it changes, until ctx ends. A receiver that is slow gets only the
// latest. Watch needs no Lock, and puts nothing into the page.
func (p *Page) Watch(ctx context.Context) <-chan View {
	views := make(chan View, 1)
	p.b.update(func() {
		if p.endedLocked() != nil {
			return
		}
		if p.screencast == nil {
			p.screencast = &screencast{watchers: map[chan View]struct{}{}}
			p.b.spawn(p.runScreencast, func() { p.screencast = nil })
		}
		cast := p.screencast
		cast.watchers[views] = struct{}{}
		views <- cast.view
		context.AfterFunc(ctx, func() {
			p.b.update(func() { delete(cast.watchers, views) })
		})
	})
	return views
}

// runScreencast stops the browser's screencast after each new picture, and starts it again after a rest. Holding back
// the acknowledgements would slow it too, but would lose the last picture of an animation.
func (p *Page) runScreencast() {
	b := p.b
	cast := locked(b, func() *screencast { return p.screencast })
	unwantedLocked := func() bool { return len(cast.watchers) == 0 || p.endedLocked() != nil || b.life.Err() != nil }
	for {
		var before screencast
		var over bool
		b.update(func() {
			before = *cast
			over = unwantedLocked()
			if over {
				p.screencast = nil
			}
		})
		if over {
			return
		}
		p.session.Post(startScreencast)
		// These waits fail only at shutdown, which the next round notices.
		started, _ := b.await(b.life, firstPictureWait, func() bool {
			return cast.received > before.received || unwantedLocked()
		})
		if started {
			_, _ = b.await(b.life, time.Minute, func() bool {
				return cast.view.Pictures > before.view.Pictures || unwantedLocked()
			})
		}
		p.session.Post(proto.PageStopScreencast{})
		_ = pause(b.life, pictureInterval)
	}
}

func (c *screencast) showLocked(jpeg []byte, width, height float64) {
	c.received++
	if bytes.Equal(jpeg, c.view.JPEG) && width == c.view.Width && height == c.view.Height {
		return
	}
	c.view.JPEG = jpeg
	c.view.Width = width
	c.view.Height = height
	c.view.Pictures++
	c.publishLocked()
}

// publishLocked replaces whatever view a watcher has not taken yet.
func (c *screencast) publishLocked() {
	for views := range c.watchers {
		select {
		case <-views:
		default:
		}
		views <- c.view
	}
}

func (p *Page) isWatched() bool { return locked(p.b, func() bool { return p.screencast != nil }) }

// showTarget tells those who watch, if any, where the next input goes.
func (p *Page) showTarget(box Box) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	if cast := p.screencast; cast != nil {
		cast.view.Target = box
		cast.view.Targets++
		cast.publishLocked()
	}
}

// PointAt shows a target to those who watch the page. It returns at once, and needs no Lock.
func (p *Page) PointAt(t Target) {
	if !p.isWatched() {
		return
	}
	p.b.spawn(func() {
		ctx, cancel := context.WithTimeout(p.b.life, pointingLimit)
		defer cancel()
		if e, err := p.findWithoutTurn(ctx, t); err == nil {
			e.point()
		}
	}, nil)
}

// point shows the element to those who watch its page. The action does not wait for that.
func (e element) point() {
	p := e.doc.page
	if e.node == 0 || !p.isWatched() {
		return
	}
	p.b.spawn(func() {
		ctx, cancel := context.WithTimeout(p.b.life, pointingLimit)
		defer cancel()
		if box, err := e.box(ctx); err == nil && box != nil {
			p.showTarget(*box)
		}
	}, nil)
}

// keepDrawing has the page draw until stop is called. A tab behind another draws nothing, and so has no picture to
// give, unless it is being watched.
func (p *Page) keepDrawing(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	if p.in.isAttached() || (p.background && p.in.config.Persona.Headed) {
		p.Watch(ctx)
	}
	return stop
}
