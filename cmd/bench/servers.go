package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

// The contenders, as -servers names them.
const (
	ours         = "ours"
	oursHuman    = "human"
	playwright   = "playwright"
	devtools     = "devtools"
	agentBrowser = "agent-browser"
	// This one only scrapes.
	crawlee = "crawlee"
	// These two have no server. One has our switches, the other only those that a headless start needs.
	bare  = "chromium"
	plain = "plain-chromium"
	// This is bare with the least that it takes to check a form or to guard a crawl.
	checked = "checked-chromium"
)

var titles = map[string]string{
	ours:         "chromiumfish-mcp",
	oursHuman:    "with `--pace human`",
	playwright:   "Playwright MCP",
	devtools:     "DevTools MCP",
	agentBrowser: "agent-browser",
}

// dialect is how a server is started, and its own best ordinary way to do each step.
type dialect struct {
	command  func(b *bench, dir string) (*exec.Cmd, error)
	open     func(url string) toolCall
	snapshot toolCall
	click    func(ref string) toolCall
	// enter puts a text into one field.
	enter func(ref, text string) toolCall
	// fill enters formFields in one call, given the ref of each. It is nil if the default tools have no such call.
	fill func(refs []string) []toolCall
	// ref finds the ref in a snapshot's line.
	ref *regexp.Regexp
	// quit is the tool that ends a browser which would outlive the server.
	quit string
}

var dialects = map[string]dialect{
	ours:      ourDialect("fast"),
	oursHuman: ourDialect("human"),
	playwright: {
		command:  (*bench).playwrightCommand,
		open:     func(url string) toolCall { return toolCall{"browser_navigate", object{"url": url}} },
		snapshot: toolCall{"browser_snapshot", object{}},
		click:    func(ref string) toolCall { return toolCall{"browser_click", object{"target": ref}} },
		enter: func(ref, text string) toolCall {
			return toolCall{"browser_type", object{"target": ref, "text": text}}
		},
		fill: func(refs []string) []toolCall {
			fields := fieldList(refs, "target")
			for i, field := range fields {
				field["name"], field["type"] = formFields[i].label, "textbox"
			}
			return []toolCall{{"browser_fill_form", object{"fields": fields}}}
		},
		ref: regexp.MustCompile(`\[ref=(\w+)\]`),
	},
	devtools: {
		command:  (*bench).devtoolsCommand,
		open:     func(url string) toolCall { return toolCall{"navigate_page", object{"pageId": 1, "url": url}} },
		snapshot: toolCall{"take_snapshot", object{"pageId": 1}},
		click:    func(ref string) toolCall { return toolCall{"click", object{"pageId": 1, "uid": ref}} },
		enter: func(ref, text string) toolCall {
			return toolCall{"fill", object{"pageId": 1, "uid": ref, "value": text}}
		},
		fill: func(refs []string) []toolCall {
			return []toolCall{{"fill_form", object{"pageId": 1, "elements": fieldList(refs, "uid")}}}
		},
		ref: regexp.MustCompile(`uid=(\w+)`),
	},
	agentBrowser: {
		command:  (*bench).agentBrowserCommand,
		open:     func(url string) toolCall { return toolCall{"agent_browser_open", object{"url": url}} },
		snapshot: toolCall{"agent_browser_snapshot", object{}},
		click:    func(ref string) toolCall { return toolCall{"agent_browser_click", object{"selector": "@" + ref}} },
		enter: func(ref, text string) toolCall {
			return toolCall{"agent_browser_fill", object{"selector": "@" + ref, "text": text}}
		},
		ref:  regexp.MustCompile(`ref=(e\d+)`),
		quit: "agent_browser_close",
	},
}

