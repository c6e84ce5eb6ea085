package visit

import (
	"context"
	"fmt"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

// ReadCaptured returns what a page's capture has got, masked.
func ReadCaptured(ctx context.Context, page *browser.Page, masker *mask.Masker) (browser.Captured, error) {
	captured, err := page.Captured(ctx)
	for i := range captured.Answers {
		answer := &captured.Answers[i]
		answer.URL = masker.Text(answer.URL)
		answer.Body = masker.Data(answer.Body)
	}
	if captured.Missing != "" {
		captured.Missing = "captured is not complete: " + masker.Text(captured.Missing)
	}
	return captured, err
}

// NothingCaptured tells of a pattern that has found no answer.
func NothingCaptured(pattern string) string {
	return fmt.Sprintf("no request of the page that matches %q got JSON (capture matches the whole address, "+
		"as */api/* does)", pattern)
}

func (v *Visitor) addCaptured(ctx context.Context, page *browser.Page, visited *crawl.Page) error {
	recipe := v.options.Recipe
	if recipe.Capture == "" {
		return nil
	}
	captured, err := ReadCaptured(ctx, page, v.session.Mask)
	if err != nil {
		return err
	}
	visited.Captured = jsontext.Encode(captured.Answers)
	switch {
	case captured.Missing != "":
		fallShort(visited, captured.Missing, captured.MissingStatus)
	case len(captured.Answers) > 0 || recipe.MayBeEmpty:
	case recipe.Rows == "" && !v.options.Links:
		fallShort(visited, NothingCaptured(recipe.Capture), 0)
	default:
		visited.CaptureUnmatched = true
	}
	return nil
}

// fallShort adds a reason for which a page is incomplete. status is that of the request to blame, or 0.
func fallShort(visited *crawl.Page, reason string, status int) {
	visited.Incomplete = strings.TrimPrefix(visited.Incomplete+"; "+reason, "; ")
	if visited.IncompleteStatus == 0 {
		visited.IncompleteStatus = status
	}
}
