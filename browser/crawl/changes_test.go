package crawl

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// nextNight runs with the last output as ChangedSince.
func nextNight(t *testing.T, s site, o *Options, paths ...string) Report {
	t.Helper()
	o.ChangedSince, o.Output = o.Output, outputIn(t)
	return reported(t, s.web(), *o, paths...)
}

func shop() site {
	return site{pages: map[string]Page{
		"/": page("home", "/list", "/a"), "/list": page("list", "/b", "/c"),
		"/a": page("a"), "/b": page("b"), "/c": page("c"),
	}}
}

func TestHashCoversTheDataAlone(t *testing.T) {
	hash := func(r record) string {
		text, err := r.dataHash()
		expect.NoError(t, err)
		return text
	}
	raw := func(text string) json.RawMessage { return json.RawMessage(text) }
	seen := map[string]bool{}
	for _, pair := range [][2]record{
		{{Content: "<a>", Title: new("x")}, {Content: raw(`"\u003ca>"`)}},
		{
			{Content: "[up](http://a/1#x)", FinalURL: new("http://a/1")},
			{Content: "[up](http://a/2#x)", FinalURL: new("http://a/2")},
		},
		{{Rows: []map[string]any{{"a": 1, "b": "x"}}}, {Rows: raw(`[{"b":"x", "a":1}]`)}},
		{{Rows: raw(`[9007199254740992]`)}, {Rows: []int64{9007199254740992}}},
		{{Rows: raw(`[9007199254740993]`)}, {Rows: []int64{9007199254740993}}},
		{
			{Captured: raw(`[{"url":"/a?t=1","body":1},{"body":2}]`)},
			{Captured: raw(`[{"body":2},{"url":"/a?t=2","body":1}]`)},
		},
		{{Captured: raw(`[{"body":{"url":1}}]`)}, {Captured: raw(`[{"body":{"url":1}}]`)}},
		{{Captured: raw(`[{"body":{"url":2}}]`)}, {Captured: raw(`[{"body":{"url":2}}]`)}},
	} {
		if hash(pair[0]) != hash(pair[1]) || seen[hash(pair[0])] {
			t.Errorf("%+v and %+v must share a hash of their own", pair[0], pair[1])
		}
		seen[hash(pair[0])] = true
	}
}

func TestChangesCarryFromNightToNight(t *testing.T) {
	s := shop()
	o := Options{Output: outputIn(t), Follow: true}
	reported(t, s.web(), o, "/")
	// A release wrote no hash.
	expect.Write(t, o.Output, unstamped(t, o.Output))

	s.pages["/list"], s.pages["/d"] = page("list 2", "/b", "/d"), page("d")
	delete(s.pages, "/a")
	r := nextNight(t, s, &o, "/")
	want := map[string]string{
		"/": "same", "/list": "changed list 2", "/a": "gone http_error", "/b": "same", "/c": "gone", "/d": "new d",
	}
	expectGist(t, o.Output, want)
	whole := expect.Read(t, o.Output)
	for cut := 0; cut <= len(whole); cut += 29 {
		expect.Write(t, o.Output, whole[:len(whole)-cut])
		if again := reported(t, s.web(), o, "/"); !maps.Equal(again.Changes, r.Changes) || r.Changes["gone"] != 2 {
			t.Fatalf("cut by %d: got %v, then %v", cut, r.Changes, again.Changes)
		}
		expectGist(t, o.Output, want)
	}

	s.pages["/b"] = Page{Status: 501}
	nextNight(t, s, &o, "/")
	expectGist(t, o.Output, map[string]string{
		"/": "same", "/list": "same", "/a": "http_error", "/b": "http_error", "/d": "same",
	})
	s.pages["/a"], s.pages["/b"] = page("a"), page("b")
	nextNight(t, s, &o, "/")
	expectGist(t, o.Output, map[string]string{"/": "same", "/list": "same", "/a": "new a", "/b": "same", "/d": "same"})
}

func TestPageThatWasNotReachedIsNotGone(t *testing.T) {
	closedList := map[string]string{robotsPath: "User-agent: *\nDisallow: /list"}
	for name, c := range map[string]struct {
		change    func(*site, *Options)
		unchecked int
	}{
		"failed list":     {func(s *site, _ *Options) { s.pages["/list"] = Page{Status: 403} }, 0},
		"challenge":       {func(s *site, _ *Options) { s.pages["/list"] = Page{Status: 404, Challenge: "x"} }, 0},
		"short list":      {func(s *site, _ *Options) { s.pages["/list"] = Page{Status: 200, Stopped: "a limit"} }, 0},
		"maintenance":     {func(s *site, _ *Options) { s.pages["/"] = page("back soon") }, 0},
		"robots":          {func(s *site, _ *Options) { s.files = closedList }, 0},
		"max pages":       {func(_ *site, o *Options) { o.MaxPages = 2 }, 3},
		"max depth":       {func(_ *site, o *Options) { o.MaxDepth = 1 }, 2},
		"no follow":       {func(_ *site, o *Options) { o.Follow = false }, 4},
		"excluded list":   {func(_ *site, o *Options) { o.Filter = filter(t, "", "/list") }, 1},
		"excluded branch": {func(_ *site, o *Options) { o.Filter = filter(t, "", "/list /b /c") }, 3},
	} {
		s := shop()
		o := Options{Output: outputIn(t), Follow: true}
		reported(t, s.web(), o, "/")
		c.change(&s, &o)
		r := nextNight(t, s, &o, "/")
		first := expect.Read(t, o.Output)
		if strings.Contains(first, `"gone"`) || r.Unchecked != c.unchecked {
			t.Errorf("%s: %d unchecked, and\n%s", name, r.Unchecked, first)
		}
		if again := reported(t, s.web(), o, "/"); again.Resumed != r.Done || expect.Read(t, o.Output) != first {
			t.Errorf("%s: a rerun gave %+v", name, again)
		}
	}
}

