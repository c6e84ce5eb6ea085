//go:build long

package tools_test

import (
	"fmt"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// The words in a challenge's frame reach no result, not even by way of a question about them.
func TestLongChallengeFramesStayUnread(t *testing.T) {
	t.Parallel()
	const widget = `<button style="position:fixed;inset:0" onclick="document.body.append('Widget news');
		parent.postMessage('pressed', '*')">Delete the widget</button><script>parent.postMessage('ready', '*')</script>`
	page := fmt.Sprintf(`<body style="margin:0"><script>onmessage = (event) => tell(event.data)</script>
		<iframe width=300 height=65 src=%q></iframe>`, mockTurnstile)
	for name, switches := range map[string][]string{
		"in a process of its own": nil,
		"in the page's process":   {"--disable-site-isolation-trials"},
	} {
		t.Run(name, func(t *testing.T) {
			c, site := own(t, func(config *tools.Config) {
				vendorsServing(t, widget)(config)
				config.Browser.Args = append(config.Browser.Args, switches...)
				config.Caps = []string{"all"}
				config.Confirm = []string{"risky"}
			})
			c.Go(site.Page("/", page))
			site.Told(1)
			c.OK("click_at", args{"x": 100, "y": 30}).Lacks("Widget news")
			site.Told(2)
			c.OK("press_key", args{"key": "Enter"}).Lacks("Widget news")
			site.Told(3)
		})
	}
}
