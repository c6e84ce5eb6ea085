// Package launch gets a browser to talk to.
//
// A Launcher gives a Connection, which says whether the browser is ours to change and to end. Starter is the Launcher
// that starts a process: it chooses the binary, probes what that is, and gives it a profile, a persona and a time zone.
// Attacher is the one that connects to a browser which the user runs.
package launch

import (
	"context"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/xvfb"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// Launcher gives connections to a browser.
type Launcher interface {
	// Launch returns a connection that its client has set up. Calls must not overlap, and the connection before
	// must be closed. The other methods may be called at any time.
	Launch(ctx context.Context, hooks Hooks) (*Connection, error)
	// Plan says what the first launch would give, as far as that is known without starting anything.
	Plan() Plan
	// Identity returns the persona that a launch would have. It may probe the binary, but downloads nothing.
	Identity(ctx context.Context) (persona.Identity, error)
}

// Hooks is how a launch reaches its caller.
type Hooks struct {
	// NewClient makes the user of a connection, before its first event. A launch that has to try again closes the
	// connection and calls this anew.
	NewClient func(*Connection) Client
	// OnDownload hears how the download of a browser is going.
	OnDownload download.Progress
	// OnNotice hears what the user should be told of a launch that goes on all the same.
	OnNotice func(notice string)
	// OnLogLine, which may be nil, has the browser log to standard error and hears each line.
	OnLogLine func(line string)
}

// Client is the user of a connection.
type Client interface {
	// OnEvent runs on the connection's reader, so it must not wait for the browser.
	OnEvent(wire.Event)
	// Configure sends the first commands. To save a round trip, it runs while the launcher checks the browser.
	Configure(ctx context.Context) error
	// Restore loads stored state, once the browser has passed that check.
	Restore(ctx context.Context) error
}

// Connection is a running browser. Its fields do not change once a Client has it, except that an attached
// browser's Build is known only when Launch returns.
type Connection struct {
	Conn *wire.Conn
	// Owned says that we started the browser. One that we don't own is the user's: it and their tabs must stay open,
	// and its persona and its download folder must stay as they are.
	Owned bool

	Binary   Binary
	Build    persona.Build
	Identity persona.Identity
	Zone     Zone
	PID      int
	Profile  *profile.Profile
	// Snap is the browser's confinement, or nil.
	Snap *Snap
	// DownloadDir is where a browser that can't write the output folder saves downloads, or else empty.
	DownloadDir string
	// Forwarder is the local proxy that carries the browser's requests, or nil.
	Forwarder *proxy.Forwarder

	// recorded is what a kept profile's record said before this launch.
	recorded profile.Record
	// display is the virtual display, or nil.
	display *xvfb.Display
	// cleanups undo the steps of the launch. They run last first.
	cleanups []func()
	closed   sync.Once
}

// Close ends the connection, and the browser if it is Owned. Every caller returns only once that is done.
func (c *Connection) Close() {
	c.closed.Do(func() {
		for _, cleanup := range c.cleanups {
			defer cleanup()
		}
	})
}

func (c *Connection) onClose(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

// Plan is what is known of a launch beforehand.
type Plan struct {
	Seed string
	// Binary has only its Reason while the browser is still to be downloaded.
	Binary Binary
	// Build and Identity are nil for a binary that has never been probed.
	Build    *persona.Build
	Identity *persona.Identity
	// Problem says why the launch would fail, or is nil.
	Problem error
	// Unobtrusive says that the launch would download nothing, look nothing up, lock no profile and show no window.
	Unobtrusive bool
}
