package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/sitemap"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// These bound what one site's indexes may lead to.
const (
	maxIndexDepth   = 5
	maxSitemapFiles = 10_000
	maxSitemapPages = 5_000_000
)

// FileFetcher is a Fetcher that can load a file as it is, under a Gate. A run loads sitemaps with it. Any other Fetcher
// is asked for them through Robots.
type FileFetcher interface {
	Fetcher
	FetchFile(ctx context.Context, url string, gate Gate) (status int, body []byte, err error)
}

func fetchFile(ctx context.Context, f Fetcher, address string, g Gate) (status int, body []byte, err error) {
	if files, ok := f.(FileFetcher); ok {
		return files.FetchFile(ctx, address, g)
	}
	if err := g.Wait(ctx, address); err != nil {
		return 0, nil, err
	}
	return f.Robots(ctx, address)
}

// errNoFile is the error for an answer such as 404 or 403.
var errNoFile = errors.New("the site does not give it")

// sitemapWalk reads one site's sitemaps, one after another and off the coordinator's goroutine. Of the coordinator it
// reads only what stays the same meanwhile.
type sitemapWalk struct {
	gate    gate
	visited map[string]bool

	pages    []*job
	files    int
	foreign  int
	failures []string
}

// readHost reads the sitemaps that an origin's robots.txt names, or else the one in the usual place. Like the other
// methods, it returns only an error that stops the run.
func (w *sitemapWalk) readHost(ctx context.Context, origin string) error {
	named, err := w.namedSitemaps(ctx, origin)
	if err != nil {
		return w.fail(ctx, origin+robotsPath, err)
	}
	if len(named) == 0 {
		usual := origin + "/sitemap.xml"
		if err := w.readFile(ctx, linkJob(usual), 0); err != nil {
			return w.fail(ctx, usual, fmt.Errorf("robots.txt names no sitemap, and here %w", err))
		}
	}
	for _, address := range named {
		if err := w.read(ctx, resolve(origin, address), 0); err != nil {
			return err
		}
	}
	return nil
}

func (w *sitemapWalk) namedSitemaps(ctx context.Context, origin string) (named []string, _ error) {
	if err := w.gate.Allow(ctx, origin+robotsPath); err != nil {
		return nil, err
	}
	c := w.gate.c
	if c.options.IgnoreRobots {
		body, err := w.fetch(ctx, origin+robotsPath)
		if errors.Is(err, errNoFile) {
			return nil, nil
		}
		return parseRobots(http.StatusOK, body).sitemaps, err
	}
	got := w.gate.ask(ctx, func(context.Context) answer {
		named = c.schedule.host(hostOf(origin)).robots[origin].sitemaps
		return answer{}
	})
	return named, got.err
}

// resolve completes an address that starts at the root, which the protocol forbids and sites use.
func resolve(origin, address string) string {
	scheme, _, _ := strings.Cut(origin, "//")
	switch {
	case strings.HasPrefix(address, "//"):
		return scheme + address
	case strings.HasPrefix(address, "/"):
		return origin + address
	}
	return address
}

// fail notes why a sitemap was not read in full, unless that is a reason to stop the run.
func (w *sitemapWalk) fail(ctx context.Context, address string, err error) error {
	if stopsRun(ctx, err) {
		return err
	}
	if err != nil {
		w.failures = append(w.failures, fmt.Sprintf("%.200s: %v", address, err))
	}
	return nil
}

func (w *sitemapWalk) isFull() bool {
	return len(w.visited) >= maxSitemapFiles || len(w.pages) >= maxSitemapPages
}

func (w *sitemapWalk) read(ctx context.Context, address string, depth int) error {
	target, err := newJob(address)
	switch {
	case err != nil:
	case w.visited[target.url]:
	case depth > maxIndexDepth:
		err = fmt.Errorf("it is more than %d indexes deep", maxIndexDepth)
	default:
		err = w.readFile(ctx, target, depth)
	}
	return w.fail(ctx, address, err)
}

// readFile takes in what a sitemap lists, as far as it can be read, and returns any error.
func (w *sitemapWalk) readFile(ctx context.Context, target *job, depth int) error {
	w.visited[target.url] = true
	body, err := w.fetch(ctx, target.url)
	if err != nil {
		return err
	}
	file, readErr := sitemap.Read(bytes.NewReader(body))
	if !errors.Is(readErr, sitemap.ErrNotASitemap) {
		w.files++
	}
	if file.IsIndex {
		err = w.readIndex(ctx, target, file.Entries, depth)
	} else {
		err = w.addPages(target, file.Entries)
	}
	if readErr != nil && !stopsRun(ctx, err) {
		return readErr
	}
	return err
}

func (w *sitemapWalk) readIndex(ctx context.Context, index *job, entries []sitemap.Entry, depth int) error {
	for _, entry := range entries {
		if w.isFull() {
			return fmt.Errorf("a site may have %d sitemaps and %d pages in them, and the rest was not read",
				maxSitemapFiles, maxSitemapPages)
		}
		address := resolve(index.origin, entry.Address)
		var err error
		if child := linkJob(address); child != nil && child.host != index.host && !w.gate.c.frontier.inScope(child) {
			err = w.fail(ctx, address, errors.New("it is on another host; allow both hosts with --allowed-host"))
		} else {
			err = w.read(ctx, address, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *sitemapWalk) addPages(file *job, entries []sitemap.Entry) error {
	var bad []sitemap.Entry
	for _, entry := range entries {
		j := linkJob(resolve(file.origin, entry.Address))
		switch {
		case j == nil:
			bad = append(bad, entry)
		case !w.gate.c.frontier.inScope(j):
			w.foreign++
		default:
			j.url = w.gate.c.options.pageID(j.url)
			j.given, j.source = j.url, fromSitemap
			w.pages = append(w.pages, j)
		}
	}
	if len(bad) > 0 {
		return fmt.Errorf("%d of its entries are no web address, the first on line %d", len(bad), bad[0].Line)
	}
	return nil
}

// fetch loads a file, with as many attempts as a page gets.
func (w *sitemapWalk) fetch(ctx context.Context, address string) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		body, err := w.fetchOnce(ctx, address)
		outage, _ := errors.AsType[OutageError](err)
		pause := max(requestedPause(outage.Status, outage.RetryAfter), backoff(attempt))
		_, refused := errors.AsType[refusalError](err)
		isFinal := !isTransient(err) || refused || errors.Is(err, errHostLeft)
		if isFinal || attempt == maxAttempts || pause > maxPause {
			return body, err
		}
		if err := w.pauseHost(ctx, address, pause); err != nil {
			return nil, err
		}
	}
}

func (w *sitemapWalk) pauseHost(ctx context.Context, address string, pause time.Duration) error {
	w.gate.ask(ctx, func(context.Context) answer {
		w.gate.c.schedule.host(hostOf(address)).pause(pause)
		return answer{}
	})
	return wait.Pause(ctx, pause)
}

func (w *sitemapWalk) fetchOnce(ctx context.Context, address string) (body []byte, err error) {
	if err := w.gate.Allow(ctx, address); err != nil {
		return nil, err
	}
	var status int
	panicked := fault.Catch(func() error {
		status, body, err = fetchFile(ctx, w.gate.c.fetcher, address, w.gate)
		return nil
	})
	switch {
	case panicked != nil:
		return nil, Permanent(panicked)
	case err != nil:
		return nil, err
	case IsOutage(status):
		return nil, OutageError{Status: status}
	case status/100 != 2:
		return nil, Permanent(fmt.Errorf("%w (%s)", errNoFile, describeStatus(status)))
	}
	return body, nil
}
