package browser

import (
	"context"
)

// otherChip is the last of a widget's chips that was not asked for.
type otherChip struct {
	// Count is the number of all chips.
	Count int
	// Label is empty if all chips were asked for.
	Label string
	// Button is the node that removes the chip, or 0.
	Button int
	// Fixed says that other chips have such a button, and this one has none.
	Fixed bool
}

func (f field) lastOtherChip(ctx context.Context, keep []string) (otherChip, error) {
	var chip otherChip
	err := f.run(ctx, &chip, "lastOtherChip", keep)
	return chip, err
}

func (f field) keepsOption(label string) error {
	return mismatchf("%s keeps %s, which was not asked for. If the page lets it be removed, a snapshot shows how",
		f.Mention, quote(label))
}

// removeOtherChips takes out each chip whose value or label is not in keep. Where chips have no buttons it uses
// Backspace, which takes the last chip first, and then reports that some of those to keep may be gone too.
func (a *action) removeOtherChips(ctx context.Context, f field, keep []string) (usedBackspace bool, err error) {
	chip, err := f.lastOtherChip(ctx, keep)
	for err == nil && chip.Label != "" {
		usedBackspace = usedBackspace || chip.Button == 0
		if err := a.removeChip(ctx, f, chip); err != nil {
			return false, err
		}
		chip, err = f.awaitFewerChips(ctx, keep, chip)
	}
	return usedBackspace, err
}

func (a *action) removeChip(ctx context.Context, f field, chip otherChip) error {
	if chip.Button != 0 {
		// A chip's button says "Remove", and only edits the field.
		return a.click(WithPressCheck(ctx, nil), f.sibling(chip.Button), buttonPress{}, moreInput)
	}
	if err := a.openList(ctx, f); err != nil {
		return err
	}
	// Some widgets take keys only once their list has opened.
	list, err := f.awaitList(ctx, effectWait, func(list listState) bool { return list.Expanded })
	if err != nil {
		return err
	}
	if chip.Fixed || list.Filter == 0 {
		return f.keepsOption(chip.Label)
	}
	if err := a.typeFilter(ctx, f.sibling(list.Filter), ""); err != nil {
		return err
	}
	return a.page.pressKeys(ctx, "Backspace")
}

func (f field) awaitFewerChips(ctx context.Context, keep []string, before otherChip) (otherChip, error) {
	var chip otherChip
	verify := eventually(func(ctx context.Context) error {
		var err error
		chip, err = f.lastOtherChip(ctx, keep)
		if err != nil || chip.Count < before.Count {
			return err
		}
		return f.keepsOption(before.Label)
	})
	err := verify(ctx)
	return chip, err
}
