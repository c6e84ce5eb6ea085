package visit

import (
	"context"
	"fmt"
	"net/http"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
)

// report gathers what the trace shows of a failed visit, while the visit still has its tab. A nil *report gathers
// nothing.
type report struct {
	journal *journal.Journal
	entry   *journal.Entry
	// problem says why a page that was read is of no use, or is empty.
	problem string
}

// inspect looks at a page that was read, if that has failed, and says whether it did.
func (r *report) inspect(ctx context.Context, page *browser.Page, err error) bool {
	if r == nil || (err == nil && r.problem == "") {
		return false
	}
	return r.journal.Inspect(ctx, r.entry, page)
}

// problemOf says why a page does not give what was wanted of it, or returns "".
func problemOf(address string, visited crawl.Page) string {
	switch {
	case visited.Challenge != "":
		return fmt.Sprintf("the site showed a challenge (%s)", visited.Challenge)
	case visited.Status >= http.StatusBadRequest:
		return fmt.Sprint("the site answered HTTP ", visited.Status)
	case visited.AsksPassword && crawl.IsSignInPage(address, visited):
		return "the site asked to sign in"
	}
	return visited.Incomplete
}
