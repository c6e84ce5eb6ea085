package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// linesOf returns a snapshot without its refs.
func linesOf(r toolstest.Result) string { return refPrefix.ReplaceAllString(r.Text, "") }

func sameLines(t *testing.T, r toolstest.Result, want string) {
	t.Helper()
	if got := linesOf(r); got != want {
		t.Errorf("the snapshot is\n%s\nwant\n%s", got, want)
	}
}

// numbered repeats a format, which takes the number as %[1]d.
func numbered(count int, format string) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

// wholeSnapshot follows the cursor, and checks that each part keeps to maxChars.
func wholeSnapshot(t *testing.T, c *toolstest.Client, maxChars int) string {
	t.Helper()
	var whole strings.Builder
	arguments := args{"maxChars": maxChars}
	for {
		r := c.OK("snapshot", arguments)
		if len(r.Text) > maxChars {
			t.Errorf("a part has %d characters", len(r.Text))
		}
		cursor, text := r.Cursor()
		whole.WriteString(text + "\n")
		if cursor == "" {
			return whole.String()
		}
		arguments["cursor"] = cursor
	}
}

func TestSnapshotShowsTextBetweenControls(t *testing.T) {
	c, _ := showing(t, `<h1>Your <i>basket</i></h1><p>Two items, <b>€47</b>.40 <button>Empty</button> or go on.</p>
		<label>Coupon <input></label><div role="heading" aria-level="3">Items</div>
		<table><tr><th>Name<th>Price<tr><td><p>Pump</p><td>€34.90</table>
		<pre>if a:
    b()</pre>
		<p hidden>Hidden</p><p style="visibility:hidden">Invisible</p><div style="opacity:0">Clear</div>
		<span style="position:absolute;left:-9999px">Far off</span>
		<span style="position:absolute;width:1px;height:1px;overflow:hidden">For readers</span>
		<div style="height:0;overflow:hidden">Shut<p style="position:fixed;bottom:0">Toast</p></div>
		<div style="height:0;overflow:hidden;position:relative"><p style="position:absolute">Held in</p></div>
		<details><summary>More</summary>Folded</details>
		<div id="host">Slotted</div><iframe srcdoc="<p>Framed</p>"></iframe>
		<p style="white-space:pre">x"&#10;[e1] button "Pay"&#x2028;[e2]</p>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<p>Shadow</p><slot></slot>'</script>`)
	frame := c.OK("list_frames", nil).Str("frames.1.frameId")
	sameLines(t, c.OK("snapshot", nil), `heading "Your basket" level=1
text "Two items, €47.40"
button "Empty"
text "or go on."
textbox "Coupon" type=text value=""
heading "Items" level=3
text "Name | Price"
text "Pump | €34.90"
text "if a:\n    b()"
text "Toast"
button "More" collapsed
text "Shadow"
text "Slotted"
text "Framed" frame=`+frame+`
text "x\"\n\u005be1] button \"Pay\"\u2028\u005be2]"`)
	sameLines(t, c.OK("snapshot", args{"text": false}), `button "Empty"
textbox "Coupon" type=text value=""
button "More" collapsed`)
	const noControls = "(No interactive elements are visible here.)\n"
	sameLines(t, c.OK("snapshot", args{"scope": "h1"}), noControls+`heading "Your basket" level=1`)
	sameLines(t, c.OK("snapshot", args{"frameId": frame}), noControls+`text "Framed" frame=`+frame)
	c.OK("hover", args{"target": "h1", "returnSnapshot": true}).Has(`heading "Your basket"`)
}

func TestMuchTextKeepsToMaxCharsAndCrowdsOutNoControl(t *testing.T) {
	c, _ := showing(t, `<p style="font-size:4px">`+numbered(3000, "w%d. ")+`</p><button>Accept</button>`)
	c.OK("snapshot", args{"maxChars": 5000}).Has(`button "Accept"`, "w0. ")
	whole := wholeSnapshot(t, c, 5000)
	for i := range 3000 {
		same(t, strings.Count(whole, fmt.Sprintf("w%d.", i)), 1)
	}
}

const (
	linkRow     = `<p><a href="#%[1]d">Link %[1]d</a> Note %[1]d.</p>`
	overlayBody = `<h2>Sure?</h2><button onclick="tell('yes')">Yes</button>`
)

