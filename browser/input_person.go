package browser

import (
	"runtime"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// MouseInput is an event of a person's mouse, in the viewport's CSS pixels.
type MouseInput struct {
	// Kind is move, down, up or wheel.
	Kind string
	Point
	// Button is left, middle or right, for down and up.
	Button     string
	ClickCount int
	// Modifiers has 1 for Alt, 2 for Control, 4 for Meta and 8 for Shift.
	Modifiers      int
	DeltaX, DeltaY float64
}

// KeyInput is a press or release on a person's keyboard, as their own browser reports it.
type KeyInput struct {
	Down      bool
	Key, Code string
	KeyCode   int
	Location  int
	// Modifiers are as in MouseInput.
	Modifiers int
}

// Text returns what the key types, or "".
func (k KeyInput) Text() string {
	switch {
	case !k.Down || k.Modifiers&^keys.Shift != 0:
		return ""
	case k.Key == "Enter":
		return "\r"
	case utf8.RuneCountInString(k.Key) == 1:
		return k.Key
	}
	return ""
}

// opensPicker says whether the key can open the popup of a select or a date field.
func (k KeyInput) opensPicker() bool {
	isArrow := k.Key == "ArrowDown" || k.Key == "ArrowUp"
	return k.Down && (k.Key == " " || k.Key == "Enter" || k.Key == "F4" || (isArrow && k.Modifiers != 0))
}

// mayLeadToPaste says whether the key moves the focus or begins a shortcut.
func (k KeyInput) mayLeadToPaste() bool {
	return k.Down && (k.Key == "Tab" || k.Key == "Control" || k.Key == "Meta")
}

func (k KeyInput) event() proto.Request {
	info := input.KeyInfo{Key: k.Key, Code: k.Code, KeyCode: k.KeyCode, Location: k.Location}
	key := keys.Key{KeyInfo: info, Text: k.Text()}
	if k.Down {
		return keyDown(key, localModifiers(k.Modifiers))
	}
	return keyUp(key, localModifiers(k.Modifiers))
}

// localModifiers lets a person at a Mac use Command for the shortcuts of a browser on another system.
func localModifiers(modifiers int) int {
	if runtime.GOOS == "darwin" || modifiers&keys.Meta == 0 {
		return modifiers
	}
	return modifiers&^keys.Meta | input.ModifierControl
}

// event returns the command for the input, or nil if there is none such. held is the button that is down, or "".
func (m MouseInput) event(held string) proto.Request {
	modifiers := localModifiers(m.Modifiers)
	button := buttonPress{button: m.Button, modifiers: modifiers}
	isButton := buttonBits[m.Button] != 0
	switch {
	case m.Kind == "down" && isButton:
		return button.down(m.Point, max(m.ClickCount, 1))
	case m.Kind == "up" && isButton:
		return button.up(m.Point, max(m.ClickCount, 1))
	case m.Kind == "move" && held != "":
		return mouseEvent("mouseMoved", m.Point, buttonPress{button: held, modifiers: modifiers}.held())
	case m.Kind == "move":
		return mouseEvent("mouseMoved", m.Point, wire.Params{"modifiers": modifiers})
	case m.Kind == "wheel":
		params := wire.Params{"deltaX": m.DeltaX, "deltaY": m.DeltaY, "modifiers": modifiers}
		return mouseEvent("mouseWheel", m.Point, params)
	}
	return nil
}
