package browser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/quoting"
)

const (
	// maxNamedGaps is how many frames, and how many partial views, a note names. It counts the rest.
	maxNamedGaps = 3
	// maxRowsSelector is the longest selector that a note suggests.
	maxRowsSelector = 300
	// maxVirtualNotes bounds the virtual lists that a snapshot, an outline or a search names.
	maxVirtualNotes = 3
)

// scrollOrGetText is how to get the rest of a virtual list.
var scrollOrGetText = fmt.Sprintf("scroll it, or use %s with scroll: true", fault.Tool("get_text"))

// frameGap says why a frame's text is missing from a reading, as the end of a sentence.
type frameGap string

const (
	frameFailed     frameGap = "it failed to load"
	frameUnanswered frameGap = "it is still loading"
	frameLoading    frameGap = "it is still loading, so only its start was read"
	frameDeferred   frameGap = "it has not loaded, and may do so once it is scrolled to"
	frameSilent     frameGap = "it does not answer"
	framePDF        frameGap = "it is a PDF whose text could not be read"
	frameOverLimit  frameGap = "the page has too much in frames for one reading"
)

// leftOut says in whole sentences what the reading lacks and how to get it, or is empty. swept says that the partial
// views were scrolled through already.
func (r *docReading) leftOut(swept bool) string {
	var frames, views []string
	for _, at := range r.all() {
		for _, shown := range at.Frames {
			if shown.gap != "" {
				frames = append(frames, shown.describeGap())
			}
		}
		for _, view := range at.Partial {
			views = append(views, view.describe(at.doc.frame, swept))
		}
	}
	return strings.Join(append(fewOf(views, "partial views"), fewOf(frames, "frames left out")...), " ")
}

// fewOf keeps the first sentences, and counts the others.
func fewOf(sentences []string, what string) []string {
	if len(sentences) <= maxNamedGaps {
		return sentences
	}
	return append(sentences[:maxNamedGaps], fmt.Sprintf("There are %d more %s.", len(sentences)-maxNamedGaps, what))
}

func (s shownFrame) describeGap() string {
	f := s.frame
	return locked(f.page.b, func() string {
		address := f.url
		if address == "about:blank" || address == "" {
			address = cmp.Or(s.Address, address)
		}
		return fmt.Sprintf("Left out: %s at %s, as %s.", f.publicIDLocked(), quote(Clip(address, 200)), s.gap)
	})
}

func (v partialView) describe(f *frame, swept bool) string {
	what, unit := v.Kind, "lines"
	if v.Kind == "list" {
		what, unit = "virtual list", "rows"
	}
	var inFrame string
	if f.parent != nil {
		inFrame = fmt.Sprintf(", %s: %q", fault.Argument("frameId"), locked(f.page.b, f.publicIDLocked))
	}
	var ways []string
	if !swept {
		ways = append(ways, fmt.Sprintf("%s with scroll: true", fault.Tool("get_text")))
	}
	if v.Rows != "" && len(v.Rows) <= maxRowsSelector {
		rows := quote(v.Rows)
		ways = append(ways, fmt.Sprintf("%s with scroll: true%s, rows: %s", fault.Tool("extract"), inFrame, rows))
	}
	if len(ways) == 0 {
		ways = append(ways, fmt.Sprintf("%s over it, and read again", fault.Tool("scroll")))
	}
	return fmt.Sprintf("Partial: only %d of about %d %s of the %s %s were read. For the rest, use %s.",
		v.Shown, v.Total, unit, what, v.Name, strings.Join(ways, ", or "))
}

// describeGaps describes the frames that have one of these gaps.
func (r *docReading) describeGaps(gaps ...frameGap) (sentences []string) {
	for _, at := range r.all() {
		for _, shown := range at.Frames {
			if slices.Contains(gaps, shown.gap) {
				sentences = append(sentences, shown.describeGap())
			}
		}
	}
	return sentences
}

// withVirtualLists adds a line to notes for each list that they do not name yet, up to maxVirtualNotes. advice says
// how to get the rest of one.
func withVirtualLists(notes []string, lists []partialView, advice string) []string {
	for _, list := range lists {
		note := fmt.Sprintf("(Partial: the page holds only %d of about %d rows of the virtual list %s. "+
			"For the rest, %s.)", list.Shown, list.Total, quoting.Quote(list.Name), advice)
		if len(notes) < maxVirtualNotes && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
