// Package crawl fetches many URLs into one JSON Lines or CSV file: politely, and so that
// a run that was killed can be finished by running it again. It knows no browser.
//
// # Parts
//
// One coordinator owns all of a run's state: the frontier, which decides what belongs to the run; the schedule, which
// paces each host; and the rules of each robots.txt. It asks a [Fetcher] for pages, and hands each record to a sink.
// Politeness is kept per host, so it holds only if a single place decides when a request may start.
// A [GatedFetcher] asks it too, through a [Gate], before each redirect and each further page of a list.
// A [Fleet] is the Fetcher that leaves the loading to each [Worker] on a broker.
//
// # Running again
//
// The output is the only state. A rerun leaves the recorded URLs alone, and counts them in its [Summary]. It replaces
// the records of faults that may have passed, and with RetryFailed those of all failures.
//
// # Following links
//
// Each host is crawled level by level, so within a host a page's depth is its
// fewest links from a start URL. A link's fragment is dropped unless it is a route
// (#/ or #!). A rerun with a higher MaxDepth or MaxPages carries on.
//
// # One page, one record
//
// A page's id is its address without tracking parameters and without a fragment that is no route. A canonical link
// makes a page a duplicate only of one with the same data.
//
// # Shards
//
// Shards split the start URLs, and each needs its own output. With Follow, a shard
// follows links from its own start URLs and leaves out those of the others: no
// page is missed, but one that several shards reach is in each of their outputs.
// Rate, MaxPages and Crawl-delay hold for each shard by itself.
package crawl

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

// Options configure a run.
type Options struct {
	Output      string // created with its folders if need be; a new .csv gets CSV, any other JSON Lines
	Shape       Shape
	Concurrency int     // requests at once; 0 means 1
	Rate        float64 // pages a second per host and port; 0 means no limit
	// Follow adds the pages' links: those in Hosts or, if that is empty, those on
	// the start URLs' hosts, with or without "www.".
	Follow   bool
	MaxDepth int // with Follow, links away from a start URL; 0 means no limit
	MaxPages int // with Follow or sitemaps, records in Output over all runs; 0 means no limit
	// TrapLimit is how many links in a row may lead from page to page of one kind. The limits for calendars and for
	// combinations of parameters follow from it. 0 means that no link is taken for a trap.
	TrapLimit int
	Filter    Filter
	// FindSitemaps adds the pages in the sitemaps of the start URLs' hosts, and Sitemaps those in the ones named.
	FindSitemaps bool
	Sitemaps     []string
	// KeepDuplicates takes addresses for different pages though they differ only by a tracking parameter or, among
	// start URLs, a fragment, and keeps the data of pages that repeat their canonical page.
	KeepDuplicates bool
	// ChangedSince is an older output, by which each record gets a change.
	ChangedSince string
	// PartialInput says that some start URLs could not be read, so a page's absence does not make it gone.
	PartialInput bool
	// FollowUnsafe also follows links that seem to sign out or destroy something.
	FollowUnsafe bool
	// SkipSignIn records URLs that keep ending on a sign-in page as failed, where the run would stop and leave them.
	SkipSignIn   bool
	RetryFailed  bool
	Shard        Shard
	IgnoreRobots bool
	Hosts        guard.Hosts
	// Progress, if set, is called on Run's goroutine at the start and after each record.
	Progress func(Summary)
	// Report, if set, is called on Run's goroutine at the end of a run that got as far as its output.
	Report func(Report)
}

func (o Options) check() error {
	switch {
	case o.Concurrency < 0:
		return errors.New("--concurrency is negative; give 1 or more")
	case o.Rate < 0 || math.IsNaN(o.Rate) || o.Rate > 0 && o.Rate < minRate:
		return errors.New("--rate must be at least 0.00001 pages a second, or 0 for no limit")
	case o.MaxDepth < 0 || o.MaxPages < 0:
		return errors.New("--max-depth or --max-pages is negative; give 1 or more, or 0 for no limit")
	case o.TrapLimit < 0:
		return errors.New("--trap-limit is negative; give 1 or more, or 0 for no limit")
	}
	return o.Shard.check()
}

// Run gives each distinct URL one record in o.Output. A URL that fails is a
// record, not an error. Run fails before it writes anything if an option, a URL or
// the output is unusable. It also fails, and can be run again to finish, if ctx
// ends, on a Fatal error, or if it has left a host's URLs: for a pause of over five
// minutes, an outage of robots.txt or a sign-in page. The other hosts are finished first.
func Run(ctx context.Context, f Fetcher, urls []string, o Options) (summary Summary, err error) {
	started := time.Now()
	if o.Output == "" || o.Output == "-" {
		return Summary{}, errors.New(
			"the output must be a file, so that a run can be resumed; give one, as in --output out.jsonl")
	}
	c, starts, err := setUp(f, urls, o)
	if err != nil {
		return Summary{}, err
	}
	out, earlier, err := openOutput(&c.options)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, out.close()) }()
	c.sink = out
	replaced, err := c.begin(ctx, starts, earlier, out)
	if err != nil {
		return Summary{}, err
	}
	if err := out.prepare(replaced); err != nil {
		return Summary{}, err
	}
	err = c.run(ctx)
	if err == nil {
		err = c.settleUnreached(ctx)
	}
	if err == nil && c.frontier.finished() {
		err = c.frontier.failSpoiled(out)
	}
	if o.Report != nil {
		o.Report(c.frontier.finalReport(started))
	}
	return c.frontier.summary, err
}

// setUp checks what a run is given, and returns its coordinator, which has no sink yet, and its start URLs.
func setUp(f Fetcher, urls []string, o Options) (*coordinator, []*job, error) {
	if err := o.check(); err != nil {
		return nil, nil, err
	}
	starts, err := newJobs(urls)
	if err != nil {
		return nil, nil, err
	}
	c := newCoordinator(o, f, nil)
	c.frontier.previous, err = readPrevious(&o)
	if c.frontier.previous != nil {
		c.frontier.report.Changes = map[string]int{}
	}
	return c, starts, err
}

// begin reads the sitemaps and seeds the frontier. It returns the places of the earlier records that are to go.
func (c *coordinator) begin(
	ctx context.Context, starts []*job, earlier map[string]outcome, out *outputFile,
) (replaced []span, err error) {
	for id, recorded := range earlier {
		if conflict := c.frontier.previous.conflict(recorded); conflict != nil {
			return nil, out.refused(conflict)
		}
		// Each run judges anew the old pages that it does not come to.
		if recorded.unreached {
			replaced = append(replaced, recorded.place)
			delete(earlier, id)
		}
	}
	starts, err = c.addSitemapPages(ctx, starts)
	if err != nil {
		return nil, err
	}
	c.frontier.seed(starts, earlier)
	for id, recorded := range earlier {
		if c.frontier.replaced[id] {
			replaced = append(replaced, recorded.place)
		} else if conflict := c.options.Shape.conflict(recorded); conflict != nil {
			return nil, out.refused(conflict)
		}
	}
	return replaced, nil
}
