package crawl

import (
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/unsafelink"
)

// pageState is how far a page has come in a run.
type pageState uint8

const (
	unseen     pageState = iota
	passedOver           // not ours to fetch
	queued
	done
)

// frontier decides which URLs belong to the run, and keeps the count. Its maps go by page id.
type frontier struct {
	options    *Options
	enqueue    func(*job)
	startHosts map[string]bool
	earlier    map[string]outcome
	states     map[string]pageState
	overLimit  map[string]int // the least depth at which each was found
	records    int            // in the output once the queue is empty
	traps      traps
	// originals holds the page that has each record.contentKey.
	originals map[uint64]string
	// replaced holds the URLs whose earlier records this run replaces. Only seeding adds to it.
	replaced map[string]bool
	seeded   bool

	previous *previous
	// linksHidden says that some page may lead to more than this run could see.
	linksHidden bool

	summary  Summary
	report   Report
	failures map[Failures]int
	matches  matchTally
}

func newFrontier(o *Options, enqueue func(*job)) *frontier {
	return &frontier{
		options:    o,
		enqueue:    enqueue,
		startHosts: map[string]bool{},
		states:     map[string]pageState{},
		overLimit:  map[string]int{},
		traps:      traps{limit: o.TrapLimit, combinations: map[string]int{}, caught: map[string]Trap{}},
		originals:  map[uint64]string{},
		replaced:   map[string]bool{},
		failures:   map[Failures]int{},
		matches:    matchTally{keepsContent: o.Shape.Fields == nil, misses: map[string]int{}},
	}
}

// seed queues the start URLs, and the links that earlier records found, as far as they have no record yet.
func (f *frontier) seed(starts []*job, earlier map[string]outcome) {
	f.earlier = earlier
	f.records = len(earlier)
	f.addStartHosts(starts)
	f.offerAll(f.ownStarts(starts))
	f.resumeRechecks()
	for id, recorded := range earlier {
		f.markRedirectSeen(recorded.finalURL)
		if !f.replaced[id] {
			// A record of a URL outside this run can prove a selector right too.
			f.matches.note(recorded)
		}
	}
	f.seeded = true
}

func (f *frontier) addStartHosts(starts []*job) {
	for _, j := range starts {
		f.startHosts[strings.TrimPrefix(j.host, "www.")] = true
	}
}

// ownStarts returns the start URLs of this shard. All spellings of a page go to the shard of the first in the alphabet.
func (f *frontier) ownStarts(starts []*job) (own []*job) {
	spellings := f.options.spellings(starts)
	for _, urls := range spellings {
		if f.options.Shard.owns(urls[0]) {
			f.report.Merged += len(urls) - 1
		}
	}
	for _, j := range starts {
		id, deciding := f.options.pageID(j.url), j.url
		if urls := spellings[id]; urls != nil {
			deciding = urls[0]
		}
		if f.options.Shard.owns(deciding) {
			own = append(own, j)
		} else {
			f.states[id] = passedOver
		}
	}
	return own
}

// offerAll offers jobs, and in turn the links that their earlier records found.
func (f *frontier) offerAll(pending []*job) {
	for len(pending) > 0 {
		j := pending[0]
		pending = pending[1:]
		taken := f.offer(j)
		if !taken || !f.options.Follow {
			continue
		}
		recorded := f.earlier[f.options.pageID(j.url)]
		links := plainLinks(recorded.found)
		for _, url := range recorded.skippedLinks {
			links = append(links, Link{URL: url, Acts: true})
		}
		found, _ := f.newLinks(j, links)
		pending = append(pending, found...)
	}
}

func (f *frontier) hasEarlier(j *job) bool {
	_, has := f.earlier[f.options.pageID(j.url)]
	return has
}

// count notes that a page of the run has its record.
func (f *frontier) count(id string, o outcome) {
	f.states[id] = done
	if f.options.FollowUnsafe {
		o.skippedLinks = nil
	}
	f.summary.count(o)
	f.tally(id, o, 1)
	f.matches.note(o)
	if o.contentKey != 0 && !f.options.KeepDuplicates {
		f.originals[o.contentKey] = id
	}
	if f.previous != nil && f.previous.mayHideLinks(id, o) {
		f.linksHidden = true
	}
}

