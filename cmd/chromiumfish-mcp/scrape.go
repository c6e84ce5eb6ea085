package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// someFailed is the exit code of a run that ended with a bad row or an error record.
const someFailed exitError = 2

type scrapeFlags struct {
	job                  tools.Scrape
	input, recipe, shard string
}

var scrapeCommand = command{
	name: "scrape", usage: "[URL...] [--input FILE] --output FILE [FLAGS]",
	about: "Read many pages with no model, one JSON line each. Run it again to resume. Exits with 2 if some failed.",
	setUp: func(flags *flagGroup) runner {
		f := &scrapeFlags{}
		o := &f.job.Options
		flags.path(&f.input, "input", "a `file` with a URL a line, or a CSV or TSV with a URL column; - is standard input")
		flags.path(&o.Output, "output", "the JSON Lines `file` to write or resume")
		flags.StringVar(&f.job.Format, "format", "markdown", "the content's `format`: markdown, text, links, tables, outline, metadata or html")
		flags.BoolVar(&f.job.MainOnly, "main-only", false, "keep only each page's article")
		flags.path(&f.recipe, "recipe", "a JSON `file` with extract's arguments; records then hold rows")
		flags.IntVar(&o.Concurrency, "concurrency", 4, "how many `pages` at once, 1 to 32")
		flags.Float64Var(&o.Rate, "rate", 1, "`pages` a second for each host; 0 is no limit")
		flags.BoolVar(&o.Follow, "follow", false, "also read linked pages on the allowed hosts, or else on the start URLs' hosts")
		flags.IntVar(&o.MaxDepth, "max-depth", 3, "with --follow, how many `links` away from a start URL; 0 is no limit")
		flags.IntVar(&o.MaxPages, "max-pages", 1000, "with --follow, how many `pages` in all; 0 is no limit")
		flags.StringVar(&f.shard, "shard", "", "take only part `I/N` of the start URLs, such as 1/4")
		flags.BoolVar(&o.IgnoreRobots, "ignore-robots", false, "do not obey robots.txt, for your own site")
		return f.run
	},
}

// prepare completes the job, and returns the rows of the input that hold no URL.
func (f *scrapeFlags) prepare(urls []string) (bad []crawl.BadRow, err error) {
	o := &f.job.Options
	switch {
	case o.Output == "" || o.Output == "-":
		return nil, errors.New("scrape needs a file to write and to resume from, as in --output pages.jsonl")
	case o.Concurrency < 1 || o.Concurrency > 32:
		return nil, errors.New("--concurrency takes a number from 1 to 32")
	case !(o.Rate >= 0) || o.MaxDepth < 0 || o.MaxPages < 0:
		return nil, errors.New("--rate, --max-depth and --max-pages take no negative number; 0 is no limit")
	}
	if f.shard != "" {
		if o.Shard, err = crawl.ParseShard(f.shard); err != nil {
			return nil, flagged("shard", err)
		}
	}
	if f.recipe != "" {
		if f.job.Recipe, err = tools.ReadFile(f.recipe); err != nil {
			return nil, flagged("recipe", err)
		}
	}
	input, err := f.readInput()
	f.job.URLs = slices.Concat(urls, input.URLs)
	if err == nil && len(f.job.URLs) == 0 {
		err = errors.New("there is no URL to read. Give URLs that start with http:// or https://, as arguments or in --input")
	}
	return input.Bad, err
}

func (f *scrapeFlags) readInput() (input crawl.Input, err error) {
	file := os.Stdin
	if f.input == "" {
		return input, nil
	}
	if f.input != "-" {
		if file, err = os.Open(f.input); err != nil {
			return input, flagged("input", err)
		}
		defer file.Close()
	}
	input, err = crawl.ReadInput(file)
	return input, flagged("input", err)
}

func (f *scrapeFlags) run(ctx context.Context, in invocation) error {
	bad, err := f.prepare(in.arguments)
	for _, row := range bad {
		fmt.Fprintf(os.Stderr, "%s: --input, %v\n", program, row)
	}
	if err != nil {
		return err
	}
	if bar := newBar("Scraping"); bar != nil {
		f.job.Options.Progress = func(s crawl.Summary) {
			bar.ChangeMax(s.Total)
			_ = bar.Set(s.Done)
		}
	}
	var s crawl.Summary
	err = withServer(in.config, func(server *tools.Server) (err error) {
		s, err = server.Scrape(ctx, f.job)
		return err
	})
	if s.Total > 0 {
		fmt.Fprintf(os.Stderr, "\r%d of %d URLs are in %s: %d succeeded, %d failed (%d refused, %d challenges), %d from an earlier run. Bad rows: %d. Links past a limit: %d.\n",
			s.Done, s.Total, f.job.Options.Output, s.Succeeded, s.Failed, s.Refused, s.Challenged, s.Resumed, len(bad), s.OverLimit)
	}
	if ctx.Err() != nil {
		return errors.New("interrupted. Run the same command again to go on")
	}
	if s.Succeeded < s.Total || len(bad) > 0 {
		return cmp.Or(err, error(someFailed))
	}
	return err
}
