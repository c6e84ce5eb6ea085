package reader

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

const pageURL = "https://example.test/docs/page"

func render(t testing.TB, source string, f Format, mainOnly bool) string {
	t.Helper()
	out, err := Render(Document{HTML: source, URL: pageURL}, f, mainOnly)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

type renderCase struct{ name, html, want string }

func checkRender(t *testing.T, f Format, cases []renderCase) {
	t.Helper()
	for _, c := range cases {
		if got := render(t, c.html, f, false); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// stdtypes is a 700 kB page from Debian's python3.11-doc.
func stdtypes(t testing.TB) string {
	return string(readFile(t, "/usr/share/doc/python3.11/html/library/stdtypes.html"))
}

func TestParseFormat(t *testing.T) {
	for name, want := range map[string]Format{"": Markdown, "Tables\r\n": formatTables, "HTML": formatHTML} {
		if got, err := ParseFormat(name); got != want || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", name, got, err)
		}
	}
	_, err := ParseFormat("pdf")
	expect.Error(t, err, "use markdown")
	_, err = Render(Document{}, "pdf", false)
	expect.Error(t, err, "unknown format")
}

func TestEmptyPages(t *testing.T) {
	for f, want := range map[Format]string{
		Markdown: "", Text: "", formatHTML: "",
		formatLinks: `{"links":[]}`, formatTables: `{"tables":[]}`, formatOutline: `{"outline":[]}`,
		formatMetadata: `{"title":"","description":"","lang":"","url":"` + pageURL + `",` +
			`"canonical":"","meta":{},"openGraph":{},"jsonLd":[]}`,
	} {
		for _, source := range []string{"", "<frameset></frameset>"} {
			if got := render(t, source, f, true); got != want {
				t.Errorf("%s of %q = %q", f, source, got)
			}
		}
	}
}

func TestTooDeepAPageIsRefused(t *testing.T) {
	_, err := Render(Document{HTML: strings.Repeat("<div>", 600)}, Text, false)
	expect.Error(t, err, "selector")
}

func TestText(t *testing.T) {
	checkRender(t, Text, []renderCase{
		{"blocks", "<h1>A</h1><p>b  <b>c</b>d<br>e</p><ul><li>f<li>g</ul>", "A\n\nb cd\ne\n\nf\ng"},
		{"block spans", `<span data-display="block">a</span><x-y data-display="block">b</x-y>`, "a\nb"},
		{"inline div", `un<div data-display="inline">split</div>table`, "unsplittable"},
		{"preserved", "<div data-pre>a\n  b</div><pre>c\n\n d\n</pre>e", "a\n  b\n\nc\n\n d\n\ne"},
		{"cells", "<table><tr><td><td><p>a<p>b<td>c<tr><td>d<td><td>e</table>", "\ta b\tc\nd\t\te"},
		{"controls", `<button>OK</button><button>No</button><input type=submit value=Go><input type=password value=x>`,
			"OK No Go"},
	})
}

func TestMarkdown(t *testing.T) {
	checkRender(t, Markdown, []renderCase{
		{"basics", `<h2>T</h2><p><b>a</b> <a href="../x">b</a> 10<sup>2</sup> <del>9</del></p><ol start=3><li>c</ol>`,
			"## T\n\n**a** [b](https://example.test/x) 10<sup>2</sup> ~~9~~\n\n3. c"},
		{"query kept", `<a href="https://e.test/?s=a+b/c%2f">x</a>`, "[x](https://e.test/?s=a+b/c%2f)"},
		{"brackets", `[a](b) \[c <a href="/d">[1]</a>`, `\[a](b) \\\[c [\[1\]](https://example.test/d)`},
		{"no blobs", `<img src="data:image/png;base64,AAAA" alt=logo><a href="DATA:x,AAAA">y</a> ` +
			`<a href="javascript:f()">z</a>`, "logo y z"},
		{"angle brackets", `<p>&gt;&gt;&gt; a &lt; b &gt; c &lt;i&gt;</p><ul><li>&gt; 1</ul>`,
			`\>>> a < b > c \<i>` + "\n\n" + `- \> 1`},
		{"image", `<img src="i.png" alt=I>`, "![I](https://example.test/docs/i.png)"},
		{"icon link", `<a href="/h"><svg aria-label=Home></svg></a>`, "[Home](https://example.test/h)"},
		{"card link", `<a href="/c"><h3>Name</h3><div>Price</div></a>`, "[Name Price](https://example.test/c)"},
		{"block spans", `<span data-display="block">a</span><b data-display="block">b</b><b data-display="block">c</b>`,
			"a\n\n**b**\n\n**c**"},
		{"inline div", `un<div data-display="inline">split</div>table`, "unsplittable"},
		{"bold stays in its block", `<div><b>a</b><b>b</b></div><b>c</b>`, "**ab**\n\n**c**"},
		{"preserved", "<div data-pre>a\n  b</div>", "a  \n  b"},
		{"fence", "<pre><code class='hljs language-go'>a\n\n\n\tb &lt; c\n</code></pre>", "```go\na\n\n\n\tb < c\n```"},
		{"wrapper's language", `<div class="highlight-python3"><div class="highlight"><pre>x</pre></div></div>`,
			"```python3\nx\n```"},
		{"lines as blocks", `<pre><span data-display="block">a</span><div>b</div></pre>`, "```\na\nb\n```"},
		{"quoted code", "<blockquote><p>q</p><pre>a\nb</pre></blockquote>", "> q\n>\n> ```\n> a\n> b\n> ```"},
		{"linked code", `<code><a href="/f">f()</a></code>`, "[`f()`](https://example.test/f)"},
		{"wrapped items", `<ul><div><li>a</li><li>b</li></div><x-i><li>c</li></x-i></ul>`, "- a\n- b\n- c"},
		{"converter's markers", "<p>a\uF002b\x01c</p>", "abc"},
		{"table", `<table><caption>C</caption><tr><th>A<th>B<tr><td rowspan=2><code>x|y</code>` +
			`<td><ul><li>1<li>2</ul><tr><td><svg aria-label=Yes></svg></table>`,
			"C\n\n| A | B |\n|---|---|\n| `x\\|y` | 1  <br />2 |\n| x\\|y | Yes |"},
		{"row headers", `<table><tr><td>a<td>b<tr><th>c<td>d</table>`, "|  |  |\n|---|---|\n| a | b |\n| c | d |"},
		{"ARIA grid", `<div role=grid><p>2 found</p><div role=row><i role=columnheader>A</i></div>` +
			`<div role=row><i role=gridcell>1</i></div></div>`,
			"2 found\n\n| A |\n|---|\n| 1 |"},
		{"layout table", `<table><tr><td><h1>T</h1></td><td>a</td><td>b</td></table>`, "# T\n\na\n\nb"},
	})
}

func TestTables(t *testing.T) {
	one := func(caption, headers, rows string) string {
		return `{"tables":[{"caption":"` + caption + `","headers":[` + headers + `],"rows":[` + rows + `]}]}`
	}
	checkRender(t, formatTables, []renderCase{
		{"stacked headers", `<table><caption>C</caption><tr><th rowspan=2>N<th colspan=2>Q` +
			`<tr><th>1<th>2<tr><td>a<td colspan=2>&lt;b</table>`,
			one("C", `"N","Q / 1","Q / 2"`, `["a","<b","<b"]`)},
		{"row spans end with their group",
			`<table><tfoot><tr><td>f<td>g</tfoot><tr><td rowspan=0>a<td>b<tr><td rowspan=99>c</table>`,
			one("", "", `["a","b"],["a","c"],["f","g"]`)},
		{"ragged and whole-row", `<table><tr><td><th>B<tr><th colspan=100>S<tr><td>a</table>`,
			one("", `"","B"`, `["S","S"],["a",""]`)},
		{"row headers", `<table><tr><th>k<td>v</table>`, one("", "", `["k","v"]`)},
		{"icons", `<table><tr><td><img alt=Yes><td><svg aria-label=No></svg><td><i title=Maybe>&#xF00C;</i>` +
			`<td><input type=checkbox checked><td><img alt=flag>Peru</table>`,
			one("", "", `["Yes","No","Maybe","[x]","Peru"]`)},
		{"nested", `<table><tr><td>a<td><table><tr><td>b<td>c</table></table>`,
			`{"tables":[{"caption":"","headers":[],"rows":[["a","b c"]]},` +
				`{"caption":"","headers":[],"rows":[["b","c"]]}]}`},
		{"ARIA", `<p id=n>G</p><div role=treegrid aria-labelledby=n>` +
			`<div role=rowgroup><div role=row><b role=columnheader aria-colspan=2>H</b></div></div>` +
			`<div role=row><div><b role=gridcell aria-colindex=2>x</b></div></div></div>`,
			one("G", `"H","H"`, `["","x"]`)},
		{"grid around a table", `<div role=grid><table><tr><td>a</table></div>`, one("", "", `["a"]`)},
		{"presentation", `<table role=presentation><tr><td>a</table>`, `{"tables":[]}`},
	})
}

func TestSpansAreBounded(t *testing.T) {
	source := "<table><tr>" + strings.Repeat("<td colspan=1000 rowspan=0>x", 50) +
		strings.Repeat("<tr><td>y", 500) + "</table>"
	_, err := Render(Document{HTML: source}, formatTables, false)
	expect.Error(t, err, "merged cells")
	got := render(t, source, Markdown, false)
	if strings.Count(got, "x") != 50 || strings.Count(got, "y") != 500 {
		t.Error("Markdown must keep each cell once")
	}
}

func TestLinksOutlineMetadataAndHTML(t *testing.T) {
	checkRender(t, formatLinks, []renderCase{{"links",
		`<a href="/a?x=1&y=2">A</a><a href="/a?x=1&y=2">A</a><a href="b"><img alt=B></a>` +
			`<a href="javascript:0">C</a><a>D</a>`,
		`{"links":[{"text":"A","url":"https://example.test/a?x=1&y=2"},` +
			`{"text":"B","url":"https://example.test/docs/b"}]}`}})
	checkRender(t, formatOutline, []renderCase{{"outline",
		`<section id=s><h1>A</h1><h2>B</h2></section><div role=heading aria-level=3 id=c>C</div><h4></h4>`,
		`{"outline":[{"level":1,"text":"A","id":"s"},{"level":2,"text":"B"},{"level":3,"text":"C","id":"c"}]}`}})
	checkRender(t, formatMetadata, []renderCase{{"metadata",
		`<html lang=de><title>A & B</title><meta name=Description content="<d>">
		<meta property=og:image content=1><meta property=og:image content=2>
		<link rel=canonical href=/c><script type="application/ld+json">{"id": 12345678901234567890}</script>
		<script type="application/ld+json">{oops</script>`,
		`{"title":"A & B","description":"<d>","lang":"de","url":"` + pageURL + `",` +
			`"canonical":"https://example.test/c","meta":{"description":"<d>"},` +
			`"openGraph":{"image":["1","2"]},"jsonLd":[{"id":12345678901234567890}],"invalidJsonLd":["{oops"]}`}})
	checkRender(t, formatHTML, []renderCase{
		{"markers", `<span id="a" data-display="block" data-pre>x</span>`, `<span id="a">x</span>`},
		{"head", `<title>T</title>x`, `<html><head><title>T</title></head><body>x</body></html>`},
	})
}

func TestMainOnly(t *testing.T) {
	const paragraph = "<p>The tide rose over the flats, slowly at first, and the birds moved up the shore " +
		"before it.</p>"
	prose := strings.Repeat(paragraph, 8)
	got := render(t, `<nav><a href=/>Menu</a></nav><h1>Tides</h1><div class=post>`+prose+
		`<div class=highlight-go><pre>x := 1</pre></div></div><div class=sidebar>Advert</div><footer>Legal</footer>`,
		Markdown, true)
	if !strings.HasPrefix(got, "# Tides\n\nThe tide") || !strings.HasSuffix(got, "```go\nx := 1\n```") ||
		strings.Count(got, "The tide") != 8 {
		t.Errorf("article = %q", got)
	}
	for source, want := range map[string]string{
		"<nav>Menu</nav><main>Short</main>": "Short",
		"<nav>Menu</nav><div>Short</div>":   "Menu\nShort",
		"<main></main><div>Short</div>":     "Short",
	} {
		if got := render(t, source, Text, true); got != want {
			t.Errorf("%s = %q, want %q", source, got, want)
		}
	}
}

func TestHugeDocumentationPage(t *testing.T) {
	source := stdtypes(t)
	markdown := render(t, source, Markdown, false)
	for _, want := range []string{
		"# Built-in Types", "| Operation | Result | Notes |", "| `x \\| y` |", "```python3\n>>> n = -37\n",
	} {
		if !strings.Contains(markdown, want) {
			t.Errorf("Markdown lacks %q", want)
		}
	}
	if got, want := strings.Count(markdown, "```"), 2*strings.Count(source, "<pre>"); got != want {
		t.Errorf("%d fences, want %d", got, want)
	}
	text := render(t, source, Text, false)
	shown, _ := splitWords(text)
	rest := strings.ToLower(regexp.MustCompile(`\]\(http[^)]*\)|\\`).ReplaceAllString(markdown, ""))
	rest = strings.NewReplacer("*", "", "`", "", "[", "", "<sup>", "", "</sup>", "").Replace(rest)
	for i, word := range shown {
		var ok bool
		_, rest, ok = strings.Cut(rest, word)
		if !ok {
			t.Fatalf("Markdown lacks the text's words in order, near %q", shown[max(0, i-5):i+1])
		}
	}

	var found struct{ Tables []tableData }
	if err := json.Unmarshal([]byte(render(t, source, formatTables, false)), &found); err != nil {
		t.Fatal(err)
	}
	if len(found.Tables) != strings.Count(source, "<table") ||
		!slices.Equal(found.Tables[0].Rows[1], []string{"x and y", "if x is false, then x, else y", "(2)"}) {
		t.Errorf("%d tables, the first %v", len(found.Tables), found.Tables[0])
	}

	article := render(t, source, Text, true)
	t.Logf("bytes: HTML %d, Markdown %d, text %d, article %d", len(source), len(markdown), len(text), len(article))
	if !strings.HasPrefix(article, "Built-in Types") || strings.Contains(article, "Report a Bug") ||
		len(article) < len(text)*85/100 {
		t.Errorf("the article has %d of %d bytes and starts %.60q", len(article), len(text), article)
	}
	q := VerifyQuote(text, pageURL, "Any object can be tested for truth value, for use in an if or while condition")
	if !q.Verified {
		t.Errorf("quote = %+v", q)
	}
}
