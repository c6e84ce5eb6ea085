package browser

import (
	"context"
	"slices"
)

// maxUnreadFrames bounds the frames in which one action starts the page script, only to watch them.
const maxUnreadFrames = 2

// appeared is how a document differs at the end of a watch from what it was at the start.
type appeared struct {
	Text, Validation []string
	Controls         []control
	// Targets describes the elements that were acted on, as they are at the end.
	Targets []control
	// More counts the controls that are left out.
	More int
	// IsCut says that one of the lists of text leaves something out.
	IsCut bool
	// Stopped says that a form was kept from being submitted.
	Stopped bool

	// A document that came during the action can't tell the rest.

	States, Order, Removed []string
	// Vanished is the text that came and went again.
	Vanished []string
	// MayHaveListeners says that elements have appeared which only a listener would mark as controls.
	MayHaveListeners bool
	// MissedInput says that the document is known to have got none of the input.
	MissedInput bool
	// Prompt is what the browser has opened for the document: picker, menu, print or nothing.
	Prompt string
	// Unchanged says that the document is known to be as it was.
	Unchanged bool
	// FrameBalance counts the frames that the document shows, less itself if it is a frame on show.
	FrameBalance int
}

func (w *watchedDocument) begin() scriptCall {
	return scriptCall{out: &w.hashes, name: "beginWatch"}
}

// watch notes what d, the main frame and some other frames look like before the input.
func (a *action) watch(ctx context.Context, d *document) error {
	return a.confirmAndWatch(ctx, element{doc: d})
}

// confirmAndWatch confirms e, starts watching its frame and makes calls there, all in one round trip.
func (a *action) confirmAndWatch(ctx context.Context, e element, calls ...scriptCall) error {
	w := watchedDocument{doc: e.doc}
	isNew := !slices.ContainsFunc(a.watched, func(other watchedDocument) bool { return other.doc == e.doc })
	if isNew {
		calls = append([]scriptCall{w.begin()}, calls...)
	}
	if err := e.confirm(ctx, calls...); err != nil {
		return err
	}
	if e.ref != nil {
		a.touched = append(a.touched, e)
	}
	if !isNew {
		return nil
	}
	return a.addWatch(ctx, w)
}

// addWatch keeps the watch of a document that is acted on. With the first one, the other frames are watched too.
func (a *action) addWatch(ctx context.Context, w watchedDocument) error {
	p := a.page
	p.b.update(func() { a.followLocked(w.doc.frame) })
	if p.in.config.Persona.Headed {
		// A person keeps the native dialog between actions.
		w.doc.session.Post(interceptChoosers)
		a.intercepting = append(a.intercepting, w.doc)
	}
	a.watched = append(a.watched, w)
	if len(a.watched) > 1 {
		return nil
	}
	p.b.update(p.trackDatabasesLocked)
	return a.watchOthers(ctx, w.doc)
}

// watchOthers does without a child frame that gives no answer.
func (a *action) watchOthers(ctx context.Context, own *document) error {
	p := a.page
	others := locked(p.b, func() []*document { return p.otherDocumentsToWatchLocked(own) })
	for _, d := range firstFew(others, maxWatchedFrames-1) {
		w := watchedDocument{doc: d}
		err := d.runInTime(ctx, w.begin())
		if err == nil {
			a.watched = append(a.watched, w)
		} else if d.frame == p.main {
			return err
		}
	}
	return nil
}

// otherDocumentsToWatchLocked returns, except for own, the main document and those that have the page script. After
// them come the frames in the main frame's process, which its scripts can write to. Another site's may be slow.
func (p *Page) otherDocumentsToWatchLocked(own *document) []*document {
	var read, unread []*document
	for _, f := range p.main.subtreeLocked() {
		switch {
		case f.doc == own, f.isChallengeLocked():
		case f == p.main || (f.doc.installed && !f.doc.gone):
			read = append(read, f.doc)
		case f.doc.ready && !f.doc.gone && f.doc.session == p.main.doc.session:
			unread = append(unread, f.doc)
		}
	}
	return append(read, firstFew(unread, maxUnreadFrames)...)
}

// endWatch returns a watched frame's current document, and what has appeared in it.
func (a *action) endWatch(ctx context.Context, w watchedDocument, result *Result) (*document, appeared, error) {
	d := w.doc.frame.document()
	// A new document is compared with the text of the old one. A nil list says that the document is the same.
	var earlier []int32
	if d != w.doc {
		earlier = append([]int32{}, w.hashes...)
	}
	refs, nodes := a.targetsIn(d)
	var seen appeared
	args := []any{earlier, nodes, a.sentInput(), a.mayBeUnchanged(result)}
	call := scriptCall{out: &seen, name: "endWatch", args: args}
	if err := a.runLastCalls(ctx, d, result, call); err != nil {
		return nil, appeared{}, err
	}
	// What our own action did to its target does not make the ref stale.
	a.page.b.update(func() {
		for i, r := range refs {
			r.became = seen.Targets[i]
		}
	})
	if seen.MayHaveListeners && d.shareListeners(ctx) == nil {
		// If this fails, the controls that are known already still stand.
		var fresh appeared
		if d.runInTime(ctx, scriptCall{out: &fresh, name: "freshControls"}) == nil {
			seen.Controls = fresh.Controls
			seen.More = fresh.More
		}
	}
	return d, seen, nil
}

// runLastCalls makes calls in d. In the main frame, the same round trip gives result its title and survey.
func (a *action) runLastCalls(ctx context.Context, d *document, result *Result, calls ...scriptCall) error {
	if d.frame.parent != nil {
		return d.runInTime(ctx, calls...)
	}
	calls = append(calls, scriptCall{out: &result.Title, name: "pageTitle"})
	survey := d.newSurvey()
	if result.Navigated {
		calls = append(calls, scriptCall{out: &survey, name: "survey"})
	}
	err := d.runAll(ctx, calls...)
	a.hasTitle = err == nil
	if err == nil && result.Navigated {
		result.Survey = &survey
	}
	return err
}

// targetsIn returns the refs of d that were acted on, and their nodes.
func (a *action) targetsIn(d *document) (refs []*ref, nodes []int) {
	for _, e := range a.touched {
		if e.doc == d {
			refs = append(refs, e.ref)
			nodes = append(nodes, e.node)
		}
	}
	return refs, nodes
}
