// Package journal keeps the records of a session's calls: the audit log, the trace and the recording.
package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

// Config names the records to keep. An empty path switches one off.
type Config struct {
	AuditLog   string
	TraceDir   string
	RecordFile string
	// Version is the server's version, which heads the trace.
	Version string
	// Notify tells the client of trouble with the recording. RecordFile needs it.
	Notify func(...string)
	// SecretNames lists the secrets that are defined, whose names a person's new ones must not take.
	SecretNames []string
	// Session names the session in the audit log and the trace. It may be empty.
	Session string
	// Conceal, if set, hides what a person has typed from the audit log and the trace.
	Conceal func(string) string
	// OnEnd, if set, hears of the end of each call before the records do.
	OnEnd func(*Entry, Answer)
}

// Entry describes one call. Pass the same Entry to Before and After.
type Entry struct {
	Tool string
	// Via is the tool on whose behalf this one runs, or empty.
	Via       string
	Started   time.Time
	Arguments map[string]any
	// Page is the page that the call works on, or nil.
	Page *browser.Page
	// ReadOnly says that the tool changes nothing, so the trace needs no picture of the page after it.
	ReadOnly bool
	// Recorded says that a recording keeps the call. It then needs Schema, to leave default values out.
	Recorded bool
	Schema   *schema.Schema

	// number is the call's place in the trace.
	number int
	// seen is what Inspect has found on a page that is gone by the end of the call.
	seen *evidence
	// durable holds the arguments as a recording keeps them.
	durable map[string]any
	// typesPassword says that they hold plain text for a password field.
	typesPassword bool
	watch         *effect.Watch
}

// address is the URL that the call asked for, or else that of its page.
func (e *Entry) address() string {
	asked, _ := e.Arguments["url"].(string)
	if asked == "" && e.Page != nil {
		return e.Page.URL()
	}
	return asked
}

// Answer is what became of a call.
type Answer struct {
	// Value returns the answer as JSON. It is a function because most servers keep no record that needs it.
	Value func() json.RawMessage
	// Text is set for an answer in plain text, Action for an action's, and Failure for an error.
	Text      *string
	Action    *browser.Result
	Failure   *browser.Error
	HasImages bool
	// Problem, if set, says why a visit that ended well did not give its page.
	Problem string
}

func (a Answer) outcome() browser.Outcome {
	if a.Failure != nil {
		return a.Failure.Outcome
	}
	return browser.Completed
}

// observer keeps one kind of record. Calls may overlap.
type observer interface {
	before(context.Context, *Entry)
	after(context.Context, *Entry, Answer)
	close() error
}

// endListener is an observer that hears only of the ends of calls.
type endListener func(*Entry, Answer)

func (endListener) before(context.Context, *Entry) {}

func (l endListener) after(_ context.Context, entry *Entry, answer Answer) { l(entry, answer) }

func (endListener) close() error { return nil }

// source is where observers get their facts, and the masker that these pass on their way to a file.
type source struct {
	browser     *browser.Browser
	mask        *mask.Masker
	version     string
	notify      func(...string)
	session     string
	secretNames []string
}

// Journal tells each observer of every call. It is safe for concurrent use.
type Journal struct {
	observers []observer
}

// Open opens the records that config names. Close releases them.
func Open(config Config, b *browser.Browser, masker *mask.Masker) (*Journal, error) {
	kinds := []struct {
		flag string
		path string
		open func(string, source) (observer, error)
		mask *mask.Masker
	}{
		{"--audit-log", config.AuditLog, openAudit, masker.Then(config.Conceal)},
		{"--trace", config.TraceDir, openTrace, masker.Then(config.Conceal)},
		// A recording has to keep the agent's own text, even if a person has typed the same.
		{"--record", config.RecordFile, openRecorder, masker},
	}
	j := &Journal{}
	if config.OnEnd != nil {
		j.observers = append(j.observers, endListener(config.OnEnd))
	}
	from := source{browser: b, version: config.Version, notify: config.Notify, session: config.Session}
	from.secretNames = config.SecretNames
	for _, kind := range kinds {
		if kind.path == "" {
			continue
		}
		from.mask = kind.mask
		opened, err := kind.open(kind.path, from)
		if err != nil {
			closeErr := j.Close()
			return nil, errors.Join(fmt.Errorf("%s: %w. Give a path that you can write", kind.flag, err), closeErr)
		}
		j.observers = append(j.observers, opened)
	}
	return j, nil
}

// Before tells of a call that was admitted and holds its page, and has yet to act.
func (j *Journal) Before(ctx context.Context, entry *Entry) {
	for _, o := range j.observers {
		o.before(ctx, entry)
	}
}

// After tells of the end of a call, also of one that was refused. The call has had its effect by then, so an
// observer's panic is only logged: it must cost neither the answer nor the other records.
func (j *Journal) After(ctx context.Context, entry *Entry, answer Answer) {
	for _, o := range j.observers {
		_ = browser.Catch(func() error {
			o.after(ctx, entry, answer)
			return nil
		})
	}
}

// Close closes the files.
func (j *Journal) Close() error {
	var failures []error
	for _, o := range j.observers {
		failures = append(failures, o.close())
	}
	return errors.Join(failures...)
}

// appendTo opens a file for its owner alone. Each write to it is whole, also beside other writers.
func appendTo(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = file.Chmod(0o600)
	}
	return file, nil
}
