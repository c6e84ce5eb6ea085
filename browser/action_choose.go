package browser

import (
	"context"
	"runtime"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// SelectOption replaces the selection of a select, combobox or listbox, and returns the values chosen.
// by is value, label or either.
func (p *Page) SelectOption(
	ctx context.Context, t Target, wanted []string, by string,
) (result Result, values []string, err error) {
	result, err = p.actOnField(ctx, t, func(a *action, f field) error {
		var err error
		values, a.verify, err = a.choose(ctx, f, wanted, by)
		return err
	})
	return result, values, err
}

// choose selects options. It returns their values, and a check that the field still holds them.
func (a *action) choose(ctx context.Context, f field, wanted []string, by string) ([]string, check, error) {
	switch {
	case f.Picker != 0:
		return a.chooseInWidget(ctx, f, wanted, by)
	case f.Kind == "select":
		return a.chooseNative(ctx, f, wanted, by)
	case f.hasOptions():
		return a.chooseInWidget(ctx, f, wanted, by)
	}
	return nil, nil, wrongTool(f, "has no options")
}

// chooseNative selects options of a select element.
func (a *action) chooseNative(ctx context.Context, f field, wanted []string, by string) ([]string, check, error) {
	var picked []choice
	err := retry(ctx, readyWait, []string{fault.OptionNotFound}, func() error {
		return f.run(ctx, &picked, "matchOptions", wanted, by)
	})
	if err != nil {
		return nil, nil, err
	}
	if err := a.focusWithoutClick(ctx, &f, false); err != nil {
		return nil, nil, err
	}
	a.sending(lastInput)
	a.noteNamesakes(f, picked)
	if !slices.Equal(indexesOf(f.Selected), indexesOf(picked)) {
		err = a.changeSelection(ctx, f, indexesOf(picked))
	}
	verify := func(ctx context.Context) error { return f.verifySelected(ctx, picked) }
	return valuesOf(picked), verify, err
}

func indexesOf(choices []choice) []int {
	var indexes []int
	for _, c := range choices {
		indexes = append(indexes, c.Index)
	}
	return indexes
}

// noteNamesakes tells the caller of each text that was taken as one option's value, though it is another's label.
func (a *action) noteNamesakes(f field, picked []choice) {
	for _, c := range picked {
		if c.Namesake != nil {
			a.note = joinNotes(a.note, fault.Textf(
				"In %s, %s was taken as the value of the option labelled %s. For the one with that label, give %s.",
				f.Mention, quote(Clip(c.Value, 60)), quote(Clip(c.Label, 60)), quote(Clip(c.Namesake.Value, 60))))
		}
	}
}

// changeSelection moves to the first option with a real key where it can, and leaves the rest to the page script.
func (a *action) changeSelection(ctx context.Context, f field, indexes []int) error {
	var key string
	// On macOS an arrow key opens a native menu, which CDP can't reach.
	if runtime.GOOS != "darwin" {
		if err := f.run(ctx, &key, "stageSelection", indexes[0]); err != nil {
			return err
		}
	}
	if key != "" {
		if err := a.page.pressKeys(ctx, key); err != nil {
			return err
		}
	}
	return a.whileStaying(ctx, func(ctx context.Context) error {
		return f.run(ctx, nil, "assignSelection", indexes)
	})
}

// verifySelected goes by values, since a page may move or relabel its options once one is chosen.
func (f field) verifySelected(ctx context.Context, picked []choice) error {
	now, err := f.inspect(ctx)
	isSame := func(held, wanted choice) bool {
		return held.Value == wanted.Value && !slices.Contains(wanted.Rivals, held.Label)
	}
	if err != nil || slices.EqualFunc(now.Selected, picked, isSame) {
		return err
	}
	return mismatchf("%s has %q selected, labelled %q: the page changed the choice. Take a snapshot to see why",
		f.Mention, valuesOf(now.Selected), labelsOf(now.Selected))
}
