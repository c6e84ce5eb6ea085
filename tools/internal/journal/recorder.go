package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

const (
	maxRecordedSteps = 10_000
	// maxRecordedBytes keeps a recording below the size that a replay reads.
	maxRecordedBytes = 30 << 20
	maxListed        = 200
)

// recorder rewrites its file after each completed step, so that the file is whole at any moment.
type recorder struct {
	source
	path     string
	requests effect.Log
	// hasLesson is set while a person's steps are followed.
	hasLesson atomic.Bool

	mu   sync.Mutex
	head Header
	// steps holds each step as it is written, which spares encoding them all each time.
	steps [][]byte
	size  int
	last  lastStep
	pages PageOrder
	// taught holds the steps that a person has made. While they do, a withdrawn one leaves a nil in steps.
	taught []*taughtStep
	typed  typedSecrets
	// hasBegun says that the file is ours. An older one stays in place until there is a step to write.
	hasBegun bool
	// failure is why the latest write failed, or nil.
	failure error
}

// lastStep is the latest step, which may yet get a LaterURL.
type lastStep struct {
	RecordedStep
	page *browser.Page
	seen effect.Seen
}

func openRecorder(path string, from source) (observer, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return &recorder{source: from, path: path, head: Header{Version: recordingVersion, Hosts: []string{}}}, nil
}

func (*recorder) close() error { return nil }

// before makes the targets durable while their elements are still in the page.
func (r *recorder) before(ctx context.Context, entry *Entry) {
	if !entry.Recorded || entry.Arguments["cursor"] != nil {
		return
	}
	// The trip through JSON makes a deep copy, which leaves the call's own arguments as they are.
	_ = json.Unmarshal(jsontext.Encode(entry.Arguments), &entry.durable)
	delete(entry.durable, "returnSnapshot")
	for name, property := range entry.Schema.Properties {
		if property.Default != nil && entry.durable[name] == property.Default {
			delete(entry.durable, name)
		}
	}
	if entry.Page != nil {
		entry.typesPassword = r.makeDurable(ctx, entry.Page, entry.durable)
		r.noteInterval(entry.Page)
	}
	entry.watch = r.requests.Begin(ctx, entry.Page, effect.StepOf(r.browser, entry.Tool, entry.durable))
}

// noteInterval records what a page has done by itself since the last step, which a replay may see during a step.
func (r *recorder) noteInterval(page *browser.Page) {
	requests := r.requests.Take(page)
	r.mu.Lock()
	defer r.mu.Unlock()
	hasSent := r.noteUnpromptedLocked(requests, r.last.seen.Requests)
	seen := r.last.seen
	if r.last.page != page || seen.Result == nil {
		return
	}
	isDocument := func(request browser.RequestInfo) bool { return request.Type == "document" }
	if slices.ContainsFunc(requests, isDocument) || page.URL() != seen.URL {
		r.last.LedTo.LaterURL = seen.Shape(page.URL())
	}
	if hasSent && seen.Step.Submits && !seen.Navigated && !seen.Sent() {
		r.last.LedTo.SendsLater = true
	}
	r.steps[len(r.steps)-1] = r.encode(r.last.RecordedStep)
}

// noteUnpromptedLocked lists the requests that a page has made by itself, and says whether any has sent data. Those
// of ofStep count only if they have failed.
func (r *recorder) noteUnpromptedLocked(requests, ofStep []browser.RequestInfo) (hasSent bool) {
	for _, request := range requests {
		isSame := func(other browser.RequestInfo) bool { return other.Index == request.Index }
		switch {
		case request.Failed():
			r.head.IgnoreRequests = addOnce(r.head.IgnoreRequests, effect.Endpoint(request))
		case request.FirstMethod != "GET" && !slices.ContainsFunc(ofStep, isSame):
			hasSent = true
			r.head.UnpromptedRequests = addOnce(r.head.UnpromptedRequests, effect.Endpoint(request))
		}
	}
	return hasSent
}

func addOnce(list []string, item string) []string {
	if slices.Contains(list, item) || len(list) >= maxListed {
		return list
	}
	return append(list, item)
}

