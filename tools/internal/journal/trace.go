package journal

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"maragu.dev/gomponents"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

const (
	maxTraceText  = 4000
	maxTraceLines = 30
	maxSummary    = 200
)

// trace appends to an HTML report, which is therefore readable wherever a crash cuts it off.
type trace struct {
	source
	file    *os.File
	started time.Time

	mu           sync.Mutex
	lastNumber   int
	failures     int
	pictureBytes int
	reported     map[*browser.Page]reportedLogs
}

// reportedLogs says how much of a page's logs the report has.
type reportedLogs struct {
	lastConsoleLine int
	failedRequests  map[int]bool
}

// traceRow is what the report shows of a call.
type traceRow struct {
	Number    int
	At        string
	Tool      string
	Arguments string
	Took      string
	URL       string
	Outcome   browser.Outcome
	Error     string
	Result    string
	Console   []browser.ConsoleLine
	Requests  []string
	Pictures  []picture
	// LeftOut counts the console lines and requests that the row has no room for.
	LeftOut int
	// Failures counts the report's failures up to and with this call.
	Failures int
}

// cutLogs bounds the row's logs. Of too many console lines it keeps the errors first.
func (row *traceRow) cutLogs() {
	row.LeftOut = max(0, len(row.Console)-maxTraceLines) + max(0, len(row.Requests)-maxTraceLines)
	row.Requests = row.Requests[:min(len(row.Requests), maxTraceLines)]
	if len(row.Console) <= maxTraceLines {
		return
	}
	var failures, others []browser.ConsoleLine
	for _, line := range row.Console {
		if line.Level == "error" {
			failures = append(failures, line)
		} else {
			others = append(others, line)
		}
	}
	row.Console = append(failures, others...)[:maxTraceLines]
}

func openTrace(dir string, from source) (observer, error) {
	started := time.Now()
	name := fmt.Sprintf("trace-%s-%d", started.Format("20060102-150405"), os.Getpid())
	if from.session != "" {
		name += "-" + from.session
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := guard.UniqueFile(dir, name+".html")
	if err != nil {
		return nil, err
	}
	t := &trace{source: from, file: file, started: started}
	t.write(pageStart(started, from.version))
	slog.Info("Writing a trace.", "path", file.Name())
	return t, nil
}

func (t *trace) close() error { return t.file.Close() }

func (t *trace) write(part gomponents.Node) {
	var out bytes.Buffer
	err := part.Render(&out)
	if err == nil {
		out.WriteByte('\n')
		_, err = t.file.Write(out.Bytes())
	}
	if err != nil {
		slog.Error("The trace can't be written.", "error", err)
	}
}

// newRow fills in what is known of a call from its start. The call gets its number the first time.
func (t *trace) newRow(entry *Entry) traceRow {
	t.mu.Lock()
	if entry.number == 0 {
		t.lastNumber++
		entry.number = t.lastNumber
	}
	t.mu.Unlock()
	arguments := t.mask.JSON(jsontext.Encode(entry.Arguments))
	return traceRow{
		Number:    entry.number,
		At:        fmt.Sprintf("%.2f s", entry.Started.Sub(t.started).Seconds()),
		Tool:      browser.Clip(entry.Tool, 100),
		Arguments: browser.Clip(string(arguments), maxTraceText),
	}
}

func (t *trace) before(ctx context.Context, entry *Entry) {
	if keepsOnlyFailedPages(ctx) {
		return
	}
	t.write(begunCall(t.newRow(entry)))
	if entry.Page != nil && !entry.ReadOnly && t.hasRoomForPictures() {
		entry.Page.KeepAims()
	}
}

func (t *trace) after(ctx context.Context, entry *Entry, answer Answer) {
	problem := answer.problem()
	// A step that fails is named in its page's problem, and an interruption is no fault of the page.
	if keepsOnlyFailedPages(ctx) && (entry.Tool != VisitTool || problem == "" || ctx.Err() != nil) {
		return
	}
	row := t.newRow(entry)
	row.Outcome = answer.outcome()
	row.Took = fmt.Sprintf("%d ms", time.Since(entry.Started).Milliseconds())
	row.URL = t.mask.Text(mask.BareURL(entry.address()))
	row.Result = browser.Clip(t.resultText(answer), maxTraceText)
	row.Error = t.mask.Text(problem)
	var pictures []picture
	if t.hasRoomForPictures() {
		pictures = picturesOf(ctx, entry, answer)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range pictures {
		t.pictureBytes += len(p.jpeg)
		if t.pictureBytes <= maxTracePictures {
			row.Pictures = append(row.Pictures, p)
		}
	}
	if entry.seen != nil {
		row.addEvidence(entry.seen)
	} else {
		t.addNewLogsLocked(&row)
	}
	row.cutLogs()
	t.maskLogs(&row)
	if problem != "" {
		t.failures++
	}
	row.Failures = t.failures
	t.write(endedCall(row))
}

// maskLogs comes after the cut, since most of a noisy page's lines are never shown.
func (t *trace) maskLogs(row *traceRow) {
	for i, line := range row.Console {
		row.Console[i].Text = t.mask.Text(line.Text)
	}
	for i, request := range row.Requests {
		row.Requests[i] = t.mask.Text(request)
	}
}

// problem says what makes a call one of the report's failures, or is empty.
func (a Answer) problem() string {
	switch {
	case a.Failure != nil:
		return a.Failure.Code + ": " + a.Failure.Message
	case a.Action != nil && a.Action.Status >= http.StatusBadRequest:
		return fmt.Sprint("the site answered HTTP ", a.Action.Status)
	}
	return a.Problem
}

func (t *trace) resultText(answer Answer) string {
	if answer.Text != nil {
		return t.mask.Text(*answer.Text)
	}
	return string(t.mask.JSON(answer.Value()))
}

// addNewLogsLocked adds the console lines and failed requests that the report does not have yet.
func (t *trace) addNewLogsLocked(row *traceRow) {
	// The map is made anew so that closed pages drop out of it.
	reported := map[*browser.Page]reportedLogs{}
	for _, page := range t.browser.OpenPages() {
		earlier := t.reported[page]
		current := reportedLogs{failedRequests: map[int]bool{}}
		for _, line := range page.Console() {
			current.lastConsoleLine = line.Index
			if line.Index > earlier.lastConsoleLine {
				row.Console = append(row.Console, line)
			}
		}
		for _, request := range page.Requests() {
			if !request.Failed() {
				continue
			}
			current.failedRequests[request.Index] = true
			if !earlier.failedRequests[request.Index] {
				row.Requests = append(row.Requests, describeFailure(request))
			}
		}
		reported[page] = current
	}
	t.reported = reported
}

func describeFailure(request browser.RequestInfo) string {
	if request.Status != 0 {
		return fmt.Sprintf("%s %s: HTTP %d", request.Method, request.URL, request.Status)
	}
	return fmt.Sprintf("%s %s: %s", request.Method, request.URL, request.Error)
}
