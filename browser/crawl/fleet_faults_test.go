package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// heldPages loads each page only once release is closed, and tells of each start.
func heldPages(title string, started chan<- string, release <-chan struct{}) loader {
	return func(ctx context.Context, url string, g Gate) (Page, error) {
		started <- url
		select {
		case <-release:
			return titled(title)(ctx, url, g)
		case <-ctx.Done():
			return Page{}, ctx.Err()
		}
	}
}

func TestSlowPageIsLoadedOnce(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	q := Queue{URL: server.URL(), beat: 2 * testBeat}
	started, release := make(chan string, 10), make(chan struct{})
	startWorker(t, q, workerOf(heldPages("T", started, release), 2))
	result := startRun(t, q, Options{}, "http://a.test/")
	receive(t, started)
	js := jetStreamOf(t, server)
	before, err := js.Consumer(t.Context(), "CHROMIUMFISH_JOBS", "main")
	expect.NoError(t, err)
	expect.NoError(t, wait.Pause(t.Context(), before.CachedInfo().Config.AckWait*5/4))
	after, err := js.Consumer(t.Context(), "CHROMIUMFISH_JOBS", "main")
	expect.NoError(t, err)
	close(release)
	expectAllRead(t, result())
	if info := after.CachedInfo(); len(started) > 0 || info.NumAckPending != 1 || info.NumRedelivered > 0 {
		t.Errorf("the page was started %d more times, and the consumer is %+v", len(started), info)
	}
}

func TestFleetOutlastsItsBroker(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	q := queueAt(server.URL())
	server.Kill()
	started, release := make(chan string, 1000), make(chan struct{})
	large := loader(func(ctx context.Context, url string, g Gate) (Page, error) {
		page, err := heldPages("T", started, release)(ctx, url, g)
		page.Content = strings.Repeat("x", 300_000)
		return page, err
	})
	// The worker is there before the broker.
	startWorker(t, q, workerOf(large, 2))
	expect.NoError(t, wait.Pause(t.Context(), testBeat))
	server.Restart()
	result := startRun(t, q, Options{}, numberedURLs("a.test", 12)...)
	for _, losesStore := range []bool{false, true} {
		for range 3 {
			receive(t, started)
			release <- struct{}{}
		}
		server.Kill()
		if losesStore {
			server.LoseStore()
		} else {
			expect.NoError(t, wait.Pause(t.Context(), 12*testBeat))
		}
		server.Restart()
	}
	close(release)
	expectAllRead(t, result())
}

func TestPagesOfALostWorkerGoToAnother(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"leaves", "is cut off"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			server := natstest.Start(t)
			link := natstest.NewLink(t, server)
			q := queueAt(server.URL())
			started, release := make(chan string, 100), make(chan struct{})
			stop := startWorker(t, queueAt(link.URL), workerOf(heldPages("lost", started, release), 2))
			result := startRun(t, q, Options{}, numberedURLs("a.test", 8)...)
			receive(t, started)
			receive(t, started)
			if how == "leaves" {
				stop()
			} else {
				link.Cut()
				close(release)
			}
			startWorker(t, q, workerOf(titled("other"), 2))
			for url, rec := range result() {
				if rec.Code != "" || *rec.Title != "other" {
					t.Errorf("%s has %+v", url, rec)
				}
			}
		})
	}
}

// No lease runs out here, so each page must have been handed back, whatever its worker was doing when it left.
func TestWorkersThatLeaveHoldNoPageUp(t *testing.T) {
	t.Parallel()
	q := Queue{URL: natstest.Start(t).URL(), beat: time.Minute}
	result := startRun(t, q, Options{}, numberedURLs("a.test", 4)...)
	started := make(chan string, 100)
	stop := startWorker(t, q, workerOf(heldPages("left", started, nil), 4))
	for range 4 {
		receive(t, started)
	}
	startWorker(t, q, workerOf(titled("T"), 4))
	stop()
	expectAllRead(t, result())
}

func TestCoordinatorsPartitionBlamesNoPage(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	link := natstest.NewLink(t, server)
	started, release := make(chan string, 100), make(chan struct{})
	startWorker(t, queueAt(server.URL()), workerOf(heldPages("T", started, release), 2))
	result := startRun(t, queueAt(link.URL), Options{}, numberedURLs("a.test", 2)...)
	receive(t, started)
	receive(t, started)
	link.Cut()
	expect.NoError(t, wait.Pause(t.Context(), 25*testBeat))
	link.Heal()
	// Pages under suspicion would run one at a time.
	receive(t, started)
	receive(t, started)
	close(release)
	expectAllRead(t, result())
}

