package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/replay"
)

// ReplayTable says how to run a recording once for each row of a table.
type ReplayTable struct {
	Recording []byte
	// Table is a CSV whose header names placeholders. Vars gives the others their values.
	Table []byte
	Vars  map[string]string
	// Progress is the path of the file that remembers the rows between runs.
	Progress string
	// RetryFailed and RetryUnknown run rows again that may have taken effect: those that failed, and those that were
	// interrupted.
	RetryFailed, RetryUnknown bool
}

// ReplaySummary counts the verdicts of a table's rows. Earlier counts the rows that an earlier run has judged.
type ReplaySummary struct {
	Total, OK, Failed, Unknown, Earlier int
}

// verdict is the line that is printed for each row.
type verdict struct {
	Row     int    `json:"row"`
	Line    int    `json:"line"`
	OK      bool   `json:"ok"`
	Verdict string `json:"verdict"`
	// Skipped says that the verdict is that of an earlier run.
	Skipped    bool   `json:"skipped,omitempty"`
	FailedStep int    `json:"failedStep,omitempty"`
	Error      string `json:"error,omitempty"`
	Screenshot string `json:"screenshot,omitempty"`
	Next       string `json:"next,omitempty"`
}

// The verdicts.
const (
	verdictOK      = "ok"
	verdictFailed  = "failed"
	verdictUnknown = "unknown"
)

const (
	adviceUntouched = "Nothing was submitted, or the site refused it, so the next run tries this row again."
	adviceFailed    = "It may have taken effect in part. Check the site; --retry-failed runs it again."
	adviceUnknown   = "It was interrupted, and may have taken effect. Check the site; --retry-unknown runs it again."
)

// tableRun is one pass through the rows of a table.
type tableRun struct {
	ReplayTable
	config Config
	// checker is a server that never starts its browser. It checks steps and masks lines.
	checker  *Server
	job      *replayJob
	progress *replay.Progress
	out      io.Writer
	// closeErr is the first error with which a row's server has closed, as when its HAR file lacks requests.
	closeErr error
}

// ReplayEach runs a recording for each row that no earlier run has finished, and writes a verdict for every row.
// Each row gets a server of its own, so it starts as the recording did.
func ReplayEach(ctx context.Context, config Config, table ReplayTable, out io.Writer) (ReplaySummary, error) {
	job, err := parseJob(table.Recording, table.Vars, true)
	if err != nil {
		return ReplaySummary{}, err
	}
	if len(job.unfilled) == 0 {
		return ReplaySummary{}, errors.New("--var fills every placeholder, so the rows of --each would all do the same")
	}
	rows, err := replay.ReadTable(string(table.Table), job.unfilled, job.missing)
	if err != nil {
		return ReplaySummary{}, fmt.Errorf("--each: %w. No row was run", err)
	}
	unobserved := config
	unobserved.AuditLog, unobserved.TraceDir, unobserved.RecordFile = "", "", ""
	unobserved.HARFile, unobserved.LiveView, unobserved.LiveViewFile = "", "", ""
	checker, err := New(unobserved)
	if err != nil {
		return ReplaySummary{}, err
	}
	defer checker.Close()
	t := &tableRun{ReplayTable: table, config: config, checker: checker, job: job, out: out}
	if err := t.check(rows); err != nil {
		return ReplaySummary{}, err
	}
	t.progress, err = replay.OpenProgress(table.Progress, job.vars)
	if err != nil {
		return ReplaySummary{}, err
	}
	summary, err := t.all(ctx, rows)
	return summary, errors.Join(err, t.closeErr, t.progress.Close())
}

func (t *tableRun) variables(row replay.Row) replay.Variables {
	vars := maps.Clone(row.Values)
	maps.Copy(vars, t.job.vars)
	return vars
}

// check refuses a recording that no row can run. A fault in the values of one row fails that row alone.
func (t *tableRun) check(rows []replay.Row) error {
	var first error
	for _, row := range rows {
		_, err := t.checker.planSteps(t.job, t.variables(row))
		if err == nil {
			return nil
		}
		if first == nil {
			first = err
		}
	}
	return first
}

