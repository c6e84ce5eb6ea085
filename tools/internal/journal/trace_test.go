package journal

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestATraceKeepsAnErrorAfterManyLines(t *testing.T) {
	chatter := slices.Repeat([]browser.ConsoleLine{{Level: "log", Text: "chatter"}}, maxTraceLines+4)
	row := traceRow{Console: append(chatter, browser.ConsoleLine{Level: "error", Text: "<b>broken"})}
	row.cutLogs()
	var page strings.Builder
	expect.NoError(t, endedCall(row).Render(&page))
	for _, part := range []string{"console error: &lt;b&gt;broken", "5 more lines"} {
		if !strings.Contains(page.String(), part) {
			t.Errorf("%q is missing from %s", part, &page)
		}
	}
}
