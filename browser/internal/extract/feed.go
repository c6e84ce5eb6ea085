package extract

import (
	"context"
	"fmt"
	"slices"
)

// maxEmptyScrolls ends a feed that goes on without any more rows. Each blank row may take one scroll more.
const maxEmptyScrolls = 30

// scrollOn scrolls until the list or a limit ends.
func (x *extractor) scrollOn(ctx context.Context) error {
	// troubled says that a request has failed or hung since the last new row.
	troubled := false
	// refused says that the site has answered a request with an error. New rows do not clear it, since they may have
	// been fetched before that.
	refused := false
	emptyScrolls := 0
	for x.Stopped == "" {
		if err := x.askForMore(); err != nil {
			return err
		}
		moved, trouble, err := x.page.Scroll(ctx, x.selectors.rows, false, x.blanks)
		if err != nil {
			return err
		}
		troubled = troubled || len(trouble.Addresses) > 0
		refused = refused || slices.ContainsFunc(trouble.Statuses, isRefusal)
		limit := moreRowsWait
		if moved {
			// Within a list that is all there already, a scroll may well show nothing new.
			limit = 0
		}
		gained, err := x.awaitRows(ctx, limit)
		if err != nil || x.Stopped != "" {
			return err
		}
		switch {
		case gained:
			troubled = false
			emptyScrolls = 0
		case moved:
			emptyScrolls++
			if emptyScrolls >= maxEmptyScrolls+len(x.blanks) {
				x.Stopped = fmt.Sprintf("the page goes on, but %d scrolls brought no new row", emptyScrolls)
			}
		case troubled || refused:
			x.Stopped = requestFailed
		default:
			return nil
		}
	}
	return nil
}

// isRefusal says whether a status means that the site would not or could not serve something that it has.
func isRefusal(status int) bool { return status >= 400 && status != 404 }
