package crawl

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

var listShape = Shape{Settings: "recipe 1", Fields: []string{"url", "name"}}

// listWeb has a page of two rows that links to a page of none and to one that fails.
func listWeb() *web {
	return &web{page: func(url string, _ int) (Page, error) {
		page := Page{FinalURL: url, Status: 200, Title: "=T"}
		switch url {
		case "http://a.test/":
			page.Rows = []map[string]any{{"url": "x", "name": "a \"b\",\nc"}, {"name": "=1+1"}}
			page.Links = []string{"http://a.test/a,b", "http://a.test/gone"}
		case "http://a.test/gone":
			page.Status = 404
		}
		return page, nil
	}}
}

func TestCSVCutAtEveryByteIsFinished(t *testing.T) {
	o := Options{Output: filepath.Join(t.TempDir(), "out.CSV"), Follow: true, Shape: listShape}
	mustRun(t, listWeb(), o, "http://a.test/")
	want := timeless(t, o.Output)
	if stored := expect.Read(t, "testdata/stamped.csv"); want != stored {
		t.Fatalf("the stored format has changed to\n%s", want)
	}
	rows, err := csv.NewReader(strings.NewReader(want)).ReadAll()
	expect.NoError(t, err)
	if len(rows) != 5 || !slices.Equal(rows[0][:3], []string{"page_url", "url", "name"}) || rows[2][2] != "'=1+1" {
		t.Fatalf("got %q", rows)
	}
	for cut := range len(want) + 1 {
		expect.Write(t, o.Output, want[:cut])
		mustRun(t, listWeb(), o, "http://a.test/")
		if got := timeless(t, o.Output); got != want {
			t.Fatalf("cut at %d: got\n%s", cut, got)
		}
	}
}

func TestOutputGoesOnInItsOwnFormat(t *testing.T) {
	table := expect.Read(t, "testdata/rows.csv")
	for name, start := range map[string]string{"old.csv": storedFormat, "renamed.txt": table} {
		o := Options{Output: filepath.Join(t.TempDir(), name), Shape: Shape{Fields: listShape.Fields}}
		expect.Write(t, o.Output, start)
		mustRun(t, listWeb(), o, "http://c.test/")
		added, kept := strings.CutPrefix(expect.Read(t, o.Output), start)
		if !kept || added == "" || (added[0] == '{') != (start[0] == '{') {
			t.Errorf("%s got %q", name, added)
		}
	}
}

func TestRerunThatDoesNotFitIsRefusedUntouched(t *testing.T) {
	table := expect.Read(t, "testdata/rows.csv")
	released := slices.Collect(strings.Lines(storedFormat))
	text := Shape{Settings: "format text"}
	for _, c := range []struct {
		content string
		shape   Shape
		want    string
	}{
		{released[0], text, ""},
		{released[1], Shape{Settings: "recipe 1", Fields: []string{"n"}}, ""},
		{"\uFEFF" + strings.ReplaceAll(table, "\n", "\r\n"), listShape, ""},
		{released[0], Shape{Settings: "format links", IsJSON: true}, "holds content as text"},
		{released[0], listShape, "holds content as text"},
		{released[1], text, "holds a recipe's rows"},
		{released[1], listShape, "the fields n,"},
		{table, Shape{Settings: "recipe 2", Fields: listShape.Fields}, "recipe 1, where this run has recipe 2"},
		{table + "http://a.test/torn", text, "its columns are page_url, url, name"},
		{strings.Replace(table, `""rowCount"":2`, `""rowCount"":3`, 1), listShape, "sorted or edited"},
		{table + "a note", listShape, "not a record"},
		{"url,name\nhttp://a.test/,a\n", listShape, "not a record"},
	} {
		o := Options{Output: filepath.Join(t.TempDir(), "out.csv"), Shape: c.shape}
		expect.Write(t, o.Output, c.content)
		_, err := Run(t.Context(), &web{}, nil, o)
		if (err == nil) != (c.want == "") || expect.Read(t, o.Output) != c.content {
			t.Errorf("%q with %+v: got %v", c.content, c.shape, err)
		} else if err != nil {
			expect.Error(t, err, c.want)
		}
	}
}

