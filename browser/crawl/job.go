package crawl

import (
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/urllist"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

// maxLinkBytes is about the longest URL that servers accept.
const maxLinkBytes = 8 << 10

// job is one URL on its way to a record.
type job struct {
	given    string
	url      string // normalised: what is fetched. Options.pageID makes the job's identity of it.
	origin   string
	host     string // with the port, unless that is the default
	depth    int
	attempts int
	// streak counts the links in a row by which pages of this one's kind have led to it.
	streak int
	source source
}

// source says who has named a job's address.
type source uint8

const (
	fromUser source = iota // or from a link, if it has a depth
	fromSitemap
	fromPrevious
)

func newJob(raw string) (*job, error) {
	raw = strings.TrimSpace(raw)
	u, err := guard.ParseURL(raw)
	if err != nil {
		return nil, err
	}
	j := &job{given: raw, url: u.String(), origin: u.Scheme + "://" + u.Host, host: u.Host}
	// A run may hold millions of jobs, so their strings share one copy of the address where they can.
	if j.url == raw {
		j.url = raw
	}
	if strings.HasPrefix(j.url, j.origin) {
		j.origin = j.url[:len(j.origin)]
		j.host = j.origin[len(j.origin)-len(j.host):]
	}
	// The record's URL must lead back to this job, whatever JSON does to odd bytes.
	if raw == j.url || !urllist.HasWebScheme(raw) || strings.ToValidUTF8(raw, "") != raw {
		j.given = j.url
	}
	return j, nil
}

func newJobs(urls []string) ([]*job, error) {
	jobs := make([]*job, len(urls))
	for i, raw := range urls {
		j, err := newJob(raw)
		if err != nil {
			return nil, err
		}
		jobs[i] = j
	}
	return jobs, nil
}

// linkJob returns the job for a link, or nil if it leads to no web page.
func linkJob(link string) *job {
	page, fragment, _ := strings.Cut(link, "#")
	isRoute := strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
	if !isRoute {
		link = page
	}
	j, err := newJob(link)
	if err != nil || len(j.url) > maxLinkBytes {
		return nil
	}
	j.given = j.url
	return j
}
