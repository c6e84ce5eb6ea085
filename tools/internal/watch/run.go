package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

const (
	lookEvery = 500 * time.Millisecond
	// lookLimit is how long a page gets for one look.
	lookLimit = 10 * time.Second
	// eventGap is the least time between two events of a watch. What changes meanwhile is told as one change.
	eventGap = 2 * time.Second
	// drawTime is how long a new document may differ before that counts, since scripts draw it after it has loaded.
	drawTime = 2 * time.Second
	// patience is how long a watch waits for a page that is loading or never goes quiet.
	patience = 8 * time.Second
)

// The kinds of event.
const (
	changed      = "changed"
	blind        = "blind"
	resumed      = "resumed"
	notReloading = "not_reloading"
	ended        = "ended"
)

func (w *watch) takeBaseline(ctx context.Context) error {
	seen, err := w.page.Observe(ctx, w.spec.Selector)
	if err != nil {
		return err
	}
	if seen.Failed {
		return browser.Errorf(browser.CodeNavigationFailed,
			"the page did not load, so there is nothing to watch. Load it with %s first", browser.ToolName("navigate"))
	}
	w.pageID = w.page.ID()
	w.known = w.viewOf(seen)
	w.present = w.known.present
	w.address = seen.URL
	w.addressDocument = seen.Document
	w.status = seen.Status
	w.document = seen.Document
	w.steadyDocument = seen.Document
	w.loaded = time.Now()
	return nil
}

func (w *watch) run(ctx context.Context) {
	defer close(w.done)
	defer w.stop()
	cause := browser.Catch(func() error { return w.follow(ctx) })
	if isClosing := w.set.remove(w); isClosing {
		cause = errors.New("its session was closed")
	}
	if cause != nil {
		event := w.event(ended, fmt.Sprintf("has ended: %v.", cause))
		w.set.Host.Notify(event.Message)
		w.send(event)
	}
}

// follow returns why the watch can't go on, or nil once it is stopped.
func (w *watch) follow(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(lookEvery):
		}
		if w.set.Host.IsHeld() {
			w.differsSince = time.Time{}
			w.failsSince = time.Time{}
			continue
		}
		if err := w.look(ctx); err != nil {
			return err
		}
	}
}

func (w *watch) look(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	seen, err := w.page.Observe(limited, w.spec.Selector)
	if ctx.Err() != nil || errors.Is(err, browser.ErrInUse) || w.set.Host.IsHeld() {
		return nil
	}
	if err != nil {
		return w.noteFailure(browser.AsError(err, browser.NotStarted))
	}
	if seen.Document != w.document {
		w.document = seen.Document
		w.loaded = time.Now()
	}
	if !isSamePlace(w.address, seen.URL, seen.Document == w.addressDocument) {
		w.goBlind(fmt.Sprintf("the tab has gone to %s, and is not watched or reloaded until it is back",
			w.quote(mask.BareURL(seen.URL))))
		return nil
	}
	w.address = seen.URL
	w.addressDocument = seen.Document
	w.judge(seen)
	w.reloadIfDue(ctx, seen)
	return nil
}

// noteFailure returns an error if the page is gone for good.
func (w *watch) noteFailure(failure *browser.Error) error {
	switch failure.Code {
	case browser.CodePageClosed:
		return errors.New("its tab was closed or is no longer shared")
	case browser.CodeBrowserCrashed:
		return errors.New("the browser has exited or was closed")
	case browser.CodePageCrashed:
		w.goBlind("the page has crashed, and has to be loaded again")
	case browser.CodeDialogOpen:
		w.goBlind("a dialog is open")
	case browser.CodeNavigationPending, browser.CodePageChanged:
		w.goBlindIfLasting("the page is still loading")
	case browser.CodeTimeout, browser.CodePageUnresponsive:
		w.goBlind("the page does not answer")
	default:
		w.goBlind("the page can't be read: " + w.quote(failure.Message))
	}
	return nil
}

