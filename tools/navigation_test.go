package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestNavigationReportsStatusAndHistory(t *testing.T) {
	c, site := fresh(t)
	first := site.Page("/a", "<title>A</title>")
	second := site.Handle("/b", status(404, browsertest.HTML("<title>Gone</title>")))
	c.Go(first).Is("status", 200).Is("title", "A").Is("navigated", true).Is("outcome", "completed")
	c.Go(site.Handle("/hop", redirect(302, second))).Is("status", 404).Is("url", second).Is("title", "Gone")
	c.OK("navigate_back", nil).Is("url", first).Is("navigated", true)
	c.OK("navigate_forward", nil).Is("url", second)
	c.OK("navigate_forward", nil).Is("navigated", false).Has("no entry")
	c.Go(first+"#part").Is("url", first+"#part")
	c.Go(first+"#other").Is("navigated", true)
	c.OK("navigate_back", nil).Is("url", first+"#part").Is("navigated", true)
	before := len(site.Requests("/a"))
	c.OK("reload", nil).Is("navigated", true).Is("status", 200)
	same(t, len(site.Requests("/a")), before+1)
	c.Go(site.Handle("/empty", status(500, text("")))).Is("status", 500)
	c.Go(site.Handle("/none", status(204, text("")))).Is("navigated", false)
}

func TestNavigationFailuresNameTheCause(t *testing.T) {
	c, site := showing(t, "<title>Here</title>")
	for _, address := range []string{
		"file:///etc/hostname", "javascript:alert(1)", "data:text/html,x", "about:blank", "chrome://version",
		"example.test/x", "http://u:p@localhost/",
	} {
		c.Fails("navigate", args{"url": address}, "invalid_url", "not_started")
		c.Fails("open_page", args{"url": address}, "invalid_url", "not_started")
	}
	same(t, len(c.OK("list_pages", nil).Get("pages").Arr()), 1)
	c.Fails("navigate", args{"url": "http://nowhere.test/"}, "navigation_failed", "not_started").Has("does not resolve")
	c.Fails("navigate", args{"url": "http://127.0.0.1:2/"}, "navigation_failed", "not_started").Has("REFUSED")
	c.Go(site.URL).Is("title", "Here")
}

func TestActionWaitsForItsNavigation(t *testing.T) {
	c, site := fresh(t)
	address := site.Handle("/form", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			after(400*time.Millisecond, browsertest.HTML(`<title>Posted</title><p class="error">Wrong password</p>`+
				`<p>Try again later</p><p>Sign in</p>`))(w, r)
			return
		}
		browsertest.HTML(`<p>Sign in</p><form method="post"><button>Send</button></form>`+
			`<button onclick="setTimeout(() => location = '/later', 60)">Later</button>`)(w, r)
	})
	c.Go(address)
	send := c.OK("snapshot", nil).Ref("Send")
	c.Click(send).Is("navigated", true).Is("title", "Posted").Is("url", address).Is("status", 200).
		Is("changes.validation", []string{"Wrong password"}).Is("changes.text", []string{"Try again later"})
	c.Fails("click", args{"target": send}, "stale_ref", "not_started")
	c.Go(address)
	c.Click("text=Later").Is("url", site.URL+"/later")
}

func TestSlowNavigationIsPending(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(*tools.Config) {})
	release := make(chan struct{})
	site.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			browsertest.HTML("<title>At last</title>")(w, r)
		case <-r.Context().Done():
		}
	})
	home := site.Page("/", `<title>Home</title><a href="/slow">Go</a>`)
	c.Go(home)
	c.Click("a").Is("navigationPending", true).Is("url", home).Is("title", "Home").Is("navigated", false)
	close(release)
	c.OK("wait_for", args{"condition": args{"kind": "url", "url": "**/slow"}}).Is("title", "At last")
	same(t, len(site.Requests("/slow")), 1)
}

