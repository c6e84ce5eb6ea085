package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// options are the flags that all commands share. Those that need no parsing go straight into the configuration.
type options struct {
	tools.Config
	windowSize, geolocation, proxy, pace, secrets, storageState string
	hosts, assetHosts, uploadDirs, logins                       []string
	maxDownloadMB                                               int64
	logLevel                                                    slog.Level
}

func (o *options) declare() []*flagGroup {
	b := &o.Browser

	engine := newFlagGroup("Browser")
	engine.StringVar(&b.Engine, "engine", "auto", "the `engine`: auto, chromiumfish or system; auto falls back to an installed browser when ChromiumFish can't be had")
	engine.StringVar(&b.Path, "chrome-path", "", "the browser `binary` to run, in place of a download (default $CHROME_BIN)")
	engine.StringVar(&b.Source.Version, "browser-version", "", "the ChromiumFish `version` (default $CHROMIUMFISH_VERSION, else "+download.DefaultVersion+")")
	engine.StringVar(&b.Source.Mirror, "download-mirror", "", "the `URL` that replaces the release root")
	engine.StringArrayVar(&b.Args, "browser-arg", nil, "pass a `switch` to the browser; repeatable")
	engine.BoolVar(&b.Persona.Headed, "headed", false, "show the window")
	engine.path(&b.ProfileDir, "profile-dir", "keep logins and the persona in this `folder`")
	engine.path(&o.storageState, "storage-state", "load this Playwright storageState `file` at start")
	engine.Var(duration{&o.IdleTimeout, "s"}, "idle-timeout", "close the browser after this `time` without a call, such as 10m; a bare number is seconds")

	identity := newFlagGroup("Persona")
	identity.StringVar(&b.Persona.Seed, "persona-seed", "", "any `text`; the same seed gives the same identity (default: a random one)")
	identity.StringVar(&b.Persona.OS, "persona-os", "", "the `system`: win, mac or android; stock Chromium can only be the host's")
	identity.StringVar(&o.windowSize, "window-size", "", "the outer window as `WxH` (default: from the seed)")
	identity.StringVar(&b.Persona.Locale, "locale", "", "a language `tag` such as de-DE (default en-US)")
	identity.StringVar(&o.geolocation, "geolocation", "", "the position that pages get, as `LAT,LNG`")
	identity.StringVar(&b.Timezone, "timezone", "", "an IANA `zone`, system or auto (default auto, but system for a local browser with no proxy)")
	identity.StringVar(&b.LookupURL, "ip-lookup-url", "", "the `URL` that tells the address and zone for auto (default "+persona.DefaultLookupURL+")")
	identity.BoolVar(&b.StealthJS, "stealth-js", false, "inject go-rod/stealth, which is itself detectable")

	network := newFlagGroup("Network")
	network.StringVar(&o.proxy, "proxy", "", "an http, https, socks4 or socks5 `URL`, with user:password@ if needed")
	network.StringArrayVar(&o.hosts, "allowed-host", nil, "navigate only to this `host` and its subdomains; repeatable")
	network.BoolVar(&b.StrictHosts, "strict-hosts", false, "let no request of any kind reach another host")
	network.StringArrayVar(&o.assetHosts, "asset-host", nil, "with --strict-hosts, also load resources from this `host`; repeatable")
	network.StringSliceVar(&b.Block, "block", nil, "do not load these `kinds`: images, fonts, media")
	network.StringArrayVar(&o.logins, "http-auth", nil, "answer HTTP authentication as `HOST=USER:PASSWORD`; repeatable")

	policy := newFlagGroup("Policy")
	policy.StringVar(&o.Mode, "mode", "act", "the `mode`: read, draft (also fills fields) or act")
	policy.StringSliceVar(&o.Confirm, "confirm", nil, "have the user approve each call of these `tools`")
	policy.path(&o.secrets, "secrets", "a dotenv `file` of NAME=value and NAME_HOSTS=hosts, typed as {{secret:NAME}}")
	policy.StringArrayVar(&o.uploadDirs, "upload-dir", nil, "offer upload_file for files in this `folder`; repeatable")
	policy.BoolVar(&o.AllowEval, "allow-eval", false, "offer evaluate")
	policy.BoolVar(&o.AllowChallenge, "allow-challenge", false, "offer solve_challenge")
	policy.BoolVar(&o.AllowAgent, "allow-native-agent", false, "offer run_task; reads OPENAI_API_BASE, OPENAI_API_KEY and OPENAI_API_MODEL")
	policy.path(&o.AuditLog, "audit-log", "append a JSON line for each call to this `file`")

	surface := newFlagGroup("Tools")
	surface.StringSliceVar(&o.Caps, "caps", nil, "switch on these `groups`: automation, storage, debug, human, all")
	surface.StringVar(&o.Toolset, "toolset", "default", "the tools' `names`: default, or playwright for Playwright MCP's tool names")
	surface.StringVar(&o.pace, "pace", "human", "the input's `pace`: human curves the pointer and paces keys; fast does not")
	surface.StringVar(&b.Dialogs, "dialogs", "ask", "the `policy`: ask leaves a dialog to handle_dialog; accept and dismiss answer it")
	surface.IntVar(&o.MaxTextChars, "max-text-chars", 50_000, "the most `characters` in a result, 1000 to 1000000")
	surface.path(&b.OutputDir, "output-dir", "the `folder` for downloads and saved files (default: in the user's cache)")
	surface.Int64Var(&o.maxDownloadMB, "max-download-mb", 512, "the largest file to save, in `MiB`")

	debugging := newFlagGroup("Debugging")
	debugging.Var(duration{&b.SlowMo, "ms"}, "slow-mo", "pause this `time` before each action; a bare number is milliseconds")
	debugging.path(&o.TraceDir, "trace", "write an HTML report of all calls into this `folder`")
	debugging.path(&o.RecordFile, "record", "save the completed actions to this `file`, for replay")
	debugging.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")

	return []*flagGroup{engine, identity, network, policy, surface, debugging}
}

