package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	turnTimeout = 3 * time.Minute
	maxURL      = 4000
)

// Page is a tab. Hold its Lock around every call that acts on it or reads it.
type Page struct {
	b       *Browser
	in      *instance
	session wire.Session
	main    *frame
	turn    chan struct{}

	// The holder of the turn owns these.
	pointer *Point
	listing *listing

	// The Browser's mu guards these.

	// id is empty for a page that is not listed.
	id         string
	opener     *Page
	background bool
	// shared marks a tab of the user's in an attached browser, and released one that is shared no longer.
	shared, released bool
	// learning counts the page's targets whose frames are still being asked for, the latest at learningSince.
	learning      int
	learningSince time.Time
	// startedEarly marks a popup whose first request was under way before we had a session with it.
	startedEarly bool
	// linkInNewTab is the latest link that the page has opened in a tab which names no opener.
	linkInNewTab struct {
		url     string
		clicked time.Time
	}
	// trackedOrigin is the latest origin whose database writes the browser was asked to report.
	trackedOrigin string
	// servesBlank answers each of the page's navigations with an empty document, to reach an origin's storage.
	servesBlank bool
	// seedScripts holds the script that waits with each origin's sessionStorage.
	seedScripts map[string]proto.PageScriptIdentifier
	// savesAll saves each document that the page navigates to as a file, and shows none.
	savesAll bool
	// supervision is nil unless a Supervisor decides what the page loads.
	supervision *supervision
	// capture is nil unless the answers to the page's own requests are being kept.
	capture *traffic.Capture
	// patient is set during a recipe's step, whose actions are all patient.
	patient bool
	// discarded is set once we have asked for the page to be closed, and closed once the browser has done so.
	discarded bool
	closed    bool
	crashed   bool
	// loads counts the navigations that were asked for.
	loads int
	// abandoned marks a background page whose call was cancelled, so that nobody wants its downloads.
	abandoned bool
	// timedOut is when a command last ran out of time, unless the page has answered another since.
	timedOut time.Time
	// leaving is set while navigate takes the page elsewhere; forced, if it does so past a beforeunload prompt.
	leaving, forced bool
	dialog          *Dialog
	chooser         *chooser
	// drag is the data of a native drag that the page has begun.
	drag map[string]any
	// action is the activity of the action that is running, or nil.
	action *activity
	// suspended is the watch of the latest action, if a dialog cut that short.
	suspended []watchedDocument
	refs      refTable
	requests  traffic.Log
	console   traffic.Console
	// takenDownload is the address of the latest file that we have saved in an attached browser's place.
	takenDownload string
	// screencast is nil unless somebody watches the page.
	screencast *screencast
	// aimLog is nil unless pictures of targets are kept.
	aimLog *aimLog
	// onWanted is set while work in the background has the turn, and tells it that a call is waiting.
	onWanted func()
	// lastWanted is when a call last asked for the turn.
	lastWanted time.Time
	presence   presence
	// recorderSessions holds the sessions that have the script for a demonstration.
	recorderSessions []string
}

// ID is the page's id, such as page-1.
func (p *Page) ID() string { return locked(p.b, func() string { return p.id }) }

// URL is the address of the page's current document.
func (p *Page) URL() string { return locked(p.b, func() string { return p.main.url }) }

// Lock waits for the page's turn, so that two calls never interleave their input.
func (p *Page) Lock(ctx context.Context) (unlock func(), err error) {
	busy := fault.Errorf(fault.Busy,
		"another call has held the page for %v. Cancel it, or use %s", turnTimeout, fault.Tool("close_page"))
	ctx, cancel := context.WithTimeoutCause(ctx, turnTimeout, busy)
	defer cancel()
	p.wantTurn()
	select {
	case p.turn <- struct{}{}:
		return func() { <-p.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// wantTurn asks work in the background to give the turn up.
func (p *Page) wantTurn() {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	p.lastWanted = time.Now()
	if p.onWanted != nil {
		p.onWanted()
	}
}

// Info never waits for the page's own process, so it answers while that is busy.
func (p *Page) Info(ctx context.Context) PageInfo {
	info := locked(p.b, func() PageInfo { return PageInfo{PageID: p.id, Current: p.in.current == p, URL: p.main.url} })
	info.Shared = p.IsShared()
	if locked(p.b, p.hasLeftSharingLocked) {
		return PageInfo{PageID: info.PageID, Current: info.Current, Shared: true}
	}
	if history, err := p.history(ctx); err == nil && history.CurrentIndex < len(history.Entries) {
		info.Title = Clip(history.Entries[history.CurrentIndex].Title, 500)
	}
	return info
}

type history struct {
	CurrentIndex int
	Entries      []struct {
		ID         int
		URL, Title string
	}
}

func (p *Page) history(ctx context.Context) (h history, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	// For an instant during a commit the browser has no active page to ask.
	err = retry(ctx, time.Second, []string{fault.PageChanged}, func() error {
		err := p.session.Call(ctx, proto.PageGetNavigationHistory{}, &h)
		if refusal, ok := wire.Refusal(err); ok && strings.Contains(refusal.Message, "active page") {
			return errDocumentGone
		}
		return err
	})
	return h, err
}

// endedLocked says why the page is no more.
func (p *Page) endedLocked() error {
	switch {
	case p.in.gone:
		return p.b.goneError()
	case p.released:
		return errUnshared
	case p.closed:
		return errPageClosed
	}
	return nil
}

// obstacleLocked says why the page can't answer now.
func (p *Page) obstacleLocked() error {
	if err := p.endedLocked(); err != nil {
		return err
	}
	if p.crashed {
		return errPageCrashed
	}
	if dialog := p.blockingDialogLocked(); dialog != nil {
		return dialog.asError()
	}
	return nil
}

func (p *Page) call(ctx context.Context, command proto.Request, out any) error {
	return p.callOn(ctx, p.session, p.obstacleLocked, command, out)
}

// callOn sends a command that gives up when obstacle returns an error, or when the page stays silent.
// obstacle runs with mu held.
func (p *Page) callOn(
	ctx context.Context, session wire.Session, obstacle func() error, command proto.Request, out any,
) error {
	ctx, stop := p.b.until(ctx, obstacle)
	defer stop()
	sent := time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, replyTimeout, errUnresponsive)
	defer cancel()
	err := session.Call(ctx, command, out)
	if session.ID == p.session.ID {
		p.noteReply(err, time.Since(sent))
	}
	if _, refused := wire.Refusal(err); refused {
		if cause := locked(p.b, obstacle); cause != nil {
			return cause
		}
	}
	// The browser holds commands back while a navigation waits for its answer.
	if errors.Is(err, errUnresponsive) && locked(p.b, func() bool { return p.main.pending != "" }) {
		return errStillLoading
	}
	return err
}

// noteReply remembers whether the page has just left a command unanswered for all of replyTimeout.
func (p *Page) noteReply(err error, waited time.Duration) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	switch {
	case err == nil:
		p.timedOut = time.Time{}
	case waited >= replyTimeout && p.main.pending == "":
		p.timedOut = time.Now()
	}
}

// isPrivateLocked says that a person is using the page, so that what it sends or prints may hold what they typed.
func (p *Page) isPrivateLocked() bool {
	return p.b.isPersonsLocked() && !p.background
}

// isPersonsLocked says whether a person has taken the browser over, or is being recorded in it.
func (b *Browser) isPersonsLocked() bool { return b.takenOver || b.demonstration != nil }
