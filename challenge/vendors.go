package challenge

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	vendorCloudflare = "cloudflare"
	vendorRecaptcha  = "recaptcha"
	vendorHcaptcha   = "hcaptcha"
	vendorDataDome   = "datadome"
	vendorAWS        = "aws-waf"
	vendorUnknown    = "unknown"
)

// role is what a vendor's frame is for.
type role int

const (
	// roleBackground asks nothing of the visitor, like the badge of an invisible reCAPTCHA.
	roleBackground role = iota
	roleCheckbox
	rolePuzzle
	// roleDeviceCheck covers the page and ends by itself.
	roleDeviceCheck
)

// IsFrame reports whether a frame belongs to a vendor's challenge, visible or not.
func IsFrame(frameURL string) bool {
	vendor, _ := classifyFrame(frameURL)
	return vendor != ""
}

// classifyFrame returns no vendor for any other frame.
func classifyFrame(frameURL string) (vendor string, r role) {
	u := parseWebURL(frameURL)
	switch {
	case u == nil:
		return "", roleBackground
	case under(u, "challenges.cloudflare.com"):
		return vendorCloudflare, roleCheckbox
	case servesRecaptcha(u):
		return vendorRecaptcha, recaptchaRole(u)
	case under(u, "hcaptcha.com") && (strings.HasPrefix(u.Path, "/captcha/") || hcaptchaSettings(u).Has("frame")):
		return vendorHcaptcha, hcaptchaRole(u)
	case under(u, "captcha-delivery.com") && strings.HasPrefix(u.Path, "/captcha"):
		return vendorDataDome, rolePuzzle
	case under(u, "captcha-delivery.com") && strings.HasPrefix(u.Path, "/interstitial"):
		return vendorDataDome, roleDeviceCheck
	}
	return "", roleBackground
}

func servesRecaptcha(u *url.URL) bool {
	// Other hosts under google.com serve what their users upload.
	hosts := []string{"google.com", "www.google.com", "recaptcha.google.com", "recaptcha.net", "www.recaptcha.net"}
	return slices.Contains(hosts, hostOf(u)) && strings.HasPrefix(u.Path, "/recaptcha/")
}

func recaptchaRole(u *url.URL) role {
	switch page := path.Base(u.Path); {
	case page == "bframe" || page == "fallback":
		return rolePuzzle
	case page == "anchor" && u.Query().Get("size") != "invisible":
		return roleCheckbox
	}
	return roleBackground
}

func hcaptchaRole(u *url.URL) role {
	switch settings := hcaptchaSettings(u); {
	case settings.Get("frame") == "challenge":
		return rolePuzzle
	case settings.Get("frame") == "checkbox" && settings.Get("size") != "invisible":
		return roleCheckbox
	}
	return roleBackground
}

// hcaptchaSettings reads the fragment, where hCaptcha tells its frames apart.
func hcaptchaSettings(u *url.URL) url.Values {
	settings, _ := url.ParseQuery(u.EscapedFragment()) // The readable pairs are enough.
	return settings
}

// sideToken matches response fields that do not stand for a checkbox: reCAPTCHA's score tokens, numbered from 100000,
// and the copies that Turnstile keeps for older forms.
var sideToken = regexp.MustCompile(`g-recaptcha-response-\d{6}|_legacy_response|_g_response`)

// tokenVendor names the vendor whose checkbox fills a response field, if any.
func tokenVendor(field string) string {
	switch {
	case sideToken.MatchString(field):
		return ""
	case containsAny(field, "turnstile", "cf-chl"):
		return vendorCloudflare
	case strings.Contains(field, "h-captcha-response"):
		return vendorHcaptcha
	case strings.Contains(field, "g-recaptcha-response"):
		return vendorRecaptcha
	}
	return ""
}

// parseWebURL returns nil for anything but an http or https URL.
func parseWebURL(raw string) *url.URL {
	u, err := url.Parse(raw)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
		return nil
	}
	return u
}

func hostOf(u *url.URL) string { return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") }

func under(u *url.URL, domain string) bool { return strings.HasSuffix("."+hostOf(u), "."+domain) }

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
