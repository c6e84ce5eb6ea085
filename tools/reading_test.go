package tools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const article = `<html lang="en"><title>Bolts</title><meta property="og:title" content="All about bolts"><script type="application/ld+json">{"@type": "Article"}</script>
<nav><a href="/home">Home</a></nav><h1>Bolts</h1><p>Torque is “25 Nm” — no more. <a href="specs?a=1">Specs</a><span hidden>HIDDEN</span><span style="visibility:hidden">HIDDEN</span></p>
<details><summary>More</summary>HIDDEN<p>HIDDEN</p></details><pre><code class="language-go">if a &lt; b {
	x()
}</code></pre><div id="host"><b>slotted</b><i slot="none">HIDDEN</i></div><div style="display:flex"><span>left</span><span>right</span></div><input type="password" value="HIDDEN">
<table><caption>Sizes</caption><tr><th>Size<th>Steel<th>Stock<tr><td rowspan="2">M8<td>A2<td><img alt="yes"><tr><td colspan="2">A4</table>
<div role="grid"><div role="row"><span role="columnheader">Key</span></div><div role="row"><span role="gridcell">k1</span></div></div>
<script>host.attachShadow({mode: 'open'}).innerHTML = '<h2>Shadow <slot></slot></h2><style>h2 { color: red }</style>'</script>`

func TestReadPageFormats(t *testing.T) {
	c, site := showing(t, article)
	c.OK("read_page", nil).Has("# Bolts", "[Specs]("+site.URL+"/specs?a=1)", "```go\nif a < b {\n\tx()\n}\n```", "## Shadow **slotted**").Lacks("HIDDEN", "leftright", "color: red")
	c.OK("read_page", args{"format": "text"}).Has("Shadow slotted").Lacks("HIDDEN", "#")
	c.OK("get_text", nil).Has("Shadow slotted", "Torque").Lacks("HIDDEN")
	c.OK("read_page", args{"format": "links"}).Is("links.1", args{"text": "Specs", "url": site.URL + "/specs?a=1"})
	c.OK("read_page", args{"format": "outline"}).Is("outline.1.text", "Shadow slotted")
	c.OK("read_page", args{"format": "metadata"}).Is("openGraph.title", "All about bolts").Is("jsonLd.0.@type", "Article")
	c.OK("read_page", args{"format": "tables"}).Is("tables.1.rows", [][]string{{"k1"}}).
		Is("tables.0", args{"caption": "Sizes", "headers": []string{"Size", "Steel", "Stock"}, "rows": [][]string{{"M8", "A2", "yes"}, {"M8", "A4", "A4"}}})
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
		if whole.WriteString(part); browser.Length(r.Text) > limit {
			t.Fatalf("a part has %d characters, over %d", browser.Length(r.Text), limit)
		}
		if a["cursor"] = cursor; cursor == "" {
			return whole.String()
		}
	}
}

func TestCursorYieldsTheWholePage(t *testing.T) {
	c, site := fresh(t)
	site.Handle("*", http.FileServer(http.Dir("/usr/share/doc/python3.11/html")).ServeHTTP)
	c.Go(site.URL+"/library/stdtypes.html").Is("status", 200)
	coarse := follow(t, c, "read_page", args{"maxChars": 1_000_000}, 50_000)
	same(t, follow(t, c, "read_page", args{"maxChars": 17_000}, 17_000) == coarse, true)
	if len(coarse) < 200_000 || strings.Count(coarse, "\n## Truth Value Testing") != 1 || !strings.Contains(coarse, "Python Software Foundation") {
		t.Errorf("the %d bytes are not the whole page", len(coarse))
	}
	c.OK("read_page", args{"mainOnly": true}).Has("Truth Value Testing").Lacks("Previous topic")
	c.OK("read_page", args{"format": "tables"}).Is("tables.0.headers", []string{"Operation", "Result", "Notes"})

	link := c.OK("verify_quote", args{"quote": "The separator between elements is the string providing this method."}).Is("verified", true).Str("link")
	c.OK("open_page", args{"url": link})
	browsertest.Eventually(t, "the link to scroll to the quote", func() bool { return script(c, "scrollY > 5000") == "true" })

	c.Go(site.Page("/emoji", strings.Repeat("😀é", 400)))
	same(t, follow(t, c, "get_text", args{"maxChars": 101}, 101), strings.Repeat("😀é", 400))
	c.Fails("read_page", args{"cursor": "nope-1"}, "stale_cursor", "not_started")
}

