package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestScrapeRejectsConsentOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	address := site.Page("/", `<p>Tea</p><div id=bar style="position:fixed;bottom:0">We use cookies.
		<button>Accept</button><button onclick="document.cookie = 'choice=no'; location.reload()">Reject</button></div>
		<script>if (document.cookie === 'choice=no') bar.replaceWith('Prices')</script>`)
	scrape := func(flags ...string) (string, string, int) {
		output := filepath.Join(t.TempDir(), "pages.jsonl")
		flags = append([]string{"scrape", address, "--output", output}, flags...)
		_, log, code := toolstest.Run(t, toolstest.Command(t, nil, flags...))
		// A run that is refused writes no file.
		record, _ := os.ReadFile(output)
		return string(record), log, code
	}

	record, log, code := scrape("--consent", "reject")
	const told = `"consent":{"status":"rejected","pressed":["Reject"],"reloaded":true}`
	if code != 0 || !strings.Contains(record, told) || !strings.Contains(record, "Prices") {
		t.Errorf("exit code %d, with %s and %s", code, record, log)
	}
	record, log, code = scrape()
	if code != 0 || strings.Contains(record, "consent") || strings.Contains(record, "Prices") {
		t.Errorf("with no flag: exit code %d, with %s and %s", code, record, log)
	}
	_, log, code = scrape("--consent", "accept")
	if code == 0 || !strings.Contains(log, "takes off, reject") {
		t.Errorf("with accept: exit code %d, with %s", code, log)
	}
}
