package browser

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/annotate"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	// maxImageSide is the most that model APIs accept.
	maxImageSide  = 2000
	maxShotSide   = 20_000
	maxShotPixels = 25_000_000
	maxAnnotated  = 150
)

// ShotOptions say what to capture. With neither FullPage nor a Target, it is the viewport.
type ShotOptions struct {
	FullPage, Annotate bool
	Target             Target
	// Format is png (or empty), jpeg or webp. Annotate needs png.
	Format string
	// MaxSide replaces the limit of 2,000 pixels a side.
	MaxSide int
}

// imageSide is the most pixels that an image may have a side.
func (o ShotOptions) imageSide() float64 {
	if o.MaxSide > 0 {
		return float64(o.MaxSide)
	}
	return maxImageSide
}

// Shot is a screenshot: one image, or tiles from top to bottom.
type Shot struct {
	Images [][]byte
	// Scale is image pixels per CSS pixel.
	Scale float64
	// Legend has the snapshot lines of the refs that were drawn.
	Legend string
	// Notes say how a full page was changed for the picture, and what that lacks.
	Notes []string
}

// scene is the area of the document to capture, with the viewport as it is meanwhile.
type scene struct {
	area Box
	view viewport
	// isPage marks the full page, which is tiled even while the viewport is stretched to it.
	isPage bool
	// ratio is device pixels per CSS pixel.
	ratio float64
	// note says which of a selector's several matches was taken.
	note string
}

// scale returns the image pixels per CSS pixel, for images of at most that many pixels a side.
func (s scene) scale(side float64) float64 {
	scale := min(1, side/s.area.Width)
	// A viewport is scaled to fit one image, so that its coordinates serve click_at. Anything taller is tiled.
	if s.area == s.view.Box && !s.isPage {
		scale = min(scale, side/s.area.Height)
	}
	return math.Floor(scale*1000) / 1000
}

func (s scene) exceedsViewport() bool {
	area, view := s.area, s.view
	return area.X < view.X || area.X+area.Width > view.X+view.Width ||
		area.Y < view.Y || area.Y+area.Height > view.Y+view.Height
}

// Screenshot captures the page, and leaves it scrolled as it was. No image has a side over 2,000 pixels.
func (p *Page) Screenshot(ctx context.Context, o ShotOptions) (Shot, error) {
	if o.FullPage && o.Target.Selector != "" {
		return Shot{}, fault.Invalidf("give either target or fullPage, not both")
	}
	if err := p.drawAtFullRate(ctx); err != nil {
		return Shot{}, err
	}
	view, err := p.viewport(ctx)
	if err != nil {
		return Shot{}, err
	}
	s := scene{area: view.Box, view: view}
	if !o.FullPage && o.Target.Selector == "" {
		return p.captureScene(ctx, s, o)
	}
	if o.FullPage {
		// A page that is too large is refused before anything is scrolled.
		if err := checkShotSize(Box{Width: view.PageWidth, Height: view.PageHeight}); err != nil {
			return Shot{}, err
		}
	}
	held, err := p.holdPage(ctx)
	if err != nil {
		return Shot{}, err
	}
	defer held.end(ctx)
	if o.FullPage {
		return p.captureFullPage(ctx, held, view, o)
	}
	s, err = p.elementScene(ctx, o.Target)
	if err != nil {
		return Shot{}, err
	}
	return p.captureScene(ctx, s, o)
}

// tallestShot is the greatest height of an area that is so wide.
func tallestShot(width float64) float64 {
	return math.Floor(min(maxShotSide, maxShotPixels/width))
}

func checkShotSize(area Box) error {
	if area.Width <= maxShotSide && area.Height <= tallestShot(area.Width) {
		return nil
	}
	return fault.Errorf(fault.Limit, "the area is %.0f by %.0f pixels; the limits are %d a side "+
		"and %d in all. Capture the viewport or a target, and scroll",
		area.Width, area.Height, maxShotSide, maxShotPixels)
}

// pixelRatio returns the device pixels per CSS pixel. The page's own devicePixelRatio may be a persona's.
func (p *Page) pixelRatio(ctx context.Context) (float64, error) {
	var metrics struct {
		VisualViewport, CSSVisualViewport struct{ ClientWidth float64 }
	}
	if err := p.call(ctx, proto.PageGetLayoutMetrics{}, &metrics); err != nil {
		return 0, err
	}
	device, css := metrics.VisualViewport.ClientWidth, metrics.CSSVisualViewport.ClientWidth
	if device == 0 || css == 0 {
		return 1, nil
	}
	// The widths are single-precision numbers, whose error would cost an image a row of pixels.
	return math.Round(device/css*10_000) / 10_000, nil
}

