package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/extract"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
)

// Recipe says which rows to read and how to get to more of them.
type Recipe = extract.Recipe

// RecipeField is one value of a row: the text or an attribute of the first match, or of all.
type RecipeField = extract.RecipeField

// Extraction is the rows that a recipe found.
type Extraction = extract.Extraction

// Extract reads rows, and follows the next control or scrolls until the list or a limit ends. A failure after the
// first page keeps the rows so far and is reported in Stopped.
func (p *Page) Extract(ctx context.Context, r Recipe) (Extraction, error) {
	if r.Scroll {
		// Each scroll waits for two frames.
		if err := p.drawAtFullRate(ctx); err != nil {
			return Extraction{}, err
		}
	}
	list := listFrame{page: p, frameID: r.FrameID}
	found, err := extract.Run(ctx, list, r)
	if err == nil && found.Complete {
		found.Stopped = list.undrawnRows(ctx, r)
		found.Complete = found.Stopped == ""
	}
	return found, err
}

// undrawnRows says why the rows that a recipe found are not all, if they are those of a partial view, or else "".
func (l listFrame) undrawnRows(ctx context.Context, r Recipe) string {
	steps, _ := parseSelector(r.Rows)
	var views []partialView
	err := l.page.read(ctx, l.frameID, func(d *document) error { return d.run(ctx, &views, "partialRows", steps) })
	switch {
	case err != nil:
		// The rows are worth keeping even if the page has gone since.
		return fmt.Sprintf("the list may be virtual and have more rows, which could not be checked: %v", err)
	case len(views) == 0:
		return ""
	case views[0].Kind != "list":
		return fmt.Sprintf("the %s keeps only some of its lines in the page. %s with scroll: true reads all",
			views[0].Kind, fault.Tool("get_text"))
	case r.Scroll:
		return ""
	}
	return fmt.Sprintf("the list is virtual: only %d of about %d rows are in the page. Give scroll: true",
		views[0].Shown, views[0].Total)
}

// listFrame is the frame that holds a list. It implements extract.Page.
type listFrame struct {
	page    *Page
	frameID string
}

func (l listFrame) AwaitMatch(ctx context.Context, selector string, limit time.Duration) error {
	_, err := l.page.locate(ctx, Target{Selector: selector, FrameID: l.frameID}, limit)
	return err
}

func (l listFrame) ReadRows(
	ctx context.Context, rows []selector.Step, fields []extract.Field, limit int,
) (extract.View, error) {
	var view extract.View
	err := l.page.read(ctx, l.frameID, func(d *document) error {
		view = extract.View{Document: d.loaderID}
		return d.run(ctx, &view.Rows, "readRows", rows, fields, limit)
	})
	return view, err
}

func (l listFrame) Scroll(
	ctx context.Context, rows []selector.Step, toTop bool, blanks []int,
) (bool, extract.Trouble, error) {
	if !toTop {
		noteRequests, err := l.page.paceScroll(ctx)
		if err != nil {
			return false, extract.Trouble{}, err
		}
		defer noteRequests()
	}
	var moved bool
	result, err := l.page.act(ctx, func(a *action) error {
		return l.page.read(ctx, l.frameID, func(d *document) error {
			if err := a.watch(ctx, d); err != nil {
				return err
			}
			a.sending(lastInput)
			return d.run(ctx, &moved, "scrollRows", rows, toTop, blanks)
		})
	})
	return moved, troubleOf(result), err
}

func (l listFrame) FindControl(ctx context.Context, steps []selector.Step) (extract.Control, error) {
	var found element
	err := l.page.read(ctx, l.frameID, func(d *document) error {
		found = element{doc: d}
		return d.run(ctx, &found.node, "findUsable", steps)
	})
	if err != nil || found.node == 0 {
		return nil, err
	}
	return nextControl{page: l.page, element: found}, nil
}

