package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/queue"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// Worker loads pages for every [Fleet] on its broker.
type Worker struct {
	// Name tells it from the others in logs and records.
	Name        string
	Concurrency int // pages at once; 0 means 1
	// Hosts hold on top of the coordinator's. A page that they rule out is left to the other workers.
	Hosts guard.Hosts
	// Open returns the Fetcher for a Fleet's task, or for a nil task one that is asked for no page. An error, as for
	// a task that this machine's policy forbids, leaves the page to the other workers. It is called concurrently.
	Open func(task json.RawMessage) (_ Fetcher, release func(), _ error)
	// Mask, if set, hides this machine's secrets in the queries of the addresses that it asks the coordinator about.
	Mask func(string) string
}

// Run works until ctx ends, which is no error, and then hands its pages back. It waits for a broker that is not there.
// It fails if the broker refuses it, or on a Fatal error of a Fetcher that is not about the task.
func (w Worker) Run(ctx context.Context, q Queue) error {
	return queue.Worker{Name: w.Name, Slots: max(w.Concurrency, 1), Handle: w.handle}.Run(ctx, q.config())
}

var errUnknownOrder = errors.New("it can't read the job; " + sameVersion)

// declineError marks a failure that another worker may not have.
type declineError struct{ error }

func (e declineError) Unwrap() error { return e.error }

func (w Worker) handle(ctx context.Context, lease *queue.Lease) (queue.Result, error) {
	var got report
	var err error
	panicked := fault.Catch(func() error {
		got, err = w.carryOut(ctx, lease)
		return nil
	})
	if panicked != nil {
		err = Permanent(panicked)
	}
	// A wrong selector would stop every worker in turn, so it stops the run instead.
	if isFatal(err) && !fault.HasCode(err, fault.InvalidSelector) {
		return queue.Result{}, err
	}
	// A crash fails all the pages of a browser or a renderer, and any one of them may be to blame.
	if fault.HasCode(err, fault.BrowserCrashed, fault.PageCrashed) {
		return queue.Result{Crashed: true}, nil
	}
	if err != nil {
		got = report{Failure: failureOf(err)}
	}
	body, encodeErr := marshal(got)
	if encodeErr != nil {
		body, _ = marshal(report{Failure: failureOf(Permanent(encodeErr))})
	}
	return queue.Result{Body: body, Declined: errors.As(err, new(declineError))}, nil
}

func (w Worker) carryOut(ctx context.Context, lease *queue.Lease) (report, error) {
	var o order
	if err := unmarshal(lease.Body, &o); err != nil {
		return report{}, w.decline(errUnknownOrder)
	}
	if err := w.checkHost(o.URL); err != nil {
		return report{}, err
	}
	fetcher, release, err := w.Open(o.Task)
	if err != nil {
		return report{}, w.decline(err)
	}
	defer release()
	g := remoteGate{worker: w, lease: lease, allowed: o.URL}
	switch o.Kind {
	case orderPage:
		page, err := fetchGated(ctx, fetcher, o.URL, g)
		return pageReport(page), err
	case orderRobots:
		status, body, err := fetcher.Robots(ctx, o.URL)
		return report{IsFile: true, Status: status, Body: body}, err
	case orderFile:
		status, body, err := fetchFile(ctx, fetcher, o.URL, g)
		return report{IsFile: true, Status: status, Body: body}, err
	}
	return report{}, w.decline(errUnknownOrder)
}

// fetchGated also paces a Fetcher that asks no Gate, since its job may have waited on the queue.
func fetchGated(ctx context.Context, f Fetcher, url string, g Gate) (Page, error) {
	if gated, ok := f.(GatedFetcher); ok {
		return gated.FetchGated(ctx, url, g)
	}
	if err := g.Wait(ctx, url); err != nil {
		return Page{}, err
	}
	return f.Fetch(ctx, url)
}

func (w Worker) decline(why error) error {
	return Permanent(declineError{fmt.Errorf("no worker takes it; %s says: %w", w.Name, why)})
}

func (w Worker) checkHost(url string) error {
	if w.Hosts.AllowsRaw(url) {
		return nil
	}
	target, err := newJob(url)
	if err != nil {
		return Permanent(err)
	}
	reason := fmt.Sprintf("%s is not an allowed host of the worker %s; add it there with --allowed-host",
		target.host, w.Name)
	return declineError{refusalError{address: w.masked(url), code: codeHost, reason: reason}}
}
