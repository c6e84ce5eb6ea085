package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// action is one call's work on a page. It sends input, lets the page settle, and reports what came of it.
// The embedded activity holds what events tell meanwhile. The other fields belong to the call's own goroutine.
type action struct {
	*activity
	startURL   string
	startMoves int
	startHeld  time.Duration
	// outcome is how far the input has got. It turns Completed just before the last of it is sent.
	outcome Outcome
	// watched holds the documents whose changes are reported, with the hashes of their text beforehand.
	watched []watchedDocument
	// seen holds what those documents told at the end.
	seen []appeared
	// touched holds the refs that were acted on.
	touched []element
	// early is the aim at the latest target, until it is used.
	early *earlyAim
	// verify, if set, checks the effect once the page has settled.
	verify check
	// unverified says that verify could not confirm the effect.
	unverified bool
	// patient marks an action that waits for a new page's timers too.
	patient bool
	// highlighted holds the documents that show a highlight, which end hides.
	highlighted []*document
	// intercepting holds the documents whose file choosers are intercepted until end.
	intercepting []*document
	note         *fault.Text
	// hasTitle says that the page script has given the result its title.
	hasTitle bool
}

// check confirms an effect after the page has had time to answer.
type check = func(context.Context) error

// act runs do, lets the page settle, and reports.
func (p *Page) act(ctx context.Context, do func(*action) error) (Result, error) {
	if err := pause(ctx, p.in.config.SlowMo); err != nil {
		return Result{}, err
	}
	if err := locked(p.b, p.obstacleLocked); err != nil {
		return Result{}, err
	}
	endLease, err := p.leaseGuard(ctx)
	if err != nil {
		return Result{}, err
	}
	defer endLease()
	endScreening := p.in.screenNewTabs()
	defer endScreening()
	a := p.newAction()
	defer a.end()
	err = do(a)
	return a.finish(ctx, err)
}

// newAction starts to collect the page's events. The caller must call end.
func (p *Page) newAction() *action {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	events := &activity{page: p, startDoc: p.main.doc, frames: []*frame{p.main}, inFlight: p.unansweredLocked()}
	p.action = events
	p.suspended = nil
	return &action{
		activity:   events,
		startURL:   p.main.url,
		startMoves: p.main.doc.moves,
		startHeld:  p.heldLocked(),
		outcome:    NotStarted,
		patient:    p.patient,
	}
}

// end switches off what the action switched on, and stops collecting events.
func (a *action) end() {
	for _, d := range a.highlighted {
		d.session.Post(proto.OverlayHideHighlight{}, proto.OverlayDisable{}, proto.DOMDisable{})
	}
	for _, d := range a.intercepting {
		d.session.Post(proto.PageSetInterceptFileChooserDialog{})
	}
	a.page.b.update(func() {
		a.page.action = nil
		a.page.reviewSharingLocked()
	})
}

// target finds the element to act on and starts watching its frame.
func (a *action) target(ctx context.Context, t Target) (element, error) {
	e, err := a.page.find(ctx, t, findTimeout)
	if err != nil {
		return e, err
	}
	if err := a.confirmAndWatch(ctx, e, a.aimEarly(e)...); err != nil {
		return e, err
	}
	e.keepAim(ctx)
	return e, nil
}

// These say whether a piece of input is the last of its action.
const (
	lastInput = true
	moreInput = false
)

// sending records that input is about to reach the page, and whether it is the last.
func (a *action) sending(last bool) {
	a.page.b.update(func() {
		a.inputBegun = true
		a.page.finishAimLocked()
	})
	if last {
		a.outcome = Completed
	} else {
		a.outcome = Partial
	}
}

// finish turns what became of the input into a result or an error. err is the failure of sending it, if any.
func (a *action) finish(ctx context.Context, err error) (Result, error) {
	if err != nil && a.outcome == NotStarted {
		return Result{}, fault.From(err, NotStarted)
	}
	if a.outcome == Completed && isInterruption(err) {
		err = nil
	}
	if !lostContact(ctx, err) {
		err = a.settleAndVerify(ctx, err)
	}
	if lostContact(ctx, err) {
		return Result{}, fault.From(err, Unknown)
	}
	if locked(a.page.b, a.page.hasLeftSharingLocked) {
		return a.finishUnshared(err)
	}
	result := a.report(ctx)
	// That the input never arrived explains any other failure.
	if blocked := a.confirmArrival(ctx, result); blocked != nil {
		err = blocked
	}
	if err == nil {
		return result, nil
	}
	failure := fault.From(err, Partial)
	return Result{}, withAftermath(failure, result)
}

// settleAndVerify lets the page settle and, if the input went well, checks its effect. It returns the first failure.
func (a *action) settleAndVerify(ctx context.Context, inputErr error) error {
	err := a.settle(ctx, scriptProbe{})
	if a.verify != nil {
		if inputErr == nil && err == nil {
			err = a.whileStaying(ctx, a.verify)
		}
		a.unverified = err != nil
	}
	if inputErr != nil {
		return inputErr
	}
	if isInterruption(err) || fault.HasCode(err, fault.StaleRef) || errors.Is(err, errUnreadable) {
		return nil
	}
	return err
}

// isInterruption says whether err is only the page's answer to the input: it opened a dialog, closed or navigated.
func isInterruption(err error) bool {
	return fault.HasCode(err, fault.DialogOpen, fault.PageClosed, fault.PageChanged)
}

// lostContact says whether err leaves no way to learn what the page has done.
func lostContact(ctx context.Context, err error) bool {
	if err == nil {
		return false
	}
	return ctx.Err() != nil ||
		fault.HasCode(fault.From(err, ""), fault.BrowserCrashed, fault.PageCrashed, fault.PageUnresponsive)
}

// whileStaying runs f unless the page starts to leave, since the browser then holds commands back.
func (a *action) whileStaying(ctx context.Context, f func(context.Context) error) error {
	ctx, stop := a.page.b.until(ctx, func() error {
		if a.page.main.pending != "" {
			return errDocumentGone
		}
		return nil
	})
	defer stop()
	return f(ctx)
}
