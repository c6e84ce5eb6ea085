package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/configfile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// launchFlags choose the browser to start. A variable may set them for every run, so it is passed over with --attach.
var launchFlags = []string{"engine", "chrome-path", "browser-version", "browser-arg"}

// ownBrowserFlags take effect only in a browser that the server starts.
var ownBrowserFlags = []string{
	"headed", "virtual-display", "profile-dir", "storage-state", "extension", "ca-cert",
	"persona-seed", "persona-os", "window-size", "locale", "geolocation", "persona-accuracy", "timezone",
	"canvas-bridge-url", "canvas-bridge-auth", "stealth-js",
	"proxy", "strict-hosts", "asset-host", "allow-native-agent",
}

// config is the options' config, once the flags are known to go together.
func (l *commandLine) config() (tools.Config, error) {
	if err := l.checkAttachFlags(); err != nil {
		return tools.Config{}, err
	}
	return l.options.config()
}

// checkAttachFlags refuses the flags that can't hold in a browser which is already running.
func (l *commandLine) checkAttachFlags() error {
	if l.options.attach == "" {
		return nil
	}
	var refused []string
	for _, name := range slices.Concat(ownBrowserFlags, launchFlags) {
		isAmbient := slices.Contains(launchFlags, name) && slices.Contains(l.fromEnvironment, name)
		if l.isSet(name) && !isAmbient {
			refused = append(refused, "--"+name)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	return fmt.Errorf("%s can't go with --attach: a browser that is already running keeps its own persona, profile, "+
		"window and network. Drop that, or drop --attach", strings.Join(refused, ", "))
}

// isSet says whether a flag has been given a value. A session's table can blank one that the top of the file sets.
func (l *commandLine) isSet(name string) bool {
	flag := l.all.Lookup(name)
	if flag == nil || !flag.Changed {
		return false
	}
	if flag.Value.Type() == "bool" {
		return flag.Value.String() == "true"
	}
	blanks := func(setting configfile.Setting) bool {
		return setting.Key == name && (len(setting.Values) == 0 || isBlank(setting))
	}
	return !slices.ContainsFunc(l.fromFile, blanks)
}

func (o *options) parseAttach() error {
	if o.attach == "" {
		if len(o.sharedTabs) > 0 {
			return errors.New("--share-tab has an effect only with --attach. Add that, or drop it")
		}
		return nil
	}
	attach, err := browser.ParseAttach(o.attach)
	if err != nil {
		return flagged("attach", err)
	}
	for _, pattern := range o.sharedTabs {
		if err := attach.Share(pattern); err != nil {
			return flagged("share-tab", err)
		}
	}
	o.Browser.Attach = attach
	return nil
}

// checkAttach connects to the browser as the server would, and opens nothing in it.
func checkAttach(ctx context.Context, config browser.Config) diagnosis {
	const name = "attach"
	b := browser.New(config)
	defer b.Close()
	if err := b.Refresh(ctx); err != nil {
		return failed(name, err.Error(),
			"Start Chrome with --remote-debugging-port=PORT and --user-data-dir=FOLDER, and give --attach that port.")
	}
	shared := len(b.OpenPages())
	detail := fmt.Sprintf("version %s answers at %s; shared tabs: %d", b.Status().BrowserVersion, config.Attach, shared)
	if shared == 0 && len(config.Attach.Patterns()) > 0 {
		return warned(name, detail,
			"Open the tab, or check that --share-tab covers its whole address and --allowed-host its host.")
	}
	return passed(name, detail)
}
