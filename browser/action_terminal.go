package browser

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
)

// enterInTerminal types at a terminal's cursor. Nothing is cleared first, since the program that runs there decides
// what each key means. A line break is the Enter key.
func (a *action) enterInTerminal(ctx context.Context, entry *textEntry) error {
	text, endsInBreak := cutFinalBreak(entry.text)
	lines := strings.Split(text, "\n")
	if len(lines) > 1 && (entry.inForm || a.page.in.config.NoSubmit) {
		return fault.Invalidf("%s is a terminal, where a line break would run a command. Give one line", entry.Mention)
	}
	entry.submit = entry.submit || endsInBreak
	if err := a.focus(ctx, entry); err != nil {
		return err
	}
	return a.whileStaying(ctx, func(ctx context.Context) error {
		for _, line := range lines[:len(lines)-1] {
			if err := a.writeToTerminal(ctx, entry, line); err != nil {
				return err
			}
			if err := a.page.pressKeys(ctx, "Enter"); err != nil {
				return err
			}
		}
		a.sending(!entry.submit)
		return a.writeToTerminal(ctx, entry, lines[len(lines)-1])
	})
}

// writeToTerminal sends one line. It uses keys where it can, since some terminals ignore an input method's text.
func (a *action) writeToTerminal(ctx context.Context, entry *textEntry, line string) error {
	p := a.page
	isLong := len(line) > p.in.config.maxKeyed() || p.hurries(ctx)
	if entry.secret || isLong || strings.ContainsFunc(line, fitsNoKeyEvent) {
		return entry.run(ctx, nil, "pasteIntoTerminal", line)
	}
	var run []keys.Key
	for _, char := range line {
		run = append(run, terminalKey(char))
	}
	for len(run) > 0 {
		typed, err := p.strike(ctx, run, func(int) {})
		if err != nil {
			return err
		}
		run = run[typed:]
	}
	return nil
}

// fitsNoKeyEvent says whether a character is a control other than a tab, or takes two UTF-16 units.
func fitsNoKeyEvent(char rune) bool {
	return char > 0xffff || (unicode.IsControl(char) && char != '\t')
}

// terminalKey returns the key for a character, or one such as another keyboard layout would have for it.
func terminalKey(char rune) keys.Key {
	if char == '\t' {
		return knownChord("Tab")[0]
	}
	key, known := keys.ForCharacter(char)
	if !known {
		key.Key = string(char)
		key.Text = string(char)
	}
	return key
}

// terminalVerdict is the read-back of a terminal. Its screen shows a program's output, and not what it was sent.
func terminalVerdict(f field) error {
	if f.keptFocus() {
		return errUnreadable
	}
	return mismatchf("%s got only a part of the text: %s took the keyboard focus. Take a snapshot to see the page",
		f.Mention, cmp.Or(f.KeysLostTo, f.KeysSpilledTo))
}
