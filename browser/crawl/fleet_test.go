package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// oddSite has a page for each way that a fetch can end.
type oddSite struct{ loader }

func (oddSite) Robots(_ context.Context, url string) (int, []byte, error) {
	if strings.HasSuffix(url, "/sitemap.xml") {
		return 200, []byte("<urlset><url><loc>http://a.test/listed</loc></url></urlset>"), nil
	}
	return 200, []byte("User-agent: *\nDisallow: /private"), nil
}

func loadOddPage(ctx context.Context, url string, g Gate) (Page, error) {
	page := ok(url)
	switch path := url[strings.LastIndex(url, "/")+1:]; path {
	case "":
		for name := range strings.FieldsSeq("rows none json large missing broken private to-private to-other logout") {
			page.Links = append(page.Links, url+name)
		}
	case "rows":
		page.Rows = []map[string]any{{"n": json.Number("12345678901234567890"), "tags": []string{"<b>"}, "no": nil}}
		page.Captured = json.RawMessage(`[{"z":1,"a":"<"}]`)
	case "none":
		page.Rows = []map[string]any{}
	case "json":
		page.Content = json.RawMessage(`{"z": 1, "a": "<"}`)
	case "large":
		page.Content = strings.Repeat("é<", 500_000)
	case "missing":
		page.Status = 404
	case "broken":
		return Page{}, Permanent(errors.New("too many redirects"))
	case "to-private":
		return Page{}, fmt.Errorf("wrapped: %w", admit(ctx, g, "http://a.test/private/x"))
	case "to-other":
		// This host's robots.txt is fetched while the page holds the only slot.
		page.FinalURL = "http://b.test/"
		return page, admit(ctx, g, page.FinalURL)
	}
	return page, nil
}

func TestFleetWritesWhatOneMachineWrites(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	q := queueAt(server.URL())
	site := oddSite{loadOddPage}
	startWorker(t, q, workerOf(site, 1))
	moment := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)
	lines := func(path string) []string {
		return slices.Sorted(strings.Lines(moment.ReplaceAllString(expect.Read(t, path), "")))
	}
	// The second run has the first's URLs well within the broker's duplicate window.
	for _, name := range []string{"out.jsonl", "out.csv"} {
		local := Options{Output: filepath.Join(t.TempDir(), name), Follow: true, FindSitemaps: true}
		remote := Options{Output: filepath.Join(t.TempDir(), name), Follow: true, FindSitemaps: true}
		want := mustRun(t, site, local, "http://a.test/")
		got, err := runOnFleet(t.Context(), q, "{}", remote, "http://a.test/")
		expect.NoError(t, err)
		if got.Done != 11 || got.Succeeded != want.Succeeded || got.Refused != 2 {
			t.Errorf("the summary is %+v, and on one machine %+v", got, want)
		}
		if got, want := lines(remote.Output), lines(local.Output); !slices.Equal(got, want) {
			t.Errorf("%s has\n%.400q\nand on one machine\n%.400q", name, got, want)
		}
	}
	js := jetStreamOf(t, server)
	results, err := js.ObjectStore(t.Context(), "chromiumfish-results")
	expect.NoError(t, err)
	status, err := results.Status(t.Context())
	expect.NoError(t, err)
	jobs, err := js.Stream(t.Context(), "CHROMIUMFISH_JOBS")
	expect.NoError(t, err)
	if left := jobs.CachedInfo().State.Msgs; left > 0 || status.Size() > 10_000 {
		t.Errorf("the broker still has %d jobs, and %d bytes of results", left, status.Size())
	}
}

// A field that is added to Page must reach the coordinator, and stay empty if it was.
func TestEveryFieldOfAPageTravels(t *testing.T) {
	var full Page
	for field, value := range reflect.ValueOf(&full).Elem().Fields() {
		samples := []string{`"text"`, `7`, `true`, `["text"]`, `[{}]`, `{"a":1}`}
		fits := func(sample string) bool { return json.Unmarshal([]byte(sample), value.Addr().Interface()) == nil }
		if !field.IsExported() || !slices.ContainsFunc(samples, fits) {
			t.Fatalf("the field %s can't be filled", field.Name)
		}
	}
	for _, page := range []Page{{}, full} {
		encoded, err := marshal(pageReport(page))
		expect.NoError(t, err)
		var got report
		expect.NoError(t, unmarshal(encoded, &got))
		if !reflect.DeepEqual(got.page(), page) {
			t.Errorf("%+v arrives as %+v", page, got.page())
		}
	}
}

func TestConcurrencyFollowsTheFleet(t *testing.T) {
	t.Parallel()
	q := queueAt(natstest.Start(t).URL())
	const workers, slots = 3, 15
	var open atomic.Int32
	allOpen := make(chan struct{})
	waitForAll := loader(func(ctx context.Context, url string, _ Gate) (Page, error) {
		if open.Add(1) == workers*slots {
			close(allOpen)
		}
		select {
		case <-allOpen:
			return ok(url), nil
		case <-ctx.Done():
			open.Add(-1)
			return Page{}, ctx.Err()
		}
	})
	result := startRun(t, q, Options{}, numberedURLs("a.test", 100)...)
	for range workers {
		startWorker(t, q, workerOf(waitForAll, slots))
	}
	expectAllRead(t, result())
}

