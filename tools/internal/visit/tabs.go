package visit

import (
	"context"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// maxTabUses is how many pages a tab loads before it is replaced, which bounds what pages can leak into its process.
const maxTabUses = 100

// tabPool lends background tabs, and keeps those that served well as spares.
type tabPool struct {
	browser *browser.Browser

	mu     sync.Mutex
	spares []*tab
}

type tab struct {
	page *browser.Page
	uses int
}

// pageReader reads the page that a navigation led to.
type pageReader func(*browser.Page, browser.Result) error

// loading is one use of a tab. supervisor may be nil, but then in all uses of a pool.
type loading struct {
	address    string
	supervisor browser.Supervisor
	read       pageReader
	// ownTab asks for a new tab, which serves nothing else.
	ownTab bool
	// capture is the pattern of the requests whose answers read may ask for, or empty.
	capture string
	// report, if set, gets a last look at the page, if one was reached.
	report *report
}

// load navigates a tab to the address and lends it to read. A spare tab may have died while it waited. That is no
// fault of the address, which was never requested, so the next tab takes its place.
func (p *tabPool) load(ctx context.Context, l loading) error {
	for {
		t, err := p.take(ctx, l.ownTab)
		if err != nil {
			return err
		}
		wasSpare := t.uses > 0
		wasDead, err := p.loadIn(ctx, t, l)
		if !wasSpare || !wasDead {
			return err
		}
	}
}

// loadIn uses a tab once. It then keeps the tab as a spare, or closes one that failed or is worn.
func (p *tabPool) loadIn(ctx context.Context, t *tab, l loading) (wasDead bool, err error) {
	reusable := false
	defer func() {
		if reusable {
			p.keep(t)
		} else {
			_ = t.page.Close(ctx)
		}
	}()
	t.uses++
	if l.supervisor != nil {
		supervised, release := context.WithCancel(ctx)
		defer release()
		if err := t.page.Supervise(supervised, l.supervisor); err != nil {
			return foundTabDead(err), err
		}
	}
	if l.capture != "" {
		stop := t.page.Capture(l.capture, false)
		defer stop()
	}
	result, err := t.page.Navigate(ctx, l.address)
	if err != nil {
		return foundTabDead(err), err
	}
	err = l.read(t.page, result)
	// A picture restores the tab's window, which would slow its later pages.
	inspected := result.Navigated && l.report.inspect(ctx, t.page, err)
	reusable = err == nil && !inspected && !l.ownTab && t.uses < maxTabUses
	return false, err
}

// foundTabDead reports whether a navigation failed before it sent anything, because its tab or browser was gone.
func foundTabDead(err error) bool {
	// An error that came before the navigation began has no outcome of its own.
	failure := browser.AsError(err, browser.NotStarted)
	switch failure.Code {
	case browser.CodeBrowserCrashed, browser.CodePageClosed, browser.CodePageCrashed:
		return failure.Outcome == browser.NotStarted
	}
	return false
}

// take returns a spare tab, unless it must be new, or else opens one.
func (p *tabPool) take(ctx context.Context, mustBeNew bool) (*tab, error) {
	if !mustBeNew {
		if spare := p.takeSpare(); spare != nil {
			return spare, nil
		}
	}
	page, err := p.browser.OpenBackground(ctx)
	if err != nil {
		return nil, err
	}
	return &tab{page: page}, nil
}

func (p *tabPool) takeSpare() *tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.spares) - 1
	if last < 0 {
		return nil
	}
	spare := p.spares[last]
	p.spares = p.spares[:last]
	return spare
}

func (p *tabPool) keep(t *tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spares = append(p.spares, t)
}

func (p *tabPool) close() {
	for _, t := range p.spares {
		_ = t.page.Close(context.Background())
	}
}
