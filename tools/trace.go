package tools

import (
	"bytes"
	"context"
	_ "embed" // for the report's template
	"encoding/base64"
	"fmt"
	"html/template"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

const (
	// maxTracePictures bounds the bytes of screenshots in a report; later calls are listed without one.
	maxTracePictures = 100 << 20
	maxTraceText     = 4000
	maxTraceLines    = 30
)

//go:embed trace.html
var traceTemplate string

// trace appends to an HTML report, which is therefore readable wherever a crash cuts it off.
type trace struct {
	file     *os.File
	template *template.Template
	started  time.Time

	mu       sync.Mutex
	last     int
	numbers  map[*call]int
	pictures int
	// told holds, for each open page, the last console line and the failed requests that the report has.
	told map[*browser.Page]*toldOfPage
}

type toldOfPage struct {
	console  int
	requests map[int]bool
}

type traceEntry struct {
	Number                                        int
	At, Tool, Arguments, Took, URL, Error, Result string
	Outcome                                       browser.Outcome
	Console                                       []browser.ConsoleLine
	Requests                                      []string
	Picture                                       template.URL
}

func openTrace(s *Server, dir string) (_ observer, err error) {
	t := &trace{started: time.Now(), numbers: map[*call]int{}, told: map[*browser.Page]*toldOfPage{}}
	if t.template, err = template.New("").Parse(traceTemplate); err != nil {
		return nil, err
	}
	if t.file, err = appendTo(filepath.Join(dir, fmt.Sprintf("trace-%s-%d.html", t.started.Format("20060102-150405"), os.Getpid()))); err != nil {
		return nil, err
	}
	t.write("head", object{"Started": t.started.Format("2006-01-02 15:04:05 MST"), "Version": s.config.Version})
	slog.Info("Writing a trace.", "path", t.file.Name())
	return t, nil
}

func (t *trace) close() error { return t.file.Close() }

func (t *trace) write(part string, data any) {
	var out bytes.Buffer
	err := t.template.ExecuteTemplate(&out, part, data)
	if err == nil {
		_, err = t.file.Write(out.Bytes())
	}
	if err != nil {
		slog.Error("The trace can't be written.", "error", err)
	}
}

func (t *trace) entry(c *call) traceEntry {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.numbers[c] == 0 {
		t.last++
		t.numbers[c] = t.last
	}
	return traceEntry{
		Number: t.numbers[c], At: fmt.Sprintf("%.2f s", c.started.Sub(t.started).Seconds()), Tool: browser.Clip(c.name, 100),
		Arguments: browser.Clip(string(c.server.mask.json(encode(c.arguments))), maxTraceText),
	}
}

func (t *trace) before(c *call) { t.write("begun", t.entry(c)) }

func (t *trace) after(c *call, r reply) {
	mask, e := c.server.mask, t.entry(c)
	e.Outcome, e.Took, e.URL = r.outcome(), fmt.Sprintf("%d ms", time.Since(c.started).Milliseconds()), mask.text(bareURL(c.address()))
	if e.Result = string(mask.json(r.value())); r.text != nil {
		e.Result = mask.text(*r.text)
	}
	if e.Result = browser.Clip(e.Result, maxTraceText); r.failure != nil {
		e.Error = mask.text(r.failure.Code + ": " + r.failure.Message)
	}
	var picture []byte
	if c.page != nil && (c.tool.effect != reads || r.failure != nil || r.images != nil) {
		ctx, cancel := context.WithTimeout(c.ctx, 2*time.Second)
		defer cancel()
		if shot, err := c.page.Screenshot(ctx, browser.ShotOptions{Format: "jpeg", MaxSide: 900}); err == nil {
			picture = shot.Images[0]
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.numbers, c)
	if t.pictures += len(picture); picture != nil && t.pictures <= maxTracePictures {
		e.Picture = template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(picture))
	}
	t.addNews(c, &e)
	t.write("ended", e)
}

// addNews adds the console lines and failed requests that the report does not have yet. The caller holds mu.
func (t *trace) addNews(c *call, e *traceEntry) {
	open := map[*browser.Page]*toldOfPage{}
	for _, page := range c.server.browser.OpenPages() {
		before, now := t.told[page], &toldOfPage{requests: map[int]bool{}}
		if open[page] = now; before == nil {
			before = &toldOfPage{}
		}
		for _, line := range page.Console() {
			if now.console = line.Index; line.Index > before.console && len(e.Console) < maxTraceLines {
				line.Text = c.server.mask.text(line.Text)
				e.Console = append(e.Console, line)
			}
		}
		for _, r := range page.Requests() {
			if now.requests[r.Index] = r.Failed(); r.Failed() && !before.requests[r.Index] && len(e.Requests) < maxTraceLines {
				answer := r.Error
				if r.Status != 0 {
					answer = fmt.Sprint("HTTP ", r.Status)
				}
				e.Requests = append(e.Requests, c.server.mask.text(fmt.Sprintf("%s %s: %s", r.Method, r.URL, answer)))
			}
		}
	}
	t.told = open
}
