package tools

import (
	"context"
	"fmt"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/visit"
)

// Scrape says what to crawl and what to keep of each page.
type Scrape struct {
	URLs    []string
	Options crawl.Options
	// Format and MainOnly are as for read_page. Recipe, if set, is JSON with extract's arguments and replaces them.
	Format   string
	MainOnly bool
	Recipe   []byte
	// Queue, if it has a URL, has the pages loaded by the workers on that broker.
	Queue crawl.Queue
}

// Scrape crawls with no model, under the server's guards.
func (s *Server) Scrape(ctx context.Context, job Scrape) (crawl.Summary, error) {
	started := time.Now()
	summary, err := s.scrape(ctx, job)
	counts := toolkit.Object{"urls": summary.Total, "succeeded": summary.Succeeded, "failed": summary.Failed}
	s.session.Journal.EndCrawl(ctx, started, counts, scrapeProblem(summary, err))
	return summary, err
}

// scrapeProblem says how a crawl fell short, or returns "".
func scrapeProblem(summary crawl.Summary, err error) string {
	switch {
	case err != nil:
		return "the run stopped: " + err.Error()
	case summary.Succeeded < summary.Total:
		return fmt.Sprintf("%d of %d URLs did not succeed. The output has the reason for each",
			summary.Total-summary.Succeeded, summary.Total)
	}
	return ""
}

func (s *Server) scrape(ctx context.Context, job Scrape) (crawl.Summary, error) {
	done := s.session.Busy()
	defer done()
	options, err := s.completeScrape(&job)
	if err != nil {
		return crawl.Summary{}, err
	}
	if job.Queue.URL != "" {
		return scrapeOnFleet(ctx, job, s.session.Config.Browser.Consent == browser.ConsentReject)
	}
	visitor := visit.New(s.session, options)
	defer visitor.Close()
	return crawl.Run(ctx, visitor, job.URLs, job.Options)
}

// PlanScrape returns what Scrape would fetch. It starts no browser.
func (s *Server) PlanScrape(ctx context.Context, job Scrape) (crawl.Plan, error) {
	if _, err := s.completeScrape(&job); err != nil {
		return crawl.Plan{}, err
	}
	return crawl.DryRun(ctx, visit.Direct{Session: s.session}, job.URLs, job.Options)
}

// completeScrape sets a job's shape and hosts, and returns how to read its pages.
func (s *Server) completeScrape(job *Scrape) (visit.Options, error) {
	format, err := reader.ParseFormat(job.Format)
	if err != nil {
		return visit.Options{}, err
	}
	options := visit.Options{Format: format, MainOnly: job.MainOnly, Links: job.Options.Follow}
	job.Options.Shape = crawl.Shape{Settings: "format " + string(format), IsJSON: format.IsJSON()}
	if job.MainOnly {
		job.Options.Shape.Settings += ", main only"
	}
	if job.Recipe != nil {
		if err := s.useRecipe(job, &options); err != nil {
			return visit.Options{}, fmt.Errorf("the recipe is not valid: %w", err)
		}
	}
	job.Options.Hosts = s.session.Config.Browser.Hosts
	return options, nil
}
