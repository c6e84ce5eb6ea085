package crawl

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

var sitemapName = lazy.Regexp(`(?i)(\.xml(\.gz)?|/[^/]*sitemap[^/]*\.(txt|gz))(\?|$)`)

// task is work that needs a Gate, and comes before the run's pages. Its error stops the run.
type task func(context.Context) error

// runTasks runs tasks off the coordinator's goroutine, and meanwhile answers their Gates.
func (c *coordinator) runTasks(ctx context.Context, tasks []task) error {
	return c.work(ctx, func(ctx context.Context) {
		c.inFlight++
		go func() {
			err := runAll(ctx, tasks, c.tasksAtOnce())
			c.completions <- func() error { return err }
		}()
	})
}

func runAll(ctx context.Context, tasks []task, atOnce int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, do := range tasks {
		group.Go(func() error { return fault.Catch(func() error { return do(ctx) }) })
	}
	return group.Wait()
}

// addSitemapPages returns the start URLs, followed by the pages that the sitemaps list. With FindSitemaps, a start URL
// that has a sitemap's name is read as one.
func (c *coordinator) addSitemapPages(ctx context.Context, starts []*job) ([]*job, error) {
	named, err := newJobs(c.options.Sitemaps)
	if err != nil || (len(named) == 0 && !c.options.FindSitemaps) {
		return starts, err
	}
	var pages []*job
	var origins []string
	for _, j := range starts {
		switch {
		case !c.options.FindSitemaps:
			pages = append(pages, j)
		case sitemapName().MatchString(j.url):
			named = append(named, j)
		default:
			pages = append(pages, j)
			origins = append(origins, j.origin)
		}
	}
	slices.Sort(origins)
	c.frontier.addStartHosts(slices.Concat(pages, named))
	walks, tasks := c.planWalks(slices.Compact(origins), named)
	if err := c.runTasks(ctx, tasks); err != nil {
		return nil, err
	}
	report := &c.frontier.report
	for _, w := range walks {
		pages = append(pages, w.pages...)
		report.Sitemaps += w.files
		report.ForeignURLs += w.foreign
		report.SitemapFailures = append(report.SitemapFailures, w.failures...)
	}
	return pages, nil
}

// planWalks makes a walk for each origin, and one for all the sitemaps that were named.
func (c *coordinator) planWalks(origins []string, named []*job) (walks []*sitemapWalk, tasks []task) {
	add := func(subject string, read func(context.Context, *sitemapWalk) error) {
		w := &sitemapWalk{gate: gate{c: c, job: &job{}}, visited: map[string]bool{}}
		walks = append(walks, w)
		tasks = append(tasks, func(ctx context.Context) error {
			if err := read(ctx, w); err != nil {
				return err
			}
			return w.fail(ctx, subject, w.checkYield())
		})
	}
	for _, origin := range origins {
		add(origin, func(ctx context.Context, w *sitemapWalk) error { return w.readHost(ctx, origin) })
	}
	if len(named) == 0 {
		return walks, tasks
	}
	add(named[0].url, func(ctx context.Context, w *sitemapWalk) error {
		for _, j := range named {
			if err := w.read(ctx, j.url, 0); err != nil {
				return err
			}
		}
		return nil
	})
	return walks, tasks
}

// checkYield fails a walk that found no page, and has no other failure to explain that.
func (w *sitemapWalk) checkYield() error {
	switch {
	case len(w.pages) > 0 || len(w.failures) > 0:
		return nil
	case w.foreign > 0:
		return errors.New("the sitemaps list only pages on other hosts; start from one of those, " +
			"or allow them with --allowed-host")
	}
	return errors.New("the sitemaps list no page")
}
