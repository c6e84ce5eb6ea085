package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// Text is something to type. A text with secrets in it is filled in only once the field's frame is known.
type Text struct {
	Value string
	// Reveal, if set, returns the real text for a frame at that address, or refuses. It is never read back aloud.
	Reveal func(frameURL string) (string, error)
	// Delay, if set, returns how long to wait before Reveal, so that a one-time code is not about to expire.
	Delay func() time.Duration
}

// revealIn returns the real text for a field of d.
func (t Text) revealIn(ctx context.Context, d *document) (string, error) {
	if t.Reveal == nil {
		return t.Value, nil
	}
	if t.Delay != nil {
		if err := pause(ctx, t.Delay()); err != nil {
			return "", err
		}
	}
	frameURL := locked(d.page.b, func() string { return d.frame.url })
	return t.Reveal(frameURL)
}

// TypeOptions vary TypeText.
type TypeOptions struct {
	// Append keeps what the field holds.
	Append bool
	// Submit presses Enter once the field is seen to hold the text.
	Submit bool
}

// Typed is what became of typed text.
type Typed struct {
	// Value is what the field holds, left out for a password or a secret.
	Value     *string `json:"value,omitempty"`
	Submitted bool    `json:"submitted"`
}

// TypeText enters text into a field and reads it back.
func (p *Page) TypeText(
	ctx context.Context, t Target, text Text, o TypeOptions,
) (result Result, typed Typed, err error) {
	result, err = p.actOnField(ctx, t, func(a *action, f field) error {
		revealed, err := text.revealIn(ctx, f.doc)
		if err != nil {
			return err
		}
		entry := &textEntry{field: f, text: revealed, append: o.Append, submit: o.Submit, secret: text.Reveal != nil}
		return a.typeText(ctx, entry, &typed)
	})
	return result, typed, err
}

// typeText enters the text and notes in typed what became of it. A text that is to be submitted is read back before
// Enter is pressed, and any other once the page has settled.
func (a *action) typeText(ctx context.Context, entry *textEntry, typed *Typed) error {
	verify := func(ctx context.Context) error {
		held, err := entry.readBack(ctx)
		typed.Value = held
		return err
	}
	// A line break at the end of a field's only line is Enter too.
	_, endsInBreak := cutFinalBreak(entry.text)
	if entry.submit || (entry.Kind == "text" && endsInBreak) {
		if err := entry.checkSubmit(ctx); err != nil {
			return err
		}
	}
	err := a.enter(ctx, entry)
	if !entry.submit {
		a.verify = verify
	}
	if err != nil {
		return err
	}
	if !entry.submit {
		a.sending(lastInput)
		return nil
	}

	a.sending(moreInput)
	err = a.whileStaying(ctx, verify)
	a.unverified = err != nil
	if entry.boxes != nil && entry.boxes.wereTaken(err) {
		// The page has sent the code by itself, and Enter would go to whatever came next.
		a.sending(lastInput)
		return nil
	}
	if err != nil && !errors.Is(err, errUnreadable) {
		return err
	}
	if err := a.prepareSubmit(ctx, entry); err != nil {
		return err
	}
	a.sending(lastInput)
	typed.Submitted = true
	return a.page.pressKeys(ctx, "Enter")
}

// prepareSubmit makes sure that Enter is allowed, and that it will go to the field.
func (a *action) prepareSubmit(ctx context.Context, entry *textEntry) error {
	if a.page.in.config.NoSubmit {
		a.page.b.update(func() { a.stoppedSubmission = true })
		return fault.Errorf(fault.ModeRefused,
			"the text was entered, but --mode does not allow submitting it. Leave that to the user")
	}
	// The last character may have sent the focus on, to something that Enter would press.
	err := a.whileStaying(ctx, func(ctx context.Context) error { return entry.takeFocus(ctx, entry.secret) })
	if fault.HasCode(err, fault.NotFocused) {
		return fault.Errorf(fault.NotFocused,
			"the text was entered, but %s then lost the keyboard focus, so Enter was not pressed. See changes",
			entry.Mention)
	}
	if err != nil {
		return err
	}
	return a.whileStaying(ctx, entry.checkSubmit)
}
