package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// shelfPage shows a shelf's rows once its button has been pressed an odd number of times in this tab.
const shelfPage = `<button onclick="show()">Show</button><ul></ul><script>
	const show = async () => {
		sessionStorage.on = sessionStorage.on ? '' : 'yes';
		const {links} = await (await fetch('/api' + location.pathname)).json();
		if (sessionStorage.on) document.querySelector('ul').innerHTML = links.map((l) => '<li><a href=' + l + '>x</a>');
	};
	fetch('/api/first').then((r) => r.blob())</script>`

const shelfRecipe = `{
	"steps": [{"tool": "click", "arguments": {"target": "button"}}],
	"rows": "li", "fields": [{"name": "link", "selector": "a", "attr": "href"}],
	"detail": {"link": "link", "fields": [{"name": "code", "selector": "h1", "number": true}]},
	"capture": "*/api/*"
}`

func TestScrapeRunsStepsCapturesAndReadsDetails(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	other := browsertest.NewSite(t)
	here := site.At("a.localhost")
	dir := t.TempDir()
	recipe, output := filepath.Join(dir, "recipe.json"), filepath.Join(dir, "out.jsonl")
	if err := os.WriteFile(recipe, []byte(shelfRecipe), 0o600); err != nil {
		t.Fatal(err)
	}
	site.Handle("/robots.txt", browsertest.Content("text/plain", "User-agent: *\nDisallow: /private\n"))
	site.Handle("/api/first", browsertest.Content("application/json", `{"id": 12345678901234567890}`))
	site.Page("/shared", "<h1>No. 9007199254740993</h1>")
	var asked atomic.Int32
	site.Handle("/busy", func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		browsertest.HTML("<h1>7</h1>")(w, r)
	})
	site.Handle("/members", http.RedirectHandler("/gone", http.StatusFound).ServeHTTP)
	site.Handle("/gone", http.NotFound)
	arguments := []string{"--recipe", recipe, "--output", output, "--rate", "0", "--allowed-host", "a.localhost"}
	for shelf, links := range map[string]string{
		"/one": `"/shared", "/busy"`,
		"/two": fmt.Sprintf(`"/shared", "/private", %q, "/members"`, other.At("b.localhost")),
	} {
		site.Page(shelf, shelfPage)
		site.Handle("/api"+shelf, browsertest.Content("application/json", `{"links": [`+links+`]}`))
		arguments = append(arguments, here+shelf)
	}
	site.Page("/stuck", `<button onclick="location = '/private'">Show</button><li><a href="/shared">x</a>`)
	arguments = append(arguments, here+"/stuck")

	expectScrape(t, arguments, 2, "1 succeeded, 2 failed", "2 incomplete")
	records := toolstest.Scraped(t, output)
	for path, parts := range map[string][]string{
		"/one":   {`"code":7`, "/api/first", "/api/one"},
		"/two":   {"3 of 4 rows lack their details", "robots.txt", "is blocked", "HTTP 404", "/api/two"},
		"/stuck": {"step 1 (click) failed", "robots.txt"},
	} {
		got := records[here+path].JSON("", "")
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%s is %s, want %s", path, got, part)
			}
		}
	}
	written, _ := os.ReadFile(output)
	for _, digits := range []string{`"code":9007199254740993`, `"body":{"id":12345678901234567890}`} {
		if strings.Count(string(written), digits) != 2 {
			t.Errorf("the output lacks %s: %s", digits, written)
		}
	}
	if records[here+"/stuck"].Has("rows") || len(site.Requests("/shared")) != 1 ||
		len(site.Requests("/private"))+len(other.Requests("")) > 0 {
		t.Errorf("the site saw %v", site.Requests(""))
	}
	expectScrape(t, append(arguments, "--mode", "read"), 1, "step 1 (click)", "--mode read")
}
