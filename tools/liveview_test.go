package tools_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// watched is an agent's server with a live view, and a person who has that open in a second browser.
type watched struct {
	agent, person *toolstest.Client
	site          *browsertest.Site
	address, dir  string
}

func watch(t *testing.T, change func(*tools.Config)) watched {
	t.Helper()
	w := watched{dir: t.TempDir()}
	w.agent, w.site = own(t, func(c *tools.Config) {
		c.LiveView = "127.0.0.1:0"
		c.LiveViewFile = filepath.Join(w.dir, "address")
		c.Caps = []string{"all"}
		c.AllowEval = true
		change(c)
	})
	w.address = strings.TrimSpace(content(t, filepath.Join(w.dir, "address")))
	w.person, _ = fresh(t)
	w.person.Go(w.address)
	return w
}

// holds waits until an expression is true in the live view.
func (w watched) holds(expression string) {
	w.person.T.Helper()
	isTrue := func() bool { return script(w.person, "!!("+expression+")") == "true" }
	browsertest.Eventually(w.person.T, expression, isTrue)
}

func (w watched) sees(id, text string) {
	w.person.T.Helper()
	w.holds(fmt.Sprintf("document.getElementById(%q).innerText.includes(%q)", id, text))
}

func (w watched) press(role, name string) {
	w.person.T.Helper()
	target := fmt.Sprintf("role=%s[name=%q]", role, name)
	w.person.OK("wait_for", args{"condition": args{"kind": "element", "target": target}})
	w.person.Click(target)
}

// shows loads a page for the agent, and waits until the picture has its background's colour.
func (w watched) shows(html string, red int) toolstest.Result {
	w.person.T.Helper()
	address := w.site.Page("/", fmt.Sprintf("<style>body { margin: 0; background: rgb(%d 255 255) } "+
		"body > *, form > * { display: block; width: 300px; height: 100px; box-sizing: border-box }</style>",
		red)+html)
	result := w.agent.OK("navigate", args{"url": address, "returnSnapshot": true})
	w.pictureIs(red)
	return result
}

func (w watched) pictureIs(red int) {
	w.person.T.Helper()
	w.holds(fmt.Sprintf(`(() => {
		const image = document.querySelector('img'), canvas = new OffscreenCanvas(1, 1).getContext('2d');
		if (!image.naturalWidth || !image.offsetWidth) return false;
		canvas.drawImage(image, -500, -50);
		return Math.abs(canvas.getImageData(0, 0, 1, 1).data[0] - %d) < 6;
	})()`, red))
}

// clickRow clicks the picture on one of the page's elements, which are 100 pixels high.
func (w watched) clickRow(row int) {
	w.person.T.Helper()
	at := w.person.OK("evaluate", args{"expression": fmt.Sprintf(`(() => {
		const image = document.querySelector('img'), box = image.getBoundingClientRect();
		const scale = box.width / image.naturalWidth;
		return {x: Math.round(box.x + 150 * scale), y: Math.round(box.y + %d * scale)};
	})()`, 100*row+50)})
	w.person.OK("click_at", args{"x": at.Get("x").Int(), "y": at.Get("y").Int()})
}

func (w watched) keys(names ...string) {
	w.person.T.Helper()
	for _, name := range names {
		w.person.OK("press_key", args{"key": name})
	}
}

func (w watched) takeOver() {
	w.person.T.Helper()
	w.press("button", "Take over")
	w.sees("status", "You are in control")
}

func (w watched) handBack() {
	w.person.T.Helper()
	w.press("button", "Hand back")
	w.sees("take", "Take over")
}

func (w watched) enterAddress(address string) {
	w.person.T.Helper()
	w.person.OK("fill_form", args{"fields": []args{{"target": `role=textbox[name="Address"]`, "value": address}}})
	w.keys("Enter")
}

