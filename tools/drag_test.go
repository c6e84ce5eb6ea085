package tools_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// dragItems returns items whose ids are a letter and a number from 1, and whose texts are their ids.
func dragItems(letter string, count int) string {
	var items strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&items, `<li id="%s%d">%[1]s%[2]d</li>`, letter, i)
	}
	return items.String()
}

const listStyle = `<style>body { display: flex; gap: 12px; align-items: start }
	ul { margin: 0; padding: 0; width: 110px; list-style: none } li { height: 30px; border: 1px solid }
	.grid { width: 200px } .grid li { float: left; width: 56px; height: 56px; margin: 3px }
	.pane { height: 170px; overflow: auto }</style>`

// showingSortables shows a page that has jQuery UI and SortableJS.
func showingSortables(t *testing.T, html string) *toolstest.Client {
	t.Helper()
	c, site := fresh(t)
	site.Handle("*", http.FileServer(http.Dir(browsertest.Node(t, "node_modules"))).ServeHTTP)
	c.Go(site.Page("/", listStyle+`<script src="/jquery/dist/jquery.min.js"></script>
		<script src="/jquery-ui/dist/jquery-ui.min.js"></script>
		<script src="/sortablejs/Sortable.min.js"></script>`+html))
	return c
}

// placeOf returns the id of an item's list and the item's place there, from 1.
func placeOf(c *toolstest.Client, id string) string {
	c.T.Helper()
	const place = `%s.parentNode.id + ([...%[1]s.parentNode.children].indexOf(%[1]s) + 1)`
	return strings.Trim(script(c, fmt.Sprintf(place, id)), `"`)
}

func TestDragTakesThePlaceInASortableList(t *testing.T) {
	c := showingSortables(t, `<ul id="a" class="grid">`+dragItems("a", 9)+`</ul>
		<ul id="b" class="pane">`+dragItems("b", 30)+`</ul><ul id="c">`+dragItems("c", 4)+`</ul>
		<ul id="d" class="grid">`+dragItems("d", 9)+`</ul><ul id="e" class="pane">`+dragItems("e", 30)+`</ul>
		<ul id="f">`+dragItems("f", 4)+`</ul>
		<script>$(a).sortable(); $('#b, #c').sortable({connectWith: '#b, #c'});
		Sortable.create(d, {animation: 100}); Sortable.create(e);
		Sortable.create(f, {forceFallback: true, delay: 100})</script>`)
	for _, move := range [][2]string{
		{"a1", "a8"}, {"a9", "a3"}, {"b2", "b25"}, {"c1", "b4"}, {"d1", "d8"}, {"e28", "e3"}, {"f1", "f2"},
	} {
		want := placeOf(c, move[1])
		result := c.OK("drag", args{"target": "#" + move[0], "toTarget": "#" + move[1]})
		same(t, placeOf(c, move[0]), want)
		result.Is("moved", true).Has("to place " + want[1:] + " of")
	}
}

func TestDragScrollsToItsDestination(t *testing.T) {
	c := showingSortables(t, `<ul id="a" class="pane">`+dragItems("a", 30)+`</ul>
		<ul id="b" class="pane">`+dragItems("b", 30)+`</ul><p id="chip">Chip</p>
		<p id="far" style="margin-top: 2500px">Far</p>
		<script>var drops = []; a1.draggable = true;
		for (const zone of [...a.children, far]) {
			zone.ondragover = (e) => e.preventDefault(); zone.ondrop = () => drops.push(zone.id) }
		$(chip).draggable({helper: 'clone'});
		$('#b li').droppable({tolerance: 'pointer', drop() { drops.push(this.id); $(this).append('<b>Copy</b>') }})
		</script>`)
	c.OK("drag", args{"target": "#a1", "toTarget": "#a24"}).Is("moved", false).Has("took the drop")
	c.OK("drag", args{"target": "#chip", "toTarget": "#b24"}).Is("moved", true).Has("Copy", "appeared in")
	c.OK("drag", args{"target": "#a1", "toTarget": "#far"})
	same(t, script(c, "drops"), `["a24","b24","far"]`)
}

func TestDragDropsOnNothingElse(t *testing.T) {
	c := showingSortables(t, `<ul id="a">`+dragItems("a", 4)+`</ul><ul id="b">`+dragItems("b", 4)+`</ul>
		<ul id="c">`+dragItems("c", 2)+`</ul>
		<div id="lid" hidden style="position: fixed; inset: 0 0 0 250px; background: red">Lid</div>
		<script>var drops = []; lid.ondragover = (e) => e.preventDefault(); lid.ondrop = () => drops.push('lid');
		onclick = () => drops.push('click');
		const cover = () => { lid.hidden = false }, uncover = () => { lid.hidden = true };
		$(a).sortable({start: cover, stop: uncover});
		Sortable.create(b, {onEnd: uncover}); c1.ondragenter = () => { b.append(b1); cover() }</script>`)
	for _, id := range []string{"a1", "b1"} {
		c.Fails("drag", args{"target": "#" + id, "toTarget": "#c1"}, "covered", "partial").Has("#lid", "where it began")
		same(t, placeOf(c, id), id)
	}
	same(t, script(c, "drops"), "[]")
}

