package tools_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const mockTurnstile = "https://challenges.cloudflare.com/widget"

// mockCheckbox reports a real click on its checkbox to the page around it.
const mockCheckbox = `<body style="margin:0"><script>
	const root = document.body.appendChild(document.createElement('div')).attachShadow({mode: 'closed'});
	root.innerHTML = '<input type=checkbox style="position:fixed;left:18px;top:20px;width:25px;height:25px;margin:0">';
	root.firstChild.onclick = (e) => e.isTrusted && parent.postMessage('ticked', '*');
</script><button style="margin-left:100px">Inside the widget</button>`

// withMockVendors starts a server whose browser finds the challenge vendors' names on loopback.
func withMockVendors(t *testing.T) (*toolstest.Client, *browsertest.Site) {
	t.Helper()
	return own(t, mockVendors(t))
}

func mockVendors(t *testing.T) func(*tools.Config) { return vendorsServing(t, mockCheckbox) }

func vendorsServing(t *testing.T, widget string) func(*tools.Config) {
	// As over a real network, a vendor's frame arrives after the page around it.
	vendors := httptest.NewTLSServer(after(200*time.Millisecond, browsertest.HTML(widget)))
	t.Cleanup(vendors.Close)
	var rules []string
	for _, name := range []string{
		"challenges.cloudflare.com", "www.recaptcha.net", "*.hcaptcha.com", "*.captcha-delivery.com", "*.awswaf.com",
	} {
		rules = append(rules, fmt.Sprintf("MAP %s %s", name, vendors.Listener.Addr()))
	}
	return func(c *tools.Config) {
		c.AllowChallenge = true
		c.Browser.Args = []string{
			"--host-resolver-rules=" + strings.Join(rules, ","), browsertest.LoopbackOnly,
			"--ignore-certificate-errors",
		}
	}
}

// mockWidget is a frame in a closed shadow root, with a response field. onTick runs when its checkbox is clicked.
func mockWidget(src, field, onTick string) string {
	return fmt.Sprintf(`<div id=widget></div><input type=hidden id=token name=%q><script>
		widget.attachShadow({mode: 'closed'}).innerHTML = '<iframe width=300 height=65 style="border:0" `+
		`src=%q></iframe>';
		onmessage = () => { tell('ticked'); %s };
	</script>`, field, src, onTick)
}

const giveToken = `token.value = 'a-token-of-some-length';`

func TestChallengesAreRecognised(t *testing.T) {
	t.Parallel()
	c, site := withMockVendors(t)
	frame := func(src string) http.HandlerFunc {
		return browsertest.HTML(fmt.Sprintf(`<title>Shop</title><iframe width=400 height=500 src=%q></iframe>`, src))
	}
	for _, mock := range []struct {
		vendor, kind string
		page         http.HandlerFunc
	}{
		{"cloudflare", "turnstile", browsertest.HTML(mockWidget(mockTurnstile, "cf-turnstile-response", ""))},
		{"cloudflare", "interstitial", status(503, browsertest.HTML("<title>Just a moment...</title>"))},
		{
			"recaptcha", "checkbox",
			browsertest.HTML(mockWidget("https://www.recaptcha.net/recaptcha/api2/anchor", "g-recaptcha-response", "")),
		},
		{"recaptcha", "puzzle", frame("https://www.recaptcha.net/recaptcha/api2/bframe")},
		{
			"hcaptcha", "checkbox",
			browsertest.HTML(mockWidget("https://assets.hcaptcha.com/captcha/v1/h.html#frame=checkbox",
				"h-captcha-response", "")),
		},
		{"hcaptcha", "puzzle", frame("https://assets.hcaptcha.com/captcha/v1/h.html#frame=challenge")},
		{"datadome", "puzzle", status(403, frame("https://geo.captcha-delivery.com/captcha/?cid=1"))},
		{
			"aws-waf", "puzzle",
			status(405,
				browsertest.HTML(`<title>Human Verification</title>`+
					`<script src="https://a.captcha.awswaf.com/captcha.js"></script>`)),
		},
	} {
		c.Go(site.Handle("/"+mock.vendor+"-"+mock.kind, mock.page)).Is("challenge.vendor", mock.vendor).
			Is("challenge.kind", mock.kind)
		c.OK("find_challenge", nil).Is("present", true).Is("vendor", mock.vendor).Is("kind", mock.kind)
		if mock.kind == "puzzle" {
			c.OK("solve_challenge", nil).Is("ok", false).Is("reason", "needs_user").Is("vendor", mock.vendor).
				Is("interactionPerformed", false)
		}
	}

	c.Go(site.Page("/shop", `<a href="/cloudflare-interstitial">Go on</a>`))
	c.Click("a").Is("challenge.vendor", "cloudflare").Is("challenge.blocking", true)

	// No tool reads or works the inside of a challenge's frame.
	c.Go(site.Page("/form",
		fmt.Sprintf(`<button>Send</button><iframe width=300 height=65 src=%q></iframe>`, mockTurnstile)))
	c.OK("snapshot", nil).Has("Send").Lacks("Inside the widget")
	c.OK("find_challenge", nil).Is("widget.frameUrl", mockTurnstile)
	id := c.OK("list_frames", nil).Str("frames.1.frameId")
	for tool, arguments := range map[string]args{"snapshot": {}, "get_text": {}, "click": {"target": "button"}} {
		arguments["frameId"] = id
		c.Fails(tool, arguments, "challenge_frame", "not_started").Has("find_challenge")
	}
}