func (r *recorder) after(ctx context.Context, entry *Entry, answer Answer) {
	arguments := entry.durable
	if arguments == nil {
		return
	}
	cancelled := answer.Failure != nil && answer.Failure.Code == browser.CodeCancelled && !entry.ReadOnly
	tookEffect := cancelled && answer.outcome() == browser.Completed
	if answer.Failure != nil && !tookEffect {
		filled := filledFields(arguments, answer)
		if len(filled) == 0 {
			if cancelled && answer.outcome() != browser.NotStarted {
				r.warn(fmt.Sprintf("Warning: the cancelled %s may have changed the page, but is not in the recording. "+
					"Check %s before you replay it.", entry.Tool, r.path))
			}
			return
		}
		arguments["fields"] = filled
	}
	// What a cancelled action led to is not known, so its step has no LedTo.
	var seen effect.Seen
	if !tookEffect {
		seen = entry.watch.Look(ctx, entry.Page, answer.Action, answer.Value)
		r.requests.Done(entry.Page, seen.Requests)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.admitStepLocked() {
		return
	}
	r.pages.Learn(r.browser, entry.Page)
	if id, ok := arguments["pageId"].(string); ok {
		arguments["pageId"] = r.pages.recordedID(id)
	}
	r.addHostLocked(entry.address())
	if answer.Action != nil {
		r.addHostLocked(answer.Action.URL)
	}
	step := RecordedStep{Step: Step{Tool: entry.Tool, Arguments: arguments}, LedTo: seen.LedTo()}
	r.appendLocked(step)
	r.last = lastStep{RecordedStep: step, page: entry.Page, seen: seen}
	r.writeLocked()
	if entry.typesPassword {
		r.warn(fmt.Sprintf("Warning: step %d typed plain text into a password field, and the recording %s holds it "+
			"as it is. Put the password in a --secrets file, and type {{secret:NAME}}.", len(r.steps), r.path))
	}
}

// admitStepLocked reports whether there is room for one more step, and otherwise marks the recording as full.
func (r *recorder) admitStepLocked() bool {
	if len(r.steps) >= maxRecordedSteps || r.size >= maxRecordedBytes {
		r.cutOffLocked()
		return false
	}
	return true
}

func (r *recorder) appendLocked(step RecordedStep) {
	encoded := r.encode(step)
	r.noteLiteralsLocked(encoded)
	r.steps = append(r.steps, encoded)
	r.size += len(encoded)
}

func (r *recorder) noteLiteralsLocked(encoded []byte) {
	// What looks like a placeholder was typed or shown just so, and a replay must do the same.
	for _, match := range Placeholder.FindAllSubmatch(encoded, -1) {
		if len(match[1]) == 0 {
			r.head.Literal = addOnce(r.head.Literal, string(match[2]))
		}
	}
}

// conceal returns the masker of the session's secrets and of those that a person has typed.
func (r *recorder) conceal() *mask.Masker { return r.typed.masker.Then(r.mask.Text) }

// encode returns a step as the file holds it, masked and indented.
func (r *recorder) encode(step RecordedStep) []byte {
	var text bytes.Buffer
	// What Encode returns is valid.
	_ = json.Indent(&text, r.conceal().JSON(jsontext.Encode(step)), "    ", "  ")
	return text.Bytes()
}

func (r *recorder) writeLocked() {
	if !r.hasBegun && countSteps(r.steps) == 0 {
		return
	}
	if !r.hasBegun {
		r.keepEarlierFile()
		r.hasBegun = true
	}
	var text bytes.Buffer
	_ = json.Indent(&text, r.conceal().JSON(jsontext.Encode(r.head)), "", "  ")
	text.Truncate(text.Len() - len("\n}"))
	text.Grow(r.size + 8*len(r.steps))
	text.WriteString(",\n  \"steps\": [")
	separator := "\n    "
	for _, step := range r.steps {
		if step == nil {
			continue
		}
		text.WriteString(separator)
		text.Write(step)
		separator = ",\n    "
	}
	text.WriteString("\n  ]\n}\n")
	r.failure = userfile.Write(r.path, &text)
	if r.failure != nil {
		r.warn(fmt.Sprintf("The recording can't be written, so it lacks this step: %v.", r.failure))
	}
}

// cutOffLocked marks the recording as incomplete, and says so for each step that it lacks.
func (r *recorder) cutOffLocked() {
	if !r.head.Truncated {
		r.head.Truncated = true
		r.writeLocked()
	}
	r.warn(fmt.Sprintf("The recording is full after %d steps (the limit is %d steps or %d MiB), so this step is not "+
		"in it, and replay will refuse it. Record a shorter job, and repeat that with replay --each.",
		len(r.steps), maxRecordedSteps, maxRecordedBytes>>20))
}

// warn tells both the operator and the client.
func (r *recorder) warn(message string) {
	slog.Warn(message)
	r.notify(message)
}

func (r *recorder) addHostLocked(address string) {
	parsed, err := url.Parse(mask.BareURL(address))
	if err == nil && parsed.Host != "" && !slices.Contains(r.head.Hosts, parsed.Host) {
		r.head.Hosts = append(r.head.Hosts, parsed.Host)
	}
}

// filledFields returns the fields that a failed fill_form did fill. For any other failure there are none.
func filledFields(arguments map[string]any, answer Answer) []any {
	given, _ := arguments["fields"].([]any)
	var failure struct{ Fields []struct{ OK bool } }
	err := json.Unmarshal(answer.Value(), &failure)
	if err != nil || len(failure.Fields) != len(given) {
		return nil
	}
	var filled []any
	for i, field := range failure.Fields {
		if field.OK {
			filled = append(filled, given[i])
		}
	}
	return filled
}

// keepEarlierFile moves an older recording aside, since a client may restart the server with the same flags.
func (r *recorder) keepEarlierFile() {
	info, err := os.Stat(r.path)
	if err != nil || info.Size() == 0 {
		return
	}
	aside := fmt.Sprintf("%s.%s.bak", r.path, info.ModTime().Format("20060102-150405.000"))
	if os.Rename(r.path, aside) == nil {
		slog.Warn("The file that was at the recording's path is kept under another name.", "path", aside)
	}
}
