package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestScrapeRecordsEveryKindOfPage(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	other := browsertest.NewSite(t)
	output := filepath.Join(t.TempDir(), "out.jsonl")
	here := site.At("a.localhost")
	var asked atomic.Int32
	site.Handle("/robots.txt", browsertest.Content("text/plain", "User-agent: *\nDisallow: /private\n"))
	site.Handle("/data", browsertest.Content("text/plain", "Rendered by script"))
	site.Page(
		"/app",
		`<title>App</title><h1></h1><script>fetch('/data').then((r) => r.text())`+
			`.then((t) => document.querySelector('h1').append(t))</script>`,
	)
	site.Handle("/busy", func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		browsertest.HTML("<p>Now served</p>")(w, r)
	})
	site.Handle("/away", http.RedirectHandler(other.At("b.localhost"), http.StatusFound).ServeHTTP)
	site.Handle("/missing", http.NotFound)
	site.Page("/wall", "<title>Just a moment...</title><p>Verify you are human by completing the action below.</p>")
	cmd := toolstest.Command(
		t,
		nil,
		"scrape",
		here+"/app",
		"--input",
		"-",
		"--output",
		output,
		"--rate",
		"0",
		"--allowed-host",
		"a.localhost",
	)
	cmd.Stdin = strings.NewReader(
		strings.ReplaceAll(
			"My list\n\nName;URL\nb;@/busy\np;@/private\nx;not a url\na;@/away\nm;@/missing\nw;@/wall\n",
			"@",
			here,
		),
	)
	_, stderr, code := toolstest.Run(t, cmd)
	if code != 2 || !strings.Contains(stderr, "line 6") || !strings.Contains(stderr, "2 succeeded, 4 failed") {
		t.Errorf("exit code %d: %s", code, stderr)
	}
	records := toolstest.Scraped(t, output)
	for path, want := range map[string]string{
		"/app": `"content":"# Rendered by script"`, "/busy": "Now served", "/private": "robots.txt",
		"/away": "b.localhost", "/missing": `"status":404`, "/wall": `"challenge":`,
	} {
		record := records[here+path]
		if got := record.JSON("", ""); !strings.Contains(got, want) || record.Has("content") == record.Has("error") {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if len(site.Requests("/private"))+len(other.Requests("")) > 0 {
		t.Error("a forbidden page was requested")
	}
}

func TestScrapeFollowsWithARecipeAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	dir := t.TempDir()
	site.Handle("/robots.txt", http.NotFound)
	midway := make(chan struct{})
	var isHeld atomic.Bool
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		if n == 7 && !isHeld.Swap(true) {
			// The first run can't get past this page, however late the kill comes.
			close(midway)
			<-r.Context().Done()
			return
		}
		page := fmt.Sprintf(`<ul><li>Item %d</ul><a href="/%d">a</a><a href="/%d">b</a>`, n, (2*n+1)%31, (2*n+2)%31)
		browsertest.HTML(page)(w, r)
	})
	recipe := filepath.Join(dir, "recipe.json")
	output := filepath.Join(dir, "out.jsonl")
	if err := os.WriteFile(
		recipe,
		[]byte("\uFEFF"+`{"rows": "li", "fields": [{"name": "item"},], // mine`+"\r\n}"),
		0o600,
	); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"scrape",
		site.URL + "/0",
		"--output",
		output,
		"--recipe",
		recipe,
		"--follow",
		"--max-depth",
		"0",
		"--rate",
		"15",
	}
	killed := toolstest.Command(t, nil, args...)
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	// This wait includes the browser's start, which is slow on a busy machine.
	select {
	case <-midway:
	case <-time.After(2 * time.Minute):
		t.Error("the first run never came to page 7")
	}
	_ = killed.Process.Kill()
	_ = killed.Wait()
	_, stderr, code := toolstest.Run(t, toolstest.Command(t, nil, args...))
	if code != 0 || strings.Contains(stderr, " 0 from an earlier run") {
		t.Fatalf("exit code %d: %s", code, stderr)
	}
	records := toolstest.Scraped(t, output)
	for n := range 31 {
		if got := records[fmt.Sprint(site.URL, "/", n)].Get("rows.0.item").
			Str(); got != fmt.Sprint("Item ", n) ||
			len(records) != 31 {
			t.Errorf("page %d of %d has %s", n, len(records), got)
		}
	}

	_ = os.WriteFile(recipe, []byte(`{"rows": "li", "fields": [{"name": "a", "selecter": "b"}]}`), 0o600)
	if _, stderr, code := toolstest.Run(
		t,
		toolstest.Command(t, nil, args...),
	); code != 1 ||
		!strings.Contains(stderr, "fields[0].selecter") {
		t.Errorf("exit code %d: %s", code, stderr)
	}
}

func TestScrapeTakesTheGivenColumnAndFollowsARobotsRedirect(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	other := browsertest.NewSite(t)
	// RFC 9309 asks for five redirects, also to another host.
	hops := []string{"/robots.txt", "/1", "/2", "/3", "/4", other.URL + "/rules"}
	for i, path := range hops[:5] {
		site.Handle(path, http.RedirectHandler(hops[i+1], http.StatusMovedPermanently).ServeHTTP)
	}
	other.Handle("/rules", browsertest.Content("text/plain", "\uFEFFUser-agent: *\nDisallow: /private\n"))
	site.Page("/open", "<p>Open</p>")
	output := filepath.Join(t.TempDir(), "out.jsonl")
	scrape := func(flags ...string) (stderr string, code int) {
		args := append([]string{"scrape", "--input", "-", "--output", output, "--rate", "0"}, flags...)
		cmd := toolstest.Command(t, nil, args...)
		table := "image,page\n@/a.png,@/open\n@/b.png,@/private\n"
		cmd.Stdin = strings.NewReader(strings.ReplaceAll(table, "@", site.URL))
		_, stderr, code = toolstest.Run(t, cmd)
		return stderr, code
	}

	if stderr, code := scrape(); code != 1 || !strings.Contains(stderr, "--url-column") {
		t.Errorf("exit code %d: %s", code, stderr)
	}
	stderr, code := scrape("--url-column", "page")
	if code != 2 || !strings.Contains(stderr, "1 succeeded, 1 failed (1 refused") {
		t.Errorf("exit code %d: %s", code, stderr)
	}
	if len(site.Requests("/open")) != 1 || len(site.Requests("/private"))+len(site.Requests("/a.png")) > 0 {
		t.Errorf("the wrong pages were requested: %v", toolstest.Scraped(t, output))
	}
}
