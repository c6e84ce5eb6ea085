package browser

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// pageRole says what a page is opened for.
type pageRole int

const (
	// listedPage is a page that callers see. It becomes the current one.
	listedPage pageRole = iota
	// firstPage is a listedPage that is opened only if there is no current one, so that racing calls share it.
	firstPage
	// backgroundPage is not listed and never current.
	backgroundPage
	// placeholderPage is a backgroundPage that keeps the window open until a page is wanted.
	placeholderPage
)

const openTimeout = 30 * time.Second

func (r pageRole) isListed() bool { return r == listedPage || r == firstPage }

func (in *instance) openBackground(ctx context.Context) (*Page, error) {
	return in.open(ctx, backgroundPage)
}

// open makes a blank page. After an error it has left none.
func (in *instance) open(ctx context.Context, role pageRole) (*Page, error) {
	p, err := in.openInTurn(ctx, role)
	if err == nil {
		return p, nil
	}
	if p != nil && role != placeholderPage {
		_ = p.Close(ctx)
	}
	return nil, err
}

// openInTurn lets one call at a time make a page. If that can't be set up, it is returned with the error.
func (in *instance) openInTurn(ctx context.Context, role pageRole) (*Page, error) {
	select {
	case in.opening <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	defer in.b.update(in.endOpeningLocked)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if current := locked(in.b, in.currentLocked); role == firstPage && current != nil {
		return current, nil
	}
	if role.isListed() && len(locked(in.b, in.ownListedLocked)) >= maxPages {
		return nil, fault.Errorf(fault.Limit,
			"%d pages are open, which is the limit. Close some with %s", maxPages, fault.Tool("close_page"))
	}
	// A cancelled call must not leave a page that nobody owns.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), openTimeout)
	defer cancel()
	if p := in.takePlaceholder(ctx, role); p != nil {
		err := p.plantSeeds(ctx)
		return p, err
	}
	p, err := in.createPage(ctx, role)
	if err != nil {
		return nil, err
	}
	// A navigation that overtakes the page's first blank document crashes its renderer, or is never reported.
	if err := p.call(ctx, proto.PageGetFrameTree{}, nil); err != nil {
		return p, err
	}
	if err := p.plantSeeds(ctx); err != nil {
		return p, err
	}
	if in.identity.Engine == persona.ChromiumFish {
		err = p.fitWindow(ctx)
	}
	return p, err
}

// takePlaceholder gives the placeholder a role, which saves making a page. It returns nil if there is none to use.
func (in *instance) takePlaceholder(ctx context.Context, role pageRole) *Page {
	// A person may have used a page that has a window, and the sign-in to the forwarder is in a page's request log.
	if in.config.Persona.Headed || !in.connection.Owned || in.forwarder != nil {
		return nil
	}
	p := locked(in.b, func() *Page { return in.placeholder })
	// Its renderer may have died with no event yet.
	if p == nil || p.call(ctx, proto.PageGetFrameTree{}, nil) != nil {
		return nil
	}
	in.b.update(func() {
		in.placeholder = nil
		p.background = false
		in.assignRoleLocked(p, role)
	})
	return p
}

// createPage asks the browser for a page, waits until it is attached, and gives it its role.
func (in *instance) createPage(ctx context.Context, role pageRole) (*Page, error) {
	headed := in.config.Persona.Headed
	inUse := func(p *Page) bool { return !p.discarded && p != in.placeholder }
	command := proto.TargetCreateTarget{
		URL:        "about:blank",
		Background: headed && !role.isListed(),
		// A tab behind another gets frames late, and tells pages that its window has no toolbar.
		NewWindow: !headed && locked(in.b, func() bool { return slices.ContainsFunc(in.pages, inUse) }),
	}
	if in.isAttached() {
		// In a window of its own and without the focus, a page hides no tab that the user is looking at.
		command.NewWindow = role.isListed()
		command.Background = true
	}
	var created struct{ TargetID string }
	if err := in.root.Call(ctx, command, &created); err != nil {
		return nil, err
	}
	in.b.update(func() { in.claimLocked(created.TargetID) })
	attached := func() bool { return in.frames[created.TargetID] != nil || in.gone }
	if _, err := in.b.await(ctx, replyTimeout, attached); err != nil {
		return nil, err
	}
	var p *Page
	in.b.update(func() {
		if main := in.frames[created.TargetID]; main != nil {
			p = main.page
			in.assignRoleLocked(p, role)
		}
	})
	if p == nil {
		return nil, in.b.goneError()
	}
	return p, nil
}

// claimLocked asks an attached browser for a session with the tab that it has made for us. Our own gives one unasked.
func (in *instance) claimLocked(targetID string) {
	if t := in.tabs[targetID]; t != nil && t.claim == nil && in.frames[targetID] == nil {
		t.claim = &claim{}
		in.requestSession(targetID)
	}
}

func (in *instance) assignRoleLocked(p *Page, role pageRole) {
	if in.placeholder != nil {
		in.placeholder.discardLocked()
		in.placeholder = nil
	}
	switch role {
	case listedPage, firstPage:
		p.listLocked()
		in.current = p
	case backgroundPage:
		p.background = true
	case placeholderPage:
		p.background = true
		in.placeholder = p
	}
}

// endOpeningLocked lets the next call open a page, and lists the pages that arrived while open waited for its own.
func (in *instance) endOpeningLocked() {
	<-in.opening
	for _, p := range in.pages {
		if p.id == "" && !p.background && !p.discarded && !p.shared {
			in.listPopupLocked(p)
		}
	}
}

// listPopupLocked lists a page that we did not ask for, or closes it if there is no place for it.
func (in *instance) listPopupLocked(p *Page) {
	for _, other := range in.pages {
		// A middle click opens a page that names no opener.
		if p.opener == nil && other.action != nil && other.action.expectedPopups > 0 {
			p.opener = other
		}
	}
	switch {
	case p.opener != nil && p.opener.background:
		p.discardLocked()
	case len(in.ownListedLocked()) >= maxPages:
		in.b.notifyLocked(fmt.Sprintf("A popup was closed because %d pages are open, which is the limit.", maxPages))
		p.discardLocked()
	default:
		p.listLocked()
		p.demonstrationLocked().notePopupLocked(p)
		if in.b.takenOver {
			in.current = p
		}
		if a := p.openerActionLocked(); a != nil {
			a.popups = append(a.popups, p)
			a.expectedPopups--
		}
	}
}

// listLocked gives the page the id by which callers see it.
func (p *Page) listLocked() {
	p.id = fmt.Sprint("page-", p.b.config.Numbering.pages.Add(1))
}
