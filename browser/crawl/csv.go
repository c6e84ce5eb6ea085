package crawl

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/cell"
)

// stateColumn is the last column. It is filled in a record's last row alone, so a record is whole once that is there.
const stateColumn = "_scrape"

// csvFormat has a row for each of a recipe's rows, and one for a URL that has none. Its columns are the URL, the
// recipe's fields or the content, what the site answered, the stamps, and stateColumn.
type csvFormat struct {
	// stamps is how many of the columns fetchedAt, hash and change the file has: all or none.
	stamps  int
	fields  []string
	columns []string
}

// csvState is what a rerun needs of a record, which it never takes from the cells that a spreadsheet shows.
type csvState struct {
	record
	// RowCount is how many of a recipe's rows the record has.
	RowCount int `json:"rowCount,omitempty"`
}

func newCSVFormat(shape Shape) csvFormat {
	// A field keeps its name, and a column of ours gives way.
	ours := func(name string) string {
		for slices.ContainsFunc(shape.Fields, func(field string) bool { return strings.EqualFold(field, name) }) {
			name = "page_" + name
		}
		return name
	}
	columns := []string{ours("url")}
	for _, field := range shape.Fields {
		columns = append(columns, cell.Defused(field))
	}
	if shape.Fields == nil {
		columns = append(columns, "content")
	}
	for _, name := range []string{"finalUrl", "status", "title", "stopped", "error", "code"} {
		columns = append(columns, ours(name))
	}
	stamps := []string{ours("fetchedAt"), ours("hash"), ours("change")}
	columns = append(columns, stamps...)
	return csvFormat{stamps: len(stamps), fields: shape.Fields, columns: append(columns, stateColumn)}
}

// fitted returns the format without the stamps' columns, if that is how a file's first line has it.
func (f csvFormat) fitted(firstLine []byte) csvFormat {
	stateAt := len(f.columns) - 1
	plain := f
	plain.stamps = 0
	plain.columns = slices.Delete(slices.Clone(f.columns), stateAt-f.stamps, stateAt)
	if bytes.Equal(bytes.TrimPrefix(firstLine, []byte("\uFEFF")), bytes.TrimSpace(plain.header())) {
		return plain
	}
	return f
}

func (csvFormat) name() string { return "CSV" }

func (f csvFormat) header() []byte { return encodeCSV([][]string{f.columns}) }

func encodeCSV(rows [][]string) []byte {
	var text bytes.Buffer
	// Writing to memory does not fail.
	_ = csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes()
}

func (f csvFormat) encode(rec record) ([]byte, error) {
	data, rowCount, err := f.dataOf(rec)
	if err != nil {
		return nil, err
	}
	answer := []any{nil, nil, nil, rec.Stopped, rec.Error, string(rec.Code)}
	if rec.FinalURL != nil {
		answer[0], answer[1], answer[2] = *rec.FinalURL, strconv.Itoa(*rec.Status), *rec.Title
	}
	answer = append(answer, []any{rec.FetchedAt, rec.Hash, string(rec.Change)}[:f.stamps]...)
	rec.Content, rec.Rows = nil, nil
	rows := make([][]string, len(data))
	for i, values := range data {
		var state any
		if i == len(data)-1 {
			state = csvState{record: rec, RowCount: rowCount}
		}
		for _, value := range slices.Concat([]any{rec.URL}, values, answer, []any{state}) {
			text, err := cell.Text(value)
			if err != nil {
				return nil, err
			}
			rows[i] = append(rows[i], text)
		}
	}
	return encodeCSV(rows), nil
}

func (f csvFormat) withFailure(encoded []byte, c code, reason string) ([]byte, error) {
	rows, err := csv.NewReader(bytes.NewReader(encoded)).ReadAll()
	if err != nil {
		return nil, err
	}
	// The last columns are the error, the code, the stamps with the change at their end, and the state.
	last := rows[len(rows)-1]
	stateAt := len(last) - 1
	for _, row := range rows {
		row[stateAt-1] = ""
		row[stateAt-f.stamps-2], row[stateAt-f.stamps-1] = reason, string(c)
	}
	var state csvState
	if err := json.Unmarshal([]byte(last[stateAt]), &state); err != nil {
		return nil, err
	}
	state.asSpoiled(c, reason)
	last[stateAt], err = cell.Text(state)
	return encodeCSV(rows), err
}

