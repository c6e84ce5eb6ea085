package browser

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// pictureTourTime bounds the scrolling to a page's lazy images.
	pictureTourTime = 10 * time.Second
	// pictureWait is how long the images then get to arrive.
	pictureWait = 3 * time.Second
)

// pageHold is a screenshot's hold on the documents that it scrolls or unfolds. end gives them back as they were.
type pageHold struct {
	page *Page
	root *docReading
}

// holdPage has each visible document remember how it is scrolled.
func (p *Page) holdPage(ctx context.Context) (pageHold, error) {
	ask := func(ctx context.Context, d *document, _ bool) (*docReading, error) {
		var r docReading
		err := d.run(ctx, &r, "beginCapture")
		return &r, err
	}
	root, err := p.readTree(ctx, "", &treeReader{ask: ask, answerWait: childFrameTimeout})
	return pageHold{page: p, root: root}, err
}

// end ignores failures, since a document that has gone has no place to return to. Parents go first, so that each
// frame has its old size when it is scrolled back.
func (h pageHold) end(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	for _, r := range h.root.all() {
		_ = r.doc.run(ctx, nil, "endCapture")
	}
}

func (p *Page) captureFullPage(ctx context.Context, held pageHold, before viewport, o ShotOptions) (Shot, error) {
	notes, err := held.showWholePage(ctx, before)
	if err != nil {
		return Shot{}, err
	}
	view, err := p.viewport(ctx)
	if err != nil {
		return Shot{}, err
	}
	area := Box{Width: view.PageWidth, Height: view.PageHeight}
	if tallest := tallestShot(area.Width); area.Height > tallest {
		area.Height = tallest
		notes = append(notes, fmt.Sprintf("Partial: the page grew to %.0f pixels, of which the first %.0f are shown.",
			view.PageHeight, tallest))
	}
	hasUnpaintedFrame := held.hasUnpaintedFrame(ctx, view)
	undrawn := held.undrawnViews(ctx)
	if area.Height == view.PageHeight && (hasUnpaintedFrame || undrawn > 0) {
		defer held.restoreViewport(ctx)
		stretched, err := held.stretchViewport(ctx, view)
		if err != nil {
			return Shot{}, err
		}
		undrawn = held.undrawnViews(ctx)
		if hasUnpaintedFrame && !stretched {
			notes = append(notes, "Partial: frames of other sites may be blank outside the viewport. Scroll to them.")
		}
		view, err = p.viewport(ctx)
		if err != nil {
			return Shot{}, err
		}
	}
	if undrawn > 0 {
		notes = append(notes, fmt.Sprintf("Partial: %d virtual list(s) or editor(s) show only some of their rows. "+
			"%s with scroll: true reads all.", undrawn, fault.Tool("get_text")))
	}
	shot, err := p.captureScene(ctx, scene{area: area, view: view, isPage: true}, o)
	shot.Notes = notes
	return shot, err
}

// showWholePage loads the lazy images and unfolds the scrolling panes. It returns sentences on what it changed for
// the picture, and on what that still lacks.
func (h pageHold) showWholePage(ctx context.Context, view viewport) (notes []string, err error) {
	if err := h.tourPictures(ctx); err != nil {
		return nil, err
	}
	room := tallestShot(view.PageWidth) - view.PageHeight
	panes, err := unfoldPanes(ctx, h.root, room)
	if err != nil {
		return nil, err
	}
	missing, err := h.awaitPictures(ctx, panes.Unfolded)
	if err != nil {
		return nil, err
	}
	if panes.Unfolded {
		notes = append(notes, "Scrolling panes are shown unfolded, so places in the image are not the page's.")
	}
	if panes.Left > 0 {
		notes = append(notes, fmt.Sprintf("Partial: %d scrolling pane(s) are not shown whole. Use %s over each, and "+
			"capture it as the target.", panes.Left, fault.Tool("scroll")))
	}
	if missing > 0 {
		notes = append(notes, fmt.Sprintf("%d image(s) had not loaded.", missing))
	}
	return notes, nil
}

// inEach makes a call in each document. A child frame that fails is shown as it is.
func (h pageHold) inEach(ctx context.Context, call func(*document) error) error {
	for _, r := range h.root.all() {
		if err := call(r.doc); err != nil && (r == h.root || ctx.Err() != nil) {
			return err
		}
	}
	return nil
}

func (h pageHold) tourPictures(ctx context.Context) error {
	deadline := time.Now().Add(pictureTourTime)
	return h.inEach(ctx, func(d *document) error {
		for more := true; more && time.Now().Before(deadline); {
			if err := d.run(ctx, &more, "visitPictures"); err != nil {
				return err
			}
		}
		return nil
	})
}

