package toolkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// maxIgnoredNotice bounds the notice of ignored arguments, whose names the caller chooses.
const maxIgnoredNotice = 600

// NoteUnknown has the answer name the arguments that the call's tool does not have. They are not refused, because
// some clients add arguments of their own to every call.
func (c *Call) NoteUnknown(arguments any) {
	unknown := c.Tool.Schema.Unknown("", arguments)
	if len(unknown) == 0 {
		return
	}
	paths := make([]string, len(unknown))
	for i, property := range unknown {
		paths[i] = property.Path
	}
	known := cmp.Or(strings.Join(unknown[0].Known, ", "), "no arguments")
	c.NoteIgnored(strings.Join(paths, ", "), "it takes "+known)
}

// NoteIgnored has the answer say that arguments had no effect, and why. A step tells the call that ran it.
func (c *Call) NoteIgnored(arguments, reason string) {
	note := fmt.Sprintf("%s ignored %s: %s.", c.Name, arguments, reason)
	root := c.Root()
	if !slices.Contains(root.ignored, note) {
		root.ignored = append(root.ignored, note)
	}
}

// IgnoredNotice returns what was noted as ignored in the call and its steps, or "".
func (c *Call) IgnoredNotice() string {
	// Masking comes first, since a cut could split a secret.
	notice := c.Session.Mask.Text(strings.Join(c.ignored, " "))
	if browser.Length(notice) > maxIgnoredNotice {
		return browser.Clip(notice, maxIgnoredNotice) + " [truncated]"
	}
	return notice
}
