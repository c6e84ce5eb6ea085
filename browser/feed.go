package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// maxDryScrolls ends a feed that goes on without any more rows. Each blank row may take one scroll more.
const maxDryScrolls = 30

// scrollOn scrolls until the list or a limit ends.
func (x *extractor) scrollOn(ctx context.Context) error {
	// troubled says that a request has failed or hung since the last new row. refused says that the site has answered
	// one with an error, at any time, since rows that were fetched earlier may still follow that.
	var troubled, refused bool
	for dry := 0; x.Stopped == ""; {
		moved, changes, err := x.scroll(ctx, false)
		if err != nil {
			return err
		}
		troubled = troubled || len(changes.troubledAddresses()) > 0
		refused = refused || slices.ContainsFunc(changes.FailedRequests, func(r FailedRequest) bool { return r.Status >= 400 && r.Status != 404 })
		wait := moreRowsWait
		if moved {
			// Within a list that is all there already, a scroll may well show nothing new.
			wait = 0
		}
		switch fresh, err := x.awaitRows(ctx, wait); {
		case err != nil || x.Stopped != "":
			return err
		case fresh:
			troubled, dry = false, 0
		case moved:
			if dry++; dry >= maxDryScrolls+len(x.shells) {
				x.Stopped = fmt.Sprintf("the page goes on, but %d scrolls brought no new row", dry)
			}
		case troubled || refused:
			x.Stopped = requestFailed
		default:
			return nil
		}
	}
	return nil
}

// scroll moves the list on by about a screen, lets the page answer, and says whether the list moved.
func (x *extractor) scroll(ctx context.Context, toTop bool) (moved bool, _ *Changes, _ error) {
	p := x.page
	result, err := p.act(ctx, func(a *action) error {
		return p.read(ctx, x.recipe.FrameID, func(d *document) error {
			if err := a.watch(ctx, d); err != nil {
				return err
			}
			a.sending(true)
			return d.run(ctx, &moved, "scrollRows", x.rows, toTop, x.shells)
		})
	})
	return moved, cmp.Or(result.Changes, &Changes{}), err
}
