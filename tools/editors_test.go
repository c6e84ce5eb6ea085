package tools_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// servePackages serves the files of the npm packages, each under its name.
func servePackages(t testing.TB, site *browsertest.Site) {
	site.Handle("*", http.FileServer(http.Dir(browsertest.Node(t, "node_modules"))).ServeHTTP)
}

// terminals has xterm.js with each renderer, and a terminal of the same build. Each notes what it is sent.
const terminals = `<link rel="stylesheet" href="/@xterm/xterm/css/xterm.css"><div id="dom"></div><div id="drawn"></div>
	<div id="plain"><canvas height="40"></canvas><textarea style="position:absolute;left:-999px"
	oninput="sent.plain += value; value = ''"></textarea></div>
	<script src="/@xterm/xterm/lib/xterm.js"></script><script src="/@xterm/addon-canvas/lib/addon-canvas.js"></script>
	<script>var sent = {dom: '', drawn: '', plain: ''};
	for (const id of ['dom', 'drawn']) {
		const terminal = new Terminal({rows: 5, screenReaderMode: id === 'dom'});
		terminal.open(document.getElementById(id));
		if (id === 'drawn') terminal.loadAddon(new CanvasAddon.CanvasAddon());
		terminal.onData((data) => { sent[id] += data; terminal.write(data) });
	}</script>`

func TestTerminals(t *testing.T) {
	c, site := fresh(t)
	servePackages(t, site)
	c.Go(site.Page("/", terminals))
	ref := c.OK("snapshot", nil).Ref("Terminal input")
	for id, target := range map[string]string{"dom": ref, "drawn": "#drawn"} {
		c.OK("type_text", args{"target": target, "text": "Ls é\t|", "submit": true}).
			Is("submitted", true).Is("unverified", true).Is("value", nil)
		c.OK("type_text", args{"target": "#" + id + " .xterm-screen", "text": "a\n🐟"}).
			Is("submitted", false).Is("unverified", true)
		same(t, script(c, "sent."+id), "Ls é\t|\ra\r🐟")
	}
	c.Fails("fill_form", args{"fields": []args{{"target": "#plain", "value": "a\nb"}}}, "fields_failed", "not_started")
	c.OK("fill_form", args{"fields": []args{{"target": "#plain", "value": "ls\n"}}}).Is("fields.0.unverified", true)
	c.OK("type_text", args{"target": "#plain canvas", "text": " -l", "submit": true}).Is("unverified", true)
	same(t, script(c, "sent.plain"), "ls -l\n")
}

// codeEditors gives each editor a get, a set and a lock.
const codeEditors = `<style>body > div, .CodeMirror { height: 120px !important; width: 500px }</style>
	<link rel="stylesheet" href="/codemirror5/lib/codemirror.css"><div id="ace-box"></div><div id="monaco-box"></div>
	<div id="cm5-box"><textarea id="source"></textarea></div>
	<script src="/bundle.js"></script><script src="/ace-builds/src-min-noconflict/ace.js"></script>
	<script src="/codemirror5/lib/codemirror.js"></script><script src="/monaco-editor/min/vs/loader.js"></script>
	<script>editor.dom.id = 'cm6-box';
	var editors = {ace: ace.edit('ace-box'), cm5: CodeMirror.fromTextArea(source), cm6: {
		getValue: () => editor.state.doc.toString(),
		setValue: (insert) => editor.dispatch({changes: {from: 0, to: editor.state.doc.length, insert}}),
	}};
	require.config({paths: {vs: '/monaco-editor/min/vs'}});
	require(['vs/editor/editor.main'], () => {
		editors.monaco = monaco.editor.create(document.getElementById('monaco-box'), {minimap: {enabled: false}});
		tell('ready');
	})</script>`