func TestDragThatMovesNothing(t *testing.T) {
	c, _ := showing(t, `<p id="words">Some words that stay</p><p id="more">More words</p>
		<p id="fixed" style="user-select: none">Fixed</p><p id="card" draggable="true">Card</p>
		<div id="note" contenteditable style="display: inline-block">Selected words</div>`)
	for range 2 {
		c.Fails("drag", args{"target": "#words", "toTarget": "#more"}, "missed", "partial").Has("selected the text")
	}
	c.OK("drag", args{"target": "#fixed", "dx": 40}).Is("moved", false).Is("effect", "nothing moved")
	c.Fails("drag", args{"target": "#card", "toTarget": "#more"}, "wrong_element", "partial").Has("nothing moved")
	c.OK("click", args{"target": "#note", "clickCount": 3})
	c.Fails("drag", args{"target": "#note", "toTarget": "#more"}, "missed", "partial").Has("picked up selected text")
}

func TestPositionsAndStraightDrags(t *testing.T) {
	c, _ := showing(t, `<input id="level" type="range" value="0" style="width: 216px">
		<div id="box" style="position: relative; width: 40px; height: 40px"></div>
		<div style="width: 400px; height: 200px; overflow: auto">
		<canvas id="pad" width="2000" height="2000" style="border: 5px solid"></canvas></div>
		<script>var at, stroke = [];
		pad.onclick = pad.onmousemove = (e) => {
			at = [e.type, e.offsetX, e.offsetY]; if (e.buttons) stroke.push([e.offsetX, e.offsetY]) };
		box.onpointerdown = (down) => { box.setPointerCapture(down.pointerId);
			box.onpointermove = (e) => { if (e.buttons) box.style.left = e.x - down.x + 'px' } }</script>`)
	point := func(x, y int) args { return args{"x": x, "y": y} }
	c.OK("click", args{"target": "#pad", "position": point(1500, 900)})
	same(t, script(c, "at"), `["click",1500,900]`)
	c.OK("hover", args{"target": "#pad", "position": point(0, 7)})
	same(t, script(c, "at"), `["mousemove",0,7]`)
	c.Fails("click", args{"target": "#box", "position": point(41, 0)}, "invalid_argument", "not_started").
		Has("40 by 40")
	c.Fails("drag", args{"target": "#box", "dx": 5, "targetPosition": point(1, 1)}, "invalid_argument", "not_started")

	c.OK("drag", args{"target": "#pad", "sourcePosition": point(20, 20), "targetPosition": point(150, 150)}).
		Lacks(`"moved"`)
	same(t, script(c, "[stroke.length > 9, stroke.every(([x, y]) => x === y), stroke.at(-1)]"), "[true,true,[150,150]]")
	c.OK("drag", args{"target": "#level", "dx": 60}).Has("went from 0 to 30")
	c.OK("drag", args{"target": "#box", "dx": 70, "straight": true}).Has("moved by (70, 0)")
}

func TestDraggedWireIsReportedAndReplayed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "steps.json")
	c, site := own(t, func(c *tools.Config) { c.RecordFile = path })
	c.Go(site.Page("/", `<svg id="board"><rect role="button" aria-label="Out" width="20" height="20"
		onmousedown="window.from = event.x" /><rect role="button" aria-label="In" x="200" width="20" height="20"
		onmouseup="tell('wired ' + (event.x - from));
		board.insertAdjacentHTML('beforeend', '<line x1=20 x2=200 y1=9 y2=9 stroke=red />')" /></svg>`))
	page := c.OK("snapshot", nil)
	c.OK("drag", args{
		"target": page.Ref(`"Out"`), "sourcePosition": args{"x": 2, "y": 2},
		"toTarget": page.Ref(`"In"`), "targetPosition": args{"x": 15, "y": 2},
	}).Is("effect", "<line> appeared between the two ends")

	server, err := tools.New(toolstest.Config(t))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	same(t, server.Replay(t.Context(), []byte(content(t, path)), &strings.Builder{}), nil)
	told(t, site, "wired 213", "wired 213")
}

func TestDragIntoAFrameOutOfView(t *testing.T) {
	c, site := fresh(t)
	site.Page("/zone", `<button style="margin-top: 600px" ondragover="event.preventDefault()"
		ondrop="tell('dropped')">Zone</button>`)
	c.Go(site.Page("/", `<p role="button" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 1)"
		style="margin-bottom: 1500px">Card</p><iframe src="/zone"></iframe>`))
	page := c.OK("snapshot", nil)
	c.OK("drag", args{"target": page.Ref(`"Card"`), "toTarget": page.Ref(`"Zone"`)}).Has("took the drop")
	told(t, site, "dropped")
}
