package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// The bounds of settling.
const (
	// commitTimeout is how long a navigation gets to be answered.
	commitTimeout = 10 * time.Second
	// readyTimeout is how long its document then gets to reach DOMContentLoaded.
	readyTimeout = 2 * time.Second
	// requestTimeout is how long the action's requests, and what they lead to, get to end.
	requestTimeout = 3 * time.Second
	// loadRequestTimeout is shorter, since a page that has just loaded often opens a long poll.
	loadRequestTimeout = 1500 * time.Millisecond
	// patientTimeout replaces both where the page is read at once, with nobody to ask again.
	patientTimeout = 6 * time.Second
	// timerGrace is how long a timer that the action set gets to show an effect.
	timerGrace = 350 * time.Millisecond
	// unreadGrace is how long a short body gets to finish. If the page never reads it, no end is reported.
	unreadGrace = 15 * time.Millisecond
	// excerptGrace replaces it for an error, whose unread body the browser takes in only after a while.
	excerptGrace = 300 * time.Millisecond
	// startGrace is how long the browser gets to start a navigation or a popup that the page asked for.
	startGrace = time.Second
)

// workProbe asks a document about the work that no event announces. It is all that settling sends to the browser.
type workProbe interface {
	// pulse lets the document's queued work run, and says what is left.
	pulse(ctx context.Context, d *document, patient bool) (pendingWork, error)
	// awaitMutation waits up to limit, and says whether the document has changed.
	awaitMutation(ctx context.Context, d *document, limit time.Duration) (bool, error)
}

// pendingWork is what a document has under way.
type pendingWork struct {
	// Busy says that it is still changing, and Timer that it has set a timer since it was last asked.
	Busy, Timer bool
	// Download says that it has started a download.
	Download bool
	// External is the address for another program that it has tried to open.
	External string
}

// errMoreWork ends a look at the documents when a navigation or a request begins meanwhile.
var errMoreWork = errors.New("the page has begun more work")

// settle waits for what the action began: navigations, requests, renders, popups and downloads. It goes in rounds
// until one of them finds the page quiet. Running out of time is no error: the result says what is still pending.
func (a *action) settle(ctx context.Context, probe workProbe) error {
	ctx, stop := a.page.b.until(ctx, a.page.obstacleLocked)
	defer stop()
	afterInput, afterLoad := a.requestTimeouts()
	deadline := time.Now().Add(afterInput)
	commitBy := time.Now().Add(commitTimeout)
	latest := a.startDoc
	for {
		arrived, err := a.awaitNavigations(ctx, commitBy)
		if err != nil || !arrived {
			return err
		}
		// A new document gets its own time, unless the page has been navigating for too long.
		if current := a.page.mainDocument(); current != latest && !hasPassed(a.extended(commitBy)) {
			latest = current
			deadline = time.Now().Add(afterLoad)
		}
		if hasPassed(deadline) {
			break
		}
		quiet, err := a.settleRound(ctx, probe, deadline)
		if err != nil {
			return err
		}
		if quiet {
			break
		}
	}
	return a.awaitPopupsAndDownloads(ctx, deadline)
}

func hasPassed(deadline time.Time) bool {
	return !time.Now().Before(deadline)
}

// requestTimeouts returns how long requests get after the input, and after a document has loaded.
func (a *action) requestTimeouts() (afterInput, afterLoad time.Duration) {
	if a.patient {
		return patientTimeout, patientTimeout
	}
	return requestTimeout, loadRequestTimeout
}

// awaitNavigations says whether the followed frames have got their documents ready in time, or have set off again.
func (a *action) awaitNavigations(ctx context.Context, commitBy time.Time) (bool, error) {
	arrived, err := a.awaitCommit(ctx, commitBy)
	if !arrived {
		return false, err
	}
	return a.page.b.await(ctx, readyTimeout, func() bool { return a.navigatingLocked() || !a.parsingLocked() })
}

// awaitCommit says whether each navigation has committed or come to nothing by the deadline.
func (a *action) awaitCommit(ctx context.Context, deadline time.Time) (bool, error) {
	for {
		// A request for a navigation lapses with no event, so the wait is taken in steps.
		step := min(time.Until(a.extended(deadline)), startGrace/4)
		arrived, err := a.page.b.await(ctx, step, func() bool { return !a.navigatingLocked() })
		if arrived || err != nil || hasPassed(a.extended(deadline)) {
			return arrived, err
		}
	}
}

// settleRound lets the open requests end and the page's queued work run. It says whether the wait is over.
func (a *action) settleRound(ctx context.Context, probe workProbe, deadline time.Time) (bool, error) {
	b := a.page.b
	if err := a.awaitRequests(ctx, deadline); err != nil {
		return false, err
	}
	if hasPassed(deadline) {
		return true, nil
	}
	known := locked(b, func() int { return len(a.requests) })
	ctx, stop := b.until(ctx, func() error {
		if a.navigatingLocked() || len(a.requests) > known {
			return errMoreWork
		}
		return nil
	})
	defer stop()
	quiet, err := a.askDocuments(ctx, probe, deadline)
	if errors.Is(err, errDocumentGone) || errors.Is(context.Cause(ctx), errMoreWork) {
		return false, nil
	}
	return quiet, err
}

// awaitRequests returns once no request is open, a navigation has begun, or the deadline has passed.
func (a *action) awaitRequests(ctx context.Context, deadline time.Time) error {
	b := a.page.b
	for {
		// The grace of an unread body runs out with no event, so the wait is taken in steps.
		done, err := b.await(ctx, unreadGrace, func() bool {
			return len(a.openRequestsLocked()) == 0 || a.navigatingLocked()
		})
		if done || err != nil {
			return err
		}
		b.update(func() { a.settling = true })
		if hasPassed(deadline) {
			return nil
		}
	}
}

// askDocuments says whether the watched documents are quiet. It first gives a timer that they set its chance.
func (a *action) askDocuments(ctx context.Context, probe workProbe, deadline time.Time) (bool, error) {
	b := a.page.b
	quiet := true
	var withTimer *document
	for _, d := range locked(b, a.liveDocumentsLocked) {
		work, err := probe.pulse(ctx, d, a.patient)
		if err != nil && d.frame.parent != nil {
			// The action can do without a child frame that gives no answer.
			err = context.Cause(ctx)
		}
		if err != nil {
			return false, err
		}
		b.update(func() {
			a.settling = true
			// Our input has arrived by now, so any more is a person's.
			clear(a.page.presence.sent)
			a.expectsDownload = a.expectsDownload || work.Download
			a.external = cmp.Or(work.External, a.external)
		})
		if work.Busy {
			quiet = false
		}
		if work.Timer && withTimer == nil {
			withTimer = d
		}
	}
	if withTimer == nil {
		return quiet, nil
	}
	changed, err := probe.awaitMutation(ctx, withTimer, max(0, min(timerGrace, time.Until(deadline))))
	return !changed, err
}

// awaitPopupsAndDownloads lets a popup open and load, and a download begin and end.
func (a *action) awaitPopupsAndDownloads(ctx context.Context, deadline time.Time) error {
	b := a.page.b
	_, err := b.await(ctx, startGrace, func() bool { return a.expectedPopups <= 0 || len(a.popups) > 0 })
	if err != nil {
		return err
	}
	_, err = b.await(ctx, max(time.Until(deadline), startGrace), func() bool {
		return !slices.ContainsFunc(a.popups, a.popupLoadingLocked) && !a.downloadingLocked()
	})
	return err
}
