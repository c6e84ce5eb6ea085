package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/queue"
)

// Queue names the NATS server, with JetStream, that a [Fleet] and its workers share.
type Queue struct {
	// URL may hold a user and password, or a token. Commas separate the servers of a cluster.
	URL string
	// Credentials is the path of a .creds file. CA, Cert and Key are those of PEM files. Each may be empty.
	Credentials, CA, Cert, Key string
	// Wait is how long a Fleet goes without a worker or the broker before it stops the run; 0 means no limit.
	Wait time.Duration

	beat time.Duration
}

func (q Queue) config() queue.Config {
	return queue.Config{URL: q.URL, Credentials: q.Credentials, CA: q.CA, Cert: q.Cert, Key: q.Key, Beat: q.beat}
}

// Fleet is the Fetcher that has each page loaded by a [Worker]. A run with one has as many requests under way as
// the workers can take, or Options.Concurrency if that is lower and not 0.
type Fleet struct {
	dispatcher *queue.Dispatcher
	task       json.RawMessage
}

var (
	_ GatedFetcher = (*Fleet)(nil)
	_ FileFetcher  = (*Fleet)(nil)
)

// DialFleet connects to the broker. task is JSON that tells each Worker's Open what to keep of a page.
func DialFleet(ctx context.Context, q Queue, task json.RawMessage) (*Fleet, error) {
	dispatcher, err := queue.Dispatch(ctx, q.config(), q.Wait)
	if err != nil {
		return nil, err
	}
	return &Fleet{dispatcher: dispatcher, task: task}, nil
}

// Close leaves the broker. The workers stay for the next run.
func (f *Fleet) Close() { f.dispatcher.Close() }

// capacity returns how many requests a run may have under way.
func (c *coordinator) capacity() int {
	fleet, isFleet := c.fetcher.(*Fleet)
	if !isFleet {
		return max(c.options.Concurrency, 1)
	}
	// The surplus waits on the broker, so that a worker's next page is there when it asks.
	room := fleet.dispatcher.Slots()*3/2 + 1
	if c.options.Concurrency > 0 {
		return min(room, c.options.Concurrency)
	}
	return room
}

// tasksAtOnce is capacity for the work before the pages, which begins before a fleet's workers are known.
func (c *coordinator) tasksAtOnce() int {
	const onFleet = 16
	if _, isFleet := c.fetcher.(*Fleet); isFleet && c.options.Concurrency == 0 {
		return onFleet
	}
	return max(c.options.Concurrency, 1)
}

// resized receives when capacity may have grown.
func (c *coordinator) resized() <-chan struct{} {
	if fleet, isFleet := c.fetcher.(*Fleet); isFleet {
		return fleet.dispatcher.Resized()
	}
	return nil
}

// Fetch is FetchGated with nothing held back.
func (f *Fleet) Fetch(ctx context.Context, url string) (Page, error) {
	return f.FetchGated(ctx, url, nil)
}

// FetchGated has a worker load the page. The worker asks the gate just before each request, so that time on the
// queue can't make requests bunch up.
func (f *Fleet) FetchGated(ctx context.Context, url string, g Gate) (Page, error) {
	got, err := f.do(ctx, queue.Main, order{URL: url, Task: f.task}, g)
	return got.page(), err
}

// Robots has a worker load the file, since the coordinator's machine may have no way to the site.
func (f *Fleet) Robots(ctx context.Context, url string) (status int, body []byte, err error) {
	// Pages wait for a robots.txt while they hold their slots.
	got, err := f.do(ctx, queue.Side, order{Kind: orderRobots, URL: url}, nil)
	return got.Status, got.Body, err
}

// FetchFile has a worker load a sitemap.
func (f *Fleet) FetchFile(ctx context.Context, url string, g Gate) (status int, body []byte, err error) {
	got, err := f.do(ctx, queue.Main, order{Kind: orderFile, URL: url}, g)
	return got.Status, got.Body, err
}

func (f *Fleet) do(ctx context.Context, lane queue.Lane, o order, g Gate) (report, error) {
	if g != nil {
		// This saves the worker a round trip.
		if err := g.Allow(ctx, o.URL); err != nil {
			return report{}, err
		}
	}
	body, err := marshal(o)
	if err != nil {
		return report{}, Fatal(err)
	}
	keeper := &gatekeeper{gate: g}
	encoded, err := f.dispatcher.Do(ctx, queue.Job{Lane: lane, Body: body, Answer: keeper.answer})
	switch {
	case errors.Is(err, queue.ErrStopped):
		return report{}, Fatal(err)
	case errors.Is(err, queue.ErrKillsWorkers), errors.Is(err, queue.ErrTooLarge):
		return report{}, Permanent(err)
	case err != nil:
		return report{}, err
	}
	var got report
	if err := unmarshal(encoded, &got); err != nil || got.isEmpty() {
		return report{}, fmt.Errorf("a worker's result can't be read; %s", sameVersion)
	}
	return got, got.Failure.restore(keeper)
}

// gatekeeper answers a worker's questions from a job's Gate, which may be nil. It keeps the Gate's errors and sends
// only their number and text, so that the coordinator gets back the very error that it gave.
type gatekeeper struct {
	gate Gate

	mu     sync.Mutex
	errors []error
}

// maxGateErrors bounds the errors that are kept for one job. Later ones travel as text alone.
const maxGateErrors = 10_000

func (k *gatekeeper) answer(ctx context.Context, encoded []byte) []byte {
	var asked gateQuestion
	if err := unmarshal(encoded, &asked); err != nil {
		return nil
	}
	var reply gateReply
	var err error
	reply.Delay, err = k.decide(ctx, asked)
	if err != nil {
		reply.Error = &gateError{Message: err.Error(), Number: k.keep(err)}
	}
	encoded, _ = marshal(reply)
	return encoded
}

func (k *gatekeeper) decide(ctx context.Context, asked gateQuestion) (time.Duration, error) {
	own, isOwn := k.gate.(gate)
	switch {
	case k.gate == nil || asked.URL == "":
		return 0, nil
	case !asked.Turn:
		return 0, k.gate.Allow(ctx, asked.URL)
	case !isOwn:
		return 0, k.gate.Wait(ctx, asked.URL)
	}
	// The worker does the waiting. It gets a length of time, so the machines' clocks need not agree.
	at, err := own.turn(ctx, asked.URL)
	return max(time.Until(at), 0), err
}

// keep returns an error's number, from 1, or 0 if there is no room for it.
func (k *gatekeeper) keep(err error) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.errors) == maxGateErrors {
		return 0
	}
	k.errors = append(k.errors, err)
	return len(k.errors)
}

// kept returns the error of that number, or nil.
func (k *gatekeeper) kept(number int) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if number < 1 || number > len(k.errors) {
		return nil
	}
	return k.errors[number-1]
}
