package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// Result says where an action left the page and what it caused.
type Result struct {
	// OK is false only for a navigation that a beforeunload prompt holds up. Any other failure is an error.
	OK                bool     `json:"ok"`
	Outcome           Outcome  `json:"outcome"`
	URL               string   `json:"url"`
	Title             string   `json:"title"`
	Navigated         bool     `json:"navigated"`
	NavigationPending bool     `json:"navigationPending,omitempty"`
	Status            int      `json:"status,omitempty"`
	NewPages          []string `json:"newPages,omitempty"`
	PageClosed        bool     `json:"pageClosed,omitempty"`
	// Routed says that the page, or an answer that the action waited for, came from a route and not from the site.
	Routed bool `json:"routed,omitempty"`
	// Unverified says that the input was sent, but its effect could not be read back.
	Unverified bool     `json:"unverified,omitempty"`
	Dialog     *Dialog  `json:"dialog,omitempty"`
	Changes    *Changes `json:"changes,omitempty"`
	// Changed is false if the page is known to be as it was and has sent nothing. Otherwise it is nil.
	Changed *bool `json:"changed,omitempty"`
	// Matches counts the elements that a selector found, if there were several. Taken names the one that was used.
	Matches int    `json:"matches,omitempty"`
	Taken   string `json:"taken,omitempty"`
	Note    string `json:"note,omitempty"`
	// Survey is of the page that a navigation led to, if that could be read.
	Survey *Survey `json:"-"`

	// note is what Note was written from, or nil.
	note *fault.Text
}

// NoteIn returns the note for a client that has other words for our tools; see Error.Reworded.
func (r Result) NoteIn(words map[string]string) string {
	return r.note.Reword(r.Note, words)
}

// Survey is the little that it takes to recognise a challenge.
type Survey struct {
	URL, Title, Text string
	Scripts          []string
	// Document changes with each load.
	Document   string
	Status     int
	RetryAfter string
}

// newSurvey fills in the part that events have told. The page script gives the rest.
func (d *document) newSurvey() Survey {
	return locked(d.page.b, func() Survey {
		if d.request == nil {
			return Survey{Document: d.loaderID}
		}
		return Survey{Document: d.loaderID, Status: d.request.Status, RetryAfter: d.request.RetryAfter}
	})
}

// report writes the result of an action whose page has settled.
func (a *action) report(ctx context.Context) Result {
	p := a.page
	result := locked(p.b, a.concludeLocked)
	changes := a.gatherChanges(ctx, &result)
	result.Changes = changes
	if note := a.promptNote(); note != nil && result.note == nil {
		result.note = note
		result.Note = note.String()
	}
	if locked(p.b, func() bool { return a.hurried }) {
		result.note = withHurryNote(result.note)
		result.Note = result.note.String()
	}
	if a.changedNothing(&result) {
		result.Changed = new(false)
	}
	if result.Title == "" && !result.PageClosed && !a.hasTitle {
		result.Title = p.Info(ctx).Title
	}
	if p.in.config.ProfileDir != "" && !locked(p.b, func() bool { return p.background }) {
		p.in.saveSessionCookies(ctx)
	}
	return result
}

// concludeLocked returns the part of the result that events have told. It retires the refs of a page that has
// navigated, and keeps the watch of one that a dialog holds up.
func (a *action) concludeLocked() Result {
	p := a.page
	main := p.main
	newDocument := main.doc != a.startDoc
	result := Result{
		OK:                true,
		Outcome:           Completed,
		URL:               main.url,
		Navigated:         newDocument || main.url != a.startURL,
		NavigationPending: main.pending != "" && p.dialog == nil,
		PageClosed:        p.closed,
		Unverified:        a.unverified,
		Dialog:            a.answered,
	}
	if a.loads && !newDocument && p.asksToLeaveLocked() {
		result.OK = false
		result.Outcome = Partial
	} else if main.doc.request != nil && (newDocument || a.loads) {
		result.Status = main.doc.request.Status
	}
	isRouted := func(r *request) bool { return r.Routed }
	result.Routed = main.doc.isRoutedLocked() || slices.ContainsFunc(a.requests, isRouted)
	for _, popup := range a.popups {
		if !popup.closed && !popup.discarded {
			result.NewPages = append(result.NewPages, popup.id)
		}
	}
	if len(a.ambiguous) > 0 {
		result.Matches = a.ambiguous[0].matches
		result.Taken = a.ambiguous[0].taken
	}
	if result.Navigated {
		p.refs.retire()
	}
	if open := p.blockingDialogLocked(); open != nil {
		result.Dialog = open
		p.suspended = a.watched
	}
	result.note = a.noteLocked(result)
	result.Note = result.note.String()
	return result
}

// noteLocked picks the one thing that the caller most needs to be told beside the result, or nil.
func (a *action) noteLocked(result Result) *fault.Text {
	p := a.page
	switch {
	case p.asksToLeaveLocked():
		return fault.Textf("The page has not been left: it asks first, and may have unsaved work. "+
			"Accept with %s to leave, or dismiss to stay.", fault.Tool("handle_dialog"))
	case p.blockingDialogLocked() != nil:
		return fault.Textf("A dialog is open. Answer it with %s.", fault.Tool("handle_dialog"))
	case p.closed && p.in.current != nil:
		return fault.Textf("The page closed itself. The current page is %s.", p.in.current.id)
	case result.NavigationPending:
		return fault.Textf("The action happened, and the navigation that it began has no answer yet. "+
			"Do not repeat it; use %s.", fault.Tool("wait_for"))
	case result.Status == 401:
		return fault.Textf("%s", p.in.config.loginAdvice(p.main.url))
	case a.external != "":
		return fault.Textf("%s is for another program, and was not opened.", quote(a.external))
	case a.chooserOpened && p.chooser != nil && p.chooser.backendNodeID == 0:
		return fault.Textf(noInput)
	case a.chooserOpened:
		return fault.Textf("This opened a file chooser. %s.", fault.AttachToChooser)
	case p.main.doc != a.startDoc && p.main.doc.failed && result.Status == 0:
		return fault.Textf("The page that this led to could not be loaded. %s.", fault.LeaveErrorPage)
	case len(a.ambiguous) > 0:
		return joinNotes(a.note, ambiguityNote(a.ambiguous))
	}
	return a.note
}

// joinNotes puts one note after another, which may be nil.
func joinNotes(first, second *fault.Text) *fault.Text {
	if first == nil {
		return second
	}
	return fault.Textf("%s %s", first, second)
}

// ambiguityNote says which selectors had several matches, since an action may have more than one.
func ambiguityNote(ambiguous []ambiguity) *fault.Text {
	var counts []string
	for _, found := range firstFew(ambiguous, 5) {
		counts = append(counts, fmt.Sprintf("%s has %d matches", quote(Clip(found.selector, 60)), found.matches))
	}
	return fault.Textf("%s. The first was taken; `>> nth=1` picks the second.", strings.Join(counts, ", "))
}
