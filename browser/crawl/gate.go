package crawl

import (
	"context"
	"errors"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/unsafelink"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// robotsPoll is how soon a Gate asks again while a robots.txt is on its way.
const robotsPoll = 20 * time.Millisecond

// Gate is how a Fetcher asks the coordinator about each page that it loads for one URL: the URL itself, the hops of its
// redirects, and the further pages of a list. It is safe for concurrent use.
type Gate interface {
	// Allow fails if the address may not be loaded. A fetch that ends for this reason returns or wraps the error.
	Allow(ctx context.Context, url string) error
	// Wait returns when the address's host may have its next request.
	Wait(ctx context.Context, url string) error
}

// GatedFetcher is a Fetcher that can hold each of its requests. A run calls FetchGated in place of Fetch.
type GatedFetcher interface {
	Fetcher
	FetchGated(ctx context.Context, url string, gate Gate) (Page, error)
}

// refusalError says why an address may not be loaded. With no code, it is skipped and has not failed.
type refusalError struct {
	address string
	code    code
	reason  string
	passing bool
}

func (e refusalError) Error() string { return e.address + " was not loaded: " + e.reason }

// errHostLeft is what a Gate answers for a host whose URLs are left for the next run.
var errHostLeft = errors.New("its host is left for the next run")

// gate turns each call into questions that the coordinator answers at once, so all waiting is on the Fetcher's side.
type gate struct {
	c *coordinator
	// job is empty for a request that is for no page, such as a sitemap's.
	job *job
}

// answer is a refusal, or else a time. Allow asks again at that time, unless it is zero, and Wait returns at it.
type answer struct {
	at  time.Time
	err error
}

// question runs on the coordinator's goroutine, with the run's context.
type question func(context.Context)

func (g gate) ask(ctx context.Context, decide func(context.Context) answer) answer {
	reply := make(chan answer, 1)
	select {
	case g.c.questions <- func(run context.Context) { reply <- decide(run) }:
		return <-reply
	case <-ctx.Done():
		return answer{err: context.Cause(ctx)}
	}
}

func (g gate) Allow(ctx context.Context, url string) error {
	target, err := newJob(url)
	if err != nil {
		return Permanent(err)
	}
	o := g.c.options
	if g.job.depth > 0 && !o.FollowUnsafe && unsafelink.ByAddress(url) {
		return refusalError{address: url, reason: "it would sign out or destroy something"}
	}
	if g.job.url != "" && o.excludes(target.url) {
		return refusalError{address: url, reason: "it matches --exclude"}
	}
	for {
		got := g.ask(ctx, func(run context.Context) answer { return g.c.judge(run, target) })
		if got.at.IsZero() {
			return got.err
		}
		if err := wait.Pause(ctx, time.Until(got.at)); err != nil {
			return err
		}
	}
}

func (g gate) Wait(ctx context.Context, url string) error {
	at, err := g.turn(ctx, url)
	if err != nil {
		return err
	}
	return wait.Pause(ctx, time.Until(at))
}

// turn reserves a request to the address's host, and returns when that may start.
func (g gate) turn(ctx context.Context, url string) (time.Time, error) {
	target, err := newJob(url)
	if err != nil {
		return time.Time{}, Permanent(err)
	}
	got := g.ask(ctx, func(context.Context) answer { return g.c.reserve(target) })
	return got.at, got.err
}

// judge decides on an address, or has its robots.txt fetched. That request takes no place among those allowed at once,
// since the page that waits for it holds one.
func (c *coordinator) judge(ctx context.Context, target *job) answer {
	h := c.schedule.host(target.host)
	rules := h.robots[target.origin]
	if refusal, refused := c.refusal(target, rules); refused {
		return answer{err: refusal}
	}
	switch {
	case c.options.IgnoreRobots || rules.fresh():
		return answer{}
	case h.left:
		return answer{err: errHostLeft}
	case !h.fetchingRobots && !h.pausedUntil.After(time.Now()):
		c.requestRobots(ctx, h, target.origin)
	}
	return answer{at: later(time.Now().Add(robotsPoll), h.pausedUntil)}
}

// reserve takes the host's next free time for a request.
func (c *coordinator) reserve(target *job) answer {
	h := c.schedule.host(target.host)
	if h.left {
		return answer{err: errHostLeft}
	}
	h.lastRequest = later(time.Now(), later(h.lastRequest.Add(h.interval), h.pausedUntil))
	return answer{at: h.lastRequest}
}
