package tools_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestTypeText(t *testing.T) {
	c, site := showing(t, `<form action="/sent"><label>Name <input name="name" value="old"></label></form>`+
		`<textarea onkeydown="event.key === 'Enter' && tell('sent early')">old</textarea>
		<div id="rich" contenteditable><p>old</p><p>text</p></div><input type="password" id="pin" maxlength="4">`+
		`<input id="keys" onkeydown="tell(event.key + ' ' + event.code + ' ' + event.isTrusted)">`)
	unicode := `Zoë "O'Neil" <b> 日本語 👩‍👩‍👧 עברית \ $&`
	c.OK("type_text", args{"target": "text=Name", "text": unicode}).Is("value", unicode).Is("submitted", false)
	c.OK("type_text", args{"target": "[name=name]", "text": "!", "clear": false}).Is("value", unicode+"!")
	c.OK("type_text", args{"target": "[name=name]", "text": ""}).Is("value", "")
	c.OK("type_text", args{"target": "textarea", "text": "one\r\n\ttwo\n"}).Is("value", "one\n\ttwo\n")
	c.OK("type_text", args{"target": "textarea", "text": strings.Repeat("long ", 4000)})
	same(t, script(c, "document.querySelector('textarea').value.length"), "20000")
	c.OK("type_text", args{"target": "#rich", "text": "new (first)\nsecond"}).Is("value", "new (first)\nsecond")
	c.OK("type_text", args{"target": "#pin", "text": "8642"}).Lacks("8642")
	c.Fails("type_text", args{"target": "#pin", "text": "975310"}, "value_mismatch", "partial").Lacks("9753").
		Has("4 characters")
	c.OK("type_text", args{"target": "#keys", "text": "a?"})
	c.OK("press_key", args{"key": "Shift+KeyB"}).Is("key", "Shift+KeyB")
	told(t, site, "a KeyA true", "Shift ShiftLeft true", "? Slash true", "Shift ShiftLeft true", "B KeyB true")
	c.OK("press_key", args{"key": "ControlOrMeta+a"})
	c.OK("press_key", args{"key": "Delete"})
	same(t, script(c, "document.getElementById('keys').value"), "")
	c.Fails("press_key", args{"key": "Ctrl+a"}, "invalid_argument", "not_started").Has("Control")
	c.Fails("type_text", args{"target": "[name=name]", "text": "a\nb"}, "invalid_argument", "not_started")
	c.OK("type_text", args{"target": "[name=name]", "text": "Ada", "submit": true}).Is("submitted", true).
		Is("navigated", true)
	same(t, site.Await("/sent").Query, "name=Ada")
}

func TestTypeTextReadsBack(t *testing.T) {
	c, site := showing(t, `<form action="/sent"><input id="short" maxlength="5"></form>`+
		`<input id="count" type="number"><input id="fixed" readonly><button>Go</button>
		<input id="phone" oninput="value = value.replace(/\D/g, '').replace(/^(\d{3})(\d{3})(\d+)/, '($1) $2-$3')">
		<input id="reverts" oninput="setTimeout(() => value = 'no', 30)">`)
	c.Fails("type_text", args{"target": "#short", "text": "123456789", "submit": true}, "value_mismatch", "partial").
		Is("value", "12345")
	same(t, len(site.Requests("/sent")), 0)
	c.Fails("type_text", args{"target": "#count", "text": "12abc"}, "value_mismatch", "partial")
	c.Fails("type_text", args{"target": "#reverts", "text": "y"}, "value_mismatch", "partial").Is("value", "no")
	c.OK("type_text", args{"target": "#phone", "text": "5551234567"}).Is("value", "(555) 123-4567")
	c.Fails("type_text", args{"target": "#fixed", "text": "x"}, "read_only", "not_started")
	c.Fails("type_text", args{"target": "button", "text": "x"}, "wrong_element", "not_started")
}

