package tools

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// observer hears of every call. before runs only for calls that are admitted, with the page held; after, for all.
// Calls may overlap.
type observer interface {
	before(*call)
	after(*call, reply)
	close() error
}

func (s *Server) openObservers() error {
	for _, wanted := range []struct {
		flag, path string
		open       func(*Server, string) (observer, error)
	}{{"--audit-log", s.config.AuditLog, openAudit}, {"--trace", s.config.TraceDir, openTrace}, {"--record", s.config.RecordFile, openRecorder}} {
		if wanted.path == "" {
			continue
		}
		o, err := wanted.open(s, wanted.path)
		if err != nil {
			return fmt.Errorf("%s: %w. Give a path that you can write", wanted.flag, err)
		}
		s.observers = append(s.observers, o)
	}
	return nil
}

func (s *Server) closeObservers() (err error) {
	for _, o := range s.observers {
		err = errors.Join(err, o.close())
	}
	return err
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

type audit struct{ file *os.File }

func openAudit(_ *Server, path string) (observer, error) {
	file, err := appendTo(path)
	return audit{file}, err
}

type auditLine struct {
	Time       string          `json:"time"`
	Tool       string          `json:"tool"`
	Outcome    browser.Outcome `json:"outcome"`
	Code       string          `json:"code,omitempty"`
	DurationMs int64           `json:"durationMs"`
	URL        string          `json:"url,omitempty"`
	TextLength *int            `json:"textLength,omitempty"`
	// Via is the tool on whose behalf this one ran.
	Via string `json:"via,omitempty"`
}

func (audit) before(*call) {}

func (a audit) close() error { return a.file.Close() }

func (a audit) after(c *call, r reply) {
	line := auditLine{
		Time: c.started.UTC().Format("2006-01-02T15:04:05.000Z"), Tool: browser.Clip(c.name, 100), Outcome: r.outcome(),
		DurationMs: time.Since(c.started).Milliseconds(), URL: bareURL(c.address()), TextLength: typedLength(c.arguments),
	}
	if r.failure != nil {
		line.Code = r.failure.Code
	}
	if c.parent != nil {
		line.Via = c.parent.name
	}
	if _, err := a.file.Write(append(c.server.mask.json(encode(line)), '\n')); err != nil {
		slog.Error("The audit log can't be written.", "error", err)
	}
}

// address is the URL that a call asked for, or else that of its page.
func (c *call) address() string {
	asked, _ := c.arguments["url"].(string)
	if c.page == nil {
		return asked
	}
	return cmp.Or(asked, c.page.URL())
}

var privateParts = regexp.MustCompile(`(?s)^([^:/?#]+:/+)?(?:[^/]*@)?([^?#]*).*$`)

// bareURL drops credentials, query and fragment, and all but the scheme of an address that holds its own content.
func bareURL(address string) string {
	if scheme := inlineScheme.FindString(address); scheme != "" {
		return scheme
	}
	return browser.Clip(privateParts.ReplaceAllString(address, "$1$2"), 500)
}

var inlineScheme = regexp.MustCompile(`(?i)^\s*(data|javascript):`)

// typedLength counts the text that a call types, or is nil if it types none.
func typedLength(arguments map[string]any) *int {
	var texts []any
	if _, types := arguments["target"]; types {
		texts = append(texts, arguments["text"])
	}
	fields, _ := arguments["fields"].([]any)
	for _, field := range fields {
		if field, ok := field.(map[string]any); ok {
			texts = append(texts, field["value"])
		}
	}
	var total *int
	for _, text := range append(texts, arguments["promptText"]) {
		if text, ok := text.(string); ok {
			total = new(*cmp.Or(total, new(0)) + browser.Length(text))
		}
	}
	return total
}
