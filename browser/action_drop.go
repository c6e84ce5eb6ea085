package browser

import (
	"context"
	"maps"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// dragCopy is the drag operation that a drag from another program offers.
const dragCopy = 1

// Drop lets go of files, and of texts by their MIME type, over the target, as if they came from another program.
func (p *Page) Drop(ctx context.Context, t Target, files []guard.File, texts map[string]string) (Result, error) {
	if err := p.in.checkReadable(pathsOf(files)); err != nil {
		return Result{}, err
	}
	data := dropData(files, texts)
	return p.act(ctx, func(a *action) error {
		e, err := a.target(ctx, t)
		if err != nil {
			return err
		}
		return a.reach(ctx, e, usable, func(s spot) error {
			if err := e.doc.run(ctx, nil, "watchDrop"); err != nil {
				return err
			}
			a.sending(moreInput)
			accepted, err := p.offerDrop(ctx, e.doc, s.onPage, data)
			if err == nil && !accepted {
				err = fault.Errorf(fault.WrongElement,
					"%s does not take this drop, so nothing was dropped. Choose the drop zone itself", t.Selector)
			}
			if err != nil {
				p.session.Post(dragEvent("dragCancel", s.onPage, data))
				return err
			}
			a.verify = func(ctx context.Context) error { return verifyDrop(ctx, e.doc, t) }
			a.sending(lastInput)
			// The page would be left in mid-drag if the drop were not sent.
			return p.call(context.WithoutCancel(ctx), dragEvent("drop", s.onPage, data), nil)
		})
	})
}

// verifyDrop fails unless the page has got the drop.
func verifyDrop(ctx context.Context, d *document, t Target) error {
	var received bool
	err := poll(ctx, effectWait, func() (bool, error) {
		err := d.run(ctx, &received, "receivedDrop")
		return received, err
	})
	if err != nil || received {
		return err
	}
	return fault.Errorf(fault.WrongElement,
		"%s refused this drop, so nothing was dropped. Take a snapshot to see what it takes", t.Selector)
}

// dropData describes what is dragged, in CDP's terms.
func dropData(files []guard.File, texts map[string]string) map[string]any {
	items := []wire.Params{}
	for _, mimeType := range slices.Sorted(maps.Keys(texts)) {
		items = append(items, wire.Params{"mimeType": mimeType, "data": texts[mimeType]})
	}
	return map[string]any{"items": items, "files": pathsOf(files), "dragOperationsMask": dragCopy}
}

// offerDrop drags data over a point, and reports whether the page would accept it there.
func (p *Page) offerDrop(ctx context.Context, d *document, at Point, data map[string]any) (bool, error) {
	for _, kind := range []string{"dragEnter", "dragOver"} {
		if err := p.call(ctx, dragEvent(kind, at, data), nil); err != nil {
			return false, err
		}
	}
	var accepted bool
	err := d.run(ctx, &accepted, "welcomesDrop")
	return accepted, err
}
