package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func toolNames(t *testing.T, c *toolstest.Client) (names []string) {
	t.Helper()
	list, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func ownerOnly(t *testing.T, path string) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("%s is not its owner's alone: %v %v", path, info, err)
	}
}

func TestReadMode(t *testing.T) {
	c, site := own(t, func(c *tools.Config) {
		c.Mode = "read"
		c.AllowEval = true
		c.Caps = []string{"all"}
	})
	names := toolNames(t, c)
	for _, name := range []string{
		"click", "click_at", "drag", "type_text", "fill_form", "select_option", "set_checked", "press_key", "evaluate",
		"set_cookies",
	} {
		same(t, slices.Contains(names, name), false)
		c.Fails(name, args{"target": "button"}, "mode_refused", "not_started")
	}
	c.Go(site.Page("/", `<p>One</p><button onclick="fetch('/clicked')">More</button><a href="/two">Next</a>`))
	site.Page("/two", "<p>Two</p>")
	c.Fails("batch", args{"steps": []args{{"tool": "click", "arguments": args{"target": "button"}}}}, "batch_stopped",
		"not_started").Has("mode_refused")
	c.OK("extract", args{"rows": "p", "fields": []args{{"name": "t"}}, "next": "button"}).Is("complete", false).
		Has("no clicks")
	c.OK("extract", args{"rows": "p", "fields": []args{{"name": "t"}}, "next": "a"}).Is("rows.1.t", "Two")
	same(t, len(site.Requests("/clicked")), 0)
}

func TestDraftModeStopsEverySubmission(t *testing.T) {
	c, site := own(t, func(c *tools.Config) { c.Mode = "draft" })
	c.Go(site.Page("/", `<form action="/sent"><input id="text" name="q"></form>
		<form action="/sent"><select id="get" onchange="form.submit()"><option>a<option>b</select></form>
		<form action="/sent" method="post"><select id="post" onchange="form.submit()"><option>a<option>b</select></form>
		<form action="/sent" target="_blank"><input id="blank" type="checkbox" onchange="form.submit()"></form>
		<form action="/sent" target="sink"><input id="framed" type="checkbox" onchange="form.submit()"></form>`+
		`<iframe name="sink"></iframe>
		<form onsubmit="fetch('/sent'); return false">`+
		`<input id="scripted" type="checkbox" onchange="form.requestSubmit()"></form><div id="host"></div>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<form onsubmit="fetch(\'/sent\'); return false">`+
		`<input id="shadowed" type="checkbox" onchange="form.requestSubmit()"></form>'</script>`))
	c.OK("type_text", args{"target": "#text", "text": "kept"}).Is("value", "kept")
	c.Fails("type_text", args{"target": "#text", "text": "x", "submit": true}, "mode_refused", "not_started")
	c.Fails("type_text", args{"target": "#text", "text": "line\n"}, "mode_refused", "partial")
	c.Fails("press_key", args{"key": "Enter"}, "mode_refused", "not_started")
	for _, id := range []string{"#get", "#post"} {
		c.OK("select_option", args{"target": id, "values": []string{"b"}}).Is("changes.submissionStopped", true).
			Is("navigated", false)
	}
	for _, id := range []string{"#blank", "#framed", "#scripted", "#shadowed"} {
		c.OK("set_checked", args{"target": id, "checked": true}).Is("changes.submissionStopped", true)
	}
	same(t, len(site.Requests("/sent")), 0)
	c.OK("select_option", args{"target": "#post", "values": []string{"a"}})
	c.Go(site.URL+"/sent").Is("status", 200)
	same(t, site.Await("/sent").Method, "GET")
}

const password = `p$ss_w*rd "<&>" 42é`

