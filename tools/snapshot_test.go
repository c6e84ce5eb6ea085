package tools_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

var refPrefix = regexp.MustCompile(`(?m)^\[e\d+\] `)

const controlsPage = `
<input type="search" placeholder="Find a part" value="bolt">
<label>PIN <input type="password" value="1234"></label>
<label><input type="checkbox" disabled> Gift wrap</label>
<label for="size">Size</label><select id="size"><option value="s">Small<option value="m" selected>Medium</select>
<a href="/returns">Returns</a>
<span id="l1">Billing</span><span id="l2" hidden>address</span><textarea aria-labelledby="l1 l2"></textarea>
<button><img alt="Say &quot;hi&quot;" width="9" height="9"><span aria-hidden="true">x</span></button>
<div role="tab" aria-selected="true">Specs</div><div role="switch" aria-checked="false">Dark</div>` +
	`<div role="menuitem">Rename</div>
<details><summary>More</summary><button>Folded</button></details>
<div style="cursor:pointer">Card <b>one</b></div><span id="listened">Listened</span>
<label><input type="radio" style="display:none"> Styled</label>
<div contenteditable aria-label="Notes">draft</div>
<button hidden>Hidden</button><button style="visibility:hidden">Invisible</button><a>No href</a>
<div id="host"><b>Slotted</b></div>
<script>
listened.addEventListener('click', () => {});
host.attachShadow({mode: 'open'}).innerHTML = '<p><span id="inner"></span><button class="outer">` +
	`<slot></slot></button></p>';
host.shadowRoot.getElementById('inner').attachShadow({mode: 'open'}).innerHTML = '<button ` +
	`class="nested">Nested</button>';
</script>`

func TestSnapshotLines(t *testing.T) {
	c, site := showing(t, controlsPage)
	got := refPrefix.ReplaceAllString(c.OK("snapshot", args{"text": false}).Text, "")
	want := `searchbox "Find a part" type=search value="bolt"
input "PIN" type=password value=<redacted>
checkbox "Gift wrap" type=checkbox disabled unchecked
combobox "Size" selected=["m"] options=[{"value":"s","label":"Small"},{"value":"m","label":"Medium"}]
link "Returns" -> ` + site.URL + `/returns
textbox "Billing address" value=""
button "Say \"hi\""
tab "Specs" selected
switch "Dark" unchecked
menuitem "Rename"
button "More" collapsed
div "Card one" clickable
span "Listened" clickable
radio "Styled" type=radio unchecked
textbox "Notes" value="draft"
button "Nested"
button "Slotted"`
	if got != want {
		t.Fatalf("the snapshot is\n%s\nwant\n%s", got, want)
	}
	for line := range strings.Lines(want) {
		found := regexp.MustCompile(`^(\w+) ("(?:[^"\\]|\\.)*")`).FindStringSubmatch(line)
		c.OK("hover", args{"target": fmt.Sprintf("role=%s[name=%s]", found[1], found[2])})
	}
	same(t, refPrefix.ReplaceAllString(c.OK("snapshot", args{"scope": "#host"}).Text, ""),
		"button \"Nested\"\nbutton \"Slotted\"")
	c.OK("snapshot", args{"scope": "#l1"}).Has("(No interactive")
	c.Fails("snapshot", args{"scope": "#absent"}, "not_found", "not_started")
}

func TestDisabledIsInherited(t *testing.T) {
	c, _ := showing(t, `
<fieldset disabled><legend><button>In the legend</button></legend><button>In the fieldset</button>`+
		`<a href="#a">Link</a></fieldset>
<div aria-disabled="true"><button>Under true</button></div><div aria-disabled="false"><button>Under false</button></div>
<div id="host"><button>Slotted</button></div>
<script>host.attachShadow({mode: 'open'}).innerHTML = '<div aria-disabled="true"><slot></slot></div>';</script>`)
	text := c.OK("snapshot", nil).Text
	for name, want := range map[string]bool{
		"In the legend":   false,
		"In the fieldset": true,
		"Link":            false,
		"Under true":      true,
		"Under false":     false,
		"Slotted":         true,
	} {
		if !strings.Contains(text, `"`+name+`"`) || strings.Contains(text, `"`+name+`" disabled`) != want {
			t.Errorf("%s should be listed with disabled=%v:\n%s", name, want, text)
		}
	}
}

// Asking for listeners through the isolated world's own handle corrupts the renderer after a few loads.
func TestRepeatedSnapshotsOfListeners(t *testing.T) {
	c, site := fresh(t)
	page := site.Page("/",
		`<button>Go</button><span>Tap</span><iframe srcdoc="<button onclick=1>Framed</button>"></iframe>`+
			`<script type="module">for (const el of document.querySelectorAll('button, `+
			`span')) el.addEventListener('click', () => {})</script>`)
	for range 8 {
		c.OK("navigate", args{"url": page, "returnSnapshot": true}).
			Has(`button "Go"`, `span "Tap" clickable`, `button "Framed"`)
	}
}