func TestChallengesThatClear(t *testing.T) {
	t.Parallel()
	c, site := withMockVendors(t)
	welcome := site.Page("/welcome", "<title>Welcome</title><p>The shop that the challenge stood in front of.")
	gate := func(body string) http.HandlerFunc {
		return status(403, browsertest.HTML("<title>Just a moment...</title>"+body))
	}

	c.Go(site.Page("/below", `<title>Form</title><p style="height:3000px">A long form</p>`+
		mockWidget(mockTurnstile, "cf-turnstile-response", giveToken)))
	c.OK("solve_challenge", nil).Is("ok", true).Is("method", "click").Is("attempts", 1).Is("clearanceVerified", true).
		Is("tokenPresent", true)
	c.OK("find_challenge", nil).Is("present", false).Is("widgetState", "success")

	c.Go(site.Page("/moves-on",
		"<title>Form</title>"+mockWidget(mockTurnstile, "cf-turnstile-response", giveToken+"location = '/welcome';")))
	c.OK("solve_challenge", nil).Is("ok", true).Is("method", "click").Is("clearanceVerified", true)

	c.Go(site.Handle("/managed", gate("<p>Verify you are human"+mockWidget(mockTurnstile, "cf-turnstile-response",
		"location = '/welcome';")))).Is("challenge.kind", "managed")
	c.OK("solve_challenge", nil).Is("ok", true).Is("method", "click").Is("clearanceVerified", true).Is("url", welcome)

	// The gate opens a while after the call has begun, so that the call has seen it.
	open := make(chan struct{})
	site.Handle("/verdict", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-open:
		case <-r.Context().Done():
		}
	})
	c.Go(site.Handle("/self",
		gate("<p>Verifying you are human<script>fetch('/verdict').then(() => location = '/welcome')</script>")))
	defer time.AfterFunc(2*time.Second, func() { close(open) }).Stop()
	c.OK("solve_challenge", nil).Is("ok", true).Is("method", "self_cleared").Is("interactionPerformed", false).
		Is("clearanceVerified", true).Is("url", welcome)
	told(t, site, "ticked", "ticked", "ticked")
}

func TestChallengesAreNeverOverstated(t *testing.T) {
	t.Parallel()
	c, site := withMockVendors(t)
	site.Page("/challenges.cloudflare.com/advert",
		`<body style="margin:0;height:65px" onclick="tell('advert')">Buy now`)
	advert := fmt.Sprintf(`<iframe width=300 height=65 src="%s/challenges.cloudflare.com/advert"></iframe>`,
		site.At("challenges.cloudflare.com.localhost"))

	c.Go(site.Page("/export", "<title>Export</title><p>Preparing your file. This may take a few seconds."+advert)).
		Is("challenge", nil)
	c.OK("find_challenge", nil).Is("present", false).Is("kind", "none").Is("widget", nil)
	c.OK("solve_challenge", args{"timeoutMs": 3000}).Is("method", "already_clear").Is("challengeObserved", false).
		Is("clearanceVerified", false)

	c.Go(site.Handle("/gate", status(403, browsertest.HTML("<title>Just a moment...</title>"+advert))))
	c.OK("solve_challenge", args{"timeoutMs": 3000}).Is("ok", false).Is("reason", "not_found").
		Is("interactionPerformed", false)

	c.Go(site.Page("/never", mockWidget(mockTurnstile, "cf-turnstile-response", "")))
	c.OK("solve_challenge", args{"timeoutMs": 6000, "maxClicks": 1}).Is("ok", false).Is("reason", "timeout").
		Is("attempts", 1).Is("clearanceVerified", false)
	told(t, site, "ticked")
}
