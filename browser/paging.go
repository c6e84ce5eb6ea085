package browser

import (
	"cmp"
	"context"
)

// turnPages follows the next control until the list or a limit ends.
func (x *extractor) turnPages(ctx context.Context) error {
	next, err := x.findNext(ctx)
	x.NextUnmatched = err == nil && x.Stopped == "" && next.node == 0
	for err == nil && x.Stopped == "" && next.node != 0 {
		switch {
		case x.Pages >= x.recipe.MaxPages:
			x.Stopped = "maxPages"
		case len(x.Rows) >= x.recipe.MaxRows:
			x.Stopped = "maxRows"
		default:
			next, err = x.turn(ctx, next)
		}
	}
	return err
}

// findNext returns the next control, whose node is 0 if none can be used.
func (x *extractor) findNext(ctx context.Context) (next element, err error) {
	err = x.page.read(ctx, x.recipe.FrameID, func(d *document) error {
		next.doc = d
		return d.run(ctx, &next.node, "findUsable", x.next)
	})
	return next, err
}

// turn takes the rows that a next control leads to, and returns the control after it.
func (x *extractor) turn(ctx context.Context, used element) (next element, err error) {
	result, err := x.follow(ctx, used)
	if err == nil {
		err = x.page.in.config.turnFailure(result)
	}
	if err != nil {
		return next, err
	}
	// A list that loads in place mostly takes its control away until the rows are there.
	inPlace := used.doc.frame.document() == used.doc
	if inPlace {
		err = poll(ctx, readyWait, func() (bool, error) {
			control, err := x.findNext(ctx)
			return control.node != 0, err
		})
	}
	if err != nil {
		return next, err
	}
	fresh, err := x.awaitRows(ctx, moreRowsWait)
	if err == nil && fresh {
		next, err = x.findNext(ctx)
	}
	switch {
	case err != nil || x.Stopped != "":
	case inPlace && result.Changes.hasTrouble() && (!fresh || next.node == 0):
		x.Stopped = requestFailed
	case !fresh:
		x.Stopped = "loop: next led to rows that were read already, or to none"
	}
	return next, err
}

// follow clicks the next control or, where the mode allows no clicks, loads its link.
func (x *extractor) follow(ctx context.Context, next element) (Result, error) {
	p := x.page
	if !p.in.config.NoSubmit {
		return p.act(ctx, func(a *action) error {
			a.patient = true
			if err := a.watch(ctx, next.doc); err != nil {
				return err
			}
			return a.click(ctx, next, press{}, true)
		})
	}
	var link string
	if err := next.run(ctx, &link, "linkAddress"); err != nil {
		return Result{}, err
	}
	if link == "" {
		return Result{}, Errorf("mode_refused", "--mode allows no clicks, and next is not a link")
	}
	return p.Navigate(ctx, link)
}

func (c *Config) turnFailure(result Result) error {
	switch changes := cmp.Or(result.Changes, &Changes{}); {
	case changes.navigationBlocked:
		return c.blockedError(changes.BlockedHosts[0])
	case result.Status >= 400:
		return Errorf("http_error", "the next page answered HTTP %d", result.Status)
	case result.NavigationPending:
		return errStillLoading
	}
	return nil
}
