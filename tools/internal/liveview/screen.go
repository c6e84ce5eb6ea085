package liveview

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// screen is a viewer's watch of one page. Its zero value watches none.
type screen struct {
	page   *browser.Page
	views  <-chan browser.View
	stop   context.CancelFunc
	latest browser.View
	// These count what has been sent, as browser.View does.
	pictures, targets int
}

// watch turns to a page, or with nil to none.
func (w *viewer) watch(ctx context.Context, page *browser.Page) {
	if page == w.screen.page {
		return
	}
	if w.screen.page != nil {
		w.screen.stop()
	}
	w.screen = screen{page: page}
	if page != nil {
		ctx, w.screen.stop = context.WithCancel(ctx)
		w.screen.views = page.Watch(ctx)
	}
}

// sendScreen sends a new target at once, and the latest picture if the page has drawn the one before.
func (w *viewer) sendScreen(ctx context.Context) error {
	s := &w.screen
	view := s.latest
	if view.Targets != s.targets {
		s.targets = view.Targets
		if err := w.write(ctx, jsontext.Object{"type": "target", "box": view.Target}); err != nil {
			return err
		}
	}
	if view.Pictures == s.pictures || !w.beginDrawing() {
		return nil
	}
	s.pictures = view.Pictures
	return w.write(ctx, jsontext.Object{
		"type": "picture", "page": s.page.ID(), "width": view.Width, "height": view.Height, "jpeg": view.JPEG,
	})
}

func (w *viewer) beginDrawing() bool {
	w.view.mu.Lock()
	defer w.view.mu.Unlock()
	wasFree := !w.isDrawing
	w.isDrawing = true
	return wasFree
}
