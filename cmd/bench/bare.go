package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// recorder stands in for the browser once: it writes down its switches and then becomes the browser.
const recorder = `#!/bin/sh
printf '%s\n' "$@" > "$0.switches"
exec "$0.real" "$@"
`

// ourSwitches returns the switches that our server gives the browser, without the profile.
func (b *bench) ourSwitches(ctx context.Context) ([]string, error) {
	if b.switches != nil {
		return b.switches, nil
	}
	recording := *b
	recording.chrome = filepath.Join(b.scratch, "recorder")
	if err := os.Symlink(b.chrome, recording.chrome+".real"); err != nil {
		return nil, err
	}
	if err := os.WriteFile(recording.chrome, []byte(recorder), 0o700); err != nil {
		return nil, err
	}
	if _, err := recording.firstPage(ctx, ours); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(recording.chrome + ".switches")
	b.switches = slices.DeleteFunc(strings.Split(strings.TrimSpace(string(text)), "\n"), func(s string) bool {
		return strings.HasPrefix(s, "--user-data-dir")
	})
	return b.switches, err
}

// startBare starts one of the two yardsticks.
func (b *bench) startBare(ctx context.Context, name string) (*pipedBrowser, error) {
	if name == plain {
		return b.startBrowser(append(peerSwitches(), "--headless", "--remote-debugging-pipe", "--no-startup-window",
			"--no-first-run"))
	}
	switches, err := b.ourSwitches(ctx)
	if err != nil {
		return nil, err
	}
	return b.startBrowser(switches)
}

// bareFirstPage is the floor for a start: the browser is told to open the page, whose script then reaches the site.
func (b *bench) bareFirstPage(ctx context.Context, name string) (sample, error) {
	p, err := b.startBare(ctx, name)
	if err != nil {
		return sample{}, err
	}
	run := b.site.newRun()
	p.post("Target.createTarget", object{"url": run.url("/first")})
	_, err = run.await(ctx, "/loaded")
	took := sample{value: millisecondsSince(p.started)}
	return took, errors.Join(err, p.close())
}
