package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// controlSearch gathers controls from a document and from each visible frame under it.
type controlSearch struct {
	// ask returns one document's controls, and its frames in their places among them.
	ask     func(context.Context, *document) ([]control, error)
	entries []entry
	// silent holds the ids of the frames that gave no answer.
	silent []string
}

func (s *controlSearch) enter(ctx context.Context, d *document) error {
	controls, err := s.controlsOf(ctx, d)
	if err != nil {
		return err
	}
	return s.add(ctx, d, controls)
}

func (s *controlSearch) controlsOf(ctx context.Context, d *document) ([]control, error) {
	if err := d.prepareListing(ctx); err != nil {
		return nil, err
	}
	return s.ask(ctx, d)
}

// add takes a document's controls, with those of each frame in its place.
func (s *controlSearch) add(ctx context.Context, d *document, controls []control) error {
	for _, c := range controls {
		if c.Frame == "" {
			s.entries = append(s.entries, entry{doc: d, control: c})
			continue
		}
		if err := s.enterFrame(ctx, d, c.Frame); err != nil {
			return err
		}
	}
	return nil
}

func (s *controlSearch) enterFrame(ctx context.Context, parent *document, cdpID string) error {
	var child *document
	var controls []control
	err := parent.inChild(ctx, cdpID, &s.silent, func(ctx context.Context, d *document) (err error) {
		child = d
		controls, err = s.controlsOf(ctx, d)
		return err
	})
	if err != nil {
		return err
	}
	return s.add(ctx, child, controls)
}

// FindElements lists the controls, anywhere on the page, whose name or row has the text. Earlier refs stay valid.
func (p *Page) FindElements(ctx context.Context, text, role string, limit, maxChars int) (string, error) {
	var total int
	var virtualLists []string
	ask := func(ctx context.Context, d *document) ([]control, error) {
		var found struct {
			Controls []control
			Total    int
			Partial  []partialView
		}
		err := d.run(ctx, &found, "searchControls", text, strings.ToLower(role), limit)
		total += found.Total
		virtualLists = withVirtualLists(virtualLists, found.Partial, scrollOrGetText)
		return found.Controls, err
	}
	var search controlSearch
	err := p.read(ctx, "", func(main *document) error {
		// A navigation makes the read start over.
		total = 0
		virtualLists = nil
		search = controlSearch{ask: ask}
		return search.enter(ctx, main)
	})
	if err != nil {
		return "", err
	}

	notes := slices.Concat(virtualLists, silentNote(search.silent))
	lines := fitLines(firstFew(search.entries, limit), maxChars-Length(strings.Join(notes, "\n")))
	switch {
	case total == 0:
		advice := fmt.Sprintf("(No visible control has that text. Try a shorter text, or %s.)", fault.Tool("get_text"))
		notes = append(notes, advice)
	case len(lines) < total:
		footer := fmt.Sprintf("[truncated: %d of %d matches. Give a longer text or a role]", len(lines), total)
		notes = append(notes, footer)
	}
	return strings.Join(append(lines, notes...), "\n"), nil
}
