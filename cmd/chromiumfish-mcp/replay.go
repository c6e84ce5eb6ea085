package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

type replayFlags struct {
	table tools.ReplayTable
	vars  []string
	each  string
}

var replayCommand = command{
	name: "replay", usage: "FILE [--var NAME=VALUE] [--each FILE.csv] [FLAGS]",
	about: "Run a recording with no model, and print what its reading steps return as JSON lines. " +
		"It stops at a step that does not do what was recorded.",
	setUp: func(flags *flagGroup) runner {
		f := &replayFlags{}
		flags.StringArrayVar(&f.vars, "var", nil, "a value for the recording's {{NAME}}, as `NAME=VALUE`; repeatable")
		flags.path(&f.each, "each",
			"run once for each row of this CSV `file`, whose header names placeholders. Run it again to resume")
		flags.path(&f.table.Progress, "progress",
			"with --each, the `file` that remembers the finished rows (default: beside the CSV)")
		flags.BoolVar(&f.table.RetryFailed, "retry-failed", false,
			"with --each, run the rows again that failed after they had submitted something")
		flags.BoolVar(&f.table.RetryUnknown, "retry-unknown", false,
			"with --each, run the rows again that were interrupted half-way")
		return f.run
	},
}

func (f *replayFlags) run(ctx context.Context, in invocation) error {
	if len(in.arguments) != 1 {
		return errors.New("give one recording, as in: replay steps.json")
	}
	path, err := expandPath(in.arguments[0])
	if err != nil {
		return err
	}
	f.table.Recording, err = tools.ReadFile(path)
	if err != nil {
		return err
	}
	f.table.Vars, err = parseVars(f.vars)
	if err != nil {
		return err
	}
	if in.config.RecordFile == path {
		// The flags of the recorded run may be given again whole.
		in.config.RecordFile = ""
	}
	if f.each != "" {
		return f.runEach(ctx, in.config, path)
	}
	if f.table.Progress != "" || f.table.RetryFailed || f.table.RetryUnknown {
		return errors.New("--progress, --retry-failed and --retry-unknown are for the rows of --each. Give that too")
	}
	return withServer(in.config, func(s *tools.Server) error {
		return s.ReplayWith(ctx, f.table.Recording, f.table.Vars, os.Stdout)
	})
}

// parseVars quotes no value in its errors, since one may be private.
func parseVars(given []string) (map[string]string, error) {
	vars := map[string]string{}
	for _, pair := range given {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, errors.New("--var takes NAME=VALUE, as in --var user=ada")
		}
		if _, isRepeated := vars[name]; isRepeated {
			return nil, fmt.Errorf("--var %s is given twice. To run once for each value, use --each", name)
		}
		vars[name] = value
	}
	return vars, nil
}

func (f *replayFlags) runEach(ctx context.Context, config tools.Config, recordingPath string) (err error) {
	if config.RecordFile != "" {
		return errors.New("--record can't keep the many runs of --each. Leave it out")
	}
	f.table.Table, err = tools.ReadFile(f.each)
	if err != nil {
		return flagged("each", err)
	}
	if f.table.Progress == "" {
		// One table may serve several recordings.
		job := strings.TrimSuffix(filepath.Base(recordingPath), filepath.Ext(recordingPath))
		f.table.Progress = fmt.Sprintf("%s.%s.progress.jsonl", f.each, job)
	}
	summary, err := tools.ReplayEach(ctx, config, f.table, os.Stdout)
	if summary.Total > 0 {
		warn("%d of %d rows ok, %d failed, %d unknown; %d are from an earlier run. Progress is in %s",
			summary.OK, summary.Total, summary.Failed, summary.Unknown, summary.Earlier, f.table.Progress)
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted. Run the same command again to go on")
	case err != nil:
		return err
	case summary.OK < summary.Total:
		return someFailed
	}
	return nil
}
