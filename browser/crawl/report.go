package crawl

import (
	"cmp"
	"slices"
	"time"
)

// Report is a Summary with what is known only at a run's end, or is a list.
type Report struct {
	Summary
	Elapsed time.Duration
	// Failures counts the failed records, the largest group first.
	Failures []Failures
	// Changes counts the records by their change. It is nil without ChangedSince.
	Changes map[string]int
	// Unchecked counts the pages of ChangedSince that a limit or a filter kept the run from.
	Unchecked int

	Filtered   int // not in Total: left out by the Filter
	LinksOnly  int // of Succeeded: start pages that are not included
	Merged     int // not in Total: start URLs that are another spelling of one that is
	Duplicates int // of Succeeded: with the canonical address and the data of another record
	Trapped    int // not in Total: links that Traps left out
	Traps      []Trap

	Sitemaps    int // files that were read
	ForeignURLs int // not in Total: listed in a sitemap, but on a host outside the run
	// SitemapFailures says which sitemaps could not be read in full. A run with any has missed pages.
	SitemapFailures []string
}

// Failures is how many of a host's URLs have failed with one code.
type Failures struct {
	Host  string `json:"host"`
	Code  string `json:"code"`
	Count int    `json:"count"`
}

// PagesPerSecond is the pace of this run alone.
func (r Report) PagesPerSecond() float64 {
	if r.Elapsed <= 0 {
		return 0
	}
	return float64(r.Done-r.Resumed) / r.Elapsed.Seconds()
}

// tally adds a record to the report's counts, or with a step of -1 takes it out.
func (f *frontier) tally(id string, o outcome, step int) {
	if o.code != "" {
		f.failures[Failures{Host: hostOf(id), Code: string(o.code)}] += step
	}
	if o.change != "" && f.report.Changes != nil {
		f.report.Changes[string(o.change)] += step
	}
	if o.duplicate {
		f.report.Duplicates += step
	}
	if o.linksOnly {
		f.report.LinksOnly += step
	}
}

func (f *frontier) finalReport(started time.Time) Report {
	r := f.report
	r.Summary = f.summary
	r.Elapsed = time.Since(started)
	r.Trapped = len(f.traps.caught)
	r.Traps = f.traps.list()
	for group, count := range f.failures {
		group.Count = count
		r.Failures = append(r.Failures, group)
	}
	slices.SortFunc(r.Failures, func(a, b Failures) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Host, b.Host), cmp.Compare(a.Code, b.Code))
	})
	return r
}