func TestExtractFollowsLinks(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/list", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("p"))
		next := fmt.Sprintf(`<a rel="next" href="?p=%d&loop=%s">Next</a>`, (page+1)%3, r.FormValue("loop"))
		if page == 2 && r.FormValue("loop") == "" {
			next = ""
		}
		browsertest.HTML(fmt.Sprintf(`<div class="row"><h2>=1+%d</h2><img src="i%[1]d.png"><i>a</i><i>b</i></div><div class="row"><h2>Same</h2></div>%s`, page, next))(w, r)
	})
	recipe := func(more args) args {
		more["rows"], more["next"] = ".row", "[rel=next]"
		more["fields"] = []args{{"name": "title", "selector": "h2"}, {"name": "image", "selector": "img", "attr": "src"}, {"name": "tags", "selector": "i", "all": true}, {"name": "price", "selector": ".price"}}
		return more
	}
	c.Go(site.URL + "/list")
	saved := c.OK("extract", recipe(args{"saveAs": "lists/rows.csv"})).Is("pages", 3).Is("complete", true).Is("rowCount", 6).Is("unmatchedFields", []string{"price"}).
		Is("rows.4", args{"title": "=1+2", "image": site.URL + "/i2.png", "tags": []string{"a", "b"}, "price": nil})
	if lines := strings.Split(content(t, saved.Str("path")), "\n"); len(lines) != 8 || !strings.HasPrefix(lines[1], "'=1+0,") {
		t.Errorf("the file has %q", lines)
	}
	c.Go(site.URL + "/list?loop=1")
	c.OK("extract", recipe(args{})).Is("rowCount", 6).Is("complete", false).Has("loop")
	c.Go(site.URL + "/list")
	c.OK("extract", recipe(args{"maxPages": 2})).Is("rowCount", 4).Is("complete", false).Is("stopped", "maxPages")
	c.OK("extract", recipe(args{"maxRows": 1})).Is("rowCount", 1).Is("stopped", "maxRows")
	c.Fails("extract", recipe(args{"saveAs": "../out.csv"}), "invalid_argument", "not_started")
	c.Fails("extract", recipe(args{"saveAs": "out.xlsx"}), "invalid_argument", "not_started")
}

