//go:build unix && long

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const orderForm = `<style>#menu{height:60px} #menu ul{display:none;margin:0} #menu:hover ul{display:block}</style>
<div id=menu><a href=#>More</a><ul><li><button onclick="note('archived')">Archive</button></ul></div>
<form method=post action=/did/order enctype=text/plain>
<label>Name <input name=name></label> <label>Notes <textarea name=notes></textarea></label>
<label>Token <input name=token></label> <label>Pay with <input name=pay></label>
<label>Size <select name=size><option value=1>Small<option value=2>Large</select></label>
<label id=gift><input type=checkbox name=gift> Gift wrap</label>
<label><input type=radio name=ship value=post checked> Post</label>
<label><input type=radio name=ship value=air id=air> Air</label>
<input type=hidden name=colour><div id=colours onclick="list.hidden=false" style="cursor:pointer">Colour</div>
<div id=list hidden onmousedown="document.forms[0].colour.value=event.target.textContent;list.hidden=true">
<div>Red</div><div id=blue>Blue</div></div>
<input type=file id=file hidden onchange="files[0].text().then(note)">
<button type=button id=attach onclick="file.click()">Attach</button>
<button>Order</button></form>
<table><tr><td>Ada<td><button onclick="note('Ada')">Delete</button>
<tr><td>Bob<td><button id=b2 onclick="note('Bob '+prompt('Why?'))">Delete</button></table>
<canvas width=100 height=40></canvas><a id=help href=/help target=_blank>Help</a>
<iframe height=60 src="%s/frame"></iframe>` + noteScript

const noteScript = `<script>function note(body) { fetch('/did/note', {method: 'POST', body}) }</script>`

// newShop serves a job of many kinds of step.
func newShop(t *testing.T) *browsertest.Site {
	site := browsertest.NewSite(t)
	site.Page("/", `<form action=/did/login><label>User <input name=user></label>
<label>Word <input name=word type=password></label>
<button type=button id=show onclick="word.type='text'">Show</button>
<label>Code <input name=code autocomplete=one-time-code></label><button>Sign in</button></form>`)
	site.Page("/did/login", `<a href=/order onmousedown="location=href">New order</a>`)
	site.Page("/order", fmt.Sprintf(orderForm, site.At("frame.localhost")))
	site.Page("/frame", `<body style="margin:0">
<button style="width:100%;height:60px" onclick="note('framed')">Rate</button>`+
		noteScript)
	site.Page("/help", `<button onclick="note('helped')">Useful</button>`+noteScript)
	site.Handle("/did/order", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/thanks", http.StatusFound)
	})
	site.Page("/thanks", `<button id=back onclick="history.back()">Return</button>
<button id=last onclick="note('last')">Finish</button>`+noteScript)
	return site
}

// awaitNote waits for one more call of a page's note().
func (r *recording) awaitNote() {
	r.t.Helper()
	r.notes++
	hasCome := func() bool { return len(r.site.Requests("/did/note")) >= r.notes }
	browsertest.Eventually(r.t, fmt.Sprint("note ", r.notes), hasCome)
}

func (p *person) closeWindow() {
	for _, target := range p.targets() {
		if target.Type == "page" {
			_, _ = proto.TargetCloseTarget{TargetID: target.TargetID}.Call(p.browser)
		}
	}
}

