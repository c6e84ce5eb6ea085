package traffic

import (
	"maps"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
)

const (
	// MaxKept is how many of a page's latest requests its log keeps.
	MaxKept = 500

	maxOpen       = 2000
	maxUnprompted = 50
)

// Log is what a page has on the network, and has had lately. Its zero value is an empty log.
type Log struct {
	// Open holds, by id, the requests that the browser may still report on.
	Open map[string]*Request
	// LastActivity is when a request last began or ended.
	LastActivity time.Time

	recent    []*Request
	lastIndex int
	// unprompted holds the latest requests that scripts made while no action ran.
	unprompted []*Request
}

// Add numbers a request that has just begun, and logs it.
func (l *Log) Add(r *Request) {
	if l.Open == nil {
		l.Open = map[string]*Request{}
	}
	if len(l.Open) >= maxOpen {
		// A response that the page never reads is never reported as ended.
		maps.DeleteFunc(l.Open, func(_ string, old *Request) bool {
			return old.Kind != "Document" && old.Index < l.lastIndex-maxOpen/2
		})
	}
	l.lastIndex++
	r.Index = l.lastIndex
	r.Started = time.Now()
	l.Open[r.ID] = r
	if !r.Private {
		l.recent = clip.Append(l.recent, MaxKept, r)
	}
}

// NoteUnprompted remembers that the page made a request by itself, which may be part of a poll.
func (l *Log) NoteUnprompted(r *Request) {
	if r.Kind == "XHR" || r.Kind == "Fetch" {
		l.unprompted = clip.Append(l.unprompted, maxUnprompted, r)
	}
}

// UnpromptedRepeats counts how often the page has lately made the same request by itself.
func (l *Log) UnpromptedRepeats(r *Request) int { return r.Repeats(l.unprompted) }

// Repeats counts the earlier requests with the same method and path within the five seconds before this one.
func (r *Request) Repeats(earlier []*Request) int {
	key := r.pollKey()
	count := 0
	for _, other := range earlier {
		if other.pollKey() == key && r.Started.Sub(other.Started) < 5*time.Second {
			count++
		}
	}
	return count
}

// Renews says whether the request takes the place of one that has been answered, as the next long poll does.
func (r *Request) Renews(earlier *Request) bool {
	answered := earlier.Ended || earlier.Small
	if !answered || earlier.pollKey() != r.pollKey() {
		return false
	}
	// Two quick posts to one endpoint are more likely two different things.
	return r.Method == "GET" || time.Since(earlier.Started) > time.Second
}

// List summarises the latest requests, oldest first.
func (l *Log) List() []RequestInfo {
	var list []RequestInfo
	for _, r := range l.recent {
		list = append(list, r.Info())
	}
	return list
}

// Latest returns copies of the latest requests, oldest first. They may be read without the owner's lock.
func (l *Log) Latest() []Request {
	copies := make([]Request, len(l.recent))
	for i, r := range l.recent {
		copies[i] = *r
	}
	return copies
}

// Find returns a copy of one of the latest requests, or nil. The copy may be read without the owner's lock.
func (l *Log) Find(index int) *Request {
	for _, r := range l.recent {
		if r.Index == index {
			found := *r
			return &found
		}
	}
	return nil
}

// Loaded says whether one of the latest requests was for this address.
func (l *Log) Loaded(address string) bool {
	return slices.ContainsFunc(l.recent, func(r *Request) bool { return r.URL == address })
}

// FailedSince returns the failed requests that scripts made after a document's own request, which may be nil. It
// leaves out those whose address has answered since.
func (l *Log) FailedSince(load *Request) []RequestInfo {
	var failed []RequestInfo
	for _, r := range l.recent {
		if load == nil || r.Index <= load.Index || (r.Kind != "XHR" && r.Kind != "Fetch") {
			continue
		}
		info := r.Info()
		failed = slices.DeleteFunc(failed, func(earlier RequestInfo) bool { return earlier.URL == info.URL })
		if info.Failed() {
			failed = append(failed, info)
		}
	}
	return failed
}
