package tools_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const article = `<html lang="en"><title>Bolts</title><meta property="og:title" content="All about bolts">` +
	`<script type="application/ld+json">{"@type": "Article"}</script>
<nav><a href="/home">Home</a></nav><h1>Bolts</h1><p>Torque is “25 Nm” — no more. <a href="specs?a=1">Specs</a>` +
	`<span hidden>HIDDEN</span><span style="visibility:hidden">HIDDEN</span></p>
<details><summary>More</summary>HIDDEN<p>HIDDEN</p></details><pre><code class="language-go">if a &lt; b {
	x()
}</code></pre><div id="host"><b>slotted</b><i slot="none">HIDDEN</i></div><div style="display:flex"><span>left</span>` +
	`<span>right</span></div><input type="password" value="HIDDEN">
<table><caption>Sizes</caption><tr><th>Size<th>Steel<th>Stock<tr><td rowspan="2">M8<td>A2<td><img alt="yes"><tr>` +
	`<td colspan="2">A4</table>
<div role="grid"><div role="row"><span role="columnheader">Key</span></div><div role="row">` +
	`<span role="gridcell">k1</span></div></div>
<script>host.attachShadow({mode: 'open'}).innerHTML = '<h2>Shadow <slot></slot></h2>` +
	`<style>h2 { color: red }</style>'</script>`

func TestReadPageFormats(t *testing.T) {
	c, site := showing(t, article)
	c.OK("read_page", nil).Has("# Bolts", "[Specs]("+site.URL+"/specs?a=1)", "```go\nif a < b {\n\tx()\n}\n```",
		"## Shadow **slotted**").Lacks("HIDDEN", "leftright", "color: red")
	c.OK("read_page", args{"format": "text"}).Has("Shadow slotted").Lacks("HIDDEN", "#")
	c.OK("get_text", nil).Has("Shadow slotted", "Torque").Lacks("HIDDEN")
	c.OK("read_page", args{"format": "links"}).Is("links.1", args{"text": "Specs", "url": site.URL + "/specs?a=1"})
	c.OK("read_page", args{"format": "outline"}).Is("outline.1.text", "Shadow slotted")
	c.OK("read_page", args{"format": "metadata"}).Is("openGraph.title", "All about bolts").
		Is("jsonLd.0.@type", "Article")
	c.OK("read_page", args{"format": "tables"}).Is("tables.1.rows", [][]string{{"k1"}}).
		Is("tables.0", args{
			"caption": "Sizes",
			"headers": []string{"Size", "Steel", "Stock"},
			"rows":    [][]string{{"M8", "A2", "yes"}, {"M8", "A4", "A4"}},
		})
	same(t, c.OK("read_page", args{"format": "html", "selector": "h1"}).Text, "<h1>Bolts</h1>")
	c.Fails("read_page", args{"selector": "#absent"}, "not_found", "not_started")

	c.OK("verify_quote", args{"quote": "no more. Specs"}).Is("match", "exact").Has("#:~:text=")
	c.OK("verify_quote", args{"quote": `Torque is  "25 Nm" - no more`}).Is("match", "normalized").Is("verified", true)
	c.OK("verify_quote", args{"quote": `Torque is "35 Nm" - no more`}).Is("match", "fuzzy").Is("verified", false)
	c.OK("verify_quote", args{"quote": "HIDDEN"}).Is("verified", false)
}

func follow(t *testing.T, c *toolstest.Client, tool string, a args, limit int) string {
	var whole strings.Builder
	for {
		r := c.OK(tool, a)
		cursor, part := r.Cursor()
		whole.WriteString(part)
		if browser.Length(r.Text) > limit {
			t.Fatalf("a part has %d characters, over %d", browser.Length(r.Text), limit)
		}
		a["cursor"] = cursor
		if cursor == "" {
			return whole.String()
		}
	}
}

func TestLongCursorYieldsTheWholePage(t *testing.T) {
	c, site := fresh(t)
	site.Handle("*", http.FileServer(http.Dir("/usr/share/doc/python3.11/html")).ServeHTTP)
	c.Go(site.URL+"/library/stdtypes.html").Is("status", 200)
	coarse := follow(t, c, "read_page", args{"maxChars": 1_000_000}, 50_000)
	same(t, follow(t, c, "read_page", args{"maxChars": 17_000}, 17_000) == coarse, true)
	if len(coarse) < 200_000 || strings.Count(coarse, "\n## Truth Value Testing") != 1 ||
		!strings.Contains(coarse, "Python Software Foundation") {
		t.Errorf("the %d bytes are not the whole page", len(coarse))
	}
	c.OK("read_page", args{"mainOnly": true}).Has("Truth Value Testing").Lacks("Previous topic")
	c.OK("read_page", args{"format": "tables"}).Is("tables.0.headers", []string{"Operation", "Result", "Notes"})

	link := c.OK("verify_quote", args{"quote": "The separator between elements is the string providing this method."}).
		Is("verified", true).Str("link")
	c.OK("open_page", args{"url": link})
	browsertest.Eventually(t, "the link to scroll to the quote", func() bool {
		return script(c, "scrollY > 5000") == "true"
	})

	c.Go(site.Page("/emoji", strings.Repeat("😀é", 400)))
	same(t, follow(t, c, "get_text", args{"maxChars": 101}, 101), strings.Repeat("😀é", 400))
	c.Fails("read_page", args{"cursor": "nope-1"}, "stale_cursor", "not_started")
}

