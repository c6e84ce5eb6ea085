package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// expectScrape runs scrape, and checks its exit code and parts of its standard error.
func expectScrape(t *testing.T, args []string, wantCode int, parts ...string) {
	t.Helper()
	_, stderr, code := toolstest.Run(t, toolstest.Command(t, nil, append([]string{"scrape"}, args...)...))
	for _, part := range parts {
		if code != wantCode || !strings.Contains(stderr, part) {
			t.Fatalf("want code %d and %q, got %d: %s", wantCode, part, code, stderr)
		}
	}
}

// expectRecords checks a part of each path's record, and that there is no other record.
func expectRecords(t *testing.T, output, origin string, parts map[string]string) {
	t.Helper()
	records := toolstest.Scraped(t, output)
	for path, part := range parts {
		if got := records[origin+path].JSON("", ""); !strings.Contains(got, part) {
			t.Errorf("%s is %s, want %s", path, got, part)
		}
	}
	if len(records) != len(parts) {
		t.Errorf("got %d records, want %d:\n%s", len(records), len(parts), expect.Read(t, output))
	}
}

func redirectTo(path string) http.HandlerFunc {
	return http.RedirectHandler(path, http.StatusFound).ServeHTTP
}

func TestLongScrapeSaysWhichListsItDidNotGet(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	dir := t.TempDir()
	const banner = `<div style="position:fixed;inset:0">Cookies</div>`
	const row, lastPage = `<li><b>Item</b></li>`, `<button class=next disabled>Next</button>`
	site.Handle("/robots.txt", browsertest.Content("text/plain", "User-agent: *\nDisallow: /private\n"))
	broken := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotImplemented) }
	site.Handle("/api", broken)
	site.Handle("/track", broken)
	pages := map[string]struct{ html, want string }{
		"/whole":    {row + lastPage, `"rows":[{"name":"Item"}],"settings":"recipe `},
		"/empty":    {`<p>Nothing`, "no row matches li"},
		"/api-down": {`<script>fetch('/api')</script>`, "/api answered HTTP 501"},
		"/partly":   {row + lastPage + `<script>fetch('/api')</script>`, "the list may lack rows"},
		"/tracked":  {row + lastPage + `<script>fetch('/track')</script>`, `"rows":[{"name":"Item"}],"settings"`},
		"/renamed":  {`<li><i>Item</i></li>`, "no field has a value"},
		"/gap":      {row + `<li>Other</li>`, "no value in 1 of 2 rows"},
		"/closed":   {row + `<a class=next href=/private>Next</a>`, "robots.txt disallows"},
		"/banner":   {row + `<a class=next href=/whole>Next</a>` + banner, "Cookies"},
	}
	recipe, output := filepath.Join(dir, "recipe.json"), filepath.Join(dir, "out.jsonl")
	args := []string{"--recipe", recipe, "--output", output, "--rate", "0", "--concurrency", "9", "--main-only"}
	want := map[string]string{}
	for path, page := range pages {
		args = append(args, site.Page(path, page.html))
		want[path] = page.want
	}
	const text = `{"rows": "li", "next": ".next", "saveAs": "x.csv", ` +
		`"fields": [{"name": "name", "selector": "b", "required": true}]}`
	expect.Write(t, recipe, text)
	expectScrape(t, args, 2, "2 succeeded, 7 failed", "7 incomplete", "saveAs is ignored", "--main-only has no effect")
	expectRecords(t, output, site.URL, want)
	if len(site.Requests("/private")) > 0 {
		t.Error("next led past robots.txt")
	}
	expect.Write(t, recipe, strings.Replace(text, `"b"`, `"i"`, 1))
	// Outputs store the digest, so it must stay the same for this recipe.
	expectScrape(t, args, 1, "another recipe or format: recipe 8346b986,")
}

func TestScrapeKeepsToRobotsAndRateHoweverAPageIsReached(t *testing.T) {
	t.Parallel()
	const interval = 400 * time.Millisecond
	site := browsertest.NewSite(t)
	site.Handle("/robots.txt", browsertest.Content("application/octet-stream", "User-agent: *\nDisallow: /private\n"))
	handlers := map[string]http.HandlerFunc{
		"/header": redirectTo("/private"),
		"/meta":   browsertest.HTML(`<meta http-equiv=refresh content="0;url=/private">`),
		"/script": browsertest.HTML(`<script>location.replace('/private')</script>`),
		"/moved":  redirectTo("/hop"),
		"/hop":    browsertest.HTML(`<script>location.replace('/end')</script>`),
		"/end":    browsertest.HTML(`<p>The end</p><iframe src=/private></iframe>`),
		"/loop":   browsertest.HTML(`<script>location.reload()</script>`),
	}
	var mu sync.Mutex
	var times []time.Time
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		times = append(times, time.Now())
		mu.Unlock()
		if handler := handlers[r.URL.Path]; handler != nil {
			handler(w, r)
		}
	})
	const refused = `"code":"robots_disallowed"`
	want := map[string]string{
		"/header": refused, "/meta": refused, "/script": refused, "/moved": "The end", "/loop": "in a loop",
	}
	output := filepath.Join(t.TempDir(), "out.jsonl")
	args := []string{"--output", output, "--rate", fmt.Sprint(1 / interval.Seconds())}
	for path := range want {
		// An argument needs no scheme.
		args = append(args, strings.TrimPrefix(site.URL, "http://")+path)
	}
	expectScrape(t, args, 2, "1 succeeded, 4 failed (3 refused")
	expectRecords(t, output, site.URL, want)
	mu.Lock()
	defer mu.Unlock()
	// A busy machine delays single requests, so the pace is judged over all of them.
	if took := times[len(times)-1].Sub(times[0]); len(times) != 10 || took < 7*interval {
		t.Errorf("the site saw %d requests within %v: %v", len(times), took, site.Requests(""))
	}
}