func TestDateRangeAndColourInputs(t *testing.T) {
	c, _ := showing(t, `<input type="date" value="2001-01-01"><input type="time"><input type="datetime-local">`+
		`<input type="month"><input type="week">
		<input type="range" min="0" max="10" step="0.5"><input type="color"><script>var scripted = []; `+
		`oninput = (e) => e.isTrusted || scripted.push(e.target.type)</script>`)
	for kind, values := range map[string][]string{
		"date":           {"2026-03-31", "1999-12-01"},
		"time":           {"14:30", "00:05", "12:00"},
		"datetime-local": {"2026-02-28T09:07"},
		"month":          {"2026-11"},
		"week":           {"2026-W14"}, "range": {"7.5", "1"}, "color": {"#ff8800"},
	} {
		for _, value := range values {
			c.OK("type_text", args{"target": "[type=" + kind + "]", "text": value}).Is("value", value)
		}
	}
	same(t, script(c, "scripted"), `["color"]`)
	for kind, value := range map[string]string{
		"date": "31/03/2026", "time": "25:00", "range": "11", "color": "orangey",
	} {
		c.Fails("type_text", args{"target": "[type=" + kind + "]", "text": value}, "invalid_argument", "not_started")
	}
}

func TestSelectOption(t *testing.T) {
	c, site := showing(t, `<select id="one" onchange="tell(value + ' ' + event.isTrusted)">`+
		`<option value="">Pick<option value="s">Small<option value="m" disabled>Medium<option value="l">Large</select>
		<select id="many" multiple><option selected>a<option>b<option>c</select>`+
		`<select id="stubborn" onchange="selectedIndex = 0"><option>x<option>y</select>
		<select id="jump" onchange="location = '/' + value"><option>here<option>there</select>`)
	c.OK("select_option", args{"target": "#one", "values": []string{"l"}}).Is("selectedValues", []string{"l"})
	c.OK("select_option", args{"target": "#one", "values": "Small", "matchBy": "label"}).
		Is("selectedValues", []string{"s"})
	c.OK("select_option", args{"target": "#one", "values": []string{""}})
	told(t, site, "l true", "s true", " true")
	c.Fails("select_option", args{"target": "#one", "values": []string{"Large"}}, "option_not_found", "not_started").
		Has("matchBy")
	c.Fails("select_option", args{"target": "#one", "values": []string{"m"}}, "disabled", "not_started")
	c.Fails("select_option", args{"target": "#one", "values": []string{"s", "l"}}, "invalid_argument", "not_started")
	c.OK("select_option", args{"target": "#many", "values": []string{"c", "b"}}).
		Is("selectedValues", []string{"b", "c"})
	same(t, script(c, "[...many.selectedOptions].map((o) => o.value)"), `["b","c"]`)
	c.Fails("select_option", args{"target": "#stubborn", "values": []string{"y"}}, "value_mismatch", "partial")
	c.OK("select_option", args{"target": "#jump", "values": []string{"there"}}).Is("url", site.URL+"/there")
}

func TestSetChecked(t *testing.T) {
	c, site := showing(t, `<body onchange="0"><label style="position:relative"><input id="styled" type="checkbox" `+
		`onchange="tell(checked)"><span style="position:absolute;inset:0;background:#ccc"></span> Styled</label>
		<input id="unseen" type="checkbox" style="position:absolute;opacity:0;width:0;height:0">`+
		`<label for="unseen">I accept the <a href="/terms">terms</a> in full</label>
		<div role="switch" aria-checked="false" onclick="this.ariaChecked = this.ariaChecked !== 'true'">Dark</div>
		<input id="locked" type="checkbox" onclick="return false"><input id="radio" type="radio" checked>`)
	for range 2 {
		c.OK("set_checked", args{"target": "#styled", "checked": true}).Is("checked", true)
	}
	c.OK("set_checked", args{"target": "#styled", "checked": false})
	told(t, site, "true", "false")
	c.OK("set_checked", args{"target": "#unseen", "checked": true}).Is("navigated", false)
	c.OK("set_checked", args{"target": "role=switch", "checked": true})
	same(t, script(c, "[unseen.checked, document.querySelector('[role=switch]').ariaChecked]"), `[true,"true"]`)
	c.Fails("set_checked", args{"target": "#locked", "checked": true}, "value_mismatch", "partial")
	c.Fails("set_checked", args{"target": "#radio", "checked": false}, "invalid_argument", "not_started")
}

