package browser

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// maxArrowPresses is how far a slider is moved with keys; a longer way is set by script.
const maxArrowPresses = 100

var (
	valueFormats = map[string]string{
		"date": "2026-03-31", "time": "14:30", "datetime-local": "2026-03-31T14:30", "month": "2026-03", "week": "2026-W14",
		"color": "#ff8800", "range": "a number within its range and step",
	}
	hexColour = regexp.MustCompile(`^#([0-9a-fA-F]{3}){1,2}$`)
	digits    = regexp.MustCompile(`\d+`)
)

// enterValue sets a date, time, range or colour input, with real keys where they can do it.
func (a *action) enterValue(ctx context.Context, entry *textEntry) error {
	text := strings.TrimSpace(entry.text)
	var preview struct {
		Value string
		Steps int
	}
	if err := entry.run(ctx, &preview, "previewValue", text); err != nil {
		return err
	}
	given, numberErr := strconv.ParseFloat(text, 64)
	kept, _ := strconv.ParseFloat(preview.Value, 64)
	if (entry.Kind == "range" && (numberErr != nil || given != kept)) || (entry.Kind == "color" && !hexColour.MatchString(text)) || (preview.Value == "" && text != "") {
		return invalid("%s is a %s input and can't hold %s. Give a value like %s", entry.Mention, entry.Type, quote(Clip(text, 60)), valueFormats[entry.Type])
	}
	entry.expected = preview.Value
	// A click would open a picker or move the slider.
	if err := a.approach(ctx, entry.element, entry.secret); err != nil {
		return err
	}
	var err error
	switch steps := max(preview.Steps, -preview.Steps); {
	case entry.Kind == "date" && text != "":
		err = a.typeSegments(ctx, entry)
	case steps > 0 && steps <= maxArrowPresses:
		err = a.page.press(ctx, slices.Repeat([]string{map[bool]string{true: "ArrowUp", false: "ArrowDown"}[preview.Steps > 0]}, steps)...)
	}
	if err != nil {
		return err
	}
	a.sending(!entry.submit)
	return entry.run(ctx, nil, "assignValue", entry.expected)
}

type domNode struct {
	BackendNodeID         int
	Attributes            []string
	Children, ShadowRoots []domNode
}

func (n domNode) attribute(name string) string {
	for pair := range slices.Chunk(n.Attributes, 2) {
		if pair[0] == name {
			return pair[len(pair)-1]
		}
	}
	return ""
}

// segments finds the parts of a date or time input, such as month and hour, in the browser's own shadow tree.
func (n domNode) segments(found map[string]domNode) map[string]domNode {
	if name, ok := strings.CutPrefix(n.attribute("pseudo"), "-webkit-datetime-edit-"); ok {
		found[strings.TrimSuffix(name, "-field")] = n
	}
	for _, child := range slices.Concat(n.ShadowRoots, n.Children) {
		child.segments(found)
	}
	return found
}

// typeSegments types each part of an ISO value into its own segment, whatever order the locale shows them in.
func (a *action) typeSegments(ctx context.Context, entry *textEntry) error {
	var described struct{ Node domNode }
	err := entry.withHandle(ctx, func(id proto.RuntimeRemoteObjectID) error {
		return entry.doc.call(ctx, wire.Command{Method: "DOM.describeNode", Params: wire.Params{"objectId": id, "depth": -1, "pierce": true}}, &described)
	})
	if err != nil {
		return err
	}
	segments := described.Node.segments(map[string]domNode{})
	names := map[string][]string{"time": {"hour", "minute", "second"}, "week": {"year", "week"}}[entry.Type]
	if names == nil {
		names = []string{"year", "month", "day", "hour", "minute", "second"}
	}
	fill := func(name string, chords ...string) error {
		segment, shown := segments[name]
		if !shown {
			return nil
		}
		err := entry.doc.call(ctx, proto.DOMFocus{BackendNodeID: proto.DOMBackendNodeID(segment.BackendNodeID)}, nil)
		if _, fixed := wire.Refusal(err); fixed {
			return nil
		}
		return cmp.Or(err, a.page.press(ctx, chords...))
	}
	for i, part := range digits.FindAllString(entry.expected, len(names)) {
		if _, twelveHours := segments["ampm"]; twelveHours && names[i] == "hour" {
			hour, _ := strconv.Atoi(part)
			part = strconv.Itoa(100 + (hour+11)%12 + 1)[1:]
			// From empty, up is the first choice and down the last.
			if err := fill("ampm", "Backspace", map[bool]string{true: "ArrowUp", false: "ArrowDown"}[hour < 12]); err != nil {
				return err
			}
		}
		if err := fill(names[i], strings.Split(part, "")...); err != nil {
			return err
		}
	}
	return nil
}