func TestLiveView(t *testing.T) {
	const secret = "s3cret-of-the-shop"
	whole := watch(t, func(c *tools.Config) {
		dir := filepath.Dir(c.LiveViewFile)
		c.Secrets = secrets(t, "KEY_HOSTS=127.0.0.1\nKEY="+secret)
		c.Browser.Hosts = hosts(t, "127.0.0.1", "localhost", "[::1]")
		c.Confirm = []string{"hover"}
		c.AuditLog = filepath.Join(dir, "audit")
		c.TraceDir = filepath.Join(dir, "trace")
	})
	part := func(name string, test func(*testing.T, watched)) {
		t.Run(name, func(t *testing.T) {
			w := whole
			w.site = browsertest.NewSite(t)
			w.agent = &toolstest.Client{Client: whole.agent.Client, T: t}
			w.person = &toolstest.Client{Client: whole.person.Client, T: t}
			test(t, w)
		})
	}

	part("watching", func(t *testing.T, w watched) {
		w.sees("empty", "No page is open")
		w.shows("<title><img src=x> "+secret+"</title><input>", 200)
		w.sees("tabs", "<img src=x> {{secret:KEY}}")
		w.agent.OK("type_text", args{"target": "input", "text": secret})
		w.agent.Call("click", args{"target": "e99999"})
		w.sees("calls", `type_text`)
		w.sees("calls", "unknown_ref")
		same(t, script(w.person, `document.documentElement.outerHTML.includes("`+secret+`")`), "false")
		// The last picture of an animation is the one that stays.
		script(w.agent, `void document.body.animate([{background: 'rgb(60 255 255)'}], {duration: 300, fill: 'both'})`)
		w.pictureIs(60)
	})
	part("pausing", testPausing)
	part("taking over", testTakingOver)
	part("popups", testPopups)
	part("cards", testCards)
	part("off limits", testOffLimits)
}

func testPausing(t *testing.T, w watched) {
	w.shows(`<button onclick="tell('clicked')">Buy</button>`, 180)
	w.press("button", "Pause")
	w.sees("status", "Paused")
	clicked := begin(t.Context(), w.agent, "click", args{"target": "button"})
	w.sees("calls", "held")
	w.holds("document.getElementById('target').offsetWidth > 50")
	w.agent.OK("snapshot", nil).Has("Buy")
	w.agent.OK("get_status", nil).Is("paused", true)
	w.agent.OK("extract", args{"rows": "button", "fields": []args{{"name": "label"}}}).Has("Buy")
	same(t, len(w.site.Requests("/told")), 0)
	w.press("button", "Resume")
	clicked().Is("outcome", "completed")

	answer := make(chan struct{})
	w.site.Handle("/later", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	})
	batch := begin(t.Context(), w.agent, "batch", args{"steps": []args{
		{"tool": "evaluate", "arguments": args{"expression": "fetch('/later').then(() => 1)"}},
		{"tool": "click", "arguments": args{"target": "button"}},
	}})
	w.site.Await("/later")
	w.press("button", "Pause")
	w.sees("status", "Paused")
	close(answer)
	w.sees("calls", "held")
	told(t, w.site, "clicked")
	w.press("button", "Resume")
	batch().Is("ok", true)
	told(t, w.site, "clicked", "clicked")
}

func testTakingOver(t *testing.T, w watched) {
	w.site.Page("/in", "<title>Inside</title><script>console.log(location.search)</script><input autofocus>")
	old := w.shows(`<form action=/in><input name=word oninput="console.log(value); fetch('/miss?' + value)">
		<button>Sign in</button></form><p style="height: 3000px" onwheel="tell('wheel')">`, 160).Ref("Sign in")
	w.site.Handle("/miss", status(404, text("no")))
	w.takeOver()
	held := begin(t.Context(), w.agent, "press_key", args{"key": "Enter"})
	w.sees("calls", "held")

	script(w.person, `(() => {
		const image = document.querySelector('img'), box = image.getBoundingClientRect();
		image.dispatchEvent(new WheelEvent('wheel', {clientX: box.x + 20, clientY: box.y + box.height / 2, deltaY: 1}));
	})()`)
	told(t, w.site, "wheel")
	w.clickRow(0)
	w.keys("Q", "z", "x", "Backspace", "7")
	script(w.person, `(() => {
		const clipboardData = new DataTransfer();
		clipboardData.setData('text/plain', 'pasted');
		document.activeElement.dispatchEvent(new ClipboardEvent('paste', {clipboardData}));
	})()`)
	w.keys("Enter")
	same(t, w.site.Await("/in").Query, "word=Qz7pasted")
	w.keys("Escape")
	w.handBack()

	held().Is("code", "paused").Is("outcome", "not_started").
		Has("A person took over", w.site.URL+"/in", "Inside").Lacks("Qz7")
	w.agent.Fails("click", args{"target": old}, "stale_ref", "not_started").Lacks("A person took over")
	script(w.agent, `fetch('/miss' + location.search).then(() => console.log(location.search))`)
	w.agent.OK("list_requests", nil).Has("/miss").Lacks("Qz7", "/in")
	w.agent.OK("list_console", nil).Lacks("Qz7")
	w.agent.OK("snapshot", nil)
	traces, _ := filepath.Glob(filepath.Join(w.dir, "trace", "*"))
	for _, file := range append(traces, filepath.Join(w.dir, "audit")) {
		same(t, strings.Contains(content(t, file), "Qz7pasted"), false)
	}
}