func ourDialect(pace string) dialect {
	return dialect{
		command:  func(b *bench, dir string) (*exec.Cmd, error) { return b.ourCommand(dir, "--pace", pace), nil },
		open:     func(url string) toolCall { return toolCall{"navigate", object{"url": url}} },
		snapshot: toolCall{"snapshot", object{}},
		click:    func(ref string) toolCall { return toolCall{"click", object{"target": ref}} },
		enter: func(ref, text string) toolCall {
			return toolCall{"type_text", object{"target": ref, "text": text}}
		},
		fill: func(refs []string) []toolCall {
			return []toolCall{{"fill_form", object{"fields": fieldList(refs, "target")}}}
		},
		ref: regexp.MustCompile(`\[(e\d+)\]`),
	}
}

// fieldByField enters formFields with a call for each.
func (d dialect) fieldByField(refs []string) (calls []toolCall) {
	for i, ref := range refs {
		calls = append(calls, d.enter(ref, formFields[i].value))
	}
	return calls
}

// allFields enters formFields in as few calls as the server allows.
func (d dialect) allFields(refs []string) []toolCall {
	if d.fill == nil {
		return d.fieldByField(refs)
	}
	return d.fill(refs)
}

func fieldList(refs []string, refKey string) (fields []object) {
	for i, ref := range refs {
		fields = append(fields, object{refKey: ref, "value": formFields[i].value})
	}
	return fields
}

// refOf returns the ref of the control with a role and name in a snapshot.
func (d dialect) refOf(snapshot, role, name string) (string, error) {
	for line := range strings.Lines(snapshot) {
		if found := d.ref.FindStringSubmatch(line); found != nil && strings.Contains(line, role) &&
			strings.Contains(line, `"`+name) {
			return found[1], nil
		}
	}
	return "", fmt.Errorf("no %s %q is in the snapshot %.1000q", role, name, snapshot)
}

// peerSwitches keep a peer's browser from making traffic of its own. Each peer keeps its other switches.
func peerSwitches() []string {
	switches := []string{
		browsertest.LoopbackOnly, "--disable-background-networking", "--disable-component-update", "--disable-sync",
	}
	if os.Geteuid() == 0 {
		switches = append(switches, "--no-sandbox")
	}
	return switches
}

func (b *bench) module(path string) string { return filepath.Join(b.peers, "node_modules", path) }

func (b *bench) ourCommand(dir string, args ...string) *exec.Cmd {
	return b.command(dir, b.binary, append(args,
		"--chrome-path", b.chrome, "--browser-arg", browsertest.LoopbackOnly, "--persona-seed", "bench",
		"--timezone", "system", "--output-dir", dir)...)
}

func (b *bench) playwrightCommand(dir string) (*exec.Cmd, error) {
	config, err := json.Marshal(object{
		"browser": object{"browserName": "chromium", "launchOptions": object{"args": peerSwitches()}},
	})
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "config.json")
	cmd := b.command(dir, "node", b.module(".bin/playwright-mcp"), "--headless", "--isolated",
		"--executable-path", b.chrome, "--config", file)
	return cmd, os.WriteFile(file, config, 0o600)
}

func (b *bench) devtoolsCommand(dir string) (*exec.Cmd, error) {
	cmd := b.command(dir, "node", b.module(".bin/chrome-devtools-mcp"),
		"--headless", "--isolated", "--executablePath", b.chrome, "--no-usage-statistics", "--no-performance-crux")
	for _, arg := range peerSwitches() {
		cmd.Args = append(cmd.Args, "--chromeArg="+arg)
	}
	cmd.Env = append(cmd.Env, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1")
	return cmd, nil
}

// agentBrowserCommand runs the native program, as a global install does, and so spares it the start of Node.js.
func (b *bench) agentBrowserCommand(dir string) (*exec.Cmd, error) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := b.module("agent-browser/bin/agent-browser-" + runtime.GOOS + "-" + arch)
	cmd := b.command(dir, program, "mcp")
	cmd.Env = append(cmd.Env, "AGENT_BROWSER_SOCKET_DIR="+dir, "AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_EXECUTABLE_PATH="+b.chrome, "AGENT_BROWSER_ARGS="+strings.Join(peerSwitches(), ","))
	// The package's install script, which is not run, would do this.
	return cmd, os.Chmod(program, 0o755)
}
