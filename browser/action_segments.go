package browser

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

var digits = regexp.MustCompile(`\d+`)

// domNode is a node as DOM.describeNode gives it.
type domNode struct {
	BackendNodeID int
	// Attributes holds names and values in turn.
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

// segments are the parts of a date or time input, such as month and hour, by their names.
type segments map[string]domNode

// collect finds the segments under a node of the browser's own shadow tree.
func (s segments) collect(n domNode) {
	if name, ok := strings.CutPrefix(n.attribute("pseudo"), "-webkit-datetime-edit-"); ok {
		s[strings.TrimSuffix(name, "-field")] = n
	}
	for _, child := range slices.Concat(n.ShadowRoots, n.Children) {
		s.collect(child)
	}
}

func (e element) findSegments(ctx context.Context) (segments, error) {
	var described struct{ Node domNode }
	err := e.withHandle(ctx, func(id proto.RuntimeRemoteObjectID) error {
		params := wire.Params{"objectId": id, "depth": -1, "pierce": true}
		return e.doc.call(ctx, wire.Command{Method: "DOM.describeNode", Params: params}, &described)
	})
	if err != nil {
		return nil, err
	}
	found := segments{}
	found.collect(described.Node)
	return found, nil
}

// segmentOrder names the numbers of an ISO value for an input's type, from left to right.
func segmentOrder(inputType string) []string {
	switch inputType {
	case "time":
		return []string{"hour", "minute", "second"}
	case "week":
		return []string{"year", "week"}
	}
	return []string{"year", "month", "day", "hour", "minute", "second"}
}

// typeSegments types each part of an ISO value into its own segment, whatever order the locale shows them in.
func (a *action) typeSegments(ctx context.Context, entry *textEntry) error {
	shown, err := entry.findSegments(ctx)
	if err != nil {
		return err
	}
	_, twelveHours := shown["ampm"]
	names := segmentOrder(entry.Type)
	for i, number := range digits.FindAllString(entry.expected, len(names)) {
		if twelveHours && names[i] == "hour" {
			hour, _ := strconv.Atoi(number)
			number = fmt.Sprintf("%02d", (hour+11)%12+1)
			// In an empty segment, the up arrow gives AM and the down arrow PM.
			if err := shown.typeInto(ctx, entry.doc, "ampm", "Backspace", arrowKey(hour < 12)); err != nil {
				return err
			}
		}
		if err := shown.typeInto(ctx, entry.doc, names[i], strings.Split(number, "")...); err != nil {
			return err
		}
	}
	return nil
}

// typeInto presses keys in a segment. It skips one that is not shown, or that is fixed and so takes no focus.
func (s segments) typeInto(ctx context.Context, d *document, name string, chords ...string) error {
	segment, shown := s[name]
	if !shown {
		return nil
	}
	err := d.call(ctx, proto.DOMFocus{BackendNodeID: proto.DOMBackendNodeID(segment.BackendNodeID)}, nil)
	if _, fixed := wire.Refusal(err); fixed {
		return nil
	}
	if err != nil {
		return err
	}
	return d.page.pressKeys(ctx, chords...)
}