func TestFillForm(t *testing.T) {
	c, site := showing(t, `<form action="/sent"><input name="name"><input name="zip" maxlength="3">`+
		`<select name="size" onchange="form.city.value = ''"><option>s<option value="l">Large</select>
		<input name="city"><input type="checkbox" name="gift"><input type="date" name="day">`+
		`<select name="tags" multiple><option>a<option>b</select><button>Send</button></form>`)
	field := func(name string, value any) args { return args{"target": "[name=" + name + "]", "value": value} }
	c.Fails("fill_form", args{
		"fields": []args{
			field("city", "Oslo"),
			field("zip", "12345"),
			field("gift", "maybe"),
			field("size", "Large"),
			field("name", "Ada"),
		},
	}, "fields_failed", "partial").
		Is("fields.0.ok", false).Is("fields.1.value", "123").Is("fields.1.outcome", "partial").
		Is("fields.2.outcome", "not_started").Is("fields.3.value", "l").Is("fields.4.ok", true)
	c.OK("fill_form", args{
		"fields": []args{
			field("city", "Bergen\n"),
			field("zip", 555),
			field("gift", true),
			field("day", "2026-01-02"),
			field("tags", []string{"a", "b"}),
		},
	}).
		Is("fields.0.value", "Bergen").Is("fields.2.value", true).Is("navigated", false)
	c.Click("button")
	same(t, site.Await("/sent").Query, "name=Ada&zip=555&size=l&city=Bergen&gift=on&day=2026-01-02&tags=a&tags=b")
}

func TestAFailedFieldReportsNoValueThatItLacks(t *testing.T) {
	c, _ := showing(t, `<input id=box type=checkbox onclick="return false"><input id=off type=checkbox disabled>
		<select id=size onchange="this.value = 's'"><option>s<option>l</select>`)
	fields := []args{{"target": "#box", "value": true}, {"target": "#off", "value": true}}
	fields = append(fields, args{"target": "#size", "value": "l"})
	result := c.Fails("fill_form", args{"fields": fields}, "fields_failed", "partial")
	for _, field := range []string{"fields.0", "fields.1", "fields.2"} {
		result.Is(field+".ok", false).Is(field+".value", nil)
	}
}

func TestUpload(t *testing.T) {
	c, site := showing(t, `<script>const show = async (input) => { for (const f of input.files) tell(f.name + ' ' + `+
		`await f.text()) }</script>
		<input id="one" type="file" hidden onchange="show(this)"><p>Words</p>
		<button onclick="const i = document.createElement('input'); i.type = 'file'; i.multiple = true; `+
		`i.onchange = () => show(i); i.click()">Choose</button>`)
	notes := write(t, filepath.Join(shared.uploads, "..notes.txt"), "dots")
	other := write(t, filepath.Join(shared.uploads, "b.txt"), "bee")
	outside := write(t, filepath.Join(t.TempDir(), "private.txt"), "private")
	link := filepath.Join(shared.uploads, filepath.Base(filepath.Dir(filepath.Dir(outside))))
	if err := os.Symlink(outside, link); err != nil {
		t.Fatal(err)
	}
	for _, paths := range [][]string{{outside}, {link}, {shared.uploads}, {notes + "x"}, {notes, outside}} {
		c.Fails("upload_file", args{"target": "#one", "paths": paths}, "upload_refused", "not_started")
	}
	c.Fails("upload_file", args{"target": "#one", "paths": []string{notes, other}}, "invalid_argument", "not_started")
	c.OK("upload_file", args{"target": "#one", "paths": []string{notes}}).
		Is("files", []args{{"name": "..notes.txt", "bytes": 4}})
	site.Told(1)
	c.OK("upload_file", args{"target": "button", "paths": []string{other, notes}})
	site.Told(3)
	c.Click("button").Has("file chooser")
	c.OK("upload_file", args{"paths": []string{other}})
	told(t, site, "..notes.txt dots", "b.txt bee", "..notes.txt dots", "b.txt bee")
}