func TestLongAppendingAndReplacingInCodeEditors(t *testing.T) {
	c, site := fresh(t)
	servePackages(t, site)
	serveBundle(t, site, "codemirror.js")
	c.Go(site.Page("/", codeEditors))
	site.Told(1)
	var lines strings.Builder
	for i := range 400 {
		fmt.Fprintf(&lines, "line(%d);\n", i)
	}
	long := lines.String()
	for _, name := range []string{"monaco", "cm6", "cm5", "ace"} {
		target, editor := "#"+name+"-box", "editors."+name
		script(c, editor+".setValue("+strconv.Quote(long)+")")
		c.OK("type_text", args{"target": target, "text": "if (a) {\n  f(", "clear": false}).
			Is("unverified", nil).Is("value", nil)
		same(t, script(c, editor+".getValue()"), long+"if (a) {\n  f(")

		c.OK("type_text", args{"target": target, "text": long + "end"}).Is("unverified", true).Is("value", nil)
		same(t, script(c, editor+".getValue()"), long+"end")

		c.OK("type_text", args{"target": target, "text": "a = ["}).Is("unverified", nil).Is("value", "a = [")
		c.OK("type_text", args{"target": target, "text": "(", "clear": false}).Is("value", "a = [(")
		same(t, script(c, editor+".getValue()"), "a = [(")
	}
	c.OK("type_text", args{"target": "#source", "text": "x"}).Is("value", "x")

	script(c, "editors.monaco.updateOptions({wordWrap: 'on'})")
	wrapped := strings.Repeat("word ", 20)
	c.OK("type_text", args{"target": "#monaco-box", "text": wrapped}).Is("unverified", true)
	script(c, "editors.monaco.updateOptions({readOnly: true})")
	c.Fails("type_text", args{"target": "#monaco-box", "text": "word ", "clear": false}, "value_mismatch", "partial")
	same(t, script(c, "editors.monaco.getValue()"), wrapped)
}

// codeBoxes has rows of boxes that move the focus on at once, late, never, and that go when they are full.
const codeBoxes = `<div id="root"></div><script src="/bundle.js"></script><script>
	const row = (id, oninput) => document.write('<p id="' + id + '">' +
		('<span>' + ('<input maxlength="1" size="1" oninput="' + oninput + '">').repeat(3) + '</span>').repeat(2));
	var boxes = (id) => [...document.querySelectorAll('#' + id + ' input')];
	var held = (id) => boxes(id).map((box) => box.value).join('');
	var advance = (id, box) => box.value && boxes(id)[boxes(id).indexOf(box) + 1]?.focus();
	row('late', "setTimeout(advance, 10, 'late', this)");
	row('still', "value = value.replace(/\\D/, '')");
	row('sent', "held('sent').length < 6 ? advance('sent', this) : (tell(held('sent')), sent.remove())")</script>
	<p id="sizes"><input size="1"><input size="1"><input size="1"><input size="1"></p>`

func TestLongCodeInBoxes(t *testing.T) {
	c, site := own(t, func(c *tools.Config) {
		c.Secrets = secrets(t, "CODE=907153\nCODE_HOSTS=127.0.0.1")
		c.AllowEval = true
	})
	serveBundle(t, site, "otp.jsx")
	servePackages(t, site)
	c.Go(site.Page("/", codeBoxes))
	// Commas keep the mask from hiding what the page holds.
	held := func(id string) string { return script(c, "[...held('"+id+"')].join()") }

	for _, id := range []string{"root", "late", "still"} {
		c.OK("type_text", args{"target": "#" + id + " input", "text": "246-802"}).Is("value", "246802")
		c.OK("fill_form", args{"fields": []args{{"target": "#" + id, "value": "{{secret:CODE}}"}}}).
			Is("fields.0.unverified", nil).Is("fields.0.value", nil).Lacks(`"9"`, `\"9\"`)
		same(t, held(id), "9,0,7,1,5,3")
	}
	same(t, strings.Count(c.OK("snapshot", nil).Text, "value=<redacted>"), 18)
	c.OK("extract", args{"rows": "#root", "fields": []args{{"name": "v", "selector": "input", "attr": "value"}}}).
		Lacks(`"9"`)

	c.Fails("type_text", args{"target": "#still", "text": "1234567"}, "invalid_argument", "not_started").Has("6 boxes")
	c.Fails("type_text", args{"target": "#still", "text": "12x456"}, "value_mismatch", "partial")
	c.OK("type_text", args{"target": "#still", "text": ""})
	same(t, held("still"), "")
	c.OK("type_text", args{"target": "#sizes input", "text": "1000"})
	same(t, script(c, "sizes.firstChild.value"), "1000")
	c.OK("type_text", args{"target": "#sent input", "text": "{{secret:CODE}}", "submit": true}).
		Is("unverified", true).Is("submitted", false)
	told(t, site, "907153")

	c.Go(site.Page("/terminals", terminals))
	c.OK("type_text", args{"target": "#dom", "text": "{{secret:CODE}}", "submit": true}).Lacks("907153")
	same(t, script(c, "sent.dom === '907' + '153\\r'"), "true")
}
