//go:build long

package tools_test

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// quietTime is how long a test looks for work that must not happen. A slow machine can only hide a fault.
const quietTime = 2500 * time.Millisecond

// pausable is a server with a viewer that needs no browser.
type pausable struct {
	*toolstest.Client
	t      *testing.T
	server *tools.Server
	site   *browsertest.Site
	viewer *websocket.Conn

	mu    sync.Mutex
	state string
}

func newPausable(t *testing.T, change func(*tools.Config)) *pausable {
	t.Helper()
	config := toolstest.Config(t)
	config.LiveView = "0"
	config.LiveViewFile = filepath.Join(t.TempDir(), "address")
	config.Caps = []string{"all"}
	config.AllowEval = true
	if change != nil {
		change(&config)
	}
	server, err := tools.New(config)
	expect.NoError(t, err)
	t.Cleanup(func() { expect.NoError(t, server.Close()) })
	p := &pausable{Client: toolstest.Attach(t, server), t: t, server: server, site: browsertest.NewSite(t)}
	socket := strings.Replace(strings.TrimSpace(content(t, config.LiveViewFile)), "/?", "/socket?", 1)
	p.viewer, _, err = websocket.Dial(t.Context(), socket, nil) //nolint:bodyclose // the library closes the body
	expect.NoError(t, err)
	p.viewer.SetReadLimit(-1)
	var reading sync.WaitGroup
	reading.Go(p.readStates)
	t.Cleanup(reading.Wait)
	return p
}

func (p *pausable) readStates() {
	for {
		_, message, err := p.viewer.Read(p.t.Context())
		if err != nil {
			return
		}
		if bytes.HasPrefix(message, []byte(`{"type":"state"`)) {
			p.mu.Lock()
			p.state = string(message)
			p.mu.Unlock()
		}
	}
}

// command sends what a button of the page would, and waits until the state has part in it.
func (p *pausable) command(kind, part string) {
	p.t.Helper()
	expect.NoError(p.t, wsjson.Write(p.t.Context(), p.viewer, args{"type": kind, "session": "default"}))
	browsertest.Eventually(p.t, part, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return strings.Contains(p.state, part)
	})
}

func (p *pausable) pause()  { p.command("pause", `"paused":true`) }
func (p *pausable) resume() { p.command("resume", `"paused":false`) }

// list serves a list of four pages. The second is answered once pauseAmid has paused the session.
func (p *pausable) list(path string) (address string, pauseAmid func()) {
	paused := make(chan struct{})
	for page := 1; page <= 4; page++ {
		html := fmt.Sprintf(`<li><a href="%s/item%d">Item %[2]d</a></li>`, path, page)
		if page < 4 {
			html += fmt.Sprintf(`<a id=next href="%s/%d">Next</a>`, path, page+1)
		}
		p.site.Page(fmt.Sprintf("%s/item%d", path, page), "<h1>Detail</h1>")
		p.site.Handle(path+"/"+strconv.Itoa(page), func(w http.ResponseWriter, r *http.Request) {
			if page == 2 {
				select {
				case <-paused:
				case <-r.Context().Done():
				}
			}
			browsertest.HTML(html)(w, r)
		})
	}
	return p.site.URL + path + "/1", func() {
		p.site.Await(path + "/2")
		p.pause()
		close(paused)
	}
}

func (p *pausable) staysUnrequested(path string) {
	p.t.Helper()
	time.Sleep(quietTime)
	same(p.t, len(p.site.Requests(path)), 0)
}

const listRecipe = `"rows": "li", "fields": [{"name": "link", "selector": "a", "attr": "href"}]`

