package browser

import (
	"encoding/json"
	"strings"
	"unicode/utf16"
)

// Clip cuts text to at most limit UTF-16 code units, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for i, char := range text {
		if limit -= utf16.RuneLen(char); limit < 0 {
			return text[:i]
		}
	}
	return text
}

// Length counts UTF-16 code units, as JavaScript does.
func Length(text string) (length int) {
	for _, char := range text {
		length += utf16.RuneLen(char)
	}
	return length
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(out.String(), "\n")
}

// Excerpt is the start of a text, with the length of the whole.
type Excerpt struct {
	Text   string
	Length int
}
