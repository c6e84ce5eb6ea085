package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

const defaultTrapLimit = 200

// choiceFlags are the flags of scrape that choose its pages.
type choiceFlags struct {
	include, exclude []string
	dryRun           bool
}

func (c *choiceFlags) define(flags *flagGroup, o *crawl.Options) {
	flags.StringArrayVar(&c.include, "include", nil,
		"keep only pages whose address matches this `glob`, where * matches anything; repeat it for more")
	flags.StringArrayVar(&c.exclude, "exclude", nil,
		"never load a page whose address matches this `glob`; repeat it for more")
	flags.BoolVar(&o.FindSitemaps, "sitemap", false, "also read the pages in the sitemaps of the URLs' hosts")
	flags.IntVar(&o.TrapLimit, "trap-limit", defaultTrapLimit,
		"with --follow, how many `links` in a row may lead on to a page of the same kind, "+
			"and a quarter of that in a calendar; 0 is no limit")
	flags.BoolVar(&o.KeepDuplicates, "keep-duplicates", false,
		"keep pages that differ only by a tracking parameter or a start URL's fragment, or repeat their canonical page")
	flags.BoolVar(&c.dryRun, "dry-run", false, "print the URLs that would be fetched, and load no page")
}

// inputValue is a path, or the address of a sitemap.
type inputValue struct{ pathValue }

func (v inputValue) Set(text string) error {
	if isWebAddress(text) {
		v.set(text)
		return nil
	}
	return v.pathValue.Set(text)
}

func isWebAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// runDry prints the URLs on standard output, which --input can read, and all else on standard error.
func (f *scrapeFlags) runDry(ctx context.Context, config tools.Config) error {
	// A dry run starts no browser, and must not take the files or the port of a real one.
	config.HARFile, config.LiveView, config.LiveViewFile = "", "", ""
	var plan crawl.Plan
	err := withServer(config, func(server *tools.Server) (err error) {
		plan, err = server.PlanScrape(ctx, f.job)
		return err
	})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for _, url := range plan.URLs {
		fmt.Fprintln(out, url)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	fmt.Fprint(logOutput, describePlan(plan, f.job.Options.Follow))
	if f.badRows > 0 || len(plan.SitemapFailures) > 0 {
		return someFailed
	}
	return nil
}

func describePlan(plan crawl.Plan, follow bool) string {
	text := fmt.Sprintf("Dry run: %d URLs would be fetched, %d refused, %d are in the output already. "+
		"Past a limit: %d.\n", len(plan.URLs), len(plan.Refused), plan.Resumed, plan.OverLimit)
	if follow {
		text += "--follow would add their links, which only loading them shows.\n"
	}
	return text + listSome("Refused: ", plan.Refused) + describeChoice(plan.Report)
}
