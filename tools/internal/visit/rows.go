package visit

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
)

// extractRows runs the recipe, and says what it did not get.
func (v *Visitor) extractRows(ctx context.Context, page *browser.Page, visited *crawl.Page) error {
	recipe := v.options.Recipe
	found, err := page.Extract(ctx, recipe.Masked(v.session.Mask))
	switch code := codeOf(err); {
	case code == browser.CodeTimeout && recipe.WaitFor != "":
		visited.Incomplete = err.Error()
	case code != "" && code != browser.CodeNotFound:
		return err
	case len(found.Rows) == 0:
		v.judgeEmptyList(visited)
	default:
		v.judgeList(found, visited)
	}
	if recipe.WaitFor != "" && found.Pages <= 1 {
		// The links may have come as late as the rows.
		if _, err := v.addLinks(ctx, page, visited); err != nil {
			return err
		}
	}
	if visited.Incomplete != "" || !found.HasText() {
		v.blameRequest(ctx, page, visited)
	} else if found.Pages == 1 {
		v.doubtList(page, visited)
	}
	visited.Warnings = found.Warnings
	visited.Rows = append([]map[string]any{}, found.Rows...)
	visited.Stopped = v.session.Mask.Text(visited.Stopped)
	visited.Incomplete = v.session.Mask.Text(visited.Incomplete)
	return nil
}

func (v *Visitor) judgeEmptyList(visited *crawl.Page) {
	recipe := v.options.Recipe
	if recipe.MayBeEmpty {
		return
	}
	visited.RowsUnmatched = true
	// Many of the pages that links lead to rightly have no list.
	if recipe.MinRows > 0 || !v.options.Links {
		visited.Incomplete = fmt.Sprintf("no row matches %s (give waitFor for a list that comes late, "+
			"or minRows 0 for one that may be empty)", recipe.Rows)
	}
}

func (v *Visitor) judgeList(found browser.Extraction, visited *crawl.Page) {
	recipe := v.options.Recipe
	visited.UnmatchedFields = slices.DeleteFunc(found.UnmatchedFields, recipe.isOptional)
	visited.NextUnmatched = found.NextUnmatched && !found.NextDisabled
	if !found.Complete {
		visited.Stopped = found.Stopped
	}
	switch {
	case !found.HasText() && !v.options.Links:
		visited.Incomplete = fmt.Sprintf("no field has a value in any of the %d rows; check the fields' selectors",
			len(found.Rows))
	case found.Complete || slices.Contains(recipe.ChosenLimits, found.Stopped):
	case found.Stopped == "maxPages" || found.Stopped == "maxRows":
		visited.Incomplete = fmt.Sprintf("the list goes on past the default of %s; give that in the recipe",
			found.Stopped)
	default:
		visited.Incomplete = "the list is not complete: " + found.Stopped
	}
}

// blameRequest names a failed request as the cause of missing rows, so that the crawl can try again or wait.
func (v *Visitor) blameRequest(ctx context.Context, page *browser.Page, visited *crawl.Page) {
	// A page that can't be asked has no status to blame.
	if survey, _ := page.Survey(ctx); survey.Status >= http.StatusBadRequest {
		visited.IncompleteStatus = survey.Status
		visited.RetryAfter = survey.RetryAfter
		return
	}
	hasFailed := visited.Incomplete != ""
	failed := failedOwnRequest(page, func(r browser.RequestInfo) bool { return hasFailed || readsData(r) })
	if failed == nil {
		return
	}
	reason := "the page has no rows"
	if hasFailed {
		reason = strings.TrimSuffix(visited.Incomplete, ".")
	}
	visited.Incomplete = reason + "; " + v.describeFailure(failed)
	visited.IncompleteStatus = failed.Status
}

// doubtList judges a list on one page that has rows, though a request for data failed. The rows may be a first few or
// an error message, and only minRows can vouch for them. A longer list has been judged page by page.
func (v *Visitor) doubtList(page *browser.Page, visited *crawl.Page) {
	failed := failedOwnRequest(page, func(r browser.RequestInfo) bool {
		return r.Status >= http.StatusBadRequest && readsData(r) && !isSideRequest(r.URL)
	})
	if failed == nil {
		return
	}
	failure := v.describeFailure(failed)
	visited.Stopped = cmp.Or(visited.Stopped, failure)
	if v.options.Recipe.MinRows == 0 {
		visited.Incomplete = "the list may lack rows: " + failure + " (give minRows if the list does not need it)"
		visited.IncompleteStatus = failed.Status
	}
}

// sideWords name the endpoints that report on the visitor or fill a page's margins.
var sideWords = strings.Fields(`ad ads analytics beacon collect heartbeat hit log metrics notifications ping pixel
	recommendations stats telemetry track tracker tracking`)

// isSideRequest says whether an address's path has one of sideWords.
func isSideRequest(address string) bool {
	u, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return false
	}
	words := strings.FieldsFunc(u.Path, func(c rune) bool { return !unicode.IsLetter(c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(sideWords, word) })
}
