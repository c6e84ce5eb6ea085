package tools_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// realPlaywright runs Playwright MCP, which may use the files in dir.
func realPlaywright(t *testing.T, dir string) *toolstest.Client {
	t.Helper()
	switches := []string{browsertest.LoopbackOnly, "--disable-background-networking"}
	if os.Geteuid() == 0 {
		switches = append(switches, "--no-sandbox")
	}
	config, _ := json.Marshal(args{"browser": args{"browserName": "chromium", "launchOptions": args{"args": switches}}})
	cmd := exec.Command(browsertest.Node(t, "node_modules", "playwright-mcp", "cli.js"), "--headless", "--isolated",
		"--timeout-settle", "20",
		"--executable-path", browsertest.Chrome(t), "--config",
		write(t, filepath.Join(dir, "config.json"), string(config)))
	cmd.Dir = dir
	return toolstest.Start(t, cmd).Client
}

// outlineRef returns the ref on the first line of an outline that holds part.
func outlineRef(t *testing.T, r toolstest.Result, part string) string {
	t.Helper()
	found := regexp.MustCompile(`- [^\n]*` + regexp.QuoteMeta(part) + `[^\n]*\[ref=(\w+)\]`).FindStringSubmatch(r.Text)
	if found == nil {
		t.Fatalf("no line with a ref has %q in %s", part, r.Text)
	}
	return found[1]
}

// argumentNames lists every tool and argument, with a ! after each required one.
func argumentNames(t *testing.T, c *toolstest.Client) (names []string) {
	t.Helper()
	list, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	var add func(path string, schema gson.JSON)
	add = func(path string, schema gson.JSON) {
		names = append(names, path)
		if schema.Has("items") {
			schema = schema.Get("items")
		}
		for name, property := range schema.Get("properties").Map() {
			required := slices.ContainsFunc(schema.Get("required").Arr(), func(r gson.JSON) bool {
				return r.Str() == name
			})
			if required && !property.Has("default") {
				names = append(names, path+"."+name+"!")
			}
			add(path+"."+name, property)
		}
	}
	for _, tool := range list.Tools {
		encoded, _ := json.Marshal(tool)
		if tool.Name != "browser_run_code_unsafe" {
			add(tool.Name, gson.NewFrom(string(encoded)).Get("inputSchema"))
		}
	}
	slices.Sort(names)
	return names
}

const orderForm = `<title>Order</title><h1>New order</h1><p>Read the <a href="/terms">terms</a> first.</p>
<form method="post" action="/order">
<label>Name <input name="name" value="old"></label><label>Note <input name="note"></label>
<label><input type="checkbox" name="gift"> Gift</label>
<select name="size" aria-label="Size"><option value="s">Small<option value="m">Medium<option value="l">Large</select>
<button>Order now</button></form>
<input type="file" aria-label="Receipt" onchange="files[0].text().then(tell)">
<button onmouseenter="tell('hovered'); onmouseenter = null" ondblclick="tell('double')">Twice</button>
<button onclick="tell(prompt('Code?')); console.warn('asked'); ` +
	`fetch('/api', {method: 'POST', body: 'ping'}).then(r => r.text()).then(t => done.append(t))">Ask</button>
<div role="img" aria-label="Card" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', ` +
	`'card')">Card</div>
<div role="region" aria-label="Tray" style="height: 40px" ondragover="event.preventDefault()"
  ondrop="event.preventDefault(); const {files} = event.dataTransfer; ` +
	`files.length ? files[0].text().then(tell) : tell(event.dataTransfer.getData('text/plain'))"></div>
<p id="done"></p><iframe height="50" src="/inner"></iframe>`