func TestSelectors(t *testing.T) {
	c, _ := showing(t, controlsPage+`<ul><li data-testid="row">One</li><li>It's <i>two</i></li><li>Three</li></ul>
		<button>Save draft</button><button aria-hidden="true" title="decoy">Save</button><button>Save</button>`+
		`<h2>Title</h2><p>a >> b</p>`)
	for selector, want := range map[string]string{
		`role=button[name="Save"]`:      "Save",
		`role=button[name='save d']`:    "Save draft",
		`role=button[name=/^save dr/i]`: "Save draft",
		`role=button[name^="Save "]`:    "Save draft", `role=heading[level=2]`: "Title", `role=tab[selected]`: "Specs",
		`text=it's TWO`:                "It's two",
		`text="Three"`:                 "Three",
		`"One"`:                        "One",
		`text=/thr.e/i`:                "Three",
		`text="a >> b"`:                "a >> b",
		`//li[2]`:                      "It's two",
		`xpath=(//li)[3]`:              "Three",
		`ul >> li >> nth=-1`:           "Three",
		`text=two >> ..`:               "It's two",
		`ul >> > li`:                   "One",
		`#host .nested`:                "Nested",
		`#host > p > span > button`:    "Nested",
		`css=li:not(:first-child), h2`: "It's two",
		`data-testid=row`:              "One",
	} {
		if got := c.Call("get_text", args{"selector": selector}).Text; got != want {
			t.Errorf("%s gives %q, want %q", selector, got, want)
		}
	}
	same(t, c.OK("evaluate", args{"target": `role=button[name="Save"]`, "expression": "(el) => el.title"}).Text, "")
	for _, selector := range []string{
		`li:has-text("One")`, `button:visible`, `internal:label="x"`, `getByRole('button')`, `role=button[name="x`,
		`li >>`, `li[`, `li::nope(`, `//li[`, `a:wrong`, `text=/(/`,
	} {
		c.Fails("click", args{"target": selector}, "invalid_selector", "not_started")
	}
	c.Fails("get_text", args{"selector": `text="); alert(1); ("`}, "not_found", "not_started")
}

func TestRefsAreNeverReused(t *testing.T) {
	c, site := showing(t, `<button id="b" onclick="tell(this.textContent); `+
		`this.textContent = 'Following'">Follow</button><button id="gone">Gone</button>
		<table><tr><td id="name">Ada</td><td><button onclick="tell('delete')">Delete</button></td></tr><tr>`+
		`<td>Bob</td><td><button>Delete</button></td></tr></table>`)
	old := c.OK("snapshot", nil).Ref("Follow")
	now := c.OK("snapshot", nil).Has(`button "Delete" context="Ada"`, `button "Delete" context="Bob"`)
	follow := now.Ref("Follow")
	c.Fails("click", args{"target": old}, "stale_ref", "not_started").Has(follow, "role=")
	c.Fails("click", args{"target": "e99999999"}, "unknown_ref", "not_started").Has(follow)
	c.Click(follow)
	c.Click(follow)
	script(c, `gone.remove(); b.textContent = 'Pay now'; document.getElementById('name').textContent = 'Cy'`)
	c.Fails("click", args{"target": now.Ref("Gone")}, "stale_ref", "not_started")
	c.Fails("click", args{"target": now.Ref("Ada")}, "stale_ref", "not_started").Has("Cy")
	c.Click(c.Fails("click", args{"target": follow}, "stale_ref", "not_started").Ref("Pay now"))
	told(t, site, "Follow", "Following", "Pay now")
	c.OK("open_page", nil)
	c.Fails("click", args{"target": now.Ref("Bob")}, "unknown_ref", "not_started").Has("belongs to page-")
}

func TestLongCursorAndFindKeepRefs(t *testing.T) {
	var page strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&page, `<a href="#%d" onclick="tell(%d); return false">Link %d</a> `, i, i, i)
	}
	c, site := showing(t, page.String())
	first := c.OK("snapshot", nil)
	same(t, strings.Count(first.Text, "\n"), 100)
	seen := 0
	for r := first; ; {
		cursor, lines := r.Cursor()
		for line := range strings.Lines(lines) {
			if !strings.Contains(line, fmt.Sprintf(`link "Link %d"`, seen)) {
				t.Fatalf("line %d is %s", seen, line)
			}
			seen++
		}
		if cursor == "" {
			break
		}
		r = c.OK("snapshot", args{"cursor": cursor, "maxElements": 250, "maxChars": 9000})
		if len(r.Text) > 9000 {
			t.Fatalf("a part has %d characters", len(r.Text))
		}
	}
	same(t, seen, 5000)
	c.Click(c.OK("find_elements", args{"text": "link 4321", "role": "link"}).Ref("Link 4321"))
	c.Click(first.Ref(`"Link 7"`))
	told(t, site, "4321", "7")
	c.OK("find_elements", args{"text": "link"}).Has("50 of 5000")
	c.OK("find_elements", args{"text": "absent"}).Has("(No visible control")
	cursor, _ := first.Cursor()
	c.OK("snapshot", nil)
	c.Fails("snapshot", args{"cursor": cursor}, "stale_cursor", "not_started")
}

