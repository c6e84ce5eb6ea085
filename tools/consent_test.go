package tools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const (
	// shopFront notes each click in the title. A button takes its bar away, unless it has a handler of its own.
	shopFront = `<title>Shop:</title><style>.bar{position:fixed;bottom:0;left:0;right:0;background:#eee;padding:9px}
		</style><main><h1>Shop</h1><p>Tea, coffee and all that goes with them, sent to your door on the next day, in
		boxes that can be used again.</p><button id=buy onclick="">Buy</button><input id=q></main><script>
		addEventListener('click', (e) => {
			const el = e.target;
			if (!el.matches('button')) return;
			document.title += (e.isTrusted ? ' ' : ' fake ') + el.textContent;
			if (!el.hasAttribute('onclick')) el.closest('.bar')?.remove();
		}, true)</script>`
	cookieText = "We use cookies to measure visits."
)

func cookieBar(text string, buttons ...string) string {
	markup := "<div class=bar><p>" + text + "</p>"
	for _, button := range buttons {
		if !strings.HasPrefix(button, "<") {
			button = "<button>" + button + "</button>"
		}
		markup += button
	}
	return markup + "</div>"
}

func rejecting(t *testing.T) (*toolstest.Client, *browsertest.Site) {
	config := toolstest.Config(t)
	config.Browser.Consent = browser.ConsentReject
	config.AllowEval = true
	config.Caps = []string{"automation"}
	return toolstest.Serve(t, config), browsertest.NewSite(t)
}

// wantClicks compares the buttons that a shopFront has heard.
func wantClicks(c *toolstest.Client, want string) {
	c.T.Helper()
	c.OK("list_pages", nil).Has(fmt.Sprintf(`"title":%q`, strings.TrimSpace("Shop: "+want)))
}

func TestConsent(t *testing.T) {
	t.Parallel()
	c, site := rejecting(t)
	for name, test := range map[string]func(*toolstest.Client, *browsertest.Site){
		"choices": consentChoices, "lookalikes": consentLookalikes, "settings": consentSettings,
		"places": consentPlaces, "late": consentLate, "reloads": consentReloads, "libraries": consentLibraries,
	} {
		t.Run(name, func(t *testing.T) { test(&toolstest.Client{Client: c.Client, T: t}, site) })
	}
}

func consentChoices(c *toolstest.Client, site *browsertest.Site) {
	for _, test := range []struct{ banner, status, clicks string }{
		{cookieBar(cookieText, "Accept all", "Accept only necessary"), "rejected", "Accept only necessary"},
		{cookieBar("Nous utilisons des cookies.", "Refuser et s'abonner", "Accepter"), "left", ""},
		{cookieBar(cookieText, "Got it", "×"), "left", ""},
		{cookieBar(cookieText, "OK", `<button onclick="this.disabled = true">Reject</button>`), "left", "Reject"},
		{cookieBar(cookieText, "OK", `<button onclick="this.removeAttribute('onclick')">Reject</button>`),
			"rejected", "Reject Reject"},
	} {
		c.Go(site.Page("/", shopFront+test.banner)).Is("consent.status", test.status)
		// A banner is told of once, and not pressed again.
		c.OK("snapshot", nil).Lacks("consent banner")
		wantClicks(c, test.clicks)
	}
}

func consentLookalikes(c *toolstest.Client, site *browsertest.Site) {
	c.Go(site.Page("/", shopFront+
		cookieBar("Anna invited you to bake cookies.", "Accept", "Decline")+
		cookieBar("Reject pull request #7: Use cookies after consent?", "Reject", "Cancel")+
		cookieBar("Our terms of service say how we use cookies.", "I agree", "I disagree")+
		cookieBar("Sign up! We use cookies. <input type=email>", "OK", "No thanks")+
		`<article><p>Sites that use cookies must ask, like this: <button>Accept all</button><button>Reject all</button>
		</article>`)).Lacks("consent")
	wantClicks(c, "")

	settings := cookieBar(cookieText, "<label><input type=checkbox checked>Ads</label>", "Reject all", "Save")
	c.Go(site.Page("/cookie-settings", shopFront+settings)).Lacks(`"consent"`)
	wantClicks(c, "")

	c.Go(site.Page("/", shopFront+`<button id=open onclick="later.hidden = false">Cookie settings</button>
		<div id=later hidden>`+cookieBar(cookieText, "Accept all", "Reject all")))
	c.Click("#open").Lacks(`"consent"`)
	c.Click("#buy").Lacks(`"consent"`)
	wantClicks(c, "Cookie settings Buy")
}

