package launch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/process"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

const (
	startTimeout = 45 * time.Second
	// exitGrace is how long a browser that was asked to close gets to do so.
	exitGrace = 5 * time.Second
	// failureGrace is how long a browser that failed to start gets to say why.
	failureGrace = 200 * time.Millisecond
)

var errOtherBuild = errors.New("the running browser is not the build that was probed")

// Starter is the Launcher that starts a browser process of our own.
type Starter struct {
	options *Options
	// randomSeed is the seed of every launch that gets none from the options or the profile.
	randomSeed string
	// used is the binary of the launches so far, or nil. Another engine would give the same seed another identity.
	used *Binary
}

// NewStarter starts nothing yet.
func NewStarter(options *Options) *Starter {
	return &Starter{options: options, randomSeed: persona.RandomSeed()}
}

// Launch starts a browser, after downloading and probing it if need be.
func (s *Starter) Launch(ctx context.Context, hooks Hooks) (*Connection, error) {
	wanted, err := s.wanted()
	if err != nil {
		return nil, err
	}
	if s.used != nil {
		return s.startBinary(ctx, *s.used, wanted.persona, hooks)
	}
	binary, err := s.options.obtainBinary(ctx, wanted.engine, hooks.OnDownload)
	if err != nil {
		return nil, err
	}
	c, err := s.startBinary(ctx, binary, wanted.persona, hooks)
	mayFallBack := wanted.engine == engineAuto && s.options.Path == "" && !binary.Fallback
	if mayFallBack && errors.Is(err, process.ErrNoStart) && ctx.Err() == nil {
		c, err = s.startFallback(ctx, err, wanted.persona, hooks)
	}
	if err != nil {
		return nil, err
	}
	used := c.Binary
	s.used = &used
	s.options.announceEngine(c, hooks.OnNotice)
	return c, nil
}

// startFallback starts the installed browser after ChromiumFish has failed to start.
func (s *Starter) startFallback(
	ctx context.Context, cause error, traits persona.Options, hooks Hooks,
) (*Connection, error) {
	cause = fmt.Errorf("ChromiumFish did not launch, as %w", cause)
	binary, err := systemFallback(cause)
	var c *Connection
	if err == nil {
		c, err = s.startBinary(ctx, binary, traits, hooks)
	}
	if err != nil {
		return nil, fault.Errorf(fault.LaunchFailed, "%w. No installed browser can stand in: %v", cause, err)
	}
	return c, nil
}

// startBinary trusts a cached probe until the running browser contradicts it.
func (s *Starter) startBinary(
	ctx context.Context, binary Binary, traits persona.Options, hooks Hooks,
) (*Connection, error) {
	if build, cached := s.options.cachedBuild(binary.Path); cached {
		c, err := s.startBuild(ctx, binary, build, traits, hooks)
		// A wrapper script stays the same when the browser behind it is upgraded.
		if !errors.Is(err, errOtherBuild) {
			return c, err
		}
	}
	build, err := s.options.probe(ctx, binary.Path)
	if err != nil {
		return nil, err
	}
	return s.startBuild(ctx, binary, build, traits, hooks)
}

// startBuild makes one attempt, and leaves nothing behind if that fails.
func (s *Starter) startBuild(
	ctx context.Context, binary Binary, build persona.Build, traits persona.Options, hooks Hooks,
) (*Connection, error) {
	if err := s.options.checkBuild(binary.Path, build); err != nil {
		return nil, err
	}
	identity, err := persona.New(traits, build)
	if err != nil {
		return nil, err
	}
	c := &Connection{Owned: true, Binary: binary, Build: build, Identity: identity, Snap: findSnap(binary.Path)}
	started := false
	defer func() {
		if !started {
			c.Close()
		}
	}()
	if err := s.prepare(c); err != nil {
		return nil, err
	}
	if err := s.options.locate(ctx, c, traits, hooks.OnNotice); err != nil {
		return nil, err
	}
	s.options.CanvasBridge.warnIfDown(ctx, hooks.OnNotice)
	if err := s.run(ctx, c, hooks); err != nil {
		return nil, err
	}
	started = true
	slog.Info("The browser is running.", "engine", build.Engine, "version", build.Version, "seed", identity.Seed)
	if os.Geteuid() == 0 {
		slog.Info("The browser's sandbox is off, since Chromium has none for root.")
	}
	return c, nil
}

