package tools

import (
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// textLimit is the length that a call asked for, within --max-text-chars.
func (c *call) textLimit(asked int) int { return min(asked, c.server.config.MaxTextChars) }

// fitting returns the first items whose JSON is within room characters.
func fitting[T any](items []T, room int) []T {
	for i, item := range items {
		if room -= browser.Length(string(encode(item))) + 1; room < 0 {
			return items[:i]
		}
	}
	return items
}

// listing returns as many items as fit, and says so if that is not all.
func listing[T any](name string, items []T, room int) object {
	fit := fitting(items, room-100)
	if len(fit) < len(items) {
		return object{name: fit, "truncated": true, "total": len(items)}
	}
	return object{name: fit}
}

// latest is listing for a log, whose newest items matter most.
func latest[T any](name string, items []T, room int) object {
	newestFirst := append([]T{}, items...)
	slices.Reverse(newestFirst)
	result := listing(name, newestFirst, room)
	slices.Reverse(result[name].([]T))
	return result
}
