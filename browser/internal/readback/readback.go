// Package readback judges whether a field that holds something other than what was typed has kept its meaning.
package readback

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

var (
	number      = lazy.Regexp(`^-?\d*\.?\d+$`)
	grouped     = lazy.Regexp(`^-?\d{1,3}(\.\d{3})+$`)
	decimalTail = lazy.Regexp(`[.,]\d{1,2}$`)
	negative    = lazy.Regexp(`^[-−][.,]?\d`)
	countryCode = lazy.Regexp(`^\+\d{1,3}[^\d]`)
)

// Reformatted says whether held is typed with only its separators, symbols or letter case changed.
func Reformatted(held, typed string) bool {
	held = strings.TrimSpace(held)
	typed = strings.TrimSpace(typed)
	if typed == "" {
		// A mask shows its template when it is empty.
		return alphanumerics(countryCode().ReplaceAllString(held+" ", "")) == ""
	}
	if negative().MatchString(amountOf(held)) != negative().MatchString(amountOf(typed)) {
		return false
	}
	if held != typed && strings.HasPrefix(typed, held) {
		return sameNumber(held, typed)
	}
	// A symbol that is no separator, such as the @ of an address, is content.
	for _, char := range typed {
		if !isAlphanumeric(char) && !unicode.IsSpace(char) && !strings.ContainsRune("-()/.,:+", char) &&
			strings.Count(held, string(char)) < strings.Count(typed, string(char)) {
			return false
		}
	}
	if number().MatchString(typed) && (strings.ContainsAny(typed, "-.") || looksLikeAmount(held)) {
		return sameNumber(held, typed)
	}
	pointed := strings.Replace(typed, ",", ".", 1)
	if number().MatchString(pointed) && decimalTail().MatchString(typed) {
		return sameNumber(held, pointed)
	}
	if strings.ContainsFunc(typed, unicode.IsLetter) && strings.Count(held, ".") < strings.Count(typed, ".") {
		return false
	}
	// A mask may add a country code, but not to a number that has one.
	return alphanumerics(held) == alphanumerics(typed) ||
		(typed[0] != '+' && alphanumerics(countryCode().ReplaceAllString(held, "")) == alphanumerics(typed))
}

// amountOf strips spaces, currency signs, grouping apostrophes and a percent sign from a number.
func amountOf(text string) string {
	bare := strings.Map(func(char rune) rune {
		if unicode.IsSpace(char) || unicode.Is(unicode.Sc, char) || char == '\'' {
			return -1
		}
		return char
	}, text)
	return strings.Trim(bare, "%")
}

// looksLikeAmount tells 12.34 and 1,234.00 from a date or a phone number with dots in it.
func looksLikeAmount(held string) bool {
	amount := amountOf(held)
	tail := decimalTail().FindString(amount)
	return tail != "" && strings.Count(amount, tail[:1]) == 1 && !strings.ContainsAny(amount[1:], "-/")
}

func sameNumber(held, typed string) bool {
	wanted, err := strconv.ParseFloat(typed, 64)
	if err != nil {
		return false
	}
	amount := amountOf(held)
	readings := []string{strings.ReplaceAll(amount, ",", "")}
	if strings.Contains(amount, ",") || grouped().MatchString(amount) {
		readings = append(readings, strings.NewReplacer(".", "", ",", ".").Replace(amount))
	}
	keepsDigits := len(alphanumerics(held)) >= len(alphanumerics(typed)) || strings.Contains(typed, ".")
	return keepsDigits && slices.ContainsFunc(readings, func(reading string) bool {
		value, err := strconv.ParseFloat(reading, 64)
		return err == nil && value == wanted
	})
}

func isAlphanumeric(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }

// alphanumerics returns a text's letters and digits, in lower case.
func alphanumerics(text string) string {
	return strings.Map(func(char rune) rune {
		if isAlphanumeric(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, text)
}

var lineEnds = lazy.Regexp(`\s*\n`)

// SameLines says whether two texts differ only in empty lines and in white space at the ends of lines.
func SameLines(held, typed string) bool {
	tidy := func(text string) string { return lineEnds().ReplaceAllString("\n"+text+"\n", "\n") }
	return tidy(held) == tidy(typed)
}