// prepare gives the connection what must be there before the process: its profile, display and forwarder.
func (s *Starter) prepare(c *Connection) error {
	if err := s.options.openProfile(c); err != nil {
		return err
	}
	if err := stageDownloads(c); err != nil {
		return err
	}
	if err := s.options.startDisplay(c); err != nil {
		return err
	}
	if s.options.Proxy.Upstream != nil || s.options.Proxy.Allow != nil {
		forwarder, err := proxy.Start(s.options.Proxy)
		if err != nil {
			return err
		}
		c.Forwarder = forwarder
		c.onClose(func() { _ = forwarder.Close() })
	}
	settings := preferences(c.Forwarder != nil, s.options.Persona.Headed)
	// On a virtual display, a page that prints would wait for ever at a dialog that nobody sees.
	settings["printing.enabled"] = !s.options.Persona.VirtualDisplay
	settings[authoritiesPreference] = s.options.encodedAuthorities()
	if err := c.Profile.SetPreferences(profile.Preferences, settings); err != nil {
		return err
	}
	state := map[string]any{"auth.http_auth_allowed_for_origins": c.loginOrigins()}
	maps.Copy(state, s.options.LocalState)
	return c.Profile.SetPreferences(profile.LocalState, state)
}

// loginOrigins lists what may ask the browser for a login even while it answers no site's challenge.
func (c *Connection) loginOrigins() []string {
	if c.Forwarder == nil {
		return []string{}
	}
	return []string{c.Forwarder.URL()}
}

// run starts the process and hands the connection to its client.
func (s *Starter) run(ctx context.Context, c *Connection, hooks Hooks) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	proc, err := process.Start(process.Command{
		Path:       c.Binary.Path,
		Args:       s.options.switches(c, hooks.OnLogLine != nil),
		Env:        c.env(),
		ProfileDir: c.Profile.Dir,
		OnLine:     hooks.OnLogLine,
	})
	if err != nil {
		return err
	}
	c.PID = proc.PID()
	// The client needs the connection and the connection needs the client, but no event comes before Start.
	var client Client
	c.Conn = wire.New(proc.Transport, func(event wire.Event) { client.OnEvent(event) })
	c.onClose(func() {
		c.Conn.Session("").Post(proto.BrowserClose{})
		proc.Stop(exitGrace)
	})
	client = hooks.NewClient(c)
	c.Conn.Start()
	if err := s.setUp(ctx, c, client); err != nil {
		proc.Stop(failureGrace)
		return explainFailure(proc, err)
	}
	return nil
}

// setUp checks that the browser is the build that its persona was made for, and lets the client set it up.
func (s *Starter) setUp(ctx context.Context, c *Connection, client Client) error {
	// Sent at once, the commands of both are waiting in the pipe when the browser first reads it.
	var group errgroup.Group
	group.Go(func() error {
		return fault.Catch(func() error { return client.Configure(ctx) })
	})
	actual, err := identify(ctx, c.Conn.Session(""))
	configureErr := group.Wait()
	switch {
	case err != nil:
		return err
	case actual.Version != c.Build.Version || actual.Engine != c.Build.Engine:
		return errOtherBuild
	case configureErr != nil:
		return configureErr
	}
	if err := s.options.writeRecord(c); err != nil {
		return err
	}
	return client.Restore(ctx)
}

// explainFailure replaces the silence of a stopped browser with what it printed.
func explainFailure(proc *process.Process, err error) error {
	if errors.Is(err, wire.ErrClosed) || errors.Is(err, context.DeadlineExceeded) {
		return proc.Diagnose()
	}
	return err
}
