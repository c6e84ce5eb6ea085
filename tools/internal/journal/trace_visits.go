package journal

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// VisitTool is the Tool of an Entry for a page that is read in a background tab.
const VisitTool = "visit"

type onlyFailedPagesKey struct{}

// WithOnlyFailedPages has the trace leave out all calls under ctx but the visits that fail. A crawl has too many.
func WithOnlyFailedPages(ctx context.Context) context.Context {
	return context.WithValue(ctx, onlyFailedPagesKey{}, true)
}

func keepsOnlyFailedPages(ctx context.Context) bool { return ctx.Value(onlyFailedPagesKey{}) != nil }

// evidence is what a background tab showed when its visit failed.
type evidence struct {
	pictures []picture
	console  []browser.ConsoleLine
	requests []browser.RequestInfo
}

// trace returns nil if none is kept.
func (j *Journal) trace() *trace {
	for _, o := range j.observers {
		if t, ok := o.(*trace); ok {
			return t
		}
	}
	return nil
}

// Inspect keeps what the tab of a failed visit shows, for the entry's row in the trace. It says whether it asked
// for a picture.
func (j *Journal) Inspect(ctx context.Context, entry *Entry, page *browser.Page) bool {
	t := j.trace()
	if t == nil {
		return false
	}
	entry.seen = &evidence{console: page.Console(), requests: page.FailedDataRequests()}
	hasRoom := t.hasRoomForPictures()
	if hasRoom {
		entry.seen.pictures = takePicture(ctx, page, "The page when it failed")
	}
	return hasRoom
}

func (row *traceRow) addEvidence(seen *evidence) {
	for _, line := range seen.console {
		// The tab has shown other addresses before.
		if !line.Earlier {
			row.Console = append(row.Console, line)
		}
	}
	for _, request := range seen.requests {
		row.Requests = append(row.Requests, describeFailure(request))
	}
}

// EndCrawl gives the trace a row for a whole crawl, since a URL can fail with no visit to show for it. problem is empty
// if all went well.
func (j *Journal) EndCrawl(ctx context.Context, started time.Time, counts jsontext.Object, problem string) {
	t := j.trace()
	if t == nil {
		return
	}
	entry := &Entry{Tool: "scrape", Started: started, Arguments: counts}
	t.after(ctx, entry, Answer{Problem: problem, Value: func() json.RawMessage { return jsontext.Encode(counts) }})
}
