package tools_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// endlessFile sends the start of a file, and never the rest.
func endlessFile(w http.ResponseWriter, r *http.Request) {
	attachment("endless.bin", strings.Repeat("x", 600_000))(w, r)
	_ = http.NewResponseController(w).Flush()
	browsertest.Never(w, r)
}

// cancellations are the cases of TestCancellation, which share one server.
type cancellations struct {
	*impatientClient
	site *browsertest.Site
	home string
}

func TestCancellation(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Handle("/endless", endlessFile)
	c := cancellations{
		impatientClient: newImpatientClient(t, "--pace", "fast"),
		site:            site,
		home:            site.Page("/", `<button onclick="tell('clicked')">Go</button> <a href="/endless">File</a>`),
	}
	c.ok("navigate", args{"url": site.Page("/in", `<script>document.cookie = 'session=kept'</script>`)})

	c.openPageKeepsTheCookies()
	c.openPageKeepsTheCurrentPage()
	c.readPagesClosesItsTabs()
	c.downloadsLeaveNoFile()
	c.batchCanBeResumed()
	c.lateCancellationKeepsTheNotice()
	c.strayCancellationsAreIgnored()
	c.anIDCanBeUsedAgain()
	c.aFloodLeavesRoom()
}

// hanging returns an address that never answers, and a function that waits for a request for it.
func (c cancellations) hanging() (address string, await func()) {
	path := fmt.Sprint("/hang", c.lastID)
	return c.site.Handle(path, browsertest.Never), func() { c.site.Await(path) }
}

// abandon cancels a call once it has got far enough, and returns the result of the next one.
func (c cancellations) abandon(tool string, arguments args, await func()) string {
	c.t.Helper()
	id := c.begin(tool, arguments)
	await()
	c.cancel(id)
	next := c.ok("list_pages", nil)
	if answers := c.answersTo(id); len(answers) > 0 {
		c.t.Errorf("the cancelled %s was answered: %s", tool, answers[0].text())
	}
	return next
}

func (c cancellations) openPageKeepsTheCookies() {
	c.ok("close_page", nil)
	address, await := c.hanging()
	expect.Contains(c.t, c.abandon("open_page", args{"url": address}, await), `"pages":[]`, "that page is closed")
	c.ok("navigate", args{"url": c.home})
	same(c.t, c.site.Await("/").Header.Get("Cookie"), "session=kept")
}

func (c cancellations) openPageKeepsTheCurrentPage() {
	first := regexp.MustCompile(`page-\d+`).FindString(c.ok("list_pages", nil))
	c.ok("open_page", nil)
	c.ok("select_page", args{"pageId": first})
	address, await := c.hanging()
	expect.Contains(c.t, c.abandon("open_page", args{"url": address}, await), `"pageId":"`+first+`","current":true`)
	c.ok("close_page", nil)
	c.ok("navigate", args{"url": c.home})
}

func (c cancellations) readPagesClosesItsTabs() {
	address, await := c.hanging()
	urls := []string{c.home}
	for range 20 {
		urls = append(urls, address)
	}
	c.abandon("read_pages", args{"urls": urls}, await)
	same(c.t, fmt.Sprint(c.tabs()), "["+c.home+"]")
}

func (c cancellations) downloadsLeaveNoFile() {
	for tool, arguments := range map[string]args{
		"save_asset": {"target": "a"},
		"read_pages": {"urls": []string{c.site.URL + "/endless"}},
	} {
		c.abandon(tool, arguments, func() {
			browsertest.Eventually(c.t, "the file of "+tool, func() bool { return len(c.files()) > 0 })
		})
		browsertest.Eventually(c.t, "the file of "+tool+" to go", func() bool { return len(c.files()) == 0 })
	}
}

func (c cancellations) batchCanBeResumed() {
	address, await := c.hanging()
	click := args{"tool": "click", "arguments": args{"target": "button"}}
	steps := []args{click, {"tool": "navigate", "arguments": args{"url": address}}, click}
	next := c.abandon("batch", args{"steps": steps}, await)
	expect.Contains(c.t, next, "step 2 (navigate)")
	_, token, _ := strings.Cut(next, "with resume ")
	token, _, _ = strings.Cut(token, ".")
	c.ok("batch", args{"resume": token, "failedStep": "skip"})
	told(c.t, c.site, "clicked", "clicked")
}

