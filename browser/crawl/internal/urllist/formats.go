package urllist

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/sitemap"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

const (
	// stateColumn ends the header of a CSV that scrape wrote.
	stateColumn = "_scrape"
	// maxRecordBytes is the most that scrape writes for one URL.
	maxRecordBytes = 256 << 20
)

// readOtherFormat reads a sitemap or an output of scrape, and reports whether the input is one.
func readOtherFormat(text *bufio.Reader, column string) (_ Input, is bool, _ error) {
	// An error comes again when the input is read.
	start, _ := text.Peek(text.Size())
	start = bytes.TrimSpace(start)
	firstLine, _, _ := bytes.Cut(start, []byte("\n"))
	var in Input
	var err error
	switch {
	case column != "":
		// A recipe's column of links is read as that of any table.
		return in, false, nil
	case sitemap.IsGzip(start), isMarkup(start):
		err = in.readSitemap(text)
	case bytes.HasPrefix(start, []byte("{")):
		err = in.readRecords(text)
	case isOwnHeader(firstLine):
		err = in.readOwnTable(text)
	default:
		return in, false, nil
	}
	return in, true, err
}

// isOwnHeader allows for quotes, which some programs put around every cell.
func isOwnHeader(line []byte) bool {
	unquoted := bytes.ReplaceAll(bytes.TrimSpace(line), []byte(`"`), nil)
	return bytes.HasSuffix(unquoted, []byte(","+stateColumn))
}

// isMarkup tells XML from a list whose first URL is in angle brackets.
func isMarkup(start []byte) bool {
	return bytes.HasPrefix(start, []byte("<")) && !HasWebScheme(string(start[1:]))
}

func (in *Input) add(address string, line int) {
	if _, err := guard.ParseURL(address); err != nil {
		in.Bad = append(in.Bad, BadRow{line, err.Error()})
		return
	}
	in.URLs = append(in.URLs, strings.Clone(address))
}

func (in *Input) readSitemap(text io.Reader) error {
	file, err := sitemap.Read(text)
	if errors.Is(err, sitemap.ErrNotASitemap) {
		return errors.New("the input is markup or gzip, but no sitemap; give a sitemap, a list of URLs or a table")
	}
	if err != nil {
		return fmt.Errorf("the sitemap can't be used, as %w; correct it or split it", err)
	}
	for _, entry := range file.Entries {
		in.add(entry.Address, entry.Line)
	}
	if file.IsIndex {
		in.Sitemaps, in.URLs = in.URLs, nil
	}
	return nil
}

// storedRecord is what an input needs of a record of scrape.
type storedRecord struct {
	URL, Change, Skipped string
	LinksOnly, Unchecked bool
}

// isPage is false for a page that is gone, and for a link that led to none.
func (r storedRecord) isPage() bool {
	return r.Change != "gone" && (r.Skipped == "" || r.LinksOnly || r.Unchecked)
}

// readRecords reads JSON lines. They need only a url, so that an output may be filtered first.
func (in *Input) readRecords(text io.Reader) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxRecordBytes+1)
	for number := 1; lines.Scan(); number++ {
		var rec storedRecord
		switch {
		case len(bytes.TrimSpace(lines.Bytes())) == 0:
		case json.Unmarshal(lines.Bytes(), &rec) != nil || rec.URL == "":
			in.Bad = append(in.Bad, BadRow{number, `it is not a whole JSON object with a "url"`})
		case rec.isPage():
			in.add(WithScheme(rec.URL), number)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("the input can't be read: %w", err)
	}
	return nil
}

// readOwnTable reads the first column of a CSV that scrape wrote, which has a row for each of a recipe's rows.
func (in *Input) readOwnTable(text io.Reader) error {
	rows := csv.NewReader(text)
	rows.FieldsPerRecord = -1
	header, err := rows.Read()
	for previous := ""; err == nil; {
		var row []string
		row, err = rows.Read()
		if err != nil || strings.TrimSpace(strings.Join(row, "")) == "" || row[len(row)-1] == stateColumn {
			continue
		}
		line, _ := rows.FieldPos(0)
		var rec storedRecord
		// The cell is empty in all of a page's rows but the last.
		_ = json.Unmarshal([]byte(row[len(row)-1]), &rec)
		switch {
		case len(row) != len(header):
			in.Bad = append(in.Bad, BadRow{line, "the row does not have the header's cells, and may be cut short"})
		case rec.isPage() && row[0] != previous:
			in.add(row[0], line)
			previous = row[0]
		}
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("the input can't be read; if its run was killed, finish that first: %w", err)
	}
	return nil
}
