package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// someFailed is the exit code of a run that ended with a bad row, an error record or a failed sitemap.
const someFailed exitError = 2

const maxConcurrency = 32

type scrapeFlags struct {
	job                             tools.Scrape
	input, urlColumn, recipe, shard string
	summary                         string
	choice                          choiceFlags
	flags                           *flagGroup

	// These say how the run went.
	report  crawl.Report
	badRows int
}

var scrapeCommand = command{
	name: "scrape", usage: "[URL...] [--input FILE] --output FILE [FLAGS]",
	about: "Read many pages with no model, into JSON lines or CSV. " +
		"Run it again to resume. Exits with 2 if some failed.",
	setUp: func(flags *flagGroup) runner {
		f := &scrapeFlags{flags: flags}
		o := &f.job.Options
		flags.Var(inputValue{pathValue{func(path string) { f.input = path }}}, "input",
			"a `file` with a URL a line, a CSV or TSV with a URL column, a sitemap (or its URL), "+
				"or an output of scrape; - is standard input")
		flags.StringVar(&f.urlColumn, "url-column", "",
			"the `column` of --input that holds the URLs: its name in the header, or its number from 1")
		flags.path(&o.Output, "output", "the `file` to write or resume: CSV if it is a new .csv, else JSON Lines")
		flags.StringVar(&f.job.Format, "format", "markdown",
			"the content's `format`: markdown, text, links, tables, outline, metadata or html")
		flags.BoolVar(&f.job.MainOnly, "main-only", false, "keep only each page's article")
		flags.path(&f.recipe, "recipe", "a JSON `file` with extract's arguments; records then hold rows")
		flags.IntVar(&o.Concurrency, "concurrency", 4, "how many `pages` at once, 1 to 32")
		flags.Float64Var(&o.Rate, "rate", 1, "`pages` a second for each host; 0 is no limit")
		flags.BoolVar(&o.Follow, "follow", false,
			"also read linked pages on the allowed hosts, or else on the start URLs' hosts")
		flags.IntVar(&o.MaxDepth, "max-depth", 3,
			"with --follow, how many `links` away from a start URL; 0 is no limit")
		flags.IntVar(&o.MaxPages, "max-pages", 1000,
			"with --follow, how many `pages` in all, and with --sitemap if it is given; 0 is no limit")
		flags.BoolVar(&o.FollowUnsafe, "follow-unsafe", false,
			"with --follow, also follow links that seem to sign out or destroy something")
		flags.BoolVar(&o.SkipSignIn, "skip-sign-in", false,
			"record URLs that keep ending on a sign-in page as failed, and go on")
		flags.BoolVar(&o.RetryFailed, "retry-failed", false,
			"try the output's failed URLs again, and replace their records")
		flags.StringVar(&f.shard, "shard", "", "take only part `I/N` of the start URLs, such as 1/4")
		flags.BoolVar(&o.IgnoreRobots, "ignore-robots", false, "do not obey robots.txt, for your own site")
		f.choice.define(flags, o)
		flags.path(&o.ChangedSince, "changed-since",
			"an older output `file`; records then say new, changed, same (with no content) or gone")
		flags.path(&f.summary, "summary", "also write the summary to this `file`, as JSON; - is standard output")
		f.declareQueue()
		return f.run
	},
}

func (f *scrapeFlags) check() error {
	o := f.job.Options
	switch {
	case (o.Output == "" && !f.choice.dryRun) || o.Output == "-":
		return errors.New("scrape needs a file to write and to resume from, as in --output pages.jsonl")
	case o.Concurrency < 1 || (o.Concurrency > maxConcurrency && f.job.Queue.URL == ""):
		return fmt.Errorf("--concurrency takes a number from 1 to %d", maxConcurrency)
	case o.Rate < 0 || math.IsNaN(o.Rate) || o.MaxDepth < 0 || o.MaxPages < 0:
		return errors.New("--rate, --max-depth and --max-pages take no negative number; 0 is no limit")
	case f.urlColumn != "" && f.input == "":
		return errors.New("--url-column names a column of a file; give that file with --input")
	}
	return nil
}

