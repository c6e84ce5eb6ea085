package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// phoneFeatures gives a desktop browser three interfaces that only phones have.
const phoneFeatures = "--browser-arg=--enable-blink-features=ContentIndex,ContactsManager,NetInfoDownlinkMax"

// printSigns shows in how many runs each way of running the browser has each of the weak signs of headless mode.
func (b bench) printSigns(ctx context.Context, runs int) error {
	ours := func(flags ...string) func(string) func(context.Context, string) error {
		return func(seed string) func(context.Context, string) error { return b.perform(seed, flags) }
	}
	columns := []struct {
		name string
		work func(seed string) func(context.Context, string) error
	}{
		{"Headless", ours()},
		{"`--virtual-display`", ours("--virtual-display")},
		{"With the phone's features", ours(phoneFeatures)},
		{"Headed, no driver", func(string) func(context.Context, string) error { return b.undriven }},
	}
	titles := []string{fmt.Sprintf("Runs with the trait, of %d", runs)}
	counts := map[string][]int{}
	for i, column := range columns {
		titles = append(titles, column.name)
		for run := range runs {
			var signs map[string]bool
			if err := observe(ctx, "signs.html", &signs, column.work(seedName(run))); err != nil {
				return fmt.Errorf("%s: %w", column.name, err)
			}
			for sign, seen := range signs {
				if counts[sign] == nil {
					counts[sign] = make([]int, len(columns))
				}
				if seen {
					counts[sign][i]++
				}
			}
		}
	}
	var lines [][]string
	for _, sign := range slices.Sorted(maps.Keys(counts)) {
		cells := []string{sign}
		for _, count := range counts[sign] {
			cells = append(cells, fmt.Sprint(count))
		}
		lines = append(lines, cells)
	}
	fmt.Println(markdown(titles, lines))
	return nil
}

// undriven opens an address in a headed browser that nothing controls. The page closes its window, and so the browser.
func (b bench) undriven(ctx context.Context, address string) error {
	profile, err := os.MkdirTemp(b.scratch, "undriven-")
	if err != nil {
		return err
	}
	// xvfb-run leaves Xvfb and the browser behind when it is stopped, but timeout passes a signal on to all three.
	args := append([]string{
		"--kill-after=5", fmt.Sprint(visitTimeout.Seconds()), "xvfb-run", "--auto-servernum",
		b.chrome, "--user-data-dir=" + profile, "--no-first-run", "--ozone-platform=x11",
		"--disable-background-networking", "--password-store=basic",
	}, offline...)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.CommandContext(ctx, "timeout", append(args, address+"#close")...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd.Run()
}
