//go:build long

package main_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// coveredList shows its row after a click on a button, which a consent banner covers.
const coveredList = `<button id=show>Show</button><ul id=list></ul>
	<div id=bar style="position:fixed;inset:0;background:#fff">We use cookies.
		<button>Accept</button><button onclick="bar.remove()">Reject</button></div>
	<script>show.onclick = async () => {
		await (await fetch('/api/stock')).text();
		list.innerHTML = '<li><a href="' + location.pathname + '/item">Tea</a>';
	}</script>`

const coveredListRecipe = `{
	"steps": [{"tool": "click", "arguments": {"target": "#show"}}],
	"rows": "li", "fields": [{"name": "link", "selector": "a", "attr": "href"}],
	"detail": {"link": "link", "fields": [{"name": "price", "selector": "h1", "number": true}]},
	"capture": "*/api/*"
}`

func TestLongFleetRunsAWholeRecipeOnTwoNights(t *testing.T) {
	queue := natstest.Start(t).URL()
	site := browsertest.NewSite(t)
	var night atomic.Int32
	site.Handle("/robots.txt", http.NotFound)
	site.Handle("/sitemap.xml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%[1]s/repriced\n%[1]s/night%[2]d\n", site.URL, night.Load())
	})
	site.Handle("/api/stock", browsertest.Content("application/json", `{"id": 12345678901234567890}`))
	for _, path := range []string{"/steady", "/repriced", "/night1", "/night2"} {
		site.Page(path, coveredList)
	}
	site.Page("/steady/item", "<h1>$5</h1>")
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		browsertest.HTML(fmt.Sprintf("<h1>$%d0</h1>", night.Load()))(w, r)
	})
	dir := t.TempDir()
	recipe, summary := filepath.Join(dir, "recipe.json"), filepath.Join(dir, "summary.json")
	first, second := filepath.Join(dir, "first.jsonl"), filepath.Join(dir, "second.jsonl")
	expect.Write(t, recipe, coveredListRecipe)
	inBackground(t, nil, "worker", "--queue", queue)
	scrape := func(flags ...string) {
		t.Helper()
		night.Add(1)
		flags = append([]string{"scrape", site.URL + "/steady", "--sitemap", "--queue", queue, "--rate", "0",
			"--recipe", recipe, "--consent", "reject", "--summary", summary}, flags...)
		if _, log, code := toolstest.Run(t, toolstest.Command(t, noBrowser, flags...)); code != 0 {
			t.Fatalf("%q ended with code %d: %s", flags, code, log)
		}
	}

	scrape("--output", first)
	has(t, expect.Read(t, first), `"price":5`, `"price":10`, `{"id":12345678901234567890}`, `"status":"rejected"`)

	scrape("--output", second, "--changed-since", first)
	records := toolstest.Scraped(t, second)
	changes := map[string]string{"/steady": "same", "/repriced": "changed", "/night1": "gone", "/night2": "new"}
	for path, want := range changes {
		if got := records[site.URL+path]; got.Get("change").Str() != want {
			t.Errorf("%s is %s, want %s", path, got.JSON("", ""), want)
		}
	}
	has(t, expect.Read(t, summary), `"ok": true`, `"gone": 1`, `"sitemaps": 1`)
}