// judge compares what was seen at the right address with what the client knows.
func (w *watch) judge(seen browser.Observation) {
	now := w.viewOf(seen)
	switch {
	case seen.Failed:
		w.goBlind("the page failed to load")
		return
	case seen.Status >= 400 && seen.Status != w.status:
		w.goBlind(fmt.Sprintf("the page failed to load, with the status %d", seen.Status))
		return
	case now.unreadFrames > w.known.unreadFrames && now.differsFrom(w.known):
		w.goBlindIfLasting("a frame in the page has not loaded or does not answer")
		return
	}
	w.failsSince = time.Time{}
	if !now.differsFrom(w.known) {
		w.differsSince = time.Time{}
		w.known = now
		w.steadyDocument = seen.Document
		if w.blindness != "" && w.mayTell() {
			w.tell(resumed, "sees the page again, and nothing has changed.", func() { w.blindness = "" })
		}
		return
	}
	if w.differsSince.IsZero() {
		w.differsSince = time.Now()
	}
	if w.isCertain(seen, now) && w.mayTell() {
		w.tellChange(seen, now)
	}
}

// isCertain says whether a difference is more than a page being drawn.
func (w *watch) isCertain(seen browser.Observation, now view) bool {
	lasted := time.Since(w.differsSince)
	if seen.Document != w.steadyDocument {
		return lasted >= patience || (seen.Quiet && lasted >= drawTime)
	}
	hasAppeared := now.present && !w.known.present
	return hasAppeared || lasted >= lookEvery
}

func (w *watch) tellChange(seen browser.Observation, now view) {
	w.tell(changed, "saw a change: "+w.describe(w.known, now)+".", func() {
		w.blindness = ""
		w.present = now.present
		w.changes++
		w.untoldChanges++
	})
	w.known = now
	w.status = seen.Status
	w.steadyDocument = seen.Document
	w.differsSince = time.Time{}
}

func (w *watch) goBlind(reason string) {
	w.differsSince = time.Time{}
	if reason != w.blindness && w.mayTell() {
		w.tell(blind, "is blind: "+reason+".", func() { w.blindness = reason })
	}
}

func (w *watch) goBlindIfLasting(reason string) {
	if w.failsSince.IsZero() {
		w.failsSince = time.Now()
	}
	if time.Since(w.failsSince) >= patience {
		w.goBlind(reason)
	}
}

// reloadIfDue leaves a page alone while it is still being drawn, or while a difference is yet to be told.
func (w *watch) reloadIfDue(ctx context.Context, seen browser.Observation) {
	interval := time.Duration(w.spec.ReloadEveryMs) * time.Millisecond
	age := time.Since(w.loaded)
	isDrawn := (seen.Quiet && w.failsSince.IsZero()) || seen.Failed || age >= patience
	if interval == 0 || age < interval || !isDrawn || !w.differsSince.IsZero() || w.set.acting.Load() > 0 {
		return
	}
	err := w.page.ReloadUnattended(ctx, seen.Document)
	if ctx.Err() != nil || errors.Is(err, browser.ErrInUse) {
		return
	}
	w.loaded = time.Now()
	if err == nil {
		w.clearReloadObstacle()
		return
	}
	reason := err.Error()
	if failure, ok := errors.AsType[*browser.Error](err); ok {
		reason = "the reload failed with " + w.quote(failure.Message)
	}
	if reason != w.reloadObstacle && w.mayTell() {
		w.tell(notReloading, "is not reloading the page, and sees only what changes by itself: "+reason+".",
			func() { w.reloadObstacle = reason })
	}
}

func (w *watch) clearReloadObstacle() {
	w.set.mu.Lock()
	defer w.set.mu.Unlock()
	w.reloadObstacle = ""
	w.untold = slices.DeleteFunc(w.untold, func(e Event) bool { return e.Kind == notReloading })
}

// mayTell bounds the rate. What may not be told yet is found again by a later look.
func (w *watch) mayTell() bool { return time.Since(w.lastTold) >= eventGap && !w.set.Host.IsHeld() }

// tell sends an event, and keeps it for the next result in place of those that it outdates. update runs with the
// Set's mu held.
func (w *watch) tell(kind, what string, update func()) {
	event := w.event(kind, what)
	w.lastTold = time.Now()
	isOutdated := func(e Event) bool {
		return e.Kind == kind || (kind != notReloading && (e.Kind == blind || e.Kind == resumed))
	}
	w.set.mu.Lock()
	update()
	w.untold = append(slices.DeleteFunc(w.untold, isOutdated), event)
	w.set.mu.Unlock()
	w.send(event)
}

func (w *watch) event(kind, what string) Event {
	message := fmt.Sprintf("The watch %s on %s %s", w.id, w.pageID, what)
	return Event{WatchID: w.id, PageID: w.pageID, Kind: kind, Message: w.set.Host.Mask(message)}
}
