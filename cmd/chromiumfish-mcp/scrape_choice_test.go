package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func sitemapOf(root, entry, origin string, paths ...string) string {
	text := `<?xml version="1.0"?><` + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	for _, path := range paths {
		text += fmt.Sprintf("<%s><loc>%s%s</loc></%[1]s>", entry, origin, path)
	}
	return text + "</" + root + ">"
}

func TestScrapeTellsWhatChangedInTheSitemapsPages(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	dir := t.TempDir()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, sitemapOf("urlset", "url", site.URL, "/p/copy", "/p/a", "/p/b", "/p/c", "/about"))
	expect.NoError(t, packer.Close())
	// Sites serve a packed sitemap under the type of what is in it.
	site.Handle("/pages.xml.gz", browsertest.Content("text/xml", packed.String()))
	site.Handle("/sitemap.xml", redirectTo("/index.xml"))
	site.Handle("/index.xml", browsertest.Content("application/xml",
		sitemapOf("sitemapindex", "sitemap", site.URL, "/pages.xml.gz")))
	const item = `<h1>A</h1><p><a href="#more">More</a>`
	site.Page("/p/a", item)
	site.Handle("/p/copy", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `</de/a>; rel=alternate, <a>; rel="canonical"`)
		browsertest.HTML(item)(w, r)
	})
	var isLater atomic.Bool
	site.Handle("/p/b", func(w http.ResponseWriter, r *http.Request) {
		browsertest.HTML(fmt.Sprint(`<link rel=canonical href=a><p>Sold out: `, isLater.Load()))(w, r)
	})
	site.Handle("/p/c", func(w http.ResponseWriter, r *http.Request) {
		if isLater.Load() {
			w.WriteHeader(http.StatusGone)
		}
		browsertest.HTML("<p>C")(w, r)
	})
	old, output, summary := filepath.Join(dir, "1.jsonl"), filepath.Join(dir, "2.jsonl"), filepath.Join(dir, "s.json")
	args := []string{site.URL, "--sitemap", "--include", "*/p/*", "--rate", "0", "--summary", summary, "--output"}
	expectScrape(t, append(args, old), 0, "4 succeeded", "Sitemaps read: 2", "pages a second", "--exclude: 2")
	expectRecords(t, old, site.URL, map[string]string{
		"/p/a": "# A", "/p/copy": `"duplicateOf":"` + site.URL + `/p/a"`, "/p/b": "Sold out: false", "/p/c": `"hash"`,
	})
	if got := toolstest.Scraped(t, old)[site.URL+"/p/b"].Get("canonical").Str(); got != site.URL+"/p/a" {
		t.Errorf("the canonical link is %q", got)
	}

	isLater.Store(true)
	site.Handle("/robots.txt", browsertest.Content("text/plain", "Sitemap: /index.xml\nSitemap: /lost.xml\n"))
	site.Handle("/lost.xml", http.NotFound)
	expectScrape(t, append(args, output, "--changed-since", old), 2,
		"0 new, 1 changed, 2 same, 1 gone", "by code: http_error 1", "/lost.xml: the site does not give it (HTTP 404")
	expectRecords(t, output, site.URL, map[string]string{
		"/p/a": `"same"`, "/p/copy": `"same"`, "/p/b": "Sold out: true", "/p/c": `"gone"`,
	})
	got := gson.NewFrom(expect.Read(t, summary))
	failures := got.Get("failuresByHost").Map()[strings.TrimPrefix(site.URL, "http://")]
	if got.Get("ok").Bool() || got.Get("exitCode").Int() != 2 || got.Get("pagesPerSecond").Num() <= 0 ||
		got.Get("failuresByCode.http_error").Int() != 1 || failures.Int() != 1 || got.Get("changes.same").Int() != 2 {
		t.Errorf("the summary is %s", expect.Read(t, summary))
	}
}

func TestScrapeDryRunGoesThroughTheProxyWithNoBrowser(t *testing.T) {
	t.Parallel()
	const origin = "http://shop.localhost"
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.String() {
		case origin + "/robots.txt":
			fmt.Fprint(w, "User-agent: *\nDisallow: /private\nSitemap: /a.xml\nSitemap: /away.xml\n")
		case origin + "/a.xml":
			fmt.Fprint(w, sitemapOf("urlset", "url", origin, "/a?utm_source=x", "/a#top", "/private", "/b,c"))
		case origin + "/away.xml":
			http.Redirect(w, r, "http://other.localhost/s.xml", http.StatusFound)
		default:
			t.Errorf("a dry run asked for %s", r.URL)
		}
	}))
	defer proxy.Close()
	dir := t.TempDir()
	stdout, stderr, code := toolstest.Run(t, toolstest.Command(t, []string{"CHROME_BIN=" + filepath.Join(dir, "none")},
		"scrape", origin, "--sitemap", "--dry-run", "--exclude", "*/b,c", "--rate", "0", "--proxy", proxy.URL,
		"--allowed-host", "shop.localhost", "--output", filepath.Join(dir, "out.jsonl")))
	if stdout != origin+"\n"+origin+"/a\n" || code != 2 || !strings.Contains(stderr, "/private: robots.txt") ||
		!strings.Contains(stderr, "a host that is not allowed") {
		t.Errorf("got code %d with %q and %s", code, stdout, stderr)
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("it wrote %v", files)
	}
	expectScrape(t, []string{"--input", origin + "/a.xml", "--dry-run", "--proxy", proxy.URL}, 0,
		"2 URLs would be fetched, 1 refused")
}

func TestScrapeThatGetsNothingSaysSoInItsSummary(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	output, summary := filepath.Join(dir, "out.jsonl"), filepath.Join(dir, "summary.json")
	args := []string{"http://localhost/a", "--output", output, "--include", "products", "--summary"}
	expectScrape(t, append(args, output), 1, "it would replace")
	expectScrape(t, append(args, summary), 2, "no page is left")
	expect.Write(t, summary, `{"ok": true}`)
	expectScrape(t, append(args, summary, "--changed-since", output), 1, "the same file")
	if got := gson.NewFrom(expect.Read(t, summary)); got.Get("ok").Bool() || !got.Has("error") {
		t.Errorf("the summary is %s", expect.Read(t, summary))
	}
}
