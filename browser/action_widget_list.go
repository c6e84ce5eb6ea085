package browser

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// unfilteredWait is how long an option gets to show in an open list before its text is typed as a filter.
	unfilteredWait = 150 * time.Millisecond
	// closeWait is how long a picker gets to close on Escape before it is clicked instead.
	closeWait = 500 * time.Millisecond
)

// listState is what a widget shows of its list. Multiple may be known only once options have been on show.
type listState struct {
	Expanded, Multiple bool
	// Shown counts the options in view.
	Shown int
	// Opener is the node to click for the list, and Filter the text input that narrows it, or 0.
	Opener, Filter int
}

func (f field) listState(ctx context.Context) (listState, error) {
	var list listState
	err := f.run(ctx, &list, "listState")
	return list, err
}

// awaitList returns the list's state once it passes a test, or as it is when limit is up.
func (f field) awaitList(ctx context.Context, limit time.Duration, test func(listState) bool) (listState, error) {
	var list listState
	err := poll(ctx, limit, func() (bool, error) {
		var err error
		list, err = f.listState(ctx)
		return test(list), err
	})
	return list, err
}

// findChoice opens the widget and finds an option. It types into the widget if the option is not among those shown.
func (a *action) findChoice(ctx context.Context, f field, text, by string) (choice, error) {
	if f.Picker != 0 {
		// A picker need not be opened for an option that it shows as a chip.
		held, err := f.awaitChoice(ctx, text, by, 0)
		if err == nil && held.Selected && held.Multiple {
			return held, nil
		}
	}
	// Some widgets empty their input as they open.
	before, err := f.inspect(ctx)
	if err != nil {
		return choice{}, err
	}
	if err := a.openList(ctx, f); err != nil {
		return choice{}, err
	}
	found, notShown := f.awaitChoice(ctx, text, by, unfilteredWait)
	if !fault.HasCode(notShown, fault.OptionNotFound) {
		return found, notShown
	}
	unfiltered, err := f.listState(ctx)
	if err != nil {
		return choice{}, err
	}
	if unfiltered.Filter == 0 {
		return f.awaitChoice(ctx, text, by, readyWait)
	}

	filter := f.sibling(unfiltered.Filter)
	found, err = a.filterForChoice(ctx, f, filter, text, by)
	if !fault.HasCode(err, fault.OptionNotFound) {
		return found, err
	}
	filtered, listErr := f.listState(ctx)
	if listErr == nil && filtered.Shown == 0 && unfiltered.Shown > 0 {
		err = fault.From(notShown, "").Extend(". With that text typed in, it shows none")
	}
	original := ""
	if filter.node == before.node && f.Picker == 0 {
		original = before.Value
	}
	if undoErr := a.typeFilter(ctx, filter, original); undoErr != nil {
		return choice{}, undoErr
	}
	return choice{}, err
}

// filterForChoice types an option's label, and waits for the option.
func (a *action) filterForChoice(ctx context.Context, f field, filter element, text, by string) (choice, error) {
	labels, err := f.knownLabels(ctx, []string{text}, by)
	if err != nil {
		return choice{}, err
	}
	label := text
	if labels[0] != "" {
		label = labels[0]
	}
	if err := a.typeFilter(ctx, filter, label); err != nil {
		return choice{}, err
	}
	found, err := f.awaitChoice(ctx, text, by, requestTimeout)
	found.typed = true
	return found, err
}

// knownLabels returns the label that a picker's hidden select has for each option, or "".
func (f field) knownLabels(ctx context.Context, wanted []string, by string) ([]string, error) {
	var labels []string
	err := f.run(ctx, &labels, "knownLabels", wanted, by)
	return labels, err
}

func (f field) awaitChoice(ctx context.Context, text, by string, limit time.Duration) (choice, error) {
	var found choice
	err := retry(ctx, limit, []string{fault.OptionNotFound}, func() error {
		return f.run(ctx, &found, "findChoice", text, by)
	})
	return found, err
}

// typeFilter types over an input's text. Emptying it first would make many widgets drop their choice.
func (a *action) typeFilter(ctx context.Context, input element, text string) error {
	entry := &textEntry{field: field{element: input}, text: text}
	if err := entry.takeFocus(ctx, false); err != nil {
		return err
	}
	a.sending(moreInput)
	if text == "" {
		return a.placeCaret(ctx, entry)
	}
	if entry.Value != "" {
		if err := a.page.pressKeys(ctx, "ControlOrMeta+a"); err != nil {
			return err
		}
	}
	return a.page.typeKeys(ctx, text)
}

// openList clicks a widget whose list is closed.
func (a *action) openList(ctx context.Context, f field) error {
	if f.Kind == "list" {
		return nil
	}
	list, err := f.listState(ctx)
	if err != nil || list.Expanded {
		return err
	}
	return a.click(ctx, f.part(list.Opener), buttonPress{}, moreInput)
}

// part returns an element of the widget. The field itself keeps its ref.
func (f field) part(node int) element {
	if node == f.node {
		return f.element
	}
	return f.sibling(node)
}

// reopenList shows the options of a multiple selection, if the last click has closed them.
func (a *action) reopenList(ctx context.Context, f field) error {
	list, err := f.listState(ctx)
	if err != nil || list.Shown > 0 || list.Expanded {
		return err
	}
	if err := a.openList(ctx, f); err != nil {
		return err
	}
	_, err = f.awaitList(ctx, effectWait, func(list listState) bool { return list.Shown > 0 })
	return err
}

// closeList leaves no list open over the page, and some pickers save their choice only as they close.
// closesItself says that the widget is expected to do that unless it takes several options.
func (a *action) closeList(ctx context.Context, f field, closesItself bool) error {
	if f.Kind == "list" || a.outcome == NotStarted {
		return nil
	}
	list, err := f.listState(ctx)
	staysOpen := err == nil && list.Expanded && (list.Multiple || !closesItself)
	if !staysOpen {
		return nil
	}
	if f.Picker == 0 {
		return a.page.pressKeys(ctx, "Escape")
	}
	return a.closePicker(ctx, f)
}

func (a *action) closePicker(ctx context.Context, f field) error {
	if err := f.run(ctx, nil, "prepareToClose"); err != nil {
		return err
	}
	if err := a.page.pressKeys(ctx, "Escape"); err != nil {
		return err
	}
	list, err := f.awaitList(ctx, closeWait, func(list listState) bool { return !list.Expanded })
	if err != nil || !list.Expanded {
		return err
	}
	// This picker has no key to close it.
	return a.click(ctx, f.part(list.Opener), buttonPress{}, a.outcome == Completed)
}
