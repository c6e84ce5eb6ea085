package visit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
)

const (
	// maxShellText is the most text, in bytes, of a page that is taken for a shell around data that did not come.
	maxShellText = 1000
	// pdfHeaderRoom is how far into a PDF its signature may be.
	pdfHeaderRoom = 1024
)

// readCrawled reads what a supervised navigation led to, with all that a crawl needs to judge it.
func (v *Visitor) readCrawled(
	ctx context.Context, address string, page *browser.Page, result browser.Result,
) (crawl.Page, error) {
	// A page that offers a download is content. One that leads on to a file to show is a redirect.
	file := page.File()
	if !result.Navigated || (file != nil && !file.Attachment) {
		return v.readCrawledFile(address, file)
	}
	visited := v.readAnswer(ctx, page, result)
	if visited.Challenge != "" {
		return visited, nil
	}
	text := ""
	if result.Survey != nil {
		text = result.Survey.Text
	}
	// An error page of the browser's own can't be asked, and has no signs. Any other that can't fails below.
	signs, _ := page.Signs(ctx)
	visited.AsksPassword = signs.AsksPassword
	if visited.AsksPassword {
		visited.Text = v.session.Mask.Text(text)
	}
	if visited.Status >= http.StatusBadRequest {
		return visited, nil
	}
	visited.Canonical = v.session.Mask.Text(signs.Canonical)
	unread, err := v.addLinks(ctx, page, &visited)
	if err != nil {
		return visited, err
	}
	if v.options.Recipe != nil {
		err = v.followRecipe(ctx, page, &visited)
	} else {
		v.noteFailedData(page, text, &visited)
		err = v.readContent(ctx, page, &visited)
	}
	if len(unread) > 0 {
		frame := cmp.Or(unread[0], "one with no address")
		addStopped(&visited, v.session.Mask.Text("A frame was too slow for its links to be followed: "+frame))
	}
	return visited, err
}

// noteFailedData tells of a request for the page's data that failed. With little text, the page is then incomplete.
func (v *Visitor) noteFailedData(page *browser.Page, text string, visited *crawl.Page) {
	failed := failedOwnRequest(page, readsData)
	if failed == nil {
		return
	}
	visited.Stopped = v.describeFailure(failed)
	if len(text) <= maxShellText {
		visited.Incomplete = "the page has little text, and " + visited.Stopped
		visited.IncompleteStatus = failed.Status
	}
}

// followRecipe does all that a recipe asks of its own page. One with no rows keeps the page's content.
func (v *Visitor) followRecipe(ctx context.Context, page *browser.Page, visited *crawl.Page) error {
	if ready, err := v.prepare(ctx, page, visited); !ready {
		return err
	}
	read := v.extractRows
	if v.options.Recipe.Rows == "" {
		read = v.awaitContent
	}
	if err := read(ctx, page, visited); err != nil {
		return err
	}
	return v.addCaptured(ctx, page, visited)
}

// prepare runs the recipe's steps. If one fails, the page is incomplete, and is not to be read.
func (v *Visitor) prepare(ctx context.Context, page *browser.Page, visited *crawl.Page) (ready bool, _ error) {
	recipe := v.options.Recipe
	if len(recipe.Steps) == 0 {
		return true, nil
	}
	status, err := RunSteps(v.options.NewCall(ctx, "scrape"), page, recipe)
	switch code := codeOf(err); {
	case err == nil:
	case ctx.Err() != nil || code == browser.CodeBrowserCrashed || code == browser.CodePageCrashed:
		return false, err
	default:
		fallShort(visited, v.session.Mask.Text(err.Error()), status)
		return false, nil
	}
	// The steps may have signed in, and shown other links.
	if visited.AsksPassword {
		signs, _ := page.Signs(ctx)
		visited.AsksPassword = signs.AsksPassword
	}
	visited.Stopped = ""
	_, err = v.addLinks(ctx, page, visited)
	return err == nil, err
}

