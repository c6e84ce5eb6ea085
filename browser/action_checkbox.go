package browser

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// SetChecked puts a checkbox, radio button or switch in a state, with a click only if it is not in it already.
func (p *Page) SetChecked(ctx context.Context, t Target, checked bool) (Result, error) {
	return p.actOnField(ctx, t, func(a *action, f field) error {
		verify, err := a.setChecked(ctx, f, checked)
		a.verify = verify
		return err
	})
}

func (a *action) setChecked(ctx context.Context, f field, checked bool) (check, error) {
	verify := eventually(func(ctx context.Context) error { return f.verifyChecked(ctx, checked) })
	switch {
	case !f.isCheckable():
		return nil, wrongTool(f, "is no checkbox, radio button or switch")
	case f.hasState(checked):
		return verify, nil
	case f.Kind == "radio" && !checked:
		return nil, fault.Invalidf(
			"%s is a radio button, which can't be unchecked. Check another one of its group", f.Mention)
	}
	if err := a.click(ctx, f.element, buttonPress{}, lastInput); err != nil {
		return verify, err
	}
	return verify, a.clickPastThirdState(ctx, f, checked)
}

// clickPastThirdState clicks a box with three states again, if the first click led to the one that is not wanted.
func (a *action) clickPastThirdState(ctx context.Context, before field, wanted bool) error {
	var now field
	err := a.whileStaying(ctx, func(ctx context.Context) error {
		return poll(ctx, effectWait, func() (bool, error) {
			var err error
			now, err = before.inspect(ctx)
			return !before.Mixed || !now.Mixed, err
		})
	})
	if fault.HasCode(err, fault.StaleRef) {
		// The box has left the page, which the result reports as unverified.
		return nil
	}
	if err != nil || now.Mixed == before.Mixed || now.hasState(wanted) {
		return err
	}
	a.sending(moreInput)
	return a.click(ctx, now.element, buttonPress{}, lastInput)
}

// hasState says whether the box is checked or unchecked as asked. A mixed box is neither.
func (f field) hasState(checked bool) bool {
	return !f.Mixed && f.Checked == checked
}

func (f field) verifyChecked(ctx context.Context, wanted bool) error {
	now, err := f.inspect(ctx)
	if err != nil || now.hasState(wanted) {
		return err
	}
	state := "unchecked"
	switch {
	case now.Mixed:
		state = "mixed"
	case now.Checked:
		state = "checked"
	}
	return mismatchf("%s is %s after the click: the page refused or undid the change. Take a snapshot to see why",
		f.Mention, state)
}
