package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
)

// change says how a page compares with its record in an older output.
type change string

const (
	changeNew     change = "new"
	changeChanged change = "changed"
	changeSame    change = "same"
	changeGone    change = "gone"
)

// saysMissing reports whether the site itself says that there is no such page.
func (r record) saysMissing() bool {
	return r.Status != nil && r.Challenge == "" && (*r.Status == http.StatusNotFound || *r.Status == http.StatusGone)
}

// isUnreached reports whether this is the record of an old page that the run did not come to.
func (r record) isUnreached() bool { return r.Unchecked || (r.Change == changeGone && r.Status == nil) }

// compare gives a record its change. One that tells nothing of the page hands the old hash on to the next comparison.
func (p *previous) compare(rec *record, id string, j *job) {
	if p == nil {
		return
	}
	rec.ComparedWith = p.digest
	old := p.pages[id].hash
	// What was a duplicate had no data of its own, so its readers may lack it.
	wasDuplicate := p.originals[id] != "" && rec.DuplicateOf == ""
	switch {
	case rec.saysMissing() && old != "":
		rec.Change = changeGone
		if j.source == fromPrevious {
			// Nobody has asked for this address, so it has not failed.
			rec.Code, rec.Error = "", ""
		}
	case rec.Code != "" || rec.Skipped != "":
		rec.LastHash = old
	case old == "":
		rec.Change = changeNew
	case old == rec.Hash && !wasDuplicate:
		rec.Change = changeSame
	default:
		rec.Change = changeChanged
	}
}

// conflict says why an earlier record of the output does not go with this comparison, or returns nil.
func (p *previous) conflict(o outcome) error {
	switch {
	case o.comparedWith == p.name():
		return nil
	case p == nil:
		return errors.New("it was written with --changed-since, which this run lacks")
	case o.comparedWith == "":
		return errors.New("it was written without --changed-since")
	}
	return errors.New("it was written with another --changed-since, or that file has changed")
}

// mayHideLinks says whether a page may lead to more than its record shows.
func (p *previous) mayHideLinks(id string, o outcome) bool {
	old, known := p.pages[id]
	switch {
	case o.missing || (o.skipped && !o.linksOnly):
		return old.hadLinks
	case o.code == codeRobots || o.code == codeHost:
		return known
	}
	// A start page that has lost all its links is more likely a notice of maintenance than the end of the site.
	return o.code != "" || o.stopped || (old.hadLinks && old.depth == 0 && len(o.found) == 0)
}

// sawEverything says whether a finished run has reached all that is listed or linked.
func (f *frontier) sawEverything() bool {
	o := f.options
	isCut := f.summary.OverLimit > 0 || len(f.traps.caught) > 0
	// Another shard's pages may link to what this one's no longer do.
	isPart := o.Follow && (f.linksHidden || o.Shard.count > 1)
	return !isCut && !isPart && !o.PartialInput && len(f.report.SitemapFailures) == 0
}

// unreached returns jobs for the old pages that this run has not come to, nearest first. Those that it could never have
// come to are only counted.
func (f *frontier) unreached() (jobs []*job, outOfReach int) {
	if f.previous == nil {
		return nil, 0
	}
	o := f.options
	for id, old := range f.previous.pages {
		if f.states[id] >= queued || old.hash == "" {
			continue
		}
		// It was parsed when the file was read.
		j, _ := newJob(old.url)
		j.depth, j.source = int(old.depth), fromPrevious
		isLinked := j.depth > 0
		switch {
		case !isLinked && !o.Shard.owns(j.url), isLinked && f.previous.hasOtherShards:
			// Another shard answers for it.
		case !o.chooses(j.url), !o.Hosts.AllowsRaw(j.url), isLinked && (!o.Follow || !f.inScope(j)):
			outOfReach++
		case f.states[id] == unseen:
			jobs = append(jobs, j)
		}
	}
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Or(a.depth-b.depth, cmp.Compare(a.url, b.url)) })
	return jobs, outOfReach
}

// resumeRechecks takes in the records of the old pages that an earlier run has asked for.
func (f *frontier) resumeRechecks() {
	if len(f.earlier) == 0 {
		return
	}
	jobs, _ := f.unreached()
	f.offerAll(slices.DeleteFunc(jobs, func(j *job) bool { return !f.hasEarlier(j) }))
}

// settleUnreached ends a finished run. If that has seen everything, the old pages that it did not come to are gone.
// Otherwise their absence proves nothing, so they are fetched. Those that a limit leaves hand on their hashes.
func (c *coordinator) settleUnreached(ctx context.Context) error {
	f := c.frontier
	jobs, outOfReach := f.unreached()
	areGone := f.sawEverything()
	if len(jobs) > 0 && !areGone {
		f.offerAll(jobs)
		if err := c.run(ctx); err != nil {
			return err
		}
		jobs, outOfReach = f.unreached()
	}
	f.report.Unchecked = outOfReach
	for _, j := range jobs {
		rec := record{URL: j.given, Settings: c.options.Shape.Settings, ComparedWith: f.previous.digest}
		if c.options.Follow {
			rec.Depth = &j.depth
		}
		if areGone {
			rec.Skipped = "it is not listed or linked any more"
			rec.Change = changeGone
			f.report.Changes[string(changeGone)]++
		} else {
			rec.Skipped = "a limit kept the run from it"
			rec.Unchecked = true
			rec.LastHash = f.previous.pages[c.options.pageID(j.url)].hash
			f.report.Unchecked++
		}
		if err := c.sink.write(rec); err != nil {
			return err
		}
	}
	return nil
}