func TestLongRecordedOrderReplays(t *testing.T) {
	site := newShop(t)
	upload := fileWith(t, "photo.txt", "uploaded")
	r := startRecording(t, site, "--secrets", secretsFile(t, "TOKEN=tok-4711-abc"))
	p := r.person
	p.click("[name=user]")
	p.write("adx")
	p.press(input.Backspace, input.KeyA, input.Tab)
	p.write("sesa")
	p.click("#show")
	p.click("[name=word]")
	p.press(input.End)
	p.write("me")
	p.click("[name=code]")
	p.write("492817")
	p.press(input.Enter)
	p.turnTo("/did/login")
	p.click("a")
	p.turnTo("/order")

	p.pointAt("#menu a")
	p.click("#menu button")
	r.awaitNote()
	p.click("[name=name]")
	p.page.MustInsertText("Zoë")
	p.press(input.Tab, input.KeyA, input.Enter, input.KeyB, input.Tab)
	p.page.MustInsertText("tok-4711-abc")
	p.press(input.Tab)
	p.write("4242424242424242")
	p.press(input.Tab, input.ArrowDown)
	p.click("#gift")
	p.click("#air")
	p.click("#colours")
	p.click("#blue")
	choose := p.page.MustHandleFileDialog()
	p.click("#attach")
	choose(upload)
	r.awaitNote()
	opened, answer := p.page.MustHandleDialog()
	go func() {
		opened()
		answer(true, "left")
	}()
	p.click("#b2")
	r.awaitNote()
	from := p.pointAt("canvas")
	p.page.Mouse.MustDown(proto.InputMouseButtonLeft).MustMoveTo(from.X+30, from.Y).MustUp(proto.InputMouseButtonLeft)
	p.click("iframe")
	r.awaitNote()
	p.click("#help")
	p.turnTo("/help")
	p.click("button")
	r.awaitNote()
	p.turnTo("/order")
	p.click("form > button:last-child")
	p.turnTo("/thanks")
	p.page.MustNavigate(site.URL + "/thanks?again=1")
	p.turnTo("again=1")
	p.page.MustNavigate(site.URL + "/help?typed=1")
	p.turnTo("typed=1")
	history, _ := p.page.GetNavigationHistory()
	_ = proto.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID}.Call(p.page)
	p.turnTo("again=1")
	p.click("#back")
	isBack := func() bool { return strings.HasSuffix(p.page.MustInfo().URL, "/thanks") }
	browsertest.Eventually(t, "the page before", isBack)
	p.page.MustWaitLoad()
	p.click("#last")
	r.awaitNote()
	p.closeWindow()
	r.wantEnd(2, "PASSWORD_HOSTS=127.0.0.1", "ONE_TIME_CODE=", "CARD_NUMBER=", "a drag on <canvas>")
	r.wantNowhere([]string{"sesa", "PASSWORD_2", "492817", "42424242", "tok-4711"})
	r.wantTools(`navigate type_text type_text click type_text type_text press_key click hover click type_text type_text
		type_text type_text select_option set_checked set_checked click click upload_file click handle_dialog
		click click select_page click select_page click navigate navigate navigate_back click click`)
	file := textIn(r.path)
	if !strings.Contains(file, `row=\"Bob\"`) || !strings.Contains(file, `"POST /thanks": "redirect"`) {
		t.Errorf("the recording lacks the row, or does not expect the order to be sent:\n%s", file)
	}

	_, log, code := toolstest.Run(t, toolstest.Command(t, nil, "replay", r.path))
	if code != 1 || !strings.Contains(log, "a drag on <canvas>") {
		t.Errorf("a replay that lacks a step has exit code %d: %s", code, log)
	}
	r.path = fileWith(t, "checked.json", regexp.MustCompile(`(?s)"notRecorded": \[.*?\],`).ReplaceAllString(file, ""))
	secrets := secretsFile(t,
		"TOKEN=tok-4711-abc", "PASSWORD=sesame", "ONE_TIME_CODE=492817", "CARD_NUMBER=4242424242424242")
	r.wantReplay(8, "--secrets", secrets, "--upload-dir", filepath.Dir(upload))
}

