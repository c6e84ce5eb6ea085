//go:build unix && long

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func (p *person) drag(css string, distance float64) {
	from := p.pointAt(css)
	p.page.Mouse.MustDown(proto.InputMouseButtonLeft)
	p.page.Mouse.MustMoveTo(from.X+distance/2, from.Y).MustMoveTo(from.X+distance, from.Y)
	p.page.Mouse.MustUp(proto.InputMouseButtonLeft)
}

func TestLongSecretsAreKnownHoweverTheirFieldsAreNamed(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", `<input name=cardCvv><input id=otpCode><input name=userPin><input name=OTPValue><input name=pin2>
<textarea name=private_key></textarea><div contenteditable aria-label="API key"></div>
<input name=shippingNote><textarea name=passwordHint></textarea>`)
	r := startRecording(t, site)
	r.person.click("input")
	for i := range 7 {
		r.person.page.MustInsertText(fmt.Sprint("hush", i))
		r.person.press(input.Tab)
	}
	r.person.page.MustInsertText("upstairs")
	r.person.press(input.Tab)
	r.person.page.MustInsertText("my cat")
	r.person.closeWindow()
	r.wantEnd(0, "CARD_CODE=", "ONE_TIME_CODE=", "PASSWORD=")
	r.wantNowhere([]string{"hush"})
	r.wantInFile("upstairs", "my cat")
}

// The menus have the rules that Tailwind 4 writes with and without minifying, and one nested by hand.
const gestures = `<style>
.group {height: 60px; width: 200px} .group div {display: none}
@media all {.group .flat:is(:where(.group):hover *) {display: block}}
.group .nested {&:is(:where(.group):hover *) {@media all {display: block}}}
.own:hover {div {display: block}}
</style>
<form onsubmit="note('sent ' + q.value); return false"><input name=q aria-label=Query>
<button type=button onclick="note('cleared')">Clear</button></form>
<a href=#a id=narrow style="display:block;width:40px;white-space:nowrap" onclick="note('account')">Account settings</a>
<div class=group><b id=a>File</b><div class=flat><button onclick="note('flat')">Open</button></div></div>
<div class=group><b id=b>Edit</b><div class=nested><button onclick="note('nested')">Copy</button></div></div>
<div class="group own"><b id=c>View</b><div><button onclick="note('own')">Zoom</button></div></div>` + noteScript

func TestLongRecordedGesturesReplay(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", gestures)
	r := startRecording(t, site)
	p := r.person
	p.click("input")
	p.write("cod")
	p.press(input.Tab)
	p.click("input")
	p.press(input.Enter)
	r.awaitNote()
	link := p.pointAt("#narrow")
	p.page.Mouse.MustMoveTo(link.X+50, link.Y).MustClick(proto.InputMouseButtonLeft)
	r.awaitNote()
	for _, caption := range []string{"#a", "#b", "#c"} {
		p.pointAt(caption)
		p.click(caption + " + div button")
		r.awaitNote()
	}
	p.closeWindow()
	r.wantEnd(0)
	r.wantTools("navigate type_text click press_key click hover click hover click hover click")
	r.wantReplay(5)
}

func TestLongADragIsAGapUnlessItOnlySelects(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", `<p><span id=words>Some words to select</span> and many more of them</p>
<div id=knob style="width:20px;height:20px;background:red" onmousedown="return false"></div>
<p><span id=grip style="cursor:ew-resize">Width</span> of the column, which a drag selects by the way</p>
<button onclick="note('done')">Done</button>`+noteScript)
	r := startRecording(t, site)
	r.person.drag("#words", 100)
	r.person.drag("#knob", 100)
	r.person.drag("#grip", 100)
	r.person.click("button")
	r.awaitNote()
	r.person.closeWindow()
	r.wantEnd(2, "a drag on <div#knob>", "a drag on <span#grip>")
	r.wantNowhere([]string{"span#words"})
}

func (r *recording) wantInFile(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(textIn(r.path), text) {
			r.t.Errorf("the recording lacks %q", text)
		}
	}
}
