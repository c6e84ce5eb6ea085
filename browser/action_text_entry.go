package browser

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/readback"
)

// Past these lengths, text is inserted in one piece, as a paste would be, and only its last character is typed.
const (
	maxKeyedHuman = 300
	maxKeyedFast  = 1000
)

func (c *Config) maxKeyed() int {
	if c.Fast {
		return maxKeyedFast
	}
	return maxKeyedHuman
}

// plainProse is what an editor can be trusted not to complete, indent or reformat as it is typed.
var plainProse = regexp.MustCompile(`^[\pL\pN .,!?]*$`)

// textEntry is one text on its way into one field.
type textEntry struct {
	field
	// checked is what Enter would work, as of the latest check.
	checked                Press
	text                   string
	append, submit, secret bool
	// bulk takes the focus with no click, and inserts all but the last character in one piece.
	bulk bool
	// expected is what the field should hold afterwards.
	expected string
	// inForm says that the text is for fill_form, which never presses Enter.
	inForm bool
	// boxes is set if the text is spread over a row of boxes.
	boxes *boxEntry
}

// enter puts the text into the field. It presses no Enter, but sets entry.submit if the text asks for one.
func (a *action) enter(ctx context.Context, entry *textEntry) error {
	entry.text = strings.ReplaceAll(entry.text, "\r\n", "\n")
	if entry.ReadOnly {
		if err := a.makeWritable(ctx, &entry.field); err != nil {
			return err
		}
	}
	switch entry.Kind {
	case "date", "range", "color":
		return a.enterValue(ctx, entry)
	case "text":
		if err := entry.cutToOneLine(); err != nil {
			return err
		}
	case "terminal":
		return a.enterInTerminal(ctx, entry)
	case "textarea", "editor":
	default:
		return wrongTool(entry.field, "takes no text")
	}
	if archive := a.page.in.config.Archive; archive != nil && entry.Concealed && !entry.secret {
		archive.Typing(entry.text)
	}
	boxes, err := entry.planBoxes()
	if err != nil {
		return err
	}
	if boxes != nil {
		entry.boxes = boxes
		return a.enterInBoxes(ctx, entry)
	}
	if err := a.focus(ctx, entry); err != nil {
		return err
	}
	if err := a.placeCaret(ctx, entry); err != nil {
		return err
	}
	return a.whileStaying(ctx, func(ctx context.Context) error { return a.write(ctx, entry) })
}

// cutFinalBreak returns text without a line break at its end, and whether it had one. Other breaks become "\n".
func cutFinalBreak(text string) (string, bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.CutSuffix(strings.ReplaceAll(text, "\r", "\n"), "\n")
}

// cutToOneLine takes a final line break as the Enter key, which it is in a one-line field, and refuses any other.
func (entry *textEntry) cutToOneLine() error {
	line, endsInBreak := cutFinalBreak(entry.text)
	entry.text = line
	if endsInBreak {
		entry.submit = true
	}
	if strings.Contains(line, "\n") {
		return fault.Invalidf("%s holds one line, and the text has several. Remove the line breaks", entry.Mention)
	}
	return nil
}

// focus clicks the field, as a person would, and makes sure that keys will go to it.
func (a *action) focus(ctx context.Context, entry *textEntry) error {
	switch {
	case entry.Focused:
		a.sending(moreInput)
		return nil
	case entry.bulk && entry.isPlainText():
		return a.focusWithoutClick(ctx, &entry.field, entry.secret)
	}
	err := a.click(ctx, entry.element, buttonPress{}, moreInput, entry.call(&entry.field, "takeFocus", entry.secret))
	entry.bind()
	return err
}

// placeCaret empties the field, or goes to its end to append. It notes what the field should hold afterwards.
func (a *action) placeCaret(ctx context.Context, entry *textEntry) error {
	if entry.Code {
		return a.placeCaretInCode(ctx, entry)
	}
	entry.expected = entry.text
	if entry.Value == "" && !entry.BadInput {
		return nil
	}
	if !entry.append {
		return a.page.pressKeys(ctx, "ControlOrMeta+a", "Backspace")
	}
	entry.expected = entry.Value + entry.text
	if runtime.GOOS == "darwin" {
		return a.page.pressKeys(ctx, "Meta+ArrowDown")
	}
	return a.page.pressKeys(ctx, "Control+End")
}

