package crawl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

const recordStart = `{"url":"`

// recordOpening matches a record up to the name of its second field.
var recordOpening = lazy.Regexp(`^\{"url":"(?:[^"\\]|\\.)*",?(.{0,10})`)

// jsonLines is the format with one line of JSON for each record.
type jsonLines struct {
	// keepsData makes scan give each record's data, in place of a note of it.
	keepsData bool
}

func (jsonLines) name() string   { return "JSON" }
func (jsonLines) header() []byte { return nil }

func (jsonLines) encode(rec record) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(rec)
	return line.Bytes(), err
}

func (j jsonLines) withFailure(encoded []byte, c code, reason string) ([]byte, error) {
	var content, rows json.RawMessage
	rec := record{Content: &content, Rows: &rows}
	if err := json.Unmarshal(encoded, &rec); err != nil {
		return nil, err
	}
	if content == nil {
		rec.Content = nil
	}
	if rows == nil {
		rec.Rows = nil
	}
	rec.asSpoiled(c, reason)
	return j.encode(rec)
}

func (j jsonLines) scan(file io.Reader, each func(record, span) error) (end int64, _ error) {
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxRecordBytes+1)
	lines.Split(scanWithNewline)
	for number := 1; lines.Scan(); number++ {
		line := lines.Bytes()
		if !bytes.HasSuffix(line, []byte("\n")) && isTorn(line) {
			return end, nil
		}
		place := span{start: end, end: end + int64(len(line))}
		end = place.end
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		rec, ok := j.parseRecord(line)
		if !ok {
			return 0, notARecordError(number)
		}
		if err := each(rec, place); err != nil {
			return 0, err
		}
	}
	return end, lines.Err()
}

func notARecordError(line int) error {
	return fmt.Errorf("line %d is not a record of scrape", line)
}

func scanWithNewline(data []byte, atEOF bool) (int, []byte, error) {
	length, _, err := bufio.ScanLines(data, atEOF)
	if length == 0 {
		return 0, nil, err
	}
	return length, data[:length], err
}

// parseRecord reports whether line is a whole record, and returns it.
func (j jsonLines) parseRecord(line []byte) (record, bool) {
	rec := record{Content: new(storedContent), Rows: new(storedRows)}
	if j.keepsData {
		rec = record{Content: new(json.RawMessage), Rows: new(json.RawMessage)}
	}
	err := json.Unmarshal(line, &rec)
	return rec, err == nil && rec.isWhole()
}

// unread skips a JSON value without keeping it in memory.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// isTorn reports whether text is the start of a record whose writing was cut short.
func isTorn(text []byte) bool {
	if !samePrefix(text, recordStart+"http") {
		return false
	}
	if opening := recordOpening().FindSubmatch(text); opening != nil {
		comesSecond := func(field string) bool { return samePrefix(opening[1], field) }
		if !slices.ContainsFunc([]string{`"finalUrl"`, `"skipped"`, `"error"`}, comesSecond) {
			return false
		}
	}
	err := json.NewDecoder(bytes.NewReader(text)).Decode(new(unread))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// samePrefix reports whether text and start are the same as far as both go.
func samePrefix(text []byte, start string) bool {
	n := min(len(text), len(start))
	return strings.EqualFold(string(text[:n]), start[:n])
}
