package browser

import "context"

// Insert puts text in at the caret, as an input method or a phone's keyboard does.
func (c *Control) Insert(ctx context.Context, p *Page, text string) error {
	c.turnTo(p)
	return p.insert(ctx, text)
}

// Paste offers text to the page in a paste event, and inserts it unless the page takes it. A real paste would leave
// the text, which may be a password, on the browser's clipboard.
func (c *Control) Paste(ctx context.Context, p *Page, text string) error {
	c.turnTo(p)
	c.awaitInput(ctx)
	taken, err := p.mainDocument().offerPasteAtFocus(ctx, text)
	if isInterruption(err) {
		// The page has answered the paste with a dialog or a navigation.
		return nil
	}
	if taken || err != nil {
		return err
	}
	return p.insert(ctx, text)
}

// offerPasteAtFocus follows the focus from d down through the frames, and says whether the page took the text.
func (d *document) offerPasteAtFocus(ctx context.Context, text string) (bool, error) {
	if err := d.adoptFrames(ctx); err != nil {
		return false, err
	}
	var answer struct {
		Taken bool
		Frame string
	}
	if err := d.run(ctx, &answer, "offerPasteAtFocus", text); err != nil {
		return false, err
	}
	p := d.page
	// Our script stays out of a challenge's frame.
	child := locked(p.b, func() *frame {
		if f := p.in.frames[answer.Frame]; f != nil && !f.isChallengeLocked() {
			return f
		}
		return nil
	})
	if child == nil {
		return answer.Taken, nil
	}
	return child.document().offerPasteAtFocus(ctx, text)
}