func secrets(t *testing.T, text string) *tools.Secrets {
	t.Helper()
	parsed, err := tools.ReadSecrets(write(t, filepath.Join(t.TempDir(), "secrets.env"), text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestSecretsAreTypedButNeverShown(t *testing.T) {
	dir := t.TempDir()
	c, site := own(t, func(c *tools.Config) {
		c.Secrets = secrets(t,
			"\uFEFF# mine\r\n\r\nexport pw='"+password+"'\r\nPW_Hosts = A.localhost; https://c.localhost/\r\n")
		c.AllowEval = true
		c.Caps = []string{"all"}
		c.AuditLog = dir + "/audit.jsonl"
		c.TraceDir = dir
		c.RecordFile = dir + "/steps.json"
		c.Browser.OutputDir = dir
	})
	site.Page("/field", `<input id="pw" oninput="tell('leak')">`)
	site.Page("/",
		fmt.Sprintf(`<form action="/sent"><input id="pw" name="pw" oninput="echo.textContent = document.title = `+
			`value; console.log(value)"></form><input id="short" maxlength="6">
		<p id="echo"></p><iframe src="%s/field"></iframe>`, site.At("b.localhost")))
	typing := args{"target": "#pw", "text": "{{secret:PW}}"}
	c.Go(site.At("sub.a.localhost") + "/field")
	c.Fails("type_text", typing, "secret_refused", "not_started")
	c.Go(site.Page("/hop", fmt.Sprintf(`<script>location = 'http://%s@a.localhost.b.localhost:%d/field'</script>`,
		strings.Repeat("x", 4000-len("http://@a.localhost")), site.Port)))
	c.Fails("type_text", typing, "secret_refused", "not_started")
	c.Go(site.At("a.localhost"))
	c.Fails("type_text", args{"target": "#pw", "text": "{{secret:PW}}", "frameId": "url=**/field"}, "secret_refused",
		"not_started").Has("b.localhost")
	c.Fails("type_text", args{"target": "#pw", "text": "{{secret:OTHER}}"}, "unknown_secret", "not_started")
	results := []toolstest.Result{
		c.Fails("type_text", args{"target": "#short", "text": "{{secret:PW}}"}, "value_mismatch", "partial"),
		c.OK("type_text", typing).Is("title", "{{secret:PW}}"),
		c.OK("snapshot", nil),
		c.OK("get_text", nil).Has("{{secret:PW}}"),
		c.OK("list_console", nil),
		c.OK("read_page", nil),
		c.OK("read_page", args{"format": "html"}),
		c.OK("extract", args{"rows": "#echo", "fields": []args{{"name": "t"}}, "saveAs": "rows.jsonl"}),
		c.OK("evaluate", args{
			"expression": "[pw.value, pw.value.toUpperCase(), encodeURIComponent(pw.value), JSON.stringify(pw.value)]",
		}),
		c.OK("press_key", args{"key": "Enter"}).Has("/sent?pw={{secret:PW}}"),
		c.OK("list_requests", nil),
		c.OK("list_pages", nil),
		c.OK("get_status", nil).Is("policy.secrets", []string{"PW"}),
	}
	same(t, site.Await("/sent").Query, "pw=p%24ss_w*rd+%22%3C%26%3E%22+42%C3%A9")
	same(t, len(site.Requests("/told")), 0)
	files, _ := filepath.Glob(dir + "/*")
	same(t, len(files), 4)
	var texts []string
	for _, r := range results {
		texts = append(texts, r.Text+toolstest.Structured(r).JSON("", ""))
	}
	for _, file := range files {
		ownerOnly(t, file)
		texts = append(texts, content(t, file))
	}
	for _, text := range texts {
		if lower := strings.ToLower(text); strings.Contains(lower, "ss_w") || strings.Contains(lower, `ss\_w`) {
			t.Errorf("the secret shows in %.2000s", text)
		}
	}
}

func TestBadSecretsFilesAreRefusedWithoutTheValue(t *testing.T) {
	for text, want := range map[string]string{
		"PW=hunter2":                             "PW_HOSTS=",
		"PW=hunter2\nPW_HOSTS=":                  "no hosts",
		"PW=hunter2\nPW_HOSTS=a.test/login":      "path",
		"PW_HOSTS=a.test":                        "no PW",
		"PW_HOSTS=a.test\n\nPW=\"hunter2\n":      "line 3",
		"My secrets\nPW=hunter2\nPW_HOSTS=a.b\n": "line 1",
		"PW=hunter2\npw=hunter2\nPW_HOSTS=a.b":   "twice",
		"":                                       "no secrets",
	} {
		_, err := tools.ReadSecrets(write(t, filepath.Join(t.TempDir(), "s.env"), text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAuditLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	c, site := own(t, func(c *tools.Config) {
		c.AuditLog = path
		c.Caps = []string{"automation"}
	})
	page := site.Page("/form", "<input>")
	c.Go(page + "?token=abc#frag")
	c.OK("batch", args{"steps": []args{{"tool": "type_text", "arguments": args{"target": "input", "text": "private"}}}})
	c.Call("navigate", args{"url": "https://ada:pw@x.test/a?token=abc"})
	c.Call("evaluate", args{"expression": "1"})
	var got []string
	for line := range strings.Lines(content(t, path)) {
		var entry args
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry["time"] == nil ||
			entry["durationMs"] == nil {
			t.Fatalf("the line %q: %v", line, err)
		}
		got = append(got, fmt.Sprint(entry["tool"], " ", entry["outcome"], " ", entry["url"], " ", entry["textLength"]))
	}
	same(t, strings.Join(got, "\n"),
		fmt.Sprintf("navigate completed %s <nil>\ntype_text completed %[1]s 7\nbatch completed <nil> <nil>\n"+
			"navigate not_started https://x.test/a <nil>\nevaluate not_started <nil> <nil>", page))
	same(t, strings.Contains(content(t, path), "private"), false)
	ownerOnly(t, path)
}

func TestDebugToolsAndTrace(t *testing.T) {
	dir := t.TempDir()
	c, site := own(t, func(c *tools.Config) {
		c.Caps = []string{"debug"}
		c.TraceDir = dir
	})
	site.Handle("/api", status(500, text("database is down")))
	c.Go(site.Page("/", `<title>&lt;script&gt;tell('ran')&lt;/script&gt;</title>`+
		`<button onclick="console.warn('<img src=/injected>', 2); document.cookie = 'id=crumb';
		fetch('/api', {method: 'POST', body: 'sent', headers: {Authorization: 'Bearer crumb'}}).then((r) => `+
		`r.text()); missing()">Go</button>`))
	c.Click("button")
	browsertest.Eventually(t, "the exception", func() bool {
		return strings.Contains(c.OK("list_console", nil).Text, "Uncaught ReferenceError: missing")
	})
	c.OK("list_console", nil).Has("<img src=/injected> 2")
	c.OK("list_console", args{"level": "error"}).Lacks("injected")
	index := c.OK("list_requests", args{"failedOnly": true}).Is("requests.0.status", 500).Is("requests.1", nil).
		Get("requests.0.index").Int()
	c.OK("get_request", args{"index": index}).Is("requestBody", "sent").Is("responseBody", "database is down").
		Is("requestHeaders.Authorization", "<hidden>").Lacks("crumb")
	c.Call("click", args{"target": "e999"})

	reports, _ := filepath.Glob(dir + "/*.html")
	viewer, _ := fresh(t)
	viewer.Go(site.Handle("/report", browsertest.Content("text/html", content(t, reports[0]))))
	viewer.OK("get_text", nil).Has("click completed", "unknown_ref", "<img src=/injected> 2", "/api: HTTP 500",
		"Uncaught ReferenceError").Lacks("never ended")
	same(t, script(viewer, "[document.scripts.length, [...document.images].map((i) => i.naturalWidth > 100)]"),
		"[0,[true,true,true,true]]")
	viewer.OK("get_text", args{"target": ".listed:not(.open)"}).Has("unknown_ref")
	same(t, script(viewer, `document.querySelector('.listed:not(.open)').offsetTop <
		document.querySelector('#call-1').offsetTop && document.querySelectorAll('#call-2 .mark').length`), "1")
}
