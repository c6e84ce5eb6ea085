package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// stockPage draws the rows that /api/stock gives for the chosen kind.
const stockPage = `<select id="kind"><option>all<option>tools<option>broken</select><ul></ul><script>
	const draw = () => fetch('/api/stock?kind=' + kind.value).then((r) => r.json()).then(({items}) =>
		document.querySelector('ul').innerHTML = items.map((item) => '<li><a href="' + item + '">x</a>').join(''));
	kind.onchange = draw; draw(); fetch('/api/unread'); fetch('/other')</script>`

func serveStock(site *browsertest.Site) string {
	site.Handle("/api/unread", browsertest.Content("application/json", `{"pin":48219,"a48219":"b48219"}`))
	site.Handle("/other", browsertest.Content("application/json", `"unwanted"`))
	site.Handle("/api/stock", func(w http.ResponseWriter, r *http.Request) {
		kinds := map[string]string{"all": `"/a"`, "tools": `"/a","/a#reviews","/gone","/blank","#"`}
		items := kinds[r.FormValue("kind")]
		if items == "" {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		browsertest.Content("application/json", `{"id": 9007199254740993, "items": [`+items+`]}`)(w, r)
	})
	site.Page("/a", `<h1>Saw</h1><p>1.299,50 €</p><div>A <b>fine</b> saw<input type=password value=hush></div>`+
		`<s>$19<sup>99</sup></s>`)
	site.Handle("/gone", http.NotFound)
	site.Page("/blank", `<h1>Moved</h1>`)
	return site.Page("/stock", stockPage)
}

func stockRecipe(kind string) args {
	return args{
		"steps": []args{{"tool": "select_option", "arguments": args{"target": "#kind", "values": []string{kind}}}},
		"rows":  "li", "fields": []args{{"name": "url", "selector": "a", "attr": "href"}},
	}
}

func TestExtractRunsStepsCapturesAndReadsDetails(t *testing.T) {
	c, site := fresh(t)
	c.Go(serveStock(site))
	recipe := stockRecipe("tools")
	recipe["capture"], recipe["saveAs"] = "*/api/*", "stock.csv"
	recipe["detail"] = args{"link": "url", "fields": []args{
		{"name": "name", "selector": "h1", "regex": "S(.+)", "required": true},
		{"name": "price", "selector": "p", "number": true},
		{"name": "was", "selector": "s", "type": "number"},
		{"name": "text", "selector": "div", "html": true},
		{"name": "tag", "selector": "b", "attr": "outerHTML"},
	}}
	r := c.OK("extract", recipe).Is("rowCount", 5).Is("complete", false).
		Is("rows.0", args{
			"url": site.URL + "/a", "name": "aw", "price": 1299.5, "was": nil,
			"text": `A <b>fine</b> saw<input type="password">`, "tag": "<b>fine</b>",
		}).
		Is("rows.1.price", 1299.5).Is("rows.2.detailError", "the site answered HTTP 404").
		Is("captured.0.url", site.URL+"/api/stock?kind=all").Is("captured.1.body.pin", 48219).
		Is("captured.2.url", site.URL+"/api/stock?kind=tools").
		Has("9007199254740993", "3 of 5 rows lack their details", "several numbers", "holds no address").
		Lacks("unwanted")
	same(t, len(site.Requests("/a")), 1)
	same(t, strings.HasPrefix(content(t, r.Str("path")), "url,name,price,was,text,tag,detailError\n"), true)
	same(t, len(c.OK("list_pages", nil).Get("pages").Arr()), 1)

	// The rows on show are those of the filter before.
	c.Fails("extract", stockRecipe("broken"), "not_found", "partial").Has("HTTP 503")
	withSteps := func(steps ...args) args {
		return args{"rows": "li", "fields": []args{{"name": "url"}}, "steps": steps}
	}
	c.Fails("extract", withSteps(args{"tool": "open_page"}), "invalid_argument", "not_started").Has("step 1")
	c.Fails("extract", withSteps(args{"tool": "navigate", "arguments": args{"url": site.URL + "/gone"}}),
		"http_error", "partial")
	for _, detail := range []args{
		{"link": "href", "fields": []args{{"name": "name"}}},
		{"link": "url", "fields": []args{{"name": "url"}}},
		{"link": "url", "fields": []args{{"name": "name", "regex": "(?<=a)b"}}},
	} {
		recipe["detail"] = detail
		c.Fails("extract", recipe, "invalid_argument", "not_started")
	}
	c.Fails("extract", args{"rows": "li"}, "invalid_argument", "not_started").Has("fields is required")
}

func TestRecipeKeepsToThePolicy(t *testing.T) {
	c, site := own(t, func(config *tools.Config) {
		config.Mode = "read"
		config.Confirm = []string{"reload"}
		config.Secrets = secrets(t, "PIN_HOSTS=localhost\nPIN=48219")
	})
	c.Go(serveStock(site))
	c.Fails("extract", stockRecipe("tools"), "mode_refused", "not_started")
	c.Fails("extract", args{"steps": `[{"tool": "reload"}]`}, "confirmation_unavailable", "not_started")
	same(t, len(site.Requests("/api/stock")), 1)
	c.OK("extract", args{"capture": "/api/unread", "rows": "li", "fields": []args{{"name": "t"}}}).
		Is("complete", true).Is("captured.0.body.pin", "{{secret:PIN}}").Lacks("48219")
}

func TestProposedRecipesRun(t *testing.T) {
	c, site := fresh(t)
	repeat := func(count int, format string) (html string) {
		for i := range count {
			html += strings.ReplaceAll(format, "#", fmt.Sprint(i+1))
		}
		return html
	}
	menu := `<div><ul>` + repeat(30, `<li><a href="/c#">Category #</a>`) + `</ul></div>`
	footer := `<div>` + repeat(5, `<div><h4>Part #</h4><ul>`+
		`<li><a href="/a#">About #</a><li><a href="/b#">Jobs #</a><li><a href="/c#">Press #</a></ul></div>`) + `</div>`
	card := `<div class="css-1x9k2 Card_root__a8Zk1"><img src="/#.png"><h3><a href="/p#">Next lamp #</a></h3>` +
		`<span class="sc-bdVaJa kXyZab">$#.50</span><button>Add to cart</button></div>`
	for name, page := range map[string]struct {
		html, next string
		count      int
		first      args
	}{
		"grid": {
			html:  `<main><div class="row">` + repeat(3, card) + `</div><div class="row">` + repeat(3, card) + `</div>`,
			next:  `<a href="?p=2">Next ›</a>`,
			count: 6,
			first: args{"image": site.URL + "/1.png", "title": "Next lamp 1", "url": site.URL + "/p1",
				"price": "$1.50"},
		},
		"table": {
			html: `<table><tr><th>Order no.<th>Ship to` + repeat(4, `<tr><td><a href="/o#">A#</a><td>Town #`) +
				`</table>`,
			next:  `<p class="paginator"><span>1</span> <a href="?p=2">2</a>`,
			count: 4,
			first: args{"order_no": "A1", "url": site.URL + "/o1", "ship_to": "Town 1"},
		},
		"totals": {
			html: `<table><tr><td><b>Stop</b><td><b>Fare</b>` + repeat(4, `<tr><td>Town #<td>#0`) +
				`<tr><td colspan=2>4 stops</table>`,
			next:  `<a href="?p=2" rel=next>2</a>`,
			count: 4,
			first: args{"stop": "Town 1", "fare": "10"},
		},
		"split": {
			html: `<table>` + repeat(4, `<tr class=story><td class=rank>#.<td class=title>Town #`+
				`<tr><td><td class=score>#0 points<tr class=spacer>`) + `</table>`,
			next:  `<a href="?p=2" rel=next>More</a>`,
			count: 4,
			first: args{"rank": "1.", "title": "Town 1", "score": "10 points"},
		},
		"stripes": {
			html: `<main><ul>` +
				repeat(20, `<li class=dark>Town # in the north<li class=pale>Town # in the south`) + `</ul></main>`,
			next:  `<a href="?p=2" rel=next>2</a>`,
			count: 40,
			first: args{"text": "Town 1 in the north"},
		},
		"terms": {
			html:  `<dl>` + repeat(4, `<dt>Town #<dd>It has # bridges.`) + `</dl>`,
			next:  `<a href="?p=2" rel=next>2</a>`,
			count: 4,
			first: args{"title": "Town 1", "description": "It has 1 bridges."},
		},
	} {
		c.Go(site.Page("/"+name, menu+page.html+page.next+footer))
		proposed := c.OK("extract", nil).Is("rowCount", page.count).Is("sample.0", page.first).
			Lacks("css-", "a8Zk1", "sc-", "kXyZab")
		recipe := proposed.Get("recipe").Val().(map[string]any)
		recipe["maxPages"] = 2
		second := strings.NewReplacer("Town", "City", "lamp", "desk").Replace(page.html)
		site.Page("/"+name, second+page.next)
		c.OK("extract", recipe).Is("rows.0", page.first).Is("pages", 2)
	}
	prose := repeat(9, "<p>"+strings.Repeat("Prose # runs on. ", 9))
	c.Go(site.Page("/article", menu+`<article><h1>News</h1>`+prose+`</article>`+footer))
	c.Fails("extract", nil, "not_found", "not_started").Has("no repeated list")
}