// duration is a time such as 90s, or a bare number of its unit.
type duration struct {
	into *time.Duration
	unit string
}

func (duration) String() string { return "" }
func (duration) Type() string   { return "time" }

func (d duration) Set(text string) (err error) {
	if _, numberErr := strconv.ParseFloat(text, 64); numberErr == nil {
		text += d.unit
	}
	if *d.into, err = time.ParseDuration(text); err != nil || *d.into < 0 {
		return errors.New("give a time such as 500ms, 30s or 10m")
	}
	return nil
}

// config checks the options and reads the files that they name. It starts nothing.
func (o *options) config() (tools.Config, error) {
	o.Version = version
	for _, step := range []func() error{o.checkChoices, o.parsePersona, o.parseNetwork, o.readFiles} {
		if err := step(); err != nil {
			return tools.Config{}, err
		}
	}
	b := &o.Browser
	b.Fast, b.MaxDownload = o.pace == "fast", o.maxDownloadMB<<20
	if o.AllowAgent {
		b.Agent = &browser.Agent{URL: os.Getenv("OPENAI_API_BASE"), Key: os.Getenv("OPENAI_API_KEY"), Model: os.Getenv("OPENAI_API_MODEL")}
	}
	return o.Config, cmp.Or(b.Source.Validate(), o.Check())
}

// flagged names the flag in an error about its value.
func flagged(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w", name, err)
}