// awaitContent reads the content once the recipe's waitFor is met.
func (v *Visitor) awaitContent(ctx context.Context, page *browser.Page, visited *crawl.Page) error {
	err := page.AwaitSign(ctx, v.options.Recipe.Recipe)
	if codeOf(err) == browser.CodeTimeout {
		fallShort(visited, v.session.Mask.Text(err.Error()), 0)
	} else if err != nil {
		return err
	}
	return v.readContent(ctx, page, visited)
}

// addLinks returns the addresses of the site's own frames that were too slow to give theirs.
func (v *Visitor) addLinks(ctx context.Context, page *browser.Page, visited *crawl.Page) (unread []string, _ error) {
	if !v.options.Links {
		return nil, nil
	}
	links, unread, err := page.DescribeLinks(ctx)
	for _, link := range links {
		visited.LabelledLinks = append(visited.LabelledLinks, crawl.Link(link))
	}
	site := siteOf(page.URL())
	// A frame with no address of the web, as one with srcdoc, is the page's own.
	isForeign := func(address string) bool { return strings.HasPrefix(address, "http") && siteOf(address) != site }
	return slices.DeleteFunc(unread, isForeign), err
}

// readsFile says whether a file may be a document that this Visitor can read.
func (v *Visitor) readsFile(file browser.File) bool {
	o := v.options
	return o.Recipe == nil && (o.Format == reader.Markdown || o.Format == reader.Text) && mayBePDF(file)
}

// readCrawledFile reads a PDF. Any other file, or nil for an empty answer, is not a page.
func (v *Visitor) readCrawledFile(address string, file *browser.File) (crawl.Page, error) {
	masker := v.session.Mask
	if file == nil {
		empty := crawl.Page{FinalURL: masker.Text(address), Status: http.StatusNoContent, NotAPage: "an empty answer"}
		return empty, nil
	}
	visited := crawl.Page{FinalURL: masker.Text(file.URL), Status: http.StatusOK, Title: masker.Text(file.Name)}
	isPDF := strings.HasSuffix(file.MediaType, "pdf") || strings.HasSuffix(strings.ToLower(file.Name), ".pdf")
	hasSignature := bytes.Contains(file.Body[:min(len(file.Body), pdfHeaderRoom)], []byte("%PDF-"))
	mayBeBulk := !isPDF && (file.Err == nil || codeOf(file.Err) == browser.CodeLimit)
	if (file.Body == nil && file.Err == nil) || (mayBeBulk && !hasSignature) {
		visited.NotAPage = fmt.Sprintf("a file (%s)", cmp.Or(file.MediaType, visited.Title))
		return visited, nil
	}
	if file.Err != nil {
		return visited, file.Err
	}
	content, err := file.ReadPDF()
	if err != nil {
		return visited, err
	}
	visited.Content, err = v.session.Render(content, v.options.Format, v.options.MainOnly)
	return visited, err
}

// readsData tells a request that may bring a page's content from one that reports on the visitor.
func readsData(r browser.RequestInfo) bool {
	return r.Method == http.MethodGet || strings.Contains(strings.ToLower(r.URL), "graphql")
}

// failedOwnRequest returns a script's request that the page's own site failed to serve, or nil. A 4xx status other
// than 429 does not count, since pages ask who is signed in and expect one.
func failedOwnRequest(page *browser.Page, counts func(browser.RequestInfo) bool) *browser.RequestInfo {
	site := siteOf(page.URL())
	for _, r := range page.FailedDataRequests() {
		isFault := r.Status < http.StatusBadRequest || crawl.IsOutage(r.Status)
		if isFault && siteOf(r.URL) == site && counts(r) {
			return &r
		}
	}
	return nil
}

func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	// An address or a bare name is a site of its own.
	site, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	return cmp.Or(site, u.Hostname())
}

func (v *Visitor) describeFailure(r *browser.RequestInfo) string {
	return v.session.Mask.Text(describeRequest(r))
}

func describeRequest(r *browser.RequestInfo) string {
	outcome := fmt.Sprint("answered HTTP ", r.Status)
	if r.Status < http.StatusBadRequest {
		outcome = "failed with " + r.Error
	}
	return fmt.Sprintf("its request %s %s %s", r.Method, r.URL, outcome)
}
