package crawl

import (
	"context"
	"errors"
	"time"
)

// coordinator owns a run's state, and changes it on one goroutine. Each request runs on a goroutine of its own, which
// touches none of that state and sends back a completion.
type coordinator struct {
	options  Options
	fetcher  Fetcher
	sink     sink
	schedule *schedule
	frontier *frontier
	signIns  signIns
	aliases  []heldAlias

	completions chan completion
	questions   chan question
	inFlight    int
	postponed   []error // why URLs are left for the next run
}

// completion applies the result of a request, on the coordinator's goroutine. Its error stops the run.
type completion func() error

func newCoordinator(o Options, f Fetcher, s sink) *coordinator {
	c := &coordinator{
		options:     o,
		fetcher:     f,
		sink:        s,
		schedule:    newSchedule(o.Rate),
		completions: make(chan completion),
		questions:   make(chan question),
		signIns:     signIns{walls: map[string]bool{}},
	}
	c.frontier = newFrontier(&c.options, c.schedule.add)
	return c
}

// run works until each URL has a record or the run must stop. It returns only after every request has.
func (c *coordinator) run(ctx context.Context) error {
	stopped := c.work(ctx, func(context.Context) { c.reportProgress() })
	if c.frontier.finished() {
		return nil
	}
	return errors.Join(stopped, errors.Join(c.postponed...))
}

// work calls start, advances until nothing is left to do, and returns why it had to stop sooner.
func (c *coordinator) work(ctx context.Context, start func(context.Context)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	start(ctx)
	for ctx.Err() == nil && (c.inFlight > 0 || c.hasTurns() || len(c.signIns.held) > 0 || len(c.aliases) > 0) {
		if err := c.advance(ctx); err != nil {
			stop(err)
		}
	}
	for c.inFlight > 0 {
		complete := <-c.completions
		c.inFlight--
		// Whatever fails at this point is left for the next run, and the first cause stands.
		_ = complete()
	}
	return context.Cause(ctx)
}

// hasTurns is false once all is recorded, though a host's turn may be left over.
func (c *coordinator) hasTurns() bool {
	return len(c.schedule.turns) > 0 && !c.frontier.finished()
}

// advance serves one host's turn, or waits for the next thing to happen.
func (c *coordinator) advance(ctx context.Context) error {
	var nextTurn <-chan time.Time
	if c.inFlight < c.capacity() {
		h, j := c.schedule.due()
		switch {
		case h != nil:
			return c.serve(ctx, h, j)
		case len(c.schedule.turns) > 0:
			nextTurn = time.After(time.Until(c.schedule.turns[0].at))
		case c.inFlight == 0 && len(c.signIns.held) > 0:
			return c.finishOldestHeld()
		case c.inFlight == 0 && len(c.aliases) > 0:
			return c.finishAlias(0)
		case c.inFlight == 0:
			return nil
		}
	}
	select {
	case complete := <-c.completions:
		c.inFlight--
		return complete()
	case ask := <-c.questions:
		ask(ctx)
	case <-nextTurn:
	case <-c.resized():
	case <-ctx.Done():
	}
	return nil
}

// serve does the next thing for a host's first job: it refuses it, waits, or requests robots.txt or the page.
func (c *coordinator) serve(ctx context.Context, h *host, j *job) error {
	rules := h.robots[j.origin]
	if refusal, refused := c.refusal(j, rules); refused {
		h.take(j)
		rec := failedRecord(j, refusal.code, refusal.reason)
		rec.Retry = refusal.passing
		return c.finish(result{host: h, job: j, record: rec})
	}
	switch {
	case h.readyAt().After(time.Now()):
		c.schedule.wake(h, h.readyAt())
	case !c.options.IgnoreRobots && !rules.fresh():
		c.requestRobots(ctx, h, j.origin)
	default:
		c.requestPage(ctx, h, j)
	}
	return nil
}

func (c *coordinator) requestPage(ctx context.Context, h *host, j *job) {
	h.take(j)
	h.lastStart = time.Now()
	c.schedule.wake(h, h.readyAt())
	c.inFlight++
	go func() {
		page, err := fetchPage(ctx, c.fetcher, j.url, gate{c: c, job: j})
		c.completions <- func() error { return c.pageFetched(ctx, h, j, page, err) }
	}()
}

// stopsRun reports whether err is about the run and not about the URL.
func stopsRun(ctx context.Context, err error) bool {
	return isFatal(err) || (err != nil && ctx.Err() != nil)
}

func (c *coordinator) reportProgress() {
	if c.options.Progress != nil {
		c.options.Progress(c.frontier.summary)
	}
}