func consentSettings(c *toolstest.Client, site *browsertest.Site) {
	page := func(purposes string) string {
		return site.Page("/", shopFront+cookieBar(cookieText, "Accept all",
			`<button onclick="later.hidden = false; this.parentNode.remove()">Settings</button>`)+
			"<div id=later hidden>"+cookieBar("Your privacy", purposes, "Accept all",
			`<button onclick="document.title +=
			' ' + later.querySelectorAll(':checked, [aria-checked=true]').length; later.remove()">Save</button>`))
	}
	c.Go(page(`<label><input type=checkbox checked disabled>Necessary</label>
		<label><input type=checkbox checked hidden>Statistics</label><label><input type=checkbox>Ads</label>
		<details><summary>Partners</summary><span role=switch aria-checked=true onclick="this.ariaChecked = false"
		>Legitimate interest</span></details>`)).
		Is("consent", args{"status": "rejected",
			"pressed": []string{"Settings", "Statistics", "Partners", "Legitimate interest", "Save"}})
	wantClicks(c, "Settings Save 1")

	c.Go(page(`<label><input type=checkbox checked onclick="return false">Ads</label>`)).
		Is("consent.status", "left").Has("could not be switched off")
	wantClicks(c, "Settings")
}

func consentPlaces(c *toolstest.Client, site *browsertest.Site) {
	closed := cookieBar(cookieText, "Accept", `<button onclick="tell('closed'); host.remove()">Reject</button>`)
	c.Go(site.Page("/", shopFront+"<div id=host></div><script>host.attachShadow({mode: 'closed'}).innerHTML = `"+
		"<style>.bar{position:fixed;bottom:0}</style>"+closed+"`</script>")).Is("consent.status", "rejected")

	site.Page("/frame", cookieBar(cookieText, "Accept",
		`<button onclick="parent.postMessage('framed', '*')">Reject</button>`))
	c.Go(site.Page("/", shopFront+`<iframe class=bar src="`+site.At("cmp.localhost")+`/frame"></iframe><script>
		onmessage = (e) => { tell(e.data); document.querySelector('iframe').remove() }</script>`)).
		Is("consent.status", "rejected")
	if told := site.Told(2); !slices.Equal(told, []string{"closed", "framed"}) {
		c.T.Errorf("the pages told %q", told)
	}

	c.Go(site.Page("/", "<section class=bar style=position:static><p>"+cookieText+
		"</p><button>Accept cookies</button><button>Reject cookies</button></section>"+shopFront)).
		Is("consent.pressed", []string{"Reject cookies"})
}

// showLate has a banner come once no call is running.
func showLate(c *toolstest.Client, site *browsertest.Site, path string) {
	gate := browsertest.NewSite(c.T)
	release := make(chan struct{})
	gate.Handle("/", func(http.ResponseWriter, *http.Request) { <-release })
	c.Go(site.Page("/", shopFront+"<div id=later hidden>"+cookieBar(cookieText, "Accept", "Reject")+`</div><script>
		new EventSource('`+gate.URL+`').onerror = (e) => { e.target.close(); later.hidden = false; fetch('`+path+`') }
		</script>`)).Lacks(`"consent"`)
	c.OK("type_text", args{"target": "#q", "text": "tea"})
	close(release)
	site.Await(path)
}

func consentLate(c *toolstest.Client, site *browsertest.Site) {
	showLate(c, site, "/before-snapshot")
	c.OK("snapshot", nil).Has(`a consent banner: {"status":"rejected","pressed":["Reject"]}`).Lacks("Accept")

	showLate(c, site, "/before-key")
	c.OK("press_key", args{"key": "s"}).Is("consent.status", "rejected")
	c.OK("snapshot", nil).Has(`value="teas"`)
	wantClicks(c, "Reject")
}

func consentReloads(c *toolstest.Client, site *browsertest.Site) {
	page := func(path, onReject string) string {
		bar := cookieBar(cookieText, "Accept", `<button onclick="`+onReject+`">Reject</button>`)
		return site.Page(path, shopFront+bar+`<script>
			if (localStorage[location.pathname]) document.querySelector('.bar').replaceWith('Refused')</script>`)
	}
	const store = "localStorage[location.pathname] = 1;"
	c.OK("navigate", args{"url": page("/reloads", store+"location.reload()"), "returnSnapshot": true}).
		Is("consent", args{"status": "rejected", "pressed": []string{"Reject"}, "reloaded": true}).Has("Refused")

	c.Go(page("/wall", "location = '/offers'")).Is("consent.status", "left").Is("url", site.URL+"/wall")
	c.OK("snapshot", nil)
	if got := len(site.Requests("/offers")); got != 1 {
		c.T.Errorf("the wall's button was pressed %d times", got)
	}

	late := site.Page("/late", shopFront+"<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', `"+
		cookieBar(cookieText, "Accept", "Reject")+"`), 900)</script>")
	c.OK("read_pages", args{"urls": []string{page("/read", store+"location.reload()"), late, site.URL + "/plain"}}).
		Is("results.0.consent.status", "rejected").Is("results.1.consent.status", "rejected").
		Is("results.2.consent", nil).Has("Refused").Lacks(cookieText)
}
