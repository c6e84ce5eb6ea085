package extract

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// turnPages follows the next control until the list or a limit ends.
func (x *extractor) turnPages(ctx context.Context) error {
	next, err := x.awaitNext(ctx)
	if err != nil {
		return err
	}
	x.NextUnmatched = x.Stopped == "" && next == nil
	if x.NextUnmatched {
		x.NextDisabled = x.page.AwaitMatch(ctx, x.recipe.Next, 0) == nil
	}
	endpoints := x.page.EndpointsOfLoad()
	// usualGain is how many rows the latest page without trouble had. A page with fewer may have lost some.
	usualGain := len(x.Rows)
	for next != nil && x.Stopped == "" {
		before := len(x.Rows)
		if x.Pages >= x.recipe.MaxPages {
			x.Stopped = maxPagesReached
			break
		}
		if before >= x.recipe.MaxRows {
			x.Stopped = maxRowsReached
			break
		}
		var trouble Trouble
		next, trouble, err = x.turnPage(ctx, next)
		if err != nil {
			return err
		}
		gain := len(x.Rows) - before
		whole := gain >= usualGain && next != nil
		endpoints.Note(trouble.Addresses, whole, x.page.Requests())
		if len(trouble.Addresses) == 0 {
			usualGain = gain
		}
	}
	seemsEnded := x.Stopped == "" || x.Stopped == looped
	if seemsEnded && endpoints.MayHaveCostRows() {
		x.Stopped = requestFailed
	}
	return nil
}

// awaitNext returns the next control, or nil if none can be used. A page may draw it late, and a list that loads in
// place mostly takes it away until the rows are there.
func (x *extractor) awaitNext(ctx context.Context) (Control, error) {
	var next Control
	err := wait.Poll(ctx, drawWait, func() (bool, error) {
		var err error
		next, err = x.page.FindControl(ctx, x.selectors.next)
		return next != nil, err
	})
	return next, err
}

// turnPage takes the rows that a control leads to. It returns the control after it, or nil.
func (x *extractor) turnPage(ctx context.Context, control Control) (Control, Trouble, error) {
	if err := x.askForMore(); err != nil {
		return nil, Trouble{}, err
	}
	trouble, err := control.Follow(ctx)
	if err != nil {
		return nil, trouble, err
	}
	if err := x.awaitSign(ctx); err != nil {
		return nil, trouble, err
	}
	// The control's return is the sign that the rows have come.
	if _, err := x.awaitNext(ctx); err != nil {
		return nil, trouble, err
	}
	gained, err := x.awaitRows(ctx, max(moreRowsWait, x.recipe.patience()))
	if err != nil {
		return nil, trouble, err
	}
	if !gained {
		if x.Stopped == "" {
			x.Stopped = looped
		}
		return nil, trouble, nil
	}
	if x.recipe.WaitFor != "" {
		// The rows may have come after the wait for the control, which then follows them.
		next, err := x.awaitNext(ctx)
		return next, trouble, err
	}
	next, err := x.page.FindControl(ctx, x.selectors.next)
	return next, trouble, err
}
