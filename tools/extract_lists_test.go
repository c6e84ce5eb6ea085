package tools_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const requestFailed = "a request for more rows failed or got no answer"

// wantRows extracts one field of each li, and compares its values, joined by spaces.
func wantRows(t *testing.T, c *toolstest.Client, name string, recipe args, field, want, stopped string) {
	t.Helper()
	recipe["rows"] = "li"
	recipe["fields"] = []args{{"name": "t", "selector": field}}
	r := c.OK("extract", recipe).Is("complete", stopped == "")
	var got []string
	for _, row := range r.Get("rows").Arr() {
		got = append(got, row.Get("t").Str())
	}
	if strings.Join(got, " ") != want || r.Str("stopped") != stopped {
		t.Errorf("%s: got %s", name, r.Text)
	}
}

func upTo(last int) string {
	var numbers []string
	for n := 1; n <= last; n++ {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return strings.Join(numbers, " ")
}

func TestLongExtractFromListsThatLoadInPlace(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(*tools.Config) {})
	site.Handle("/broken", status(500, text("no")))
	site.Handle("/rows", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("fail") != "" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	nine := upTo(9)
	for name, list := range map[string]struct{ onclick, start, field, want, stopped string }{
		"next rests": {
			onclick: "add(); next.disabled = true; setTimeout(() => next.disabled = false, 600)", want: nine,
		},
		"placeholder": {
			onclick: "next.disabled = true; list.innerHTML = '<li>Loading'; setTimeout(() => { list.innerHTML = ''; " +
				"add(); next.disabled = false }, 800)", want: nine,
		},
		"skeleton rows": {
			onclick: "list.innerHTML = '<li>Loading'.repeat(3); setTimeout(() => { list.innerHTML = ''; add() }, 600)",
			want:    nine,
		},
		"a row changes": {onclick: "list.firstChild.append('!'); add()", want: nine},
		"a row stays": {
			start:   "ad = list.appendChild(document.createElement('li')); ad.append('Ad')",
			onclick: "add(); list.append(ad)",
			want:    "1 2 3 Ad 4 5 6 7 8 9",
		},
		"old rows leave": {onclick: "add(); list.firstChild.remove()", want: nine},
		"rows are reused": {
			onclick: "for (const li of list.children) li.textContent = ++n; next.hidden = n > 8", want: nine,
		},
		"reused rows have like values": {
			start: "(turn = () => { for (const li of list.children) li.innerHTML = ++n + '<b>' + 'aabaacaad'[n - " +
				"1]; next.hidden = n > 8 })(n = 0)",
			onclick: "turn()", field: "b", want: "a a b a a c a a d",
		},
		"all is redrawn, and a row changes": {
			start: "add()", onclick: "list.firstChild.append('!'); list.innerHTML += ''; add()", want: nine,
		},
		"all is redrawn around a row": {
			start:   "list.insertAdjacentHTML('beforeend', '<li id=ad>Ad')",
			onclick: "add(); list.append(ad); list.innerHTML += ''", want: "1 2 3 Ad 4 5 6 7 8 9",
		},
		"pages share pinned rows": {
			start:   "list.insertAdjacentHTML('afterbegin', pins = '<li>a<li>b<li>c<li>d')",
			onclick: "list.innerHTML = pins; add(); add()", want: "a b c d 1 2 3 a b c d 4 5 6 7 8 9",
		},
		"a retry helps once, and then no more": {
			onclick: "fetch('/rows?fail=1').then(() => n < 5 ? fetch('/rows').then(add) : (list.innerHTML = " +
				"'<li>None', next.disabled = true))",
			want: "1 2 3 4 5 6 None", stopped: requestFailed,
		},
		"a beacon fails": {onclick: "add(); fetch('/broken')", want: nine},
		"the site fails": {
			onclick: "next.disabled = true; fetch('/broken').then(() => list.innerHTML = '<li>Sorry')",
			want:    "1 2 3 Sorry",
			stopped: requestFailed,
		},
		"pages fail on the way": {
			onclick: "n < 5 ? fetch('/broken').then(() => list.innerHTML = '<li>No' + ++n) : (n++, " +
				"list.innerHTML = '', add())",
			want: "1 2 3 No4 No5 7 8 9", stopped: requestFailed,
		},
	} {
		c.Go(site.Page("/",
			`<ul id="list"></ul><button id="next" onclick="`+list.onclick+`">More</button><script>var n = 0;
			function add() { for (let i = 0; i < 3; i++) list.insertAdjacentHTML('beforeend', '<li>' + ++n); `+
				`next.hidden = n > 8 } add(); `+list.start+`</script>`))
		wantRows(t, c, name, args{"next": "#next"}, list.field, list.want, list.stopped)
	}
}

func TestExtractFromPagesThatDrawTheirNextLink(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(*tools.Config) {})
	site.Handle("/broken", status(500, text("no")))
	for name, list := range map[string]struct{ script, want, stopped string }{
		"late":                               {script: "p < 3 && setTimeout(draw, 800)", want: "1 2 3"},
		"beside a request that always fails": {script: "fetch('/broken'); p < 2 && draw()", want: "1 2"},
		"after a request": {
			script:  "p < 2 ? draw() : fetch('/broken').then((r) => r.ok && draw())",
			want:    "1 2",
			stopped: requestFailed,
		},
	} {
		path := "/" + strings.ReplaceAll(name, " ", "-")
		site.Handle(path, func(w http.ResponseWriter, r *http.Request) {
			page, _ := strconv.Atoi(r.FormValue("p"))
			browsertest.HTML(fmt.Sprintf(`<li>%d</li><p id="pager"></p><script>const p = %[1]d;
				const draw = () => pager.innerHTML = '<a href="?p=' + (p + 1) + '">Next</a>'; %s</script>`, page,
				list.script))(w, r)
		})
		c.Go(site.URL + path + "?p=1")
		wantRows(t, c, name, args{"next": "a"}, "", list.want, list.stopped)
	}
}

