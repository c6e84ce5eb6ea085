package main

import (
	"log/slog"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// options are the flags that all commands share. Those that need no parsing go straight into the configuration.
type options struct {
	tools.Config
	windowSize, geolocation, proxy, pace, secrets, storageState string
	hosts, assetHosts, uploadDirs, logins                       []string
	headers, caCerts, extensions                                []string
	maxDownloadMB                                               int64
	canvasBridge                                                browser.CanvasBridge
	configPath, onlySession                                     string
	attach                                                      string
	sharedTabs                                                  []string
	logLevel                                                    slog.Level
}

func (o *options) declare() []*flagGroup {
	b := &o.Browser

	engine := newFlagGroup("Browser")
	engine.StringVar(&b.Engine, "engine", "auto", "the `engine`: auto, chromiumfish or system; "+
		"auto falls back to an installed browser when ChromiumFish can't be had or started")
	engine.StringVar(&b.Path, "chrome-path", "",
		"the browser `binary` to run, in place of a download (default $CHROME_BIN)")
	engine.StringVar(&b.Source.Version, "browser-version", "",
		"the ChromiumFish `version` (default $CHROMIUMFISH_VERSION, else "+download.DefaultVersion+")")
	engine.StringVar(&b.Source.Mirror, "download-mirror", "", "the `URL` that replaces the release root")
	engine.StringArrayVar(&b.Args, "browser-arg", nil, "pass a `switch` to the browser; repeatable")
	engine.BoolVar(&b.Persona.Headed, "headed", false, "show the window")
	engine.BoolVar(&b.Persona.VirtualDisplay, "virtual-display", false,
		"run a headed browser under an Xvfb that the server starts and stops; Linux only")
	engine.path(&b.ProfileDir, "profile-dir", "keep logins and the persona in this `folder`")
	engine.path(&o.storageState, "storage-state", "load this storageState, cookies.txt or JSON cookie `file` at start")
	engine.StringArrayVar(&o.extensions, "extension", nil, "load the unpacked extension in this `folder`; repeatable")
	engine.StringVar(&o.attach, "attach", "",
		"drive the running Chrome whose debugging port is at this http or ws `URL`, and start none")
	engine.StringArrayVar(&o.sharedTabs, "share-tab", nil,
		"with --attach, also use your tabs whose address matches this `glob`, where * matches anything; repeatable")
	engine.Var(duration{&o.IdleTimeout, "s"}, "idle-timeout",
		"close the browser, or end a throwaway session, after this `time` without a call, such as 10m; "+
			"a bare number is seconds")

	identity := newFlagGroup("Persona")
	identity.StringVar(&b.Persona.Seed, "persona-seed", "",
		"any `text`; the same seed gives the same identity (default: a random one)")
	identity.StringVar(&b.Persona.OS, "persona-os", "",
		"the `system`: win, mac or android; stock Chromium can only be the host's")
	identity.StringVar(&o.windowSize, "window-size", "", "the outer window as `WxH` (default: from the seed)")
	identity.StringVar(&b.Persona.Locale, "locale", "",
		"a language `tag` such as de-DE, or auto for that of the proxy's country (default en-US)")
	identity.StringVar(&o.geolocation, "geolocation", "", "the position that pages get, as `LAT,LNG`")
	identity.Float64Var(&b.Persona.Accuracy, "persona-accuracy", 0,
		"the accuracy of that position, in `metres` (default 40)")
	identity.StringVar(&b.Timezone, "timezone", "",
		"an IANA `zone`, system or auto (default auto, but system for a local browser with no proxy)")
	identity.StringVar(&b.LookupURL, "ip-lookup-url", "",
		"the `URL` that tells the address and zone for auto (default "+persona.DefaultLookupURL+")")
	identity.StringVar(&o.canvasBridge.URL, "canvas-bridge-url", "",
		"have ChromiumFish's canvas and WebGL drawn by the render server at this ws `URL`")
	identity.StringVar(&o.canvasBridge.Auth, "canvas-bridge-auth", "", "that server's login, as `USER:SECRET`")
	identity.BoolVar(&b.StealthJS, "stealth-js", false, "inject go-rod/stealth, which is itself detectable")

	network := newFlagGroup("Network")
	network.StringVar(&o.proxy, "proxy", "", "an http, https, socks4 or socks5 `URL`, with user:password@ if needed")
	network.StringArrayVar(&o.hosts, "allowed-host", nil, "navigate only to this `host` and its subdomains; repeatable")
	network.BoolVar(&b.StrictHosts, "strict-hosts", false, "let no request of any kind reach another host")
	network.StringArrayVar(&o.assetHosts, "asset-host", nil,
		"with --strict-hosts, also load resources from this `host`; repeatable")
	network.StringSliceVar(&b.Block, "block", nil, "do not load these `kinds`: images, fonts, media")
	network.StringArrayVar(&o.logins, "http-auth", nil,
		"answer HTTP authentication as `HOST=USER:PASSWORD`; repeatable")
	network.StringArrayVar(&o.headers, "header", nil, "send a header to one host, as `HOST=Name:Value`; repeatable")
	network.StringArrayVar(&o.caCerts, "ca-cert", nil,
		"also trust the certificate authorities in this PEM or DER `file`; repeatable")

	policy := newFlagGroup("Policy")
	policy.StringVar(&o.Mode, "mode", "act", "the `mode`: read, draft (also fills fields) or act")
	policy.StringSliceVar(&o.Confirm, "confirm", nil,
		"have the user approve each call of these `tools`; risky stands for what looks hard to undo")
	policy.path(&o.secrets, "secrets", "a dotenv `file` of NAME=value and NAME_HOSTS=hosts, typed as {{secret:NAME}}")
	policy.StringArrayVar(&o.uploadDirs, "upload-dir", nil, "offer upload_file for files in this `folder`; repeatable")
	policy.BoolVar(&o.AllowEval, "allow-eval", false, "offer evaluate")
	policy.BoolVar(&o.AllowChallenge, "allow-challenge", false, "offer solve_challenge")
	policy.BoolVar(&o.AllowAgent, "allow-native-agent", false,
		"offer run_task; reads OPENAI_API_BASE, OPENAI_API_KEY and OPENAI_API_MODEL")
	policy.path(&o.AuditLog, "audit-log", "append a JSON line for each call to this `file`")

	surface := newFlagGroup("Tools")
	surface.StringSliceVar(&o.Caps, "caps", nil,
		"switch on these `groups`: automation, storage, debug, human, sessions, all")
	surface.StringVar(&o.Toolset, "toolset", "default",
		"the tools' `names`: default, or playwright for Playwright MCP's tool names")
	surface.StringVar(&o.pace, "pace", "human",
		"the input's `pace`: human curves the pointer and paces keys; fast does not; natural is as slow as a person")
	surface.StringVar(&b.Dialogs, "dialogs", "ask",
		"the `policy`: ask leaves a dialog to handle_dialog; accept and dismiss answer it")
	surface.StringVar(&b.Consent, "consent", "off",
		"the `answer` to cookie banners: off leaves them; reject presses the most private choice, and never accepts")
	surface.IntVar(&o.MaxTextChars, "max-text-chars", 50_000, "the most `characters` in a result, 1000 to 1000000")
	surface.path(&b.OutputDir, "output-dir",
		"the `folder` for downloads and saved files (default: in the user's cache)")
	surface.Int64Var(&o.maxDownloadMB, "max-download-mb", 512, "the largest file to save, in `MiB`")

	sessions := newFlagGroup("Config file and sessions")
	sessions.path(&o.configPath, "config", "read flags and [sessions.NAME] tables from this TOML `file`")
	sessions.StringVar(&o.onlySession, "session", "", "run only the config file's session of this `name`")
	sessions.IntVar(&o.MaxSessions, "max-sessions", 8, "the largest `number` of throwaway sessions open at once")

	live := newFlagGroup("Live view")
	live.StringVar(&o.LiveView, "live-view", "",
		"serve a page to watch, pause and take over on this `address`, such as 127.0.0.1:8932")
	live.path(&o.LiveViewFile, "live-view-file", "write that page's URL, with its token, to this `file`")

	debugging := newFlagGroup("Debugging")
	debugging.Var(duration{&b.SlowMo, "ms"}, "slow-mo",
		"pause this `time` before each action; a bare number is milliseconds")
	debugging.path(&o.TraceDir, "trace",
		"write an HTML report of all calls, or of scrape's failed pages, into this `folder`")
	debugging.path(&o.HARFile, "har", "write all requests and answers, masked, to this HAR `file`")
	debugging.path(&o.RecordFile, "record", "save the completed actions to this `file`, for replay")
	debugging.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")

	return []*flagGroup{engine, identity, network, policy, surface, sessions, live, debugging}
}
