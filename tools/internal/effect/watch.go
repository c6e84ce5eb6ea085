package effect

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"weak"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// fieldsTimeout is how long a page gets to list its fields. A comparison can do without them.
const fieldsTimeout = 2 * time.Second

// Step is what must be known of a call to judge its effect.
type Step struct {
	// Submits says that the call may send a form.
	Submits bool
	// Waits says that it only waits, so whether the page navigates meanwhile is a matter of timing.
	Waits bool
	// Asked is the address that it loads, if it names one.
	Asked   string
	FrameID string
}

// StepOf describes a call.
func StepOf(b *browser.Browser, tool string, arguments map[string]any) Step {
	step := Step{Waits: tool == "wait_for"}
	step.Submits = arguments["submit"] == true ||
		slices.Contains([]string{"click", "click_at", "press_key", "handle_dialog"}, tool)
	step.FrameID, _ = arguments["frameId"].(string)
	if asked, ok := arguments["url"].(string); ok {
		// An address that is refused fails the call.
		step.Asked, _ = b.CheckURL(asked)
	}
	return step
}

// Log hands out each request of a page until it has been seen with its answer. It is safe for concurrent use.
type Log struct {
	mu sync.Mutex
	// marks has weak keys, so that it keeps no closed page in memory.
	marks map[weak.Pointer[browser.Page]]mark
}

// mark says which of a page's requests have been dealt with: those up to last that are not pending.
type mark struct {
	last    int
	pending []int
}

// fresh returns the requests of documents and scripts that are yet to be dealt with.
func (l *Log) fresh(page *browser.Page) []browser.RequestInfo {
	l.mu.Lock()
	seen := l.marks[weak.Make(page)]
	l.mu.Unlock()
	return slices.DeleteFunc(page.Requests(), func(r browser.RequestInfo) bool {
		isOld := r.Index <= seen.last && (r.Pending || !slices.Contains(seen.pending, r.Index))
		return isOld || !slices.Contains([]string{"document", "xhr", "fetch"}, r.Type)
	})
}

// Done notes that requests have been dealt with. One that is pending is handed out again once it has an answer.
func (l *Log) Done(page *browser.Page, requests []browser.RequestInfo) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.marks == nil {
		l.marks = map[weak.Pointer[browser.Page]]mark{}
	}
	maps.DeleteFunc(l.marks, func(page weak.Pointer[browser.Page], _ mark) bool { return page.Value() == nil })
	seen := l.marks[weak.Make(page)]
	for _, r := range requests {
		seen.last = max(seen.last, r.Index)
		seen.pending = slices.DeleteFunc(slices.Clone(seen.pending), func(index int) bool { return index == r.Index })
		if r.Pending {
			seen.pending = append(seen.pending, r.Index)
		}
	}
	l.marks[weak.Make(page)] = seen
}

// Take returns the requests that are yet to be dealt with, and notes them as done.
func (l *Log) Take(page *browser.Page) []browser.RequestInfo {
	requests := l.fresh(page)
	l.Done(page, requests)
	return requests
}

// Watch holds what a page was like before a step.
type Watch struct {
	log    *Log
	step   Step
	from   string
	fields map[string]bool
	// earlier is the number of the page's last request before the step.
	earlier int
}

// Begin looks at the page, which may be nil, that a step is about to use.
func (l *Log) Begin(ctx context.Context, page *browser.Page, step Step) *Watch {
	w := &Watch{log: l, step: step}
	if page == nil {
		return w
	}
	w.from = page.URL()
	if requests := page.Requests(); len(requests) > 0 {
		w.earlier = requests[len(requests)-1].Index
	}
	if step.Submits {
		w.fields = readFields(ctx, page, step.FrameID)
	}
	return w
}

// readFields returns nil if the page can't tell, as when a dialog is open.
func readFields(ctx context.Context, page *browser.Page, frameID string) map[string]bool {
	ctx, cancel := context.WithTimeout(ctx, fieldsTimeout)
	defer cancel()
	fields, _ := page.FilledFields(ctx, frameID)
	return fields
}

// Look returns what has come of the step by now. answer gives its answer as JSON, and page and result may be nil.
func (w *Watch) Look(
	ctx context.Context, page *browser.Page, result *browser.Result, answer func() json.RawMessage,
) Seen {
	seen := Seen{Step: w.step, From: w.from}
	if result == nil {
		var told struct {
			Complete, Found bool
			Stopped         string
		}
		// An answer in plain text has none of these.
		_ = json.Unmarshal(answer(), &told)
		seen.Complete, seen.Found, seen.Stopped = told.Complete, told.Found, told.Stopped
	}
	if page == nil {
		return seen
	}
	seen.URL = page.URL()
	seen.Requests = w.log.fresh(page)
	if result == nil || w.step.Waits {
		return seen
	}
	seen.Result = result
	seen.Navigated = result.Navigated || seen.URL != result.URL
	seen.Status = result.Status
	// A page may come after the action has stopped waiting for it.
	document, _, _ := strings.Cut(seen.URL, "#")
	for _, r := range seen.Requests {
		isLate := result.NavigationPending || seen.URL != result.URL || !result.Navigated
		if isLate && r.Index > w.earlier && r.Type == "document" && r.URL == document && isPage(r.Status) {
			seen.Navigated = true
			seen.Status = r.Status
		}
	}
	if len(w.fields) > 0 && !seen.leftPage() && !slices.ContainsFunc(seen.Requests, isLoading) {
		seen.Fields = fieldsState(w.fields, readFields(ctx, page, w.step.FrameID))
	}
	return seen
}

func isPage(status int) bool { return status != 0 && status != 204 }

func isLoading(r browser.RequestInfo) bool { return r.Type == "document" && r.Pending }

func fieldsState(before, after map[string]bool) string {
	if after == nil {
		return ""
	}
	state := ""
	for name, wasFilled := range before {
		isFilled, isThere := after[name]
		switch {
		case !isThere:
			return fieldsGone
		case wasFilled && !isFilled:
			state = fieldsEmptied
		case wasFilled && state == "":
			state = fieldsKept
		}
	}
	if state == "" {
		return fieldsBlank
	}
	return state
}
