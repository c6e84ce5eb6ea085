package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/consent"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// maxConsentFrames bounds the child frames of one document that are considered, and maxConsentDepth their nesting.
	maxConsentFrames = 40
	maxConsentDepth  = 2
	// maxSetAside bounds the panels of one document that are remembered as dealt with.
	maxSetAside = 40
	// consentFrameWait is how long a frame that lies over the page gets to load.
	consentFrameWait = 2 * time.Second
)

// consentSurvey is what the page script tells of one document.
type consentSurvey struct {
	Panels []consent.Panel
	// Frames says for each child frame whether it floats, is large, or is of no interest.
	Frames  []string
	Subject string
	Click   *struct {
		Label   string
		InPanel bool
	}
	Focus int
	// HasNewHosts says that a second survey may see into more closed shadow roots.
	HasNewHosts bool
}

// consentPanel is a panel with its document.
type consentPanel struct {
	consent.Panel
	doc *document
}

func (p consentPanel) element(node int) element { return element{doc: p.doc, node: node} }

// consentView is the main document's survey, and the panels of all frames.
type consentView struct {
	consentSurvey
	panels []consentPanel
	// hasGap says that a frame gave no answer, so that a banner may be there still.
	hasGap bool
}

func (p *Page) viewConsent(ctx context.Context) (view consentView, err error) {
	err = p.read(ctx, "", func(d *document) (err error) {
		view = consentView{}
		view.consentSurvey, err = view.add(ctx, d, false, 0)
		return err
	})
	return view, err
}

// add gathers the panels of a document, and of those frames in it that may hold a banner.
func (v *consentView) add(ctx context.Context, d *document, floats bool, depth int) (consentSurvey, error) {
	var frames []*frame
	owners := []int{}
	if depth < maxConsentDepth {
		frames, owners = d.consentFrames(ctx)
	}
	var survey consentSurvey
	ask := scriptCall{&survey, "surveyConsent", []any{consent.Topic, floats, owners}}
	err := d.runInTime(ctx, ask)
	if err == nil && survey.HasNewHosts {
		err = d.runInTime(ctx, ask)
	}
	if err != nil {
		return survey, err
	}
	for _, panel := range survey.Panels {
		v.panels = append(v.panels, consentPanel{panel, d})
	}
	for i, kind := range survey.Frames {
		if kind == "" {
			continue
		}
		childFloats := floats || kind == "floats"
		if childFloats {
			frames[i].awaitConsentFrame(ctx)
		}
		_, err := v.add(ctx, frames[i].document(), childFloats, depth+1)
		v.hasGap = v.hasGap || err != nil
	}
	return survey, nil
}

// consentFrames returns the latest child frames, and the node of each one's iframe.
func (d *document) consentFrames(ctx context.Context) (frames []*frame, owners []int) {
	children := locked(d.page.b, func() []*frame {
		return slices.DeleteFunc(slices.Clone(d.frame.children), (*frame).isChallengeLocked)
	})
	slices.Reverse(children)
	owners = []int{}
	for _, child := range firstFew(children, maxConsentFrames) {
		if owner, err := child.owner(ctx); err == nil {
			frames = append(frames, child)
			owners = append(owners, owner.node)
		}
	}
	return frames, owners
}

// awaitConsentFrame lets a frame load, but waits only once for one that never does.
func (f *frame) awaitConsentFrame(ctx context.Context) {
	state := &f.parent.document().consent
	if slices.Contains(state.awaited, f) {
		return
	}
	state.awaited = bounded(state.awaited, maxConsentFrames, f)
	// A wait that is cut short shows in the survey that follows.
	_, _ = f.page.b.await(ctx, consentFrameWait, func() bool { return f.pending == "" && f.doc.loaded })
}

// newBanner returns a banner that has not been dealt with. It sets aside those that a click has opened on purpose.
func (v consentView) newBanner() (consentPanel, bool) {
	for _, panel := range v.panels {
		if panel.isSetAside() {
			continue
		}
		wasAskedFor := v.Click != nil &&
			(v.Click.InPanel || consent.MayOpenPanel(v.Click.Label) || panel.ShowsSwitches())
		if wasAskedFor {
			panel.setAside()
		} else if panel.IsBanner(v.Subject) {
			return panel, true
		}
	}
	return consentPanel{}, false
}

func (p consentPanel) isSetAside() bool { return slices.Contains(p.doc.consent.setAside, p.Node) }

func (p consentPanel) setAside() {
	p.doc.consent.setAside = bounded(p.doc.consent.setAside, maxSetAside, p.Node)
}

// isTransient says whether err is only a sign that the page is between two states.
func isTransient(err error) bool {
	return errors.Is(err, errDocumentGone) || fault.HasCode(err, fault.PageChanged, fault.StaleRef)
}
