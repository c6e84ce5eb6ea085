// Package mask hides secrets in everything that leaves the server: results, logs, traces and recordings.
package mask

import (
	"cmp"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// Secret is a value to hide, with the label that takes its place.
type Secret struct {
	Value string
	Label string
	// Codes, if set, is hidden in place of Value.
	Codes *Codes
}

// Masker replaces secrets in text. It is safe for concurrent use, and a nil *Masker replaces nothing.
type Masker struct {
	pattern *regexp.Regexp
	// labels holds the replacement for each group of the pattern.
	labels []string
	// changing holds the secrets that have Codes.
	changing []Secret
	// chain is set in a Masker that Then has made, and does all its work.
	chain func(string) string
}

// labelGroup matches the labels themselves. They are left alone, so that masking twice changes nothing.
const labelGroup = `(\{\{(?:(?:secret|totp):[\w.]+|hidden)\}\})`

// New returns a masker for the secrets, or nil if there are none.
func New(secrets []Secret) *Masker {
	if len(secrets) == 0 {
		return nil
	}
	longestFirst := slices.Clone(secrets)
	slices.SortFunc(longestFirst, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	groups := []string{labelGroup}
	labels := []string{""}
	var changing []Secret
	for _, secret := range longestFirst {
		if secret.Codes != nil {
			changing = append(changing, secret)
			continue
		}
		groups = append(groups, "("+spellings(secret.Value)+")")
		labels = append(labels, secret.Label)
	}
	pattern := regexp.MustCompile(strings.Join(groups, "|"))
	pattern.Longest()
	return &Masker{pattern: pattern, labels: labels, changing: changing}
}

// Then returns a masker that also passes each text through next, which may be nil.
func (m *Masker) Then(next func(string) string) *Masker {
	if next == nil {
		return m
	}
	return &Masker{chain: func(text string) string { return next(m.Text(text)) }}
}

// Text masks plain text.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	if m.chain != nil {
		return m.chain(text)
	}
	text = m.pattern.ReplaceAllStringFunc(text, func(match string) string {
		groups := m.pattern.FindStringSubmatch(match)[1:]
		matched := slices.IndexFunc(groups, func(group string) bool { return group != "" })
		return cmp.Or(m.labels[matched], match)
	})
	for _, secret := range m.changing {
		text = secret.Codes.replace(text, secret.Label)
	}
	return text
}

var (
	// jsonString includes the colon after a field's name, which keeps a name from parsing as a value.
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(\s*:)?`)
	markupText = regexp.MustCompile(`>[^<]+|="[^"]*"`)
)

// JSON masks the string values alone, so that a short secret can't break the syntax or rename a field.
func (m *Masker) JSON(data json.RawMessage) json.RawMessage {
	if m == nil {
		return data
	}
	return jsonString.ReplaceAllFunc(data, func(literal []byte) []byte {
		var value string
		if err := json.Unmarshal(literal, &value); err != nil {
			return literal
		}
		return jsontext.Encode(m.Text(value))
	})
}

// Data masks JSON that a site wrote, where a secret may also be a field's name or a number.
func (m *Masker) Data(data json.RawMessage) json.RawMessage {
	if m == nil {
		return data
	}
	return jsonLiteral().ReplaceAllFunc(data, func(literal []byte) []byte {
		value := string(literal)
		if literal[0] == '"' {
			// The data is valid JSON.
			_ = json.Unmarshal(literal, &value)
		}
		if masked := m.Text(value); masked != value {
			return jsontext.Encode(masked)
		}
		return literal
	})
}

var jsonLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)
})

// Markup masks the text and attribute values of HTML.
func (m *Masker) Markup(html string) string {
	if m == nil {
		return html
	}
	return markupText.ReplaceAllStringFunc(html, func(part string) string {
		if value, isAttribute := strings.CutPrefix(part, `="`); isAttribute {
			return `="` + m.Text(value[:len(value)-1]) + `"`
		}
		return ">" + m.Text(part[1:])
	})
}

// Rows masks extracted rows in place.
func (m *Masker) Rows(rows []map[string]any) {
	for _, row := range rows {
		for name, value := range row {
			switch value := value.(type) {
			case string:
				row[name] = m.Text(value)
			case []string:
				for i := range value {
					value[i] = m.Text(value[i])
				}
			}
		}
	}
}

// Writer returns a writer that masks each write by itself, which suits whole log lines.
func (m *Masker) Writer(out io.Writer) io.Writer {
	return writer{masker: m, out: out}
}

type writer struct {
	masker *Masker
	out    io.Writer
}

func (w writer) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, w.masker.Text(string(line)))
	return len(line), err
}
