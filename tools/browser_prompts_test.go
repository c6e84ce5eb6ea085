package tools_test

import (
	"net/http"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const (
	askForPasskey = `navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}})`
	counter       = `<button id="count" onclick="this.textContent++">0</button>`
	asksToStay    = `<p>Draft</p><script>onbeforeunload = (e) => e.preventDefault()</script>`
)

func TestLongBrowserPromptsLeaveThePageUsable(t *testing.T) {
	const external = "is for another program"
	button := func(script string) string { return `<button id="go" onclick="` + script + `">Go</button>` }
	cases := []struct{ name, html, note string }{
		{"link", `<a id="go" href="tel:123">Call</a>`, external},
		{"link to a new tab", `<a id="go" href="sms:123" target="_blank">Text</a>`, external},
		{"redirect", `<a id="go" href="/app">Open</a>`, external},
		{"form", `<form action="app:open"><button id="go">Go</button></form>`, external},
		{"location", button(`location = 'app://open'`), external},
		{"popup", button(`window.open('app://open')`), ""},
		{"frame", `<iframe id="f"></iframe>` + button(`f.src = 'app://open'`), ""},
		{"screen", button(`navigator.mediaDevices.getDisplayMedia()`), ""},
		{"permission", button(`Notification.requestPermission()`), ""},
		{"device", button(`navigator.usb.requestDevice({filters: []})`), ""},
		{"serial port", button(`navigator.serial.requestPort()`), ""},
		{"payment", button(`new PaymentRequest([{supportedMethods: location.origin + '/pay'}],
			{total: {label: 'Sum', amount: {currency: 'EUR', value: '1'}}}).show()`), ""},
		{"print", button(`print()`), "asked to be printed"},
		{"select", `<select id="go"><option>One<option>Two</select>`, "select_option"},
		{"date", `<input id="day" type="date">` + button(`day.showPicker()`), "type_text"},
		{"pointer lock", button(`document.body.requestPointerLock()`), ""},
	}
	c, site := fresh(t)
	site.Handle("/app", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "app://open")
		w.WriteHeader(http.StatusFound)
	})
	for _, prompt := range cases {
		t.Log(prompt.name)
		c.Go(site.Page("/", counter+prompt.html))
		c.Click("#go").Is("navigated", false).Has(prompt.note)
		c.Click("#count")
		same(t, script(c, "count.textContent"), "1")
	}
	c.OK("click", args{"target": "#count", "button": "right"}).Has("context menu")
	c.Fails("navigate", args{"url": site.URL + "/app"}, "navigation_failed", "partial").Has("app://open")
	c.OK("list_pages", nil).Is("pages.1", nil)
}

func TestPasskeyPromptIsReportedAndClosed(t *testing.T) {
	c, site := fresh(t)
	site.Page("/", counter+`<button id="go" onclick="`+askForPasskey+`.catch(() => tell('refused'))">Sign in</button>`)
	// WebAuthn needs a host name.
	c.Go(site.At("localhost"))
	same(t, script(c, "PublicKeyCredential.isConditionalMediationAvailable()"), "true")
	c.Click("#go")
	var pressed toolstest.Result
	browsertest.Eventually(t, "the prompt to open", func() bool {
		pressed = c.Call("press_key", args{"key": "a"})
		return pressed.IsError
	})
	pressed.Is("code", "input_blocked").Has("repeat the call")
	told(t, site, "refused")
	c.Click("#count").Has(`"1"`)
}