func TestChanges(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/fail", status(422, text(`{"error":  "name taken"}`)))
	site.Handle("/view", after(300*time.Millisecond, text("Order history")))
	site.Handle("/poll", browsertest.Never)
	site.Handle("/stream", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		after(200*time.Millisecond, text("Streamed late"))(w, r)
	})
	c.Go(site.Page("/", `<p>Items: <b id="n">0</b></p><main id="view"></main><p id="clock"></p>
		<button onclick="n.textContent++">Add</button><button>Nothing</button>`+
		`<button onclick="fetch('/fail', {method: 'POST'})">Save</button>
		<a href="/orders" onclick="event.preventDefault(); history.pushState(0, '', this.href); `+
		`fetch('/view').then((r) => r.text()).then((t) => requestAnimationFrame(() => view.innerHTML = '<h1>' + t + `+
		`'</h1><button onclick=tell(1)>Reorder</button>'))">Orders</a>
		<button onclick="fetch('/stream').then((r) => r.text()).then((t) => view.textContent = t)">Stream</button>
		<button onclick="view.textContent = 'Saving'; setTimeout(() => view.textContent = 'Saved', 150)">Timer</button>
		<button onclick="panel.style.opacity = 1">Fade</button>`+
		`<p id="panel" style="opacity:0;transition:opacity .2s .05s">Faded in</p>
		<button onclick="view.innerHTML = Array.from({length: 500}, (_, i) => '<p>Row number ' + i + ' <a href=#' + `+
		`i + '>open</a></p>').join('')">Many</button>
		<form><label>Email <input type="email" required></label><button>Join</button></form>
		<script>onload = () => setTimeout(() => fetch('/poll'), 500); let ticks = 0; `+
		`(function tick() { clock.textContent = ++ticks; requestAnimationFrame(tick) })()</script>`))
	site.Await("/poll")
	browsertest.Eventually(t, "the clock to run", func() bool { return script(c, "ticks > 30") == "true" })
	c.Click("text=Add").Is("changes", args{"text": []string{"Items: 1"}})
	c.Click("text=Nothing").Is("changes", nil)
	c.Click("text=Save").Is("changes.failedRequests",
		[]args{{"method": "POST", "url": site.URL + "/fail", "status": 422, "excerpt": `{"error": "name taken"}`}})
	c.Click(c.Click("text=Orders").Is("navigated", true).Is("changes.text", []string{"Order history"}).Ref("Reorder"))
	told(t, site, "1")
	c.Click("text=Stream").Is("changes.text", []string{"Streamed late"})
	c.Click("text=Timer").Is("changes.text", []string{"Saved"})
	c.Click("text=Fade").Is("changes.text", []string{"Faded in"})
	c.Click("text=Join").Is("navigated", false).Has("Email: Please fill")
	if size := len(c.Click("text=Many").Is("changes.truncated", true).Get("changes").JSON("", "")); size > 1300 {
		t.Errorf("changes has %d bytes", size)
	}
}

func TestRequestThatNeverEndsIsReported(t *testing.T) {
	c, site := showing(t, `<button onclick="fetch('/hang')">Go</button>`)
	site.Handle("/hang", browsertest.Never)
	c.Click("button").Is("changes.pendingRequests", []string{"GET " + site.URL + "/hang"})
	c.Click("body").Is("changes", nil)
}

