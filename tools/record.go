package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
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

// Replay runs a recording through the same wrapper as a client's calls, and writes a JSON line for each reading step.
func (s *Server) Replay(ctx context.Context, recording []byte, out io.Writer) error {
	var recorded script
	if err := decodeUserJSON(recording, &recorded); err != nil {
		return fmt.Errorf("the file is no recording: %w", err)
	}
	switch {
	case recorded.Version > scriptVersion:
		return fmt.Errorf("the recording has format version %d, and this server reads up to %d. Upgrade the server", recorded.Version, scriptVersion)
	case recorded.Version < 1 || len(recorded.Steps) == 0:
		return fmt.Errorf(`the file is no recording: it needs "version": %d and a list of "steps"`, scriptVersion)
	}
	failure := func(i int, err error) error {
		return fmt.Errorf("step %d of %d (%s %.200s) failed: %s", i+1, len(recorded.Steps), recorded.Steps[i].Tool,
			s.mask.json(encode(recorded.Steps[i].Arguments)), s.mask.text(err.Error()))
	}
	// A mistake in a late step must not leave the early ones done.
	for i, st := range recorded.Steps {
		if t := s.own[st.Tool]; t == nil {
			return failure(i, fmt.Errorf("there is no tool %q. No step was run", st.Tool))
		} else if err := t.schema.RefuseUnknown("", st.Arguments); err != nil {
			return failure(i, fmt.Errorf("%w. No step was run", err))
		}
	}
	for i, st := range recorded.Steps {
		c := &call{ctx: ctx, server: s, name: st.Tool}
		r := s.invoke(c, st.Arguments)
		if err := strayed(r); err != nil {
			return failure(i, err)
		}
		if c.tool.replay != printed {
			continue
		}
		if _, err := fmt.Fprintf(out, "%s\n", s.mask.json(merge(object{"step": i + 1, "tool": st.Tool}, object{"result": r.value()}))); err != nil {
			return err
		}
	}
	return nil
}

// strayed says why a step can't be built on. With no model to read its changes, a blocked navigation is a failure.
func strayed(r reply) error {
	if r.failure != nil {
		return fmt.Errorf("%s (%s, outcome %s)", r.failure.Message, r.failure.Code, r.failure.Outcome)
	}
	if r.result != nil && r.result.Changes != nil && r.result.Changes.NavigationBlocked() {
		return fmt.Errorf("its navigation to %s was blocked. Add the host with --allowed-host", r.result.Changes.BlockedHosts[0])
	}
	return nil
}
