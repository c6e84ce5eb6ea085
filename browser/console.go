package browser

import (
	"cmp"
	"context"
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

// RequestInfo summarises a request.
type RequestInfo struct {
	Index   int    `json:"index"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Type    string `json:"type"`
	Status  int    `json:"status,omitempty"`
	Error   string `json:"error,omitempty"`
	Pending bool   `json:"pending,omitempty"`
}

// Failed says whether the request got an error status or no answer.
func (r RequestInfo) Failed() bool { return r.Status >= 400 || (r.Error != "" && r.Error != aborted) }

func (r *request) info() RequestInfo {
	return RequestInfo{Index: r.index, Method: r.method, URL: Clip(r.url, 500), Type: strings.ToLower(r.kind), Status: r.status, Error: r.failure, Pending: !r.ended && r.status == 0}
}

// Requests returns the page's latest requests, oldest first.
func (p *Page) Requests() (list []RequestInfo) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	for _, r := range p.recent {
		list = append(list, r.info())
	}
	return list
}

// RequestDetail is a request in full, less its credentials.
type RequestDetail struct {
	RequestInfo
	RequestHeaders  map[string]string `json:"requestHeaders"`
	RequestBody     string            `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders"`
	ResponseBody    string            `json:"responseBody,omitempty"`
	Note            string            `json:"note,omitempty"`
}

var credentialHeader = regexp.MustCompile(`(?i)cookie|authorization|api-?key|token|secret`)

func withoutCredentials(headers map[string]string) map[string]string {
	shown := map[string]string{}
	for name, value := range headers {
		if shown[name] = Clip(value, 500); credentialHeader.MatchString(name) {
			shown[name] = "<hidden>"
		}
	}
	return shown
}

// Request returns one of Requests in full, with at most limit characters of each body. It needs Config.Debug.
func (p *Page) Request(ctx context.Context, index, limit int) (RequestDetail, error) {
	r := locked(p.b, func() (found request) {
		if at := slices.IndexFunc(p.recent, func(r *request) bool { return r.index == index }); at >= 0 {
			found = *p.recent[at]
		}
		return found
	})
	if r.index == 0 {
		return RequestDetail{}, Errorf("not_found", "request %d is not among this page's latest %d. List the requests again", index, maxKeptRequests)
	}
	body, err := p.responseBody(ctx, &r)
	detail := RequestDetail{
		RequestInfo: r.info(), RequestHeaders: withoutCredentials(r.sentHeaders), ResponseHeaders: withoutCredentials(r.gotHeaders),
		RequestBody: Clip(r.sentBody, limit), ResponseBody: Clip(body, limit),
	}
	if _, refused := wire.Refusal(err); refused {
		detail.Note, err = "The browser no longer holds the response body.", nil
	} else if detail.ResponseBody != body || detail.RequestBody != r.sentBody {
		detail.Note = fmt.Sprintf("Bodies are truncated to %d characters; the response has %d.", limit, Length(body))
	}
	return detail, cmp.Or(err, context.Cause(ctx))
}
