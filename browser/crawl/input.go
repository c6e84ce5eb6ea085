package crawl

import (
	"io"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/urllist"
)

// Input is what a list or table of URLs held.
type Input = urllist.Input

// BadRow is a row that gave no URL.
type BadRow = urllist.BadRow

// ReadInput reads one URL a line, or a table separated by commas, semicolons, tabs
// or bars. A table's URLs are in the column headed "url"; or else "link", "website"
// or the like; or else the only one that holds any. Titles above the URLs, empty
// rows and lines that start with # are skipped, as is a "# note" after a URL. A missing
// scheme is added. It also reads a sitemap, and an output of [Run] without the pages that are gone.
// It fails only if the whole input is unreadable or ambiguous.
func ReadInput(r io.Reader) (Input, error) {
	return urllist.Read(r, "")
}

// ReadInputColumn is [ReadInput] with the column of URLs given, by its name in the header or by its number from 1.
// An empty column means the same as ReadInput.
func ReadInputColumn(r io.Reader, column string) (Input, error) {
	return urllist.Read(r, column)
}

// WithScheme completes an address such as example.com/a as [ReadInput] does, and returns any other text as it is.
func WithScheme(address string) string { return urllist.WithScheme(address) }
