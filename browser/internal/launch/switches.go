package launch

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// baseSwitches make a quiet browser: no traffic of its own, no prompts, no throttling of pages behind others.
func baseSwitches() []string {
	switches := []string{
		"--no-startup-window",
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-infobars",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-default-apps",
		"--disable-breakpad",
		"--disable-domain-reliability",
		"--disable-client-side-phishing-detection",
		"--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble",
		"--password-store=basic",
		"--use-mock-keychain",
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-hang-monitor",
		"--disable-prompt-on-repost",
		"--allow-pre-commit-input",
		// No switch turns off the account and component checks, so they go to a port that Chromium refuses to dial.
		"--gaia-url=https://127.0.0.1:1",
		"--component-updater=url-source=https://127.0.0.1:1",
		"--gcm-checkin-url=https://127.0.0.1:1",
		// The address bar's popups would each start a renderer with the first window.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
		"--disable-blink-features=AutomationControlled",
		// A page restored or prerendered makes no request that the host guard could see.
		"--disable-features=BackForwardCache,Prerender2",
		// A new frame host and compositor for each document cost a quarter of a same-site navigation.
		"--disable-features=RenderDocument",
		// An upgrade to https would change the address that was asked for.
		"--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable",
		"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication",
		"--disable-features=NetworkTimeServiceQuerying,PaintHolding",
	}
	if runtime.GOOS == "linux" {
		// The network service has no sandbox here anyway, and a process of its own slows the start and each request.
		switches = append(switches, "--enable-features=NetworkServiceInProcess2")
	}
	if os.Geteuid() == 0 {
		// Chromium refuses to run as root with its sandbox.
		switches = append(switches, "--no-sandbox")
	}
	return switches
}

// probeSwitches make a browser with no persona and no network. Of the user's switches it has only those that it may
// need in order to start at all.
func (o *Options) probeSwitches() []string {
	own := []string{"--headless=new", "--host-resolver-rules=MAP * ~NOTFOUND"}
	for _, arg := range o.Args {
		if strings.Contains(arg, "sandbox") || strings.Contains(arg, "zygote") || strings.Contains(arg, "dev-shm") {
			own = append(own, arg)
		}
	}
	return mergeSwitches(baseSwitches(), own)
}

// switches returns the command line of a real launch. The user's switches override the persona's, but not those that
// our guards depend on.
func (o *Options) switches(c *Connection, logs bool) []string {
	var own []string
	if o.Persona.VirtualDisplay {
		// On a Wayland desktop the browser would otherwise open its windows there.
		own = append(own, "--ozone-platform=x11", "--mute-audio")
	} else if !o.Persona.Headed {
		own = append(own, "--headless=new", "--mute-audio")
		// Nobody sees the toolbar, whose animations cost time with each load. Those of pages stay as they are.
		own = append(own, "--animation-duration-scale=0")
	}
	if c.Forwarder != nil {
		own = append(own, proxySwitches(c.Forwarder.URL())...)
	}
	if o.Extensions {
		own = append(own, "--enable-unsafe-extension-debugging")
	}
	if logs {
		// Uncaught exceptions appear nowhere else without Runtime.enable.
		own = append(own, "--enable-logging=stderr")
	}
	if c.Identity.Engine == persona.ChromiumFish {
		own = append(own, o.forkSwitches()...)
	}
	return mergeSwitches(baseSwitches(), c.Identity.Switches(), o.Args, own)
}

// proxySwitches leave the browser no way out but the forwarder.
func proxySwitches(forwarderURL string) []string {
	return []string{
		"--proxy-server=" + forwarderURL,
		"--proxy-bypass-list=<-loopback>",
		"--disable-quic",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
		// With no names of its own, the browser can't look one up around the proxy.
		"--host-resolver-rules=MAP * ~NOTFOUND,EXCLUDE 127.0.0.1",
	}
}

// preferences are the settings of a quiet browser that have no switch.
func preferences(proxied, headed bool) map[string]any {
	webRTC := "default"
	if proxied {
		webRTC = "disable_non_proxied_udp"
	}
	return map[string]any{
		// Speculative loads are never shown to the host guard.
		"net.network_prediction_options":                             2,
		"webrtc.ip_handling_policy":                                  webRTC,
		"credentials_enable_service":                                 false,
		"autofill.profile_enabled":                                   false,
		"autofill.credit_card_enabled":                               false,
		"profile.password_manager_leak_detection":                    false,
		"profile.default_content_setting_values.automatic_downloads": 1,
		"profile.exit_type":                                          "Normal",
		"safebrowsing.enabled":                                       false,
		"alternate_error_pages.enabled":                              false,
		"search.suggest_enabled":                                     false,
		"signin.allowed":                                             false,
		"signin.allowed_on_next_startup":                             false,
		// An address for another program raises a prompt that takes all input, and that no command can answer.
		"policy.url_blocklist": []string{"*"},
		"policy.url_allowlist": browserAddresses,
		// So does a request to share the screen, which only a person at a window can answer.
		"hardware.screen_capture_enabled": headed,
	}
}

// browserAddresses match the addresses that the browser opens itself.
var browserAddresses = []string{
	"http://*", "https://*", "file://*", "about:*", "blob:*", "data:*", "javascript:*", "filesystem:*", "view-source:*",
	"devtools://*", "chrome://*", "chrome-extension://*", "chrome-untrusted://*", "chrome-error://*",
}

// listSwitches take a list of values, with commas between.
var listSwitches = []string{
	"--enable-features",
	"--disable-features",
	"--enable-blink-features",
	"--disable-blink-features",
	"--blink-settings",
	"--host-resolver-rules",
}

// mergeSwitches joins the values of list switches, since Chromium reads only the last copy of a switch.
func mergeSwitches(groups ...[]string) []string {
	var merged []string
	position := map[string]int{}
	for _, arg := range slices.Concat(groups...) {
		name, value, _ := strings.Cut(arg, "=")
		at, seen := position[name]
		switch {
		case !seen:
			position[name] = len(merged)
			merged = append(merged, arg)
		case slices.Contains(listSwitches, name):
			merged[at] += "," + value
		default:
			merged[at] = arg
		}
	}
	return merged
}
