package tools

import (
	"context"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// withProgress lets long calls report to a client that asked for it. Progress must only ever grow.
func (s *Server) withProgress(ctx context.Context, request mcp.CallToolRequest) context.Context {
	if request.Params.Meta == nil || request.Params.Meta.ProgressToken == nil {
		return ctx
	}
	var mu sync.Mutex
	var last, base, previous float64
	return browser.WithProgress(ctx, func(done, total float64, message string) {
		mu.Lock()
		defer mu.Unlock()
		if done < previous {
			// A new phase, such as the pages after a download, counts on from the last.
			base = last
		}
		if previous = done; base+done <= last {
			return
		}
		last = base + done
		params := object{"progressToken": request.Params.Meta.ProgressToken, "progress": last, "message": s.mask.text(message)}
		if total > 0 {
			params["total"] = base + total
		}
		_ = s.mcp.SendNotificationToClient(ctx, "notifications/progress", params)
	})
}

// ticking reports the time that has passed, once a second until stop is called.
func (c *call) ticking(total time.Duration, message string) (stop func()) {
	done := make(chan struct{})
	var ticker sync.WaitGroup
	ticker.Go(func() {
		ticks := time.NewTicker(time.Second)
		defer ticks.Stop()
		for seconds := 1.0; ; seconds++ {
			select {
			case <-ticks.C:
				browser.ReportProgress(c.ctx, seconds, max(seconds, total.Seconds()), message)
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		ticker.Wait()
	}
}
