package tools_test

import (
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestNamesHoldGeneratedTextHoweverItsRuleIsWritten(t *testing.T) {
	c, site := fresh(t)
	const (
		content = `{content: "Go "}`
		button  = `<div class=bar><button class="x md:before:x"><b>on</b></button></div>`
	)
	site.Handle("/sheet.css", browsertest.Content("text/css", ".x::before"+content))
	elsewhere := strings.Replace(site.URL, "127.0.0.1", "localhost", 1)
	for name, style := range map[string]string{
		"old":      `<style>p, .x:before` + content + `</style>`,
		"inner":    `<style>.x > ::before` + content + `</style>`,
		"escaped":  `<style>.md\:before\:x::before` + content + `</style>`,
		"grouped":  `<style>@layer a {@media screen {.x::before` + content + `}}</style>`,
		"nested":   `<style>.bar {.x {&::before` + content + `}}</style>`,
		"scoped":   `<style>@scope (.bar) {:scope > .x::before` + content + `}</style>`,
		"marker":   `<style>li::before::marker {color: red} .x::before` + content + `</style>`,
		"imported": `<style>@import "/sheet.css";</style>`,
		"foreign":  `<link rel=stylesheet href="` + elsewhere + `/sheet.css">`,
		"many":     `<style>` + strings.Repeat("p {color: red}", 1000) + `.x::before` + content + `</style>`,
		"adopted": `<script>const sheet = new CSSStyleSheet(); sheet.replaceSync('.x::before` + content + `');
			document.adoptedStyleSheets = [sheet]</script>`,
		"slotted": `<script>addEventListener('DOMContentLoaded', () => document.querySelector('.bar')
			.attachShadow({mode: 'open'}).innerHTML =
			'<style>::slotted(.x)::before` + content + `</style><slot>')</script>`,
	} {
		c.Go(site.Page("/"+name, style+"<script>0</script>"+button))
		if text := c.OK("snapshot", nil).Text; !strings.Contains(text, `button "Go on"`) {
			t.Errorf("%s: %s", name, text)
		}
	}
}
