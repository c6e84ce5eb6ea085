package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
)

// serverOnlyFlags are the shared flags that concern tools or a client, of which scrape has none.
var serverOnlyFlags = strings.Fields(`idle-timeout max-text-chars record toolset`)

// stepFlags are the shared flags that concern scrape only through a recipe's steps.
var stepFlags = strings.Fields(`allow-challenge allow-eval allow-native-agent caps confirm output-dir upload-dir`)

// unusedFlags returns a sentence for each flag that was given and will do nothing.
func (f *scrapeFlags) unusedFlags(shared []string) []string {
	var sentences []string
	note := func(applies bool, why string, names ...string) {
		for _, name := range names {
			if applies && (f.flags.Changed(name) || slices.Contains(shared, name)) {
				sentences = append(sentences, fmt.Sprintf("--%s has no effect %s", name, why))
			}
		}
	}
	recipeNames := func(argument string) bool { return bytes.Contains(f.job.Recipe, []byte(strconv.Quote(argument))) }
	note(recipeNames("rows"), "with --recipe", "format", "main-only")
	note(!f.job.Options.Follow, "without --follow", "max-depth", "follow-unsafe", "trap-limit")
	hasSitemaps := f.job.Options.FindSitemaps || len(f.job.Options.Sitemaps) > 0
	note(!f.job.Options.Follow && !hasSitemaps, "without --follow", "max-pages")
	note(f.choice.dryRun, "with --dry-run", "summary")
	note(f.job.Queue.URL == "", "without --queue", queueOnlyFlags...)
	note(f.job.Queue.URL != "" && !f.choice.dryRun, "with --queue; give it to the workers", workerFlags(shared)...)
	note(true, "on scrape", serverOnlyFlags...)
	note(!recipeNames("steps"), "on scrape", stepFlags...)
	return sentences
}

// printScrapeSummary starts with a carriage return, to write over the progress bar. It writes once, so that a reader
// that has stalled gets all of it or none.
func printScrapeSummary(out io.Writer, s crawl.Report, output string, badRows int) {
	const format = "\r%d of %d URLs are in %s: %d succeeded, %d failed (%d refused, %d challenges, %d incomplete), " +
		"%d from an earlier run. Bad rows: %d. Links past a limit: %d.\n"
	text := fmt.Sprintf(format, s.Done, s.Total, output, s.Succeeded, s.Failed, s.Refused, s.Challenged, s.Incomplete,
		s.Resumed, badRows, s.OverLimit)
	text += fmt.Sprintf("This run took %s, at %.2f pages a second.\n",
		s.Elapsed.Round(10*time.Millisecond), s.PagesPerSecond())
	text += describeFailures(s.Failures)
	if s.Changes != nil {
		text += fmt.Sprintf("Changes: %d new, %d changed, %d same, %d gone.\n",
			s.Changes["new"], s.Changes["changed"], s.Changes["same"], s.Changes["gone"])
	}
	if s.Unmatched != "" {
		text += fmt.Sprintf("These selectors of the recipe matched nothing on any page, so its pages count as "+
			"incomplete: %s. Correct or remove them, or give a field \"required\": false.\n", s.Unmatched)
	}
	text += describeCounts([]countLine{
		{s.Doubtful, "Successes that may lack something (see stopped, warnings and the unmatched selectors): %d.\n"},
		{s.Skipped, "Links that led to a file or to no page, and were skipped: %d.\n"},
		{s.SkippedLinks, "Links not followed, as they seem to sign out or destroy (see skippedLinks): %d.\n"},
		{s.Duplicates, "Pages with the canonical address and the content of another (see duplicateOf): %d.\n"},
		{s.Unchecked, "Pages of --changed-since that a limit or a filter kept this run from, and are not gone: %d.\n"},
		{s.Total - s.Done, "Left for the next run: %d.\n"},
	})
	fmt.Fprint(out, text+describeChoice(s))
}

// maxListed is how many items of a kind the printed summary names.
const maxListed = 10

// countLine is a line of the summary that is left out if its count is 0.
type countLine struct {
	count  int
	format string
}

func describeCounts(lines []countLine) (text string) {
	for _, line := range lines {
		if line.count > 0 {
			text += fmt.Sprintf(line.format, line.count)
		}
	}
	return text
}

// describeChoice says what was left out of a run, and why.
func describeChoice(r crawl.Report) string {
	var traps []string
	for _, trap := range r.Traps {
		traps = append(traps, fmt.Sprintf("%s, limit: %s (%d links)", trap.Pattern, trap.Limit, trap.Links))
	}
	return describeCounts([]countLine{
		{r.Filtered, "Left out by --include or --exclude: %d.\n"},
		{r.Merged, "URLs that repeat another but for a fragment or tracking (see --keep-duplicates): %d.\n"},
		{r.Sitemaps, "Sitemaps read: %d.\n"},
		{r.ForeignURLs, "URLs in a sitemap that are on another host, and were left out (see --allowed-host): %d.\n"},
		{r.Trapped, "Links not followed, as they seem to be traps (see --trap-limit): %d.\n"},
	}) + listSome("Trap: ", traps) + listSome("A sitemap failed, so pages may be missing: ", r.SitemapFailures)
}

// listSome gives each of the first items a line.
func listSome(label string, items []string) (text string) {
	for _, item := range items[:min(len(items), maxListed)] {
		text += label + item + "\n"
	}
	return text + describeCounts([]countLine{{len(items) - maxListed, "And %d more.\n"}})
}

func describeFailures(failures []crawl.Failures) string {
	if len(failures) == 0 {
		return ""
	}
	byCode, byHost := sumFailures(failures)
	return fmt.Sprintf("Failures by code: %s.\nFailures by host: %s.\n", listLargest(byCode), listLargest(byHost))
}

func listLargest(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	var parts []string
	for _, name := range names[:min(len(names), maxListed)] {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return strings.Join(parts, ", ") + describeCounts([]countLine{{len(names) - maxListed, " and %d more"}})
}