func (l listFrame) Shows(ctx context.Context, selector string) (bool, error) {
	found, err := l.page.stateOf(ctx, Target{Selector: selector, FrameID: l.frameID})
	if fault.HasCode(err, fault.NoSuchFrame, fault.NavigationPending) {
		return false, nil
	}
	return found.Visible, err
}

func (l listFrame) Requests() []RequestInfo { return l.page.Requests() }

func (l listFrame) EndpointsOfLoad() traffic.Endpoints {
	p := l.page
	return locked(p.b, func() traffic.Endpoints { return p.requests.EndpointsOfLoad(p.main.doc.request) })
}

func (listFrame) ReportProgress(ctx context.Context, rows, pages int) {
	ReportProgress(ctx, float64(rows), 0, fmt.Sprintf("%d rows from %d pages", rows, pages))
}

// nextControl is the link or button to a list's next page. It implements extract.Control.
type nextControl struct {
	page    *Page
	element element
}

// Follow clicks the control or, where the mode allows no clicks, loads its link.
func (c nextControl) Follow(ctx context.Context) (extract.Trouble, error) {
	if err := c.page.awaitAnswers(ctx); err != nil {
		return extract.Trouble{}, err
	}
	config := c.page.in.config
	use := c.click
	if config.NoSubmit {
		use = c.loadLink
	}
	result, err := c.page.turnSupervised(ctx, use)
	switch {
	case err != nil:
		return extract.Trouble{}, err
	case result.Changes != nil && result.Changes.NavigationBlocked():
		return extract.Trouble{}, config.blockedError(result.Changes.BlockedHosts[0])
	case result.Status >= 400:
		return extract.Trouble{}, fault.Errorf(fault.HTTPError, "the next page answered HTTP %d", result.Status)
	case result.NavigationPending:
		return extract.Trouble{}, errStillLoading
	}
	return troubleOf(result), nil
}

// turnSupervised uses a next control at the pace of the page's Supervisor, if it has one. A control that loads a
// document is paced by that request. One that redraws the page in place gets awaitTurn, to call before its input.
func (p *Page) turnSupervised(
	ctx context.Context, use func(ctx context.Context, awaitTurn func() error) (Result, error),
) (Result, error) {
	s := locked(p.b, func() *supervision { return p.supervision })
	if s == nil {
		return use(ctx, nil)
	}
	var awaitTurn func() error
	p.b.update(func() {
		clear(s.requested)
		if !s.turnLoaded {
			awaitTurn = func() error { return s.BeforeNext(ctx, p.URL()) }
		}
	})
	before := p.mainDocument()
	result, err := use(ctx, awaitTurn)
	p.b.update(func() { s.turnLoaded = p.main.doc != before })
	if refusal := locked(p.b, p.refusalLocked); refusal != nil {
		return Result{}, refusal
	}
	return result, err
}

func (c nextControl) click(ctx context.Context, awaitTurn func() error) (Result, error) {
	return c.page.act(ctx, func(a *action) error {
		a.patient = true
		if awaitTurn != nil {
			// The pointer's way there would otherwise shorten the pause before the request after this one.
			if err := a.reach(ctx, c.element, usable, func(spot) error { return awaitTurn() }); err != nil {
				return err
			}
		}
		if err := a.watch(ctx, c.element.doc); err != nil {
			return err
		}
		return a.click(ctx, c.element, buttonPress{}, lastInput)
	})
}

func (c nextControl) loadLink(ctx context.Context, _ func() error) (Result, error) {
	var link string
	if err := c.element.run(ctx, &link, "linkAddress"); err != nil {
		return Result{}, err
	}
	if link == "" {
		return Result{}, fault.Errorf(fault.ModeRefused, "--mode allows no clicks, and next is not a link")
	}
	return c.page.Navigate(ctx, link)
}

func troubleOf(result Result) extract.Trouble {
	if result.Changes == nil {
		return extract.Trouble{}
	}
	trouble := extract.Trouble{Addresses: result.Changes.troubledAddresses()}
	for _, failed := range result.Changes.FailedRequests {
		trouble.Statuses = append(trouble.Statuses, failed.Status)
	}
	return trouble
}