const widgets = `<button id=more onmouseenter="menu.hidden=false">More</button>
<div id=menu hidden style="position:absolute;background:white">
<button onclick="note('exported'); menu.hidden=true">Export</button></div>
<p><x-card></x-card></p>
<p id=code>` + codeBox + codeBox + codeBox + codeBox + codeBox + codeBox + `</p>
<button id=pop onclick="open('/popup', 'popup', 'width=400,height=300')">Add</button>
<select aria-label=Days multiple onchange="note(value)" ondblclick="note('twice')">
<option id=mon>Mon<option>Tue<option id=wed>Wed</select>
<div id=feed style="height:100px;overflow:auto" onscroll="grow()"></div>
<script>
const card = document.querySelector('x-card').attachShadow({mode: 'open'});
card.innerHTML = '<input aria-label=Title><button>Keep</button>';
card.lastChild.onclick = () => note(card.firstChild.value);
code.oninput = (event) => {
  if (event.target.nextSibling) event.target.nextSibling.focus();
  else note([...code.children].map((box) => box.value).join(''));
};
const names = ['Ash', 'Birch', 'Cedar', 'Elm', 'Fir', 'Larch', 'Oak', 'Pine', 'Yew'];
function grow() {
  if (feed.scrollTop + 110 < feed.scrollHeight) return;
  for (const name of names.splice(0, 3)) {
    feed.insertAdjacentHTML('beforeend',
      '<button style="display:block;height:50px" onclick="note(id)" id=' + name + '>' + name + '</button>');
  }
}
grow();
history.replaceState(null, '', '#main');
</script>` + noteScript

const codeBox = `<input maxlength=1 inputmode=numeric style="width:20px">`

func TestLongRecordedWidgetsReplay(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", widgets)
	site.Page("/popup", `<form onsubmit="note(elements[0].value); return false"><input aria-label=Group></form>`+
		noteScript)
	r := startRecording(t, site)
	p := r.person
	p.pointAt("#more")
	p.click("#menu button")
	r.awaitNote()
	card := p.page.MustElement("x-card").MustShadowRoot()
	card.MustElement("input").MustClick()
	p.write("deep")
	p.press(input.Tab, input.Space)
	r.awaitNote()
	p.click("#code input")
	p.write("730519")
	r.awaitNote()
	p.click("#wed")
	r.awaitNote()
	_ = p.page.Mouse.Click(proto.InputMouseButtonLeft, 2)
	r.awaitNote()
	p.click("#pop")
	p.turnTo("/popup")
	p.click("input")
	p.write("new")
	p.press(input.Enter)
	r.awaitNote()
	p.turnTo("/#main")
	p.pointAt("#feed")
	browsertest.Eventually(t, "the feed's end", func() bool {
		p.page.Mouse.MustScroll(0, 60)
		return p.page.MustHas("#Yew")
	})
	p.click("#Yew")
	r.awaitNote()
	_ = proto.PageReload{}.Call(p.page)
	browsertest.Eventually(t, "the reload", func() bool { return len(site.Requests("/")) == 2 })
	p.page.MustWaitLoad()
	p.click("#Ash")
	r.awaitNote()
	p.closeWindow()
	r.wantEnd(0, "ONE_TIME_CODE=")
	r.wantNowhere([]string{"730519"})
	r.wantTools(`navigate hover click type_text click type_text select_option click click select_page type_text
		press_key select_page scroll scroll click reload click`)
	r.wantReplay(8, "--secrets", secretsFile(t, "ONE_TIME_CODE=730519"))
}