func TestExtractScrolls(t *testing.T) {
	c, site := fresh(t)
	numbers := func(page string, count int) {
		t.Helper()
		c.Go(site.Page("/", page))
		r := c.OK("extract", args{"rows": ".row", "scroll": true, "fields": []args{{"name": "n"}}}).Is("complete", true).Is("rowCount", count)
		for i, row := range r.Get("rows").Arr() {
			// Rows come in pairs that read the same, and both count.
			same(t, row.Get("n").Str(), fmt.Sprint(i/2))
		}
	}
	numbers(`<div id="list"></div><script>let n = 0; const more = () => { for (let i = 0; i < 20 && n < 60; i++) list.insertAdjacentHTML('beforeend', '<p class=row style="height:80px">' + (n++ >> 1)) };
		more(); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 50 && fetch('/more').then(more)</script>`, 60)
	numbers(`<div id="view" style="height:300px;overflow:auto"><div id="list" style="height:3000px;position:relative"></div></div><script>
		const pool = Array.from({length: 12}, () => list.appendChild(Object.assign(document.createElement('div'), {className: 'row'})));
		(view.onscroll = () => { const first = Math.min(88, Math.floor(view.scrollTop / 30));
			for (let i = first; i < first + 12; i++) Object.assign(pool[i % 12], {textContent: i >> 1, style: 'position:absolute;height:30px;top:' + i * 30 + 'px'}) })()</script>`, 100)

	c.Go(site.Page("/wide", strings.Repeat("<p>"+strings.Repeat("x", 200), 500)))
	wide := c.OK("extract", args{"rows": "p", "fields": []args{{"name": "text"}}}).Is("truncated", true).Is("complete", false).Has("saveAs")
	same(t, len(wide.Text) <= 50_000, true)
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
	c.Go(site.Page("/", `<script>document.cookie = 'session=1; SameSite=Strict'</script><p>A needle here</p><img src="/photo"><a href="data:text/plain,inline">Inline</a><a href="/photo">Linked</a>`))
	same(t, content(t, c.OK("save_asset", args{"target": "text=Linked"}).Str("path")), "\x89PNG\x00\xff")
	same(t, content(t, c.OK("save_asset", args{"target": "img"}).Is("name", "photo (2).png").Str("path")), "\x89PNG\x00\xff")
	same(t, content(t, c.OK("save_asset", args{"target": "a"}).Str("path")), "inline")
	c.Fails("save_asset", args{"target": "p"}, "wrong_element", "not_started")

	long := site.Page("/long", strings.Repeat(`<p>"Line"</p>`, 9000))
	late := site.Page("/late", `<p>Loading the article, which is long enough to look like a whole page already, though it is not one yet, as will be seen.</p>
		<script>setTimeout(() => document.body.append('Rendered late'), 100)</script>`)
	r := c.OK("read_pages", args{"urls": []string{late, site.Handle("/gone", status(404, text("no"))), "ftp://x", long}, "format": "text", "maxChars": 100000}).Has("Rendered late").
		Is("results.0.ok", true).Is("results.1.status", 404).Is("results.1.ok", false).Is("results.2.code", "invalid_url")
	same(t, len(r.Text) <= 50_000, true)
	whole := r.Str("results.3.content") + follow(t, c, "read_page", args{"cursor": r.Str("results.3.cursor")}, 20_000)
	same(t, strings.Count(whole, `"Line"`), 9000)

	framed := site.Page("/framed", `<body><script>requestAnimationFrame(() => document.body.append('Toolbar ' + (outerHeight > innerHeight)))</script>`)
	same(t, strings.Count(c.OK("read_pages", args{"urls": slices.Repeat([]string{framed}, 6)}).Text, "Toolbar true"), 6)

	c.OK("open_page", args{"url": site.URL + "/plain"})
	c.OK("search_pages", args{"text": "NEEDLE"}).Is("searched", 2).Is("results.0.url", site.URL+"/").Is("results.0.matches", 1).Is("results.1", nil)
}

func TestBatch(t *testing.T) {
	c, site := showing(t, `<button onclick="tell('one')">One</button><input maxlength="2"><button onclick="tell('two')">Two</button>`)
	step := func(tool string, a args) args { return args{"tool": tool, "arguments": a} }
	stopped := c.Fails("batch", args{"steps": []args{
		step("click", args{"target": "text=One"}), step("type_text", args{"target": "input", "text": "abc"}), step("press_key", args{"key": "Nope"}), step("click", args{"target": "text=Two"}),
	}}, "batch_stopped", "partial").Is("steps.0.outcome", "completed").Is("steps.1.outcome", "partial").Is("steps.3.outcome", "not_started")
	token := stopped.Str("token")
	c.Fails("batch", args{"resume": token}, "decision_needed", "not_started")
	script(c, "document.querySelector('input').maxLength = 9")
	again := c.Fails("batch", args{"resume": token, "failedStep": "retry"}, "batch_stopped", "partial").Is("steps.1.result.value", "abc").Is("steps.2.outcome", "not_started")
	c.Fails("batch", args{"resume": token, "failedStep": "retry"}, "invalid_argument", "not_started")
	c.OK("batch", args{"resume": again.Str("token"), "failedStep": "skip"}).Is("steps.2.skipped", true).Is("steps.3.outcome", "completed")
	told(t, site, "one", "two")

	unknown := c.Fails("batch", args{"steps": []args{step("evaluate", args{"expression": "new Promise(() => {})", "timeoutMs": 100})}}, "batch_stopped", "unknown")
	c.Fails("batch", args{"resume": unknown.Str("token")}, "decision_needed", "not_started")
	c.Fails("batch", args{"steps": []args{step("solve_challenge", nil)}}, "batch_stopped", "not_started").Is("steps.0.result.code", "tool_disabled")
}

func TestEndlessFeedWithoutRowsIsNotComplete(t *testing.T) {
	c, _ := showing(t, `<p class="row">Only</p><div id="adverts" style="height:3000px"></div><script>onscroll = () => adverts.style.height = scrollY + 3000 + 'px'</script>`)
	c.OK("extract", args{"rows": ".row", "scroll": true, "fields": []args{{"name": "t"}}}).Is("complete", false).Is("rowCount", 1).Has("no new row")
}
