package tools_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func TestDialogs(t *testing.T) {
	c, site := showing(t, `<button onclick="document.body.append(confirm('Sure?') ? 'Deleted' : 'Kept')">Delete</button>
		<button onclick="tell(prompt('Name?', 'Ada'))">Ask</button>`+
		`<button onclick="setTimeout(() => { alert('Late'); tell('closed') }, 900)">Later</button>
		<button onmousedown="alert('Down')" onclick="0">Down</button>`)
	c.Fails("handle_dialog", args{"accept": true}, "no_dialog", "not_started")
	c.Click("text=Delete").Is("dialog.type", "confirm").Is("dialog.message", "Sure?").Is("dialog.state", "open")
	for _, tool := range []string{"snapshot", "get_text", "take_screenshot"} {
		c.Fails(tool, nil, "dialog_open", "not_started").Has("handle_dialog")
	}
	c.Fails("click", args{"target": "text=Ask"}, "dialog_open", "not_started")
	c.OK("list_pages", nil).Is("running", true)
	c.OK("handle_dialog", args{"accept": true}).Is("changes.text", []string{"Deleted"})
	c.Click("text=Ask").Is("dialog.defaultPrompt", "Ada")
	c.OK("handle_dialog", args{"accept": true, "promptText": "Bob"})
	c.Click("text=Down").Is("dialog.message", "Down")
	c.OK("handle_dialog", args{"accept": true})
	c.Click("text=Later")
	if r := c.Call("wait_for",
		args{"condition": args{"kind": "text", "text": "never"}}); r.Str("code") != "dialog_open" {
		t.Errorf("the wait gave %s", r.Text)
	}
	c.Go(site.Page("/loud", `<title>Loud</title><script>alert('Loading')</script><p>Body</p>`)).
		Is("dialog.message", "Loading")
	told(t, site, "Bob", "closed")
	c.OK("handle_dialog", args{"accept": false})
	c.OK("get_text", nil).Has("Body")
	c.Go(site.Page("/nag", `<script>for (;;) alert('Again')</script>`))
	c.Go(site.URL+"/calm").Is("title", "Plain")
}

func TestDialogDoesNotInheritAnEarlierOnesChanges(t *testing.T) {
	c, site := showing(t, `<button onclick="alert('first')">Go</button>`)
	c.Click("button")
	c.OK("handle_dialog", args{"accept": true})
	c.Go(site.Page("/other", `<p>Old text</p><input onfocus="onfocus = null; alert('second')">`))
	c.Fails("fill_form", args{"fields": []args{{"target": "input", "value": "x"}}}, "dialog_open", "not_started")
	c.OK("handle_dialog", args{"accept": true}).Is("changes", nil)
}

func TestBeforeUnload(t *testing.T) {
	c, site := fresh(t)
	sticky := site.Page("/", `<a href="/away">Away</a><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	c.Go(sticky)
	c.Click("a").Is("dialog.type", "beforeunload").Is("navigated", false)
	c.OK("handle_dialog", args{"accept": false}).Is("url", sticky).Is("navigationPending", nil)
	c.Go(site.URL+"/away").Is("dialog.type", "beforeunload").Is("navigated", false)
	c.OK("handle_dialog", args{"accept": true}).Is("url", site.URL+"/away").Is("navigated", true)
	c.Go(sticky)
	c.Click("a")
	c.Go(site.URL+"/elsewhere").Is("url", site.URL+"/elsewhere")
	c.Go(sticky)
	c.Click("body")
	c.OK("close_page", nil).Is("pages", []any{})
}

func TestDialogPolicy(t *testing.T) {
	for policy, answer := range map[string]string{"accept": "true", "dismiss": "false"} {
		c, site := own(t, func(c *tools.Config) { c.Browser.Dialogs = policy })
		c.Go(site.Page("/", `<button onclick="tell(confirm('Sure?'))">Go</button>`))
		c.Click("button").Is("dialog.state", policy+"ed")
		told(t, site, answer)
	}
}

func attachment(name, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		text(body)(w, r)
	}
}

func TestDownloads(t *testing.T) {
	c, site := showing(t, `<a href="/report">Report</a> <a href="/big">Big</a> <a href="/report" target="_blank">Tab</a>
		<button onclick="const a = document.createElement('a'); `+
		`a.href = window.URL.createObjectURL(new Blob(['made'])); a.download = 'made.txt'; a.click()">Make</button>`)
	report := site.Handle("/report", after(100*time.Millisecond, attachment("../../report.csv", "a,b")))
	site.Handle("/big", attachment("big.bin", strings.Repeat("x", 3<<20)))
	first := c.Click("text=Report").Is("navigated", false).Is("changes.downloads.0.state", "completed").
		Is("changes.downloads.0.bytes", 3).Str("changes.downloads.0.path")
	second := c.Go(report).Is("navigated", false).Str("changes.downloads.0.path")
	if first == second || filepath.Dir(first) != filepath.Join(os.TempDir(), "output") || content(t, first) != "a,b" ||
		content(t, second) != "a,b" {
		t.Errorf("the files are %s and %s", first, second)
	}
	same(t, content(t, c.Click("text=Make").Str("changes.downloads.0.path")), "made")
	same(t, content(t, c.Click("text=Tab").Str("changes.downloads.0.path")), "a,b")
	c.Click("text=Big").Is("changes.downloads.0.state", "too_large").Is("changes.downloads.0.path", nil)
	c.OK("list_downloads", nil).Has(first, "too_large")
}