// prepare completes the job, and returns the rows of the input that hold no URL.
func (f *scrapeFlags) prepare(urls []string) (bad []crawl.BadRow, err error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	f.followFleet()
	f.job.Options.Shard, err = crawl.ParseShard(f.shard)
	if err != nil {
		return nil, flagged("shard", err)
	}
	f.job.Options.Filter, err = crawl.ParseFilter(f.choice.include, f.choice.exclude)
	if err != nil {
		return nil, err
	}
	if !f.job.Options.Follow && !f.flags.Changed("max-pages") {
		// The default guards against links without end. A sitemap has an end.
		f.job.Options.MaxPages = 0
	}
	if f.recipe != "" {
		f.job.Recipe, err = tools.ReadFile(f.recipe)
		if err != nil {
			return nil, flagged("recipe", err)
		}
	}
	input, err := f.readInput()
	if err != nil {
		return nil, flagged("input", err)
	}
	for _, url := range urls {
		f.job.URLs = append(f.job.URLs, crawl.WithScheme(url))
	}
	f.job.URLs = append(f.job.URLs, input.URLs...)
	f.job.Options.Sitemaps = input.Sitemaps
	f.job.Options.PartialInput = len(input.Bad) > 0
	if len(f.job.URLs) == 0 && len(input.Sitemaps) == 0 {
		return input.Bad, errors.New(
			"there is no URL to read. Give URLs that start with http:// or https://, as arguments or in --input")
	}
	return input.Bad, nil
}

func (f *scrapeFlags) readInput() (crawl.Input, error) {
	switch f.input {
	case "":
		return crawl.Input{}, nil
	case "-":
		return crawl.ReadInputColumn(os.Stdin, f.urlColumn)
	}
	if isWebAddress(f.input) {
		return crawl.Input{Sitemaps: []string{f.input}}, nil
	}
	file, err := os.Open(f.input)
	if err != nil {
		return crawl.Input{}, err
	}
	defer file.Close()
	return crawl.ReadInputColumn(file, f.urlColumn)
}

func (f *scrapeFlags) run(ctx context.Context, in invocation) error {
	if f.choice.dryRun || f.summary == "" {
		return f.scrape(ctx, in)
	}
	if err := f.startSummary(); err != nil {
		return flagged("summary", err)
	}
	outcome := f.scrape(ctx, in)
	if err := newSummaryFile(f.report, f.job.Options.Output, f.badRows, outcome).save(f.summary); err != nil {
		return flagged("summary", err)
	}
	return outcome
}

func (f *scrapeFlags) scrape(ctx context.Context, in invocation) error {
	bad, err := f.prepare(in.arguments)
	f.badRows = len(bad)
	for _, row := range bad {
		warn("--input, %v", row)
	}
	if err != nil {
		return err
	}
	for _, sentence := range f.unusedFlags(in.sharedFlags) {
		warn("%s", sentence)
	}
	if f.choice.dryRun {
		return f.runDry(ctx, in.config)
	}
	if bar := newBar("Scraping"); bar != nil {
		f.job.Options.Progress = func(s crawl.Summary) {
			bar.ChangeMax(s.Total)
			_ = bar.Set(s.Done)
		}
	}
	f.job.Options.Report = func(r crawl.Report) { f.report = r }
	err = withServer(in.config, func(server *tools.Server) error {
		_, err := server.Scrape(ctx, f.job)
		return err
	})
	summary := f.report
	if summary.Elapsed > 0 {
		printScrapeSummary(logOutput, summary, f.job.Options.Output, len(bad))
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted. Run the same command again to go on")
	case err != nil:
		return err
	case len(summary.SitemapFailures) > 0:
		return someFailed
	case summary.Filtered > 0 && summary.Total == summary.LinksOnly && f.shard == "":
		warn("no page is left by --include and --exclude. A glob must match the whole address, " +
			"as in '*/products/*'; --dry-run shows what it chooses")
		return someFailed
	case summary.Succeeded < summary.Total || len(bad) > 0:
		return someFailed
	}
	return nil
}
