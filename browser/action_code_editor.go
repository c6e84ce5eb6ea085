package browser

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/readback"
)

// placeCaretInCode is placeCaret for a code editor, whose page holds only the lines that are in view.
func (a *action) placeCaretInCode(ctx context.Context, entry *textEntry) error {
	// An editor picks its shortcuts by the platform that the browser claims.
	selectAll, goToEnd := "Control+a", "Control+End"
	if entry.AppleKeys {
		selectAll, goToEnd = "Meta+a", "Meta+ArrowDown"
	}
	if !entry.append {
		entry.expected = entry.text
		return a.page.pressKeys(ctx, selectAll, "Backspace")
	}
	if err := a.page.pressKeys(ctx, goToEnd); err != nil {
		return err
	}
	// The text will follow the last lines, which may have come into view only now.
	err := entry.doc.runAll(ctx,
		scriptCall{name: "nextFrame"}, scriptCall{name: "nextFrame"}, entry.call(&entry.field, "inspectField"))
	entry.expected = entry.Value + entry.text
	return err
}

// readBackCode is readBack for a code editor, which may draw its lines late. A part of the text is not reported as
// its value.
func (entry *textEntry) readBackCode(ctx context.Context, now field) (*string, error) {
	verify := eventually(func(ctx context.Context) error {
		var err error
		now, err = now.inspect(ctx)
		if err != nil {
			return err
		}
		return entry.compareCode(now)
	})
	err := verify(ctx)
	isWhole := !now.PartlyShown || (!entry.append && now.Value == entry.text)
	if err != nil || !isWhole {
		return nil, err
	}
	return now.reportedValue(), nil
}

// compareCode is compareText for a code editor.
func (entry *textEntry) compareCode(now field) error {
	before := ""
	if entry.append {
		before = entry.Value
	}
	verdict := readback.Code(readback.View{Text: now.Value, Partial: now.PartlyShown}, before, entry.text)
	switch {
	case verdict == readback.Confirmed:
		return nil
	case verdict == readback.Plausible && now.keptFocus():
		return errUnreadable
	}
	return textMismatch(now, entry.expected)
}
