package browser

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// pingTimeout is how long a page may take to answer before it counts as busy.
	pingTimeout = time.Second
	// closeGrace is how long a running script may delay the closing of its page.
	closeGrace = 3 * time.Second
	// hungMemory is how long a page that has let a command time out is still taken to hang.
	hungMemory = time.Minute
	// relapseWait is how long a timer gets to start an endless loop again after the first was ended.
	relapseWait = 100 * time.Millisecond
)

// outwaitScript lets a running script finish. It ends one that keeps the page silent for replyTimeout.
func (p *Page) outwaitScript(ctx context.Context) error {
	err := p.letScriptFinish(ctx, replyTimeout)
	if isStuck(err) {
		return p.breakLoop(ctx)
	}
	return err
}

// letScriptFinish waits up to limit for a running script, which may be saving, and then for the answers to the
// requests that it has made. On an idle page it is one round trip.
func (p *Page) letScriptFinish(ctx context.Context, limit time.Duration) error {
	began := time.Now()
	earlier := locked(p.b, p.unansweredLocked)
	err := p.ping(ctx, pingTimeout)
	if isStuck(err) && locked(p.b, p.mayBeSavingLocked) {
		if fault.HasCode(err, fault.NavigationPending) {
			// It is the browser that holds the ping back, for a navigation that the page has begun meanwhile.
			p.session.Post(proto.PageStopLoading{})
		}
		err = p.ping(ctx, limit-pingTimeout)
	}
	if err != nil || time.Since(began) < busyTimeout {
		return err
	}
	isNew := func(r *request) bool { return !slices.Contains(earlier, r) }
	_, err = p.b.await(ctx, requestTimeout, func() bool {
		return p.background || p.obstacleLocked() != nil || !slices.ContainsFunc(p.unansweredLocked(), isNew)
	})
	return err
}

// mayBeSavingLocked says whether a busy page is worth waiting for. One in the background holds nobody's work, and
// one that has just let a command time out has had its time.
func (p *Page) mayBeSavingLocked() bool {
	return !p.background && time.Since(p.timedOut) > hungMemory
}

// unansweredLocked returns the page's requests that still wait for a response.
func (p *Page) unansweredLocked() []*request {
	var unanswered []*request
	for _, r := range p.requests.Open {
		if !r.Ended && r.Status == 0 {
			unanswered = append(unanswered, r)
		}
	}
	return unanswered
}

// CloseWithCare is Close for a page that may hold someone's work. As the quick way out of a page that hangs, it
// gives a running script only closeGrace, and leaves a notice if that was too little.
func (p *Page) CloseWithCare(ctx context.Context) error {
	// The browser would hold the ping back during a navigation. A tab of the user's is refused as it is.
	if locked(p.b, func() bool { return p.main.pending != "" || p.shared }) {
		return p.Close(ctx)
	}
	err := p.letScriptFinish(ctx, closeGrace)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if fault.HasCode(err, fault.PageUnresponsive) {
		p.notifyScriptEnded("the page was closed")
	}
	return p.Close(ctx)
}

// notifyScriptEnded tells the next result that a script did not get to finish, and why.
func (p *Page) notifyScriptEnded(how string) {
	p.b.update(func() {
		if !p.background {
			p.b.notifyLocked(fmt.Sprintf("A script was still running on %s and did not finish, as %s. "+
				"If it was saving something, check that the save took place.", p.id, how))
		}
	})
}

// ping asks the page's process for any answer.
func (p *Page) ping(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errUnresponsive)
	defer cancel()
	return p.call(ctx, proto.PageGetFrameTree{}, nil)
}

func isStuck(err error) bool {
	return fault.HasCode(err, fault.PageUnresponsive, fault.NavigationPending)
}

// breakLoop ends the running script. If the page is still stuck after that, it crashes the page's process.
func (p *Page) breakLoop(ctx context.Context) error {
	p.session.Post(proto.RuntimeTerminateExecution{})
	p.notifyScriptEnded("it was stopped to leave the page")
	if err := p.pingTwice(ctx); !isStuck(err) {
		return err
	}
	p.session.Post(proto.PageCrash{})
	_, err := p.b.await(ctx, replyTimeout, func() bool { return p.crashed })
	return err
}

// pingTwice notices a loop that a timer starts again at once.
func (p *Page) pingTwice(ctx context.Context) error {
	if err := p.ping(ctx, pingTimeout); err != nil {
		return err
	}
	if err := pause(ctx, relapseWait); err != nil {
		return err
	}
	return p.ping(ctx, pingTimeout)
}
