package crawl

import (
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

// maxLinkBytes is about the longest URL that servers accept.
const maxLinkBytes = 8 << 10

// job is one URL on its way to a record.
type job struct {
	given    string
	url      string // normalised: what is fetched, and the job's identity
	origin   string
	host     string // with the port, unless that is the default
	depth    int
	attempts int
}

func newJob(raw string) (*job, error) {
	raw = strings.TrimSpace(raw)
	u, err := guard.ParseURL(raw)
	if err != nil {
		return nil, err
	}
	j := &job{given: raw, url: u.String(), origin: u.Scheme + "://" + u.Host, host: u.Host}
	// The record's URL must lead back to this job, whatever JSON does to odd bytes.
	if raw == j.url || !urlStart().MatchString(raw) || strings.ToValidUTF8(raw, "") != raw {
		j.given = j.url
	}
	return j, nil
}

// linkJob returns the job for a link, or nil if it leads to no web page.
func linkJob(link string) *job {
	if page, fragment, _ := strings.Cut(link, "#"); !strings.HasPrefix(fragment, "/") && !strings.HasPrefix(fragment, "!") {
		link = page
	}
	j, err := newJob(link)
	if err != nil || len(j.url) > maxLinkBytes {
		return nil
	}
	j.given = j.url
	return j
}

// frontier decides which URLs belong to the run, and keeps the count.
type frontier struct {
	options    Options
	enqueue    func(*job)
	startHosts map[string]bool
	earlier    map[string]outcome
	settled    map[string]bool // queued, recorded, or not ours to fetch
	overLimit  map[string]int  // the least depth at which each was found
	records    int             // in the output once the queue is empty
	summary    Summary
}

// newFrontier queues the start URLs, and the links that earlier records found,
// as far as they have no record yet.
func newFrontier(o Options, starts []*job, earlier map[string]outcome, enqueue func(*job)) *frontier {
	f := &frontier{
		options: o, enqueue: enqueue, earlier: earlier, records: len(earlier),
		startHosts: map[string]bool{}, settled: map[string]bool{}, overLimit: map[string]int{},
	}
	var pending []*job
	for _, j := range starts {
		f.startHosts[strings.TrimPrefix(j.host, "www.")] = true
		if o.Shard.owns(j.url) {
			pending = append(pending, j)
		} else {
			f.settled[j.url] = true
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if j := pending[0]; f.offer(j) && o.Follow {
			pending = append(pending, f.newLinks(j, earlier[j.url].found)...)
		}
	}
	for _, recorded := range earlier {
		f.settleRedirect(recorded.finalURL)
	}
	return f
}

// offer takes j into the run if it is new and within the limits, and reports whether it did.
func (f *frontier) offer(j *job) bool {
	if f.settled[j.url] {
		return false
	}
	o := f.options
	recorded, resumed := f.earlier[j.url]
	if !resumed && o.Follow && (o.MaxDepth > 0 && j.depth > o.MaxDepth || o.MaxPages > 0 && f.records >= o.MaxPages) {
		f.overLimit[j.url] = j.depth
		f.summary.OverLimit = len(f.overLimit)
		return false
	}
	f.settle(j.url)
	f.summary.Total++
	if resumed {
		f.summary.Resumed++
		f.summary.count(recorded.code)
	} else {
		f.records++
		f.enqueue(j)
	}
	return true
}

func (f *frontier) settle(url string) {
	f.settled[url] = true
	delete(f.overLimit, url)
	f.summary.OverLimit = len(f.overLimit)
}

// settleRedirect keeps later links from fetching a page that a redirect led to.
func (f *frontier) settleRedirect(finalURL string) {
	if j := linkJob(finalURL); j != nil {
		f.settle(j.url)
	}
}

// newLinks returns the jobs for the links of from that are in scope and tell us
// something new, in page order.
func (f *frontier) newLinks(from *job, links []string) []*job {
	var jobs []*job
	taken := map[string]bool{}
	for _, link := range links {
		j := linkJob(link)
		if j == nil || f.settled[j.url] || taken[j.url] || !f.inScope(j) {
			continue
		}
		j.depth = from.depth + 1
		if depth, known := f.overLimit[j.url]; !known || j.depth < depth {
			taken[j.url] = true
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (f *frontier) inScope(j *job) bool {
	if f.options.Hosts.Empty() {
		return f.startHosts[strings.TrimPrefix(j.host, "www.")]
	}
	return f.options.Hosts.AllowsRaw(j.url)
}
