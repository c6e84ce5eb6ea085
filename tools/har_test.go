package tools_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// harEntries returns a file's entries by the path of their address. A read may come amid a write, and then has none.
func harEntries(t *testing.T, path string) map[string]gson.JSON {
	t.Helper()
	entries := map[string]gson.JSON{}
	for _, entry := range gson.NewFrom(content(t, path)).Get("log.entries").Arr() {
		address, _, _ := strings.Cut(entry.Get("request.url").Str(), "?")
		entries[address[strings.LastIndex(address, "/"):]] = entry
	}
	return entries
}

func TestHARHoldsAllTrafficAndNoCredentials(t *testing.T) {
	const typed, cookie, bearer, badge = "plain wörd&1", "crumb-7731x", "bearer-9920z", "staging"
	site := browsertest.NewSite(t)
	config := toolstest.Config(t)
	config.HARFile = filepath.Join(t.TempDir(), "new", "run.har")
	config.Caps = []string{"debug"}
	config.Secrets = secrets(t, "KEY=vault-4471!\nKEY_HOSTS=a.localhost\n")
	config.Browser.Hosts = hosts(t, "a.localhost", "b.localhost")
	header, err := browser.ParseHeader("a.localhost=X-Badge:" + badge)
	expect.NoError(t, err)
	config.Browser.Headers = []browser.Header{header}
	server, err := tools.New(config)
	expect.NoError(t, err)
	c := toolstest.Attach(t, server)

	site.Handle("/start", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie})
		http.Redirect(w, r, "/form", http.StatusFound)
	})
	site.Handle("/echo", func(w http.ResponseWriter, r *http.Request) {
		for _, values := range r.Header {
			_, _ = w.Write([]byte(values[0] + "\n"))
		}
	})
	site.Handle("/slow", after(300*time.Millisecond, text("late")))
	site.Handle("/big", text(strings.Repeat("x", 300<<10)))
	site.Handle("/never", browsertest.Never)
	site.Handle("/away", redirect(302, site.At("c.localhost")+"/refused"))
	site.Handle("/worker.js", browsertest.Content("text/javascript", "fetch('/by-worker').then((r) => r.text())"))
	site.Page("/frame", `<script>fetch('/by-frame').then((r) => r.text())</script>`)
	authorization := base64.StdEncoding.EncodeToString([]byte("Bearer " + bearer))
	site.Page("/form", `<form method="post" action="/sent?q=a|b"><input name="user" value="ada">
		<input id="key" name="k">
		<input id="pw" name="p" type="password" onchange="navigator.sendBeacon('/copy', btoa(key.value))"></form>
		<iframe src="`+site.At("b.localhost")+`/frame"></iframe><button onclick="document.forms[0].submit()">Go</button>
		<script>new Worker('/worker.js'); new Image().src = '/never';
		for (const path of ['/echo', '/slow', '/big', '/mocked'])
			fetch(path, {headers: {Authorization: atob('`+authorization+`')}})
				.then((r) => r.text());
		fetch('http://127.0.0.1:1/dead')</script>`)
	c.OK("route", args{"pattern": "*/mocked", "status": 503})
	c.Go(site.At("a.localhost") + "/start")
	browsertest.Eventually(t, "the entries in the open file", func() bool {
		entries := harEntries(t, config.HARFile)
		for _, path := range strings.Fields("/echo /slow /big /mocked /dead /by-frame /worker.js /by-worker") {
			if _, found := entries[path]; !found {
				return false
			}
		}
		return true
	})
	c.OK("fill_form", args{"fields": []args{
		{"target": "#key", "value": "{{secret:KEY}}"}, {"target": "#pw", "value": typed},
	}})
	c.Click("button")
	c.Call("open_page", args{"url": site.At("a.localhost") + "/away"})
	_, err = tools.New(config)
	expect.Error(t, err, "another run or session is writing")
	expect.NoError(t, server.Close())

	whole := content(t, config.HARFile)
	same(t, json.Valid([]byte(whole)), true)
	ownerOnly(t, config.HARFile)
	same(t, site.Await("/echo").Header.Get("X-Badge"), badge)
	for _, leak := range []string{"plain+w", "plain w", cookie, bearer, badge, "vault-", "dmF1bHQtNDQ3MS"} {
		if strings.Contains(whole, leak) {
			t.Errorf("the file holds %q", leak)
		}
	}
	entries := harEntries(t, config.HARFile)
	for _, want := range [][3]string{
		{"/start", "response.status", "302"},
		{"/start", "response.redirectURL", "/form"},
		{"/start", "response.cookies.0.name", "sid"},
		{"/form", "request.cookies.0.value", "{{hidden}}"},
		{"/sent", "request.postData.text", "user=ada&k={{secret:KEY}}&p={{hidden}}"},
		{"/sent", "request.url", "/sent?q=a%7Cb"},
		{"/echo", "response.content.text", "Mozilla"},
		{"/slow", "response.content.text", "late"},
		{"/big", "response.content.comment", "over 256 KiB"},
		{"/dead", "response._error", "net::ERR_"},
		{"/never", "request.method", "GET"},
		{"/mocked", "comment", "routed"},
		{"/refused", "comment", "blocked by --allowed-host"},
	} {
		entry, found := entries[want[0]]
		if !found || !strings.Contains(entry.Get(want[1]).String(), want[2]) {
			t.Errorf("%s lacks %s with %q (found: %v)", want[0], want[1], want[2], found)
		}
	}
	if slow := entries["/slow"]; slow.Get("timings.wait").Num() < 290 || slow.Get("time").Num() > 60_000 {
		t.Errorf("the timings are %s", slow.Get("timings").JSON("", ""))
	}
}

func TestHARReplacesOnlyItsOwnFile(t *testing.T) {
	dir := t.TempDir()
	open := func(path string) error {
		server, err := tools.New(tools.Config{HARFile: path})
		if err != nil {
			return err
		}
		return server.Close()
	}
	notes := write(t, dir+"/notes.har", `{"log":{"version":"1.2"}}`)
	expect.Error(t, open(notes), "no HAR file of this program's")
	same(t, content(t, notes), `{"log":{"version":"1.2"}}`)
	expect.Error(t, open(dir), "is a folder")
	expect.Error(t, open(notes+"/below.har"), "Give a path that you can write")
	expect.NoError(t, open(dir+"/run.har"))
	expect.NoError(t, open(dir+"/run.har"))
	same(t, json.Valid([]byte(content(t, dir+"/run.har"))), true)

	two := tools.Config{HARFile: dir + "/run.har", MoreSessions: []tools.Config{{Name: "b", HARFile: dir + "/run.har"}}}
	expect.Error(t, two.Check(), "can't share a har")
	expect.Error(t, tools.Config{HARFile: dir + "/a", AuditLog: dir + "/a"}.Check(), "another flag writes")
}
