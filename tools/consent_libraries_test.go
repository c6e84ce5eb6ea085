package tools_test

import (
	"crypto/rand"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// consentLibrary is a page with a real library's banner.
type consentLibrary struct {
	markup string
	// refused is an expression that reads what the library has stored, and is true for a refusal of all purposes.
	refused string
}

// check loads the page under a host name of its own, where nothing is stored yet.
func (l consentLibrary) check(c *toolstest.Client, site *browsertest.Site, language string) {
	c.T.Helper()
	site.Page("/library", `<html lang=`+language+`><title>Shop</title><main><h1>Shop</h1><p>Tea.</main>`+l.markup)
	told := c.Go(site.At(strings.ToLower(rand.Text())+".localhost") + "/library").Text
	browsertest.Eventually(c.T, "word of the banner", func() bool {
		if !strings.Contains(told, `"status":"rejected"`) && !strings.Contains(told, `"status":"left"`) {
			told = strings.Join(c.OK("snapshot", nil).Texts(), "\n")
			return false
		}
		return true
	})
	stored := c.OK("evaluate", args{"expression": `'refused:' + (` + l.refused + `) + ' ' + document.cookie`}).Text
	if !strings.Contains(told, `"status":"rejected"`) || !strings.Contains(stored, "refused:true") {
		c.T.Errorf("the server told %s, and the library stored %s", told, stored)
	}
}

// cookieValue is an expression for a cookie's value.
func cookieValue(name string) string {
	return `decodeURIComponent(document.cookie.match(/` + name + `=([^;]*)/)?.[1] ?? null)`
}

// vanillaConsent has analytics ticked in advance. It has no words of its own, and an empty reject hides that button.
func vanillaConsent(text, accept, reject, settings, save string) consentLibrary {
	return consentLibrary{
		markup: `<link rel=stylesheet href=/vanilla-cookieconsent/dist/cookieconsent.css>
		<script src=/vanilla-cookieconsent/dist/cookieconsent.umd.js></script><script>CookieConsent.run({
			categories: {necessary: {enabled: true, readOnly: true}, analytics: {enabled: true}},
			language: {default: 'x', translations: {x: {
				consentModal: {description: "` + text + `", acceptAllBtn: "` + accept + `",
					acceptNecessaryBtn: "` + reject + `", showPreferencesBtn: "` + settings + `"},
				preferencesModal: {title: 'Cookies', acceptAllBtn: "` + accept + `", savePreferencesBtn: "` + save + `",
					sections: [{title: 'A', linkedCategory: 'necessary'}, {title: 'B', linkedCategory: 'analytics'}]},
			}}}})</script>`,
		refused: `JSON.parse(` + cookieValue("cc_cookie") + `)?.categories.join() === 'necessary'`,
	}
}

func osanoConsent(kind string) consentLibrary {
	return consentLibrary{
		markup: `<link rel=stylesheet href=/cookieconsent/build/cookieconsent.min.css>
		<script src=/cookieconsent/build/cookieconsent.min.js></script>
		<script>cookieconsent.initialise({type: '` + kind + `', palette: {popup: {background: '#000'}}})</script>`,
		refused: cookieValue("cookieconsent_status") + ` === 'deny'`,
	}
}

// tarteaucitron speaks the page's language.
func tarteaucitron(options string) consentLibrary {
	return consentLibrary{
		markup: `<script src=/tarteaucitronjs/tarteaucitron.min.js></script><script>
		tarteaucitron.init({highPrivacy: true, AcceptAllCta: true, orientation: 'bottom', ` + options + `});
		tarteaucitron.services.counter = {key: 'counter', type: 'analytic', name: 'Counter', needConsent: true,
			cookies: [], js() {}};
		tarteaucitron.job = ['counter']</script>`,
		refused: cookieValue("tarteaucitron") + ` === '!counter=false'`,
	}
}

func consentLibraries(c *toolstest.Client, _ *browsertest.Site) {
	site := browsertest.NewSite(c.T)
	servePackages(c.T, site)
	vanillaConsent("Wir verwenden Cookies.", "Alle akzeptieren", "", "Einstellungen", "Auswahl speichern").
		check(c, site, "de")
	osanoConsent("opt-in").check(c, site, "en")
	tarteaucitron("DenyAllCta: true").check(c, site, "fr")
}
