package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

type args = toolstest.Args

// serve runs the binary as a server until the test ends.
func serve(t *testing.T, env []string, flags ...string) *toolstest.Process {
	t.Helper()
	return toolstest.Start(t, toolstest.Command(t, env, append([]string{"--pace", "fast"}, flags...)...))
}

// succeeds runs the binary and returns its output.
func succeeds(t *testing.T, env []string, flags ...string) string {
	t.Helper()
	out, log, code := toolstest.Run(t, toolstest.Command(t, env, flags...))
	if code != 0 {
		t.Fatalf("%q ended with code %d: %s", flags, code, log)
	}
	return out
}

// refuses runs the binary, which must end with code 1 and no output, and returns its complaint.
func refuses(t *testing.T, env []string, flags ...string) string {
	t.Helper()
	out, log, code := toolstest.Run(t, toolstest.Command(t, env, flags...))
	if code != 1 || out != "" || !strings.Contains(log, "chromiumfish-mcp: ") {
		t.Errorf("%q %q ended with code %d, output %.100q and log %q", env, flags, code, out, log)
	}
	return log
}

var (
	has   = expect.Contains
	lacks = expect.Lacks
)

func shellScript(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "browser")
	expect.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return path
}

// shortDir is for TMPDIR: the browser puts a socket there, and those of t.TempDir are too long for one.
func shortDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "cfm")
	expect.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// commandLines returns those of all the processes under a server.
func commandLines(server *exec.Cmd) string {
	family := browsertest.Descendants(server.Process.Pid, "")
	var lines strings.Builder
	for _, p := range browsertest.Processes() {
		if slices.Contains(family, p.PID) {
			lines.WriteString(p.CommandLine + "\n")
		}
	}
	return lines.String()
}

// wire talks to a server line by line, and fails the test if its output holds anything but JSON-RPC.
type wire struct {
	t      *testing.T
	cmd    *exec.Cmd
	in     io.WriteCloser
	exited chan struct{}

	mu    sync.Mutex
	lines []string
}

func dial(t *testing.T, env []string, flags ...string) *wire {
	t.Helper()
	return dialCommand(t, toolstest.Command(t, env, flags...))
}

func dialCommand(t *testing.T, cmd *exec.Cmd) *wire {
	t.Helper()
	w := &wire{t: t, cmd: cmd, exited: make(chan struct{})}
	w.in, _ = w.cmd.StdinPipe()
	out, _ := w.cmd.StdoutPipe()
	expect.NoError(t, w.cmd.Start())
	go func() {
		defer close(w.exited)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			var message struct{ JSONRPC string }
			if err := json.Unmarshal(lines.Bytes(), &message); err != nil || message.JSONRPC != "2.0" {
				t.Errorf("standard output has a line that is not JSON-RPC: %.300s", lines.Text())
			}
			w.mu.Lock()
			w.lines = append(w.lines, lines.Text())
			w.mu.Unlock()
		}
		_ = w.cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = w.in.Close()
		w.exitCode()
	})
	w.send(`{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18",` +
		`"capabilities":{},"clientInfo":{"name":"wire","version":"1"}}}`)
	w.await(`"id":"hello"`)
	w.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return w
}

func (w *wire) send(line string) {
	w.t.Helper()
	_, err := io.WriteString(w.in, line+"\n")
	expect.NoError(w.t, err)
}

// begin calls a tool, with id as the request's id and its progress token.
func (w *wire) begin(id, tool string, arguments args) {
	w.t.Helper()
	params, _ := json.Marshal(args{"name": tool, "arguments": arguments, "_meta": args{"progressToken": id}})
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"tools/call","params":%s}`, id, params))
}

func (w *wire) cancel(id string) {
	w.t.Helper()
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%q}}`, id))
}

// await returns the first message that holds part.
func (w *wire) await(part string) (message gson.JSON) {
	w.t.Helper()
	browsertest.Eventually(w.t, "a message with "+part, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		at := slices.IndexFunc(w.lines, func(line string) bool { return strings.Contains(line, part) })
		if at >= 0 {
			message = gson.NewFrom(w.lines[at])
		}
		return at >= 0
	})
	return message
}

func (w *wire) progress(id string) gson.JSON {
	w.t.Helper()
	return w.await(fmt.Sprintf(`"progressToken":%q`, id)).Get("params")
}

// result returns the text of a call's result.
func (w *wire) result(id string) string {
	w.t.Helper()
	return w.await(fmt.Sprintf(`"id":%q`, id)).Get("result.content.0.text").Str()
}

func (w *wire) call(id, tool string, arguments args) string {
	w.t.Helper()
	w.begin(id, tool, arguments)
	return w.result(id)
}

func (w *wire) exitCode() int {
	w.t.Helper()
	select {
	case <-w.exited:
	case <-time.After(30 * time.Second):
		w.t.Error("the server did not exit")
		_ = w.cmd.Process.Kill()
		<-w.exited
	}
	return w.cmd.ProcessState.ExitCode()
}
