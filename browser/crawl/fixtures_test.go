package crawl

import (
	"context"
	"encoding/json"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	// The tests of a fleet spend their time waiting for leases to run out.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

// web is a Fetcher in memory. With nil functions, every page is there and no robots.txt is.
type web struct {
	page   func(url string, attempt int) (Page, error)
	robots func(url string, attempt int) (int, string, error)

	mu     sync.Mutex
	visits map[string][]time.Time
}

func (w *web) visit(url string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.visits == nil {
		w.visits = map[string][]time.Time{}
	}
	w.visits[url] = append(w.visits[url], time.Now())
	return len(w.visits[url])
}

func (w *web) Fetch(_ context.Context, url string) (Page, error) {
	if attempt := w.visit(url); w.page != nil {
		return w.page(url, attempt)
	}
	return ok(url), nil
}

func (w *web) Robots(_ context.Context, url string) (int, []byte, error) {
	if attempt := w.visit(url); w.robots != nil {
		status, body, err := w.robots(url, attempt)
		return status, []byte(body), err
	}
	return 404, nil, nil
}

func ok(url string, links ...string) Page {
	return Page{FinalURL: url, Status: 200, Title: "T", Content: "é \"text\"", Links: links}
}

func linked(links map[string][]string) *web {
	return &web{page: func(url string, _ int) (Page, error) { return ok(url, links[url]...), nil }}
}

var (
	stampFields = regexp.MustCompile(`,"fetchedAt":"[^"]+"(,"hash":"\w{64}")?`)
	stampTime   = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z`)
)

// unstamped returns JSON lines without the two fields that a release did not write.
func unstamped(t *testing.T, path string) string {
	return stampFields.ReplaceAllString(expect.Read(t, path), "")
}

// timeless returns an output with the same time in each record.
func timeless(t *testing.T, path string) string {
	return stampTime.ReplaceAllString(expect.Read(t, path), "2000-01-01T00:00:00.000Z")
}

func outputIn(t *testing.T) string { return filepath.Join(t.TempDir(), "out.jsonl") }

func mustRun(t rapid.TB, f Fetcher, o Options, urls ...string) Summary {
	t.Helper()
	summary, err := Run(context.Background(), f, urls, o)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// recorded returns the output's URLs, sorted, and fails on a torn line.
func recorded(t rapid.TB, path string) (urls []string) {
	t.Helper()
	for line := range strings.Lines(expect.Read(t, path)) {
		var rec struct{ URL string }
		if err := json.Unmarshal([]byte(line), &rec); err != nil || !strings.HasSuffix(line, "\n") {
			t.Fatalf("torn line %.80q: %v", line, err)
		}
		urls = append(urls, rec.URL)
	}
	slices.Sort(urls)
	return urls
}

func expectRecorded(t rapid.TB, path string, want ...string) {
	t.Helper()
	if got := recorded(t, path); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("recorded %q, want %q", got, want)
	}
}
