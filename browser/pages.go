package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// PageInfo describes an open page.
type PageInfo struct {
	PageID  string `json:"pageId"`
	Current bool   `json:"current"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	// Shared marks a tab of the user's, which can't be closed.
	Shared bool `json:"shared,omitempty"`
}

// PageList is the state of all pages.
type PageList struct {
	Running bool       `json:"running"`
	Pages   []PageInfo `json:"pages"`
}

// listedLocked returns the pages that callers can see.
func (in *instance) listedLocked() []*Page {
	return slices.DeleteFunc(slices.Clone(in.pages), func(p *Page) bool { return p.id == "" || p.discarded })
}

// listedLocked returns the pages of the running browser that callers can see.
func (b *Browser) listedLocked() []*Page {
	if b.running == nil {
		return nil
	}
	return b.running.listedLocked()
}

// currentLocked returns the current page, or nil. While that is being closed, it is the newest of the others.
func (in *instance) currentLocked() *Page {
	if in.current == nil || !in.current.discarded {
		return in.current
	}
	return in.newestOwnLocked()
}

// newestOwnLocked returns the newest listed page that is not the user's, or nil.
func (in *instance) newestOwnLocked() *Page {
	open := in.ownListedLocked()
	if len(open) == 0 {
		return nil
	}
	return open[len(open)-1]
}

// isInUseLocked says whether a browser runs that a call has needed.
func (b *Browser) isInUseLocked() bool { return b.running != nil && !b.standby }

// OpenPages returns the open pages. It never starts the browser.
func (b *Browser) OpenPages() []*Page { return locked(b, b.listedLocked) }

// List describes the open pages. It never starts the browser.
func (b *Browser) List(ctx context.Context) PageList {
	list := PageList{Running: locked(b, b.isInUseLocked), Pages: []PageInfo{}}
	for _, p := range b.OpenPages() {
		list.Pages = append(list.Pages, p.Info(ctx))
	}
	return list
}

// Find returns the open page with that id, or the current one for "". It never starts the browser.
func (b *Browser) Find(id string) (*Page, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var ids []string
	for _, p := range b.listedLocked() {
		if p.id == id || (id == "" && p == p.in.currentLocked()) {
			return p, nil
		}
		ids = append(ids, p.id)
	}
	switch {
	case b.loss != "":
		return nil, b.goneError()
	case len(ids) == 0:
		return nil, fault.Errorf(fault.NoSuchPage,
			"no page is open. Call %s or %s", fault.Tool("navigate"), fault.Tool("open_page"))
	case id == "":
		return nil, fault.Errorf(fault.NoSuchPage,
			"no page is current. Choose one of %s with %s", strings.Join(ids, ", "), fault.Tool("select_page"))
	}
	return nil, fault.Errorf(fault.NoSuchPage, "there is no page %q. The open ones are %s", id, strings.Join(ids, ", "))
}

// Select makes the page current and brings it forward, unless it has closed. The user's tabs stay where they are.
func (p *Page) Select() {
	p.b.update(func() {
		if !p.closed && !p.discarded {
			p.in.current = p
		}
	})
	if !p.IsShared() {
		p.in.root.Post(proto.TargetActivateTarget{TargetID: proto.TargetTargetID(p.main.cdpID)})
	}
}

// Close closes the page whatever it is doing, with no beforeunload prompt. It needs no Lock. It is how calls
// clean up, so it goes on when ctx has ended; a background page's downloads then end too.
func (p *Page) Close(ctx context.Context) error {
	b, in := p.b, p.in
	if p.IsShared() {
		return p.keptOpenError()
	}
	var wasLast bool
	b.update(func() {
		p.discarded = true
		wasLast = !in.hasPageLocked() && !in.hasUsersTabLocked()
		if p.background && ctx.Err() != nil {
			p.abandonLocked()
		}
	})
	ctx = context.WithoutCancel(ctx)
	if wasLast && b.life.Err() == nil {
		// Chromium drops the cookies that have no expiry when its last window closes, so a blank page stays.
		_, _ = in.open(ctx, placeholderPage)
	}
	return p.closeTab(ctx)
}

// closeTab asks for the page to be closed, and waits until it is.
func (p *Page) closeTab(ctx context.Context) error {
	b, in := p.b, p.in
	// A close that meets a committing navigation is lost, so it is asked for again.
	for range 5 {
		b.update(p.discardLocked)
		closed, err := b.await(ctx, 2*time.Second, func() bool { return p.closed || in.gone })
		if closed || err != nil {
			return err
		}
	}
	return fault.Errorf(fault.Timeout,
		"the page has not closed yet. Check with %s", fault.Tool("list_pages")).WithOutcome(Unknown)
}

// hasPageLocked says whether any page is open that is not being closed.
func (in *instance) hasPageLocked() bool {
	return slices.ContainsFunc(in.pages, func(p *Page) bool { return !p.discarded })
}

// discardLocked closes a page with no wait, unless it is the user's.
func (p *Page) discardLocked() {
	if p.shared {
		return
	}
	p.discarded = true
	if t := p.in.tabs[p.main.cdpID]; t != nil {
		t.closing = true
	}
	p.in.root.Post(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(p.main.cdpID)})
}
