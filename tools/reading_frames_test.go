package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// inOrder asserts that the text has each part, once and after the one before.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found || strings.Count(text, part) != 1 {
			t.Errorf("%q is missing, repeated or out of order in %.2000s", part, text)
			return
		}
		rest = after
	}
}

func awaitText(c *toolstest.Client, text string) {
	c.T.Helper()
	c.OK("wait_for", args{"condition": args{"kind": "text", "text": text}})
}

func TestFramesAreRead(t *testing.T) {
	c, site := fresh(t)
	site.Page("/deep", `<p>Deep words</p><a href="/far">Far link</a>
		<script>onmessage = () => document.body.append('Paid in full')</script>`)
	site.Page("/cross", `<h2>Cross heading</h2><iframe src="`+site.At("b.localhost")+`/deep"></iframe>Cross end`)
	site.Page("/same", `<li>Same words<table><tr><th>Fish<tr><td>Cod</table>`)
	address := site.Page("/", `<p>First &lt;!--frame--&gt;</p><ul><li><iframe src="/same">Fallback</iframe>Between</ul>
		<div id="box"><iframe src="`+site.At("a.localhost")+`/cross"></iframe></div>
		<iframe srcdoc="Inline words"></iframe>
		<iframe hidden srcdoc="HIDDEN"></iframe><iframe style="visibility:hidden" srcdoc="HIDDEN"></iframe><p>Last</p>`)
	c.Go(address)
	awaitText(c, "deep WORDS")
	order := []string{
		"First", "Same words", "Between", "Cross heading", "Deep words", "Cross end", "Inline words", "Last",
	}
	for _, r := range []toolstest.Result{
		c.OK("get_text", nil), c.OK("read_page", nil), c.OK("read_pages", args{"urls": []string{address}}),
	} {
		inOrder(t, r.Lacks("HIDDEN", "Fallback", "Left out").Text, order...)
	}
	c.OK("get_text", args{"selector": "#box"}).Has("Deep words").Lacks("Same words")
	c.OK("read_page", args{"selector": "#box iframe"}).Has("## Cross heading", "Deep words").Lacks("Same words")
	c.OK("read_page", args{"format": "links"}).Is("links.0.url", site.At("b.localhost")+"/far")
	c.OK("read_page", args{"format": "tables"}).Is("tables.0.rows", [][]string{{"Cod"}})
	c.OK("search_pages", args{"text": "deep words"}).Is("results.0.matches", 1)
	quote := c.OK("verify_quote", args{"quote": "Deep words"}).Is("verified", true).
		Has(site.At("b.localhost") + "/deep#:~:text=")
	c.OK("get_text", args{"frameId": quote.Str("frameId")}).Has("Deep words").Lacks("Cross")

	gone := args{"kind": "text", "text": "Deep words", "state": "hidden"}
	c.Fails("wait_for", args{"condition": gone, "timeoutMs": 200}, "timeout", "not_started")
	script(c, "frames[1].frames[0].postMessage('', '*')")
	awaitText(c, "Paid in full")
	script(c, "box.hidden = true")
	c.OK("wait_for", args{"condition": gone})

	c.Go(site.Page("/set", `<frameset cols="50%,50%"><frame src="/same"><frame src="/deep"></frameset>`))
	inOrder(t, c.OK("read_page", nil).Text, "Same words", "Deep words")
	inOrder(t, c.OK("get_text", nil).Text, "Same words", "Deep words")
}

func TestFramesThatAreLeftOutAreNamed(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/refusing", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Frame-Options", "DENY")
		browsertest.HTML("Refused words")(w, r)
	})
	address := site.Page("/", `<iframe src="/refusing"></iframe><p>`+strings.Repeat("Own words. ", 100)+`</p>
		<div style="height:20000px"></div><iframe loading="lazy" src="/later"></iframe>`)
	c.Go(address)
	gaps := []string{`/refusing", as it failed to load`, `/later", as it has not loaded`}
	c.OK("get_text", nil).Has(gaps...).Lacks("refused to connect")
	c.OK("read_page", args{"maxChars": 600}).Has(gaps...).Has("Own words", "cursor=")
	inOrder(t, c.OK("read_page", args{"format": "links"}).Is("links", []any{}).Str("note"), gaps...)
	inOrder(t, c.OK("verify_quote", args{"quote": "A plain page"}).Is("verified", false).Str("note"), gaps...)
	inOrder(t, c.OK("search_pages", args{"text": "A plain page"}).Str("results.0.note"), gaps...)
	inOrder(t, c.OK("read_pages", args{"urls": []string{address}}).Str("results.0.stopped"), gaps...)

	script(c, "scrollTo(0, 30000)")
	awaitText(c, "A plain page")
}