func TestLongAPagesOwnEventsAreNotRecorded(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", `<input id=field aria-label=Name><input type=checkbox id=box aria-label=Agree>
<button id=other>Delete</button><textarea id=notes aria-label=Notes></textarea>
<select id=size aria-label=Size><option>S<option>L</select>
<script>
field.onkeyup = () => setTimeout(() => {
  for (const type of ['pointerdown', 'pointerup']) other.dispatchEvent(new PointerEvent(type, {bubbles: true}));
  other.click();
  other.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}));
  box.click();
  size.value = 'L';
  for (const type of ['input', 'change']) size.dispatchEvent(new Event(type, {bubbles: true}));
  notes.focus();
  document.execCommand('insertText', false, 'faked');
  window.reportStep?.('{"id": "x", "tool": "reload"}');
  location = '/did/leave';
});
</script>`)
	r := startRecording(t, site)
	r.person.click("#field")
	r.person.write("a")
	r.person.turnTo("/did/leave")
	r.person.closeWindow()
	r.wantEnd(0)
	r.wantTools("navigate type_text")
}

func TestLongRecordingNothingLeavesTheFile(t *testing.T) {
	path := fileWith(t, "steps.json", olderFile)
	port, portFlag := debuggingPort(t)
	cmd := toolstest.Command(t, []string{"DISPLAY=" + browsertest.Display(t)}, "record", path, portFlag)
	log := fileWith(t, "log", "")
	cmd.Stderr, _ = os.Create(log)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	browsertest.Eventually(t, "the start", func() bool { return strings.Contains(textIn(log), "Recording to") })
	sitDown(t, port).closeWindow()
	if err := cmd.Wait(); err == nil || !strings.Contains(textIn(log), "no step") || textIn(path) != olderFile {
		t.Errorf("%v: %s\nThe file holds %q", err, textIn(log), textIn(path))
	}
}

func TestLongRecordFailsWhereItCannotBegin(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Handle("/", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for said, display := range map[string]string{"did not load": browsertest.Display(t), "display": ""} {
		path := fileWith(t, "steps.json", olderFile)
		cmd := toolstest.Command(t, []string{"DISPLAY=" + display, "WAYLAND_DISPLAY="}, "record", path, site.URL)
		_, log, code := toolstest.Run(t, cmd)
		if code != 1 || !strings.Contains(log, said) || textIn(path) != olderFile {
			t.Errorf("exit code %d: %s\nThe file holds %q", code, log, textIn(path))
		}
	}
}

func TestLongRecordWorksThroughTheLiveView(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", `<button style="width:99vw;height:99vh" onclick="note('pressed')">Press</button>`+noteScript)
	link := filepath.Join(t.TempDir(), "link")
	r := startRecording(t, site, "--virtual-display", "--live-view=127.0.0.1:0", "--live-view-file", link)
	viewer := toolstest.Start(t, toolstest.Command(t, nil, "--pace=fast"))
	viewer.Go(strings.TrimSpace(textIn(link)))
	await := func(target string) {
		viewer.OK("wait_for", object{"condition": object{"kind": "element", "target": target}})
	}
	// The end of a take-over is not that of the recording.
	for range 2 {
		await(`role=button[name="Take over"]`)
		viewer.Click(`role=button[name="Take over"]`)
		await("text=You are in control")
		await("img")
		viewer.Click("img")
		r.awaitNote()
		viewer.Click(`role=button[name="Hand back"]`)
	}
	_ = r.cmd.Process.Signal(os.Interrupt)
	r.wantEnd(0)
	r.wantTools("navigate click click")
	r.wantReplay(2)
}

func TestLongActionsWaitForAPersonInASharedTab(t *testing.T) {
	site := browsertest.NewSite(t)
	user := startUsersBrowser(t, "0")
	tab := user.open(site.Page("/", `<input autofocus><button onclick="tell('saved')">Save</button>`))
	agent := toolstest.Start(t, toolstest.Command(t, nil, "--attach", user.address(), "--share-tab", site.URL+"/*"))
	agent.OK("snapshot", nil)
	pressKey := func() {
		for _, kind := range []string{"keyDown", "keyUp"} {
			_, _ = tab.try(tab.session, "Input.dispatchKeyEvent", object{"type": kind, "key": "a", "text": "a"})
		}
	}
	pressKey()
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(50 * time.Millisecond):
				pressKey()
			}
		}
	}()
	agent.OK("snapshot", nil).Has("Save")
	refusal := agent.Call("click", object{"target": "button"})
	close(stop)
	<-stopped
	refusal.Is("code", "paused").Is("outcome", "not_started").Has("typing or clicking")
	if len(site.Requests("/told")) > 0 {
		t.Error("the agent clicked while the person was typing")
	}
	agent.Click("button")
	site.Told(1)
}
