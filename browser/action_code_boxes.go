package browser

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// boxRow is a row of inputs that take one character each, as for a one-time code.
type boxRow struct {
	// Node holds the boxes, which a page may redraw after each character.
	Node int
	// Index is the place of the field among them.
	Index  int
	Values []string
	// Limited says that the boxes declare their length. Others only look like such boxes.
	Limited bool
	// Whole says that the row itself was the target, and not one of its boxes.
	Whole bool
}

// boxEntry is a text on its way into a row of boxes.
type boxEntry struct {
	row element
	// start is the box that gets the first of chars.
	start int
	chars []string
	// accepted says that the boxes were seen to hold all characters but the last.
	accepted bool
	// gone says that the page has removed or emptied the boxes after the last character.
	gone bool
}

// planBoxes decides whether the text is spread over a row of boxes. It returns nil if the field alone gets it.
func (entry *textEntry) planBoxes() (*boxEntry, error) {
	row := entry.Boxes
	if row == nil || (Length(entry.text) <= 1 && !row.Whole) {
		return nil, nil
	}
	plan := &boxEntry{row: entry.sibling(row.Node), start: row.Index, chars: strings.Split(entry.text, "")}
	if len(plan.chars) > len(row.Values) {
		plan.chars = slices.DeleteFunc(plan.chars, isSeparator)
	}
	switch {
	case entry.append:
		plan.start = Length(strings.Join(row.Values, ""))
	case len(plan.chars) == len(row.Values):
		plan.start = 0
	}
	room := len(row.Values) - plan.start
	switch {
	case !row.Limited && !row.Whole && len(plan.chars) != room:
		return nil, nil
	case len(plan.chars) > room:
		return nil, fault.Invalidf("%s is one of %d boxes that take a character each, and the text does not fit. "+
			"Give at most %d characters", entry.Mention, len(row.Values), max(room, 0))
	}
	return plan, nil
}

// isSeparator says whether a character only groups a code, as in 123-456.
func isSeparator(char string) bool {
	return char == "-" || strings.TrimFunc(char, unicode.IsSpace) == ""
}

// enterInBoxes types each character into its own box, whether or not the page moves the focus on by itself.
func (a *action) enterInBoxes(ctx context.Context, entry *textEntry) error {
	plan := entry.boxes
	old := slices.Clone(entry.Boxes.Values)
	if err := a.click(ctx, entry.element, buttonPress{}, moreInput); err != nil {
		return err
	}
	return a.whileStaying(ctx, func(ctx context.Context) error {
		// A page that checks a full row at once must never see a mix of the old code and the new.
		for i := len(old) - 1; i >= plan.start; i-- {
			if old[i] == "" {
				continue
			}
			if err := a.emptyBox(ctx, entry, i); err != nil {
				return err
			}
		}
		for i := range plan.chars {
			if err := a.fillBox(ctx, entry, i); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *action) emptyBox(ctx context.Context, entry *textEntry, index int) error {
	if err := entry.focusBox(ctx, index); err != nil || entry.Value == "" {
		return err
	}
	return a.page.pressKeys(ctx, "Backspace")
}

// fillBox types the character with that index.
func (a *action) fillBox(ctx context.Context, entry *textEntry, index int) error {
	plan := entry.boxes
	if err := entry.focusBox(ctx, plan.start+index); err != nil {
		return err
	}
	if index == len(plan.chars)-1 {
		plan.accepted = index > 0 && entry.Boxes != nil && plan.isHeldBy(entry.Boxes.Values, index)
		a.sending(!entry.submit)
	}
	return a.page.typeKeys(ctx, plan.chars[index])
}

// focusBox makes a box the entry's field, with the focus and with its text selected.
func (entry *textEntry) focusBox(ctx context.Context, index int) error {
	err := entry.boxes.row.run(ctx, &entry.field, "focusBox", index, entry.secret)
	entry.bind()
	return err
}

// isHeldBy says whether the boxes hold the first count characters, each in its place, and nothing after them.
func (plan *boxEntry) isHeldBy(values []string, count int) bool {
	wanted := make([]string, max(len(values), plan.start+count))
	copy(wanted[plan.start:], plan.chars[:count])
	return len(values) == len(wanted) && slices.EqualFunc(values[plan.start:], wanted[plan.start:], strings.EqualFold)
}

// wereTaken says whether a read-back that gave err found that the page has moved on from the boxes.
func (plan *boxEntry) wereTaken(err error) bool {
	return plan.gone || isInterruption(err) || fault.HasCode(err, fault.StaleRef)
}

// readBackBoxes is readBack for a row of boxes.
func (entry *textEntry) readBackBoxes(ctx context.Context) (*string, error) {
	plan := entry.boxes
	var values []string
	if err := plan.row.run(ctx, &values, "boxValues"); err != nil {
		return nil, err
	}
	now := entry.field
	now.Mention = "the row of boxes with " + entry.Mention
	now.Value = strings.Join(values, "")
	switch {
	case plan.isHeldBy(values, len(plan.chars)):
		return now.reportedValue(), nil
	case len(values) == 0, plan.accepted && now.Value == "":
		plan.gone = true
		return nil, errUnreadable
	case now.Value != "" && strings.Trim(now.Value, "•●*") == "":
		return nil, errUnreadable
	}
	return now.reportedValue(), textMismatch(now, strings.Join(plan.chars, ""))
}
