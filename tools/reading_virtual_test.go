package tools_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

const (
	// widgetPage has 400 indented lines, each tenth of them empty, for an editor to show in its box.
	widgetPage = `<h1>Before</h1><div id="box" style="width:700px"></div><p>After</p><script>
		var code = Array.from({length: 400}, (_, i) => i % 10 == 4 ? '' : '    line ' + (i + 1)).join('\n')</script>`
	tallBox = `<script>box.style.height = '600px'</script>`
	// spacedTable is a virtual list as people write one by hand.
	spacedTable = `<script>box.style = 'height:600px;overflow:auto;overflow-anchor:none';
		box.innerHTML = '<table style="border-spacing:0"><tbody id="body" onclick=""></table>';
		const spacer = (rows) => '<tr style="height:' + rows * 25 + 'px"></tr>';
		(box.onscroll = () => {
			const first = Math.min(370, Math.floor(box.scrollTop / 25));
			const rows = Array.from({length: 30}, (_, i) => '<tr style="height:25px"><td>line ' + (first + i + 1));
			body.innerHTML = spacer(first) + rows.join('') + spacer(370 - first);
		})()</script>`
)

func bundled(widget string) string {
	return `<script>var widget = '` + widget + `'</script><script src="/bundle.js"></script>`
}

func TestLongVirtualViewsSayHowToGetTheRest(t *testing.T) {
	c, site := fresh(t)
	serveBundle(t, site, "virtual.jsx")
	site.Handle("*", http.FileServer(http.Dir(browsertest.Node(t, "node_modules"))).ServeHTTP)
	var rows, code []string
	for i := range 400 {
		rows = append(rows, fmt.Sprint("line ", i+1))
		code = append(code, "    "+rows[i])
		if i%10 == 4 {
			code[i] = ""
		}
	}
	for _, widget := range []struct {
		name, html string
		lines      []string
		// extracts says that the test follows the note's advice on extract too.
		extracts bool
	}{
		{"react-window", bundled("Windowed"), rows, true},
		{"TanStack in a pane", bundled("InPane"), rows, false},
		{"TanStack in the window", bundled("InWindow"), rows, false},
		{"spacer rows", spacedTable, rows, true},
		{"CodeMirror 6", bundled("CodeMirror"), code, false},
		{"CodeMirror 5", `<link rel="stylesheet" href="/codemirror5/lib/codemirror.css">
			<script src="/codemirror5/lib/codemirror.js"></script>
			<script>CodeMirror(box, {value: code, lineNumbers: true}).setSize(700, 600)</script>`, code, false},
		{"Ace", tallBox + `<script src="/ace-builds/src-min/ace.js"></script>
			<script>ace.edit(box, {value: code})</script>`, code, false},
		{"Monaco", tallBox + `<script src="/monaco-editor/min/vs/loader.js"></script><script>
			require.config({paths: {vs: '/monaco-editor/min/vs'}});
			require(['vs/editor/editor.main'], () => monaco.editor.create(box, {value: code, minimap: {enabled: false}})
				.setScrollTop(100))</script>`, code, false},
		{"xterm.js", `<link rel="stylesheet" href="/@xterm/xterm/css/xterm.css">
			<script src="/@xterm/xterm/lib/xterm.js"></script><script>
			const terminal = new Terminal({rows: 36, convertEol: true});
			terminal.open(box); terminal.write(code)</script>`,
			code, false},
	} {
		t.Log(widget.name)
		c.Go(site.Page("/", widgetPage+widget.html))
		awaitText(c, "line ")
		before := c.OK("get_text", nil).Has("Partial: only ", "get_text with scroll: true")
		c.OK("read_page", nil).Has("Partial: only ")
		c.OK("get_text", args{"selector": "h1"}).Lacks("Partial")
		if isList := widget.lines[0] == rows[0]; isList {
			c.OK("snapshot", nil).Has("(Partial: the page holds only ", "get_text with scroll: true")
			c.OK("snapshot", args{"scope": "h1"}).Lacks("Partial")
		}

		whole := c.OK("get_text", args{"scroll": true}).Lacks("Partial").Text
		inOrder(t, whole, "Before", "\n"+strings.Join(widget.lines, "\n")+"\n", "After")
		firstLine := regexp.MustCompile(`line.\d+`)
		same(t, firstLine.FindString(c.OK("get_text", nil).Text), firstLine.FindString(before.Text))

		if widget.extracts {
			selector, _ := strconv.Unquote(regexp.MustCompile(`rows: (".*")`).FindStringSubmatch(before.Text)[1])
			recipe := args{"rows": selector, "fields": []args{{"name": "text"}}}
			c.OK("extract", recipe).Is("complete", false).Has("scroll: true")
			recipe["scroll"] = true
			c.OK("extract", recipe).Is("complete", true).Is("rowCount", 400).Is("rows.399.text", "line 400")
		}
	}
}

func TestWholeViewsAreNotCalledPartial(t *testing.T) {
	items := strings.Repeat("<div>Item</div>", 80)
	c, site := fresh(t)
	serveBundle(t, site, "virtual.jsx")
	c.Go(site.Page("/", `<div>`+items+`<div style="height:5000px"></div></div>
		<div style="height:200px;overflow:auto">`+items+`</div>
		<div style="height:200px;overflow:auto"><p>A<p>B<p>C</p><div style="height:5000px"></div></div>
		<div style="height:200px;overflow:auto;display:flex;align-items:start"><nav>`+items+`</nav>
		<main style="height:5000px">Long</main></div>
		<div id="box"></div><script>var code = 'one\ntwo\nthree'</script>`+bundled("CodeMirror")))
	c.OK("get_text", nil).Has("three").Lacks("Partial")
	c.OK("snapshot", nil).Has("Long").Lacks("Partial")
}

func TestAListThatStopsDrawingStaysPartial(t *testing.T) {
	c, _ := showing(t, widgetPage+spacedTable+`<script>box.onscroll = null</script>`)
	c.OK("get_text", args{"scroll": true}).Has("line 30", "Partial: only 30 of about 400 rows")
	same(t, script(c, "box.scrollTop"), "0")
}
