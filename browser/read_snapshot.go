package browser

import (
	"context"
	"fmt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// cursorFormat holds a listing's id and the number of its entries that have been shown.
	cursorFormat = "s%d-%d"
	// maxTextLine is the length past which a passage goes on in another line.
	maxTextLine = 2000
)

var errStaleCursor = fault.Errorf(fault.StaleCursor,
	"the cursor is not from this page's latest snapshot. Call %s without it", fault.Tool("snapshot"))

// SnapshotOptions selects and bounds a snapshot. Cursor continues an earlier one instead.
type SnapshotOptions struct {
	FrameID, Scope, Cursor string
	// MaxElements counts controls alone.
	MaxElements, MaxChars int
	// Text adds the headings and the visible text.
	Text bool
	// Diff lists only what has changed since the last snapshot, and keeps the refs.
	Diff bool
	// Compact leaves out the addresses of links, the values of options, and the states that go without saying.
	Compact bool
	// LikeLast takes Text and Compact from the page's last snapshot, if it has had one.
	LikeLast bool
	// Brief lets the first answer for a huge page of prose end with the viewport, though more would fit.
	Brief bool
	// Mask, if set, hides secrets in the page's text before that is split into lines, which could split a secret.
	Mask interface{ Text(string) string }
}

// Snapshot lists the page's controls, a line each. Unless it continues one or is a diff, it retires the page's refs.
func (p *Page) Snapshot(ctx context.Context, o SnapshotOptions) (string, error) {
	if o.Cursor != "" {
		return p.continueSnapshot(ctx, o)
	}
	if last := p.listing; o.LikeLast && last != nil {
		o.Text = last.request.withText
		o.Compact = last.compact
	}
	scope, err := parseSelector(o.Scope)
	if err != nil {
		return "", err
	}
	var l *listing
	err = p.read(ctx, o.FrameID, func(d *document) error {
		l = newListing(d, o)
		err := l.openRoot(ctx, scope, o)
		if fault.HasCode(err, fault.NotFound) || fault.HasCode(err, fault.InvalidSelector) {
			return err
		}
		// The page script has dropped the earlier walk, so its cursor must not go on if this snapshot fails.
		earlier := p.listing
		if earlier != nil {
			earlier.id = 0
		}
		if err != nil {
			return err
		}
		if o.Diff {
			return l.queueChanges(ctx, earlier, o)
		}
		return l.queuePage(ctx, o)
	})
	if err != nil {
		return "", err
	}
	p.b.update(func() {
		if !o.Diff {
			p.refs.retire()
		}
		p.b.lastListing++
		l.id = p.b.lastListing
		l.generation = p.refs.generation
	})
	p.listing = l
	return l.render(0, o), nil
}

func newListing(root *document, o SnapshotOptions) *listing {
	l := &listing{
		request:    listingRequest{scope: o.Scope, withText: o.Text},
		root:       root,
		page:       reading{name: "page", walks: []*walk{{doc: root, More: true}}},
		front:      reading{name: "front", walks: []*walk{{doc: root, More: true}}},
		opened:     map[*document]openedDocument{},
		queued:     map[entryKey]bool{},
		mask:       func(text string) string { return text },
		lineLength: min(maxTextLine, o.MaxChars*2/5),
		keepsRefs:  o.Diff,
		compact:    o.Compact,
	}
	if o.Mask != nil {
		l.mask = o.Mask.Text
	}
	return l
}

func (p *Page) continueSnapshot(ctx context.Context, o SnapshotOptions) (string, error) {
	var id, from int
	if _, err := fmt.Sscanf(o.Cursor, cursorFormat, &id, &from); err != nil || id == 0 {
		return "", errStaleCursor
	}
	l := p.listing
	generation := locked(p.b, func() int { return p.refs.generation })
	if l == nil || l.id != id || l.generation != generation || from < 0 || from > len(l.queue) {
		return "", errStaleCursor
	}
	l.compact = l.compact || o.Compact
	if err := l.fillQueue(ctx, from, amountOf(o)); err != nil {
		return "", err
	}
	return l.render(from, o), nil
}
