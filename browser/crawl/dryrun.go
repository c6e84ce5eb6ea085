package crawl

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"time"
)

// Plan is what a run would start with.
type Plan struct {
	// URLs would be fetched. With Follow, their links would be too.
	URLs []string
	// Refused says of each other URL that would get a record why it would not be fetched.
	Refused []string
	Report
}

// DryRun returns what Run would fetch. It asks f for robots.txt files and sitemaps, and for no page. It reads o.Output,
// if there is one, and writes nothing.
func DryRun(ctx context.Context, f Fetcher, urls []string, o Options) (Plan, error) {
	started := time.Now()
	c, starts, err := setUp(f, urls, o)
	if err != nil {
		return Plan{}, err
	}
	out := &outputFile{path: o.Output}
	earlier, err := out.peek(&c.options)
	if err != nil {
		return Plan{}, err
	}
	var jobs []*job
	c.frontier.enqueue = func(j *job) { jobs = append(jobs, j) }
	if _, err := c.begin(ctx, starts, earlier, out); err != nil {
		return Plan{}, err
	}
	if err := c.loadRobots(ctx, jobs); err != nil {
		return Plan{}, err
	}
	plan := Plan{Report: c.frontier.finalReport(started)}
	for _, j := range jobs {
		refusal, refused := c.refusal(j, c.schedule.host(j.host).robots[j.origin])
		if refused && refusal.code != codeFetch {
			plan.Refused = append(plan.Refused, j.given+": "+refusal.reason)
		} else {
			plan.URLs = append(plan.URLs, j.given)
		}
	}
	return plan, nil
}

// peek returns the outcomes of the output's records, without creating, locking or changing it.
func (o *outputFile) peek(options *Options) (_ map[string]outcome, err error) {
	o.file, err = os.Open(o.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, o.refused(err)
	}
	defer o.file.Close()
	o.format = o.chooseFormat(options.Shape)
	return o.readEarlier(options)
}

// loadRobots has the coordinator learn the rules for the jobs.
func (c *coordinator) loadRobots(ctx context.Context, jobs []*job) error {
	g := gate{c: c, job: &job{}}
	asked := map[string]bool{}
	var tasks []task
	for _, j := range jobs {
		if asked[j.origin] {
			continue
		}
		asked[j.origin] = true
		tasks = append(tasks, func(ctx context.Context) error {
			err := g.Allow(ctx, j.origin+robotsPath)
			if stopsRun(ctx, err) {
				return err
			}
			if refusal, _ := errors.AsType[refusalError](err); err != nil && refusal.code != codeHost {
				slog.Warn("robots.txt can't be read, so the site's URLs are listed unchecked.",
					"site", j.origin, "error", err)
			}
			return nil
		})
	}
	return c.runTasks(ctx, tasks)
}