// A headed browser leaves its prompts to the person at the window.
func TestInputThatAPromptTakesIsNoSuccess(t *testing.T) {
	t.Setenv("DISPLAY", browsertest.Display(t))
	c, site := own(t, func(config *tools.Config) { config.Browser.Persona.Headed = true })
	site.Page("/", counter+`<input><button id="go" onclick="`+askForPasskey+`">Sign in</button>`)
	address := site.At("localhost")
	c.Go(address)
	c.Click("#go")
	browsertest.Eventually(t, "the prompt to open", func() bool {
		return c.Call("press_key", args{"key": "a"}).IsError
	})
	for tool, arguments := range map[string]args{
		"click": {"target": "#count"}, "hover": {"target": "#count"}, "click_at": {"x": 20, "y": 20},
		"press_key": {"key": "Enter"}, "scroll": {"deltaY": 50},
	} {
		c.Fails(tool, arguments, "input_blocked", "not_started").Has("open_page")
	}
	c.Fails("type_text", args{"target": "input", "text": "abc"}, "input_blocked", "partial")
	c.OK("open_page", args{"url": address})
	c.Click("#count").Has(`"1"`)
}

func TestInputThatThePageHidesStillCounts(t *testing.T) {
	const swallow = `<script>
		for (const type of ['pointerdown', 'pointerup', 'pointermove', 'keydown', 'keyup', 'wheel'])
		addEventListener(type, (e) => e.stopImmediatePropagation(), true)</script>`
	c, site := fresh(t)
	site.Page("/inner", swallow+counter)
	c.Go(site.Page("/", swallow+`<body style="margin:0">
		<div style="width:100px;height:100px;overflow:scroll"><p style="height:900px"></div>
		<iframe src="`+site.At("other.localhost")+`/inner" style="display:block;height:100px"></iframe>
		<button id="off" disabled style="height:40px">Off</button><select><option>A<option>B</select>
		<input list="fish"><datalist id="fish"><option>Cod</datalist>
		<button id="full" onclick="document.body.requestFullscreen()">Full</button>`))
	for _, point := range []args{{"x": 93, "y": 70}, {"x": 10, "y": 225}, {"x": 100, "y": 150}} {
		c.OK("click_at", point)
	}
	c.OK("press_key", args{"key": "a"})
	c.OK("click", args{"target": "#count", "frameId": "url=**/inner"}).Has(`"1"`)
	c.OK("hover", args{"target": "#off"})
	c.OK("hover", args{"target": "#off"})
	c.OK("scroll", args{"deltaY": 0})
	c.OK("scroll", args{"deltaY": 20})
	for _, target := range []string{"select", "input", "#full"} {
		c.Click(target)
		c.OK("press_key", args{"key": "ArrowDown"})
		c.OK("press_key", args{"key": "Escape"})
	}
}

func TestNavigationThatThePageHoldsUpIsNoSuccess(t *testing.T) {
	c, site := fresh(t)
	c.Go(site.URL + "/first")
	draft := site.Page("/", asksToStay)
	c.Go(draft)
	c.Go(site.URL + "/last")
	c.OK("navigate_back", nil)
	c.Click("p")
	away := args{"url": site.URL + "/away"}
	for tool, arguments := range map[string]args{
		"navigate": away, "reload": nil, "navigate_back": nil, "navigate_forward": nil,
	} {
		c.Call(tool, arguments).Is("ok", false).Is("outcome", "partial").Is("status", nil).Is("url", draft).
			Is("dialog.type", "beforeunload")
		c.OK("handle_dialog", args{"accept": false}).Is("navigated", false).Is("url", draft)
	}
	leave := args{"tool": "navigate", "arguments": away}
	c.Fails("batch", args{"steps": []args{leave}}, "batch_stopped", "partial")
	c.OK("handle_dialog", args{"accept": false})
	c.OK("batch", args{"steps": []args{leave, {"tool": "handle_dialog", "arguments": args{"accept": true}}}}).
		Is("steps.0.outcome", "partial").Is("steps.1.result.url", away["url"])
}

func TestNavigationFailsIfThePolicyKeepsThePage(t *testing.T) {
	c, site := own(t, func(config *tools.Config) { config.Browser.Dialogs = "dismiss" })
	c.Go(site.Page("/", asksToStay))
	c.Click("p")
	c.Fails("navigate", args{"url": site.URL + "/away"}, "navigation_failed", "not_started").Has("--dialogs")
	c.Fails("reload", nil, "navigation_failed", "not_started")
	same(t, len(site.Requests("/away")), 0)
}
