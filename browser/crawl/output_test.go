package crawl

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

// storedFormat has one record of each kind, as a release wrote them.
//
//go:embed testdata/records.jsonl
var storedFormat string

func TestStoredFormat(t *testing.T) {
	w := &web{
		robots: func(string, int) (int, string, error) { return 200, "User-agent: *\nDisallow: /private", nil },
		page: func(url string, _ int) (Page, error) {
			page, known := map[string]Page{
				"/":     {FinalURL: "http://a.test/home", Status: 200, Content: "<b>&"},
				"/rows": {FinalURL: url, Status: 200, Title: "R", Rows: []map[string]string{{"n": "1"}}},
				"/gone": {FinalURL: url, Status: 404, Title: "No", Content: "not found"},
				"/wall": {FinalURL: url, Status: 503, Title: "Wait", Content: "checking", Challenge: "cloudflare"},
			}[strings.TrimPrefix(url, "http://a.test")]
			if !known {
				return page, Permanent(errors.New("bad certificate"))
			}
			return page, nil
		},
	}
	hosts, _ := guard.ParseHosts([]string{"a.test"})
	var progress Summary
	o := Options{Output: outputIn(t), Hosts: hosts, Progress: func(s Summary) { progress = s }}
	urls := []string{
		"HTTP://A.test",
		"http://a.test/",
		"http://a.test/rows",
		"http://a.test/gone",
		"http://a.test/wall",
		"http://a.test/broken",
		"http://a.test/private",
	}
	mustRun(t, w, o, urls...)
	got := mustRun(t, w, o, append(urls, "http://b.test/")...)
	want := Summary{Total: 7, Done: 7, Succeeded: 2, Failed: 5, Refused: 2, Challenged: 1, Resumed: 6}
	if got != want || progress != want {
		t.Errorf("got %+v and %+v, want %+v", got, progress, want)
	}
	if text := unstamped(t, o.Output); text != storedFormat {
		t.Errorf("got\n%s", text)
	}
	for url, visits := range w.visits {
		if len(visits) != 1 || strings.Contains(url, "private") || strings.Contains(url, "b.test") {
			t.Errorf("%s was fetched %d times", url, len(visits))
		}
	}
}

func TestOutputCutAtEveryByteIsFinished(t *testing.T) {
	want := expect.Read(t, "testdata/followed.jsonl")
	o := Options{Output: outputIn(t), Follow: true}
	for cut := range len(want) + 1 {
		w := linked(map[string][]string{"http://a.test/": {"http://a.test/no"}})
		w.robots = func(string, int) (int, string, error) { return 200, "User-agent: *\nDisallow: /no", nil }
		expect.Write(t, o.Output, want[:cut])
		mustRun(t, w, o, "http://a.test/")
		if got := unstamped(t, o.Output); got != want {
			t.Fatalf("cut at %d: got\n%s", cut, got)
		}
	}
}

func TestAnyCrawlResumesToTheSameURLs(t *testing.T) {
	path := outputIn(t)
	page := rapid.Custom(
		func(t *rapid.T) string { return fmt.Sprint("http://a.test/", rapid.IntRange(0, 12).Draw(t, "n")) },
	)
	rapid.Check(t, func(t *rapid.T) {
		links := rapid.MapOfN(page, rapid.SliceOfN(page, 1, 4), 5, 13).Draw(t, "links")
		o := Options{
			Output:      path,
			Follow:      true,
			Concurrency: 3,
			MaxDepth:    rapid.IntRange(0, 3).Draw(t, "depth"),
			MaxPages:    rapid.IntRange(0, 9).Draw(t, "pages"),
		}
		expect.Write(t, path, "")
		first := mustRun(t, linked(links), o, "http://a.test/0")
		whole := expect.Read(t, path)
		want := recorded(t, path)
		expect.Write(t, path, whole[:len(whole)*rapid.IntRange(0, 100).Draw(t, "percent")/100])
		second := mustRun(t, linked(links), o, "http://a.test/0")
		if second.Done != first.Done || len(recorded(t, path)) != first.Done {
			t.Fatalf("%+v, then %+v", first, second)
		}
		if o.MaxPages == 0 {
			expectRecorded(t, path, want...)
		}
	})
}