func TestBrowserStartsOnceAndOnlyWhenNeeded(t *testing.T) {
	c, site := own(t, func(*tools.Config) {})
	c.OK("list_pages", nil).Is("running", false).Is("pages", []any{})
	c.OK("get_status", nil).Is("running", false).Is("persona.seed", "test")
	c.Fails("close_page", nil, "no_such_page", "not_started")
	c.Fails("navigate", args{"url": "ftp://x"}, "invalid_url", "not_started")
	c.OK("list_pages", nil).Is("running", false)
	var calls sync.WaitGroup
	for range 6 {
		calls.Go(func() {
			if r, err := c.Try(t.Context(), "navigate", args{"url": site.URL}); err != nil || r.IsError {
				t.Errorf("a racing call failed: %v %s", err, r.Text)
			}
		})
	}
	calls.Wait()
	c.OK("list_pages", nil).
		Is("pages", []args{{"pageId": "page-1", "current": true, "title": "Plain", "url": site.URL + "/"}})
	c.OK("close_page", nil).Is("running", true).Is("pages", []any{})
	c.OK("open_page", nil).Is("pageId", "page-2").Is("url", "about:blank")
}

func TestPagesAndPopups(t *testing.T) {
	c, site := fresh(t)
	site.Page("/signin",
		`<title>Sign in</title><button onclick="opener.postMessage('hi', '*'); window.close()">Allow</button>`)
	first := c.OK("open_page", args{
		"url": site.Page("/", `<title>Home</title><a href="/tab" target="_blank">Tab</a> <a href="/plain">Plain</a>
		<button onclick="window.open('/signin', 'w', 'width=400,height=300')">Popup</button>`+
			`<script>onmessage = (e) => tell(e.data)</script>`),
	}).Str("pageId")
	second := c.OK("open_page", args{"url": site.URL + "/other"}).Is("current", true).Str("pageId")
	tab := c.OK("click", args{"target": "text=Tab", "pageId": first}).Is("navigated", false).Str("newPages.0")
	c.OK("list_pages", nil).Is("pages.1.pageId", second).Is("pages.1.current", true).Is("pages.2.pageId", tab).
		Is("pages.2.url", site.URL+"/tab")
	c.OK("select_page", args{"pageId": first}).Is("title", "Home")
	same(t, len(c.OK("click", args{"target": "text=Plain", "button": "middle"}).Get("newPages").Arr()), 1)
	c.OK("select_page", args{"pageId": c.Click("text=Popup").Str("newPages.0")}).Is("title", "Sign in")
	c.Click("text=Allow").Is("pageClosed", true)
	told(t, site, "hi")
	c.OK("list_pages", nil).Is("pages.0.current", true)
	c.Fails("select_page", args{"pageId": "page-0"}, "no_such_page", "not_started").Has(first)
}

func TestCrossSiteFrames(t *testing.T) {
	c, site := fresh(t)
	site.Page("/deep", `<div style="height:500px"></div><button onclick="tell('deep ' + event.isTrusted); `+
		`this.after('Deep done')">Deep</button>`)
	site.Page("/inner", fmt.Sprintf(`<form action="/sent"><input name="q" aria-label="Query"></form>`+
		`<iframe src="%s/deep" style="margin:20px;border:9px solid;padding:7px"></iframe>`, site.At("c.localhost")))
	c.Go(site.Page("/",
		fmt.Sprintf(`<button>Top</button><div style="height:1500px"></div>`+
			`<iframe name="pay" width="500" height="300" src="%s/inner"></iframe>
		<button>Bottom</button><iframe srcdoc="<a href='/x'>Local</a>"></iframe>`+
			`<iframe hidden srcdoc="<button>Unseen</button>"></iframe>`, site.At("b.localhost"))))
	c.OK("wait_for", args{"condition": args{"kind": "load", "state": "load"}})
	snapshot := c.OK("snapshot", nil).Lacks("Unseen")
	var names []string
	for line := range strings.Lines(snapshot.Text) {
		names = append(names, strings.Split(line, `"`)[1])
	}
	same(t, strings.Join(names, " "), "Top Query Deep Bottom Local")
	c.Click(snapshot.Ref("Deep")).Is("changes.text", []string{"Deep done"})
	told(t, site, "deep true")

	frames := c.OK("list_frames", args{"includeBox": true}).Is("frames.1.name", "pay").Is("frames.1.box.width", 504)
	inner := frames.Str("frames.1.frameId")
	frames.Is("frames.2.parentFrameId", inner).Is("frames.4.box", nil)
	c.OK("find_elements", args{"text": "deep"}).Has(snapshot.Ref("Deep"))
	c.OK("snapshot", args{"frameId": inner}).Has("Query").Lacks("Top")
	c.Fails("click", args{"target": c.OK("snapshot", nil).Ref("Top"), "frameId": inner}, "invalid_argument",
		"not_started")
	c.OK("type_text", args{"target": "input", "frameId": inner, "text": "bolts", "submit": true}).Is("navigated", false)
	same(t, site.Await("/sent").Query, "q=bolts")
	c.OK("get_text", args{"frameId": inner}).Has("A plain page")
}

