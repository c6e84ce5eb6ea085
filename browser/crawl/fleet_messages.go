package crawl

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"
)

const sameVersion = "run the same version of chromiumfish-mcp on every machine"

// order is what a Fleet asks of a Worker.
type order struct {
	Kind orderKind       `json:"kind,omitempty"`
	URL  string          `json:"url"`
	Task json.RawMessage `json:"task,omitempty"`
}

type orderKind string

const (
	orderPage   orderKind = ""
	orderRobots orderKind = "robots"
	orderFile   orderKind = "file"
)

// report is a Worker's answer to an order: a page, a file's status and body, or a failure.
type report struct {
	Page *Page `json:"page,omitempty"`
	// RawContent and RawRows stand for those of the page that are JSON already. As text they arrive byte for byte.
	RawContent string `json:"rawContent,omitempty"`
	RawRows    string `json:"rawRows,omitempty"`

	Status  int      `json:"status,omitempty"`
	Body    []byte   `json:"body,omitempty"`
	IsFile  bool     `json:"isFile,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

func pageReport(page Page) report {
	r := report{Page: &page}
	if raw, isRaw := page.Content.(json.RawMessage); isRaw {
		r.RawContent = string(raw)
		page.Content = nil
	}
	if raw, isRaw := page.Rows.(json.RawMessage); isRaw {
		r.RawRows = string(raw)
		page.Rows = nil
	}
	return r
}

func (r report) page() Page {
	if r.Page == nil {
		return Page{}
	}
	page := *r.Page
	if r.RawContent != "" {
		page.Content = json.RawMessage(r.RawContent)
	}
	if r.RawRows != "" {
		page.Rows = json.RawMessage(r.RawRows)
	}
	return page
}

// isEmpty keeps a message that we don't understand from passing for a blank page.
func (r report) isEmpty() bool { return r.Page == nil && !r.IsFile && r.Failure == nil }

// failure is a Fetcher's error, with all that the coordinator tells errors by.
type failure struct {
	Message   string       `json:"message"`
	Permanent bool         `json:"permanent,omitempty"`
	Fatal     bool         `json:"fatal,omitempty"`
	Outage    *OutageError `json:"outage,omitempty"`
	// GateError is the number of the Gate's error that ended the fetch.
	GateError int `json:"gateError,omitempty"`
	// Barred is an address that the worker's own allowlist rules out. Message then says so.
	Barred string `json:"barred,omitempty"`
}

func failureOf(err error) *failure {
	f := &failure{Message: err.Error(), Permanent: !isTransient(err), Fatal: isFatal(err)}
	if outage, ok := errors.AsType[OutageError](err); ok {
		f.Outage = &outage
	}
	if refused, ok := errors.AsType[*gateError](err); ok {
		f.GateError = refused.Number
	}
	if barred, ok := errors.AsType[refusalError](err); ok {
		f.Barred = barred.address
		f.Message = barred.reason
	}
	return f
}

// restore returns the error that f was made from, or nil for a nil f.
func (f *failure) restore(keeper *gatekeeper) error {
	if f == nil {
		return nil
	}
	if kept := keeper.kept(f.GateError); kept != nil {
		return kept
	}
	err := errors.New(f.Message)
	switch {
	case f.Barred != "":
		return Permanent(refusalError{address: f.Barred, code: codeHost, reason: f.Message})
	case f.Outage != nil:
		return *f.Outage
	case f.Fatal:
		return Fatal(err)
	case f.Permanent:
		return Permanent(err)
	}
	return err
}

// gateQuestion is a call of Gate.Allow or, with Turn, of Gate.Wait. With no URL, it asks only for a reply.
type gateQuestion struct {
	URL  string `json:"url"`
	Turn bool   `json:"turn,omitempty"`
}

type gateReply struct {
	Delay time.Duration `json:"delay,omitempty"`
	Error *gateError    `json:"error,omitempty"`
}

// gateError stands on a worker for an error that the coordinator's Gate gave.
type gateError struct {
	Message string `json:"message"`
	Number  int    `json:"number"`
}

func (e *gateError) Error() string { return e.Message }

// marshal leaves < and > as they are, as the output does.
func marshal(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return encoded.Bytes(), err
}

// unmarshal keeps the digits of numbers.
func unmarshal(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}
