package browser

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	loadTimeout = 30 * time.Second
	// maxDocuments is how many documents one navigation may pass through, as many as the browser allows by header.
	maxDocuments = 20
)

var errNoAnswer = fault.Errorf(fault.Timeout,
	"the site gave no answer within %v, so the navigation was stopped. Try again, or check the address", loadTimeout)

// Navigate loads an address and waits for DOMContentLoaded and the page's first requests.
func (p *Page) Navigate(ctx context.Context, raw string) (Result, error) {
	address, err := p.b.CheckURL(raw)
	if err != nil {
		return Result{}, err
	}
	return p.load(ctx, proto.PageNavigate{URL: address})
}

// Reload loads the current address again.
func (p *Page) Reload(ctx context.Context) (Result, error) {
	return p.load(ctx, proto.PageReload{})
}

// Traverse goes back (-1) or forward (1) in the history.
func (p *Page) Traverse(ctx context.Context, step int) (Result, error) {
	h, err := p.history(ctx)
	if err != nil {
		if ended := locked(p.b, p.endedLocked); ended != nil {
			return Result{}, ended
		}
		return Result{}, err
	}
	if at := h.CurrentIndex + step; at >= 0 && at < len(h.Entries) {
		return p.load(ctx, proto.PageNavigateToHistoryEntry{EntryID: h.Entries[at].ID})
	}
	info := p.Info(ctx)
	const note = "The history has no entry in that direction."
	return Result{OK: true, Outcome: Completed, URL: info.URL, Title: info.Title, Note: note}, nil
}

// load is act for a command that navigates. Unlike act, it works on a page that has a dialog, hangs or has crashed.
func (p *Page) load(ctx context.Context, command proto.Request) (Result, error) {
	if err := pause(ctx, p.in.config.SlowMo); err != nil {
		return Result{}, err
	}
	defer p.b.update(p.endLeavingLocked)
	if err := p.prepareToLeave(ctx); err != nil {
		return Result{}, err
	}
	p.b.update(p.freeOldDocumentsLocked)
	a := p.newAction()
	defer a.end()
	p.b.update(func() {
		a.loads = true
		a.patient = p.background || p.patient
	})
	a.sending(lastInput)

	ctx, stop := p.b.until(ctx, a.redirectFailureLocked)
	defer stop()
	result, err := a.arrive(ctx, command)
	if failure := locked(p.b, a.redirectFailureLocked); failure != nil {
		p.session.Post(proto.PageStopLoading{})
		return Result{}, fault.Errorf(fault.NavigationFailed, "%w", failure).WithOutcome(Partial)
	}
	return result, err
}

// freeOldDocumentsLocked has a background page collect its garbage every few loads. A crawl never lets it idle, so it
// would otherwise keep over 1 MB of each document that it has shown.
func (p *Page) freeOldDocumentsLocked() {
	const loadsBetween = 16
	p.loads++
	if p.background && p.loads%loadsBetween == 0 {
		p.session.Post(proto.HeapProfilerCollectGarbage{})
	}
}

// redirectFailureLocked says why a navigation's redirects will not lead to a page, or returns nil.
func (a *action) redirectFailureLocked() error {
	if a.documents > maxDocuments {
		return errRedirectLoop
	}
	return a.page.refusalLocked()
}

// arrive sends a navigation command, and reports on the page that it led to.
func (a *action) arrive(ctx context.Context, command proto.Request) (Result, error) {
	err := a.commit(ctx, command)
	if fault.HasCode(err, fault.DialogOpen, fault.PageClosed) {
		return a.finish(ctx, err)
	}
	if err != nil {
		return Result{}, fault.From(err, Unknown)
	}
	return a.finishLoad(ctx)
}

// finishLoad is finish for a navigation, which fails if its document has not arrived.
func (a *action) finishLoad(ctx context.Context) (Result, error) {
	result, err := a.finish(ctx, nil)
	if err != nil {
		return result, err
	}
	if failure := locked(a.page.b, a.loadFailureLocked); failure != nil {
		return Result{}, failure
	}
	downloaded := result.Changes != nil && len(result.Changes.Downloads) > 0
	movedWithin := locked(a.page.b, func() bool { return a.startDoc.moves != a.startMoves })
	if movedWithin && !downloaded && result.Dialog == nil {
		result.Navigated = true
	}
	if !result.Navigated {
		result.Status = 0
	}
	return result, nil
}

// commit sends a navigation command and waits until its document is ready, or the navigation has come to nothing.
func (a *action) commit(ctx context.Context, command proto.Request) error {
	p := a.page
	ctx, stop := p.b.until(ctx, a.loadObstacleLocked)
	defer stop()
	deadline := time.Now().Add(locked(p.b, p.loadTimeoutLocked))
	if err := a.sendNavigation(ctx, command, deadline); err != nil {
		if !fault.HasCode(err, fault.DialogOpen) {
			p.session.Post(proto.PageStopLoading{})
		}
		return err
	}
	limited, cancel := a.withDeadline(ctx, deadline, errNoAnswer)
	defer cancel()
	ready, _ := p.b.await(limited, math.MaxInt64, func() bool { return p.main.doc.ready || p.main.doc == a.startDoc })
	if ready {
		return nil
	}
	if ctx.Err() == nil && locked(p.b, func() bool { return a.documents > 2 }) {
		// The time has gone on a loop too slow to reach maxDocuments, and settling would only watch more of it.
		p.session.Post(proto.PageStopLoading{})
		return fault.Errorf(fault.NavigationFailed, "%w", errRedirectLoop).WithOutcome(Partial)
	}
	a.note = fault.Textf("The page is still loading. %s can wait for more of it.", fault.Tool("wait_for"))
	return context.Cause(ctx)
}

// loadTimeoutLocked is how long a navigation may take. One that is saved as a file lasts until the file's last byte.
func (p *Page) loadTimeoutLocked() time.Duration {
	if p.savesAll {
		return saveTimeout
	}
	return loadTimeout
}

// loadObstacleLocked says why a load can't go on. A crash of the document that is being replaced is no reason.
func (a *action) loadObstacleLocked() error {
	err := a.page.obstacleLocked()
	if errors.Is(err, errPageCrashed) && a.page.main.doc == a.startDoc {
		return nil
	}
	return err
}

// sendNavigation returns once the site has answered the navigation that the command starts.
func (a *action) sendNavigation(ctx context.Context, command proto.Request, deadline time.Time) error {
	p := a.page
	limited, cancel := a.withDeadline(ctx, deadline, errNoAnswer)
	defer cancel()
	p.b.update(func() { p.main.requested = time.Now() })
	var reply struct{ IsDownload bool }
	if err := p.session.Call(limited, command, &reply); err != nil {
		return err
	}
	if reply.IsDownload {
		p.b.update(func() { a.expectsDownload = true })
	}
	arrived, err := a.awaitCommit(ctx, deadline)
	if err == nil && !arrived {
		return errNoAnswer
	}
	return err
}