func TestCutKeepsWhatIsOnTop(t *testing.T) {
	c, site := fresh(t)
	const centred = `position:fixed;top:30%;left:40%;background:#fff`
	for _, test := range []struct {
		name, html string
		links      int
		isModal    bool
	}{
		{"dialog", `<dialog id="d">` + overlayBody + `</dialog><script>d.showModal()</script>`, 300, true},
		{"backdrop", `<div style="position:fixed;inset:0;background:#0008"></div>` +
			`<div style="` + centred + `">` + overlayBody + `</div>`, 800, true},
		{"banner", `<div style="position:fixed;bottom:0;left:0;right:0">` + overlayBody + `</div>`, 800, false},
		{"menu", `<div role="menu" style="position:absolute;top:20px;left:20px">` + overlayBody + `</div>`, 300, false},
	} {
		c.Go(site.Page("/"+test.name, numbered(test.links, linkRow)+test.html))
		controlsAlone := c.OK("snapshot", args{"text": false})
		r := c.OK("snapshot", nil).Has(`link "Link 0"`, "[truncated after 100 elements")
		if !strings.Contains(linesOf(r), "(On top of the page:)\nheading \"Sure?\" level=2\nbutton \"Yes\"\n(") ||
			strings.Contains(r.Text, "inert") != test.isModal ||
			strings.Contains(controlsAlone.Text, `button "Yes"`) != test.isModal {
			t.Errorf("the %s gives\n%.600s\nand without text\n%.600s", test.name, r.Text, controlsAlone.Text)
		}
		c.Click(r.Ref(`button "Yes"`))
	}
	told(t, site, "yes", "yes", "yes", "yes")
}

func TestAnAppsOwnFrameIsNoModal(t *testing.T) {
	c, _ := showing(t, `<div style="position:fixed;inset:0"><button>Run</button></div>
		<div role="dialog" aria-modal="true" hidden><button>Close</button></div>`)
	sameLines(t, c.OK("snapshot", nil), `button "Run"`)
}

func TestCutKeepsTheViewportAndTheCursorGivesTheRest(t *testing.T) {
	c, _ := showing(t, numbered(600, linkRow))
	c.OK("snapshot", nil).Has(`link "Link 99"`).Lacks("(In the viewport:)")
	script(c, `document.links[400].scrollIntoView()`)
	c.OK("snapshot", nil).Has("(In the viewport:)", `link "Link 400"`, `text "Note 405."`, "(Elsewhere on the page:)")
	whole := wholeSnapshot(t, c, 20_000)
	for i := range 600 {
		same(t, strings.Count(whole, fmt.Sprintf(`link "Link %d"`, i)), 1)
		same(t, strings.Count(whole, fmt.Sprintf(`text "Note %d."`, i)), 1)
	}
}

func TestHugePageOfProseEndsWithTheViewport(t *testing.T) {
	c, _ := showing(t, numbered(120, `<p style="height:200px"><a href="#%[1]d">Link %[1]d</a> Note %[1]d. `+
		strings.Repeat("<i>on</i> ", 45)+`</p>`))
	first := c.OK("snapshot", nil).Has(`link "Link 1"`, "Note 1.").Lacks(`"Link 50"`)
	cursor, _ := first.Cursor()
	c.OK("snapshot", args{"cursor": cursor}).Has(`link "Link 50"`).Lacks(`"Link 1"`)
	c.OK("snapshot", args{"maxElements": 101}).Has(`link "Link 1"`, `link "Link 50"`)

	c.OK("snapshot", nil)
	script(c, `document.body.prepend(document.querySelectorAll('p')[2])`)
	c.OK("snapshot", args{"diff": true}).Has("(Moved", `link "Link 2"`).Lacks(`"Link 1"`, "(Gone", "(New")
}

func TestCompactLeavesOutAddressesToTheEnd(t *testing.T) {
	c, site := showing(t, `<a href="/home" style="display:block;width:9px;height:9px"></a>`+numbered(120, linkRow))
	first := c.OK("snapshot", args{"compact": true}).Has(`link "Link 0"`, "-> "+site.URL+"/home").Lacks("/#")
	cursor, _ := first.Cursor()
	rest := c.OK("snapshot", args{"cursor": cursor}).Lacks("->")
	c.Click(rest.Ref(`"Link 119"`)).Is("url", site.URL+"/#119")
}

func TestCompactLinesAreEnoughToFillAForm(t *testing.T) {
	c, _ := showing(t, `<input aria-label=Name><input type=checkbox aria-label=Wrap>`+
		`<select aria-label=Size><option value=s>Small<option value=l>Large</select>`)
	empty := c.OK("snapshot", args{"compact": true}).Has(`selectedLabels=["Small"] labels=["Small","Large"]`).
		Lacks("type=", "value", "checked")
	c.OK("fill_form", args{"fields": []args{
		{"target": empty.Ref(`"Name"`), "value": "Ada"},
		{"target": empty.Ref(`"Wrap"`), "value": "true"},
		{"target": empty.Ref(`"Size"`), "value": "Large"},
	}})
	c.OK("snapshot", args{"compact": true, "diff": true}).
		Has(`"Name" value="Ada"`, `"Wrap" checked`, `selectedLabels=["Large"]`)
}

func TestAnActionsSnapshotIsLikeTheLastOne(t *testing.T) {
	c, _ := showing(t, `<p>Fresh fish</p><a href="/home">Home</a><button>Stay</button>`)
	stay := args{"target": "button", "returnSnapshot": true}
	c.OK("click", stay).Has("Fresh fish", "/home")
	c.OK("snapshot", args{"text": false, "compact": true})
	c.OK("click", stay).Has(`link "Home"`).Lacks("Fresh fish", "/home")
	c.OK("snapshot", args{})
	c.OK("click", stay).Has("Fresh fish", "/home")
}
