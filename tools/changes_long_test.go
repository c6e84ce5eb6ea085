//go:build long

package tools_test

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestLongChangesSayThatMoreRequestsArePending(t *testing.T) {
	c, site := showing(t, `<button onclick="for (const i of [1, 2, 3, 4]) fetch('/never?' + i)">Load</button>`)
	site.Handle("/never", browsertest.Never)
	result := c.Click("button").Is("changes.truncated", true)
	same(t, len(result.Get("changes.pendingRequests").Arr()), 3)
}
