package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/quoting"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
)

// firstFrameControls bounds the first request to a child frame.
const firstFrameControls = 251

// amount is a number of controls and of characters of text. It is reached when either is.
type amount struct{ controls, chars int }

// wholePage is the most that a reading takes in at once.
var wholePage = amount{controls: 20_000, chars: 2_000_000}

// amountOf is a little more than one answer holds, which shows whether more follows.
func amountOf(o SnapshotOptions) amount {
	return amount{controls: o.MaxElements + 1, chars: o.MaxChars}
}

func (a amount) isLeft() bool { return a.controls > 0 && a.chars > 0 }

func (a amount) less(entries []entry) amount {
	for _, e := range entries {
		if !e.IsText {
			a.controls--
		} else if !e.doubled {
			a.chars -= Length(e.Text)
		}
	}
	return a
}

// walkOptions says how the page script begins its walks of a document.
type walkOptions struct {
	Text      bool `json:"text"`
	KeepsRefs bool `json:"keepsRefs"`
	// Controls and Chars say how much of the root document to read at once.
	Controls         int  `json:"controls"`
	Chars            int  `json:"chars"`
	MayLeadWithFront bool `json:"mayLeadWithFront"`
}

// openRoot opens the root document, and mostly reads its start in the same round trip.
func (l *listing) openRoot(ctx context.Context, scope []selector.Step, o SnapshotOptions) error {
	first := amountOf(o)
	if o.Diff {
		first = wholePage
	}
	options := walkOptions{Controls: first.controls, Chars: first.chars}
	options.MayLeadWithFront = o.Text && o.Scope == "" && !o.Diff
	return l.open(ctx, l.root, scope, options)
}

// open makes the page script begin its walks of d, unless it has for this listing.
func (l *listing) open(ctx context.Context, d *document, scope []selector.Step, options walkOptions) error {
	if _, isOpen := l.opened[d]; isOpen {
		return nil
	}
	if err := d.prepareListing(ctx); err != nil {
		return err
	}
	options.Text = l.request.withText
	options.KeepsRefs = l.keepsRefs
	var opened struct {
		openedDocument
		Start *walk
	}
	if err := d.run(ctx, &opened, "startListing", scope, options); err != nil {
		return err
	}
	l.opened[d] = opened.openedDocument
	if opened.Start != nil {
		opened.Start.doc = d
		l.page.walks = []*walk{opened.Start}
	}
	return nil
}

func (r *reading) isWhole() bool { return len(r.walks) == 0 }

// extend walks on until the reading has grown by the amount, or has ended.
func (l *listing) extend(ctx context.Context, r *reading, wanted amount) error {
	for !r.isWhole() {
		w := r.walks[len(r.walks)-1]
		l.noteVirtualLists(w)
		had := len(r.entries)
		var err error
		switch {
		case len(w.Items) == 0 && !w.More:
			r.walks = r.walks[:len(r.walks)-1]
		case !wanted.isLeft():
			return nil
		case len(w.Items) > 0:
			err = l.takeItem(ctx, r, w, wanted)
		default:
			err = l.fetchItems(ctx, r, w, wanted)
		}
		if err != nil {
			return err
		}
		wanted = wanted.less(r.entries[had:])
	}
	return nil
}

// takeItem lists a walk's next item or, if that is a frame, enters it.
func (l *listing) takeItem(ctx context.Context, r *reading, w *walk, wanted amount) error {
	next := w.Items[0]
	w.Items = w.Items[1:]
	if w.place == placeBehind || w.place == placeTop && next.Place != placeBehind {
		next.Place = w.place
	}
	switch {
	case next.IsText:
		for i, line := range quoting.Split(l.mask(next.Text), l.lineLength) {
			next.Text = line
			r.add(entry{doc: w.doc, control: next.control, detail: next.detail, piece: i})
		}
	case next.Frame == "":
		r.add(entry{doc: w.doc, control: next.control, detail: next.detail})
	default:
		return l.enterFrame(ctx, r, w.doc, next, wanted)
	}
	return nil
}

// add appends an entry, and marks a passage that is just the name of the control before or after it.
func (r *reading) add(e entry) {
	if len(r.entries) > 0 {
		last := &r.entries[len(r.entries)-1]
		last.doubled = last.doubled || repeats(e, *last)
		e.doubled = repeats(*last, e)
	}
	r.entries = append(r.entries, e)
}

func repeats(control, passage entry) bool {
	if control.IsText || !passage.IsText || passage.Level > 0 || control.doc != passage.doc {
		return false
	}
	return passage.Text == control.control.Name
}

// enterFrame starts a walk of a child frame, which goes before the walks that are under way.
func (l *listing) enterFrame(ctx context.Context, r *reading, parent *document, owner item, wanted amount) error {
	var silent []string
	err := parent.inChild(ctx, owner.Frame, &silent, func(ctx context.Context, child *document) error {
		if slices.Contains(l.silent, locked(child.page.b, child.frame.publicIDLocked)) {
			return nil
		}
		if err := l.open(ctx, child, nil, walkOptions{}); err != nil {
			return err
		}
		w := &walk{doc: child, place: owner.Place}
		// A frame has little time to show that it answers, so the first request is small.
		count := min(wanted.controls, firstFrameControls)
		if err := child.run(ctx, w, "continueListing", r.name, count, wanted.chars); err != nil {
			return err
		}
		r.walks = append(r.walks, w)
		return nil
	})
	l.silent = append(l.silent, silent...)
	return err
}

// fetchItems asks the page script for more of a walk. A child frame that has navigated has no more.
func (l *listing) fetchItems(ctx context.Context, r *reading, w *walk, wanted amount) error {
	w.Items = nil
	err := w.doc.run(ctx, w, "continueListing", r.name, wanted.controls, wanted.chars)
	if w.doc != l.root && errors.Is(err, errDocumentGone) {
		w.More = false
		l.silent = append(l.silent, locked(w.doc.page.b, w.doc.frame.publicIDLocked))
		return nil
	}
	return err
}

// noteVirtualLists takes over the virtual lists that a walk has passed.
func (l *listing) noteVirtualLists(w *walk) {
	l.virtualLists = withVirtualLists(l.virtualLists, w.Partial, scrollOrGetText)
	w.Partial = nil
}

// isSmall says whether each document met so far is quick to read whole.
func (l *listing) isSmall() bool {
	for _, opened := range l.opened {
		if !opened.Small {
			return false
		}
	}
	return true
}