func TestRedrawnFieldsAreStillVerified(t *testing.T) {
	c, _ := showing(t, `<form id="f"><input name="city">`+
		`<input type="checkbox" name="gift" onchange="f.innerHTML = f.innerHTML"></form>
		<label><input id="todo" type="checkbox" onchange="parentNode.remove()"> Done</label>`+
		`<input id="ask" type="checkbox" onclick="return confirm('Sure?')">
		<div role="combobox" aria-controls="list" onclick="list.hidden = false">Female</div>`+
		`<div id="list" role="listbox" hidden onclick="hidden = true"><p role="option">Male</p></div>`)
	c.Fails("fill_form", args{
		"fields": []args{{"target": "[name=city]", "value": "Oslo"}, {"target": "[name=gift]", "value": true}},
	}, "fields_failed", "partial").
		Is("fields.0.code", "value_mismatch").Is("fields.1.code", "value_mismatch")
	c.OK("set_checked", args{"target": "#todo", "checked": true}).Is("unverified", true)
	c.Fails("select_option", args{"target": "role=combobox", "values": "Male"}, "value_mismatch", "partial")
	c.OK("set_checked", args{"target": "#ask", "checked": true}).Is("checked", nil).Is("unverified", true)
}

func TestUnreadResponseDoesNotHideTheNextFailure(t *testing.T) {
	c, site := showing(t, `<button onclick="fetch('/save')">Save</button>`)
	site.Handle("/save", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if len(site.Requests("/save")) > 1 {
			after(100*time.Millisecond, status(500, text("full")))(w, r)
		}
		_, _ = w.Write([]byte("ok"))
	})
	c.Click("button").Is("changes", nil)
	c.Click("button").Is("changes.failedRequests.0.status", 500)
}

func TestChoosersThatComeLateOrHaveNoInput(t *testing.T) {
	c, site := showing(t, `<input id="pick" type="file" hidden onchange="tell(files[0].name)">`+
		`<button id="picker" onclick="showOpenFilePicker()">Open</button>
		<button id="late" onclick="setTimeout(() => { pick.click(); tell('asked') }, 900)">Later</button>`)
	files := args{"paths": []string{write(t, filepath.Join(shared.uploads, "late.txt"), "x")}}
	c.Click("#picker").Has("no file input")
	c.Fails("upload_file", files, "no_chooser", "not_started").Has("no file input")
	c.Click("#late")
	browsertest.Eventually(t, "the chooser", func() bool { return !c.Call("upload_file", files).IsError })
	told(t, site, "asked", "late.txt")
}

func TestUnansweredChooserEndsWithTheNextClick(t *testing.T) {
	c, site := showing(t, `<input id="pick" type="file" hidden onchange="tell(files[0].name)">`+
		`<button id="avatar" onclick="pick.click()">Avatar</button>
		<button id="other" onclick="tell('other')">Other</button>`)
	files := args{"paths": []string{write(t, filepath.Join(shared.uploads, "cv.txt"), "x")}}
	c.Click("#avatar").Has("file chooser")
	c.Click("#other")
	c.Fails("upload_file", files, "no_chooser", "not_started")
	same(t, script(c, "pick.files.length"), "0")
	told(t, site, "other")
}

func TestFieldNamesDoNotHideTheFormsOwnMembers(t *testing.T) {
	var fields string
	for name := range strings.FieldsSeq(
		`matches contains children id name action title style hidden labels role parentElement parentNode
		firstChild lastElementChild nextSibling previousSibling previousElementSibling assignedSlot shadowRoot`) {
		fields += `<input name="` + name + `" aria-label="Field ` + name + `">`
	}
	c, site := showing(t, `<button>Above</button><form action="/sent">Intro`+fields+
		`<p>First <button>Go</button><p>Second <button>Go</button></form>Below`)
	snapshot := c.OK("snapshot", nil).Has("Above")
	c.OK("type_text", args{"target": snapshot.Ref("Field matches"), "text": "3"})
	c.OK("read_page", nil).Has("Intro", "Second", "Below")
	c.Click(snapshot.Ref("Second"))
	same(t, strings.HasPrefix(site.Await("/sent").Query, "matches=3&contains="), true)
}
