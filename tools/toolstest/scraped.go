package toolstest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// Scraped returns the records of a scrape's output by URL, and fails on a torn or repeated one.
func Scraped(t testing.TB, path string) map[string]gson.JSON {
	t.Helper()
	records := map[string]gson.JSON{}
	for line := range strings.Lines(expect.Read(t, path)) {
		record := gson.NewFrom(line)
		url := record.Get("url").Str()
		if _, isTwice := records[url]; isTwice || !json.Valid([]byte(line)) {
			t.Fatalf("a torn or repeated line: %s", line)
		}
		records[url] = record
	}
	return records
}
