package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// referenceFormMs is the form job's time on chromiumfish_mcp, measured once on 2 cores. That server is not run here.
const referenceFormMs = 5690

var peers = []string{playwright, devtools, agentBrowser}

// comparison is a job that every server does, and our target for it: a share of the best peer's value, or a limit.
type comparison struct {
	name, title  string
	job          job
	share, limit float64
}

var comparisons = []comparison{
	{name: "start", title: "Process start to first page, ms", share: 1},
	{name: "first", title: "A first call that comes 2 s after initialize, ms", share: 1.0 / 3},
	{name: "click", title: "A click that sends one request, ms", job: clickJob, share: 1},
	{name: "rested", title: "That click after 1 s of rest, ms", job: restedClickJob, share: 1},
	{name: "form", title: "Open a form, snapshot, fill 5 fields, submit, ms", job: formJob, share: 1},
	{name: "fields", title: "That form, field by field, ms", job: fieldByFieldJob, share: 0.8},
	{
		name:  "snapshot",
		title: "Default snapshot of stdtypes.html, ms",
		job:   readJob(longPage, defaultSnapshot, longPageFirst),
		share: 0.1,
	},
	{
		name:  "controls",
		title: "Every control of stdtypes.html, ms",
		job:   readJob(longPage, everyControl, longPageLast),
		share: 1.0 / 3,
	},
	{name: "tools", title: "tools/list, kB", job: toolListJob, limit: 20},
	{name: "memory", title: "The server's own memory after these jobs, MB", job: memoryJob, limit: 30},
}

// compare runs the selected comparisons and prints their tables.
func (b *bench) compare(ctx context.Context) (err error) {
	sessions := map[string]*session{}
	defer func() {
		for _, s := range sessions {
			err = errors.Join(err, s.close())
		}
	}()
	results := map[string]map[string]sample{}
	// A job that fails does not take the earlier figures with it.
	defer b.printComparisons(results)
	for _, c := range comparisons {
		switch {
		case !b.wants(c.name):
		case c.name == "start":
			results[c.name], err = b.compareStarts(ctx)
		case c.name == "first":
			results[c.name], err = b.compareFirstCalls(ctx)
		default:
			results[c.name], err = b.compareRunning(ctx, c, sessions)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareStarts(ctx context.Context) (map[string]sample, error) {
	return takeTurns("start", b.runs, b.among(ours, playwright, devtools, agentBrowser, bare, plain),
		func(name string, _ bool) (sample, error) {
			if name == bare || name == plain {
				return b.bareFirstPage(ctx, name)
			}
			return b.firstPage(ctx, name)
		})
}

func (b *bench) compareFirstCalls(ctx context.Context) (map[string]sample, error) {
	return takeTurns("first", b.runs, b.among(ours, playwright, devtools, agentBrowser),
		func(name string, _ bool) (sample, error) { return b.firstCall(ctx, name) })
}

// compareRunning runs a job on servers that stay up from job to job, and adds to sessions those that it starts.
func (b *bench) compareRunning(
	ctx context.Context, c comparison, sessions map[string]*session,
) (_ map[string]sample, err error) {
	names := b.among(ours, playwright, devtools, agentBrowser)
	if c.name == "form" {
		names = append(names, b.among(oursHuman, bare, checked)...)
	}
	floors := map[string]*pipedBrowser{}
	defer func() {
		for _, floor := range floors {
			err = errors.Join(err, floor.close())
		}
	}()
	for _, name := range names {
		if name != bare && name != checked {
			continue
		}
		floor, err := b.startBare(ctx, name)
		if err != nil {
			return nil, err
		}
		floors[name] = floor
	}
	return takeTurns(c.name, b.runs, names, func(name string, _ bool) (sample, error) {
		if floor := floors[name]; floor != nil {
			return floor.form(ctx, b.site.newRun(), name == checked)
		}
		if sessions[name] == nil {
			s, err := b.start(ctx, name)
			if err != nil {
				return sample{}, err
			}
			sessions[name] = s
		}
		return c.job(ctx, sessions[name], b.site.newRun())
	})
}

func (b *bench) printComparisons(results map[string]map[string]sample) {
	columns := b.among(ours, playwright, devtools, agentBrowser)
	var names []string
	for _, name := range columns {
		names = append(names, titles[name])
	}
	times := table{
		title: "Beside the peers",
		head:  slices.Concat([]string{"Job"}, names, []string{"Ours / best peer", "Target", "Met"}),
	}
	sizes := table{title: "Bytes of text returned", head: append([]string{"Job"}, names...)}
	for _, c := range comparisons {
		medians := results[c.name]
		if len(medians) == 0 || len(columns) == 0 {
			continue
		}
		timeRow := []string{c.title}
		sizeRow := []string{c.name}
		for _, name := range columns {
			size := fmt.Sprintf("%.0f", medians[name].bytes)
			if refs := medians[name].refs; refs > 0 {
				size += fmt.Sprintf(" (%.0f refs)", refs)
			}
			timeRow = append(timeRow, number(medians[name].value))
			sizeRow = append(sizeRow, size)
		}
		value := valueOf(medians, ours)
		ratio := value / valueOf(medians, peers...)
		if c.limit > 0 {
			times.add(append(timeRow, factor(ratio), "under "+number(c.limit), verdict(value, c.limit))...)
			continue
		}
		times.add(append(timeRow, factor(ratio), "at most "+factor(c.share), verdict(ratio, c.share))...)
		sizes.add(sizeRow...)
	}
	others := table{
		title: "Other yardsticks", head: []string{"Job", "Ours, ms", "Yardstick", "Its ms", "Ratio", "Target", "Met"},
	}
	against := func(job string, value float64, yardstick string, its, share float64) {
		if !math.IsNaN(value / its) {
			others.add(job, number(value), yardstick, number(its), factor(value/its), "at most "+factor(share),
				verdict(value/its, share))
		}
	}
	start, form := results["start"], results["form"]
	against("Process start to first page", valueOf(start, ours), "Bare Chromium", valueOf(start, plain), 1.1)
	against("Process start to first page", valueOf(start, ours), "Bare Chromium with our switches",
		valueOf(start, bare), 1.1)
	against("The form", valueOf(form, ours), "Its loads and input alone", valueOf(form, bare), 1.3)
	against("The form", valueOf(form, ours), "Raw CDP with the least of checks", valueOf(form, checked), 1.3)
	against("The form "+titles[oursHuman], valueOf(form, oursHuman), "chromiumfish_mcp (recorded, not run)",
		referenceFormMs, 0.5)
	times.print()
	others.print()
	sizes.print()
}

// valueOf returns the least value among some contenders, or NaN if none of them ran.
func valueOf(medians map[string]sample, names ...string) float64 {
	least := math.NaN()
	for _, name := range names {
		if s, ran := medians[name]; ran && (math.IsNaN(least) || s.value < least) {
			least = s.value
		}
	}
	return least
}
