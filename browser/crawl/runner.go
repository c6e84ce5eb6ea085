package crawl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"
)

// runner owns a run's state. Only requests leave its goroutine: each returns a
// step, which the runner then takes.
type runner struct {
	fetcher  Fetcher
	options  Options
	output   *output
	schedule *schedule
	frontier *frontier

	steps    chan func() error
	inFlight int
	putOff   error // a host asked for too long a pause
}

func (r *runner) run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.steps = make(chan func() error)
	r.report()
	for ctx.Err() == nil && (r.inFlight > 0 || r.hasTurns()) {
		if err := r.advance(ctx); err != nil {
			stop(err)
		}
	}
	for ; r.inFlight > 0; r.inFlight-- {
		// Whatever fails now is left for the next run, and the first cause stands.
		_ = (<-r.steps)()
	}
	if summary := r.frontier.summary; summary.Done == summary.Total {
		return nil
	}
	return errors.Join(context.Cause(ctx), r.putOff)
}

// hasTurns is false once all is recorded, though a host's turn may be left over.
func (r *runner) hasTurns() bool {
	return len(r.schedule.turns) > 0 && r.frontier.summary.Done < r.frontier.summary.Total
}

// advance serves one host's turn, or waits for the next thing to happen.
func (r *runner) advance(ctx context.Context) error {
	var nextTurn <-chan time.Time
	if r.inFlight < max(r.options.Concurrency, 1) {
		if h, j := r.schedule.due(); h != nil {
			return r.serve(ctx, h, j)
		}
		if len(r.schedule.turns) > 0 {
			nextTurn = time.After(time.Until(r.schedule.turns[0].at))
		} else if r.inFlight == 0 {
			return nil
		}
	}
	select {
	case step := <-r.steps:
		r.inFlight--
		return step()
	case <-nextTurn:
	case <-ctx.Done():
	}
	return nil
}

func (r *runner) serve(ctx context.Context, h *host, j *job) error {
	rules := h.robots[j.origin]
	needsRobots := !r.options.IgnoreRobots && !rules.fresh()
	now := time.Now()
	switch {
	case !r.options.Hosts.AllowsRaw(j.url):
		h.take(j)
		return r.finish(h, j, failedRecord(j, codeHost, h.name+" is not an allowed host; add it with --allowed-host"), nil)
	case !needsRobots && rules != nil && rules.unreadable != "":
		h.take(j)
		return r.finish(h, j, failedRecord(j, codeFetch, "robots.txt can't be read, so the site is off limits for now: "+rules.unreadable), nil)
	case !needsRobots && rules != nil && !rules.allows(j.url[len(j.origin):]):
		h.take(j)
		return r.finish(h, j, failedRecord(j, codeRobots, "robots.txt disallows this URL; if the site is your own, use --ignore-robots"), nil)
	case h.readyAt().After(now):
		r.schedule.wake(h, h.readyAt())
	case needsRobots:
		h.held = true
		r.start(func() func() error {
			status, body, err := r.fetcher.Robots(ctx, j.origin+"/robots.txt")
			return func() error { return r.robotsFetched(ctx, h, j.origin, status, body, err) }
		})
	default:
		h.take(j)
		h.lastStart = now
		r.schedule.wake(h, later(now, h.readyAt()))
		r.start(func() func() error {
			page, err := r.fetcher.Fetch(ctx, j.url)
			return func() error { return r.pageFetched(ctx, h, j, page, err) }
		})
	}
	return nil
}

func (r *runner) start(request func() (step func() error)) {
	r.inFlight++
	go func() { r.steps <- request() }()
}

// stopsRun reports whether err is about the run and not about the URL.
func stopsRun(ctx context.Context, err error) bool {
	return isFatal(err) || err != nil && ctx.Err() != nil
}

func (r *runner) robotsFetched(ctx context.Context, h *host, origin string, status int, body []byte, err error) error {
	if stopsRun(ctx, err) {
		return err
	}
	h.held = h.pausedTo.After(time.Now().Add(maxPause))
	// This host goes first, or a long list would fetch every robots.txt before any page.
	defer r.schedule.wake(h, time.Time{})
	if err == nil && (status >= http.StatusInternalServerError || isTransientStatus(status)) {
		err = errors.New(describeStatus(status))
	}
	if err == nil {
		rules := parseRobots(status, body)
		h.robots[origin] = rules
		if rules.delay > h.interval {
			h.interval = rules.delay
			slog.Info("robots.txt sets the pace", "host", h.name, "crawlDelay", rules.delay)
		}
		return nil
	}
	failed := &robots{unreadable: err.Error(), attempts: 1}
	if before := h.robots[origin]; before != nil && before.expires.IsZero() {
		failed.attempts += before.attempts
	}
	h.robots[origin] = failed
	if isTransient(err) && failed.attempts < maxAttempts {
		h.pause(backoff(failed.attempts))
	} else {
		failed.expires = time.Now().Add(robotsLifetime)
	}
	return nil
}

func (r *runner) pageFetched(ctx context.Context, h *host, j *job, page Page, err error) error {
	if stopsRun(ctx, err) {
		return err
	}
	j.attempts++
	rec, again := pageRecord(j, page), page.Challenge == "" && isTransientStatus(page.Status)
	if err != nil {
		page, rec, again = Page{}, failedRecord(j, codeFetch, "the page can't be fetched: "+err.Error()), isTransient(err)
	}
	pause := requestedPause(page)
	if page.Status == http.StatusTooManyRequests {
		pause = max(pause, backoff(j.attempts))
	}
	h.pause(pause)
	if pause > maxPause {
		h.held, again = true, false
		rec.Error += fmt.Sprintf("; the site asks for a pause of %s", pause.Round(time.Second))
		r.putOff = fmt.Errorf("%s asks for a pause of %s, so its other URLs were left; run again after that to finish", h.name, pause.Round(time.Second))
	}
	if again && j.attempts < maxAttempts {
		r.schedule.retry(h, j, backoff(j.attempts))
		return nil
	}
	return r.finish(h, j, rec, page.Links)
}

// finish records j, and only then queues its links.
func (r *runner) finish(h *host, j *job, rec record, links []string) error {
	var found []*job
	if r.options.Follow {
		rec.Depth = &j.depth
		if rec.Code == "" {
			r.frontier.settleRedirect(*rec.FinalURL)
			found = r.frontier.newLinks(j, links)
		}
	}
	for _, link := range found {
		rec.Found = append(rec.Found, link.url)
	}
	line, err := rec.line()
	if err != nil {
		return r.finish(h, j, failedRecord(j, codeFetch, "the page can't be written as JSON: "+err.Error()), nil)
	}
	if err := r.output.append(line); err != nil {
		return err
	}
	r.frontier.summary.count(rec.Code)
	for _, link := range found {
		r.frontier.offer(link)
	}
	h.out--
	if h.out == 0 && len(h.waiting) == 0 && !r.options.Follow {
		clear(h.robots)
	}
	r.schedule.wake(h, time.Now())
	r.report()
	return nil
}

func (r *runner) report() {
	if r.options.Progress != nil {
		r.options.Progress(r.frontier.summary)
	}
}
