package browser

import (
	"cmp"
	"context"
	"time"
)

// field is a form control as the page script sees it.
type field struct {
	element                                         `json:"-"`
	Node                                            int
	Mention, Kind, Type, Value                      string
	Choices, ReadOnly, Multiple, Concealed, Checked bool
	Expanded, Disabled, Drawn, PartlyShown          bool
	Selected                                        []string
	focused                                         bool
}

// field finds the control that e stands for and reads its state.
func (e element) field(ctx context.Context) (field, error) {
	f := field{element: e}
	err := e.run(ctx, &f, "inspectField")
	return f.bound(), err
}

// bound points f at the control that the page script found, in place of the element that it was asked about.
func (f field) bound() field {
	f.element = element{doc: f.doc, node: f.Node, matches: f.matches}
	return f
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
		calls = append(calls, e.call(&f.focused, "focusIfReady"))
	}
	err = a.engage(ctx, e, calls...)
	return f.bound(), err
}

func wrongTool(f field, problem string) error {
	advice := map[string]string{
		"select": "Use select_option", "combobox": "Use select_option", "list": "Use select_option",
		"checkbox": "Use set_checked", "radio": "Use set_checked", "file": "Use upload_file", "": "Give the field itself; a snapshot lists it",
	}[f.Kind]
	return Errorf("wrong_element", "%s %s. %s", f.Mention, problem, cmp.Or(advice, "Use type_text"))
}

func (p *Page) actOnField(ctx context.Context, t Target, do func(*action, field) error) (Result, error) {
	return p.act(ctx, func(a *action) error {
		f, err := a.targetField(ctx, t, false)
		if err != nil {
			return err
		}
		return do(a, f)
	})
}

// check confirms an effect after the page has had time to answer.
type check = func(context.Context) error

// approach checks that a person could use the field, and focuses it without a click.
func (a *action) approach(ctx context.Context, e element, secret bool) (err error) {
	if c := a.page.in.config; c.Fast && !c.highlights() && e.doc.frame.parent == nil {
		err = retry(ctx, readyWait, notReady, func() error { return e.run(ctx, nil, "focusReachable", secret) })
	} else {
		err = a.reach(ctx, e, needs{Enabled: true, Scroll: true}, func(spot) error { return e.run(ctx, nil, "takeFocus", secret) })
	}
	if err == nil {
		a.sending(false)
	}
	return err
}

// effectWait is how long a widget gets to show the state that a click should give it.
const effectWait = time.Second
