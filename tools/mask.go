package tools

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// minFragment is the shortest start of a secret that is masked by itself, as when a limit cuts the rest off.
const minFragment = 8

// masker replaces secrets in text. A nil *masker replaces nothing.
type masker struct {
	pattern *regexp.Regexp
	// labels holds the replacement for each group of the pattern.
	labels []string
}

func (c Config) masker() *masker {
	type hidden struct{ value, label string }
	var all []hidden
	for _, name := range c.Secrets.names() {
		all = append(all, hidden{c.Secrets.byName[name].value, "{{secret:" + name + "}}"})
	}
	var passwords []string
	if c.Browser.Proxy != nil {
		passwords = c.Browser.Proxy.Secrets()
	}
	for _, login := range c.Browser.Logins {
		passwords = append(passwords, login.Password)
	}
	if c.Browser.Agent != nil {
		passwords = append(passwords, c.Browser.Agent.Key)
	}
	for _, password := range passwords {
		// These are never typed into a page. Masking one that is an everyday word would only spoil results.
		if len(password) >= minFragment && strings.ContainsFunc(password, func(char rune) bool { return !unicode.IsLetter(char) }) {
			all = append(all, hidden{password, "{{hidden}}"})
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.SortFunc(all, func(a, b hidden) int { return cmp.Compare(len(b.value), len(a.value)) })
	// The first group leaves placeholders alone, so that masking twice changes nothing.
	m, groups := &masker{labels: []string{""}}, []string{`(\{\{(?:secret:[\w.]+|hidden)\}\})`}
	for _, h := range all {
		m.labels, groups = append(m.labels, h.label), append(groups, "("+spellings(h.value)+")")
	}
	m.pattern = regexp.MustCompile(strings.Join(groups, "|"))
	m.pattern.Longest()
	return m
}

var entities = map[rune]string{'&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': "|&quot;", '\'': "|&apos;|&#x27;"}

// spellings matches a value as pages echo it: in any letter case, in base64, and with any of its characters
// escaped for a URL, JSON or HTML.
func spellings(value string) string {
	chars := []rune(value)
	// A start that is all letters, such as that of Password123, is an everyday word and must stay.
	shortest := max(minFragment, slices.IndexFunc(append(slices.Clone(chars), '.'), func(char rune) bool { return !unicode.IsLetter(char) })+1)
	shortest = min(shortest, 2*minFragment)
	var pattern strings.Builder
	for i, char := range chars {
		if i >= shortest && i < 200 {
			pattern.WriteString("(?:")
		}
		var percent string
		for _, b := range []byte(string(char)) {
			percent += fmt.Sprintf("%%(?:25)?%02x", b)
		}
		switch literal := regexp.QuoteMeta(string(char)); {
		case char < 128 && (unicode.IsLetter(char) || unicode.IsDigit(char)):
			pattern.WriteString(literal)
		case unicode.IsSpace(char):
			fmt.Fprintf(&pattern, `(?:[\s\x{a0}+]|\\[nrt]|%s)`, percent)
			if i > 0 && unicode.IsSpace(chars[i-1]) {
				pattern.WriteString("?")
			}
		default:
			fmt.Fprintf(&pattern, `(?:\\{0,3}%s|%s|\\u%04x|&#%d;%s)`, literal, percent, char, char, entities[char])
		}
	}
	pattern.WriteString(strings.Repeat(")?", max(0, min(len(chars), 200)-shortest)))
	encoded := regexp.QuoteMeta(base64.RawStdEncoding.EncodeToString([]byte(value)))
	return "(?i:" + pattern.String() + ")|" + encoded + "=*"
}

func (m *masker) text(text string) string {
	if m == nil {
		return text
	}
	return m.pattern.ReplaceAllStringFunc(text, func(match string) string {
		group := slices.IndexFunc(m.pattern.FindStringSubmatch(match)[1:], func(part string) bool { return part != "" })
		return cmp.Or(m.labels[group], match)
	})
}

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(\s*:)?`)
	markupText = regexp.MustCompile(`>[^<]+|="[^"]*"`)
)

// json masks the string values alone, so that a short secret can't break the syntax or rename a field.
func (m *masker) json(data json.RawMessage) json.RawMessage {
	if m == nil {
		return data
	}
	return jsonString.ReplaceAllFunc(data, func(literal []byte) []byte {
		var value string
		if json.Unmarshal(literal, &value) != nil {
			return literal
		}
		return encode(m.text(value))
	})
}

// markup masks the text and attribute values of HTML.
func (m *masker) markup(html string) string {
	if m == nil {
		return html
	}
	return markupText.ReplaceAllStringFunc(html, func(part string) string {
		if value, isAttribute := strings.CutPrefix(part, `="`); isAttribute {
			return `="` + m.text(value[:len(value)-1]) + `"`
		}
		return ">" + m.text(part[1:])
	})
}

// rows masks extracted rows in place.
func (m *masker) rows(rows []map[string]any) {
	for _, row := range rows {
		for name, value := range row {
			switch value := value.(type) {
			case string:
				row[name] = m.text(value)
			case []string:
				for i := range value {
					value[i] = m.text(value[i])
				}
			}
		}
	}
}

// Masked returns a writer for log lines that hides the configuration's secrets.
func (c Config) Masked(w io.Writer) io.Writer { return maskedWriter{c.masker(), w} }

type maskedWriter struct {
	mask *masker
	out  io.Writer
}

func (w maskedWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, w.mask.text(string(line)))
	return len(line), err
}
