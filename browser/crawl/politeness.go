package crawl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

const (
	// maxCrawlDelay is the longest Crawl-delay that is kept to. Files in the wild ask for a day.
	maxCrawlDelay = 30 * time.Second
	// maxPostponements is how many reasons for leaving URLs a run's error lists.
	maxPostponements = 10
)

// refusal says whether the allowlist or a known robots.txt rules a job out.
func (c *coordinator) refusal(j *job, rules *robots) (_ refusalError, refused bool) {
	refusal := refusalError{address: j.url}
	switch {
	case !c.options.Hosts.AllowsRaw(j.url):
		refusal.code = codeHost
		refusal.reason = j.host + " is not an allowed host; add it with --allowed-host"
	case !rules.fresh():
	case errors.As(rules.unreadable, &refusal):
		// Every worker of a Fleet has refused the host.
		refusal.address = j.url
	case rules.unreadable != nil:
		refusal.code = codeFetch
		refusal.reason = "robots.txt can't be read, so the site is off limits for now: " + rules.unreadable.Error()
		refusal.passing = isTransient(rules.unreadable)
	case !rules.allows(j.url[len(j.origin):]):
		refusal.code = codeRobots
		refusal.reason = "robots.txt disallows this URL; if the site is your own, use --ignore-robots"
	}
	return refusal, refusal.code != ""
}

func (c *coordinator) requestRobots(ctx context.Context, h *host, origin string) {
	h.fetchingRobots = true
	c.inFlight++
	go func() {
		rules, err := fetchRobots(ctx, c.fetcher, origin)
		c.completions <- func() error { return c.robotsFetched(ctx, h, origin, rules, err) }
	}()
}

func (c *coordinator) robotsFetched(ctx context.Context, h *host, origin string, rules *robots, err error) error {
	if stopsRun(ctx, err) {
		return err
	}
	h.fetchingRobots = false
	if err != nil {
		c.robotsFailed(h, origin, err)
	} else {
		h.obey(origin, rules)
	}
	// This host goes first, or a long list would fetch every robots.txt before any page.
	c.schedule.wake(h, time.Time{})
	return nil
}

// obey keeps an origin's rules, and slows the host down to their Crawl-delay.
func (h *host) obey(origin string, rules *robots) {
	h.robots[origin] = rules
	delay := min(rules.delay, maxCrawlDelay)
	if delay <= h.interval {
		return
	}
	h.interval = delay
	if delay < rules.delay {
		slog.Warn("The Crawl-delay of robots.txt is capped. A lower --rate goes slower still.",
			"host", h.name, "crawlDelay", rules.delay, "cap", delay)
	} else {
		slog.Info("robots.txt sets the pace", "host", h.name, "crawlDelay", delay)
	}
}

// robotsFailed pauses the host for another attempt at robots.txt. With none left, a site that answers is left for the
// next run. One that does not may be gone for good, so its URLs get records.
func (c *coordinator) robotsFailed(h *host, origin string, err error) {
	failed := &robots{unreadable: err, attempts: 1}
	if before := h.robots[origin]; before != nil && before.expires.IsZero() {
		failed.attempts += before.attempts
	}
	h.robots[origin] = failed
	outage, answered := errors.AsType[OutageError](err)
	pause := requestedPause(outage.Status, outage.RetryAfter)
	switch {
	case pause > maxPause:
		c.leaveForPause(h, "the robots.txt of "+h.name, pause)
	case isTransient(err) && failed.attempts < maxAttempts:
		h.pause(max(pause, backoff(failed.attempts)))
	case answered:
		c.leaveHost(h, fmt.Errorf("the robots.txt of %s answers %w, so its URLs were left; run again later to finish",
			h.name, err))
	default:
		failed.expires = time.Now().Add(robotsLifetime)
	}
}

func (c *coordinator) leaveForPause(h *host, who string, pause time.Duration) {
	c.leaveHost(h, fmt.Errorf("%s asks for a pause of %s, so its URLs were left; run again after that to finish",
		who, pause.Round(time.Second)))
}

// leaveHost starts nothing more on a host in this run.
func (c *coordinator) leaveHost(h *host, why error) {
	if !h.left {
		h.left = true
		c.postpone(why)
	}
}

// postpone notes why some URLs get no record in this run.
func (c *coordinator) postpone(why error) {
	if len(c.postponed) < maxPostponements {
		c.postponed = append(c.postponed, why)
	}
}