func TestReturnSnapshotIsInBothChannels(t *testing.T) {
	c, site := fresh(t)
	r := c.OK("navigate", args{"url": site.Page("/", "<button>Go</button>"), "returnSnapshot": "true", "surplus": 1})
	structured := toolstest.Structured(r)
	same(t, structured.Get("snapshot").Str(), r.Texts()[1])
	same(t, structured.Get("url").Str(), r.Str("url"))
	c.Click(r.Ref("Go"))
	failure := c.Fails("snapshot", args{"maxElements": 251}, "invalid_argument", "not_started").Is("ok", false).
		Has("1 to 250")
	same(t, toolstest.Structured(failure).Get("message").Str(), failure.Str("message"))
	same(t, c.OK("snapshot", nil).StructuredContent, nil)
}

func pictures(t *testing.T, r toolstest.Result) (images []image.Image) {
	t.Helper()
	for _, block := range r.Content {
		if picture, ok := mcp.AsImageContent(block); ok {
			data, _ := base64.StdEncoding.DecodeString(picture.Data)
			decoded, err := png.Decode(bytes.NewReader(data))
			if size := decoded.Bounds().Size(); err != nil || picture.MIMEType != "image/png" ||
				max(size.X, size.Y) > 2000 {
				t.Fatalf("a %s of %v: %v", picture.MIMEType, size, err)
			}
			images = append(images, decoded)
		}
	}
	return images
}

func colourAt(picture image.Image, x, y int) color.Color {
	return color.RGBAModel.Convert(picture.At(x, y))
}

func TestScreenshots(t *testing.T) {
	c, _ := showing(t, `<body style="margin:0;background:#fff">`+
		`<button style="position:absolute;left:100px;top:100px;width:80px;height:40px">Go</button>
		<div style="height:4400px"></div><div id="end" style="width:120px;height:100px;background:#00f"></div>
		<script>var changed = 0; new MutationObserver(() => changed++).observe(document, {subtree: true, `+
		`childList: true, attributes: true})</script>`)
	blue := color.Color(color.RGBA{B: 255, A: 255})
	size := pictures(t, c.OK("take_screenshot", nil))[0].Bounds().Size()
	same(t, fmt.Sprint(size.X, size.Y), script(c, "innerWidth + ' ' + innerHeight"))

	element := pictures(t, c.OK("take_screenshot", args{"target": "#end"}))[0]
	same(t, element.Bounds().Size(), image.Pt(120, 100))
	same(t, colourAt(element, 2, 2), blue)
	same(t, script(c, "scrollY"), "0")

	tiles := pictures(t, c.OK("take_screenshot", args{"fullPage": true}).Has("3 tiles"))
	same(t, tiles[2].Bounds().Dy(), 500)
	same(t, colourAt(tiles[2], 50, 450), blue)

	script(c, "changed = 0")
	annotated := c.OK("take_screenshot", args{"annotate": true})
	same(t, colourAt(pictures(t, annotated)[0], 140, 139), color.Color(color.RGBA{214, 0, 110, 255}))
	same(t, script(c, "changed"), "0")
	c.Click(annotated.Ref("Go"))

	c.Fails("take_screenshot", args{"fullPage": true, "target": "#end"}, "invalid_argument", "not_started")
	script(c, "end.style.width = '4000px'")
	c.OK("take_screenshot", args{"fullPage": true}).Has("Scale 0.5")
	script(c, "end.style.height = '30000px'")
	c.Fails("take_screenshot", args{"fullPage": true}, "limit", "not_started")
}

func TestAnnotationsOfATallTargetAreItsOwn(t *testing.T) {
	links := strings.Repeat(`<a href="#">Above</a> `, 160)
	c, _ := showing(t, links+`<div id=tall style="height:1500px;width:200px"><button>Inside</button></div>`)
	c.OK("take_screenshot", args{"annotate": true, "target": "#tall"}).Has(`button "Inside"`).Lacks("At most")
	c.OK("take_screenshot", args{"annotate": true, "fullPage": true}).Has("At most 150 controls")
}

func TestIndentationHidesNoText(t *testing.T) {
	c, _ := showing(t, "<div onclick=\"\">\n  <div>\n    <h2>Open card</h2>\n  </div>\n  <button>Save</button>\n</div>")
	c.OK("snapshot", nil).Has(`div "Open card Save" clickable`)
}