func TestPDF(t *testing.T) {
	c, site := showing(t, `<title>Invoice</title><h1>Total due: 42 €</h1>`)
	pdf := content(t, c.OK("save_pdf", nil).Str("path"))
	saved := c.Go(site.Handle("/invoice", browsertest.Content("application/pdf", pdf))).Is("status", 200).
		Is("changes.downloads.0.name", "invoice.pdf")
	same(t, content(t, saved.Str("changes.downloads.0.path")), pdf)
	c.OK("read_page", nil).Has("Total due: 42 €")
	c.OK("verify_quote", args{"quote": "due: 42"}).Is("verified", true)
	c.Go(site.URL)
	c.OK("read_page", args{"download": "invoice.pdf"}).Has("Total due")
}

func TestHTTPAuthentication(t *testing.T) {
	right, _ := browser.ParseLogin("a.localhost=ada:p:w,1")
	wrong, _ := browser.ParseLogin("b.localhost=ada:nope")
	protected := func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "p:w,1" {
			w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write([]byte("<title>Answer</title>"))
	}
	c, site := own(t, func(c *tools.Config) { c.Browser.Logins = []browser.Login{right, wrong} })
	site.Handle("/private", protected)
	c.Go(site.At("a.localhost")+"/private").Is("status", 200)
	c.Go(site.At("b.localhost")+"/private").Is("status", 401).Has("refused the credentials")
	c.Go(site.At("sub.a.localhost")+"/private").Is("status", 401).Has("needs credentials", "--http-auth")
	for _, r := range site.Requests("/private") {
		if strings.HasPrefix(r.Host, "sub.") && r.Header.Get("Authorization") != "" {
			t.Error("a subdomain got the credentials")
		}
	}

	c, site = showing(t, `<button onclick="fetch('/private').then((r) => tell(r.status))">Go</button>`)
	site.Handle("/private", protected)
	c.Click("button").Is("changes.failedRequests.0.status", 401)
	told(t, site, "401")
}

func kill(t *testing.T, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Kill()
	}
	if err != nil || pid <= 0 {
		t.Fatalf("killing %d: %v", pid, err)
	}
}

func TestKilledBrowserAndRenderer(t *testing.T) {
	c, site := own(t, func(*tools.Config) {})
	home := site.Page("/", "<button>Go</button>")
	c.Go(home)
	ref := c.OK("snapshot", nil).Ref("Go")
	for _, pid := range browsertest.Descendants(c.OK("get_status", nil).Get("pid").Int(), "--type=renderer") {
		kill(t, pid)
	}
	c.Fails("snapshot", nil, "page_crashed", "not_started").Has("lost")
	c.Fails("click", args{"target": ref}, "page_crashed", "not_started")
	c.Go(home).Is("status", 200)
	c.Fails("click", args{"target": ref}, "stale_ref", "not_started")

	ref = c.OK("snapshot", nil).Ref("Go")
	kill(t, c.OK("get_status", nil).Get("pid").Int())
	c.Fails("click", args{"target": ref}, "browser_crashed", "not_started").Has("page-1", home)
	c.Go(home).Is("notice", nil)
	c.Fails("click", args{"target": ref}, "stale_ref", "not_started")

	kill(t, c.OK("get_status", nil).Get("pid").Int())
	c.Go(home).Has("page-2", "gone")
	c.OK("list_pages", nil).Is("pages.0.pageId", "page-3")
}