func (o *options) checkChoices() error {
	b := &o.Browser
	oneOf := func(name string, value *string, choices ...string) error {
		if *value = strings.ToLower(strings.TrimSpace(*value)); !slices.Contains(choices, *value) {
			return fmt.Errorf("--%s takes %s, not %q", name, strings.Join(choices, ", "), *value)
		}
		return nil
	}
	err := cmp.Or(oneOf("engine", &b.Engine, "auto", "chromiumfish", "system"), oneOf("pace", &o.pace, "human", "fast"), oneOf("dialogs", &b.Dialogs, "ask", "accept", "dismiss"))
	for i := range b.Block {
		err = cmp.Or(err, oneOf("block", &b.Block[i], "images", "fonts", "media"))
	}
	for _, list := range [][]string{o.Caps, o.Confirm} {
		for i := range list {
			list[i] = strings.ToLower(strings.TrimSpace(list[i]))
		}
	}
	o.Mode, o.Toolset = strings.ToLower(o.Mode), strings.ToLower(o.Toolset)
	switch {
	case o.MaxTextChars < 1000 || o.MaxTextChars > 1_000_000:
		return errors.New("--max-text-chars takes a number from 1000 to 1000000")
	case o.maxDownloadMB < 1 || o.maxDownloadMB > 1<<20:
		return errors.New("--max-download-mb takes a number from 1 to 1048576")
	}
	for _, arg := range b.Args {
		name, _, _ := strings.Cut(arg, "=")
		if !strings.HasPrefix(name, "--") {
			return errors.New("--browser-arg takes a switch that starts with --, as in --browser-arg=--disable-gpu")
		}
		if instead := map[string]string{"--user-data-dir": "--profile-dir", "--proxy-server": "--proxy"}[name]; instead != "" {
			return fmt.Errorf("--browser-arg can't set %s. Use %s", name, instead)
		}
	}
	return err
}

func (o *options) parsePersona() (err error) {
	p := &o.Browser.Persona
	if o.windowSize != "" {
		if p.Window, err = persona.ParseSize(o.windowSize); err != nil {
			return flagged("window-size", err)
		}
	}
	if o.geolocation != "" {
		position, err := persona.ParsePosition(o.geolocation)
		if p.Position = &position; err != nil {
			return flagged("geolocation", err)
		}
	}
	if o.Browser.LookupURL != "" {
		_, err = guard.ParseURL(o.Browser.LookupURL)
	}
	return cmp.Or(p.Validate(), flagged("timezone", persona.ValidateZone(o.Browser.Timezone)), flagged("ip-lookup-url", err))
}

func (o *options) parseNetwork() (err error) {
	b := &o.Browser
	if b.Hosts, err = guard.ParseHosts(o.hosts); err != nil {
		return flagged("allowed-host", err)
	}
	if b.AssetHosts, err = guard.ParseHosts(o.assetHosts); err != nil {
		return flagged("asset-host", err)
	}
	switch {
	case b.StrictHosts && b.Hosts.Empty():
		return errors.New("--strict-hosts needs at least one --allowed-host")
	case !b.StrictHosts && !b.AssetHosts.Empty():
		return errors.New("--asset-host has an effect only with --strict-hosts. Add that, or drop it")
	}
	for _, text := range o.logins {
		login, err := browser.ParseLogin(text)
		if b.Logins = append(b.Logins, login); err != nil {
			return flagged("http-auth", err)
		}
	}
	if o.proxy != "" {
		b.Proxy, err = proxy.ParseUpstream(o.proxy)
	}
	return flagged("proxy", err)
}

func (o *options) readFiles() (err error) {
	b := &o.Browser
	if b.Path = cmp.Or(b.Path, os.Getenv("CHROME_BIN")); strings.HasPrefix(b.Path, "~") {
		if b.Path, err = expandPath(b.Path); err != nil {
			return flagged("chrome-path", err)
		}
	}
	for i := 0; i < len(o.uploadDirs) && err == nil; i++ {
		o.uploadDirs[i], err = expandPath(o.uploadDirs[i])
	}
	if err == nil {
		o.Uploads, err = guard.NewRoots(o.uploadDirs)
	}
	if err != nil {
		return flagged("upload-dir", err)
	}
	if o.secrets != "" {
		if o.Secrets, err = tools.ReadSecrets(o.secrets); err != nil {
			return flagged("secrets", err)
		}
	}
	if o.storageState != "" {
		if b.StorageState, err = tools.ReadStorageState(o.storageState); err != nil {
			return flagged("storage-state", err)
		}
	}
	if cache, err := download.CacheDir(); b.OutputDir == "" && err == nil {
		b.OutputDir = filepath.Join(cache, "mcp", "output")
	}
	return nil
}
