package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
)

// summaryFile is what --summary writes. Users' programs read it, so a field keeps its name.
type summaryFile struct {
	OK       bool   `json:"ok"`
	ExitCode int    `json:"exitCode"`
	Error    string `json:"error,omitempty"`
	Output   string `json:"output"`

	Seconds        float64 `json:"seconds"`
	PagesPerSecond float64 `json:"pagesPerSecond"`

	Total     int `json:"total"`
	Done      int `json:"done"`
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	Resumed   int `json:"resumed"`
	Doubtful  int `json:"doubtful"`
	Skipped   int `json:"skipped"`
	BadRows   int `json:"badRows"`

	FailuresByCode     map[string]int   `json:"failuresByCode"`
	FailuresByHost     map[string]int   `json:"failuresByHost"`
	Failures           []crawl.Failures `json:"failures"`
	UnmatchedSelectors string           `json:"unmatchedSelectors,omitempty"`

	Changes   map[string]int `json:"changes,omitempty"`
	Unchecked int            `json:"unchecked"`

	Filtered        int          `json:"filtered"`
	Merged          int          `json:"merged"`
	Duplicates      int          `json:"duplicates"`
	OverLimit       int          `json:"overLimit"`
	SkippedLinks    int          `json:"skippedLinks"`
	Trapped         int          `json:"trapped"`
	Traps           []crawl.Trap `json:"traps,omitempty"`
	Sitemaps        int          `json:"sitemaps"`
	ForeignURLs     int          `json:"foreignUrls"`
	SitemapFailures []string     `json:"sitemapFailures,omitempty"`
}

func newSummaryFile(r crawl.Report, output string, badRows int, outcome error) summaryFile {
	thousandths := func(n float64) float64 { return math.Round(n*1000) / 1000 }
	s := summaryFile{
		OK: outcome == nil, Output: output,
		Seconds: thousandths(r.Elapsed.Seconds()), PagesPerSecond: thousandths(r.PagesPerSecond()),
		Total: r.Total, Done: r.Done, Succeeded: r.Succeeded, Failed: r.Failed, Resumed: r.Resumed,
		Doubtful: r.Doubtful, Skipped: r.Skipped, BadRows: badRows,
		Failures: append([]crawl.Failures{}, r.Failures...), UnmatchedSelectors: r.Unmatched,
		Unchecked: r.Unchecked, Filtered: r.Filtered, Merged: r.Merged, Duplicates: r.Duplicates,
		OverLimit: r.OverLimit, SkippedLinks: r.SkippedLinks, Trapped: r.Trapped, Traps: r.Traps,
		Sitemaps: r.Sitemaps, ForeignURLs: r.ForeignURLs, SitemapFailures: r.SitemapFailures,
	}
	s.FailuresByCode, s.FailuresByHost = sumFailures(r.Failures)
	if r.Changes != nil {
		s.Changes = map[string]int{}
		for _, change := range []string{"new", "changed", "same", "gone"} {
			s.Changes[change] = r.Changes[change]
		}
	}
	if code, is := errors.AsType[exitError](outcome); is {
		s.ExitCode = int(code)
	} else if outcome != nil {
		s.ExitCode, s.Error = 1, outcome.Error()
	}
	return s
}

func sumFailures(failures []crawl.Failures) (byCode, byHost map[string]int) {
	byCode, byHost = map[string]int{}, map[string]int{}
	for _, group := range failures {
		byCode[group.Code] += group.Count
		byHost[group.Host] += group.Count
	}
	return byCode, byHost
}

// save replaces the file at once, so that a reader never finds half of it.
func (s summaryFile) save(path string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(s); err != nil {
		return err
	}
	if path == "-" {
		_, err := text.WriteTo(os.Stdout)
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, &text)
}

// startSummary says in the file that the run has not ended. A path that can't be written thus fails before the work,
// and a run that is killed does not leave the last one's success there.
func (f *scrapeFlags) startSummary() error {
	if f.summary == "-" {
		return nil
	}
	info, statErr := os.Stat(f.summary)
	if statErr == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file; give one, or - for standard output")
	}
	o := f.job.Options
	for _, path := range []string{o.Output, o.ChangedSince, f.input, f.recipe} {
		other, err := os.Stat(path)
		if path == f.summary || (statErr == nil && err == nil && os.SameFile(info, other)) {
			return fmt.Errorf("it would replace %q, which the run needs; give a file of its own", path)
		}
	}
	return newSummaryFile(crawl.Report{}, o.Output, 0, errors.New("the run has not ended, or was killed")).
		save(f.summary)
}
