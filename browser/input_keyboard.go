package browser

import (
	"context"
	"regexp"
	"runtime"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// keypadLocation is the KeyboardEvent.location of the numeric keypad.
const keypadLocation = 3

// macCommands are the editing commands that macOS, unlike other systems, does not derive from the key event.
var macCommands = map[string]string{
	"Meta+a":         "selectAll",
	"Meta+c":         "copy",
	"Meta+x":         "cut",
	"Meta+v":         "paste",
	"Meta+z":         "undo",
	"Meta+ArrowDown": "moveToEndOfDocument",
	"Meta+ArrowUp":   "moveToBeginningOfDocument",
	"Backspace":      "deleteBackward",
	"Delete":         "deleteForward",
	"ArrowLeft":      "moveLeft",
	"ArrowRight":     "moveRight",
	"ArrowUp":        "moveUp",
	"ArrowDown":      "moveDown",
}

// macCommand returns the editing command that a key stands for on macOS, or "".
func macCommand(key keys.Key, modifiers int) string {
	switch modifiers {
	case 0:
		return macCommands[key.Key]
	case keys.Meta:
		return macCommands["Meta+"+key.Key]
	}
	return ""
}

func keyParams(kind string, key keys.Key, modifiers int) wire.Params {
	return wire.Params{
		"type":                  kind,
		"key":                   key.Key,
		"code":                  key.Code,
		"windowsVirtualKeyCode": key.KeyCode,
		"location":              key.Location,
		"isKeypad":              key.Location == keypadLocation,
		"modifiers":             modifiers,
	}
}

func keyDown(key keys.Key, modifiers int) proto.Request {
	params := keyParams("rawKeyDown", key, modifiers)
	// A key writes its text unless a modifier other than Shift makes it a shortcut.
	if key.Text != "" && modifiers&^keys.Shift == 0 {
		params["type"] = "keyDown"
		params["text"] = key.Text
		params["unmodifiedText"] = key.Text
	}
	if command := macCommand(key, modifiers); command != "" && runtime.GOOS == "darwin" {
		params["commands"] = []string{command}
	}
	return wire.Command{Method: "Input.dispatchKeyEvent", Params: params}
}

func keyUp(key keys.Key, modifiers int) proto.Request {
	return wire.Command{Method: "Input.dispatchKeyEvent", Params: keyParams("keyUp", key, modifiers)}
}

// pressChord presses keys in order and releases them in reverse. It returns once the page has seen the last
// release, which is sent even if ctx ends.
func (p *Page) pressChord(ctx context.Context, chord []keys.Key) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := locked(p.b, p.obstacleLocked); err != nil {
		return err
	}
	if !p.in.config.Fast {
		return p.playKeys(ctx, p.hand(ctx).Chord(withImpliedShift(chord)), func() bool { return true })
	}
	p.CancelChooser()
	p.expectInput(keyInput)
	var releases []proto.Request
	modifiers := 0
	for _, key := range withImpliedShift(chord) {
		modifiers |= key.Modifier
		if modifiers&keys.Shift != 0 {
			key = key.WithShift()
		}
		p.session.Post(keyDown(key, modifiers))
		releases = append(releases, keyUp(key, modifiers&^key.Modifier))
	}
	slices.Reverse(releases)
	last := len(releases) - 1
	p.session.Post(releases[:last]...)
	return p.release(ctx, releases[last])
}

// withImpliedShift puts Shift before a character that needs it, unless the chord names its own modifiers.
func withImpliedShift(chord []keys.Key) []keys.Key {
	hasModifier := slices.ContainsFunc(chord, func(key keys.Key) bool { return key.Modifier != 0 })
	if chord[len(chord)-1].Shifted && !hasModifier {
		return slices.Concat(knownChord("Shift"), chord)
	}
	return chord
}

func arrowKey(up bool) string {
	if up {
		return "ArrowUp"
	}
	return "ArrowDown"
}

// knownChord parses a chord that this package wrote itself, which can't fail.
func knownChord(name string) []keys.Key {
	chord, _ := keys.Parse(name)
	return chord
}

// pressKeys presses chords that this package wrote itself, one after another.
func (p *Page) pressKeys(ctx context.Context, names ...string) error {
	for _, name := range names {
		if err := p.pressChord(ctx, knownChord(name)); err != nil {
			return err
		}
	}
	return nil
}

// someLines matches up to 25 lines.
var someLines = regexp.MustCompile(`(?:[^\n]*\n|[^\n]+){1,25}`)

// insert sends text a few lines at a time, since the browser's work grows with the square of their number.
func (p *Page) insert(ctx context.Context, text string) error {
	for _, piece := range someLines.FindAllString(text, -1) {
		if err := p.call(ctx, proto.InputInsertText{Text: piece}, nil); err != nil {
			return err
		}
	}
	return nil
}