func TestTextOfDrawingsFormulasAndXML(t *testing.T) {
	c, site := showing(t, `<svg width="300" height="200"><title>Sales</title><style>text { fill: red }</style>
		<defs><text>HIDDEN</text></defs><text y="20">North<tspan x="0" dy="20">coast</tspan></text>
		<a href="/south"><text y="60">So<tspan fill="blue">uth</tspan></text></a><text display="none">HIDDEN</text>
		<rect width="9" height="9"><title>Q1: 40</title></rect>
		<switch><foreignObject y="80" width="99" height="50"><p>Node <b>one</b></p></foreignObject><text>HIDDEN</text>
		</switch></svg>
		<p>So <math><semantics><mrow><msup><mi>x</mi><mn>2</mn></msup><mo>=</mo><mfrac><mrow><mi>a</mi><mo>+</mo>
		<mn>1</mn></mrow><msqrt><mi>b</mi></msqrt></mfrac></mrow>
		<annotation>HIDDEN</annotation></semantics></math> holds.`)
	for _, r := range []toolstest.Result{
		c.OK("get_text", nil), c.OK("read_page", nil), c.OK("read_page", args{"format": "text"}),
	} {
		inOrder(t, r.Lacks("HIDDEN", "fill").Text, "North coast", "South", "Node ", "So x^2=(a+1)/(√(b)) holds.")
	}
	c.OK("read_page", nil).Has("Sales", "Q1: 40", "[South]("+site.URL+"/south)", "Node **one**")

	c.Go(site.Handle("/drawing", browsertest.Content("image/svg+xml",
		`<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Alone</text></svg>`)))
	same(t, c.OK("read_page", nil).Text, "Alone")
	same(t, c.OK("get_text", nil).Text, "Alone")
	site.Handle("/feed.css", browsertest.Content("text/css", "* { display: block }"))
	c.Go(site.Handle("/feed", browsertest.Content("text/xml", `<?xml-stylesheet href="/feed.css"?>
		<feed><head>News</head><title>Tides</title><link>far.example</link></feed>`)))
	inOrder(t, c.OK("read_page", nil).Text, "News", "Tides", "far.example")
}

// The browser's own innerText of a drawn copy is the measure of the text of a copy that is not drawn yet.
func TestUndrawnTextIsWrittenAsDrawnText(t *testing.T) {
	samples := []string{
		"<pre>def f():\n    if a:\n\n\treturn <b>1</b>  # x</pre>",
		`<div style="white-space:pre"><div>  two</div><div>    four</div></div>`,
		"<div style='white-space:pre-line'>a   b \n  c</div>",
		`<p>One  <i> two </i> three<br> four</p><p>five&nbsp; six</p><div>seven</div>`,
		`<table><tr><td> A <td><td>3<tr><td>B<td>x<td>4</table>`,
		`<p style="text-transform:uppercase">straße <span lang="tr">izmir</span></p>`,
		`<p style="text-transform:capitalize">don't re-use h<b>alf</b> 3rd <i>élan</i></p>`,
		`<p style="text-transform:lowercase">LOUD</p><p class="initial"><b>quiet</b> start</p>`,
		`a<span style="display:inline-block"> b </span>c <button>d</button> e<span hidden>f</span>`,
		`<span style="-webkit-text-security:disc">pin</span><div style="display:flex"><i>g</i> <i>h</i></div>`,
	}
	var drawn, undrawn strings.Builder
	for i, sample := range samples {
		fmt.Fprintf(&drawn, `<div id="drawn%d">%s</div>`, i, sample)
		fmt.Fprintf(&undrawn, `<div id="undrawn%d" style="content-visibility:auto">%s</div>`, i, sample)
	}
	c, _ := showing(t, `<style>.initial::first-letter { text-transform: uppercase }</style>`+
		drawn.String()+`<div style="height:20000px"></div>`+undrawn.String())
	same(t, script(c, "undrawn0.innerText.length"), "0")
	for i := range samples {
		same(t, c.OK("get_text", args{"selector": fmt.Sprint("#undrawn", i)}).Text,
			script(c, fmt.Sprintf("drawn%d.innerText", i)))
	}
	c.OK("read_page", args{"selector": "#undrawn0, #undrawn1"}).Has("    if a:\n\n\treturn 1", "  two", "    four")
}

func TestLazyImagesHaveTheirRealAddress(t *testing.T) {
	const pixel = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
	c, site := showing(t, `<img alt="a" src="`+pixel+`" data-src="/a.png"><img alt="b" data-original="b.png">
		<img alt="c" src="/spinner.gif" data-lazy-src="/c.png">
		<img alt="d" data-srcset="/small.png 300w, /d,1.png 900w">
		<picture><source data-srcset="/e.png"><img alt="e" src="`+pixel+`"></picture>
		<img alt="f" src="/f.png" data-lazy="true" data-src="/f-{width}.png">
		<div style="height:20000px"></div><img alt="g" loading="lazy" srcset="/small.png, /g.png 2x">`)
	page := c.OK("read_page", nil)
	rows := c.OK("extract", args{"rows": "img", "fields": []args{{"name": "src", "attr": "src"}}})
	for i, name := range []string{"a", "b", "c", "d,1", "e", "f", "g"} {
		address := site.URL + "/" + name + ".png"
		page.Has("![" + name[:1] + "](" + address + ")")
		rows.Is(fmt.Sprintf("rows.%d.src", i), address)
	}
}

func TestLongPDFInABlob(t *testing.T) {
	c, site := showing(t, `<h1>Total due: 42 €</h1>`)
	site.Handle("/bytes", browsertest.Content("application/pdf", content(t, c.OK("save_pdf", nil).Str("path"))))
	c.Go(site.Page("/", `<button onclick="window.open(address)">Open</button><iframe id="preview"></iframe><script>
		fetch('/bytes').then((answer) => answer.blob()).then((blob) => {
			preview.src = window.address = URL.createObjectURL(blob);
		})</script>`))
	awaitText(c, "Total due")
	c.OK("read_page", nil).Has("Open", "Total due: 42 €")
	opener := c.OK("list_pages", nil).Str("pages.0.pageId")
	tab := c.Click("button").Str("newPages.0")
	c.OK("wait_for", args{"pageId": tab, "condition": args{"kind": "text", "text": "Total due"}})
	c.OK("read_page", args{"pageId": tab}).Has("Total due: 42 €")

	c.OK("evaluate", args{"pageId": opener, "expression": "URL.revokeObjectURL(address)"})
	for _, page := range []string{tab, opener} {
		c.OK("wait_for", args{"pageId": page, "condition": args{"kind": "text", "text": "Total due: 42 €"}})
	}
	c.OK("get_text", args{"pageId": tab}).Has("Total due: 42 €")
}
