// Package urllist reads the addresses in a list or a table, as people and spreadsheets save them, and those in a
// sitemap or an output of scrape.
package urllist

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

const maxInputBytes = 64 << 20

// Input is what a list or table of URLs held.
type Input struct {
	URLs []string // in order and as written, duplicates included, but with any missing scheme added
	Bad  []BadRow
	// Sitemaps are those that a sitemap index names.
	Sitemaps []string
}

// BadRow is a row that gave no URL.
type BadRow struct {
	line   int // from 1
	reason string
}

// String names the line and the reason.
func (b BadRow) String() string { return fmt.Sprintf("line %d: %s", b.line, b.reason) }

var (
	// addressLike tells a mistyped URL at the top of a file from a title or header.
	addressLike = lazy.Regexp(`^(\S+:/|[^\s/]+\.[a-zA-Z0-9]{2,}(/|:\d|$)|localhost\b)`)
	newlines    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Read reads one URL a line, a table, a sitemap or an output of scrape. column is the name of a table's column of URLs
// or its number from 1; if it is empty, the input must show which that is. Read fails only if the whole input is
// unreadable or ambiguous.
func Read(r io.Reader, column string) (Input, error) {
	buffered := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 64<<10)
	if in, is, err := readOtherFormat(buffered, column); is {
		return in, err
	}
	text, err := readText(buffered)
	if err != nil {
		return Input{}, err
	}
	l, err := findLayout(text, strings.TrimSpace(column))
	if err != nil {
		return Input{}, err
	}
	var in Input
	for row := range rows(text, l.separator) {
		if l.skips(row) {
			continue
		}
		if problem := l.problem(row); problem != "" {
			in.Bad = append(in.Bad, BadRow{row.line, problem})
			continue
		}
		// The clone lets go of the text that the cell was cut from.
		in.URLs = append(in.URLs, strings.Clone(l.address(row)))
	}
	return in, nil
}

// readText returns the input as UTF-8, with a line feed at each line's end.
func readText(r io.Reader) (string, error) {
	decoded := transform.NewReader(r, unicode.UTF8.NewDecoder())
	data, err := io.ReadAll(io.LimitReader(decoded, maxInputBytes+1))
	if err != nil {
		return "", fmt.Errorf("the input can't be read: %w", err)
	}
	if len(data) > maxInputBytes {
		return "", fmt.Errorf("the input is larger than %d MB; split it into several files", maxInputBytes>>20)
	}
	text := newlines.Replace(string(data))
	if strings.Contains(text, "\x00") {
		return "", errors.New("the input is not text in UTF-8, or in UTF-16 with a byte order mark; " +
			"save it as CSV UTF-8")
	}
	return text, nil
}

// skips reports whether a row is a header, a comment or a title, and so is not meant to hold a URL.
func (l layout) skips(r row) bool {
	// Files that were joined repeat their header.
	if slices.Equal(r.cells, l.header.cells) {
		return true
	}
	cell := r.cell(l.column)
	if HasWebScheme(cell) || r.line > l.header.line && HasWebScheme(l.address(r)) {
		return false
	}
	isComment := strings.HasPrefix(r.cells[0], "#") && r.width() == 1
	isHeader := nameRank(cell) == rankURL
	isTitle := r.line < l.header.line || (r.line < l.firstData && !addressLike().MatchString(cell))
	return isComment || isHeader || isTitle
}

// address returns what a row has in the column of URLs, with a scheme and without a note.
func (l layout) address(r row) string { return WithScheme(withoutNote(r.cell(l.column))) }

// problem says why a row gives no URL, or returns "" if it gives one.
func (l layout) problem(r row) string {
	cell := l.address(r)
	switch {
	case r.line < l.header.line:
		return "this URL is above the header; move it below"
	case cell == "":
		return "the URL cell is empty; fill it in or remove the row"
	case l.header.line > 0 && r.width() > len(l.header.cells):
		return fmt.Sprintf("the row has more cells than the header; put quotes around a cell that contains %q",
			l.separator)
	case strings.Contains(cell, "\uFFFD"):
		return "the URL has a character that is not UTF-8; save the file as UTF-8"
	case HasWebScheme(cell) && hasSecondURL(cell), strings.ContainsAny(cell, "\t\n"):
		return "there is more here than one URL; give each a row of its own"
	}
	if _, err := guard.ParseURL(cell); err != nil {
		return err.Error()
	}
	return ""
}