func TestRetryFailedReplacesOnlyFailuresAndKeepsTheirLinks(t *testing.T) {
	for _, name := range []string{"out.jsonl", "out.csv"} {
		w := &web{page: func(url string, attempt int) (Page, error) {
			page := ok(url, "http://a.test/good", "http://a.test/gone")
			if attempt == 1 && url == "http://a.test/" {
				page.Incomplete = "short"
			}
			if attempt == 1 && url == "http://a.test/gone" {
				page.Status = 404
			}
			return page, nil
		}}
		o := Options{Output: filepath.Join(t.TempDir(), name), Follow: true, Shape: Shape{Settings: "format text"}}
		for i, want := range []Summary{
			{Total: 3, Done: 3, Succeeded: 1, Failed: 2, Incomplete: 1},
			{Total: 3, Done: 3, Succeeded: 1, Failed: 2, Incomplete: 1, Resumed: 3},
			{Total: 3, Done: 3, Succeeded: 3, Resumed: 1},
			{Total: 3, Done: 3, Succeeded: 3, Resumed: 3},
		} {
			o.RetryFailed = i >= 2
			o.Progress = func(Summary) {
				_, err := Run(t.Context(), &web{}, nil, Options{Output: o.Output})
				expect.Error(t, err, "another run")
			}
			if got := mustRun(t, w, o, "http://a.test/"); got != want {
				t.Errorf("%s, run %d: got %+v", name, i, got)
			}
		}
		files, _ := os.ReadDir(filepath.Dir(o.Output))
		if text := expect.Read(t, o.Output); len(files) != 1 || strings.Count(text, "format text") != 3 {
			t.Errorf("got %v with\n%s", files, text)
		}
	}
}

func TestSelectorFailsTheRunOnlyIfItMatchesNowhere(t *testing.T) {
	rows := []map[string]any{{"name": "a"}}
	whole := Page{Rows: rows}
	lacking := Page{Rows: rows, UnmatchedFields: []string{"url"}, NextUnmatched: true}
	rowless := Page{Rows: rows[:0], RowsUnmatched: true}
	empty := Page{Rows: rows[:0], RowsUnmatched: true, Incomplete: "no row"}
	for _, c := range []struct {
		pages     [2]Page
		succeeded int
		unmatched string
	}{
		{[2]Page{whole, lacking}, 2, ""},
		{[2]Page{whole, rowless}, 2, ""},
		{[2]Page{rowless, lacking}, 1, `next, the field "url"`},
		{[2]Page{rowless, rowless}, 0, "rows"},
		{[2]Page{empty, empty}, 0, "rows"},
		{[2]Page{lacking, lacking}, 0, `next, the field "url"`},
	} {
		w := &web{page: func(url string, _ int) (Page, error) { return c.pages[url[len(url)-1]-'0'], nil }}
		for _, name := range []string{"out.jsonl", "out.csv"} {
			o := Options{Output: filepath.Join(t.TempDir(), name), Shape: listShape}
			// The second run has only the records to go by.
			for range 2 {
				got := mustRun(t, w, o, "http://a.test/0", "http://a.test/1")
				if got.Succeeded != c.succeeded || got.Incomplete != 2-c.succeeded || got.Unmatched != c.unmatched {
					t.Errorf("%s of %+v: got %+v", name, c.pages, got)
				}
				text, err := os.ReadFile(o.Output)
				failures := strings.Count(string(text), `incomplete"`)
				if err != nil || failures != 2-c.succeeded {
					t.Errorf("%s of %+v: %d records say so (%v):\n%s", name, c.pages, failures, err, text)
				}
			}
		}
	}
}

func TestCaptureWithoutRowsFailsTheRunOnlyIfItMatchesNowhere(t *testing.T) {
	missed := Page{Content: "text", Captured: []byte("[]"), CaptureUnmatched: true}
	matched := Page{Content: "text", Captured: []byte(`[{"body":1}]`)}
	for failed, pages := range map[int][2]Page{0: {missed, matched}, 2: {missed, missed}} {
		w := &web{page: func(url string, _ int) (Page, error) { return pages[url[len(url)-1]-'0'], nil }}
		for _, name := range []string{"out.jsonl", "out.csv"} {
			o := Options{Output: filepath.Join(t.TempDir(), name), Follow: true, Shape: Shape{Settings: "recipe 1"}}
			for range 2 {
				got := mustRun(t, w, o, "http://a.test/0", "http://a.test/1")
				text := expect.Read(t, o.Output)
				if got.Incomplete != failed || strings.Count(text, "text") != 2 || strings.Contains(text, "rows") {
					t.Errorf("%s: got %+v with\n%s", name, got, text)
				}
			}
		}
	}
}

func TestAnUnchangedEmptyListHidesNoBrokenSelector(t *testing.T) {
	rows := []map[string]any{{"name": "a", "url": "b"}}
	pages := [2]Page{{Rows: rows[:0]}, {Rows: rows}}
	w := &web{page: func(url string, _ int) (Page, error) { return pages[url[len(url)-1]-'0'], nil }}
	old := outputIn(t)
	mustRun(t, w, Options{Output: old, Shape: listShape}, "http://a.test/0", "http://a.test/1")

	pages[1] = Page{Rows: []map[string]any{{"name": "a", "url": nil}}, UnmatchedFields: []string{"url"}}
	for _, name := range []string{"out.jsonl", "out.csv"} {
		o := Options{Output: filepath.Join(t.TempDir(), name), Shape: listShape, ChangedSince: old}
		for range 2 {
			got := mustRun(t, w, o, "http://a.test/0", "http://a.test/1")
			if got.Incomplete != 1 || got.Unmatched != `the field "url"` {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	}
}
