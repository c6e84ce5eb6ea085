package crawl

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func filter(t *testing.T, include, exclude string) Filter {
	t.Helper()
	f, err := ParseFilter(strings.Fields(include), strings.Fields(exclude))
	expect.NoError(t, err)
	return f
}

func TestGlobsMatchTheWholeAddress(t *testing.T) {
	const address = "http://a.test/caf%C3%A9/x/1.html?q=a,b"
	for glob, want := range map[string]bool{
		"*": true, "*/x/*": true, "/café/*": true, "a.test/*": true, "HTTP://A.test:80/café/*": true,
		"*?q=a,b": true, "http://*.test/*": true,
		"/x/*": false, "*.html": false, "*/1?html*": false, "café": false, "*/X/*": false, "*/x/*/1*": false,
	} {
		if got := filter(t, glob, "").includes(address); got != want {
			t.Errorf("%s: got %v", glob, got)
		}
	}
	_, err := ParseFilter(nil, []string{""})
	expect.Error(t, err, "--exclude: the glob is empty")
}

func TestStartPageLeadsToIncludedPagesAndAWiderFilterCarriesOn(t *testing.T) {
	w := site{pages: map[string]Page{
		"/": page("home", "/docs/a", "/docs/old", "/blog"), "/docs/a": page("a"), "/blog": page("blog"),
	}}.web()
	o := Options{Output: outputIn(t), Follow: true, Filter: filter(t, "*/docs/*", "*/old")}
	for range 2 {
		if r := reported(t, w, o, "/", "/old"); r.Filtered != 3 || r.LinksOnly != 1 || r.Succeeded != 2 {
			t.Errorf("got %+v", r)
		}
		expectGist(t, o.Output, map[string]string{"/": "", "/docs/a": "a"})
	}
	if len(w.visits) != 3 {
		t.Errorf("fetched %v", w.visits)
	}
	o.Filter = filter(t, "", "*/old")
	reported(t, w, o, "/")
	expectGist(t, o.Output, map[string]string{"/": "home", "/docs/a": "a", "/blog": "blog"})
}

func TestRedirectToAnExcludedPageGivesNoData(t *testing.T) {
	w := site{pages: map[string]Page{"/": {FinalURL: home + "/old", Status: 200, Content: "old"}}}.web()
	o := Options{Output: outputIn(t), Filter: filter(t, "", "/old")}
	reported(t, w, o, "/")
	expectGist(t, o.Output, map[string]string{"/": ""})
}

// redirecting is a web whose every page redirects to one address.
type redirecting struct {
	*web
	to string
}

func (r redirecting) FetchGated(ctx context.Context, _ string, gate Gate) (Page, error) {
	if err := gate.Allow(ctx, r.to); err != nil {
		return Page{}, err
	}
	return r.Fetch(ctx, r.to)
}

func TestExcludedPageIsNotLoadedAndHidesNoExpiredLogin(t *testing.T) {
	w := &web{}
	o := Options{Output: outputIn(t), Filter: filter(t, "", "/old /login*")}
	for _, shape := range []Shape{listShape, {}} {
		o.Output, o.Shape = outputIn(t), shape
		if r := reported(t, redirecting{w, home + "/old"}, o, "/"); r.Skipped != 1 || w.visits[home+"/old"] != nil {
			t.Errorf("got %+v after %v", r, w.visits)
		}
	}
	_, err := Run(t.Context(), redirecting{w, home + "/login"}, at("/a", "/b"), o)
	expect.Error(t, err, "sign-in page")
}

func TestSpellingsOfOnePageGetOneRecord(t *testing.T) {
	links := at("/b?utm_source=x&id=1&gclid=2", "/b?id=1#top", "/b?id=2", "/b?ref=main", "/a?fbclid=1", "/#/inbox")
	w := &web{page: func(url string, _ int) (Page, error) { return ok(url, links...), nil }}
	starts := []string{"/a?utm_medium=mail", "/a", "/a#part", "/#tab=2"}
	o := Options{Output: outputIn(t), Follow: true}
	for range 2 {
		if r := reported(t, w, o, starts...); r.Merged != 2 {
			t.Errorf("got %+v", r)
		}
		expectRecorded(t, o.Output, at(starts[0], "/#tab=2", "/b?id=1", "/b?id=2", "/b?ref=main", "/#/inbox")...)
	}
	// The record is found under any spelling.
	if r := reported(t, w, o, "/a"); r.Resumed != r.Total {
		t.Errorf("got %+v", r)
	}
	o = Options{Output: outputIn(t), KeepDuplicates: true}
	reported(t, w, o, starts...)
	expectRecorded(t, o.Output, at(starts...)...)

	total := 0
	for index := range 4 {
		total += reported(t, w, Options{Output: outputIn(t), Shard: Shard{index + 1, 4}}, starts...).Total
	}
	if total != 2 {
		t.Errorf("the shards have %d records", total)
	}
}