func TestResumedRunTakesNothingFromAKilledOne(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	link := natstest.NewLink(t, server)
	q := queueAt(server.URL())
	started, release := make(chan string, 100), make(chan struct{})
	var isResumed atomic.Bool
	startWorker(t, q, workerOf(loader(func(ctx context.Context, url string, g Gate) (Page, error) {
		return heldPages(fmt.Sprint(isResumed.Load()), started, release)(ctx, url, g)
	}), 2))
	urls := numberedURLs("a.test", 10)
	o := Options{Output: outputIn(t)}
	ctx, kill := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := runOnFleet(ctx, queueAt(link.URL), "{}", o, urls...)
		ended <- err
	}()
	receive(t, started)
	receive(t, started)
	link.Cut()
	kill()
	expect.Error(t, receive(t, ended), "canceled")
	isResumed.Store(true)
	result := startRun(t, q, o, urls...)
	close(release)
	for url, rec := range result() {
		if rec.Code != "" || *rec.Title != "true" {
			t.Errorf("%s has %+v", url, rec)
		}
	}
}

func TestPageThatKillsWorkersFailsAlone(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	q := queueAt(server.URL())
	const poison = "http://a.test/0"
	deaths := make(chan struct{}, 10)
	var beside sync.WaitGroup
	beside.Add(3)
	var first atomic.Int32
	startMortal := func() {
		link := natstest.NewLink(t, server)
		startWorker(t, queueAt(link.URL), workerOf(loader(func(ctx context.Context, url string, _ Gate) (Page, error) {
			isAmongFirst := first.Add(1) <= 3
			if isAmongFirst {
				beside.Done()
				beside.Wait()
			}
			if url == poison {
				link.Cut()
				deaths <- struct{}{}
			}
			if url == poison || isAmongFirst {
				<-ctx.Done()
			}
			return ok(url), wait.Pause(ctx, testBeat/2)
		}), 3))
	}
	result := startRun(t, q, Options{}, numberedURLs("a.test", 3)...)
	for range 3 {
		startMortal()
		receive(t, deaths)
	}
	startMortal()
	records := result()
	if rec := records[poison]; rec.Code != codeFetch || rec.Retry || !strings.Contains(rec.Error, "3 workers died") {
		t.Errorf("the page has %+v", rec)
	}
	delete(records, poison)
	expectAllRead(t, records)
}

func TestPageThatCrashesTheBrowserFailsAlone(t *testing.T) {
	t.Parallel()
	q := queueAt(natstest.Start(t).URL())
	const poison = "http://a.test/0"
	var starts, poisoned atomic.Int32
	allOpen := make(chan struct{})
	startWorker(t, q, workerOf(loader(func(ctx context.Context, url string, _ Gate) (Page, error) {
		start := starts.Add(1)
		if start == 3 {
			close(allOpen)
		}
		<-allOpen
		if url == poison {
			poisoned.Add(1)
			defer poisoned.Add(-1)
		}
		err := wait.Pause(ctx, testBeat/4)
		if start <= 3 || poisoned.Load() > 0 {
			err = fault.ErrBrowserGone
		}
		return ok(url), err
	}), 3))
	records := startRun(t, q, Options{}, numberedURLs("a.test", 3)...)()
	if rec := records[poison]; rec.Code != codeFetch || !strings.Contains(rec.Error, "3 workers died") {
		t.Errorf("the page has %+v", rec)
	}
	delete(records, poison)
	expectAllRead(t, records)
}

// The worker's link holds back the turns that it was given, and then delivers them all at once.
func TestHeldUpTurnsDoNotBurst(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	link := natstest.NewLink(t, server)
	const pages, interval = 4, 500 * time.Millisecond
	var opened atomic.Int32
	allOpen := make(chan struct{})
	requests := make(chan time.Time, pages)
	startWorker(t, Queue{URL: link.URL}, workerOf(loader(func(ctx context.Context, url string, g Gate) (Page, error) {
		if opened.Add(1) == pages {
			close(allOpen)
		}
		<-allOpen
		err := g.Wait(ctx, "http://shared.test/next")
		requests <- time.Now()
		return ok(url), err
	}), pages))
	var urls []string
	for i := range pages {
		urls = append(urls, fmt.Sprintf("http://h%d.test/", i))
	}
	result := startRun(t, Queue{URL: server.URL()}, Options{Rate: 1 / interval.Seconds()}, urls...)
	times := []time.Time{receive(t, requests)}
	link.Cut()
	expect.NoError(t, wait.Pause(t.Context(), pages*interval))
	link.Heal()
	for len(times) < pages {
		times = append(times, receive(t, requests))
	}
	expectAllRead(t, result())
	slices.SortFunc(times, time.Time.Compare)
	for i := 1; i < pages; i++ {
		if gap := times[i].Sub(times[i-1]); gap < interval/10 {
			t.Errorf("request %d came %s after the one before", i, gap)
		}
	}
}