func TestKilledProcessLosesNothing(t *testing.T) {
	const pages, variable = 120, "CRAWL_TEST_OUTPUT"
	name := func(n int) string { return fmt.Sprint("http://a.test/", n%pages) }
	links, want := map[string][]string{}, []string{}
	for n := range pages {
		links[name(n)] = []string{name(2 * n), name(2*n + 1)}
		want = append(want, name(n))
	}
	o := Options{Output: os.Getenv(variable), Follow: true, Concurrency: 4}
	if o.Output != "" {
		o.Progress = func(s Summary) {
			if self, err := os.FindProcess(os.Getpid()); err == nil && s.Done == s.Resumed+25 {
				_ = self.Kill()
			}
		}
		mustRun(t, linked(links), o, name(0))
		return
	}
	o.Output = outputIn(t)
	for range 3 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+o.Output)
		if output, err := child.CombinedOutput(); err == nil || len(output) > 0 {
			t.Fatalf("the child was not killed: %v\n%s", err, output)
		}
	}
	if summary := mustRun(t, linked(links), o, name(0)); summary.Resumed < 75 {
		t.Errorf("got %+v", summary)
	}
	expectRecorded(t, o.Output, want...)
}

func TestForeignOutputIsRefusedUntouched(t *testing.T) {
	path := outputIn(t)
	for _, text := range []string{
		"notes", "url\nhttp://a.test/\n", `{"a":1}` + "\n", `{"url":"http://a.test/"}`,
		`{"url":"http://a.test/","name":"x`,
		`{"url":"http://a.test/","title":"x"}` + "\n", "[\n", storedFormat + "a note\n" + `{"url":"ht`,
		`{"url":"ht` + "\n" + storedFormat,
	} {
		expect.Write(t, path, text)
		_, err := Run(t.Context(), &web{}, []string{"http://a.test/"}, Options{Output: path})
		if err == nil || !strings.Contains(err.Error(), "not a record") || expect.Read(t, path) != text {
			t.Errorf("%q: got %v", text, err)
		}
	}
	expect.Write(t, path, storedFormat)
	if _, err := Run(
		t.Context(),
		&web{},
		nil,
		Options{Output: path, Follow: true},
	); err == nil ||
		!strings.Contains(err.Error(), "without --follow") {
		t.Errorf("got %v", err)
	}
}

func TestSecondRunOnOneOutputIsRefused(t *testing.T) {
	path := outputIn(t)
	var second error
	mustRun(t, &web{}, Options{Output: path, Progress: func(Summary) {
		_, second = Run(t.Context(), &web{}, []string{"http://b.test/"}, Options{Output: path})
	}}, "http://a.test/")
	if second == nil || !strings.Contains(second.Error(), "another run") {
		t.Errorf("got %v", second)
	}
	expectRecorded(t, path, "http://a.test/")
}

func TestBadArgumentsWriteNothing(t *testing.T) {
	path := outputIn(t)
	for _, o := range []Options{
		{}, {Output: "-"}, {Output: filepath.Dir(path)}, {Output: path, Rate: -1}, {Output: path, Concurrency: -1},
		{Output: path, MaxDepth: -1}, {Output: path, Shard: Shard{3, 2}},
	} {
		if _, err := Run(t.Context(), &web{}, []string{"http://a.test/"}, o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
	if _, err := Run(t.Context(), &web{}, []string{"a.test"}, Options{Output: path}); err == nil {
		t.Error("a URL with no scheme was accepted")
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the output was created")
	}
}

func TestStoppedRunRecordsNothingFalse(t *testing.T) {
	noBrowser := errors.New("no browser")
	for _, want := range []error{noBrowser, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		w := &web{page: func(url string, _ int) (Page, error) {
			switch {
			case url == "http://a.test/1":
				return ok(url), nil
			case errors.Is(want, noBrowser):
				return Page{}, Permanent(fmt.Errorf("start: %w", Fatal(noBrowser)))
			}
			cancel()
			return Page{}, Permanent(errors.New("tab closed"))
		}}
		o := Options{Output: outputIn(t)}
		summary, err := Run(ctx, w, []string{"http://a.test/1", "http://a.test/2", "http://a.test/3"}, o)
		cancel()
		if !errors.Is(err, want) || summary != (Summary{Total: 3, Done: 1, Succeeded: 1}) {
			t.Errorf("got %+v, %v", summary, err)
		}
		expectRecorded(t, o.Output, "http://a.test/1")
	}
}

func TestContentsAreNotKept(t *testing.T) {
	var urls []string
	for n := range 40 {
		urls = append(urls, fmt.Sprint("http://a.test/", n))
	}
	w := &web{page: func(url string, _ int) (Page, error) {
		return Page{FinalURL: url + "/", Status: 200, Content: strings.Repeat("x", 256<<10)}, nil
	}}
	o := Options{Output: outputIn(t), Follow: true, Progress: func(s Summary) {
		if s.Done < len(urls) {
			return
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties sync.Pools
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc > 6<<20 {
			t.Errorf("%d bytes are live after 10 MB of pages (%d resumed)", stats.HeapAlloc, s.Resumed)
		}
	}}
	mustRun(t, w, o, urls...)
	mustRun(t, w, o, urls...)
}