func TestRunsOnOneBrokerDoNotMix(t *testing.T) {
	t.Parallel()
	q := queueAt(natstest.Start(t).URL())
	startWorker(t, q, Worker{Concurrency: 3, Open: func(task json.RawMessage) (Fetcher, func(), error) {
		return titled(string(task)), func() {}, nil
	}})
	urls := numberedURLs("a.test", 40)
	outputs := []string{outputIn(t), outputIn(t), outputIn(t)}
	var runs sync.WaitGroup
	for i, shard := range []Shard{{}, {1, 2}, {2, 2}} {
		runs.Go(func() {
			o := Options{Output: outputs[i], Shard: shard}
			if _, err := runOnFleet(t.Context(), q, fmt.Sprint(i), o, urls...); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	expectRecorded(t, outputs[0], urls...)
	second := recorded(t, outputs[2])
	expectRecorded(t, outputs[1], slices.DeleteFunc(urls, func(u string) bool { return slices.Contains(second, u) })...)
	for i, output := range outputs {
		for url, rec := range recordsByURL(t, output) {
			if *rec.Title != fmt.Sprint(i) {
				t.Errorf("run %d has %s from run %s", i, url, *rec.Title)
			}
		}
	}
}

func TestWorkersOwnGuardsHold(t *testing.T) {
	t.Parallel()
	q := Queue{URL: natstest.Start(t).URL(), beat: 3 * testBeat}
	var announced sync.WaitGroup
	for _, host := range []string{"a.test", "b.test"} {
		w := workerOf(loader(func(ctx context.Context, url string, g Gate) (Page, error) {
			if !strings.Contains(url, host) {
				t.Errorf("the worker for %s has loaded %s", host, url)
			}
			if strings.HasSuffix(url, "/away") {
				return Page{}, admit(ctx, g, "http://c.test/in?key=hunter2")
			}
			return ok(url), nil
		}), 2)
		w.Hosts, _ = guard.ParseHosts([]string{host})
		w.Mask = strings.NewReplacer("hunter2", "***").Replace
		// A worker that has done a page is known to every later run.
		startWorker(t, q, w)
		announced.Go(func() {
			for read := 0; read == 0 && t.Context().Err() == nil; {
				summary, _ := runOnFleet(t.Context(), q, "{}", Options{Output: outputIn(t)}, "http://"+host+"/")
				read = summary.Succeeded
			}
		})
	}
	announced.Wait()
	allowed := slices.Concat(numberedURLs("a.test", 5), numberedURLs("b.test", 5))
	expectAllRead(t, startRun(t, q, Options{}, allowed...)())
	for _, o := range []Options{{}, {IgnoreRobots: true}} {
		records := startRun(t, q, o, "http://c.test/", "http://a.test/away")()
		rec := records["http://c.test/"]
		if rec.Code != codeHost || !strings.HasPrefix(rec.Error, "c.test is not an allowed host of the worker") {
			t.Errorf("a page that all refuse has %+v", rec)
		}
		if rec := records["http://a.test/away"]; rec.Code != codeHost || strings.Contains(rec.Error, "hunter2") {
			t.Errorf("a redirect that all refuse has %+v", rec)
		}
	}
}

func TestTaskThatAWorkerForbidsFailsItsPages(t *testing.T) {
	t.Parallel()
	q := queueAt(natstest.Start(t).URL())
	startWorker(t, q, Worker{Name: "w1", Open: func(task json.RawMessage) (Fetcher, func(), error) {
		if task != nil {
			return nil, nil, errors.New("the mode forbids it")
		}
		return titled("T"), func() {}, nil
	}})
	rec := startRun(t, q, Options{}, "http://a.test/")()["http://a.test/"]
	if rec.Code != codeFetch || !strings.Contains(rec.Error, "w1 says: the mode forbids it") {
		t.Errorf("the page has %+v", rec)
	}
}

func TestFatalErrorStopsTheWorkerOrTheRun(t *testing.T) {
	t.Parallel()
	q := queueAt(natstest.Start(t).URL())
	failing := func(code string) Worker {
		return workerOf(loader(func(context.Context, string, Gate) (Page, error) {
			return Page{}, Fatal(fault.Errorf(code, "it says %s", code))
		}), 2)
	}
	result := startRun(t, q, Options{}, numberedURLs("a.test", 4)...)
	expect.Error(t, failing(fault.LaunchFailed).Run(t.Context(), q), "it says launch_failed")
	startWorker(t, q, workerOf(titled("T"), 1))
	expectAllRead(t, result())

	q = queueAt(natstest.Start(t).URL())
	startWorker(t, q, failing(fault.InvalidSelector))
	summary, err := runOnFleet(t.Context(), q, "{}", Options{Output: outputIn(t)}, "http://a.test/")
	expect.Error(t, err, "it says invalid_selector")
	if summary.Done != 0 {
		t.Errorf("the summary is %+v", summary)
	}
}

func TestRunWithNoWorkerSaysSo(t *testing.T) {
	t.Parallel()
	q := queueAt(natstest.Start(t).URL())
	q.Wait = 3 * testBeat
	o := Options{Output: outputIn(t)}
	_, err := runOnFleet(t.Context(), q, "{}", o, "http://a.test/")
	expect.Error(t, err, "no worker is connected. Start one with: chromiumfish-mcp worker --queue "+q.URL)
	expectRecorded(t, o.Output)
}

func TestRunWhoseWorkersTakeNothingSaysSo(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t, `authorization {users: [{user: a, password: a},
		{user: b, password: b, permissions: {publish: {deny: "$JS.API.CONSUMER.MSG.NEXT.>"}}}]}`)
	startWorker(t, queueAt("nats://b:b@"+server.Address), workerOf(titled("T"), 1))
	q := queueAt("nats://a:a@" + server.Address)
	q.Wait = 3 * testBeat
	// Under load, the first runs may end before the worker has joined.
	browsertest.Eventually(t, "word of the worker", func() bool {
		_, err := runOnFleet(t.Context(), q, "{}", Options{Output: outputIn(t)}, "http://a.test/")
		return strings.Contains(fmt.Sprint(err), "workers are connected but take no job")
	})
}
