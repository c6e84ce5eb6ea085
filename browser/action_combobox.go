package browser

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// choice is an option of a select, combobox, listbox or menu, as the page script sees it.
type choice struct {
	Node     int    `json:"node"`
	Value    string `json:"value"`
	Label    string `json:"label"`
	Selected bool   `json:"selected"`
	Multiple bool   `json:"multiple"`
	// Plain marks an item of a menu, and Command one that nothing shows to be an option.
	Plain   bool `json:"plain"`
	Command bool `json:"command"`
	// Index is the option's place in a select element.
	Index int `json:"index"`
	// Rivals are the labels of other options that could be mistaken for this one when the field is read back.
	Rivals []string `json:"rivals"`
	// TextBefore is what a widget showed before the option was clicked.
	TextBefore string `json:"textBefore"`
	// Namesake is the option whose label is the text that was taken as this one's value, or nil.
	Namesake *choice `json:"namesake"`
	// typed says that the option's text was typed into the widget to find it.
	typed bool
}

// chooseInWidget works a widget as a person would: it opens it, filters it if need be, and clicks the options.
func (a *action) chooseInWidget(ctx context.Context, f field, wanted []string, by string) ([]string, check, error) {
	if f.Picker != 0 {
		f.node = f.Picker
		f.Kind = "combobox"
	}
	picked, err := a.replaceChoices(ctx, f, wanted, by)
	a.noteNamesakes(f, picked)
	verify := func(ctx context.Context) error { return f.verifyChoices(ctx, picked) }
	if a.outcome == Completed && isInterruption(err) {
		return valuesOf(picked), verify, err
	}
	if err != nil {
		a.outcome = fault.AtMostPartial(a.outcome)
		if closeErr := a.closeList(ctx, f, false); closeErr != nil {
			return nil, nil, closeErr
		}
		return nil, nil, err
	}
	a.sending(lastInput)
	err = a.whileStaying(ctx, func(ctx context.Context) error { return a.closeList(ctx, f, !picked[0].Plain) })
	return valuesOf(picked), verify, err
}

func valuesOf(choices []choice) []string {
	var values []string
	for _, c := range choices {
		values = append(values, c.Value)
	}
	return values
}

func labelsOf(choices []choice) []string {
	var labels []string
	for _, c := range choices {
		labels = append(labels, c.Label)
	}
	return labels
}

// replaceChoices picks each wanted option, and takes all others out of a multiple selection. It removes nothing until
// it knows that the wanted options exist.
func (a *action) replaceChoices(ctx context.Context, f field, wanted []string, by string) ([]choice, error) {
	if len(wanted) == 0 {
		return nil, fault.Invalidf("give at least one option for %s", f.Mention)
	}
	if err := a.makeRoom(ctx, f, wanted, by); err != nil {
		return nil, err
	}
	picked, err := a.pickChoices(ctx, f, wanted, by)
	if err != nil || !picked[len(picked)-1].Multiple {
		return picked, err
	}
	usedBackspace, err := a.removeOtherChips(ctx, f, slices.Concat(labelsOf(picked), valuesOf(picked)))
	if err == nil && usedBackspace {
		picked, err = a.pickChoices(ctx, f, wanted, by)
	}
	if err != nil {
		return nil, err
	}
	return picked, a.deselectOthers(ctx, f, valuesOf(picked))
}

// makeRoom removes the other chips first if a picker is known to have the wanted options, since it may take only so
// many.
func (a *action) makeRoom(ctx context.Context, f field, wanted []string, by string) error {
	if f.Picker == 0 {
		return nil
	}
	labels, err := f.knownLabels(ctx, wanted, by)
	if err != nil || slices.Contains(labels, "") {
		return err
	}
	_, err = a.removeOtherChips(ctx, f, labels)
	return err
}

// pickChoices clicks each wanted option that is not chosen yet.
func (a *action) pickChoices(ctx context.Context, f field, wanted []string, by string) ([]choice, error) {
	var picked []choice
	for i, text := range wanted {
		c, err := a.findChoice(ctx, f, text, by)
		if err != nil {
			return nil, err
		}
		if !c.Multiple && len(wanted) > 1 && (f.Kind == "list" || (f.Picker != 0 && !c.Plain)) {
			return nil, fault.Invalidf("%s takes one value, not %d", f.Mention, len(wanted))
		}
		if c.Command && a.page.in.config.NoSubmit {
			return nil, fault.Errorf(fault.ModeRefused,
				"%s may be a command, and --mode does not allow clicking one. Leave that to the user", quote(c.Label))
		}
		picked = append(picked, c)
		// A second click would take a choice out of a multiple selection.
		if c.Selected && c.Multiple {
			continue
		}
		// A menu may load another page at once, which is then all that it takes.
		last := (!c.Multiple || c.Command) && i == len(wanted)-1
		if err := a.click(ctx, f.sibling(c.Node), buttonPress{}, last); err != nil {
			return picked, err
		}
	}
	return picked, nil
}

// verifyChoices checks that the widget shows each choice, the latest first, and no other chip.
func (f field) verifyChoices(ctx context.Context, picked []choice) error {
	var unreadable error
	for _, c := range slices.Backward(picked) {
		verify := eventually(func(ctx context.Context) error { return f.verifyChoice(ctx, c) })
		err := verify(ctx)
		if errors.Is(err, errUnreadable) {
			unreadable = err
		} else if err != nil {
			return err
		}
	}
	if !picked[0].Multiple {
		return unreadable
	}
	chip, err := f.lastOtherChip(ctx, slices.Concat(labelsOf(picked), valuesOf(picked)))
	switch {
	case err != nil:
		return err
	case chip.Label != "":
		return f.keepsOption(chip.Label)
	}
	return unreadable
}

func (f field) verifyChoice(ctx context.Context, c choice) error {
	var holds *bool
	err := f.run(ctx, &holds, "holdsChoice", c, c.typed)
	switch {
	case err != nil:
		return err
	case holds == nil:
		return errUnreadable
	case *holds:
		return nil
	}
	return mismatchf("%s does not show %s as chosen. Take a snapshot to see its state", f.Mention, quote(c.Label))
}

// otherChoices are the selected options that were not asked for.
type otherChoices struct {
	// Known says that the list need not be opened to tell.
	Known bool
	Nodes []int
}

// deselectOthers looks at the list anew for each option, since a click may close or redraw it.
func (a *action) deselectOthers(ctx context.Context, f field, keep []string) error {
	remaining := math.MaxInt
	for {
		var others otherChoices
		err := f.run(ctx, &others, "otherSelectedChoices", keep)
		if err != nil || (others.Known && len(others.Nodes) == 0) {
			return err
		}
		if err := a.reopenList(ctx, f); err != nil {
			return err
		}
		nodes, err := f.awaitFewerOthers(ctx, keep, remaining)
		if err != nil || len(nodes) == 0 {
			return err
		}
		remaining = len(nodes)
		if err := a.click(ctx, f.sibling(nodes[0]), buttonPress{}, moreInput); err != nil {
			return err
		}
	}
}

// awaitFewerOthers returns the selected options that are not to be kept, once there are fewer of them than before.
func (f field) awaitFewerOthers(ctx context.Context, keep []string, before int) ([]int, error) {
	var others otherChoices
	verify := eventually(func(ctx context.Context) error {
		if err := f.run(ctx, &others, "otherSelectedChoices", keep); err != nil {
			return err
		}
		if len(others.Nodes) < before {
			return nil
		}
		return mismatchf("%s keeps an option that was not asked for. Take a snapshot to see its state", f.Mention)
	})
	err := verify(ctx)
	return others.Nodes, err
}
