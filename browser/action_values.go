package browser

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// maxArrowPresses is how far a slider is moved with keys. A longer way is set by script.
const maxArrowPresses = 100

// valueExamples shows the format that each type of input takes.
var valueExamples = map[string]string{
	"date":           "2026-03-31",
	"time":           "14:30",
	"datetime-local": "2026-03-31T14:30",
	"month":          "2026-03",
	"week":           "2026-W14",
	"color":          "#ff8800",
	"range":          "a number within its range and step",
}

var hexColour = regexp.MustCompile(`^#([0-9a-fA-F]{3}){1,2}$`)

// enterValue sets a date, time, range or colour input, with real keys where they can do it.
func (a *action) enterValue(ctx context.Context, entry *textEntry) error {
	text := strings.TrimSpace(entry.text)
	// The preview is what the input would hold, and how many steps a slider is from there.
	var preview struct {
		Value string
		Steps int
	}
	if err := entry.run(ctx, &preview, "previewValue", text); err != nil {
		return err
	}
	if !keepsValue(entry.Kind, text, preview.Value) {
		return fault.Invalidf("%s is a %s input and can't hold %s. Give a value like %s",
			entry.Mention, entry.Type, quote(Clip(text, 60)), valueExamples[entry.Type])
	}
	entry.expected = preview.Value
	// A click would open a picker or move the slider.
	if err := a.focusWithoutClick(ctx, &entry.field, entry.secret); err != nil {
		return err
	}
	var err error
	if entry.Kind == "date" && text != "" {
		err = a.typeSegments(ctx, entry)
	} else {
		err = a.stepSlider(ctx, preview.Steps)
	}
	if err != nil {
		return err
	}
	a.sending(!entry.submit)
	return entry.run(ctx, nil, "assignValue", entry.expected)
}

// keepsValue says whether kept, which an input makes of the text given, still means what was given.
func keepsValue(kind, given, kept string) bool {
	if kept == "" && given != "" {
		return false
	}
	switch kind {
	case "range":
		givenNumber, err := strconv.ParseFloat(given, 64)
		keptNumber, _ := strconv.ParseFloat(kept, 64)
		return err == nil && givenNumber == keptNumber
	case "color":
		return hexColour.MatchString(given)
	}
	return true
}

// stepSlider presses an arrow key for each step, up or down, unless there are too many.
func (a *action) stepSlider(ctx context.Context, steps int) error {
	presses := max(steps, -steps)
	if presses > maxArrowPresses {
		return nil
	}
	return a.page.pressKeys(ctx, slices.Repeat([]string{arrowKey(steps > 0)}, presses)...)
}
