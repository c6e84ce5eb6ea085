package tools

import (
	"cmp"
	"log/slog"
	"os"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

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
