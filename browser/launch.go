package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/process"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

const launchTimeout = 45 * time.Second

var errOtherBuild = errors.New("the running browser is not the build that was probed")

func (b *Browser) launch(ctx context.Context, progress download.Progress) (*instance, error) {
	c := &b.config
	options, engine, err := b.wanted()
	if err != nil {
		return nil, err
	}
	var chosen binary
	if b.latest != nil {
		// Another engine would give the same seed another identity.
		chosen = b.latest.binary
	} else if chosen, err = c.obtainBinary(ctx, engine, progress); err != nil {
		return nil, err
	}
	build, cached := c.cachedBuild(chosen.path)
	for {
		if !cached {
			if build, err = c.probe(ctx, chosen.path); err != nil {
				return nil, err
			}
		}
		in := newInstance(b, chosen, build)
		if err = in.start(ctx, options); err == nil {
			return in, nil
		}
		in.shutDown()
		// A wrapper script stays the same when the browser behind it is upgraded.
		if !cached || !errors.Is(err, errOtherBuild) {
			return nil, err
		}
		cached = false
	}
}

// wanted returns the persona and engine to use: the flags, filled in from a kept profile's record.
func (b *Browser) wanted() (persona.Options, string, error) {
	c := &b.config
	options, engine := c.Persona, cmp.Or(c.Engine, "auto")
	if c.ProfileDir != "" {
		record, err := profile.ReadRecord(c.ProfileDir)
		if err != nil {
			return options, engine, Errorf("profile_unusable", "%v", err)
		}
		if engine == "auto" && record.Engine != "" {
			engine = record.Engine
		}
		options.Seed = cmp.Or(options.Seed, record.Seed)
		if record.Engine == string(persona.ChromiumFish) {
			options.OS = cmp.Or(options.OS, record.OS)
		}
		if err := conflict(c.ProfileDir, record, profile.Record{Seed: options.Seed, Engine: engine, OS: options.OS}); err != nil {
			return options, engine, err
		}
	}
	options.Seed = cmp.Or(options.Seed, b.randomSeed)
	return options, engine, nil
}

func conflict(dir string, recorded, asked profile.Record) error {
	for _, trait := range [][3]string{{"--persona-seed", recorded.Seed, asked.Seed}, {"--engine", recorded.Engine, asked.Engine}, {"--persona-os", recorded.OS, asked.OS}} {
		if trait[1] != "" && trait[2] != "" && trait[1] != trait[2] {
			return Errorf("profile_conflict", "the profile %s belongs to %s %q, not %q, and a change would alter the identity behind its logins. "+
				"Use the recorded value, or another --profile-dir", dir, trait[0], trait[1], trait[2])
		}
	}
	return nil
}

func (in *instance) start(ctx context.Context, options persona.Options) (err error) {
	c := in.config
	if c.Engine == "chromiumfish" && in.build.Engine != persona.ChromiumFish {
		return fmt.Errorf("%s is not a ChromiumFish build, and --engine is chromiumfish. Unset CHROME_BIN and --chrome-path, or use --engine auto", in.binary.path)
	}
	if in.identity, err = persona.New(options, in.build); err != nil {
		return err
	}
	if err := in.openProfile(); err != nil {
		return err
	}
	if c.Proxy != nil || c.StrictHosts {
		if in.forwarder, err = proxy.Start(in.forwarderConfig()); err != nil {
			return err
		}
	}
	if err := cmp.Or(in.profile.SetPreferences(profile.Preferences, in.preferences()), in.profile.SetPreferences(profile.LocalState, c.authPreferences())); err != nil {
		return err
	}
	in.resolveZone(ctx)
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	command := process.Command{Path: in.binary.path, Args: in.switches(), Env: in.identity.Env(in.zone), ProfileDir: in.profile.Dir}
	if c.Debug {
		command.OnLine = in.onLogLine
	}
	if in.process, err = process.Start(ctx, command); err != nil {
		return err
	}
	in.conn = wire.New(in.process.Transport, in.onEvent)
	in.root = in.conn.Session("")
	in.conn.Start()
	if err := in.configure(ctx); err != nil {
		in.process.Stop(200 * time.Millisecond)
		return launchFailure(in.process, err)
	}
	slog.Info("The browser is running.", "engine", in.build.Engine, "version", in.build.Version, "seed", in.identity.Seed)
	in.b.update(func() {
		if in.binary.fallback && in.b.latest == nil {
			in.b.notify(in.binary.reason)
		}
	})
	return nil
}

func (in *instance) openProfile() (err error) {
	dir := in.config.ProfileDir
	if dir == "" {
		in.profile, err = profile.Temporary()
		return err
	}
	if in.profile, err = profile.Open(dir); errors.Is(err, profile.ErrHeld) {
		return Errorf("profile_in_use", "%v", err)
	}
	recorded, readErr := profile.ReadRecord(dir)
	if err = cmp.Or(err, readErr); err != nil {
		return Errorf("profile_unusable", "%v", err)
	}
	return conflict(dir, recorded, in.record())
}

func (in *instance) record() profile.Record {
	return profile.Record{Seed: in.identity.Seed, Engine: string(in.identity.Engine), OS: in.identity.OS}
}

func (in *instance) configure(ctx context.Context) error {
	commands := []proto.Request{in.interception(false), in.downloadBehavior(), autoAttach}
	if in.identity.Position != nil {
		// Browser.grantPermissions would deny all the others, which pages can see.
		commands = append(commands, proto.BrowserSetPermission{
			Permission: &proto.BrowserPermissionDescriptor{Name: "geolocation"}, Setting: proto.BrowserPermissionSettingGranted,
		})
	}
	// Sent at once, these are all waiting in the pipe when the browser first reads it.
	var group errgroup.Group
	for _, command := range commands {
		group.Go(func() error { return in.root.Call(ctx, command, nil) })
	}
	actual, err := identify(ctx, in.root)
	if err == nil && (actual.Version != in.build.Version || actual.Engine != in.build.Engine) {
		err = errOtherBuild
	}
	if err := cmp.Or(err, group.Wait()); err != nil {
		return err
	}
	if in.config.ProfileDir != "" {
		if err := in.profile.WriteRecord(in.record()); err != nil {
			return err
		}
	}
	if err := in.restoreSessionCookies(ctx); err != nil {
		return err
	}
	if state := in.config.StorageState; state != nil && (in.config.ProfileDir == "" || in.b.latest == nil) {
		return in.loadState(ctx, state)
	}
	return nil
}

// zoneMode is auto unless the browser is the user's own and goes out directly.
func (c *Config) zoneMode(build persona.Build) string {
	if c.Timezone == "" && c.Proxy == nil && (c.Path != "" || build.Engine == persona.Stock) {
		return "system"
	}
	return cmp.Or(c.Timezone, "auto")
}

func (in *instance) resolveZone(ctx context.Context) {
	c := in.config
	switch mode := c.zoneMode(in.build); mode {
	case "system":
		in.zoneSource = "system"
	case "auto":
		client := c.Proxy.Client()
		defer client.CloseIdleConnections()
		zone, err := persona.Lookup{URL: c.LookupURL, Client: client, Database: c.Source.ZoneDatabase}.Zone(ctx)
		in.zone, in.zoneSource = zone, "lookup"
		if err != nil {
			in.zone, in.zoneSource = "", "system, since the lookup failed"
			in.b.update(func() {
				in.b.notify(fmt.Sprintf("The time zone lookup failed, so the host's zone %s is used; --timezone sets one. (%v)", persona.HostZone(), err))
			})
		}
	default:
		in.zone, in.zoneSource = mode, "flag"
	}
}
