package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// workerStartTimeout is how long the first page waits for an extension's service worker.
const workerStartTimeout = 10 * time.Second

// loadExtensions uses a command and not --load-extension, which Google Chrome ignores, and which fails in silence.
func (in *instance) loadExtensions(ctx context.Context) error {
	for _, extension := range in.config.Extensions {
		command := wire.Command{Method: "Extensions.loadUnpacked", Params: wire.Params{"path": extension.Dir}}
		var loaded struct{ ID string }
		err := in.root.Call(ctx, command, &loaded)
		if refusal, refused := wire.Refusal(err); refused {
			return fault.Errorf(fault.LaunchFailed,
				"the browser refused the extension in %s (%s). Correct it, or drop that --extension",
				extension.Dir, refusal.Message)
		}
		if err == nil && extension.HasWorker {
			err = in.awaitExtensionWorker(ctx, extension.Dir, loaded.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// awaitExtensionWorker waits until the worker has run its script, so that its listeners hear of the first page.
func (in *instance) awaitExtensionWorker(ctx context.Context, dir, id string) error {
	var state struct{ Result struct{ Value any } }
	err := wait.Poll(ctx, workerStartTimeout, func() (bool, error) {
		sessionID := locked(in.b, func() string { return in.extensionWorkers[id] })
		if sessionID == "" {
			return false, nil
		}
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		// A worker that is still starting or has just failed gives no answer.
		_ = in.conn.Session(sessionID).Call(ctx, proto.RuntimeEvaluate{Expression: "serviceWorker.state"}, &state)
		return state.Result.Value == "activated", nil
	})
	if err == nil && state.Result.Value != "activated" {
		notice := fmt.Sprintf("The extension in %s is loaded, but its service worker has not started. "+
			"Check that script for errors.", dir)
		in.b.update(func() { in.b.notifyLocked(notice) })
	}
	return err
}