func TestLongExtractFromFeedsThatDrawOnlyWhatIsNear(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(*tools.Config) {})
	const (
		atEnd    = "onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 200 && n < 30 && "
		fillNear = "const near = new IntersectionObserver((all) => all.forEach((e) => e.target.innerHTML = " +
			"e.isIntersecting ? e.target.full : '')); " +
			"const watch = () => [...list.children].forEach((li) => { li.full ??= li.innerHTML; near.observe(li) }); "
	)
	for name, script := range map[string]string{
		"far rows are emptied": fillNear + "watch(); " + atEnd + "(add(), watch())",
		"rows are filled when near, and one never": fillNear +
			"add(); add(); list.children[8].after(list.children[8].cloneNode()); watch(); " +
			"for (const li of list.children) li.innerHTML = ''",
		"blank rows show while it loads": atEnd + "list.lastChild.firstChild && " +
			"(list.append(list.lastChild.cloneNode()), setTimeout(() => { list.lastChild.remove(); add() }, 600))",
		"all is redrawn": atEnd + "(list.firstChild.append('!'), list.innerHTML += '', add())",
		"content-visibility": "add(); add(); " +
			"for (const li of list.children) li.style.contentVisibility = 'auto'",
		"rows grow when near": "const near = new IntersectionObserver((all) => all.forEach((e) => e.isIntersecting " +
			"&& !e.target.children[1] && " +
			"(e.target.style.height = '400px', e.target.insertAdjacentHTML('beforeend', '<p>Comments')))); " +
			"const watch = () => [...list.children].forEach((li) => near.observe(li)); watch(); " + atEnd +
			"(add(), watch())",
		"its own scrollbar": "list.style = 'height:400px;overflow:hidden'; " +
			"list.onscroll = () => n < 30 && list.scrollTop + 450 > list.scrollHeight && add()",
	} {
		c.Go(site.Page("/", `<ul id="list"></ul><script>var n = 0;
			function add() { for (let i = 0; i < 10; i++) list.insertAdjacentHTML('beforeend', `+
			`'<li style="height:300px"><b>' + ++n) } add(); `+script+`</script>`))
		wantRows(t, c, name, args{"scroll": true}, "b", upTo(30), "")
	}
}

func TestExtractScrollsPastACardThatClipsItsText(t *testing.T) {
	c, _ := showing(t, `<div id="list"></div><script>let n = 0;
		const add = () => { for (let i = 0; i < 10; i++) list.insertAdjacentHTML('beforeend', `+
		`'<div style="height:200px;overflow:hidden"><li>' + ++n + '</li><p style="height:900px">') };
		add(); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 200 && n < 20 && add()</script>`)
	wantRows(t, c, "clipped", args{"scroll": true}, "", upTo(20), "")
}

func TestExtractThatFailedIsNotCompleteOnASecondTry(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/broken", status(500, text("no")))
	c.Go(site.Page("/", `<li>1</li><button onclick="fetch('/broken')">More</button>`))
	for range 2 {
		wantRows(t, c, "failing", args{"next": "button"}, "", "1", requestFailed)
	}
}
