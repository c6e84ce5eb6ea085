package tools

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

const (
	scriptVersion  = 1
	maxScriptSteps = 10_000
)

// script is the stored format of a recording.
type script struct {
	Version int      `json:"version"`
	Hosts   []string `json:"hosts"`
	Steps   []step   `json:"steps"`
}

// recorder rewrites its file after each completed step, so that it is whole at any moment.
type recorder struct {
	path   string
	mu     sync.Mutex
	script script
	pages  pageOrder
}

// pageOrder holds page ids in the order that steps came upon them. A recording's page-2 is the second of these,
// since real ids also count pages that only failed or unrecorded calls opened.
type pageOrder []string

func (o *pageOrder) learn(c *call) {
	for _, page := range append([]*browser.Page{c.page}, c.server.browser.OpenPages()...) {
		if page != nil && !slices.Contains(*o, page.ID()) && (page == c.page || page.URL() != "about:blank") {
			*o = append(*o, page.ID())
		}
	}
}

func openRecorder(_ *Server, path string) (observer, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder", path)
	}
	return &recorder{path: path, script: script{Version: scriptVersion, Hosts: []string{}}}, os.MkdirAll(filepath.Dir(path), 0o700)
}

func (*recorder) close() error { return nil }

// before makes the targets durable now, while their elements are still in the page.
func (*recorder) before(c *call) {
	if c.tool.replay == notRecorded || c.arguments["cursor"] != nil {
		return
	}
	_ = json.Unmarshal(encode(c.arguments), &c.durable)
	delete(c.durable, "returnSnapshot")
	for name, property := range c.tool.schema.Properties {
		if property.Default != nil && c.durable[name] == property.Default {
			delete(c.durable, name)
		}
	}
	if c.page != nil {
		makeDurable(c, c.durable)
	}
}

// makeDurable rewrites refs and frame ids wherever arguments hold them. A ref that fails here fails the call too.
func makeDurable(c *call, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			makeDurable(c, item)
		}
	case map[string]any:
		frameID, _ := value["frameId"].(string)
		for _, name := range []string{"toTarget", "target"} {
			given, _ := value[name].(string)
			durable, err := c.page.Durable(c.ctx, browser.Target{Selector: given, FrameID: frameID})
			if err == nil && given != "" {
				value[name] = durable.Selector
			}
			if delete(value, "frameId"); durable.FrameID != "" {
				value["frameId"] = durable.FrameID
			}
		}
		for _, inner := range value {
			makeDurable(c, inner)
		}
	}
}

func (r *recorder) after(c *call, answer reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.durable == nil || len(r.script.Steps) >= maxScriptSteps || (answer.failure != nil && !keepFilledFields(c.durable, answer)) {
		return
	}
	if len(r.script.Steps) == 0 {
		r.keepEarlier()
	}
	if r.pages.learn(c); c.durable["pageId"] != nil {
		c.durable["pageId"] = fmt.Sprint("page-", slices.Index(r.pages, fmt.Sprint(c.durable["pageId"]))+1)
	}
	addresses := []string{c.address()}
	if answer.result != nil {
		addresses = append(addresses, answer.result.URL)
	}
	for _, address := range addresses {
		if parsed, err := url.Parse(bareURL(address)); err == nil && parsed.Host != "" && !slices.Contains(r.script.Hosts, parsed.Host) {
			r.script.Hosts = append(r.script.Hosts, parsed.Host)
		}
	}
	r.script.Steps = append(r.script.Steps, step{c.name, c.durable})
	if err := writeJSON(r.path, c.server.mask.json(encode(r.script))); err != nil {
		slog.Error("The recording can't be written.", "error", err)
	}
}

// keepFilledFields cuts a failed fill_form down to the fields that it did fill, and says whether there are any.
func keepFilledFields(arguments map[string]any, answer reply) bool {
	var failure struct{ Fields []struct{ OK bool } }
	given, _ := arguments["fields"].([]any)
	if json.Unmarshal(answer.value(), &failure) != nil || len(failure.Fields) != len(given) {
		return false
	}
	var filled []any
	for i, field := range failure.Fields {
		if field.OK {
			filled = append(filled, given[i])
		}
	}
	arguments["fields"] = filled
	return filled != nil
}

// keepEarlier moves an older recording aside, since a client may restart the server with the same flags.
func (r *recorder) keepEarlier() {
	if info, err := os.Stat(r.path); err == nil && info.Size() > 0 {
		_ = os.Rename(r.path, fmt.Sprintf("%s.%s.bak", r.path, info.ModTime().Format("20060102-150405.000")))
	}
}
