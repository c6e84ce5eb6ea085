package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// Page is what a site answered, whatever its HTTP status.
type Page struct {
	FinalURL   string
	Status     int
	Title      string
	Content    any      // written as JSON unless nil
	Rows       any      // written as JSON unless nil
	Stopped    string   // why Content or Rows may not be all there is
	Links      []string // absolute; needed only with Options.Follow
	Canonical  string   // absolute: the address that the page names as its own, if any
	RetryAfter string   // the raw header
	Challenge  string   // the vendor, if this is a challenge page

	// Captured holds the answers to the page's own requests that a recipe asked for. It is written unless empty.
	Captured json.RawMessage `json:",omitempty"`
	// Warnings tell of values that could not be read, and are null.
	Warnings []string
	// Consent tells what became of the page's consent banner. It is written unless empty.
	Consent json.RawMessage `json:",omitempty"`

	// Incomplete says what is missing from Content or Rows, and fails the URL. IncompleteStatus is the HTTP status of
	// the request that is to blame, or 0.
	Incomplete       string
	IncompleteStatus int
	// MayPass says that what is missing is worth another attempt, whatever the status.
	MayPass bool
	// These name the selectors of a recipe that matched nothing. That fails a run only if it is so on every page.
	UnmatchedFields                                []string
	NextUnmatched, RowsUnmatched, CaptureUnmatched bool
	// NotAPage says what came in place of a page, such as "a file (application/zip)".
	NotAPage string
	// LabelledLinks are further Links, with what helps to tell those that sign out or destroy.
	LabelledLinks []Link
	// AsksPassword says that the page shows a form with one password field. Text is then the start of what it shows.
	AsksPassword bool
	Text         string
}

// Link is a link on a page.
type Link struct {
	URL, Label string
	// Acts says that its markup makes it send a form or ask for confirmation.
	Acts bool
}

func (p Page) allLinks() []Link {
	return append(plainLinks(p.Links), p.LabelledLinks...)
}

func plainLinks(urls []string) []Link {
	links := make([]Link, len(urls))
	for i, url := range urls {
		links[i].URL = url
	}
	return links
}

// OutageError is an error status in answer to a request for robots.txt. A Fetcher returns one to pass on Retry-After.
type OutageError struct {
	Status     int
	RetryAfter string // the raw header
}

func (e OutageError) Error() string { return describeStatus(e.Status) }

// IsOutage says whether a status means that robots.txt is out of reach, and not that there is none.
func IsOutage(status int) bool {
	return status >= http.StatusInternalServerError || isTransientStatus(status)
}

// Fetcher loads pages and robots.txt files, following redirects. It is called
// concurrently, sets its own deadlines and returns soon after ctx ends. An error
// is retried unless it is marked [Permanent] or [Fatal].
type Fetcher interface {
	Fetch(ctx context.Context, url string) (Page, error)
	Robots(ctx context.Context, robotsURL string) (status int, body []byte, err error)
}

// markedError is an error that must not be retried.
type markedError struct {
	error
	fatal bool
}

func (e markedError) Unwrap() error { return e.error }

// Permanent marks a fetch error as not worth a retry.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return markedError{err, isFatal(err)}
}

// Fatal marks a fetch error that stops the run. Nothing is recorded for the URL.
func Fatal(err error) error {
	if err == nil {
		return nil
	}
	return markedError{err, true}
}

func isFatal(err error) bool {
	marked, _ := errors.AsType[markedError](err)
	return marked.fatal
}

func isTransient(err error) bool {
	return err != nil && !errors.As(err, new(markedError))
}

// fetchPage calls the Fetcher. A panic fails this URL alone, with no retry, since it would most likely recur.
func fetchPage(ctx context.Context, f Fetcher, url string, g Gate) (page Page, err error) {
	panicked := fault.Catch(func() error {
		if gated, ok := f.(GatedFetcher); ok {
			page, err = gated.FetchGated(ctx, url, g)
		} else {
			page, err = f.Fetch(ctx, url)
		}
		return nil
	})
	if panicked != nil {
		return Page{}, Permanent(panicked)
	}
	return page, err
}

// fetchRobots loads and parses an origin's robots.txt. An error, which a panic becomes too, means that the file is
// unreachable in the sense of RFC 9309.
func fetchRobots(ctx context.Context, f Fetcher, origin string) (rules *robots, err error) {
	panicked := fault.Catch(func() error {
		rules, err = readRobots(ctx, f, origin)
		return nil
	})
	if panicked != nil {
		return nil, Permanent(panicked)
	}
	return rules, err
}

func readRobots(ctx context.Context, f Fetcher, origin string) (*robots, error) {
	status, body, err := f.Robots(ctx, origin+robotsPath)
	if err != nil {
		return nil, err
	}
	if IsOutage(status) {
		return nil, OutageError{Status: status}
	}
	return parseRobots(status, body), nil
}
