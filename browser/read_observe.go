package browser

import (
	"context"
	"errors"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// maxObserved bounds the characters that Observe takes from one document.
const maxObserved = 500_000

// ErrInUse says that a call is using the page, so that work in the background has to come back later.
var ErrInUse = errors.New("a call is using the page")

// Observation is what a page shows at one moment.
type Observation struct {
	// Document differs for each load of the page.
	Document string
	URL      string
	// Status is the document's HTTP status, and Failed says that the browser shows its own error page.
	Status int
	Failed bool
	// Quiet says that the page has loaded and has no request under way.
	Quiet bool
	// Found says that the selector has a match which is shown. Text is that of all such matches.
	Found bool
	Text  string
	// UnreadFrames counts the frames in it that are loading or gave no answer.
	UnreadFrames int
}

// Observe reads the text of a selector's matches, or of the page for "". It needs no Lock, and leaves the refs and
// the current page alone. It fails with ErrInUse during an action.
func (p *Page) Observe(ctx context.Context, source string) (Observation, error) {
	if _, isRef := parseRef(source); isRef {
		return Observation{}, fault.Invalidf(
			"%s is a ref, which would not outlast a redraw of the page. Give a selector, such as #status", source)
	}
	steps, err := parseSelector(source)
	if err != nil {
		return Observation{}, err
	}
	d := p.mainDocument()
	if err := locked(p.b, d.unobservableLocked); err != nil {
		return Observation{}, err
	}
	seen := locked(p.b, d.observationLocked)
	if seen.Failed {
		return seen, nil
	}
	ask := func(ctx context.Context, d *document, isRoot bool) (*docReading, error) {
		r, err := d.readUnlessPDF(ctx, "observeText", stepsAt(isRoot, steps), maxObserved)
		if err == nil && r.Length > maxObserved {
			return nil, fault.Errorf(fault.TooLarge,
				"the text has over %d characters. Give a selector for the part that matters", maxObserved)
		}
		return r, err
	}
	root, err := p.readTree(ctx, "", &treeReader{ask: ask, answerWait: childFrameTimeout})
	if err != nil {
		return Observation{}, err
	}
	// The text must belong to the address that is reported with it.
	if root.doc != d || p.URL() != seen.URL {
		return Observation{}, errDocumentGone
	}
	seen.Found = root.Found || root.IsPDF
	seen.Text = root.joined("\n")
	for _, r := range root.all() {
		for _, shown := range r.Frames {
			if shown.gap != "" && shown.gap != frameDeferred {
				seen.UnreadFrames++
			}
		}
	}
	return seen, nil
}

func (d *document) unobservableLocked() error {
	p := d.page
	if err := d.obstacleLocked(); err != nil {
		return err
	}
	switch {
	case p.hasLeftSharingLocked():
		return errUnshared
	case p.action != nil:
		return ErrInUse
	case p.main.pending != "" || !d.ready:
		return errStillLoading
	}
	return nil
}

func (d *document) observationLocked() Observation {
	seen := Observation{Document: d.loaderID, URL: d.frame.url, Failed: d.failed, Quiet: d.page.networkIdleLocked()}
	if d.request != nil {
		seen.Status = d.request.Status
	}
	if d.request != nil && d.failed {
		seen.URL = d.request.URL
	}
	return seen
}
