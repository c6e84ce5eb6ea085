package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	maxConsoleLines = 500
	maxConsoleText  = 2000
)

// ConsoleLine is a console message, an uncaught exception or a complaint of the browser's.
type ConsoleLine struct {
	// Index counts up through the page's life.
	Index  int    `json:"index"`
	Level  string `json:"level"`
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
	// Earlier marks a line from a document that the page has since left.
	Earlier  bool `json:"earlier,omitempty"`
	document string
}

type consoleEntry struct {
	Level, Text, URL string
	Line, LineNumber int
}

func (p *Page) log(e consoleEntry) {
	line := ConsoleLine{Index: 1, Level: strings.Replace(e.Level, "verbose", "debug", 1), Text: Clip(e.Text, maxConsoleText), document: p.main.doc.loaderID}
	if line.Source = Clip(e.URL, 300); e.URL != "" && e.Line+e.LineNumber > 0 {
		line.Source += fmt.Sprint(":", e.Line+e.LineNumber)
	}
	if len(p.console) > 0 {
		line.Index = p.console[len(p.console)-1].Index + 1
	}
	p.console = bounded(p.console, maxConsoleLines, line)
}

func (p *Page) onConsoleMessage(_ wire.Session, e struct{ Message consoleEntry }) { p.log(e.Message) }

func (p *Page) onLogEntry(_ wire.Session, e struct {
	Entry struct {
		consoleEntry
		Source string
	}
},
) {
	// A worker's own session has told its lines already.
	if e.Entry.Source != "worker" {
		p.log(e.Entry.consoleEntry)
	}
}

var uncaughtLine = regexp.MustCompile(`:CONSOLE[:(]\d+\)?\] "(Uncaught .*?)(?:", source: (\S*) \(\d+\))?$`)

// onLogLine picks uncaught exceptions out of the browser's log. The log names no page, so the line goes to the
// page that loaded its script, or else the current one.
func (in *instance) onLogLine(line string) {
	parts := uncaughtLine.FindStringSubmatch(line)
	if parts == nil {
		return
	}
	in.b.update(func() {
		owner := in.current
		loaded := func(p *Page) bool {
			return p != nil && slices.ContainsFunc(p.recent, func(r *request) bool { return r.url == parts[2] })
		}
		if at := slices.IndexFunc(in.pages, loaded); at >= 0 && !loaded(owner) {
			owner = in.pages[at]
		}
		if owner != nil {
			owner.log(consoleEntry{Level: "error", Text: parts[1], URL: parts[2]})
		}
	})
}

// Console returns the page's latest console lines. It needs Config.Debug.
func (p *Page) Console() []ConsoleLine {
	return locked(p.b, func() []ConsoleLine {
		lines := slices.Clone(p.console)
		for i := range lines {
			lines[i].Earlier = lines[i].document != p.main.doc.loaderID
		}
		return lines
	})
}
