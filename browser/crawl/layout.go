package crawl

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

// sampleRows is how many rows the layout is judged by.
const sampleRows = 1000

// layout says where an input keeps its URLs.
type layout struct {
	separator rune
	column    int
	header    row // line 0 unless a header names the column
	firstData int // the line; what is above it may be a title
}

// How surely a header names the column of URLs.
const (
	rankNone = iota
	rankLink
	rankURL
)

func nameRank(header string) int {
	switch strings.ToLower(strings.Join(strings.FieldsFunc(header, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), "")) {
	case "url", "urls":
		return rankURL
	case "link", "links", "href", "uri", "website", "webpage", "webaddress", "pageurl", "websiteurl":
		return rankLink
	}
	return rankNone
}

// sample is the start of the input, split by one separator.
type sample struct {
	separator rune
	rows      []row
}

func takeSample(text string, separator rune) sample {
	s := sample{separator: separator}
	for r := range rows(text, separator) {
		s.rows = append(s.rows, r)
		if len(s.rows) == sampleRows {
			break
		}
	}
	return s
}

func findLayout(text string) (layout, error) {
	var best sample
	var bestSplit []row
	for _, separator := range "\t;,|" {
		s := takeSample(text, separator)
		if header, columns := s.namedColumns(); len(columns) > 0 {
			return s.layout(header, columns)
		}
		split := slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return len(r.cells) < 2 || !r.hasURL() })
		if len(split) > len(bestSplit) {
			best, bestSplit = s, split
		}
	}
	list := takeSample(text, noSeparator)
	isTable, err := best.isTable(bestSplit, list)
	if err != nil {
		return layout{}, err
	}
	if isTable {
		return best.layout(row{}, best.urlColumns())
	}
	return list.layout(row{}, []int{0})
}

// namedColumns finds a table's header, and its columns whose names best say "URL".
// A title can look like a header, so the last one before the URLs counts.
func (s sample) namedColumns() (header row, columns []int) {
	withURLs := s.urlColumns()
	for _, r := range s.rows {
		if r.hasURL() {
			if header.line > 0 {
				break
			}
			continue
		}
		var named []int
		best := rankLink
		for i, cell := range r.cells {
			rank := nameRank(cell)
			plausible := slices.Contains(withURLs, i) || r.width() > 1 && (rank == rankURL || len(withURLs) == 0)
			if len(r.cells) < 2 || rank < best || !plausible {
				continue
			}
			if rank > best {
				best, named = rank, nil
			}
			named = append(named, i)
		}
		if len(named) > 0 {
			header, columns = r, named
		}
	}
	return header, columns
}

func (s sample) urlColumns() []int {
	found := map[int]bool{}
	var columns []int
	for _, r := range s.rows {
		for i, cell := range r.cells {
			if !found[i] && urlStart().MatchString(cell) {
				found[i], columns = true, append(columns, i)
			}
		}
	}
	slices.Sort(columns)
	return columns
}

// isTable tells a table with no named column from a list whose URLs contain the
// separator. split holds the rows with a URL and more than one cell.
func (s sample) isTable(split []row, list sample) (bool, error) {
	if len(split) == 0 {
		return false, nil
	}
	firstURL := slices.IndexFunc(s.rows, row.hasURL)
	var wholeLines []string
	for _, r := range list.rows {
		if r.hasURL() {
			wholeLines = append(wholeLines, r.cells[0])
		}
	}
	switch {
	case len(split) < len(wholeLines), firstURL > 0 && len(s.rows[firstURL-1].cells) == 1 && nameRank(s.rows[firstURL-1].cells[0]) > rankNone:
		return false, nil
	case s.separator == '\t', len(split) > len(wholeLines), firstURL > 0 && len(s.rows[firstURL-1].cells) == len(split[0].cells):
		return true, nil
	}
	separator, inQueries := string(s.separator), true
	for _, line := range wholeLines {
		if _, err := guard.ParseURL(line); err != nil || strings.Contains(line, separator+" ") || strings.Contains(line, `"`) || strings.HasSuffix(line, separator) {
			return true, nil
		}
		before, _, _ := strings.Cut(line, separator)
		inQueries = inQueries && strings.ContainsAny(before, "?#") && !strings.Contains(line, " ")
	}
	ragged := slices.ContainsFunc(split, func(r row) bool { return len(r.cells) != len(split[0].cells) })
	if len(split) == 1 || ragged || inQueries {
		return false, nil
	}
	return false, fmt.Errorf("from line %d on, %q may be part of the URLs or may separate columns; add a first line that says url, or one that names every column, as in url%sname",
		split[0].line, s.separator, separator)
}

func (s sample) layout(header row, columns []int) (layout, error) {
	l := layout{separator: s.separator, column: columns[0], header: header}
	if len(columns) > 1 {
		return l, fmt.Errorf("columns %d and %d could both hold the URLs; in a header row, name the right one url, and no other", columns[0]+1, columns[1]+1)
	}
	if header.line > 0 {
		return l, nil
	}
	for _, r := range s.rows {
		if cell := r.cell(l.column); urlStart().MatchString(cell) {
			if l.firstData == 0 {
				l.firstData = r.line
			}
			break
		} else if nameRank(cell) > rankNone {
			l.firstData = r.line + 1
		}
	}
	return l, nil
}
