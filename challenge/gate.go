package challenge

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A gate is a page that a vendor serves in place of the site's. It says little, unlike an article that quotes one.
const maxGateText = 1200

var (
	gateTitles  = []string{"just a moment", "checking your browser", "performing security verification"}
	gatePhrases = []string{
		"verify you are human", "verifying you are human", "performing security verification",
		"checking your browser", "needs to review the security",
	}
	gateURLMarks = []string{"__cf_chl", "cf-browser-verification", "cdn-cgi/challenge-platform"}

	waitPhrases    = []string{"verifying you are human", "this may take a few seconds", "checking your browser"}
	successPhrases = []string{"verification successful", "captcha is passed successfully"}
	denialPhrases  = []string{"been blocked", "access denied", "forbidden", "too many requests", "rate limited"}
)

// reading is a view with its words in lower case and single-spaced.
type reading struct {
	View
	title, text string
}

func read(v View) reading {
	return reading{v, strings.ToLower(collapse(v.Title)), strings.ToLower(collapse(v.Text))}
}

func collapse(s string) string { return strings.Join(strings.Fields(s), " ") }

// refused reports a status that gates and block pages are served with.
func (r reading) refused() bool {
	return r.Status == http.StatusForbidden || r.Status == http.StatusTooManyRequests || r.Status == http.StatusServiceUnavailable
}

func (r reading) sparse() bool { return utf8.RuneCountInString(r.text) <= maxGateText }

// denied reports a page that turns the visitor away and offers no challenge.
func (r reading) denied() bool {
	return r.refused() && r.sparse() && containsAny(r.title+" "+r.text, denialPhrases...)
}

// loaded is false for the blank page between two documents, and for the browser's error page.
func (r reading) loaded() bool {
	return (r.text != "" || r.title != "") && !strings.HasPrefix(r.title, "loading") && parseWebURL(r.URL) != nil
}

func (r reading) loadsScript(matches func(*url.URL) bool) bool {
	return slices.ContainsFunc(r.Scripts, func(src string) bool {
		u := parseWebURL(src)
		return u != nil && matches(u)
	})
}

// gate returns the vendor and kind of the gate that the page is, or no vendor. Words and scripts also occur on
// ordinary pages, so each needs a second sign; only a gate's exact title stands alone.
func (r reading) gate(hasTurnstile bool) (vendor, kind string) {
	if !r.sparse() {
		return "", ""
	}
	if kind := r.awsGate(); kind != "" {
		return vendorAWS, kind
	}
	titled, worded := containsAny(r.title, gateTitles...), containsAny(r.text, gatePhrases...)
	kind = kindInterstitial
	if hasTurnstile || worded {
		kind = kindManaged
	}
	switch {
	case slices.Contains(gateTitles, strings.TrimRight(r.title, ".…! ")),
		titled && hasTurnstile,
		(titled || worded) && containsAny(r.URL, gateURLMarks...),
		r.refused() && r.loadsScript(isCloudflareGateScript): // This holds in every language.
		return vendorCloudflare, kind
	case (titled || worded) && r.refused():
		if hasTurnstile || strings.Contains(r.text, "cloudflare") {
			return vendorCloudflare, kind
		}
		return vendorUnknown, kindInterstitial
	}
	return "", ""
}

// isCloudflareGateScript leaves out the detection script that Cloudflare adds to ordinary pages from the same folder.
func isCloudflareGateScript(u *url.URL) bool {
	return strings.HasPrefix(u.Path, "/cdn-cgi/challenge-platform/") && strings.Contains(u.Path, "/orchestrate/")
}

// awsGate returns the kind of an AWS WAF page, which has no frame: a puzzle comes with status 405 and a silent check
// with 202. Ordinary pages load the same scripts with 200.
func (r reading) awsGate() string {
	fromAWS := func(u *url.URL) bool { return under(u, "awswaf.com") }
	puzzleScript := func(u *url.URL) bool { return fromAWS(u) && path.Base(u.Path) == "captcha.js" }
	switch {
	case !r.loadsScript(fromAWS):
		return ""
	case r.Status == http.StatusMethodNotAllowed, r.title == "human verification" && r.loadsScript(puzzleScript):
		return kindPuzzle
	case r.Status == http.StatusAccepted:
		return kindInterstitial
	}
	return ""
}
