package browser

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
)

// Press describes the control that a click or a key is about to work, or the dialog that is about to be accepted.
// The zero value is input that works nothing.
type Press struct {
	// ID is the same only for the same element of the same document, or the same dialog.
	ID string
	// URL is the address of its frame.
	URL string
	// Role is an ARIA role, "field" for any field, "dialog" for a JavaScript dialog, or "" for a plain element.
	Role string
	// Name is the accessible name, and Label the text that is shown.
	Name, Label string
	// Icons holds what the markup calls a control that has no name.
	Icons []string
	// Context is the text of its row or of what stands next to it, and Prompt that of the dialog which holds it.
	Context, Prompt string
	// Action is the address to which it submits a form.
	Action string
	// Navigates marks an ordinary link to another page.
	Navigates bool
}

type pressCheckKey struct{}

// WithPressCheck has actions call check just before each press, and fail with its error instead of pressing. The
// caller of check has the page's turn. A nil check switches an earlier one off.
func WithPressCheck(ctx context.Context, check func(Press) error) context.Context {
	return context.WithValue(ctx, pressCheckKey{}, check)
}

func pressCheck(ctx context.Context) func(Press) error {
	check, _ := ctx.Value(pressCheckKey{}).(func(Press) error)
	return check
}

// pressed is the page script's answer. With Frame, the input goes on to that child frame, at Point.
type pressed struct {
	Press
	Node  int
	Frame string
	Point Point
}

// findPress follows input from d down through the frames. call gives the script call for a point of each.
func (d *document) findPress(ctx context.Context, at Point, call func(*pressed, Point) scriptCall) (Press, error) {
	if err := d.adoptFrames(ctx); err != nil {
		return Press{}, err
	}
	var found pressed
	if err := d.runAll(ctx, call(&found, at)); err != nil {
		return Press{}, err
	}
	b := d.page.b
	if child := locked(b, func() *frame { return d.page.in.frames[found.Frame] }); child != nil {
		if locked(b, child.isChallengeLocked) {
			// Our script stays out of a challenge's frame, and nothing there is hard to undo.
			return Press{}, nil
		}
		return child.document().findPress(ctx, found.Point, call)
	}
	found.ID = fmt.Sprintf("%s %s %d", d.frame.cdpID, d.loaderID, found.Node)
	found.URL = locked(b, func() string { return d.frame.url })
	return found.Press, nil
}

// checkClick checks a click at a point of d's viewport.
func (d *document) checkClick(ctx context.Context, at Point, b buttonPress) error {
	check := pressCheck(ctx)
	if check == nil || b.button == "right" {
		return nil
	}
	found, err := d.findPress(ctx, at, func(out *pressed, at Point) scriptCall {
		return scriptCall{out, "pressedAt", []any{at}}
	})
	if err != nil {
		return err
	}
	return check(found)
}

// checkChord checks a chord that has Enter or Space in it, which work what has the focus.
func (p *Page) checkChord(ctx context.Context, chord []keys.Key) error {
	check := pressCheck(ctx)
	at := slices.IndexFunc(chord, func(key keys.Key) bool { return key.Key == "Enter" || key.Key == " " })
	if check == nil || at < 0 {
		return nil
	}
	modified := slices.ContainsFunc(chord, func(key keys.Key) bool { return key.Modifier&^keys.Shift != 0 })
	found, err := p.mainDocument().findPress(ctx, Point{}, func(out *pressed, _ Point) scriptCall {
		return scriptCall{out, "pressedByKey", []any{chord[at].Key, modified}}
	})
	if err != nil {
		return err
	}
	return check(found)
}

// checkSubmit checks Enter in the entry's field. That happens before the text is typed, so that a refusal leaves the
// page as it was, and again before Enter if typing has brought another button.
func (entry *textEntry) checkSubmit(ctx context.Context) error {
	check := pressCheck(ctx)
	if check == nil {
		return nil
	}
	found, err := entry.doc.findPress(ctx, Point{}, func(out *pressed, _ Point) scriptCall {
		return entry.call(out, "pressedFromField", true)
	})
	if err != nil {
		return err
	}
	if found.ID == entry.checked.ID && found.Name == entry.checked.Name {
		return nil
	}
	entry.checked = found
	return check(found)
}

// checkAccept checks the acceptance of a dialog. Only a confirm and a prompt decide anything on the page.
func (p *Page) checkAccept(ctx context.Context, dialog *Dialog) error {
	check := pressCheck(ctx)
	if check == nil {
		return nil
	}
	if dialog.Type != "confirm" && dialog.Type != "prompt" {
		return check(Press{})
	}
	return check(Press{ID: fmt.Sprintf("%p", dialog), URL: p.URL(), Role: "dialog", Prompt: dialog.Message})
}
