package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	concurrency = 4
	// scrapeLead is how many times the script's pages a second we aim for.
	scrapeLead = 2.5
	// flatMemory is the most growth, over ten times the pages, that counts as flat.
	flatMemory = 1.1
)

var (
	//go:embed scrape.js
	playwrightScript string
	//go:embed crawlee.js
	crawleeScript string
	//go:embed floor.js
	floorScript string
)

// scrapeScripts are the programs for Node.js that scrape is compared with.
var scrapeScripts = map[string]string{
	playwright: playwrightScript, crawlee: crawleeScript, bare: floorScript, checked: floorScript,
}

var scraperTitles = map[string]string{
	ours:       "chromiumfish-mcp scrape",
	playwright: "Playwright script",
	crawlee:    "Crawlee's PlaywrightCrawler",
	bare:       "Raw CDP, with no guard or check",
	checked:    "Raw CDP that hears of each request and holds each document",
}

// scrape compares whole runs, browser start included. Memory has runs of its own, since sampling it takes time.
func (b *bench) scrape(ctx context.Context) error {
	if !b.wants("scrape") {
		return nil
	}
	if err := b.scrapeSpeed(ctx); err != nil {
		return err
	}
	return b.scrapeMemory(ctx)
}

func (b *bench) scrapeSpeed(ctx context.Context) error {
	scrapers := b.among(ours, playwright, crawlee, bare, checked)
	speeds, err := takeTurns("scrape", 1, scrapers, func(name string, warmUp bool) (sample, error) {
		pages := b.pages
		if warmUp {
			pages /= 10
		}
		took, err := b.scrapeOnce(ctx, name, pages, func(int) {})
		return sample{value: float64(pages) / took.Seconds()}, err
	})
	if err != nil {
		return err
	}
	speed := table{
		title: fmt.Sprintf("Scraping %d script-rendered pages as text, %d at once (one run)", b.pages, concurrency),
		head:  []string{"", "Pages a second", "To the Playwright script", "Target", "Met"},
	}
	for _, name := range scrapers {
		ratio := valueOf(speeds, name) / valueOf(speeds, playwright)
		target, met := "", ""
		if name == ours {
			target, met = "at least "+factor(scrapeLead), verdict(scrapeLead, ratio)
		}
		speed.add(scraperTitles[name], number(valueOf(speeds, name)), factor(ratio), target, met)
	}
	speed.print()
	return nil
}

func (b *bench) scrapeMemory(ctx context.Context) error {
	few := b.pages / 10
	memory := table{
		title: "Peak resident memory while scraping, MB (one run; a tree counts shared memory once for each process)",
		head: []string{
			"", fmt.Sprint(few, " pages"), fmt.Sprint(b.pages, " pages"), "Growth", "Within " + factor(flatMemory),
		},
	}
	for _, name := range b.among(ours, playwright, crawlee) {
		var own, tree [2]float64
		for i, pages := range []int{few, b.pages} {
			_, err := b.scrapeOnce(ctx, name, pages, func(pid int) {
				ownNow, treeNow := resident(pid)
				own[i] = max(own[i], ownNow)
				tree[i] = max(tree[i], treeNow)
			})
			if err != nil {
				return fmt.Errorf("scrape by %s: %w", name, err)
			}
		}
		add := func(what string, peaks [2]float64) {
			growth := peaks[1] / peaks[0]
			memory.add(scraperTitles[name]+what, number(peaks[0]), number(peaks[1]), factor(growth),
				verdict(growth, flatMemory))
		}
		add(", its own process", own)
		add(", the process tree", tree)
	}
	memory.print()
	return nil
}

// scrapeOnce times a scraper from start to exit, calls watch now and then while it runs, and checks what it wrote.
func (b *bench) scrapeOnce(ctx context.Context, name string, pages int, watch func(pid int)) (time.Duration, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return 0, err
	}
	run := b.site.newRun()
	ids := map[string]string{}
	for i := range pages {
		id := strconv.Itoa(i)
		ids[run.url("/item/"+id)] = id
	}
	input := filepath.Join(dir, "urls.txt")
	output := filepath.Join(dir, "pages.jsonl")
	if err := os.WriteFile(input, []byte(strings.Join(slices.Sorted(maps.Keys(ids)), "\n")), 0o600); err != nil {
		return 0, err
	}
	cmd := b.ourCommand(dir, "scrape", "--input", input, "--output", output, "--format", "text", "--rate", "0",
		"--pace", "fast", "--concurrency", strconv.Itoa(concurrency))
	if name != ours {
		cmd, err = b.scriptCommand(ctx, name, input, output)
		if err != nil {
			return 0, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, time.Minute+time.Duration(pages)*3*time.Second)
	defer cancel()
	took, err := runWatched(limited, cmd, watch)
	if err != nil {
		return 0, err
	}
	return took, checkRecords(ctx, run, output, ids)
}

// scriptCommand prepares one of scrapeScripts, which keeps its files beside its input.
func (b *bench) scriptCommand(ctx context.Context, name, input, output string) (_ *exec.Cmd, err error) {
	switches := peerSwitches()
	if name == bare || name == checked {
		switches, err = b.ourSwitches(ctx)
		if err != nil {
			return nil, err
		}
	}
	job, err := json.Marshal(object{
		"modules":     b.module(""),
		"chrome":      b.chrome,
		"switches":    switches,
		"input":       input,
		"output":      output,
		"concurrency": concurrency,
		"isGuarded":   name == checked,
	})
	return b.command(filepath.Dir(input), "node", "-e", scrapeScripts[name], string(job)), err
}

func runWatched(ctx context.Context, cmd *exec.Cmd, watch func(pid int)) (time.Duration, error) {
	var log bytes.Buffer
	cmd.Stderr = &log
	cmd.WaitDelay = exitTimeout
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	poll := time.NewTicker(200 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case <-poll.C:
			watch(cmd.Process.Pid)
		case <-ctx.Done():
			started := family(cmd.Process.Pid)
			_ = cmd.Process.Signal(os.Interrupt)
			return 0, errors.Join(ctx.Err(), awaitExit(started), <-exited)
		case err := <-exited:
			if err != nil {
				return 0, fmt.Errorf("%w: %.2000s", err, &log)
			}
			return time.Since(start), nil
		}
	}
}

// checkRecords wants one record for each URL, with the text that its script fetched, and one such fetch at the site.
func checkRecords(ctx context.Context, run siteRun, file string, ids map[string]string) error {
	lines, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(lines) {
		var record struct{ URL, Content string }
		if err := json.Unmarshal(line, &record); err != nil {
			return err
		}
		id, wanted := ids[record.URL]
		if !wanted || !strings.Contains(record.Content, itemName(id)) {
			return fmt.Errorf("a record is repeated or lacks its page's text: %.300s", line)
		}
		if _, err := run.await(ctx, "/data/"+id); err != nil {
			return err
		}
		delete(ids, record.URL)
	}
	if len(ids) > 0 {
		return fmt.Errorf("%d URLs have no record", len(ids))
	}
	return nil
}
