package crawl

import (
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
	URLs []string // in order and as written, duplicates included
	Bad  []BadRow
}

// BadRow is a row that gave no URL.
type BadRow struct {
	line   int // from 1
	reason string
}

// String names the line and the reason.
func (b BadRow) String() string { return fmt.Sprintf("line %d: %s", b.line, b.reason) }

var (
	urlStart  = lazy.Regexp(`(?i)^https?://`)
	secondURL = lazy.Regexp(`(?i)\shttps?://`)
	// addressLike tells a mistyped URL at the top of a file from a title or header.
	addressLike = lazy.Regexp(`^(\S+:/|[^\s/]+\.[a-zA-Z0-9]{2,}(/|:\d|$)|localhost\b)`)
	newlines    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// ReadInput reads one URL a line, or a table separated by commas, semicolons, tabs
// or bars. A table's URLs are in the column headed "url"; or else "link", "website"
// or the like; or else the only one that holds any. Titles above the URLs, empty
// rows and lines that start with # are skipped. It fails only if the whole input is
// unreadable or ambiguous.
func ReadInput(r io.Reader) (Input, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxInputBytes+1))
	if err != nil {
		return Input{}, fmt.Errorf("the input can't be read: %w", err)
	}
	if len(data) > maxInputBytes {
		return Input{}, fmt.Errorf("the input is larger than %d MB; split it into several files", maxInputBytes>>20)
	}
	text := newlines.Replace(string(data))
	if strings.Contains(text, "\x00") {
		return Input{}, errors.New("the input is not text in UTF-8, or in UTF-16 with a byte order mark; save it as CSV UTF-8")
	}
	l, err := findLayout(text)
	if err != nil {
		return Input{}, err
	}
	var in Input
	for row := range rows(text, l.separator) {
		in.add(row, l)
	}
	return in, nil
}

func (in *Input) add(r row, l layout) {
	cell, problem := r.cell(l.column), ""
	isURL := urlStart().MatchString(cell)
	switch {
	case r.line == l.header.line || slices.Equal(r.cells, l.header.cells):
		return
	case !isURL && (strings.HasPrefix(r.cells[0], "#") && r.width() == 1 || nameRank(cell) == rankURL):
		return
	case r.line < l.header.line && !isURL, r.line < l.firstData && !addressLike().MatchString(cell):
		return
	case r.line < l.header.line:
		problem = "this URL is above the header; move it below"
	case cell == "":
		problem = "the URL cell is empty; fill it in or remove the row"
	case l.header.line > 0 && r.width() > len(l.header.cells):
		problem = fmt.Sprintf("the row has more cells than the header; put quotes around a cell that contains %q", l.separator)
	case strings.Contains(cell, "\uFFFD"):
		problem = "the URL has a character that is not UTF-8; save the file as UTF-8"
	case secondURL().MatchString(cell) && isURL, strings.ContainsAny(cell, "\t\n"):
		problem = "there is more here than one URL; give each a row of its own"
	default:
		if _, err := guard.ParseURL(cell); err != nil {
			problem = err.Error()
		}
	}
	if problem != "" {
		in.Bad = append(in.Bad, BadRow{r.line, problem})
	} else {
		in.URLs = append(in.URLs, strings.Clone(cell))
	}
}
