package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"
)

// result is a job's record, before that is stored.
type result struct {
	host   *host
	job    *job
	record record
	links  []Link
	// wasHeld says that it has waited for another page, and is no longer among its host's active jobs.
	wasHeld bool
}

// pageFetched decides what becomes of a job: another attempt, the next run, or a record.
func (c *coordinator) pageFetched(ctx context.Context, h *host, j *job, page Page, err error) error {
	if stopsRun(ctx, err) {
		return err
	}
	j.attempts++
	if err != nil {
		return c.fetchFailed(h, j, err)
	}
	status := cmp.Or(page.IncompleteStatus, page.Status)
	pause := requestedPause(status, page.RetryAfter)
	asksToWait := pause > 0
	if status == http.StatusTooManyRequests {
		pause = max(pause, backoff(j.attempts))
	}
	h.pause(pause)
	if pause > maxPause {
		c.leaveForPause(h, h.name, pause)
		c.release(h)
		return nil
	}
	r := result{host: h, job: j, record: pageRecord(j, page), links: page.allLinks()}
	r.record.Canonical = c.options.canonicalOf(c.options.pageID(j.url), page.Canonical)
	if page.Challenge == "" && (page.MayPass || isTransientStatus(status)) {
		// A 500 is as often one page's own bug as a fault that passes.
		r.record.Retry = asksToWait || status != http.StatusInternalServerError
		return c.retryOrFinish(r)
	}
	// A list that stopped because its host was left can be finished by the next run.
	r.record.Retry = r.record.Code == codeIncomplete && h.left
	if suspect, is := suspectSignIn(j, page); is {
		return c.holdSignIn(r, suspect)
	}
	if r.record.Code == "" {
		h.signInStreak = 0
	}
	return c.finish(r)
}

func (c *coordinator) fetchFailed(h *host, j *job, err error) error {
	r := result{host: h, job: j}
	refusal, refused := errors.AsType[refusalError](err)
	switch {
	case errors.Is(err, errHostLeft):
		c.release(h)
		return nil
	case refused && refusal.code == "":
		r.record = record{URL: j.given, Skipped: "the page redirects, and " + refusal.Error()}
		if isSignInAddress(refusal.address) {
			// An excluded sign-in page must not hide a login that has expired.
			return c.holdSignIn(r, signInSuspect{page: pageKey(refusal.address), redirected: true, named: true})
		}
	case refused && refusal.address == j.url:
		r.record = failedRecord(j, refusal.code, refusal.reason)
		r.record.Retry = refusal.passing
	case refused:
		r.record = failedRecord(j, refusal.code, "the page redirects, and "+refusal.Error())
		r.record.Retry = refusal.passing
		if isSignInAddress(refusal.address) {
			// Many a robots.txt disallows its site's sign-in page.
			return c.holdSignIn(r, signInSuspect{page: pageKey(refusal.address), redirected: true, named: true})
		}
	default:
		r.record = failedRecord(j, codeFetch, "the page can't be fetched: "+err.Error())
		r.record.Retry = isTransient(err)
		if r.record.Retry {
			return c.retryOrFinish(r)
		}
	}
	return c.finish(r)
}

func (c *coordinator) retryOrFinish(r result) error {
	if r.job.attempts < maxAttempts {
		c.schedule.retry(r.host, r.job, backoff(r.job.attempts))
		return nil
	}
	return c.finish(r)
}

// finish records a job, and only then queues its links.
func (c *coordinator) finish(r result) error {
	id := c.options.pageID(r.job.url)
	if original := c.frontier.awaitedOriginal(id, r); original != "" {
		return c.holdAlias(r, original)
	}
	rec, err := c.stamped(r, id)
	var found []*job
	if err == nil {
		found = c.addLinks(&rec, r, id)
		err = c.sink.write(rec)
	}
	if unstorable, ok := errors.AsType[unstorableError](err); ok {
		r.record = failedRecord(r.job, codeFetch, unstorable.Error())
		return c.finish(r)
	}
	if err != nil {
		return err
	}
	c.frontier.count(id, rec.outcome(id))
	c.frontier.offerAll(found)
	if !r.wasHeld {
		c.release(r.host)
	}
	c.reportProgress()
	return c.finishAliasesOf(id)
}

// stamped returns a result's record with its time, hash and change, and without the data that is known or not wanted.
func (c *coordinator) stamped(r result, id string) (rec record, err error) {
	rec = r.record
	switch {
	case !rec.wasRead() || rec.Retry:
	case c.options.excludes(*rec.FinalURL):
		rec = record{URL: rec.URL, Skipped: "the page redirects to " + *rec.FinalURL + ", which matches --exclude"}
	case !c.options.chooses(r.job.url) && !c.options.chooses(*rec.FinalURL):
		rec.keepOnlyLinks()
	}
	rec.Settings = c.options.Shape.Settings
	rec.FetchedAt = time.Now().UTC().Format(timeLayout)
	if rec.wasRead() && rec.Skipped == "" {
		rec.Hash, err = rec.dataHash()
		if err != nil {
			return rec, unstorableError{format: "JSON", cause: err}
		}
	}
	rec.DuplicateOf = c.frontier.originals[rec.contentKey(id)]
	c.frontier.previous.compare(&rec, id, r.job)
	if rec.omitsData() {
		rec.omitData()
	}
	return rec, nil
}

// addLinks notes a page's new links in its record, and returns their jobs.
func (c *coordinator) addLinks(rec *record, r result, id string) (found []*job) {
	if !c.options.Follow {
		return nil
	}
	rec.Depth = &r.job.depth
	if rec.wasRead() {
		c.frontier.markRedirectSeen(*rec.FinalURL)
		found, rec.SkippedLinks = c.frontier.newLinks(r.job, r.links)
	}
	// The links of a record that this one replaces are in the run already, but a rerun has to find them too.
	replaced := c.frontier.earlier[id]
	rec.Found = slices.Clone(replaced.found)
	rec.SkippedLinks = append(rec.SkippedLinks, replaced.skippedLinks...)
	for _, link := range found {
		rec.Found = append(rec.Found, link.url)
	}
	return found
}

// release ends one of a host's active jobs, which has got its record or is left for the next run.
func (c *coordinator) release(h *host) {
	h.active--
	if h.active == 0 && len(h.waiting) == 0 && !c.options.Follow {
		// No more URLs can come for this host, so a long list need not keep its rules in memory.
		clear(h.robots)
	}
	c.schedule.wake(h, time.Now())
}