func TestLongPauseStopsCallsOfManyPages(t *testing.T) {
	p := newPausable(t, nil)
	fields := []args{{"name": "link", "selector": "a", "attr": "href"}}
	detail := args{"link": "link", "fields": []args{{"name": "title", "selector": "h1"}}}

	address, pauseAmid := p.list("/paged")
	p.Go(address)
	paged := begin(t.Context(), p.Client, "extract",
		args{"rows": "li", "fields": fields, "next": "#next", "detail": detail})
	pauseAmid()
	paged().Is("complete", false).Is("rowCount", 2).Has("a person has paused", "detailError")
	same(t, len(p.site.Requests("/paged/3"))+len(p.site.Requests("/paged/item1")), 0)
	p.resume()

	address, pauseAmid = p.list("/stepped")
	p.Go(address)
	next := args{"tool": "click", "arguments": args{"target": "#next"}}
	stepped := begin(t.Context(), p.Client, "extract",
		args{"rows": "li", "fields": fields, "steps": []args{next, next}})
	pauseAmid()
	stepped().Is("code", "paused").Is("outcome", "partial")
	p.OK("snapshot", nil).Has("Item 2")

	read := begin(t.Context(), p.Client, "read_pages", args{"urls": []string{p.site.Page("/read", "<p>Text")}})
	detailed := begin(t.Context(), p.Client, "extract", args{"rows": "li", "fields": fields, "detail": detail})
	p.staysUnrequested("/read")
	same(t, len(p.site.Requests("/stepped/item2")), 0)
	p.resume()
	read().Is("results.0.ok", true)
	detailed().Is("complete", true).Has("Detail")
}

func TestLongPauseHoldsAReplayAmidAList(t *testing.T) {
	p := newPausable(t, nil)
	address, pauseAmid := p.list("/list")
	recording := fmt.Sprintf(`{"version": 1, "steps": [{"tool": "navigate", "arguments": {"url": %q}},
		{"tool": "extract", "arguments": {%s, "next": "#next"}}]}`, address, listRecipe)
	var out bytes.Buffer
	done := make(chan error, 1)
	go func() { done <- p.server.Replay(t.Context(), []byte(recording), &out) }()
	pauseAmid()
	p.command("takeOver", `"control":"you"`)
	p.resume()
	p.staysUnrequested("/list/3")
	p.command("handBack", `"control":"agent"`)
	expect.NoError(t, <-done)
	expect.Contains(t, out.String(), "item4")
}

func TestLongPauseHoldsAScrape(t *testing.T) {
	const next = `{"tool": "click", "arguments": {"target": "#next"}}`
	p := newPausable(t, nil)
	for name, more := range map[string]string{
		"paged":   `"next": "#next"`,
		"stepped": `"steps": [` + next + "," + next + "," + next + "]",
	} {
		address, pauseAmid := p.list("/" + name)
		output := filepath.Join(t.TempDir(), "rows.jsonl")
		done := make(chan error, 1)
		go func() {
			_, err := p.server.Scrape(t.Context(), tools.Scrape{
				URLs: []string{address}, Format: "markdown", Recipe: []byte("{" + listRecipe + "," + more + "}"),
				Options: crawl.Options{Output: output},
			})
			done <- err
		}()
		pauseAmid()
		p.staysUnrequested("/" + name + "/3")
		p.resume()
		expect.NoError(t, <-done)
		same(t, strings.Contains(content(t, output), `"error"`), false)
		expect.Contains(t, content(t, output), "item4")
	}
}

func TestLongPauseHoldsWatches(t *testing.T) {
	p := newPausable(t, nil)
	messages := logMessages(p.Client)
	p.Go(p.site.Page("/", "<p>Sold out"))
	p.OK("watch_page", args{"selector": "p", "reloadEveryMs": 1000})
	p.pause()
	// Reading waits for a reload that had begun.
	p.OK("snapshot", nil)
	p.site.Page("/", "<p>3 left")
	loads := len(p.site.Requests("/"))
	time.Sleep(quietTime)
	same(t, len(p.site.Requests("/")), loads)
	p.OK("list_watches", nil).Is("watches.0.state", "paused").Is("watches.0.changes", 0)
	p.resume()
	nextMessageHas(t, messages, `shows "3 left" in place of "Sold out"`)
}

func TestLongPauseStopsTheChallengeSolver(t *testing.T) {
	p := newPausable(t, mockVendors(t))
	widget := mockWidget(mockTurnstile, "cf-turnstile-response", "")
	p.Go(p.site.Page("/", "<title>Just a moment...</title>"+widget))
	solved := begin(t.Context(), p.Client, "solve_challenge", args{"timeoutMs": 120_000})
	told(t, p.site, "ticked")
	p.command("takeOver", `"control":"you"`)
	solved().Is("code", "paused")
	told(t, p.site, "ticked")
}