func TestWaitFor(t *testing.T) {
	c, site := showing(t, `<p id="spinner">Loading</p><button onclick="setTimeout(() => { spinner.remove(); `+
		`document.body.append('All   READY'); history.pushState(0, '', '/done?id=1') }, 700)">Go</button>`)
	wait := func(condition any) args { return args{"condition": condition, "timeoutMs": 5000} }
	c.Fails("wait_for", args{"condition": args{"kind": "text", "text": "all ready"}, "timeoutMs": 100}, "timeout",
		"not_started")
	waiting := begin(t.Context(), c, "wait_for", wait(args{"kind": "text", "text": "all ready"}))
	c.Click("button")
	waiting().Is("kind", "text").Is("ok", true)
	c.OK("wait_for", wait(`{"kind":"element","target":"#spinner","state":"detached"}`))
	c.OK("wait_for", wait(args{"kind": "element", "target": "#absent", "state": "hidden"}))
	c.OK("wait_for", wait(args{"kind": "url", "url": site.URL + "/done*"}))
	c.Fails("wait_for", args{"condition": args{"kind": "url", "url": "**/done"}, "timeoutMs": 100}, "timeout",
		"not_started")
	c.OK("wait_for", wait(args{"kind": "load", "state": "networkidle"}))
	c.OK("wait_for", wait(args{"kind": "time", "timeMs": 0}))
	for _, bad := range []args{
		{"kind": "load"}, {"kind": "time"}, {"kind": "url", "url": "{a"}, {"kind": "element"}, {"kind": "soon"},
	} {
		c.Fails("wait_for", wait(bad), "invalid_argument", "not_started")
	}
}

func TestEvaluate(t *testing.T) {
	c, _ := showing(t, `<p id="p">Hi</p><script>var own = {a: [1, "<b>"]}</script>`)
	for expression, want := range map[string]string{
		"own":                        `{"a":[1,"<b>"]}`,
		"'raw'":                      "raw",
		"void 0":                     "undefined",
		"null":                       "null",
		"let x = 2; x * 2":           "4",
		"let x = 3; x":               "3",
		"Promise.resolve('late')":    "late",
		"await Promise.resolve([1])": "[1]",
		"({a: 1})":                   `{"a":1}`,
		"1/0":                        "Infinity",
		"new Date(0)":                `"1970-01-01T00:00:00.000Z"`,
	} {
		same(t, script(c, expression), want)
	}
	same(t, c.OK("evaluate", args{"expression": "(el) => el.textContent + own.a[0]", "target": "#p"}).Text, "Hi1")
	c.Fails("evaluate", args{"expression": "throw new Error('boom')"}, "script_error", "partial").Has("boom")
	c.Fails("evaluate", args{"expression": "Promise.reject(new Error('later'))"}, "script_error", "partial").
		Has("later")
	c.Fails("evaluate", args{"expression": "1 +"}, "script_error", "not_started")
	for _, endless := range []string{"while (true);", "new Promise(() => {})"} {
		// On a slow machine the time can run out before the script is sent.
		var r toolstest.Result
		browsertest.Eventually(t, "the start of "+endless, func() bool {
			r = c.Call("evaluate", args{"expression": endless, "timeoutMs": 200})
			return r.Str("outcome") != "not_started"
		})
		same(t, r.IsError, true)
		r.Is("code", "timeout").Is("outcome", "unknown")
	}
	long := c.OK("evaluate", args{"expression": "'😀'.repeat(100000)"}).Has("truncated: 200000").Lacks("\uFFFD")
	if len([]rune(long.Text)) > 25_100 {
		t.Errorf("the result has %d characters", len([]rune(long.Text)))
	}
}
