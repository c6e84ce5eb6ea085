// Package har writes a session's traffic to a file in the HTTP Archive format 1.2, with its credentials masked.
package har

import (
	"fmt"
	"log/slog"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

const (
	// maxBytesWithBodies is the size of the file from which entries have no bodies, and maxBytes where it ends.
	maxBytesWithBodies = 256 << 20
	maxBytes           = 1 << 30
)

// Config says where to write, and what to hide.
type Config struct {
	Path, Version string
	Mask          *mask.Masker
	// Secrets are the values that Mask hides.
	Secrets []string
	// Notify tells the client that the file has begun to miss requests.
	Notify func(...string)
	// Conceal, if set, hides what a person has typed.
	Conceal func(string) string
	// Headers are the user's own, and Passwords those in the configuration. They are hidden however plain they are.
	Headers   []browser.Header
	Passwords []string
}

// Writer is a browser.Archive. It is safe for concurrent use.
type Writer struct {
	redactor *redactor
	notify   func(...string)

	mu   sync.Mutex
	file *file
	// lost counts the entries that the file lacks, and cause is why it lacks the first.
	lost  int
	cause string
}

// Open starts the file. Close releases it.
func Open(config Config) (*Writer, error) {
	f, err := create(config.Path, jsontext.Encode(config.Version))
	if err != nil {
		return nil, fmt.Errorf("--har: %w", err)
	}
	return &Writer{redactor: newRedactor(config), notify: config.Notify, file: f}, nil
}

// Add writes an exchange. Masking is slow, so one at a time keeps it to one core.
func (w *Writer) Add(e browser.Exchange) {
	w.redactor.learnFrom(e)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.file.end > maxBytes {
		w.loseLocked(1, "the file has reached 1 GiB")
		return
	}
	if w.file.end > maxBytesWithBodies && (e.Body != "" || e.SentBody != "") {
		e.Body = ""
		e.SentBody = ""
		e.LeftOut = "the file has reached 256 MiB"
	}
	if err := w.file.add(jsontext.Encode(newEntry(e, w.redactor.current()))); err != nil {
		w.loseLocked(1, err.Error())
	}
}

// Missed notes exchanges that never reached Add.
func (w *Writer) Missed(count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.loseLocked(count, "requests came faster than they could be written")
}

// Typing has a password hidden from here on.
func (w *Writer) Typing(password string) { w.redactor.addPassword(password) }

func (w *Writer) loseLocked(count int, cause string) {
	if w.lost == 0 {
		w.cause = cause
		slog.Error("The HAR file is missing requests.", "cause", cause)
		w.notify("The HAR file is missing requests: " + cause + ". Tell the user.")
	}
	w.lost += count
}

// Close fails if the file lacks any request. A nil *Writer has nothing to close.
func (w *Writer) Close() error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.file.close(); err != nil {
		return fmt.Errorf("--har: %w", err)
	}
	if w.lost > 0 {
		return fmt.Errorf("--har: the file is valid, but lacks %d requests: %s", w.lost, w.cause)
	}
	return nil
}
