package journal

import (
	"context"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
)

// settle concludes the latest step if its page has gone quiet.
func (l *Lesson) settle(ctx context.Context) {
	step := l.openStep()
	if step == nil {
		return
	}
	now := l.person.Now(step.Page)
	interval := l.person.Between(step.Page, step.Before, now)
	isPending := func(r browser.RequestInfo) bool { return r.Pending }
	isBusy := slices.ContainsFunc(interval.Requests, isPending) || time.Since(interval.LastActivity) < settleTime
	age := time.Since(step.heard)
	mayGoOn := age < settleTime || interval.Result.NavigationPending || (isBusy && age < settleLimit)
	if mayGoOn && !now.Closed {
		return
	}
	if !now.Closed {
		now.Sight = l.person.Look(ctx, step.Page, step.Before.FrameID)
	}
	// What was seen may be the work of a step that has begun meanwhile.
	if l.person.Await(ctx, 0) {
		return
	}
	l.conclude(step, now)
	l.recorder.save()
}

// conclude notes what a step has led to by the moment end.
func (l *Lesson) conclude(step *taughtStep, end browser.Moment) {
	interval := l.person.Between(step.Page, step.Before, end)
	seen := effect.OfPerson(effect.StepOf(l.recorder.browser, step.Tool, step.Arguments), step.Before, end, interval)
	step.end = end
	step.seen = &seen
	step.ledTo = seen.LedTo()
	switch {
	case step.Tentative && !seen.DidAnything():
		step.isDropped = true
	case step.isInRun:
		// This may be a password that has missed its field.
		step.isDropped = true
		l.noteGap("text that was typed outside any field")
	case interval.LoadFailed && (step.Tool == "navigate" || step.Tool == "open_page"):
		step.isDropped = true
		l.recorder.put(step)
		l.recorder.warn("A visit is not recorded, since its page did not load.")
	case end.Closed && (!seen.Navigated || l.person.IsPopup(step.Page)):
		// The page has closed before the step's effect was known.
		step.ledTo = nil
	case seen.Result.NavigationPending && !seen.Navigated:
		step.ledTo = nil
	}
	l.recorder.put(step)
}

// noteInterval records what a page has done by itself between a step and the next, as for the steps of calls.
func (l *Lesson) noteInterval(step *taughtStep, next browser.Moment) {
	interval := l.person.Between(step.Page, step.end, next)
	hasSent := l.recorder.noteUnprompted(interval.Requests)
	if step.ledTo == nil || next.Closed {
		return
	}
	seen := step.seen
	if interval.Result.Navigated {
		step.ledTo.LaterURL = seen.Shape(next.URL)
	}
	step.ledTo.SendsLater = hasSent && seen.Step.Submits && !seen.Navigated && !seen.Sent()
	l.recorder.put(step)
}