// A cancellation that crosses the answer makes the client ignore that answer.
func (c cancellations) lateCancellationKeepsTheNotice() {
	kill(c.t, pidIn(c.ok("get_status", nil)))
	expect.Contains(c.t, c.ok("navigate", args{"url": c.home}), "exited unexpectedly")
	c.cancel(c.lastID)
	c.cancel(c.lastID)
	next := c.ok("list_pages", nil)
	expect.Contains(c.t, next, "exited unexpectedly", "navigate on page-", "outcome completed")
	same(c.t, strings.Count(next, "cancelled call"), 1)
	same(c.t, strings.Contains(c.ok("list_pages", nil), "notice"), false)
}

func pidIn(status string) (pid int) {
	_, rest, _ := strings.Cut(status, `"pid":`)
	_, _ = fmt.Sscanf(rest, "%d", &pid)
	return pid
}

func (c cancellations) strayCancellationsAreIgnored() {
	waiting := c.begin("wait_for", args{"condition": args{"kind": "time", "timeMs": 100}})
	for _, id := range []any{waiting + 1, fmt.Sprint(waiting), nil, args{}, true, -1.5} {
		c.cancel(id)
	}
	expect.Contains(c.t, c.ok("list_pages", nil), c.home)
	expect.Contains(c.t, c.await(waiting).text(), `"ok":true`)
}

func (c cancellations) anIDCanBeUsedAgain() {
	address, await := c.hanging()
	id := c.begin("navigate", args{"url": address})
	await()
	c.cancel(id)
	c.lastID--
	expect.Contains(c.t, c.ok("get_text", nil), "File", "outcome unknown")
	same(c.t, len(c.answersTo(id)), 1)
}

func (c cancellations) aFloodLeavesRoom() {
	var ids []int
	for range 300 {
		ids = append(ids, c.begin("wait_for", args{"condition": args{"kind": "time", "timeMs": 60_000}}))
	}
	// Those past the limit are refused, which shows that the others are waiting.
	expect.Contains(c.t, c.await(ids[len(ids)-1]).text(), `"busy"`)
	for _, id := range ids {
		c.cancel(id)
	}
	expect.Contains(c.t, c.ok("get_text", nil), "File")
	for _, id := range ids {
		for _, answer := range c.answersTo(id) {
			expect.Contains(c.t, answer.text(), `"busy"`)
		}
	}
}

// gateAt holds the requests for a path until open is called.
func gateAt(site *browsertest.Site, path string) (open func()) {
	opened := make(chan struct{})
	site.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-opened:
			text("open")(w, r)
		case <-r.Context().Done():
		}
	})
	return func() { close(opened) }
}

func TestBusyScriptGetsToSave(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(config *tools.Config) { config.AllowEval = true })
	saved := make(chan struct{}, 1)
	site.Handle("/save", after(200*time.Millisecond, func(http.ResponseWriter, *http.Request) { saved <- struct{}{} }))
	// A synchronous request blocks the page as a long computation does, and leaves the processor to other tests.
	editor := site.Page("/", `<script>function save() {
		const work = new XMLHttpRequest(); work.open('GET', '/work', false); work.send();
		fetch('/save', {method: 'POST'})
	}</script>`)
	for round, leave := range []string{"reload", "close_page"} {
		startWork := gateAt(site, "/start")
		endWork := gateAt(site, "/work")
		c.Go(editor)
		script(c, "void fetch('/start').then(save)")
		startWork()
		browsertest.Eventually(t, "the work", func() bool { return len(site.Requests("/work")) > round })
		c.Fails("evaluate", args{"expression": "tell('ran')", "timeoutMs": 100}, "timeout", "not_started")
		// The page has to stay silent for over a second of the call to count as busy.
		time.AfterFunc(1300*time.Millisecond, endWork)
		c.OK(leave, nil).Is("notice", nil)
		select {
		case <-saved:
		default:
			t.Errorf("%s cut the save short", leave)
		}
	}
	c.Go(editor)
	script(c, "tell('end')")
	told(t, site, "end")
}
