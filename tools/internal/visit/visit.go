// Package visit reads addresses in background tabs. It serves read_pages, and is the crawl's Fetcher.
package visit

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/challengepage"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// Options say what to keep of each page.
type Options struct {
	Format   reader.Format
	MainOnly bool
	// Recipe, if set, makes a crawl extract rows in place of the content. Links makes it collect the links.
	Recipe *Recipe
	Links  bool
	// NewCall begins the call on whose behalf a crawl runs the recipe's steps. A recipe with steps needs it.
	NewCall func(ctx context.Context, name string) *toolkit.Call
	// RejectConsent has banners refused even if the session is not set to.
	RejectConsent bool
	// Via is the tool that the journal names as the cause of the visits, or empty.
	Via string
	// BeforePage, if set, is asked before each visit. An error fails that visit.
	BeforePage func() error
}

// Visitor loads pages in a session's background tabs, which it reuses. It is safe for concurrent use.
type Visitor struct {
	session *session.Session
	options Options
	tabs    tabPool
	details detailCache
}

// New opens no tab yet. Close releases the Visitor.
func New(s *session.Session, options Options) *Visitor {
	return &Visitor{session: s, options: options, tabs: tabPool{browser: s.Browser}}
}

// Close closes the tabs. No visit may still be running.
func (v *Visitor) Close() {
	v.tabs.close()
}

// Visit reads one address, and gives it an entry of its own in the audit log and the trace.
func (v *Visitor) Visit(ctx context.Context, address string) (crawl.Page, error) {
	return v.journaled(ctx, address, nil)
}

// journaled is Visit under a supervisor, which may be nil.
func (v *Visitor) journaled(ctx context.Context, address string, s browser.Supervisor) (crawl.Page, error) {
	return v.journal(ctx, address, func(r *report) (crawl.Page, error) { return v.visit(ctx, address, s, r) })
}

// journal runs a visit, and gives it an entry.
func (v *Visitor) journal(
	ctx context.Context, address string, visit func(*report) (crawl.Page, error),
) (crawl.Page, error) {
	entry := &journal.Entry{
		Tool:      journal.VisitTool,
		Via:       v.options.Via,
		Started:   time.Now(),
		Arguments: jsontext.Object{"url": address},
	}
	r := &report{journal: v.session.Journal, entry: entry}
	var visited crawl.Page
	// A visit runs on a worker's goroutine, where a panic must fail this address alone.
	err := browser.Catch(func() (err error) {
		if v.options.BeforePage != nil {
			if err := v.options.BeforePage(); err != nil {
				return browser.AsError(err, browser.NotStarted)
			}
		}
		visited, err = visit(r)
		return err
	})
	answer := journal.Answer{Problem: r.problem}
	fields := []any{jsontext.Object{"finalUrl": visited.FinalURL, "status": visited.Status}}
	if err != nil {
		answer.Failure = browser.AsError(err, browser.Unknown)
		fields = []any{jsontext.Object{"ok": false}, answer.Failure, answer.Failure.Details}
	}
	answer.Value = func() json.RawMessage { return jsontext.Merge(fields) }
	v.session.Journal.After(ctx, entry, answer)
	return visited, err
}

func (v *Visitor) visit(ctx context.Context, address string, s browser.Supervisor, r *report) (crawl.Page, error) {
	if _, err := v.session.Browser.CheckURL(address); err != nil {
		return crawl.Page{}, err
	}
	var visited crawl.Page
	read := func(page *browser.Page, result browser.Result) (err error) {
		consent := v.rejectConsent(ctx, page, &result)
		switch {
		case s != nil:
			visited, err = v.readCrawled(ctx, address, page, result)
		case result.Navigated:
			visited, err = v.readPage(ctx, page, result)
		default:
			visited, err = v.readFile(address, savedFile(result))
		}
		visited.Consent = consent
		r.problem = problemOf(address, visited)
		return err
	}
	use := loading{address: address, supervisor: s, read: read, report: r}
	if recipe := v.options.Recipe; recipe != nil {
		// What steps leave in a tab's storage and history, and an earlier page's requests, must reach no other URL.
		use.ownTab = len(recipe.Steps) > 0 || recipe.Capture != ""
		use.capture = recipe.Capture
	}
	err := v.tabs.load(ctx, use)
	return visited, err
}

// savedFile returns the path of the file that a navigation led to in place of a page, or "".
func savedFile(result browser.Result) string {
	if result.Navigated || result.Changes == nil || len(result.Changes.Downloads) == 0 {
		return ""
	}
	return result.Changes.Downloads[0].Path
}

// readFile reads the download that an address gave, if that is a PDF.
func (v *Visitor) readFile(address, path string) (crawl.Page, error) {
	if !strings.HasSuffix(strings.ToLower(path), ".pdf") {
		return crawl.Page{}, browser.Errorf(browser.CodeNotAPage,
			"the address gives a file or an empty answer, not a page. %s", path)
	}
	visited := crawl.Page{FinalURL: address, Status: http.StatusOK}
	content, err := browser.ReadPDF(path)
	if err != nil {
		return visited, err
	}
	visited.Content, err = v.session.Render(content, v.options.Format, v.options.MainOnly)
	return visited, err
}

// readPage reads the page that a navigation reached, unless that is an error page or a challenge.
func (v *Visitor) readPage(ctx context.Context, page *browser.Page, result browser.Result) (crawl.Page, error) {
	visited := v.readAnswer(ctx, page, result)
	if visited.Challenge != "" || result.Status >= http.StatusBadRequest {
		return visited, nil
	}
	err := v.readContent(ctx, page, &visited)
	return visited, err
}

// readAnswer tells how the site answered, without the page's content.
func (v *Visitor) readAnswer(ctx context.Context, page *browser.Page, result browser.Result) crawl.Page {
	masker := v.session.Mask
	visited := crawl.Page{FinalURL: masker.Text(result.URL), Status: result.Status, Title: masker.Text(result.Title)}
	visited.Challenge = blockingChallenge(ctx, page, result.Survey)
	if visited.Challenge != "" || result.Status >= http.StatusBadRequest {
		survey, _ := page.Survey(ctx)
		visited.RetryAfter = survey.RetryAfter
	} else if result.Changes != nil && len(result.Changes.PendingRequests) > 0 {
		visited.Stopped = "read while the page still waited for " + masker.Text(result.Changes.PendingRequests[0])
	}
	return visited
}

func (v *Visitor) readContent(ctx context.Context, page *browser.Page, visited *crawl.Page) error {
	content, err := page.Content(ctx, "", "")
	if err != nil {
		return err
	}
	if content.LeftOut != "" {
		addStopped(visited, v.session.Mask.Text(content.LeftOut)+" Open the page with navigate to get at that.")
	}
	visited.Content, err = v.session.Render(content, v.options.Format, v.options.MainOnly)
	return err
}

// addStopped adds a sentence to why a page's data may not be all there is.
func addStopped(visited *crawl.Page, reason string) {
	if visited.Stopped != "" {
		reason = strings.TrimSuffix(visited.Stopped, ".") + ". " + reason
	}
	visited.Stopped = reason
}

// blockingChallenge returns the vendor of a challenge that stands in place of the page, or "".
func blockingChallenge(ctx context.Context, page *browser.Page, fresh *browser.Survey) string {
	found, err := challengepage.Find(ctx, page, fresh)
	if err != nil || !found.Present || !found.Blocking {
		return ""
	}
	return found.Vendor
}

// codeOf returns an error's code, or "" for nil.
func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return browser.AsError(err, "").Code
}
