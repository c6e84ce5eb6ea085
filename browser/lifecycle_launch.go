package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
)

// newLauncher is the one place that knows how a browser is come by.
func (b *Browser) newLauncher() launch.Launcher {
	if attach := b.config.Attach; attach != nil {
		return launch.Attacher{Endpoint: attach.endpoint}
	}
	options := b.config.launchOptions()
	options.Proxy = b.forwarderConfig()
	return launch.NewStarter(options)
}

func (c *Config) launchOptions() *launch.Options {
	return &launch.Options{
		Engine:       c.Engine,
		Path:         c.Path,
		Source:       c.Source,
		Args:         c.Args,
		Persona:      c.Persona,
		Timezone:     c.Timezone,
		LookupURL:    c.LookupURL,
		ProfileDir:   c.ProfileDir,
		LocalState:   c.authPreferences(),
		Authorities:  c.Authorities,
		Extensions:   len(c.Extensions) > 0,
		Agent:        c.Agent,
		Fast:         c.Fast,
		CanvasBridge: c.CanvasBridge,
	}
}

// launch returns a browser that is ready for its first page. The caller holds the lifecycle lock.
func (b *Browser) launch(ctx context.Context, progress download.Progress) (*instance, error) {
	if err := b.config.checkAttach(); err != nil {
		return nil, err
	}
	var in *instance
	hooks := launch.Hooks{
		NewClient: func(connection *launch.Connection) launch.Client {
			b.update(func() { b.starting.connected = true })
			in = newInstance(b, connection)
			return launchClient{in: in, first: b.latest == nil}
		},
		OnDownload: progress,
		OnNotice: func(notice string) {
			b.update(func() { b.notifyLocked(notice) })
		},
	}
	if b.config.Debug {
		hooks.OnLogLine = b.onLogLine
	}
	if _, err := b.launcher.Launch(ctx, hooks); err != nil {
		return nil, err
	}
	return in, nil
}

// launchClient is an instance as the launcher sees it. It implements launch.Client.
type launchClient struct {
	in *instance
	// first says that no browser has run before this one.
	first bool
}

func (c launchClient) OnEvent(event wire.Event) { c.in.onEvent(event) }

// Configure sends all its commands at once, so that they cost one round trip.
func (c launchClient) Configure(ctx context.Context) error {
	var group errgroup.Group
	for _, command := range c.in.firstCommands() {
		group.Go(func() error {
			return fault.Catch(func() error { return c.in.root.Call(ctx, command, nil) })
		})
	}
	// The first page needs this script. Putting it together now uses the time in which the browser starts.
	js.Preload()
	return group.Wait()
}

func (in *instance) firstCommands() []proto.Request {
	if in.isAttached() {
		return in.attachedCommands()
	}
	commands := []proto.Request{in.interception(false), autoAttach, in.downloadBehavior()}
	if in.identity.Position != nil {
		// Browser.grantPermissions would deny all the others, which pages can see.
		commands = append(commands, proto.BrowserSetPermission{
			Permission: &proto.BrowserPermissionDescriptor{Name: "geolocation"},
			Setting:    proto.BrowserPermissionSettingGranted,
		})
	}
	return commands
}

// Restore loads the session cookies and the storage state. A kept profile gets the state only once, since it may hold
// newer logins after that.
func (c launchClient) Restore(ctx context.Context) error {
	// As an error, a panic lets the launcher end the browser that it has started.
	return fault.Catch(func() error { return c.restore(ctx) })
}

func (c launchClient) restore(ctx context.Context) error {
	if err := c.in.signInToForwarder(ctx); err != nil {
		return err
	}
	if err := c.in.restoreSessionCookies(ctx); err != nil {
		return err
	}
	if err := c.in.loadExtensions(ctx); err != nil {
		return err
	}
	config := c.in.config
	alreadyLoaded := config.ProfileDir != "" && !c.first
	if config.StorageState == nil || alreadyLoaded {
		return nil
	}
	return c.in.loadState(ctx, config.StorageState)
}
