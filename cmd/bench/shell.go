package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// shellAllowance is how many milliseconds more a warm call may take from the shell than over MCP.
const shellAllowance = 30

// shell times the same calls over MCP and as a `call` command, from the start of its process to the end.
func (b *bench) shell(ctx context.Context) (err error) {
	if !b.wants("shell") || len(b.among(ours)) == 0 {
		return nil
	}
	s, err := b.start(ctx, ours)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	// The commands' environment has this folder as TMPDIR, so the background server is the benchmark's own.
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return err
	}
	if _, err := printed(b.ourCommand(dir, "start", "--pace", "fast")); err != nil {
		return err
	}
	defer func() {
		_, stopErr := printed(b.command(dir, b.binary, "stop"))
		err = errors.Join(err, stopErr)
	}()
	page := b.site.newRun().url("/nodes/100")
	if _, err := s.call(ctx, s.open(page)); err != nil {
		return err
	}
	if _, err := printed(b.command(dir, b.binary, "call", "navigate", "--url", page)); err != nil {
		return err
	}

	t := table{
		title: "From the shell",
		head:  []string{"Tool", "Over MCP, ms", "`call`, ms", "More, ms", "Target", "Met"},
	}
	for _, job := range []struct{ tool, want string }{{"list_pages", page}, {"snapshot", rowLink(1)}} {
		ways := map[string]func() (string, error){
			"mcp":  func() (string, error) { return s.call(ctx, toolCall{job.tool, object{}}) },
			"call": func() (string, error) { return printed(b.command(dir, b.binary, "call", job.tool)) },
		}
		medians, err := takeTurns(job.tool, b.runs, []string{"mcp", "call"}, func(way string, _ bool) (sample, error) {
			return timeAnswer(ways[way], job.want)
		})
		if err != nil {
			return err
		}
		more := medians["call"].value - medians["mcp"].value
		t.add(job.tool, number(medians["mcp"].value), number(medians["call"].value), number(more),
			fmt.Sprint("under ", shellAllowance), verdict(more, shellAllowance))
	}
	t.print()
	return nil
}

// timeAnswer returns the milliseconds until an answer, which must hold want.
func timeAnswer(ask func() (string, error), want string) (sample, error) {
	began := time.Now()
	answer, err := ask()
	took := time.Since(began)
	if err == nil && !strings.Contains(answer, want) {
		err = fmt.Errorf("%q is missing from %.1000q", want, answer)
	}
	return sample{value: took.Seconds() * 1000}, err
}

// printed runs a command that must succeed, and returns its output.
func printed(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %.1000s", cmd.Args[1], err, out)
	}
	return string(out), nil
}