func TestScrapePacesAFeed(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Handle("/robots.txt", http.NotFound)
	var mu sync.Mutex
	var times []time.Time
	site.Handle("/more", func(http.ResponseWriter, *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		times = append(times, time.Now())
	})
	feed := site.Page("/feed", `<style>p{height:110vh}</style><p>0</p><script>
		let n = 0;
		onscroll = () => fetch('/more').then(() => document.body.insertAdjacentHTML('beforeend', '<p>' + ++n));
	</script>`)
	recipe := filepath.Join(t.TempDir(), "recipe.json")
	expect.Write(t, recipe, `{"rows": "p", "fields": [{"name": "n"}], "scroll": true, "maxRows": 3}`)
	expectScrape(t, []string{feed, "--recipe", recipe, "--output", recipe + "l", "--rate", "2"}, 0, "1 succeeded")
	mu.Lock()
	defer mu.Unlock()
	// A busy machine can delay the first request, so only half of the two pauses is asked for.
	if len(times) < 3 || times[2].Sub(times[0]) < 500*time.Millisecond {
		t.Errorf("the feed was fetched at %v", times)
	}
}

func TestScrapeFollowsNoLinkOutOfTheSessionAndSavesNoFile(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	dir, downloads := t.TempDir(), t.TempDir()
	pdf := expect.Read(t, filepath.Join(browsertest.Root(), "browser/reader/testdata/report.pdf"))
	site.Handle("/robots.txt", http.NotFound)
	site.Page("/", `<a href=/bye hidden>Sign out</a><a href=/item data-method=delete>x</a><a href=/archive>1</a>`+
		`<a href=/table>2</a><a href=/report>3</a><a href=/attached>4</a><a href=/a>5</a><a href=/b>6</a>`+
		`<a href=/add?1>7</a><a href=/add?2>8</a><a href=/add?3>9</a>`)
	site.Page("/add", `<form>New user <input type=password><input type=password></form>`)
	site.Handle("/archive", browsertest.Content("application/zip", "PK"))
	site.Handle("/table", browsertest.Content("text/csv", "a,b"))
	site.Handle("/report", browsertest.Content("application/pdf", pdf))
	site.Handle("/attached", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		browsertest.Content("application/octet-stream", pdf)(w, r)
	})
	site.Handle("/a", redirectTo("/login?next=a"))
	site.Handle("/b", redirectTo("/login?next=b"))
	site.Page("/login", `<input type=password>`)
	output := filepath.Join(dir, "out.jsonl")
	args := []string{site.URL + "/", "--follow", "--rate", "0", "--output", output, "--output-dir", downloads}
	expectScrape(t, args, 1, "8 succeeded, 0 failed", "sign-in page", "Left for the next run: 2")
	expectRecords(t, output, site.URL, map[string]string{
		"/": `"skippedLinks":`, "/archive": `"skipped":"a file (application/zip)"`, "/table": `"skipped":"a file`,
		"/report": "Quarterly report", "/attached": "Quarterly report",
		"/add?1": "New user", "/add?2": "New user", "/add?3": "New user",
	})
	if left, _ := os.ReadDir(downloads); len(left)+len(site.Requests("/bye"))+len(site.Requests("/item")) > 0 {
		t.Errorf("the run left %v after %v", left, site.Requests(""))
	}
}

func TestScrapeEndsWhileNobodyReadsStandardError(t *testing.T) {
	t.Parallel()
	unread, stderr, err := os.Pipe()
	expect.NoError(t, err)
	defer unread.Close()
	defer stderr.Close()
	output := filepath.Join(t.TempDir(), "out.csv")
	// The allowlist refuses the one URL, so no browser starts.
	cmd := toolstest.Command(t, nil, "scrape", "--input", "-", "--output", output, "--allowed-host", "a.localhost")
	cmd.Stdin = strings.NewReader("http://b.localhost/\n" + strings.Repeat("not a url\n", 5000))
	cmd.Stderr = stderr
	expect.NoError(t, cmd.Start())
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != 2 || !strings.HasPrefix(expect.Read(t, output), "url,content,") {
		t.Errorf("exit code %d", code)
	}
}