// awaitPictures waits for the images that the tour and the unfolding asked for, and counts those that are missing.
func (h pageHold) awaitPictures(ctx context.Context, unfolded bool) (missing int, err error) {
	p := h.page
	deadline := time.Now().Add(pictureWait)
	isFetchingLocked := func() bool {
		for _, r := range p.requests.Open {
			isPicture := r.Kind == "Image" || r.Kind == "Document"
			// A virtual list that has grown may ask for its new rows.
			isRows := unfolded && (r.Kind == "Fetch" || r.Kind == "XHR") && time.Since(r.Started) < pictureWait
			if !r.Ended && (isPicture || isRows) && !strings.HasPrefix(r.MimeType, "multipart/") {
				return true
			}
		}
		return false
	}
	if _, err := p.b.await(ctx, pictureWait, func() bool { return !isFetchingLocked() }); err != nil {
		return 0, err
	}
	err = h.inEach(ctx, func(d *document) error {
		var count int
		err := d.run(ctx, &count, "awaitPictures", max(0, time.Until(deadline).Milliseconds()))
		missing += count
		return err
	})
	return missing, err
}

// unfolding is what came of unfolding a document's panes.
type unfolding struct {
	Unfolded bool
	// Left counts the panes that still scroll, and Folded is the pixels that the document has out of sight.
	Left   int
	Folded float64
}

// unfoldPanes unfolds the frames first, since a frame is a pane as tall as its own unfolded document.
func unfoldPanes(ctx context.Context, r *docReading, room float64) (unfolding, error) {
	var inFrames []unfolding
	folded := map[string]float64{}
	for _, shown := range r.Frames {
		if shown.reading == nil {
			continue
		}
		// A frame that fails is shown as it is.
		inner, _ := unfoldPanes(ctx, shown.reading, room)
		inFrames = append(inFrames, inner)
		folded[shown.ID] = inner.Folded
	}
	var own unfolding
	err := r.doc.run(ctx, &own, "unfoldPanes", room, folded)
	own.Unfolded = own.Unfolded || slices.ContainsFunc(inFrames, func(u unfolding) bool { return u.Unfolded })
	for _, inner := range inFrames {
		own.Left += inner.Left
	}
	return own, err
}

// hasUnpaintedFrame says whether a frame of another site reaches beyond the viewport. Its own process paints only
// what is near that, whatever area is captured.
func (h pageHold) hasUnpaintedFrame(ctx context.Context, view viewport) bool {
	return slices.ContainsFunc(h.root.all(), func(r *docReading) bool {
		if r.doc.session.ID == h.root.doc.session.ID {
			return false
		}
		box, _ := r.doc.frame.ownerBox(ctx, false)
		return box != nil && (box.Y < 0 || box.Y+box.Height > view.Height+1)
	})
}

// undrawnViews counts the lists and editors that draw only their rows near the viewport, however tall they are.
func (h pageHold) undrawnViews(ctx context.Context) (total int) {
	for _, r := range h.root.all() {
		var count int
		// If the page fails, so will the capture that follows.
		_ = r.doc.run(ctx, &count, "countUndrawnViews")
		total += count
	}
	return total
}

// stretchViewport makes the viewport as tall as the page, until restoreViewport. It gives up on a page whose height
// follows that of the viewport, and says whether it did not.
func (h pageHold) stretchViewport(ctx context.Context, view viewport) (bool, error) {
	p := h.page
	command := proto.EmulationSetDeviceMetricsOverride{Width: int(view.Width), Height: int(view.PageHeight)}
	if err := p.call(ctx, command, nil); err != nil {
		return false, err
	}
	if err := h.awaitPainting(ctx); err != nil {
		return false, err
	}
	stretched, err := p.viewport(ctx)
	if err == nil && math.Abs(stretched.PageHeight-view.PageHeight) <= 1 {
		return true, nil
	}
	h.restoreViewport(ctx)
	return false, err
}

func (h pageHold) restoreViewport(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	h.page.session.Post(locked(h.page.b, h.page.in.ownViewportLocked))
	// A page that has gone has nothing to paint.
	_ = h.awaitPainting(ctx)
}

func (h pageHold) awaitPainting(ctx context.Context) error {
	frame := scriptCall{name: "nextFrame"}
	return h.inEach(ctx, func(d *document) error { return d.runInTime(ctx, frame, frame) })
}
