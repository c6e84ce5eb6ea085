package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// config checks the options and reads the files that they name. It starts nothing.
func (o *options) config() (tools.Config, error) {
	o.Version = programVersion()
	for _, step := range []func() error{
		o.checkChoices, o.checkLimits, o.checkSwitches, o.parsePersona, o.parseNetwork, o.resolvePaths, o.readFiles,
		o.parseCanvasBridge, o.parseHeaders, o.readAuthorities, o.readExtensions, o.parseAttach,
	} {
		if err := step(); err != nil {
			return tools.Config{}, err
		}
	}
	b := &o.Browser
	b.Fast = o.pace == "fast"
	b.Natural = o.pace == "natural"
	b.MaxDownload = o.maxDownloadMB << 20
	if o.AllowAgent {
		b.Agent = &browser.Agent{
			URL: os.Getenv("OPENAI_API_BASE"), Key: os.Getenv("OPENAI_API_KEY"), Model: os.Getenv("OPENAI_API_MODEL"),
		}
	}
	if err := b.Source.Validate(); err != nil {
		return o.Config, err
	}
	err := o.Check()
	return o.Config, err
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
	for _, list := range [][]string{o.Caps, o.Confirm} {
		for i := range list {
			list[i] = strings.ToLower(strings.TrimSpace(list[i]))
		}
	}
	o.Mode = strings.ToLower(o.Mode)
	o.Toolset = strings.ToLower(o.Toolset)
	if err := oneOf("engine", &b.Engine, "auto", "chromiumfish", "system"); err != nil {
		return err
	}
	if err := oneOf("pace", &o.pace, "human", "fast", "natural"); err != nil {
		return err
	}
	if err := oneOf("dialogs", &b.Dialogs, "ask", "accept", "dismiss"); err != nil {
		return err
	}
	if err := oneOf("consent", &b.Consent, "off", browser.ConsentReject); err != nil {
		return err
	}
	for i := range b.Block {
		if err := oneOf("block", &b.Block[i], "images", "fonts", "media"); err != nil {
			return err
		}
	}
	return nil
}

// oneOf puts a flag's value in lower case, and refuses it unless it is among the choices.
func oneOf(name string, value *string, choices ...string) error {
	*value = strings.ToLower(strings.TrimSpace(*value))
	if !slices.Contains(choices, *value) {
		return fmt.Errorf("--%s takes %s, not %q", name, strings.Join(choices, ", "), *value)
	}
	return nil
}

func (o *options) checkLimits() error {
	switch {
	case o.MaxTextChars < 1000 || o.MaxTextChars > 1_000_000:
		return errors.New("--max-text-chars takes a number from 1000 to 1000000")
	case o.MaxSessions < 1 || o.MaxSessions > 1000:
		return errors.New("--max-sessions takes a number from 1 to 1000")
	case o.maxDownloadMB < 1 || o.maxDownloadMB > 1<<20:
		return errors.New("--max-download-mb takes a number from 1 to 1048576")
	}
	return nil
}

func (o *options) checkSwitches() error {
	for _, arg := range o.Browser.Args {
		switch name, _, _ := strings.Cut(arg, "="); {
		case !strings.HasPrefix(name, "--"):
			return errors.New("--browser-arg takes a switch that starts with --, as in --browser-arg=--disable-gpu")
		case name == "--user-data-dir":
			return errors.New("--browser-arg can't set --user-data-dir. Use --profile-dir")
		case name == "--proxy-server":
			return errors.New("--browser-arg can't set --proxy-server. Use --proxy")
		}
	}
	return nil
}

func (o *options) parsePersona() (err error) {
	p := &o.Browser.Persona
	// With both flags the window is on the virtual display, where nobody sees it.
	p.Headed = p.Headed && !p.VirtualDisplay
	if o.windowSize != "" {
		p.Window, err = persona.ParseSize(o.windowSize)
		if err != nil {
			return flagged("window-size", err)
		}
	}
	if o.geolocation != "" {
		position, err := persona.ParsePosition(o.geolocation)
		if err != nil {
			return flagged("geolocation", err)
		}
		p.Position = &position
	}
	if err := p.Validate(); err != nil {
		return err
	}
	if err := persona.ValidateZone(o.Browser.Timezone); err != nil {
		return flagged("timezone", err)
	}
	if o.Browser.LookupURL != "" {
		_, err = guard.ParseURL(o.Browser.LookupURL)
	}
	return flagged("ip-lookup-url", err)
}

func (o *options) parseCanvasBridge() error {
	if o.canvasBridge == (browser.CanvasBridge{}) {
		return nil
	}
	o.Browser.CanvasBridge = &o.canvasBridge
	return o.canvasBridge.Validate()
}

func (o *options) parseNetwork() (err error) {
	b := &o.Browser
	b.Hosts, err = guard.ParseHosts(o.hosts)
	if err != nil {
		return flagged("allowed-host", err)
	}
	b.AssetHosts, err = guard.ParseHosts(o.assetHosts)
	if err != nil {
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
		if err != nil {
			return flagged("http-auth", err)
		}
		b.Logins = append(b.Logins, login)
	}
	if o.proxy != "" {
		b.Proxy, err = proxy.ParseUpstream(o.proxy)
	}
	return flagged("proxy", err)
}

func (o *options) parseHeaders() error {
	for _, text := range o.headers {
		header, err := browser.ParseHeader(text)
		if err != nil {
			return flagged("header", err)
		}
		o.Browser.Headers = append(o.Browser.Headers, header)
	}
	return nil
}

func (o *options) resolvePaths() (err error) {
	b := &o.Browser
	b.Path = cmp.Or(b.Path, os.Getenv("CHROME_BIN"))
	if strings.HasPrefix(b.Path, "~") {
		b.Path, err = expandPath(b.Path)
		if err != nil {
			return flagged("chrome-path", err)
		}
	}
	if cache, err := download.CacheDir(); b.OutputDir == "" && err == nil {
		b.OutputDir = filepath.Join(cache, "mcp", "output")
	}
	for i, dir := range o.uploadDirs {
		o.uploadDirs[i], err = expandPath(dir)
		if err != nil {
			return flagged("upload-dir", err)
		}
	}
	o.Uploads, err = guard.NewRoots(o.uploadDirs)
	return flagged("upload-dir", err)
}

func (o *options) readFiles() (err error) {
	if o.secrets != "" {
		o.Secrets, err = tools.ReadSecrets(o.secrets)
		if err != nil {
			return flagged("secrets", err)
		}
	}
	if o.storageState != "" {
		o.Browser.StorageState, err = tools.ReadStorageState(o.storageState)
	}
	return flagged("storage-state", err)
}
