package toolkit

import (
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

const (
	// MaxWholeText bounds a text that is kept for a cursor or saved to a file.
	MaxWholeText = 8_000_000
	// Envelope is the room that a result needs around a list, for field names and a note.
	Envelope = 100
)

// WaitLimit is the argument that bounds wait_for. Its range is declared here, where other toolsets can read it.
type WaitLimit struct {
	TimeoutMs int `json:"timeoutMs" default:"30000" range:"100,120000"`
}

// ShortestWaitMs returns the least timeoutMs that wait_for takes.
func ShortestWaitMs() int64 { return int64(*schema.Of[WaitLimit]().Properties["timeoutMs"].Minimum) }

// TextLimit is the length that a call asked for, within --max-text-chars.
func (c *Call) TextLimit(asked int) int {
	return min(asked, c.Policy.MaxTextChars)
}

// Fitting returns the first items whose JSON is within room characters.
func Fitting[T any](items []T, room int) []T {
	for i, item := range items {
		room -= browser.Length(string(jsontext.Encode(item))) + len(",")
		if room < 0 {
			return items[:i]
		}
	}
	return items
}

// Listing returns as many items as fit, under the name, and says so if that is not all.
func Listing[T any](name string, items []T, room int) Object {
	return listed(name, Fitting(items, room-Envelope), len(items))
}

// Latest is Listing for a log, whose newest items matter most.
func Latest[T any](name string, items []T, room int) Object {
	newestFirst := append([]T{}, items...)
	slices.Reverse(newestFirst)
	kept := Fitting(newestFirst, room-Envelope)
	slices.Reverse(kept)
	return listed(name, kept, len(items))
}

func listed[T any](name string, kept []T, total int) Object {
	if len(kept) < total {
		return Object{name: kept, "truncated": true, "total": total}
	}
	return Object{name: kept}
}
