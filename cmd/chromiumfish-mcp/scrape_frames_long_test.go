//go:build long

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestLongScrapeTellsOfAFrameWhoseLinksItMissed(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Handle("/robots.txt", http.NotFound)
	site.Page("/", `<ul><li>Pump</li></ul><iframe src=/menu></iframe>`)
	site.Handle("/menu", browsertest.Never)
	recipe := filepath.Join(t.TempDir(), "recipe.json")
	expect.NoError(t, os.WriteFile(recipe, []byte(`{"rows": "li", "fields": [{"name": "item"}]}`), 0o600))
	output := filepath.Join(t.TempDir(), "out.jsonl")
	args := []string{site.URL + "/", "--follow", "--rate", "0", "--recipe", recipe, "--output", output}
	expectScrape(t, args, 0, "1 succeeded")
	expectRecords(t, output, site.URL, map[string]string{"/": "too slow for its links to be followed: " + site.URL})
}
