package traffic

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
)

const (
	maxAnswers = 5000
	// MaxAnswerBytes bounds all answers of a capture together.
	MaxAnswerBytes = 16 << 20
	// AnswerWait is how long a request gets for its whole answer.
	AnswerWait = 15 * time.Second
	// unreadWait is how long a short body gets to arrive after its headers. If the page never reads it, no end is
	// reported.
	unreadWait = 2 * time.Second
)

// Answer is the JSON that one of a page's own requests got.
type Answer struct {
	URL    string `json:"url"`
	Method string `json:"method"`
	Status int    `json:"status"`
	// Body is never decoded, so its numbers keep every digit.
	Body json.RawMessage `json:"body"`
}

// Captured is what a Capture has got.
type Captured struct {
	// Answers are in the order of their requests.
	Answers []Answer
	// Missing says why they are not all, or is empty. MissingStatus is the HTTP status that is to blame, or 0.
	Missing       string
	MissingStatus int
}

// Capture collects the JSON answers to the requests of a page's scripts whose addresses match a pattern.
type Capture struct {
	pattern *regexp.Regexp
	entries []*CaptureEntry
	byID    map[string]*CaptureEntry
	bytes   int
	// lost says why some requests have no entry, or is empty.
	lost string
}

// CaptureEntry is one matching request.
type CaptureEntry struct {
	Request *Request
	// Reading says that the browser is being asked for the body. Done says that nothing more will come.
	Reading, Done bool
	body          json.RawMessage
}

// NewCapture takes a pattern in which * matches anything. It may leave out the query, and the origin if it starts
// with a slash.
func NewCapture(pattern string) *Capture {
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*")
	if strings.HasPrefix(pattern, "/") {
		expression = `https?://[^/]*` + expression
	}
	return &Capture{pattern: regexp.MustCompile("^" + expression + `(?:[?#].*)?$`), byID: map[string]*CaptureEntry{}}
}

// Note gives a request an entry if it matches.
func (c *Capture) Note(r *Request) {
	if (r.Kind != "XHR" && r.Kind != "Fetch") || r.Private || c.byID[r.ID] != nil || !c.pattern.MatchString(r.URL) {
		return
	}
	if len(c.entries) >= maxAnswers {
		c.lost = fmt.Sprintf("over %d requests match; narrow the pattern", maxAnswers)
		return
	}
	c.byID[r.ID] = &CaptureEntry{Request: r}
	c.entries = append(c.entries, c.byID[r.ID])
}

// NoteSince notes the requests that a log has had since a document's own request, which may be nil.
func (c *Capture) NoteSince(log *Log, load *Request) {
	if load == nil {
		return
	}
	if log.lastIndex-load.Index > MaxKept {
		c.lost = "the page's first requests are no longer known; load it anew in the first of steps"
	}
	for _, r := range log.recent {
		if r.Index > load.Index {
			c.Note(r)
		}
	}
}

// Entry returns a request's entry, or nil.
func (c *Capture) Entry(r *Request) *CaptureEntry { return c.byID[r.ID] }

// Open returns the entries that are not done.
func (c *Capture) Open() []*CaptureEntry {
	return slices.DeleteFunc(slices.Clone(c.entries), func(e *CaptureEntry) bool { return e.Done })
}

// IsEmpty says that no request has matched.
func (c *Capture) IsEmpty() bool { return len(c.entries) == 0 }

// JSONOf returns a body without its spaces, or nil if it is not JSON.
func JSONOf(body string) json.RawMessage {
	// Some sites start with this mark, so that no other site can run their answer as a script.
	body = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(body, "\uFEFF"), ")]}'"), ",")
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(body)); err != nil {
		return nil
	}
	return compact.Bytes()
}

// Take ends a reading. body may be nil, and hadEnded says whether the request was over when the reading began.
func (c *Capture) Take(e *CaptureEntry, body json.RawMessage, hadEnded bool) {
	r := e.Request
	e.Reading = false
	isOverdue := time.Since(r.Started) > AnswerWait || (r.Small && time.Since(r.Answered) > unreadWait)
	isOtherData := r.Status == http.StatusNoContent || r.MimeType == "text/event-stream"
	e.Done = hadEnded || body != nil || isOverdue || isOtherData
	if c.bytes+len(body) > MaxAnswerBytes {
		c.lost = fmt.Sprintf("the answers are over %d MiB together; narrow the pattern", MaxAnswerBytes>>20)
		return
	}
	c.bytes += len(body)
	e.body = body
}

func (r *Request) promisesJSON() bool {
	hasBody := r.Status != http.StatusNoContent && r.Method != http.MethodHead
	return hasBody && strings.HasSuffix(r.MimeType, "json") && !strings.Contains(r.MimeType, "ndjson")
}

// Result returns the answers so far.
func (c *Capture) Result() Captured {
	result := Captured{Answers: []Answer{}, Missing: c.lost}
	// lastSuccess holds the index of the latest request that was served, by method and address.
	lastSuccess := map[string]int{}
	for _, e := range c.entries {
		r := e.Request
		if e.body == nil {
			continue
		}
		result.Answers = append(result.Answers, Answer{URL: r.URL, Method: r.Method, Status: r.Status, Body: e.body})
		if r.Status < http.StatusBadRequest {
			lastSuccess[r.Method+r.URL] = r.Index
		}
	}
	for _, e := range c.entries {
		r := e.Request
		// Pages ask who is signed in, and expect a refusal.
		isExpected := r.Status/100 == 4 && r.Status != http.StatusTooManyRequests && len(lastSuccess) > 0
		wasRetried := r.Info().Failed() && lastSuccess[r.Method+r.URL] > r.Index
		if fault := e.fault(); fault != "" && result.Missing == "" && !isExpected && !wasRetried {
			result.Missing = fmt.Sprintf("%s %s %s", r.Method, clip.Text(r.URL, 300), fault)
			if r.Status >= http.StatusBadRequest {
				result.MissingStatus = r.Status
			}
		}
	}
	return result
}

// fault says why an entry lacks the data that it should have, or is empty.
func (e *CaptureEntry) fault() string {
	r := e.Request
	switch {
	case r.Status >= http.StatusBadRequest:
		return fmt.Sprint("answered HTTP ", r.Status)
	case e.body != nil || (r.Failure == Aborted && !r.promisesJSON()):
		return ""
	case r.Failure != "" && r.Failure != Aborted:
		return "failed with " + r.Failure
	case r.Status == 0:
		return "got no answer in time"
	case r.promisesJSON():
		return "gave JSON that is malformed, cut off or too large, or that the browser does not hold"
	}
	return ""
}