func TestReleasedOutputKeepsARecordForEachSpelling(t *testing.T) {
	o := Options{Output: outputIn(t)}
	expect.Write(t, o.Output, `{"url":"http://a.test/#inbox","finalUrl":"http://a.test/#inbox","status":200,"title":""}
{"url":"http://a.test/#sent","error":"down","code":"fetch_failed","retry":true}
`)
	starts := []string{"/#inbox", "/#sent", "/#drafts"}
	for range 2 {
		if r := reported(t, &web{}, o, starts...); r.Succeeded != 3 {
			t.Errorf("got %+v", r)
		}
		expectRecorded(t, o.Output, at(starts...)...)
	}
}

func TestCanonicalLinkDropsOnlyWhatIsRepeated(t *testing.T) {
	naming := func(path, text string) Page { return Page{Status: 200, Content: text, Canonical: home + path} }
	w := site{pages: map[string]Page{
		"/item?v=1": naming("/item", "item"), "/item": naming("/item#x", "item"), "/print": naming("/item", "item"),
		"/list": page("one"), "/list?page=2": naming("/list", "two"), "/twin": page("one"),
		"/x": naming("/y", "loop"), "/y": naming("/x", "loop"),
		"/m": naming("/none", "lost"), "/n": naming("/none", "lost"),
	}}.web()
	o := Options{Output: outputIn(t)}
	starts := []string{"/item?v=1", "/list?page=2", "/item", "/list", "/twin", "/x", "/y", "/m"}
	reported(t, w, o, starts...)
	if r := reported(t, w, o, append(starts, "/print", "/n")...); r.Duplicates != 3 || r.Succeeded != 10 {
		t.Errorf("got %+v", r)
	}
	expectGist(t, o.Output, map[string]string{
		"/item": "item", "/item?v=1": "/item", "/print": "/item", "/list": "one", "/list?page=2": "two",
		"/twin": "one", "/x": "loop", "/y": "loop", "/m": "lost", "/n": "/m",
	})
}

func TestTrapsEndAndAreReported(t *testing.T) {
	number := func(url string) int {
		n, _ := strconv.Atoi(url[strings.LastIndexAny(url, "=/")+1:])
		return n
	}
	for name, c := range map[string]struct {
		start string
		links func(url string) []string
		pages int
		limit string
	}{
		"calendar": {"/c?month=0", func(url string) []string {
			return at(fmt.Sprint("/c?month=", number(url)+1), fmt.Sprint("/c?month=", number(url)-1))
		}, 5, "2 steps through a calendar"},
		"dates": {"/e/2030/1", func(url string) []string { return at(fmt.Sprint("/e/2030/", number(url)+1)) },
			3, "2 steps through a calendar"},
		"chain": {"/p/0", func(url string) []string { return at(fmt.Sprint("/p/", number(url)+1)) },
			9, "8 steps through pages of one kind"},
		"facets": {"/s?q", func(url string) []string { return []string{url + "&a", url + "&b", url + "&c"} },
			41, "40 combinations of parameters"},
		"nesting": {"/", func(url string) []string { return []string{url + "a/b/"} }, 4, "3 times one part in a path"},
		"wide list": {"/p/0", func(string) (links []string) {
			for n := range 300 {
				links = append(links, at(fmt.Sprint("/p/", n))...)
			}
			return links
		}, 300, ""},
	} {
		w := &web{page: func(url string, _ int) (Page, error) { return ok(url, c.links(url)...), nil }}
		o := Options{Output: outputIn(t), Follow: true, TrapLimit: 8}
		for range 2 {
			r := reported(t, w, o, c.start)
			limit := ""
			if r.Trapped > 0 {
				limit = r.Traps[0].Limit
			}
			if r.Done != c.pages || limit != c.limit {
				t.Errorf("%s: got %d pages and %+v", name, r.Done, r.Traps)
			}
		}
		o.TrapLimit = 12
		if r := reported(t, w, o, c.start); strings.Contains(c.limit, "steps") && r.Done <= c.pages {
			t.Errorf("%s: a higher limit gave %d pages", name, r.Done)
		}
	}
}

func TestDryRunListsWhatIsLeftAndWritesNothing(t *testing.T) {
	s := site{files: map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private", "/sitemap.xml": urlset("/a", "/b", "/private", "/x"),
	}}
	o := Options{Output: outputIn(t), FindSitemaps: true, Filter: filter(t, "", "/x")}
	expectPlan := func(want ...string) {
		t.Helper()
		w := s.web()
		plan, err := DryRun(t.Context(), w, at("/"), o)
		if err != nil || !slices.Equal(plan.URLs, at(want...)) || len(plan.Refused) != 1 || len(w.visits) != 2 {
			t.Errorf("got %+v, %v after %v", plan, err, w.visits)
		}
	}
	expectPlan("/", "/a", "/b")
	if _, err := os.Stat(o.Output); err == nil {
		t.Error("the output was created")
	}
	const torn = `{"url":"http://a.test/a","finalUrl":"","status":200,"title":""}` + "\n" + `{"url":"ht`
	expect.Write(t, o.Output, torn)
	expectPlan("/", "/b")
	if expect.Read(t, o.Output) != torn {
		t.Error("the output was changed")
	}
}
