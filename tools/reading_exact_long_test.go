//go:build long

package tools_test

import (
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// hungInside serves a page whose healthy frame holds a frame that hangs when it is sent a message.
func hungInside(site *browsertest.Site) string {
	site.Page("/hung", `<script>onmessage = () => { navigator.sendBeacon('/hanging'); for (;;); }</script>`)
	site.Page("/middle", `<iframe src="`+site.At("b.localhost")+`/hung" onload="frames[0].postMessage('', '*')">
		</iframe><iframe srcdoc="<button>Pay sibling</button>"></iframe><button>Pay after</button>`)
	return site.Page("/", `<iframe width="900" height="500" src="/middle"></iframe>`)
}

func TestLongHungFrameLeavesItsParentIn(t *testing.T) {
	c, site := own(t, func(*tools.Config) {})
	c.Go(hungInside(site))
	site.Await("/hanging")
	const note = "not answering: frame-"
	c.OK("find_elements", args{"text": "Pay"}).Has("Pay sibling", "Pay after", note).Lacks(", frame-")
	legend := strings.Join(c.OK("take_screenshot", args{"annotate": true}).Texts(), "\n")
	inOrder(t, legend, "Pay sibling", "Pay after", note)
}

func TestLongOutlineSaysWhatItLacks(t *testing.T) {
	c, site := asPlaywright(t, func(*tools.Config) {})
	const partial = "(Partial: the page holds only 30 of about 400 rows"
	c.OK("browser_navigate", args{"url": site.Page("/list", widgetPage+spacedTable)})
	c.OK("browser_snapshot", nil).Has(partial).Lacks("get_text")
	c.OK("browser_snapshot", args{"target": "h1"}).Lacks("Partial")
	c.OK("browser_find", args{"text": "line 399"}).Has("Matching lines: 0", partial)

	c.OK("browser_navigate", args{"url": hungInside(site)})
	site.Await("/hanging")
	c.OK("browser_snapshot", nil).Has("Pay sibling", "Pay after", "not answering: frame-").Lacks(", frame-")
}

func TestLongTextMayBeInAFrameThatWasNotRead(t *testing.T) {
	c, _ := showing(t, `<iframe id="preview"></iframe><script>
		preview.src = URL.createObjectURL(new Blob(['%PDF-1.7 Working'], {type: 'application/pdf'}))</script>`)
	const gap = "a PDF whose text could not be read"
	browsertest.Eventually(t, "the viewer", func() bool { return strings.Contains(c.OK("get_text", nil).Text, gap) })
	gone := args{"kind": "text", "text": "Working", "state": "hidden"}
	c.OK("wait_for", args{"condition": gone}).Has("Left out: frame-", gap)
}

func TestLongSnapshotOfAHugeText(t *testing.T) {
	c, _ := showing(t, `<pre id="log" style="height:99px;overflow:auto"></pre>`)
	script(c, `log.textContent = ('word '.repeat(39) + 'end\n').repeat(100_000); log.scrollHeight`)
	c.OK("snapshot", nil).Has("word word", "cursor=")

	// The text is read in parts, which are alike here. No line may be lost or broken between them.
	script(c, `log.textContent = ('word '.repeat(39) + 'end\n').repeat(2500)`)
	whole := wholeSnapshot(t, c, 20_000)
	same(t, strings.Count(whole, "word"), 39*2500)
	same(t, strings.Count(whole, "end"), 2500)
}
