package visit

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
)

// detailPage is what became of one row's address.
type detailPage struct {
	// values is nil unless the page was read.
	values    map[string]any
	unmatched []string
	warnings  []string
	// failure says why the values are missing or not all there, or is empty.
	failure string
	// mayPass says that the failure is worth another attempt.
	mayPass bool
	// status is the HTTP status that is to blame, or 0.
	status     int
	retryAfter string
}

func (p detailPage) asksForPause() bool {
	return p.status == http.StatusTooManyRequests || (crawl.IsOutage(p.status) && p.retryAfter != "")
}

// readDetail loads and reads a detail page. It returns an error only if that ends the whole list.
func (v *Visitor) readDetail(ctx context.Context, address string, s browser.Supervisor) (detailPage, error) {
	if err := ctx.Err(); err != nil {
		return detailPage{}, err
	}
	var detail detailPage
	_, err := v.journal(ctx, address, func(r *report) (visited crawl.Page, err error) {
		if _, err := v.session.Browser.CheckURL(address); err != nil {
			return crawl.Page{}, err
		}
		read := func(page *browser.Page, result browser.Result) (err error) {
			visited = v.readAnswer(ctx, page, result)
			detail, err = v.judgeDetail(ctx, address, page, result, visited)
			r.problem = detail.failure
			return err
		}
		// Within one document, the fields of the route before could still be on show.
		isRoute := strings.Contains(address, "#")
		err = v.tabs.load(ctx, loading{address: address, supervisor: s, read: read, ownTab: isRoute, report: r})
		return visited, err
	})
	if err != nil {
		if ctx.Err() != nil || endsCrawl(err) {
			return detailPage{}, err
		}
		err = v.classify(err)
		detail = detailPage{failure: err.Error(), mayPass: crawl.MayPass(err)}
	}
	detail.failure = v.session.Mask.Text(detail.failure)
	return detail, nil
}

// judgeDetail reads the fields, unless something else has come in place of the page.
func (v *Visitor) judgeDetail(
	ctx context.Context, address string, page *browser.Page, result browser.Result, answer crawl.Page,
) (detailPage, error) {
	switch {
	case !result.Navigated:
		return detailPage{failure: "the address gives a file or an empty answer, not a page"}, nil
	case answer.Challenge != "":
		return detailPage{failure: fmt.Sprintf("the site showed a challenge (%s)", answer.Challenge)}, nil
	case answer.Status >= http.StatusBadRequest:
		return detailPage{
			failure:    fmt.Sprint("the site answered HTTP ", answer.Status),
			mayPass:    crawl.IsOutage(answer.Status),
			status:     answer.Status,
			retryAfter: answer.RetryAfter,
		}, nil
	}
	// A page that can't be asked fails below.
	signs, _ := page.Signs(ctx)
	answer.AsksPassword = signs.AsksPassword
	if result.Survey != nil {
		answer.Text = result.Survey.Text
	}
	if crawl.IsSignInPage(address, answer) {
		return detailPage{failure: "the site asked to sign in", mayPass: true}, nil
	}
	recipe := v.options.Recipe.Detail.Recipe
	recipe.Mask = v.session.Mask.Rows
	found, err := page.ExtractOne(ctx, recipe)
	if err != nil {
		return detailPage{}, err
	}
	return v.judgeFields(page, found, answer), nil
}

func (v *Visitor) judgeFields(page *browser.Page, found browser.Extraction, answer crawl.Page) detailPage {
	recipe := v.options.Recipe
	detail := detailPage{values: found.Rows[0], unmatched: found.UnmatchedFields, warnings: found.Warnings}
	isExpected := func(field string) bool { return !recipe.isOptional(field) }
	lacksAny := slices.ContainsFunc(recipe.Detail.Fields, func(field browser.RecipeField) bool {
		value := detail.values[field.Name]
		return isExpected(field.Name) && (value == "" || slices.Contains(detail.unmatched, field.Name))
	})
	failed := failedOwnRequest(page, func(r browser.RequestInfo) bool { return readsData(r) && !isSideRequest(r.URL) })
	switch {
	case lacksAny && failed != nil:
		detail.failure = "a field has no value, and " + describeRequest(failed)
		detail.mayPass = true
		detail.status = failed.Status
	case lacksAny && answer.Stopped != "":
		detail.failure = "a field has no value, and was " + answer.Stopped
		detail.mayPass = true
	case !found.Complete:
		detail.failure = found.Stopped
	case lacksAny && !found.HasText() && len(found.Warnings) == 0:
		detail.failure = "no field of detail has a value on the page"
	}
	return detail
}

// addDetails gives a crawled list its details. They are read one at a time, so the list takes one place among the
// pages that a crawl may load at once.
func (v *Visitor) addDetails(ctx context.Context, visited *crawl.Page, base string, gate crawl.Gate) error {
	rows, _ := visited.Rows.([]map[string]any)
	if len(rows) == 0 || v.options.Recipe.Detail == nil {
		return nil
	}
	noFile := func(browser.File) bool { return false }
	run := &detailRun{visitor: v, supervisor: supervisor{gate: gate, reads: noFile}, atOnce: 1}
	merged, err := run.addTo(ctx, rows, base)
	if err != nil {
		return err
	}
	unmatched := slices.DeleteFunc(merged.UnmatchedFields, v.options.Recipe.isOptional)
	visited.UnmatchedFields = append(visited.UnmatchedFields, unmatched...)
	visited.Warnings = append(visited.Warnings, merged.Warnings...)
	if merged.Incomplete == "" {
		return nil
	}
	fallShort(visited, merged.Incomplete, merged.worst.status)
	visited.MayPass = merged.worst.mayPass
	if merged.worst.asksForPause() {
		visited.IncompleteStatus = merged.worst.status
		visited.RetryAfter = merged.worst.retryAfter
	}
	return nil
}
