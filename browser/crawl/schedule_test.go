package crawl

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// expectVisits checks the whole seconds, on synctest's clock, at which each URL was requested.
func expectVisits(t *testing.T, w *web, want map[string][]int) {
	t.Helper()
	for url, seconds := range want {
		var got []int
		for _, at := range w.visits[url] {
			got = append(got, int(at.Sub(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC))/time.Second))
		}
		if !slices.Equal(got, seconds) {
			t.Errorf("%s was requested at %v, want %v", url, got, seconds)
		}
	}
}

func TestEachHostKeepsItsOwnPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &web{robots: func(url string, _ int) (int, string, error) {
			if url == "http://slow.test/robots.txt" {
				return 200, "User-agent: *\nCrawl-delay: 10", nil
			}
			return 200, "User-agent: *\nCrawl-delay: 0.5", nil
		}}
		mustRun(
			t,
			w,
			Options{Output: outputIn(t), Rate: 0.5},
			"http://slow.test/1",
			"http://slow.test/2",
			"http://slow.test/3",
			"http://b.test/1",
			"https://b.test/2",
			"http://b.test/3",
		)
		expectVisits(t, w, map[string][]int{
			"http://slow.test/robots.txt": {
				0,
			},
			"http://slow.test/1":        {0},
			"http://slow.test/2":        {10},
			"http://slow.test/3":        {20},
			"http://b.test/1":           {0},
			"https://b.test/robots.txt": {2},
			"https://b.test/2":          {2},
			"http://b.test/3":           {4},
		})
	})
}

func TestConcurrencyIsUsedAndBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &web{page: func(url string, _ int) (Page, error) {
			time.Sleep(time.Second)
			return ok(url), nil
		}}
		urls, want := []string{}, map[string][]int{"http://a.test/robots.txt": nil}
		for n := range 7 {
			urls = append(urls, fmt.Sprint("http://a.test/", n))
			want[urls[n]] = []int{n / 3}
		}
		mustRun(t, w, Options{Output: outputIn(t), Concurrency: 3, IgnoreRobots: true}, urls...)
		expectVisits(t, w, want)
	})
}

func TestRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &web{page: func(url string, attempt int) (Page, error) {
			switch {
			case url == "http://a.test/down":
				return Page{Status: 500}, nil
			case attempt > 1:
			case url == "http://a.test/flaky":
				return Page{}, errors.New("reset")
			case url == "http://b.test/busy":
				return Page{Status: 429, RetryAfter: " 30 "}, nil
			case url == "http://c.test/busy":
				return Page{Status: 503, RetryAfter: time.Now().Add(time.Minute).UTC().Format(http.TimeFormat)}, nil
			case url == "http://d.test/busy":
				return Page{Status: 429, RetryAfter: "soon"}, nil
			}
			return ok(url), nil
		}}
		want := map[string][]int{
			"http://a.test/down":  {0, 1, 3},
			"http://a.test/flaky": {0, 1},
			"http://a.test/fine":  {0},
			"http://b.test/busy": {
				0,
				30,
			},
			"http://b.test/next": {30},
			"http://c.test/busy": {0, 60},
			"http://d.test/busy": {0, 1},
		}
		var urls []string
		for url := range want {
			urls = append(urls, url)
		}
		slices.Sort(urls)
		o := Options{Output: outputIn(t)}
		if summary := mustRun(t, w, o, urls...); summary.Failed != 1 {
			t.Errorf("got %+v", summary)
		}
		expectVisits(t, w, want)
		expectRecorded(t, o.Output, urls...)
	})
}

func TestALongPauseLeavesTheHostForTheNextRun(t *testing.T) {
	w := &web{page: func(url string, attempt int) (Page, error) {
		if url == "http://a.test/1" && attempt == 1 {
			return Page{Status: 429, RetryAfter: "3600"}, nil
		}
		return ok(url), nil
	}}
	o := Options{Output: outputIn(t)}
	urls := []string{"http://a.test/1", "http://a.test/2", "http://b.test/"}
	if _, err := Run(
		t.Context(),
		w,
		urls,
		o,
	); err == nil ||
		!strings.Contains(err.Error(), "a.test asks for a pause of 1h") {
		t.Errorf("got %v", err)
	}
	expectRecorded(t, o.Output, "http://b.test/")
	mustRun(t, w, o, urls...)
	expectRecorded(t, o.Output, urls...)
}

func TestUnreadableRobotsClosesTheSite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &web{robots: func(url string, attempt int) (int, string, error) {
			switch {
			case url == "http://down.test/robots.txt":
				return 0, "", errors.New("refused")
			case url == "http://flaky.test/robots.txt" && attempt == 1:
				return 0, "", errors.New("reset")
			}
			return 403, "User-agent: *\nDisallow: /", nil
		}}
		if summary := mustRun(
			t,
			w,
			Options{Output: outputIn(t)},
			"http://down.test/1",
			"http://down.test/2",
			"http://flaky.test/",
		); summary.Failed != 2 {
			t.Errorf("got %+v", summary)
		}
		expectVisits(
			t,
			w,
			map[string][]int{
				"http://down.test/robots.txt": {0, 1, 3},
				"http://down.test/1":          nil,
				"http://flaky.test/":          {1},
			},
		)
	})
}

func TestSlowPageStillGivesTheShortestDepth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		links := map[string][]string{"": {"slow", "1"}, "1": {"2"}, "2": {"x"}, "slow": {"x"}, "x": {"y"}}
		var reached atomic.Bool
		w := &web{page: func(url string, _ int) (Page, error) {
			name := strings.TrimPrefix(url, "http://a.test/")
			page := ok(url)
			switch name {
			case "slow":
				time.Sleep(time.Minute)
			case "y":
				reached.Store(true)
			}
			for _, link := range links[name] {
				page.Links = append(page.Links, "http://a.test/"+link)
			}
			return page, nil
		}}
		mustRun(t, w, Options{Output: outputIn(t), Follow: true, MaxDepth: 3, Concurrency: 4}, "http://a.test/")
		if !reached.Load() {
			t.Error("a page three links away was left out")
		}
	})
}
