package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// recorder stands in for the browser once: it writes down its switches and then becomes the browser.
const recorder = `#!/bin/sh
printf '%s\n' "$@" > "$0.switches"
exec "$0.real" "$@"
`

// ourSwitches returns the switches that our server gives the browser, without the profile.
func (b *bench) ourSwitches(ctx context.Context) ([]string, error) {
	recording := *b
	recording.chrome = filepath.Join(b.scratch, "recorder")
	if err := errors.Join(os.Symlink(b.chrome, recording.chrome+".real"), os.WriteFile(recording.chrome, []byte(recorder), 0o700)); err != nil {
		return nil, err
	}
	if _, err := recording.firstPage(ctx, ours); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(recording.chrome + ".switches")
	switches := strings.Split(strings.TrimSpace(string(text)), "\n")
	return slices.DeleteFunc(switches, func(s string) bool { return strings.HasPrefix(s, "--user-data-dir") }), err
}

// bareFirstPage is the floor for a start: Chromium on a pipe is told to open the page, and nothing else.
func (b *bench) bareFirstPage(ctx context.Context, switches []string) (sample, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return sample{}, err
	}
	browserIn, commands, inErr := os.Pipe()
	answers, browserOut, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return sample{}, err
	}
	defer commands.Close()
	defer answers.Close()
	cmd := b.command(dir, b.chrome, append([]string{"--user-data-dir=" + dir}, switches...)...)
	cmd.ExtraFiles = []*os.File{browserIn, browserOut}
	run, started := b.site.newRun(), time.Now()
	if err := errors.Join(cmd.Start(), browserIn.Close(), browserOut.Close()); err != nil {
		return sample{}, err
	}
	if _, err = fmt.Fprintf(commands, `{"id":1,"method":"Target.createTarget","params":{"url":%q}}`+"\x00", run.url("/first")); err == nil {
		_, err = run.await(ctx, "/loaded")
	}
	took := sample{value: millisecondsSince(started)}
	processes := family(cmd.Process.Pid)
	_, _ = io.WriteString(commands, `{"id":2,"method":"Browser.close"}`+"\x00")
	err = errors.Join(err, awaitExit(processes))
	_ = cmd.Wait()
	return took, err
}