func TestAutomationTools(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/photo", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err != nil {
			w.WriteHeader(http.StatusForbidden)
		}
		w.Header().Set("Cache-Control", "no-store")
		browsertest.Content("image/png", "\x89PNG\x00\xff")(w, r)
	})
	c.Go(site.Page("/", `<script>document.cookie = 'session=1; SameSite=Strict'</script><p>A needle here</p>`+
		`<img src="/photo"><a href="data:text/plain,inline">Inline</a><a href="/photo">Linked</a>`))
	same(t, content(t, c.OK("save_asset", args{"target": "text=Linked"}).Str("path")), "\x89PNG\x00\xff")
	same(t, content(t, c.OK("save_asset", args{"target": "img"}).Is("name", "photo (2).png").Str("path")),
		"\x89PNG\x00\xff")
	same(t, content(t, c.OK("save_asset", args{"target": "a"}).Str("path")), "inline")
	c.Fails("save_asset", args{"target": "p"}, "wrong_element", "not_started")

	long := site.Page("/long", strings.Repeat(`<p>"Line"</p>`, 9000))
	late := site.Page("/late", `<p>Loading the article, which is long enough to look like a whole page already, `+
		`though it is not one yet, as will be seen.</p>
		<script>setTimeout(() => document.body.append('Rendered late'), 100)</script>`)
	r := c.OK("read_pages", args{
		"urls":     []string{late, site.Handle("/gone", status(404, text("no"))), "ftp://x", long},
		"format":   "text",
		"maxChars": 100000,
	}).Has("Rendered late").
		Is("results.0.ok", true).Is("results.1.status", 404).Is("results.1.ok", false).
		Is("results.2.code", "invalid_url")
	same(t, len(r.Text) <= 50_000, true)
	whole := r.Str("results.3.content") + follow(t, c, "read_page", args{"cursor": r.Str("results.3.cursor")}, 20_000)
	same(t, strings.Count(whole, `"Line"`), 9000)

	framed := site.Page("/framed", `<body><script>requestAnimationFrame(() => document.body.append('Toolbar ' + `+
		`(outerHeight > innerHeight)))</script>`)
	same(t, strings.Count(c.OK("read_pages", args{"urls": slices.Repeat([]string{framed}, 6)}).Text, "Toolbar true"), 6)

	c.OK("open_page", args{"url": site.URL + "/plain"})
	c.OK("search_pages", args{"text": "NEEDLE"}).Is("searched", 2).Is("results.0.url", site.URL+"/").
		Is("results.0.matches", 1).Is("results.1", nil)
}

func TestBatch(t *testing.T) {
	c, site := showing(t,
		`<button onclick="tell('one')">One</button><input maxlength="2"><button onclick="tell('two')">Two</button>`)
	step := func(tool string, a args) args { return args{"tool": tool, "arguments": a} }
	stopped := c.Fails("batch", args{"steps": []args{
		step("click", args{"target": "text=One"}),
		step("type_text", args{"target": "input", "text": "abc"}),
		step("press_key", args{"key": "Nope"}),
		step("click", args{"target": "text=Two"}),
	}}, "batch_stopped", "partial").Is("steps.0.outcome", "completed").Is("steps.1.outcome", "partial").
		Is("steps.3.outcome", "not_started")
	token := stopped.Str("token")
	c.Fails("batch", args{"resume": token}, "decision_needed", "not_started")
	script(c, "document.querySelector('input').maxLength = 9")
	again := c.Fails("batch", args{"resume": token, "failedStep": "retry"}, "batch_stopped", "partial").
		Is("steps.1.result.value", "abc").Is("steps.2.outcome", "not_started")
	c.Fails("batch", args{"resume": token, "failedStep": "retry"}, "invalid_argument", "not_started")
	c.OK("batch", args{"resume": again.Str("token"), "failedStep": "skip"}).Is("steps.2.skipped", true).
		Is("steps.3.outcome", "completed")
	told(t, site, "one", "two")

	unknown := c.Fails("batch", args{
		"steps": []args{step("evaluate", args{"expression": "new Promise(() => {})", "timeoutMs": 100})},
	}, "batch_stopped", "unknown")
	c.Fails("batch", args{"resume": unknown.Str("token")}, "decision_needed", "not_started")
	c.Fails("batch", args{"steps": []args{step("solve_challenge", nil)}}, "batch_stopped", "not_started").
		Is("steps.0.result.code", "tool_disabled")
}

func TestTextThatIsNotDrawnYetIsRead(t *testing.T) {
	c, _ := showing(t, `<pre style="height:9000px">if a:&#10;    b()</pre><table><tr><td>A<td><td>3</table>
		<svg><text y="20">Chart</text></svg><canvas>Hidden</canvas><span><div>one</div></span><span>`+
		`<div>two</div></span>
		<details>Hidden<div style="content-visibility:auto">Hidden</div></details>
		<div style="content-visibility:auto"><p id="far">Far down</p><p hidden>Hidden</p></div>`)
	c.OK("get_text", nil).Has("if a:\n    b()", "A\t\t3", "Chart", "one\ntwo", "Far down").Lacks("Hidden")
	c.OK("get_text", args{"selector": "#far"}).Has("Far down")
	c.OK("wait_for", args{"condition": args{"kind": "text", "text": "Far down"}})
}
