package tools_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// rig records with one server and replays with another, on a page that a test can change in between.
type rig struct {
	*toolstest.Client
	site   *browsertest.Site
	player *tools.Server
	path   string
	html   atomic.Value
	taken  int
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{path: filepath.Join(t.TempDir(), "steps.json")}
	r.Client, r.site = own(t, func(c *tools.Config) { c.RecordFile = r.path })
	r.site.Handle("/", func(w http.ResponseWriter, request *http.Request) {
		browsertest.HTML(r.html.Load().(string))(w, request)
	})
	var err error
	r.player, err = tools.New(toolstest.Config(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.player.Close() })
	return r
}

// take returns the steps that have been recorded since it was last called.
func (r *rig) take() []args {
	r.T.Helper()
	var recording struct{ Steps []args }
	if err := json.Unmarshal([]byte(content(r.T.(*testing.T), r.path)), &recording); err != nil {
		r.T.Fatal(err)
	}
	steps := recording.Steps[r.taken:]
	r.taken = len(recording.Steps)
	return steps
}

// play returns what a replay prints, followed by its error.
func (r *rig) play(vars map[string]string, steps ...args) string {
	recording, _ := json.Marshal(args{"version": 2, "steps": steps})
	var out strings.Builder
	if err := r.player.ReplayWith(r.T.Context(), recording, vars, &out); err != nil {
		out.WriteString("FAILED: " + err.Error())
	}
	return out.String()
}

// listOf draws a list. In row, NAME is a record's name, NUM its place, and PICK the handler that shows the name.
func listOf(frame, row string, names ...string) string {
	var rows strings.Builder
	for i, name := range names {
		pick := fmt.Sprintf(`data-of=%q onclick="document.title = '<' + this.dataset.of + '>'"`, name)
		rows.WriteString(strings.NewReplacer("NAME", name, "PICK", pick, "NUM", fmt.Sprint(i+1)).Replace(row))
	}
	return strings.Replace(frame, "ROWS", rows.String(), 1)
}

func TestLongReplayFollowsARowOrFindsNothing(t *testing.T) {
	t.Parallel()
	const table = "<table><thead><tr><th><th>User<th>Other</thead>ROWS</table>"
	layouts := []struct{ name, frame, row string }{
		{"nameless checkbox", table,
			`<tr><td><input type=checkbox name=pick PICK><td><a href=/u/NUM>NAME</a><td>NUM min ago`},
		{"the name in another column", table, `<tr><td><button PICK>Delete</button><td>NAME<td>Bea`},
		{"numbered", table, `<tr><td><input type=checkbox aria-label="Select row NUM" PICK><td>NAME<td>NUM`},
		{"two icons", "<ul>ROWS</ul>",
			`<li>NAME <button class=edit>&#xe001;</button><button class=bin PICK>&#xe001;</button>`},
		{"links first", "<ul>ROWS</ul>", `<li><a href=/e/NUM>Edit</a> <a href=# PICK>Delete</a> <span>NAME</span>`},
		{"cards", "<div>ROWS</div>", `<div id=c-NUM><h3>NAME</h3><p>$NUM.00<div><button PICK>Buy</button></div></div>`},
		{"flat", "<div>ROWS</div>", `<span>NAME</span> <button PICK>Remove</button><br>`},
		{"whole row", table, `<tr PICK style="cursor:pointer"><td>NUM<td>NAME<td>NUM days ago`},
		{"field's value", table, `<tr><td><button PICK>Save</button><td><input value="NAME"><td>`},
	}
	r := newRig(t)
	for _, layout := range layouts {
		r.html.Store(listOf(layout.frame, layout.row, "Ada", "Bea", "Cy"))
		r.Go(r.site.URL)
		r.Click(`[data-of] >> nth=1`).Is("title", "<Bea>")
		steps := r.take()
		target := steps[1]["arguments"].(args)["target"].(string)
		steps[1]["expect"] = args{"title": "<Bea>", "timeoutMs": 100}

		r.html.Store(listOf(layout.frame, layout.row, "Bea 2", "Cy", "Dee", "Bea"))
		if got := r.play(nil, steps...); got != "" {
			t.Errorf("%s, moved: %s", layout.name, got)
		}
		r.html.Store("<p>Bea</p>" + listOf(layout.frame, layout.row, "Bea 2"))
		gone := args{"condition": args{"kind": "element", "target": target, "state": "detached"}, "timeoutMs": 3000}
		if got := r.play(nil, steps[0], args{"tool": "wait_for", "arguments": gone}); got != "" {
			t.Errorf("%s, gone: %s", layout.name, got)
		}
	}
}

func TestReplayUsesTheSameControlOrStops(t *testing.T) {
	t.Parallel()
	const row = `<tr><td>NAME<td><button onclick="tell('NAME')">Delete</button>`
	r := newRig(t)
	// With one row the button has no twin, and its row must count all the same.
	r.html.Store(listOf("<table>ROWS</table>", row, "user3"))
	r.Go(r.site.URL)
	r.Click(r.OK("snapshot", nil).Ref("Delete"))
	told(t, r.site, "user3")
	steps := r.take()

	r.html.Store(listOf("<table>ROWS</table>", row, "user3", "user3"))
	expect.Contains(t, r.play(nil, steps...), "step 2 of 2 (click", "there are 2", "outcome not_started")
	r.html.Store(listOf("<table>ROWS</table>", row, "user30"))
	failure := r.play(nil, steps...)
	expect.Contains(t, failure, `row="user3"`, `The rows there are "user30"`)
	_, screenshot, _ := strings.Cut(failure, "Screenshot: ")
	expect.Contains(t, content(t, screenshot), "PNG")
	told(t, r.site, "user3")

	// A counter is no part of a name.
	r.html.Store(`<button onclick="tell('inbox')">Inbox <span class=badge>3</span></button>`)
	r.Go(r.site.URL)
	r.Click(r.OK("snapshot", nil).Ref("Inbox"))
	r.html.Store(`<button>Inbox rules</button>
		<button onclick="tell('inbox')">Inbox <span class=badge>12</span></button>`)
	same(t, r.play(nil, r.take()...), "")
	told(t, r.site, "user3", "inbox", "inbox")
}

func TestValuesStayTextInSelectors(t *testing.T) {
	t.Parallel()
	const value = `1 O'Neil "x"] >> nth=0, * (a|b)/ {{v}}`
	r := newRig(t)
	r.html.Store(`<ul><li><b>Other</b><button>Go</button></ul><p id=out></p><script>
		const li = document.querySelector('li').cloneNode(true), b = li.firstChild;
		b.textContent = b.title = b.id = b.className = new URL(location).searchParams.get('q');
		b.role = 'link'; li.onclick = () => out.append('x'); document.querySelector('ul').append(li)</script>`)
	steps := []args{{"tool": "navigate", "arguments": args{"url": r.site.URL + "/?q={{v}}&z=1"}}}
	targets := []string{
		`text={{v}}`, `text="{{v}}"`, `text=/^{{v}}$/`, `role=link[name="{{v}}"]`, `role=link[name={{v}}]`,
		`role=link[name=/^{{v}}/]`, `[title='{{v}}']`, `#{{v}}`, `id={{v}}`, `//b[.='{{v}}']`,
		`button >> row="{{ var:V }}", "of the recorded row"`,
	}
	for _, target := range targets {
		steps = append(steps, args{"tool": "click", "arguments": args{"target": target}})
	}
	steps[len(steps)-1]["expect"] = args{"text": []string{"{{v}}", strings.Repeat("x", len(targets))}}
	same(t, r.play(map[string]string{"v": value}, steps...), "")
}