// finished reports whether every URL of the run has a record.
func (f *frontier) finished() bool { return f.summary.Done == f.summary.Total }

func (f *frontier) exceedsLimits(j *job) bool {
	o := f.options
	tooDeep := o.MaxDepth > 0 && j.depth > o.MaxDepth
	tooMany := o.MaxPages > 0 && f.records >= o.MaxPages
	return (o.Follow && tooDeep) || ((o.Follow || o.FindSitemaps || len(o.Sitemaps) > 0) && tooMany)
}

// offer takes j into the run if it is new and within the limits, and reports whether it did.
func (f *frontier) offer(j *job) bool {
	id := f.options.pageID(j.url)
	recorded, resumed := f.earlier[id]
	switch {
	case f.states[id] != unseen:
		return false
	case !f.options.fetches(j):
		// Another spelling of the page may be chosen.
		f.mark(j.url, passedOver)
		f.report.Filtered++
		f.linksHidden = f.linksHidden || (f.previous != nil && f.previous.pages[id].hadLinks)
		return false
	case !resumed && f.exceedsLimits(j):
		f.overLimit[id] = j.depth
		f.summary.OverLimit = len(f.overLimit)
		return false
	case !resumed && f.traps.catches(j):
		return false
	}
	f.mark(id, queued)
	f.traps.admit(j)
	f.summary.Total++
	switch {
	case !resumed:
		f.records++
		f.enqueue(j)
	case !f.seeded && f.needsReplacing(j, recorded):
		f.replaced[id] = true
		f.enqueue(j)
	default:
		f.summary.Resumed++
		f.count(id, recorded)
	}
	return true
}

func (f *frontier) needsReplacing(j *job, recorded outcome) bool {
	if recorded.linksOnly {
		return f.options.chooses(j.url)
	}
	return recorded.code != "" && (recorded.retry || f.options.RetryFailed)
}

func (f *frontier) mark(id string, state pageState) {
	f.states[id] = state
	delete(f.overLimit, id)
	f.summary.OverLimit = len(f.overLimit)
}

// markRedirectSeen keeps later links from fetching a page that a redirect led to.
func (f *frontier) markRedirectSeen(finalURL string) {
	j := linkJob(finalURL)
	if j == nil {
		return
	}
	if id := f.options.pageID(j.url); f.states[id] == unseen {
		f.mark(id, passedOver)
	}
}

// newLinks returns the jobs for the links of from that are in scope and tell us something new, in page order. Links
// that would sign out or destroy are returned apart, and count as seen.
func (f *frontier) newLinks(from *job, links []Link) (jobs []*job, skipped []string) {
	var fresh []*job
	unsafe := map[string]bool{}
	for _, link := range links {
		j := linkJob(link.URL)
		if j == nil || !f.inScope(j) {
			continue
		}
		j.url = f.options.pageID(j.url)
		j.given = j.url
		if f.states[j.url] != unseen {
			continue
		}
		before, taken := unsafe[j.url]
		if !taken {
			fresh = append(fresh, j)
		}
		// Any one of the links to an address may give it away.
		unsafe[j.url] = before || f.isUnsafe(link)
	}
	for _, j := range fresh {
		j.depth = from.depth + 1
		f.traps.trace(from, j)
		depth, known := f.overLimit[j.url]
		switch {
		case unsafe[j.url]:
			f.mark(j.url, passedOver)
			skipped = append(skipped, j.url)
		case !known || j.depth < depth:
			jobs = append(jobs, j)
		}
	}
	return jobs, skipped
}

func (f *frontier) isUnsafe(link Link) bool {
	if f.options.FollowUnsafe {
		return false
	}
	return link.Acts || unsafelink.ByAddress(link.URL) || unsafelink.ByLabel(link.Label, link.URL)
}

func (f *frontier) inScope(j *job) bool {
	if f.options.Hosts.Empty() {
		return f.startHosts[strings.TrimPrefix(j.host, "www.")]
	}
	return f.options.Hosts.AllowsRaw(j.url)
}
