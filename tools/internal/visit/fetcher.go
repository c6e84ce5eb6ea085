package visit

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
)

var (
	_ crawl.GatedFetcher = (*Visitor)(nil)
	_ crawl.FileFetcher  = (*Visitor)(nil)
)

// Fetch is FetchGated with nothing held back.
func (v *Visitor) Fetch(ctx context.Context, address string) (crawl.Page, error) {
	return v.FetchGated(ctx, address, openGate{})
}

// FetchGated is a visit for a crawl: it saves no file, and tells which errors are worth a retry.
func (v *Visitor) FetchGated(ctx context.Context, address string, gate crawl.Gate) (crawl.Page, error) {
	if err := v.session.AwaitRelease(ctx); err != nil {
		return crawl.Page{}, err
	}
	gate = pausingGate{Gate: gate, session: v.session}
	ctx = journal.WithOnlyFailedPages(ctx)
	page, err := v.journaled(ctx, address, supervisor{gate: gate, reads: v.readsFile})
	if err == nil {
		err = v.addDetails(ctx, &page, page.FinalURL, gate)
	}
	if text, ok := page.Content.(string); ok && v.options.Format.IsJSON() {
		page.Content = json.RawMessage(text)
	}
	return page, v.classify(err)
}

// Robots loads robots.txt as a page, so that it takes the same route and passes the same guard.
func (v *Visitor) Robots(ctx context.Context, address string) (status int, body []byte, err error) {
	status, body, err = v.loadFile(ctx, address, supervisor{gate: openGate{}})
	if codeOf(err) == browser.CodeHostBlocked {
		return http.StatusNotFound, nil, nil
	}
	return status, body, v.classify(err)
}

// FetchFile loads a sitemap. The browser does not get to show it, which would take minutes for a large one.
func (v *Visitor) FetchFile(ctx context.Context, address string, gate crawl.Gate) (int, []byte, error) {
	status, body, err := v.loadFile(ctx, address, supervisor{gate: gate, raw: true})
	return status, body, v.classify(err)
}

func (v *Visitor) loadFile(ctx context.Context, address string, s supervisor) (status int, body []byte, err error) {
	read := func(page *browser.Page, result browser.Result) (err error) {
		status, body, err = readSource(ctx, page, result)
		return err
	}
	s.gate = pausingGate{Gate: s.gate, session: v.session}
	s.reads = func(browser.File) bool { return true }
	err = browser.Catch(func() error {
		return v.tabs.load(ctx, loading{address: address, supervisor: s, read: read})
	})
	return status, body, err
}

// readSource reads a body that came as a page or as a file. An empty answer counts as no file.
func readSource(ctx context.Context, page *browser.Page, result browser.Result) (int, []byte, error) {
	if crawl.IsOutage(result.Status) {
		// The header is known even if the page can't be asked for the rest.
		survey, _ := page.Survey(ctx)
		return result.Status, nil, crawl.OutageError{Status: result.Status, RetryAfter: survey.RetryAfter}
	}
	if result.Navigated {
		body, err := page.Source(ctx)
		return result.Status, body, err
	}
	if file := page.File(); file != nil {
		return http.StatusOK, file.Body, file.Err
	}
	return http.StatusNotFound, nil, nil
}

// classify masks an error, and marks it if it ends the whole crawl or would only come again.
func (v *Visitor) classify(err error) error {
	if err == nil {
		return nil
	}
	failure := browser.AsError(err, "")
	failure.Message = v.session.Mask.Text(failure.Message)
	if browser.IsRedirectLoop(err) {
		return crawl.Permanent(failure)
	}
	if endsCrawl(failure) {
		return crawl.Fatal(failure)
	}
	switch failure.Code {
	case browser.CodeHostBlocked, browser.CodeInvalidURL, browser.CodeInvalidArgument, browser.CodeNotAPage,
		browser.CodeUnreadablePDF, browser.CodeTooLarge, browser.CodeLimit:
		return crawl.Permanent(failure)
	}
	return failure
}

// endsCrawl says whether an error would come for every page.
func endsCrawl(err error) bool {
	switch codeOf(err) {
	case browser.CodeProfileConflict, browser.CodeProfileInUse, browser.CodeProfileUnusable, browser.CodeLaunchFailed,
		browser.CodeDownloadFailed, browser.CodeProxyFailed, browser.CodeInvalidSelector:
		return true
	}
	return false
}
