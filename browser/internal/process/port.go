package process

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
)

// startOnPort connects over a loopback port, for systems that can't hand a child extra pipes.
func startOnPort(ctx context.Context, c Command) (*Process, error) {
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
