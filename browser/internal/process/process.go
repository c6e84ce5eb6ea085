// Package process starts a browser, connects to it, and ends it with all its children.
package process

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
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
