package browser

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

type consoleMessageEvent struct {
	Message traffic.ConsoleEntry
}

func (p *Page) onConsoleMessage(_ wire.Session, e consoleMessageEvent) {
	p.logLocked(e.Message)
}

func (p *Page) logLocked(entry traffic.ConsoleEntry) {
	if !p.isPrivateLocked() && !p.in.config.OffLimits.covers(entry.URL) {
		p.console.Add(entry, p.main.doc.loaderID)
	}
}

type logEntryEvent struct {
	Entry struct {
		traffic.ConsoleEntry
		Source string
	}
}

func (p *Page) onLogEntry(_ wire.Session, e logEntryEvent) {
	// A worker's own session has told its lines already.
	if e.Entry.Source != "worker" {
		p.logLocked(e.Entry.ConsoleEntry)
	}
}

// onLogLine picks uncaught exceptions out of the browser's standard error.
func (b *Browser) onLogLine(line string) {
	entry, ok := traffic.ParseUncaught(line)
	if !ok {
		return
	}
	b.update(func() {
		if b.running == nil {
			return
		}
		if p := b.running.pageOfScriptLocked(entry.URL); p != nil {
			p.logLocked(entry)
		}
	})
}

// pageOfScriptLocked returns a page that has loaded the script, or else the current page, which may be nil. The
// browser's log names no page, so this is the best that can be known.
func (in *instance) pageOfScriptLocked(address string) *Page {
	if in.current != nil && in.current.requests.Loaded(address) {
		return in.current
	}
	for _, p := range in.pages {
		if p.requests.Loaded(address) {
			return p
		}
	}
	return in.current
}