// dataOf returns the values of the fields or the content for each of a record's rows, of which there is at least one.
func (f csvFormat) dataOf(rec record) (data [][]any, rowCount int, _ error) {
	if f.fields == nil {
		content := rec.Content
		if content == nil {
			content = rec.Rows
		}
		return [][]any{{content}}, 0, nil
	}
	// A Fetcher may give its rows as any type that JSON makes a list of objects of.
	encoded, err := json.Marshal(rec.Rows)
	if err != nil {
		return nil, 0, err
	}
	var rows []map[string]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&rows); err != nil {
		return nil, 0, err
	}
	if len(rows) == 0 {
		return [][]any{make([]any, len(f.fields))}, 0, nil
	}
	for _, row := range rows {
		values := make([]any, len(f.fields))
		for i, field := range f.fields {
			values[i] = row[field]
		}
		data = append(data, values)
	}
	return data, len(rows), nil
}

func (f csvFormat) scan(file io.Reader, each func(record, span) error) (end int64, _ error) {
	text := bufio.NewReaderSize(file, len(f.header())+1)
	// Peek gives a short file whole.
	if start, _ := text.Peek(len(f.header())); len(start) < len(f.header()) && bytes.HasPrefix(f.header(), start) {
		return 0, nil
	}
	rows := csv.NewReader(text)
	rows.FieldsPerRecord = -1
	if err := f.checkHeader(rows); err != nil {
		return 0, err
	}
	for end = rows.InputOffset(); ; end = rows.InputOffset() {
		rec, err := f.readRecord(rows)
		if errors.Is(err, io.EOF) {
			return end, nil
		}
		if err != nil {
			return 0, err
		}
		if err := each(rec, span{start: end, end: rows.InputOffset()}); err != nil {
			return 0, err
		}
	}
}

func (f csvFormat) checkHeader(rows *csv.Reader) error {
	header, err := rows.Read()
	if err != nil || header[len(header)-1] != stateColumn {
		return notARecordError(1)
	}
	header[0] = strings.TrimPrefix(header[0], "\uFEFF")
	if !slices.Equal(header, f.columns) {
		return fmt.Errorf("it was written with another recipe or format: its columns are %s, where this run has %s",
			strings.Join(header, ", "), strings.Join(f.columns, ", "))
	}
	return nil
}

// readRecord reads the rows of one URL. It returns io.EOF at the file's end, which may come amid a torn record.
func (f csvFormat) readRecord(rows *csv.Reader) (record, error) {
	url := ""
	for count := 1; ; count++ {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return record{}, err
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return record{}, tornOrForeign(rows, row, malformed.StartLine)
		}
		if err != nil {
			return record{}, err
		}
		line, _ := rows.FieldPos(0)
		if len(row) != len(f.columns) {
			return record{}, tornOrForeign(rows, row, line)
		}
		if (count > 1 && row[0] != url) || !samePrefix([]byte(row[0]), "http") {
			return record{}, notARecordError(line)
		}
		url = row[0]
		last := row[len(row)-1]
		if last == "" {
			continue
		}
		var state csvState
		if err := json.Unmarshal([]byte(last), &state); err != nil {
			return record{}, tornOrForeign(rows, row, line)
		}
		if !state.isWhole() || max(state.RowCount, 1) != count {
			return record{}, fmt.Errorf("the rows that end at line %d were sorted or edited", line)
		}
		state.Rows = &storedRows{hasRows: state.RowCount > 0}
		return state.record, nil
	}
}

// tornOrForeign judges a broken row: a kill leaves one only at the file's end, and it starts with a URL.
func tornOrForeign(rows *csv.Reader, row []string, line int) error {
	_, err := rows.Read()
	if errors.Is(err, io.EOF) && (len(row) == 0 || samePrefix([]byte(row[0]), "http")) {
		return io.EOF
	}
	return notARecordError(line)
}