// elementScene scrolls the target into view and returns the scene of its box.
func (p *Page) elementScene(ctx context.Context, t Target) (scene, error) {
	e, err := p.locate(ctx, t, findTimeout)
	if err != nil {
		return scene{}, err
	}
	if err := e.reveal(ctx); err != nil {
		return scene{}, err
	}
	box, err := e.box(ctx)
	if err != nil {
		return scene{}, err
	}
	if box == nil {
		return scene{}, fault.Errorf(fault.NotVisible,
			"%s has no visible box to capture. Choose another element", t.Selector)
	}
	view, err := p.viewport(ctx)
	if err != nil {
		return scene{}, err
	}
	corner := Point{X: math.Floor(box.X + view.X), Y: math.Floor(box.Y + view.Y)}
	s := scene{area: Box{Point: corner, Width: math.Ceil(box.Width), Height: math.Ceil(box.Height)}, view: view}
	if e.matches > 1 {
		s.note = fmt.Sprintf("This is the first of %d matches; `>> nth=1` picks the second.", e.matches)
	}
	return s, nil
}

func (p *Page) captureScene(ctx context.Context, s scene, o ShotOptions) (Shot, error) {
	area := s.area
	if err := checkShotSize(area); err != nil {
		return Shot{}, err
	}
	ratio, err := p.pixelRatio(ctx)
	if err != nil {
		return Shot{}, err
	}
	s.ratio = ratio
	shot := Shot{Scale: s.scale(o.imageSide())}
	if s.note != "" {
		shot.Notes = []string{s.note}
	}
	var marks []annotate.Mark
	if o.Annotate {
		marks, shot.Legend, err = p.markControls(ctx, s)
		if err != nil {
			return shot, err
		}
	}
	tileHeight := math.Floor(o.imageSide() / shot.Scale)
	for top := 0.0; top < area.Height; top += tileHeight {
		image, err := p.captureTile(ctx, s, top, min(tileHeight, area.Height-top), o)
		if err != nil {
			return shot, err
		}
		if o.Annotate {
			image, err = annotate.Draw(image, marks, top, shot.Scale)
			if err != nil {
				return shot, err
			}
		}
		shot.Images = append(shot.Images, image)
	}
	return shot, nil
}

// captureTile captures the strip of the scene that begins top CSS pixels down its area.
func (p *Page) captureTile(ctx context.Context, s scene, top, height float64, o ShotOptions) ([]byte, error) {
	clip := wire.Params{
		"x":      s.area.X,
		"y":      s.area.Y + top,
		"width":  s.area.Width,
		"height": height,
		"scale":  s.scale(o.imageSide()) / s.ratio,
	}
	params := wire.Params{"clip": clip, "captureBeyondViewport": s.exceedsViewport(), "optimizeForSpeed": true}
	if o.Format != "" {
		params["format"] = o.Format
	}
	var captured struct{ Data []byte }
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	stop := p.keepDrawing(context.WithoutCancel(ctx))
	defer stop()
	// The browser resizes the viewport for a capture, so the page's turn is kept until that is over.
	command := wire.Command{Method: "Page.captureScreenshot", Params: params}
	err := p.call(context.WithoutCancel(ctx), command, &captured)
	return captured.Data, err
}

// markControls gives refs to the controls in the scene. It returns their boxes within its area, and their snapshot
// lines. Earlier refs stay valid.
func (p *Page) markControls(ctx context.Context, s scene) (marks []annotate.Mark, legend string, err error) {
	placements := map[*document]Box{}
	search := controlSearch{ask: func(ctx context.Context, d *document) ([]control, error) {
		// Where one pixel lands in the picture gives the place and the scale of the whole document.
		pixel, err := d.toViewport(ctx, Box{Width: 1, Height: 1}, false)
		if err != nil {
			// The frame has gone meanwhile.
			return nil, errDocumentGone
		}
		if pixel.Width == 0 || pixel.Height == 0 {
			return nil, nil
		}
		pixel.X += s.view.X - s.area.X
		pixel.Y += s.view.Y - s.area.Y
		placements[d] = pixel
		edges := map[string]float64{
			"left":   -pixel.X / pixel.Width,
			"top":    -pixel.Y / pixel.Height,
			"right":  (s.area.Width - pixel.X) / pixel.Width,
			"bottom": (s.area.Height - pixel.Y) / pixel.Height,
		}
		var controls []control
		// One more than is marked shows that some are left out.
		err = d.run(ctx, &controls, "boxedControls", edges, maxAnnotated+1)
		return controls, err
	}}
	if err := search.enter(ctx, p.mainDocument()); err != nil {
		return nil, "", err
	}
	var lines []string
	for _, e := range firstFew(search.entries, maxAnnotated) {
		pixel, box := placements[e.doc], e.control.Box
		line := e.doc.line(e.control)
		label, _, _ := strings.Cut(strings.TrimPrefix(line, "["), "]")
		marks = append(marks, annotate.Mark{
			Label:  label,
			X:      pixel.X + box.X*pixel.Width,
			Y:      pixel.Y + box.Y*pixel.Height,
			Width:  box.Width * pixel.Width,
			Height: box.Height * pixel.Height,
		})
		lines = append(lines, Clip(line, 200))
	}
	if len(search.entries) > maxAnnotated {
		lines = append(lines, fmt.Sprintf("(At most %d controls are marked, and there are more.)", maxAnnotated))
	}
	lines = append(lines, silentNote(search.silent)...)
	return marks, strings.Join(lines, "\n"), nil
}