func testPopups(t *testing.T, w watched) {
	frame := w.site.Page("/frame", `<select style="position: fixed; inset: 0; width: 100%; height: 100%"
		onchange="tell(value + event.isTrusted)"><option>Cod<option disabled>Eel<option>Ling<option>Pike</select>`)
	old := w.shows(`<button onclick="tell(prompt('Name?'))">Ask</button>
		<iframe src="`+strings.Replace(frame, "127.0.0.1", "localhost", 1)+`"></iframe>
		<a href=/other target=_blank>More</a>`, 140).Ref("Ask")
	w.takeOver()
	w.clickRow(0)
	w.sees("dialog", "Name?")
	w.person.OK("type_text", args{"target": `role=textbox[name="Your reply"]`, "text": "Ann"})
	w.press("button", "OK")
	told(t, w.site, "Ann")
	w.holds("document.getElementById('dialog').hidden")
	w.clickRow(1)
	w.press("option", "Pike")
	told(t, w.site, "Ann", "Piketrue")
	w.clickRow(2)
	w.holds("document.querySelector('#tabs [aria-selected=true]').innerText === 'Plain'")

	w.enterAddress("http://elsewhere.test/")
	w.sees("error", "is blocked")
	w.enterAddress(strings.TrimPrefix(w.site.URL, "http://") + "/typed")
	w.site.Await("/typed")
	w.handBack()
	w.agent.OK("get_status", nil).Has(w.site.URL + "/typed").Lacks("elsewhere.test")
	w.agent.OK("close_page", nil)
	w.agent.Fails("click", args{"target": old}, "stale_ref", "not_started").Has("a person's use")
}

func testCards(t *testing.T, w watched) {
	pay := w.shows(`<button onmouseover="tell('hovered')">Pay</button>`, 120).Ref("Pay")
	denied := begin(t.Context(), w.agent, "hover", args{"target": pay})
	w.sees("cards", `button "Pay"`)
	w.press("button", "Deny")
	denied().Is("code", "declined")
	same(t, len(w.site.Requests("/told")), 0)
	allowed := begin(t.Context(), w.agent, "hover", args{"target": pay})
	w.press("button", "Allow")
	allowed().Is("ok", true)

	chosen := begin(t.Context(), w.agent, "ask_user", args{"message": "Which?", "choices": []string{"red", "<b>blue"}})
	w.press("button", "<b>blue")
	chosen().Is("answer", "<b>blue")

	signedIn := begin(t.Context(), w.agent, "ask_user", args{"message": "Please sign in"})
	w.sees("cards", "Please sign in")
	waiting := begin(t.Context(), w.agent, "press_key", args{"key": "Enter"})
	w.sees("calls", "running")
	w.takeOver()
	w.clickRow(0)
	w.press("button", "Done")
	// The notice goes to whichever call ends first.
	both := signedIn().Is("action", "accept").Text + waiting().Is("code", "paused").Text
	same(t, strings.Count(both, "A person took over"), 1)
	w.sees("take", "Take over")
}

func testOffLimits(t *testing.T, w watched) {
	parsed, _ := url.Parse(w.address)
	port, token := parsed.Port(), parsed.Query().Get("token")
	var spellings []string
	for _, host := range []string{"127.0.0.1", "LOCALHOST.", "a.localhost", "0x7f.1", "[::1]", "[::ffff:127.0.0.1]"} {
		spelt := strings.Replace(w.address, "127.0.0.1", host, 1)
		w.agent.Fails("navigate", args{"url": spelt}, "host_blocked", "not_started").Lacks(port, token)
		spellings = append(spellings, strconv.Quote(spelt))
	}
	w.agent.Fails("navigate", args{"url": w.site.Handle("/away", redirect(302, w.address))}, "host_blocked", "partial").
		Lacks(":"+port, token)
	w.agent.Fails("navigate", args{"url": tunnel(t, parsed)}, "host_blocked", "partial").Lacks(token)

	w.shows(fmt.Sprintf(`<a href=%q>In</a><iframe src=%[1]q></iframe><script>
		Promise.allSettled([%s].map((at) => fetch(at, {mode: 'no-cors'})))
			.then((all) => tell(all.some(({status}) => status === 'fulfilled')))</script>`,
		w.address, strings.Join(spellings, ",")), 100).Lacks(token)
	told(t, w.site, "false")
	w.agent.Click("a").Has("blockedHosts").Lacks(":"+port, token)
	for _, tool := range []string{"list_frames", "list_requests", "list_console", "get_status"} {
		w.agent.OK(tool, nil).Lacks(":"+port, token)
	}
}

// tunnel returns an address on another port, with no token, that leads to the live view.
func tunnel(t *testing.T, view *url.URL) string {
	server := httptest.NewServer(httputil.NewSingleHostReverseProxy(view))
	t.Cleanup(server.Close)
	return server.URL
}
