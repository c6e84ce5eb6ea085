package browser

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// fewKeys is the length of a text that takes no longer to type than to ask who would hear the keys.
const fewKeys = 3

// keysWouldGoUnheard says whether the fast pace may insert the text in one piece, since nothing could tell that from
// typing it. The field must have the focus, as a page may start to listen only then.
func (entry *textEntry) keysWouldGoUnheard(ctx context.Context) bool {
	d := entry.doc
	if !d.page.in.config.Fast || !entry.isPlainText() || d.frame.parent != nil {
		return false
	}
	if len(entry.text) <= fewKeys || strings.Contains(entry.text, "\n") {
		return false
	}
	if locked(d.page.b, func() bool { return d.hearsTyping }) {
		return false
	}
	hears, err := d.listensForTyping(ctx)
	// A page that listens once is not asked again.
	d.page.b.update(func() { d.hearsTyping = hears })
	return err == nil && !hears
}

// listensForTyping says whether the main frame's window, or any node in it, listens for one of typingEvents.
func (d *document) listensForTyping(ctx context.Context) (bool, error) {
	var ofWindow []eventListener
	var group errgroup.Group
	group.Go(func() error {
		return fault.Catch(func() (err error) {
			ofWindow, err = d.windowListeners(ctx)
			return err
		})
	})
	ofNodes, err := d.nodeListeners(ctx)
	if err := errors.Join(err, group.Wait()); err != nil {
		return false, err
	}
	return slices.ContainsFunc(slices.Concat(ofWindow, ofNodes), eventListener.isForTyping), nil
}