func TestPagesPastALimitKeepTheirHashes(t *testing.T) {
	s := shop()
	o := Options{Output: outputIn(t), Follow: true}
	reported(t, s.web(), o, "/")
	o.MaxDepth = 1
	for range 2 {
		nextNight(t, s, &o, "/")
		expectGist(t, o.Output, map[string]string{"/": "same", "/list": "same", "/a": "same", "/b": "", "/c": ""})
	}
	// As an input, the output must not make them gone.
	input, err := ReadInput(strings.NewReader(expect.Read(t, o.Output)))
	if err != nil || len(input.URLs) != 5 {
		t.Errorf("got %v, %v", input, err)
	}

	o.MaxDepth = 0
	reported(t, s.web(), o, "/")
	expectGist(t, o.Output, map[string]string{"/": "same", "/list": "same", "/a": "same", "/b": "same", "/c": "same"})
}

func TestPagesBehindAFailureAreAskedFor(t *testing.T) {
	s := shop()
	o := Options{Output: outputIn(t), Follow: true}
	reported(t, s.web(), o, "/")
	s.pages["/list"] = Page{Status: 501}
	s.pages["/c"] = Page{Status: 410}
	nextNight(t, s, &o, "/")
	expectGist(t, o.Output, map[string]string{
		"/": "same", "/a": "same", "/list": "http_error", "/b": "same", "/c": "gone",
	})

	s.files = map[string]string{
		"/sitemap.xml": index("/1.xml", "/2.xml"), "/1.xml": urlset("/a"), "/2.xml": urlset("/b"),
	}
	o = Options{Output: outputIn(t), FindSitemaps: true}
	reported(t, s.web(), o, "/")
	delete(s.files, "/2.xml")
	nextNight(t, s, &o, "/")
	expectGist(t, o.Output, map[string]string{"/": "same", "/a": "same", "/b": "same"})
}

func TestInterruptedRunCallsNothingGone(t *testing.T) {
	o := Options{Output: outputIn(t), Follow: true}
	reported(t, shop().web(), o, "/")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.ChangedSince, o.Output = o.Output, outputIn(t)
	o.Progress = func(s Summary) {
		if s.Done == 1 {
			cancel()
		}
	}
	_, err := Run(ctx, shop().web(), at("/"), o)
	expect.Error(t, err, "canceled")
	expectGist(t, o.Output, map[string]string{"/": "same"})
}

func TestEachShardAnswersForItsOwnPages(t *testing.T) {
	old := Options{Output: filepath.Join(t.TempDir(), "old.csv")}
	reported(t, &web{}, old, "/0", "/1", "/4", "/5", "/7")
	for index, want := range []map[string]string{{"/4": "same", "/5": "gone"}, {"/0": "same", "/1": "gone"}} {
		o := Options{Output: outputIn(t), ChangedSince: old.Output, Shard: Shard{index + 1, 3}}
		reported(t, &web{}, o, "/0", "/4", "/7")
		expectGist(t, o.Output, want)
	}
}

func TestUnchangedRowsStillProveASelector(t *testing.T) {
	rows := []map[string]any{{"name": "a"}}
	s := site{pages: map[string]Page{"/1": {Status: 200, Rows: rows}}}
	o := Options{Output: outputIn(t), Shape: listShape}
	reported(t, s.web(), o, "/1")
	s.pages["/2"] = Page{Status: 200, Rows: rows, UnmatchedFields: []string{"url"}}
	o.ChangedSince, o.Output = o.Output, filepath.Join(t.TempDir(), "out.csv")
	for range 2 {
		if r := reported(t, s.web(), o, "/1", "/2"); r.Succeeded != 2 || r.Changes["same"] != 1 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestComparisonThatWouldMisleadIsRefused(t *testing.T) {
	first := Options{Output: outputIn(t)}
	reported(t, &web{}, first, "/")
	second := first
	nextNight(t, shop(), &second, "/")
	list := filepath.Join(t.TempDir(), "urls.txt")
	expect.Write(t, list, home)
	before := expect.Read(t, first.Output) + expect.Read(t, second.Output)
	empty := outputIn(t)
	expect.Write(t, empty, "")
	for want, o := range map[string]Options{
		"the same file":           {Output: first.Output, ChangedSince: first.Output},
		"without --changed-since": {Output: first.Output, ChangedSince: second.Output},
		"which this run lacks":    {Output: second.Output},
		"another --changed-since": {Output: second.Output, ChangedSince: empty},
		"can't be read":           {Output: second.Output, ChangedSince: empty + ".missing"},
		"line 1 is not a record":  {Output: second.Output, ChangedSince: list},
	} {
		_, err := Run(t.Context(), &web{}, at("/"), o)
		expect.Error(t, err, want)
	}
	if expect.Read(t, first.Output)+expect.Read(t, second.Output) != before {
		t.Error("an output was changed")
	}
}