// placeOrder uses every tool, with the refs of one snapshot throughout.
func placeOrder(t *testing.T, c *toolstest.Client, receipt string) {
	site := browsertest.NewSite(t)
	site.Page("/inner", `<button onclick="tell('framed')">Inside</button><script>fetch("/ready")</script>`)
	site.Handle("/api", text("pong"))
	c.OK("browser_navigate", args{"url": site.Page("/", orderForm)}).
		Has("### Page\n- Page URL: "+site.URL+"/\n- Page Title: Order", "### Snapshot")
	site.Await("/ready")
	c.OK("browser_resize", args{"width": 800, "height": 520})
	c.OK("browser_emulate_media", args{"colorScheme": "dark", "media": "print"})
	c.OK("browser_emulate_media", args{"reducedMotion": "reduce", "media": nil})
	c.OK("browser_evaluate",
		args{
			"function": `() => [innerWidth, innerHeight, ...['(prefers-color-scheme: dark)', ` +
				`'(prefers-reduced-motion)', 'print']
		.map((query) => matchMedia(query).matches)].join()`,
		}).Has("### Result\n\"800,520,true,true,false\"")

	page := c.OK("browser_snapshot", args{}).Has("```yaml\n", `- heading "New order" [level=1] [ref=`,
		"- text: Read the\n", "- /url: /terms\n", `- option "Small" [selected]`)
	ref := func(part string) string { return outlineRef(t, page, part) }
	same(t, outlineRef(t, c.OK("browser_find", args{"regex": "/ORDER NOW/i"}), `button "Order now"`),
		ref(`button "Order now"`))
	c.OK("browser_fill_form", args{"fields": []args{
		{"target": ref(`textbox "Name"`), "name": "Name", "type": "textbox", "value": "Ada"},
		{"target": ref(`checkbox "Gift"`), "name": "Gift", "type": "checkbox", "value": "true"},
	}})
	c.OK("browser_select_option", args{"target": ref(`combobox "Size"`), "values": []string{"Medium"}})
	c.OK("browser_evaluate", args{"target": ref(`combobox "Size"`), "function": "(element) => element.value"}).
		Has(`"m"`)
	c.OK("browser_select_option", args{"target": ref(`combobox "Size"`), "values": []string{"l"}})
	c.OK("browser_hover", args{"target": ref(`button "Twice"`)})
	c.OK("browser_click", args{"target": ref(`button "Twice"`), "element": "the button", "doubleClick": true})
	c.OK("browser_click", args{"target": ref(`button "Inside"`)})
	c.OK("browser_click", args{"target": ref(`button "Receipt"`)}).Has("browser_file_upload")
	c.OK("browser_file_upload", args{"paths": []string{receipt}})
	site.Told(4)
	c.OK("browser_drag", args{"startTarget": ref(`img "Card"`), "endTarget": ref(`region "Tray"`)})
	c.OK("browser_drop", args{"target": ref(`region "Tray"`), "data": args{"text/plain": "dropped"}})
	c.OK("browser_drop", args{"target": ref(`region "Tray"`), "paths": []string{receipt}})
	site.Told(7)
	c.OK("browser_click", args{"target": ref(`button "Ask"`)}).Has("### Modal state", "Code?", "browser_handle_dialog")
	c.OK("browser_handle_dialog", args{"accept": true, "promptText": "1234"})
	c.OK("browser_wait_for", args{"text": "pong"})
	told(t, site, "hovered", "double", "framed", "paid", "card", "dropped", "paid", "1234")

	c.OK("browser_console_messages", args{"level": "warning"}).Has("[WARNING] asked @ " + site.URL)
	requests := c.OK("browser_network_requests", args{"filter": "/a.i$"}).Has("[POST] " + site.URL + "/api => [200]").
		Lacks("/told")
	index := json.Number(regexp.MustCompile(`(\d+)\. \[POST`).FindStringSubmatch(requests.Text)[1])
	c.OK("browser_network_request", args{"index": index}).Has("content-type: text/plain")
	c.OK("browser_network_request", args{"index": index, "part": "request-body"}).Has("ping")
	c.OK("browser_network_request", args{"index": index, "part": "response-body"}).Has("pong")
	shot := c.OK("browser_take_screenshot", args{"type": "jpeg"})
	same(t, slices.ContainsFunc(shot.Content, func(block mcp.Content) bool {
		image, ok := mcp.AsImageContent(block)
		return ok && image.MIMEType == "image/jpeg"
	}), true)

	c.OK("browser_type", args{"target": ref(`textbox "Note"`), "text": "Ring"})
	c.OK("browser_type", args{"target": ref(`textbox "Note"`), "text": " twice", "slowly": true})
	c.OK("browser_press_key", args{"key": "Enter"})
	same(t, site.Await("/order").Body, "name=Ada&note=Ring+twice&gift=on&size=l")
	c.OK("browser_wait_for", args{"text": "A plain page"})
	c.OK("browser_network_requests", args{}).Has("/api")
	c.OK("browser_navigate_back", args{}).Has("- Page Title: Order")
	c.OK("browser_tabs", args{"action": "new", "url": site.URL + "/second"}).
		Has("- 1: (current) [Plain](" + site.URL + "/second)")
	c.OK("browser_tabs", args{"action": "select", "index": 0}).Has("- 0: (current) [Order]")
	c.OK("browser_tabs", args{"action": "close", "index": 1}).Lacks("/second")
	c.OK("browser_navigate", args{"url": site.URL + "/third"})
	c.OK("browser_network_requests", args{"static": true, "all": false}).Has("/third").Lacks("/api")
	c.OK("browser_network_requests", args{"static": true, "all": true}).Has("/third", "/api")
	c.OK("browser_close", args{}).Lacks("Order")
}

func TestLongPlaywrightScriptOnBothServers(t *testing.T) {
	dir := t.TempDir()
	receipt := write(t, filepath.Join(dir, "receipt.txt"), "paid")
	names := map[string][]string{}
	for name, start := range map[string]func(*testing.T) *toolstest.Client{
		"real": func(t *testing.T) *toolstest.Client { return realPlaywright(t, dir) },
		"ours": func(t *testing.T) *toolstest.Client {
			c, _ := asPlaywright(t, func(c *tools.Config) {
				c.AllowEval = true
				c.Uploads = guard.Roots{dir}
			})
			return c
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			names[name] = argumentNames(t, c)
			placeOrder(t, c, receipt)
		})
	}
	same(t, strings.Join(names["ours"], " "), strings.Join(names["real"], " "))
}