func (t *tableRun) all(ctx context.Context, rows []replay.Row) (ReplaySummary, error) {
	summary := ReplaySummary{Total: len(rows)}
	for i, entry := range t.progress.Match(rows) {
		if ctx.Err() != nil {
			return summary, ctx.Err()
		}
		judged, isSettled := t.earlierVerdict(entry)
		if !isSettled {
			var err error
			judged, err = t.run(ctx, rows[i], entry)
			if err != nil {
				return summary, err
			}
		}
		judged.Row, judged.Line, judged.OK = rows[i].Number, rows[i].Line, judged.Verdict == verdictOK
		summary.count(judged)
		if !judged.OK {
			slog.Warn(fmt.Sprintf("row %d (line %d): %s. %s %s",
				judged.Row, judged.Line, judged.Verdict, judged.Error, judged.Next))
		}
		if err := t.checker.printLine(t.out, jsontext.Encode(judged)); err != nil {
			return summary, err
		}
	}
	return summary, nil
}

func (s *ReplaySummary) count(judged verdict) {
	switch judged.Verdict {
	case verdictOK:
		s.OK++
	case verdictFailed:
		s.Failed++
	default:
		s.Unknown++
	}
	if judged.Skipped {
		s.Earlier++
	}
}

// earlierVerdict returns the verdict of a row that is not to be run again.
func (t *tableRun) earlierVerdict(entry replay.Entry) (verdict, bool) {
	switch {
	case entry.State == replay.Done:
		return verdict{Verdict: verdictOK, Skipped: true}, true
	case entry.State == replay.Failed && !t.RetryFailed:
		return verdict{Verdict: verdictFailed, Skipped: true, Error: entry.Error, Next: adviceFailed}, true
	case entry.State == replay.Started && !t.RetryUnknown:
		return verdict{Verdict: verdictUnknown, Skipped: true, Next: adviceUnknown}, true
	}
	return verdict{}, false
}

// run runs one row. Its error is one that ends the whole table.
func (t *tableRun) run(ctx context.Context, row replay.Row, entry replay.Entry) (verdict, error) {
	config := t.config
	config.HARFile = RecordFileOf(config.HARFile, fmt.Sprint("row-", row.Number))
	server, err := New(config)
	if err != nil {
		return verdict{}, err
	}
	defer t.closeServer(server, row)
	// A retry that gets nowhere leaves the row as doubtful as it was.
	earlier := entry
	run := &replayRun{server: server, job: t.job, vars: t.variables(row), out: t.out, row: row.Number}
	run.firstOfRow = replay.FirstUse(t.job.Steps, row.Values)
	run.beforeCommit = func() error {
		entry.State = replay.Started
		return t.progress.Write(entry)
	}
	run.steps, err = server.planSteps(t.job, run.vars)
	if err == nil {
		err = run.all(ctx)
	}
	failure, failed := errors.AsType[*stepError](err)
	if !failed {
		entry.State, entry.Error = replay.Done, ""
		return verdict{Verdict: verdictOK}, t.progress.Write(entry)
	}
	judged := verdict{
		Verdict: verdictFailed, FailedStep: failure.number, Error: failure.message, Screenshot: failure.screenshot,
	}
	switch {
	case !run.committed:
		entry = earlier
		judged.Next = map[replay.State]string{
			replay.Untouched: adviceUntouched, replay.Failed: adviceFailed, replay.Started: adviceUnknown,
		}[earlier.State]
	case ctx.Err() != nil:
		judged.Verdict, judged.Next = verdictUnknown, adviceUnknown
	default:
		entry.State, entry.Error = replay.Failed, failure.message
		judged.Next = adviceFailed
	}
	return judged, t.progress.Write(entry)
}

// closeServer keeps an error for the end of the table, since it does not change the row's verdict.
func (t *tableRun) closeServer(server *Server, row replay.Row) {
	err := server.Close()
	if err != nil && t.closeErr == nil {
		t.closeErr = fmt.Errorf("row %d: %w", row.Number, err)
	}
}
