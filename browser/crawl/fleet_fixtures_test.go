package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
)

// testBeat makes a lease last a second.
const testBeat = 100 * time.Millisecond

func queueAt(url string) Queue { return Queue{URL: url, beat: testBeat} }

// loader is a GatedFetcher that asks the gate as a browser does, and finds no robots.txt.
type loader func(ctx context.Context, url string, g Gate) (Page, error)

func (loader) Fetch(context.Context, string) (Page, error) { panic("a worker must use the gate") }

func (loader) Robots(context.Context, string) (int, []byte, error) { return 404, nil, nil }

func (l loader) FetchGated(ctx context.Context, url string, g Gate) (Page, error) {
	if err := admit(ctx, g, url); err != nil {
		return Page{}, err
	}
	return l(ctx, url, g)
}

func admit(ctx context.Context, g Gate, url string) error {
	if err := g.Allow(ctx, url); err != nil {
		return err
	}
	return g.Wait(ctx, url)
}

// titled returns a Fetcher whose pages all have one title.
func titled(title string) loader {
	return func(_ context.Context, url string, _ Gate) (Page, error) {
		return Page{FinalURL: url, Status: 200, Title: title}, nil
	}
}

func workerOf(f Fetcher, concurrency int) Worker {
	open := func(json.RawMessage) (Fetcher, func(), error) { return f, func() {}, nil }
	return Worker{Name: "w", Concurrency: concurrency, Open: open}
}

// startWorker runs a worker until the test ends or stop is called.
func startWorker(t *testing.T, q Queue, w Worker) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := w.Run(ctx, q); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		cancel()
		running.Wait()
	})
	return cancel
}

func runOnFleet(ctx context.Context, q Queue, task string, o Options, urls ...string) (Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	fleet, err := DialFleet(ctx, q, json.RawMessage(task))
	if err != nil {
		return Summary{}, err
	}
	defer fleet.Close()
	return Run(ctx, fleet, urls, o)
}

// startRun runs a crawl beside the test. Its result waits for the end, and has each URL's only record.
func startRun(t *testing.T, q Queue, o Options, urls ...string) (result func() map[string]record) {
	if o.Output == "" {
		o.Output = outputIn(t)
	}
	var running sync.WaitGroup
	var err error
	running.Go(func() { _, err = runOnFleet(t.Context(), q, "{}", o, urls...) })
	t.Cleanup(running.Wait)
	return func() map[string]record {
		t.Helper()
		running.Wait()
		expect.NoError(t, err)
		expectRecorded(t, o.Output, urls...)
		return recordsByURL(t, o.Output)
	}
}

func recordsByURL(t *testing.T, path string) map[string]record {
	records := map[string]record{}
	for line := range strings.Lines(expect.Read(t, path)) {
		var rec record
		expect.NoError(t, json.Unmarshal([]byte(line), &rec))
		records[rec.URL] = rec
	}
	return records
}

func expectAllRead(t *testing.T, records map[string]record) {
	t.Helper()
	for url, rec := range records {
		if rec.Code != "" || *rec.FinalURL != url {
			t.Errorf("%s has the record %+v", url, rec)
		}
	}
}

func numberedURLs(host string, count int) (urls []string) {
	for i := range count {
		urls = append(urls, fmt.Sprintf("http://%s/%d", host, i))
	}
	return urls
}

func jetStreamOf(t *testing.T, server *natstest.Server) jetstream.JetStream {
	conn, err := nats.Connect(server.URL())
	expect.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	expect.NoError(t, err)
	return js
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}