func TestRestartKeepsTheEngine(t *testing.T) {
	mirror := browsertest.NewSite(t)
	mirror.Handle("*", http.NotFound)
	c, site := own(t, func(c *tools.Config) {
		t.Setenv("PATH", filepath.Dir(c.Browser.Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
		c.Browser.Path, c.Browser.Source.Mirror = "", mirror.URL
	})
	c.Go(site.URL).Has("fallback")
	asked := len(mirror.Requests(""))
	kill(t, c.OK("get_status", nil).Get("pid").Int())
	c.Go(site.URL).Is("status", 200).Lacks("fallback")
	same(t, asked > 0 && len(mirror.Requests("")) == asked, true)
}

func TestLongEndlessLoop(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(*tools.Config) {})
	home := site.Page("/", `<button id="once" onclick="setTimeout(() => { tell('loop'); for (;;); }, 600)">Once</button>
		<button id="again" onclick="setInterval(() => { tell('loop'); for (;;); }, 600); `+
		`setInterval(() => { for (;;); }, 610)">Again</button>`)
	c.Go(home)
	c.Click("#once")
	site.Told(1)
	c.Fails("snapshot", nil, "page_unresponsive", "not_started").Has("navigate")
	c.OK("list_pages", nil).Is("pages.0.url", home)
	c.Go(home).Is("status", 200).Has("did not finish")
	c.Click("#again")
	site.Told(2)
	c.Go(home).Is("status", 200).Has("did not finish")
	loops := len(site.Told(0))
	c.Click("#once")
	site.Told(loops + 1)
	c.OK("close_page", nil).Is("pages", []any{}).Has("did not finish")
	c.Go(home).Is("status", 200)
}

func TestCancelledNavigationLeavesThePageUsable(t *testing.T) {
	c, site := showing(t, "<p>Still here</p>")
	ctx, cancel := context.WithCancel(t.Context())
	loading := begin(ctx, c, "navigate", args{"url": site.Handle("/hang", browsertest.Never)})
	site.Await("/hang")
	cancel()
	loading()
	c.OK("get_text", nil).Has("Still here")
}

func TestLongLimitsRefuse(t *testing.T) {
	c, _ := showing(t, "<input>")
	c.Fails("type_text", args{"target": "input", "text": strings.Repeat("x", 100_001)}, "invalid_argument",
		"not_started").Has("100000")
	c.Fails("snapshot", args{"padding": strings.Repeat("x", 2<<20)}, "limit", "not_started")
	c.Fails("teleport", nil, "unknown_tool", "not_started")
	c.Fails("solve_challenge", nil, "tool_disabled", "not_started").Has("--allow-challenge")
	for range 29 {
		c.OK("open_page", nil)
	}
	c.Fails("open_page", nil, "limit", "not_started").Has("30")
}

func TestIdleBrowserCloses(t *testing.T) {
	const marker = "--idle-test"
	c, site := own(t, func(c *tools.Config) {
		c.IdleTimeout = 400 * time.Millisecond
		c.Browser.Args = append(c.Browser.Args, marker)
	})
	// The browser may close between any two calls, so it is looked for during one, which outlasts the limit.
	found := make(chan []int, 1)
	slow := site.Handle("/slow", after(600*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
		found <- browsertest.Descendants(os.Getpid(), marker)
		browsertest.HTML("<title>Slow</title>")(w, r)
	}))
	// The end of this call sets the timer, which then runs out during the next.
	c.OK("get_status", nil)
	c.Go(slow).Is("title", "Slow")
	var pids []int
	select {
	case pids = <-found:
	default:
	}
	if len(pids) == 0 {
		t.Fatal("no browser ran at the end of the call")
	}
	browsertest.Eventually(t, "the browser to exit", func() bool { return !browsertest.Alive(pids[0]) })
	c.Go(site.URL).Has("without a call")
}