// write sends the text to the focused field: by script, as a paste, in one piece or as keys.
func (a *action) write(ctx context.Context, entry *textEntry) error {
	text := entry.text
	if entry.secret {
		// Keys would go to whichever frame has the focus by then, and a page that echoes each one would show a
		// secret's first characters, which no mask knows.
		a.sending(!entry.submit)
		return entry.run(ctx, nil, "insertSecret", text)
	}
	if entry.Kind == "editor" && text != "" && entry.needsPaste() {
		a.sending(!entry.submit)
		var pasted bool
		err := entry.run(ctx, &pasted, "offerPaste", text)
		if pasted || err != nil {
			return err
		}
	}
	mayBeRewritten := entry.Kind == "editor" && !plainProse.MatchString(text)
	if mayBeRewritten || (!entry.bulk && entry.keysWouldGoUnheard(ctx)) {
		a.sending(!entry.submit)
		return a.page.insert(ctx, text)
	}
	return a.writeWithKeys(ctx, entry)
}

// needsPaste says whether an editor would lose, indent or complete the text if it came in any other way.
func (entry *textEntry) needsPaste() bool {
	return entry.Drawn || strings.Contains(entry.text, "\n") || (entry.Code && !plainProse.MatchString(entry.text))
}

// writeWithKeys always types the last character, so that a page which listens for keys sees the whole text.
func (a *action) writeWithKeys(ctx context.Context, entry *textEntry) error {
	p := a.page
	head, last := cutLastCharacter(entry.text)
	keyed := last
	var err error
	switch {
	case len(entry.text) > p.in.config.maxKeyed(), entry.bulk && strings.Contains(head, "\n"):
		p.markHurried()
		err = p.insert(ctx, head)
	case !entry.bulk:
		keyed = entry.text
	case head != "":
		// Input arrives in order, so the wait for the last character covers this too.
		p.session.Post(proto.InputInsertText{Text: head})
	}
	if err != nil {
		return err
	}
	beforeLast := func() { a.sending(!entry.submit) }
	if keyed == "" {
		beforeLast()
	}
	return p.typeKeysThen(ctx, keyed, beforeLast)
}

// readBack checks that the field holds the text. It returns what the field holds, unless that is concealed.
func (entry *textEntry) readBack(ctx context.Context) (*string, error) {
	if entry.boxes != nil {
		return entry.readBackBoxes(ctx)
	}
	now, err := entry.inspect(ctx)
	switch {
	case err != nil:
		return nil, err
	case now.Kind == "terminal":
		return nil, terminalVerdict(now)
	case now.Code:
		return entry.readBackCode(ctx, now)
	}
	return now.reportedValue(), compareText(now, entry.expected)
}

// reportedValue is the field's value for a result, or nil if it is concealed.
func (f field) reportedValue() *string {
	if f.Concealed {
		return nil
	}
	shown := f.shownValue()
	return &shown
}

// shownValue is as much of the field's value as a result carries.
func (f field) shownValue() string {
	return Clip(f.Value, 300)
}

// compareText says why a field does not hold the expected text, or returns nil if it does.
func compareText(f field, expected string) error {
	switch {
	case f.BadInput:
		return textMismatch(f, expected)
	case f.Value == expected:
		return nil
	case f.keptFocus() && f.Kind == "editor" && readback.SameLines(f.Value, expected),
		f.keptFocus() && f.isPlainText() && f.Type != "password" && readback.Reformatted(f.Value, expected):
		// The field has the text, and only shows it in its own way.
		return nil
	}
	return textMismatch(f, expected)
}

// textMismatch makes the error for a field that does not hold the expected text.
func textMismatch(f field, expected string) error {
	holds := quote(f.shownValue())
	if f.BadInput {
		holds = "text that is no valid " + f.Type
	} else if f.Concealed {
		holds = fmt.Sprintf("%d characters of the %d given", Length(f.Value), Length(expected))
	}
	switch {
	case f.KeysLostTo != "":
		return mismatchf("%s holds %s: %s took the keyboard focus, and the remaining keys were kept from it. "+
			"Deal with that, then type again", f.Mention, holds, f.KeysLostTo)
	case f.KeysSpilledTo != "":
		return mismatchf("%s holds %s: the page moved the focus on, and the remaining keys went to %s. "+
			"Take a snapshot to see what the fields hold", f.Mention, holds, f.KeysSpilledTo)
	}
	failure := mismatchf("%s holds %s, not the text given: the page limits or changes its input. Adjust the text",
		f.Mention, holds)
	if !f.Concealed {
		failure.Details = actionDetails{Value: f.shownValue()}
	}
	return failure
}
