package browser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/quoting"
)

const (
	// footerRoom is kept free for the line that says a text was cut.
	footerRoom = 160
	// refRoom is kept free for a line's ref and its end.
	refRoom = len("[e1234567] \n")
)

// The titles of a snapshot's parts.
const (
	titleTop       = "(On top of the page:)"
	titleView      = "(In the viewport:)"
	titleBehind    = "(Behind the modal, and inert:)"
	titleElsewhere = "(Elsewhere on the page:)"
)

// modalNotes holds the note for each kind of modal that the page script reports.
var modalNotes = map[string]string{
	"blocking": "(A modal or an overlay covers the page. The controls behind it are inert until it closes.)",
	"claimed":  "(A dialog is open that calls itself modal. The controls outside it may be inert until it closes.)",
}

// render writes the queue after its first entries, and a footer with the cursor if more follows.
func (l *listing) render(from int, o SnapshotOptions) string {
	end := from + l.countFitting(l.queue[from:], from, o)
	lines := l.headNotes(from)
	room := l.roomFor(from, o)
	title := ""
	for _, e := range l.queue[from:end] {
		if e.doubled {
			continue
		}
		lines = append(lines, l.titleLines(title, e)...)
		title = l.titleOf(e)
		lines = append(lines, Clip(l.shown(e).line(), room))
	}
	lines = append(lines, l.footNotes()...)
	if end < len(l.queue) || len(l.sources) > 0 {
		shown := -amount{}.less(l.queue[:end]).controls
		cursor := fmt.Sprintf(cursorFormat, l.id, end)
		lines = append(lines, fmt.Sprintf("[truncated after %d elements. "+
			"Narrow with scope, search with %s, or continue with cursor=%q]",
			shown, fault.Tool("find_elements"), cursor))
	}
	switch {
	case len(lines) > 0:
		return strings.Join(lines, "\n")
	case from > 0:
		return "(Nothing more follows.)"
	case l.request.withText:
		return "(No interactive elements and no text are visible here.)"
	}
	return fmt.Sprintf("(No interactive elements are visible here. %s reads the page's text.)", fault.Tool("get_text"))
}

// shown returns what a line says of an entry.
func (l *listing) shown(e entry) entry {
	if l.compact {
		e.control = e.control.compacted()
	}
	return e
}

// headNotes returns the lines above the entries.
func (l *listing) headNotes(from int) []string {
	if from > 0 {
		return nil
	}
	notes := slices.Clone(l.notes)
	if l.lacksControls() {
		notes = append(notes, "(No interactive elements are visible here.)")
	}
	if note := modalNotes[l.modal()]; note != "" {
		notes = append(notes, note)
	}
	return notes
}

// footNotes returns the lines below the entries, which say what those leave out.
func (l *listing) footNotes() []string {
	return slices.Concat(l.virtualLists, silentNote(l.silent))
}

// lacksControls says whether the listing shows a whole page that has text alone.
func (l *listing) lacksControls() bool {
	entries := l.page.entries
	isControl := func(e entry) bool { return !e.IsText }
	return !l.keepsRefs && l.page.isWhole() && len(entries) > 0 && !slices.ContainsFunc(entries, isControl)
}

// roomFor is the number of characters that an answer has for its entries and their titles.
func (l *listing) roomFor(from int, o SnapshotOptions) int {
	notes := slices.Concat(l.headNotes(from), l.footNotes())
	return o.MaxChars - footerRoom - Length(strings.Join(notes, "\n"))
}

// countFitting says how many of the entries one answer holds, which is one at least.
func (l *listing) countFitting(entries []entry, from int, o SnapshotOptions) int {
	room := l.roomFor(from, o)
	controls := 0
	title := ""
	for i, e := range entries {
		if e.doubled {
			continue
		}
		for _, line := range l.titleLines(title, e) {
			room -= len(line) + 1
		}
		title = l.titleOf(e)
		room -= Length(l.shown(e).description())
		if e.isGone() {
			room -= len("was ")
		}
		if e.IsText {
			room -= len("\n")
		} else {
			room -= refRoom
			controls++
		}
		if i > 0 && (room < 0 || controls > o.MaxElements) {
			return i
		}
	}
	return len(entries)
}

// titleOf names the part that an entry belongs to. A page in reading order with no modal has one part, with no title.
func (l *listing) titleOf(e entry) string {
	switch {
	case e.title != "":
		return e.title
	case e.Place == placeTop:
		return titleTop
	case e.Place == placeBehind:
		return titleBehind
	case e.Place == placeView:
		return titleView
	case l.reordered:
		return titleElsewhere
	}
	return ""
}

// titleLines returns the line that stands between a part and the entry after it, or no line.
func (l *listing) titleLines(previous string, e entry) []string {
	switch title := l.titleOf(e); title {
	case previous:
		return nil
	case "":
		return []string{titleElsewhere}
	default:
		return []string{title}
	}
}

// description is an entry's line without its ref.
func (e entry) description() string {
	return locked(e.doc.page.b, func() string {
		if !e.IsText {
			return e.doc.describeLocked(e.control)
		}
		parts := []string{"text"}
		if e.Level > 0 {
			parts = []string{"heading"}
		}
		if e.Text != "" {
			parts = append(parts, quoting.Quote(e.Text))
		}
		if e.Level > 0 {
			parts = append(parts, fmt.Sprintf("level=%d", e.Level))
		}
		if e.doc.frame.parent != nil {
			parts = append(parts, "frame="+e.doc.frame.publicIDLocked())
		}
		return strings.Join(parts, " ")
	})
}

func (e entry) isGone() bool { return e.title == titleGone || e.title == titleLost }

// line writes an entry's line. A control that is still in the page gets a ref.
func (e entry) line() string {
	switch {
	case e.goneRef != 0:
		return fmt.Sprintf("was e%d %s", e.goneRef, e.description())
	case e.isGone():
		return "was " + e.description()
	case e.IsText:
		return e.description()
	}
	return e.doc.line(e.control)
}

// fitLines gives refs and lines to as many controls as maxChars holds beside a footer, and to one at least.
func fitLines(entries []entry, maxChars int) []string {
	var lines []string
	room := maxChars - footerRoom
	for _, e := range entries {
		length := Length(e.description()) + refRoom
		if length > room && len(lines) > 0 {
			break
		}
		lines = append(lines, Clip(e.line(), room))
		room -= length
	}
	return lines
}
