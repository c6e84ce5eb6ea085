package tools_test

import (
	"strings"
	"testing"
)

func TestFindElementsCountsEveryRow(t *testing.T) {
	c, _ := showing(t, numbered(80, `<li>Overdue %d <button>Pay</button>`)+`<li>Overdue <a href="/">Dispute</a>`)
	c.OK("find_elements", args{"text": "Overdue"}).Has(" of 81 matches")
	c.OK("find_elements", args{"text": "Overdue", "role": "link"}).Has("Dispute").Lacks("truncated")
}

func TestWaitsTellOfAVisibleMatchAfterTheFirst(t *testing.T) {
	c, _ := showing(t, `<p class="busy" hidden>Loading</p><p class="busy" id="second">Loading</p>`)
	busy := func(state string) args { return args{"kind": "element", "target": ".busy", "state": state} }
	const remark = "A later one is visible: `>> nth=1`"
	c.OK("wait_for", args{"condition": busy("hidden")}).Has(remark)
	c.Fails("wait_for", args{"condition": busy("visible"), "timeoutMs": 1000}, "timeout", "not_started").Has(remark)

	// A spinner that is drawn anew all the time has not gone.
	script(c, `window.redraw = setInterval(() => { document.body.innerHTML = '<p class="busy">Loading</p>' })`)
	c.Fails("wait_for", args{"condition": busy("detached"), "timeoutMs": 300}, "timeout", "not_started")
	script(c, `clearInterval(redraw); document.querySelector('p').hidden = true`)
	c.OK("wait_for", args{"condition": busy("hidden")}).Is("note", nil)
	c.OK("wait_for", args{"condition": busy("attached")})
}

func TestSearchesNameVirtualLists(t *testing.T) {
	c, _ := showing(t, widgetPage+spacedTable)
	c.OK("find_elements", args{"text": "line 399"}).Has("(Partial: the page holds only 30 of about 400 rows")
}

func TestAnnotationsAreOfWhatThePictureShows(t *testing.T) {
	c, site := fresh(t)
	site.Page("/frame", `<button>Framed</button><div style="height:300px"></div><button>Below the frame</button>`)
	c.Go(site.Page("/", `<div style="display:flex"><div style="width:600px">`+numbered(160, `<a href="/">n%d</a> `)+
		`</div><div id="side" style="width:320px"><button>Beside</button><iframe src="/frame"></iframe>
		<div style="height:40px;overflow:auto"><button>In the pane</button><div style="height:60px"></div>
		<button>Scrolled away</button><button style="position:absolute">Escaped</button></div>
		<div style="height:900px"></div></div></div>`))
	awaitText(c, "Framed")
	legend := strings.Join(c.OK("take_screenshot", args{"target": "#side", "annotate": true}).Texts(), "\n")
	inOrder(t, legend, "Beside", "Framed", "In the pane", "Escaped")
	for _, absent := range []string{"Below the frame", `button "Scrolled away"`, `"n1"`, "there are more"} {
		if strings.Contains(legend, absent) {
			t.Errorf("the legend has %q: %s", absent, legend)
		}
	}
}

func TestNumbersKeepTheirMeaning(t *testing.T) {
	c, _ := showing(t, `<p><math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>
		<p><math><mfrac><mi>b</mi><mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>
		<p><math><mn>4</mn><mo>&InvisibleTimes;</mo><msup><mn>10</mn><mn>23</mn></msup></math>
		<p><math><mn>5</mn><msup><mrow><mi>x</mi></mrow><mn>2</mn></msup></math>
		<ol reversed><li>Bronze<li hidden>Tin<li>Silver<li>Gold</ol>
		<ol><li>One<li value="7">Seven<li>Eight<li><li>Ten</ol>`)
	inOrder(t, c.OK("read_page", nil).Text, "3 1/2", "b/(2a)", "4 10^23", "5x^2",
		"3. Bronze", "2. Silver", "1. Gold", "1. One", "7. Seven\n8. Eight", "10. Ten")
}

func TestFrontOfAFilteredList(t *testing.T) {
	c, _ := showing(t, numbered(60, `<p><a href="/">Menu %d</a>`)+`<ul id="list">`+
		numbered(1000, `<li><a href="/">Row %d.</a>`)+`</ul><script>
		[...list.children].forEach((row, i) => { row.hidden = i < 99 || (i > 113 && i < 700) || i > 714 });
		list.scrollIntoView()</script>`)
	c.OK("snapshot", args{"maxElements": 55}).Has("Row 99.", "Row 113.", "Row 700.", "Row 714.")
}
