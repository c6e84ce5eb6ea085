package mask

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// minPrefix is the shortest start of a secret that is masked by itself, as when a limit cuts the rest off.
	minPrefix = 8
	// maxPrefix bounds how deeply a pattern's optional groups nest.
	maxPrefix = 200
	// minLetterToken is the length from which a value is taken for a token even if it has only letters.
	minLetterToken = 12
)

// entities holds the named HTML escapes of a character, as alternatives to add to a pattern.
var entities = map[rune]string{'&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': "|&quot;", '\'': "|&apos;|&#x27;"}

// IsDistinctive reports whether a value is too long and too odd to be an everyday word.
func IsDistinctive(value string) bool {
	return len(value) >= minPrefix && strings.ContainsFunc(value, isNotLetter)
}

// IsToken reports whether the value of a header or a cookie is worth hiding wherever else it appears.
func IsToken(value string) bool {
	return IsDistinctive(value) || len(value) >= minLetterToken
}

func isNotLetter(char rune) bool { return !unicode.IsLetter(char) }

// spellings returns a pattern for a value as pages echo it: in any letter case, in base64, cut short, and with any
// of its characters escaped for a URL, JSON or HTML.
func spellings(value string) string {
	chars := []rune(value)
	required := shortestPrefix(chars)
	var pattern strings.Builder
	optionalGroups := 0
	for i, char := range chars {
		if i >= required && i < maxPrefix {
			pattern.WriteString("(?:")
			optionalGroups++
		}
		pattern.WriteString(charSpellings(char))
		if i > 0 && unicode.IsSpace(char) && unicode.IsSpace(chars[i-1]) {
			// A page shows a run of spaces as one.
			pattern.WriteString("?")
		}
	}
	pattern.WriteString(strings.Repeat(")?", optionalGroups))
	encoded := base64.RawStdEncoding.EncodeToString([]byte(value))
	return "(?i:" + pattern.String() + ")|" + regexp.QuoteMeta(encoded) + "=*"
}

// shortestPrefix is how many characters must match. A start that is all letters, such as that of Password123, is an
// everyday word and must stay, so the prefix reaches one character past it.
func shortestPrefix(chars []rune) int {
	letters := slices.IndexFunc(chars, isNotLetter)
	if letters < 0 {
		letters = len(chars)
	}
	return min(max(minPrefix, letters+1), 2*minPrefix)
}

// charSpellings returns a pattern for one character and its escapes.
func charSpellings(char rune) string {
	literal := regexp.QuoteMeta(string(char))
	if char <= unicode.MaxASCII && (unicode.IsLetter(char) || unicode.IsDigit(char)) {
		return literal
	}
	var percentEncoded string
	for _, b := range []byte(string(char)) {
		percentEncoded += fmt.Sprintf("%%(?:25)?%02x", b)
	}
	if unicode.IsSpace(char) {
		return fmt.Sprintf(`(?:[\s\x{a0}+]|\\[nrt]|%s)`, percentEncoded)
	}
	return fmt.Sprintf(`(?:\\{0,3}%s|%s|\\u%04x|&#%d;%s)`, literal, percentEncoded, char, char, entities[char])
}
