package browser

import (
	"cmp"
	"context"
	"slices"
)

// turn clicks the next control, and says whether it did.
func (x *extractor) turn(ctx context.Context) (bool, error) {
	p := x.page
	var next element
	err := p.read(ctx, x.recipe.FrameID, func(d *document) error {
		next.doc = d
		return d.run(ctx, &next.node, "findUsable", x.next)
	})
	switch {
	case err != nil || next.node == 0:
		return false, err
	case x.Pages >= x.recipe.MaxPages:
		x.Stopped = "maxPages"
		return false, nil
	case len(x.Rows) >= x.recipe.MaxRows:
		x.Stopped = "maxRows"
		return false, nil
	}
	var result Result
	if p.in.config.NoSubmit {
		var link string
		if err = next.run(ctx, &link, "linkAddress"); err == nil && link == "" {
			err = Errorf("mode_refused", "--mode allows no clicks, and next is not a link")
		}
		if err == nil {
			result, err = p.Navigate(ctx, link)
		}
	} else {
		result, err = p.act(ctx, func(a *action) error {
			a.patient = true
			if err := a.watch(ctx, next.doc); err != nil {
				return err
			}
			return a.click(ctx, next, press{}, true)
		})
	}
	if err == nil {
		err = p.in.config.turnFailure(result)
	}
	return err == nil, err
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

// scroll moves the list on by about a screen, lets the page answer, and says whether the list moved.
func (x *extractor) scroll(ctx context.Context, toTop bool) (moved bool, err error) {
	p := x.page
	result, err := p.act(ctx, func(a *action) error {
		return p.read(ctx, x.recipe.FrameID, func(d *document) error {
			if err := a.watch(ctx, d); err != nil {
				return err
			}
			a.sending(true)
			return d.run(ctx, &moved, "scrollRows", x.rows, toTop)
		})
	})
	if changes := result.Changes; err == nil && changes != nil {
		x.refused = x.refused || slices.ContainsFunc(changes.FailedRequests, func(r FailedRequest) bool { return r.Status >= 400 && r.Status != 404 })
		x.troubled = x.troubled || len(changes.FailedRequests)+len(changes.PendingRequests) > 0
	}
	return moved, err
}
