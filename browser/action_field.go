package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// effectWait is how long a widget gets to show the state that a click should give it.
	effectWait = time.Second
	// writableWait is how long a read-only field gets to become writable once it has the focus.
	writableWait = 100 * time.Millisecond
)

// errUnreadable is what a check returns if the page shows neither that the input took effect nor that it did not.
var errUnreadable = errors.New("the field can't be read back")

// field is a form control as the page script sees it.
type field struct {
	element `json:"-"`
	Node    int
	// Mention is how a message names the field.
	Mention                                         string
	Kind, Type, Value                               string
	Choices, ReadOnly, Multiple, Concealed, Checked bool
	Disabled, Drawn, PartlyShown                    bool
	// Selected holds the selected options of a select element.
	Selected []choice
	// BadInput says that the field shows text which is no value, as a lone minus in a number input. Value is then "".
	BadInput bool
	// Mixed says that a checkbox is neither checked nor unchecked.
	Mixed bool
	// Code says that the field is a code editor, and AppleKeys that the page expects the shortcuts of macOS.
	Code, AppleKeys bool
	// Picker is the node of the library's picker or the menu that the field is a part of, or 0.
	Picker int
	// Boxes is the row of one-character inputs that the field is in, or nil.
	Boxes *boxRow
	// Focused says that the field has just been given the focus.
	Focused bool
	// KeysSpilledTo names another field that took the focus amid the keys, and got the rest of them.
	KeysSpilledTo string
	// KeysLostTo names anything else that took the focus amid the keys. The rest of them were kept from it.
	KeysLostTo string
}

func (f field) isCheckable() bool {
	return f.Kind == "checkbox" || f.Kind == "radio"
}

func (f field) hasOptions() bool {
	return f.Kind == "select" || f.Kind == "list" || f.Kind == "combobox" || f.Choices ||
		(f.Picker != 0 && f.Kind == "")
}

func (f field) isPlainText() bool {
	return f.Kind == "text" || f.Kind == "textarea"
}

// keptFocus says whether all keys of the latest text went to the field.
func (f field) keptFocus() bool {
	return f.KeysLostTo == "" && f.KeysSpilledTo == ""
}

// inspect finds the control that e stands for, such as a label's input, and reads its state.
func (e element) inspect(ctx context.Context) (field, error) {
	f := field{element: e}
	err := e.run(ctx, &f, "inspectField")
	f.bind()
	return f, err
}

// bind points f at the control that the page script found, in place of the element that it was asked about.
func (f *field) bind() {
	f.node = f.Node
}

// targetField is target for a field. With focusText, the same round trip focuses a text field that is ready for keys.
func (a *action) targetField(ctx context.Context, t Target, focusText bool) (field, error) {
	e, err := a.page.find(ctx, t, findTimeout)
	if err != nil {
		return field{}, err
	}
	f := field{element: e}
	calls := []scriptCall{e.call(&f, "inspectField")}
	if focusText && e.doc.frame.parent == nil {
		calls = append(calls, e.call(&f, "focusIfReady"))
	} else {
		calls = append(calls, a.aimEarly(e)...)
	}
	err = a.confirmAndWatch(ctx, e, calls...)
	e.point()
	f.bind()
	if err == nil {
		a.page.b.update(a.page.finishAimLocked)
		f.keepAim(ctx)
	}
	return f, err
}

// actOnField is act for an action whose target is a field.
func (p *Page) actOnField(ctx context.Context, t Target, do func(*action, field) error) (Result, error) {
	return p.act(ctx, func(a *action) error {
		f, err := a.targetField(ctx, t, false)
		if err != nil {
			return err
		}
		return do(a, f)
	})
}

// wrongTool makes the error for a field that needs another tool, and names that tool.
func wrongTool(f field, problem string) error {
	advice := fault.Textf("Use %s", fault.Tool("type_text"))
	switch {
	case f.hasOptions() && !f.isPlainText():
		advice = fault.Textf("Use %s", fault.Tool("select_option"))
	case f.isCheckable():
		advice = fault.Textf("Use %s", fault.Tool("set_checked"))
	case f.Kind == "file":
		advice = fault.Textf("Use %s", fault.Tool("upload_file"))
	case f.Kind == "":
		advice = fault.Textf("Give the field itself, which a snapshot lists. To press a button, use %s",
			fault.Tool("click"))
	}
	return fault.Errorf(fault.WrongElement, "%s %s. %s", f.Mention, problem, advice)
}

// mismatchf makes the error for a field that got its input and does not hold the value.
func mismatchf(format string, args ...any) *Error {
	return fault.Errorf(fault.ValueMismatch, format, args...).WithOutcome(Partial)
}

// eventually returns a check that repeats verify while that finds a mismatch, for up to effectWait.
func eventually(verify check) check {
	return func(ctx context.Context) error {
		return retry(ctx, effectWait, []string{fault.ValueMismatch}, func() error { return verify(ctx) })
	}
}

// takeFocus makes sure that keys will go to the field, and reads it again: a page may change or replace it on focus.
func (f *field) takeFocus(ctx context.Context, secret bool) error {
	err := f.run(ctx, f, "takeFocus", secret)
	f.bind()
	return err
}

// aimAndFocus checks in one round trip that a person could use e, focuses it, and reads its state into f.
func (f *field) aimAndFocus(ctx context.Context, e element, secret bool) error {
	return e.confirm(ctx, e.call(nil, "aim", usable), e.call(f, "takeFocus", secret))
}

// skipsPointer says whether a field may be focused with no pointer moving to it first.
func (c *Config) skipsPointer() bool {
	return c.Fast && !c.highlights()
}

// focusWithoutClick waits until a person could use the field, and focuses it.
func (a *action) focusWithoutClick(ctx context.Context, f *field, secret bool) error {
	var err error
	if a.page.in.config.skipsPointer() && f.doc.frame.parent == nil {
		e := a.dropRefAfterInput(f.element)
		err = retry(ctx, readyWait, notReady, func() error { return f.aimAndFocus(ctx, e, secret) })
		f.bind()
		f.keepAim(ctx)
	} else {
		err = a.reach(ctx, f.element, usable, func(spot) error { return f.takeFocus(ctx, secret) })
	}
	if err != nil {
		return err
	}
	a.sending(moreInput)
	return nil
}

// makeWritable gives a read-only field the focus, since some are read-only only until then, to keep autofill away.
func (a *action) makeWritable(ctx context.Context, f *field) error {
	if f.isPlainText() {
		writable, err := f.becomesWritableOnFocus(ctx)
		if writable || err != nil {
			return err
		}
	}
	// The focus may have opened something, such as a date picker, which the result must then show.
	var opened bool
	err := f.doc.run(ctx, &opened, "hasAppeared")
	if err == nil && opened {
		a.sending(moreInput)
	}
	return fault.Errorf(fault.ReadOnly,
		"%s is read-only. Use the control that sets it, or %s if it is a combobox",
		f.Mention, fault.Tool("select_option"))
}

func (f *field) becomesWritableOnFocus(ctx context.Context) (bool, error) {
	if err := f.aimAndFocus(ctx, f.element, false); err != nil {
		// That the field is read-only is of more use to the caller than why it takes no focus.
		return false, nil
	}
	f.bind()
	err := poll(ctx, writableWait, func() (bool, error) {
		now, err := f.inspect(ctx)
		*f = now
		return !now.ReadOnly, err
	})
	return !f.ReadOnly, err
}
