package main_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestAConfigFileCanNameASitemapAsInput(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Handle("/sitemap.xml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<urlset><url><loc>%s/kettle</loc></url></urlset>", site.URL)
	})
	config := filepath.Join(t.TempDir(), "nightly.toml")
	// The dry run must leave the live view to the real run, whose port the site stands in for.
	expect.Write(t, config, fmt.Sprintf("input = %q\nlive-view = %q\n",
		site.URL+"/sitemap.xml", site.URL[len("http://"):]))
	has(t, succeeds(t, nil, "scrape", "--config", config, "--dry-run", "--rate", "0"), site.URL+"/kettle\n")
}
