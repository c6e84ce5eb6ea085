// Package process starts a browser, connects to it, and ends it with all its children.
package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
)

const (
	keptLines = 30
	maxLine   = 4096
)

// Transport carries CDP messages.
type Transport interface {
	cdp.WebSocketable
	io.Closer
}

// Command describes a browser to start.
type Command struct {
	Path       string
	Args       []string
	Env        []string // added to the server's own
	ProfileDir string
	OnLine     func(line string) // hears standard error; may be nil
}

// Process is a running browser.
type Process struct {
	Transport Transport
	cmd       *exec.Cmd
	stderr    *tail
	exited    chan struct{}
}

func start(c Command, transportFlag string, files ...*os.File) (*Process, error) {
	p := &Process{stderr: &tail{onLine: c.OnLine}, exited: make(chan struct{})}
	p.cmd = exec.Command(c.Path, append([]string{transportFlag, "--user-data-dir=" + c.ProfileDir}, c.Args...)...)
	// The server's own settings may hold passwords.
	p.cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "CHROMIUMFISH_MCP_") }), c.Env...)
	p.cmd.Stderr = p.stderr
	p.cmd.ExtraFiles = files
	// The crash handler leaves our process group and holds standard error open a little longer.
	p.cmd.WaitDelay = 100 * time.Millisecond
	killChildren, err := startGroup(p.cmd)
	if err != nil {
		return nil, fmt.Errorf("%s can't be run: %w. Check --chrome-path or CHROME_BIN", c.Path, err)
	}
	go func() {
		_ = p.cmd.Wait()
		killChildren()
		close(p.exited)
	}()
	return p, nil
}

// StartOnPort connects over a loopback port, for systems that can't hand a child extra pipes.
func StartOnPort(ctx context.Context, c Command) (*Process, error) {
	portFile := filepath.Join(c.ProfileDir, "DevToolsActivePort")
	_ = os.Remove(portFile)
	p, err := start(c, "--remote-debugging-port=0")
	if err != nil {
		return nil, err
	}
	for {
		written, _ := os.ReadFile(portFile)
		if port, path, ok := strings.Cut(strings.TrimSpace(string(written)), "\n"); ok {
			socket := &cdp.WebSocket{}
			if socket.Connect(ctx, "ws://127.0.0.1:"+strings.TrimSpace(port)+path, nil) == nil {
				p.Transport = socket
				return p, nil
			}
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-p.exited:
			return nil, p.Diagnose()
		case <-ctx.Done():
			p.Stop(0)
			return nil, context.Cause(ctx)
		}
	}
}

// PID is the id of the browser's main process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop gives the browser that long to exit by itself, then kills it.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill()
		select {
		case <-p.exited:
		case <-time.After(5 * time.Second):
		}
	}
	if p.Transport != nil {
		_ = p.Transport.Close()
	}
}

// tail keeps the last lines written to it.
type tail struct {
	onLine  func(string)
	mu      sync.Mutex
	partial []byte
	lines   []string
}

func (t *tail) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		t.partial = append(t.partial, piece[:min(len(piece), maxLine-len(t.partial))]...)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			continue
		}
		line := strings.TrimSpace(string(t.partial))
		t.partial = t.partial[:0]
		t.mu.Lock()
		t.lines = append(t.lines[max(0, len(t.lines)-keptLines):], line)
		t.mu.Unlock()
		if t.onLine != nil {
			t.onLine(line)
		}
	}
	return len(data), nil
}
