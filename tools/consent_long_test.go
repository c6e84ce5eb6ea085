//go:build long

package tools_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// klaro speaks the page's language, and has its service ticked in advance.
func klaro(options string) consentLibrary {
	return consentLibrary{
		markup: `<script>var klaroConfig = {acceptAll: true, ` + options + `
			services: [{name: 'counter', purposes: ['analytics'], default: true}]}</script>
		<script defer src=/more/klaro/dist/klaro.js></script>`,
		refused: cookieValue("klaro") + ` === '{"counter":false}'`,
	}
}

func orejime(language string) consentLibrary {
	return consentLibrary{
		markup: `<script>var orejimeConfig = {privacyPolicyUrl: '/policy',
			purposes: [{id: 'counter', title: 'Counter', default: true, cookies: []}]}</script>
		<link rel=stylesheet href=/more/orejime/dist/orejime-standard.css>
		<script src=/more/orejime/dist/orejime-standard-` + language + `.js></script>`,
		refused: cookieValue("eu-consent") + ` === '{"counter":false}'`,
	}
}

// porscheBanner is a web component, and has no words of its own.
func porscheBanner() consentLibrary {
	return consentLibrary{
		markup: `<cookie-consent-banner id=banner btn-label-accept-and-continue="Agree and continue"
			btn-label-only-essential-and-continue="Continue with technically required cookies only"
			>We use cookies to measure visits.</cookie-consent-banner>
		<script>banner.availableCategories = [{key: 'required', label: 'Required', isMandatory: true},
			{key: 'analytics', label: 'Analytics'}]</script><script type=module src=` +
			`/more/@porscheofficial/cookie-consent-banner/dist/` +
			`cookie-consent-banner/cookie-consent-banner.esm.js></script>`,
		refused: cookieValue("cookies_accepted_categories") + ` === 'required'`,
	}
}

func TestLongConsentLibraries(t *testing.T) {
	c, site := rejecting(t)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(browsertest.Node(t, "node_modules"))))
	more := filepath.Join(browsertest.Root(), "browser", "browsertest", "consent", "node_modules")
	mux.Handle("/more/", http.StripPrefix("/more", http.FileServer(http.Dir(more))))
	site.Handle("*", mux.ServeHTTP)
	run := func(name, language string, library consentLibrary) {
		t.Run(name+"/"+language, func(t *testing.T) {
			library.check(&toolstest.Client{Client: c.Client, T: t}, site, language)
		})
	}
	for language := range strings.FieldsSeq("en de fr es it nl pt pl sv ru") {
		run("klaro", language, klaro(""))
		run("tarteaucitron", language, tarteaucitron("DenyAllCta: true"))
	}
	run("tarteaucitron", "ja", tarteaucitron("DenyAllCta: true"))
	for language := range strings.FieldsSeq("en de fr") {
		run("klaro-settings", language, klaro("hideDeclineAll: true,"))
		run("tarteaucitron-settings", language, tarteaucitron("DenyAllCta: false"))
	}
	run("osano", "en", osanoConsent("opt-out"))
	run("vanilla", "pl",
		vanillaConsent("Używamy plików cookie.", "Akceptuję", "Tylko niezbędne", "Ustawienia", "Zapisz"))
	run("vanilla", "ja", vanillaConsent("当サイトはクッキーを使用します。", "すべて許可", "", "設定", "設定を保存"))
	for language := range strings.FieldsSeq("en de fr es it nl sv") {
		run("orejime", language, orejime(language))
	}
	run("porsche", "en", porscheBanner())
}

// One page is all about cookies, and the other has more switches than are read.
func TestLongConsentInACrowd(t *testing.T) {
	c, site := rejecting(t)
	list := "<ul>" + strings.Repeat("<li>cookie", 5000) + "</ul>"
	c.Go(site.Page("/", shopFront+list+cookieBar(cookieText, "Accept all", "Reject all"))).
		Is("consent.status", "rejected")

	vendors := "<div hidden>" + strings.Repeat("<label><input type=checkbox>Vendor</label>", 2000) +
		"<label><input type=checkbox checked>Ads</label></div>"
	c.Go(site.Page("/", shopFront+cookieBar(cookieText, vendors, "Accept all", "Save"))).Is("consent.status", "left")
	wantClicks(c, "")
}
