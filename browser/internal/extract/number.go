package extract

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

const currency = `(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|CZK|INR|BRL|kr|zł|Kč))`

var (
	// digitRun matches digits with the marks between them. A space joins only a group of three.
	digitRun = lazy.Regexp(`\d+(?:[.,'’]\d+|[\p{Zs}]\d{3})*`)
	// groupedDigits matches thousands, and the lakhs and crores of India. Its marks have all been made commas.
	groupedDigits = lazy.Regexp(`^[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d{2})+,\d{3})$`)
	hasCurrency   = lazy.Regexp(currency)

	// These match the text before the digits.
	minusBefore = lazy.Regexp(`(?:^[-−–] ?|−|[\s(:][-–]|` + currency + `\.? ?[-−–])(?:[A-Z]{0,2}` + currency + ` ?)?$`)
	dashBefore  = lazy.Regexp(`[-−–—] (?:` + currency + ` ?)?$|[–—]` + currency + `?$|-` + currency + ` ?$`)
	markBefore  = lazy.Regexp(`(?:^|[^\pL.,])[.,]$`)
	// pointCurrency is how prices start where the decimal mark is a point.
	pointCurrency = lazy.Regexp(`(?:(?:^|[^R])\$|€|[£¥￥₹₩] ?|\bRs\.? ?)$`)

	// These match the text after the digits.
	scaleAfter = lazy.Regexp(`^(?:[mbB]\b|\pN| ?[½¼¾万千億亿]| ?(?:[kKM]|B|(?i:bn|mn|mio|mrd|mil|tsd|thousand|lakhs?|` +
		`crores?|[mb]illi(?:on|ard)\w*|trillion))(?:$|[^\pL]))`)
	minusAfter = lazy.Regexp(`^ ?` + currency + `?[-−](?:$|\s|` + currency + `)`)
	// commaCurrency is how prices end where the decimal mark is a comma.
	commaCurrency = lazy.Regexp(`^ ?(?:€|EUR|kr|₫|₺|TL|,[-–])(?:$|[^/\pL])`)
)

// The reasons for which a text gives no number. Each reads on from the quoted text.
var (
	errNoNumber   = errors.New("has no number")
	errSeveral    = errors.New("has several numbers; pick one with regex")
	errMalformed  = errors.New("has marks that fit no way of writing a number")
	errScaled     = errors.New("has a scale or a fraction after its digits")
	errUnsureSign = errors.New("may or may not be negative; pick the number with regex")
	errUnsureMark = errors.New(`may have a decimal mark or one for thousands; give the field decimal "." or ","`)
)

// writtenNumber is the one number in a text, with what stands around it.
type writtenNumber struct {
	before, digits, after string
}

func findNumber(text string) (writtenNumber, error) {
	text = strings.Join(strings.Fields(text), " ")
	runs := digitRun().FindAllStringIndex(text, 2)
	// A digit in the name of a masked secret is not the page's.
	if len(runs) == 0 || strings.Contains(text, "{{secret:") {
		return writtenNumber{}, errNoNumber
	}
	if len(runs) > 1 {
		return writtenNumber{}, errSeveral
	}
	start, end := runs[0][0], runs[0][1]
	n := writtenNumber{before: text[:start], digits: text[start:end], after: text[end:]}
	if markBefore().MatchString(n.before) {
		// As in $.99.
		n.before = text[:start-1]
		n.digits = "0" + text[start-1:end]
	}
	return n, nil
}

// unit is the same for the numbers of a column that are likely to be written in one way.
func (n writtenNumber) unit() string { return strings.Trim(n.before, "-−+ ") + "0" + n.after }

// read returns the digits as JSON writes them, if they are well formed with that decimal mark.
func (n writtenNumber) read(decimal string) (_ string, ok bool) {
	whole, fraction, _ := strings.Cut(n.digits, decimal)
	if strings.Trim(fraction, "0123456789") != "" {
		return "", false
	}
	if marks := strings.Trim(whole, "0123456789"); marks != "" {
		mark := string([]rune(marks)[0])
		if !groupedDigits().MatchString(strings.ReplaceAll(whole, mark, ",")) {
			return "", false
		}
		whole = strings.ReplaceAll(whole, mark, "")
	}
	if strings.Trim(whole, "0123456789") != "" {
		return "", false
	}
	plain := strings.TrimRight(strings.TrimLeft(whole, "0")+"."+fraction, "0")
	if strings.HasPrefix(plain, ".") {
		plain = "0" + plain
	}
	return strings.TrimSuffix(plain, "."), true
}

// evidentMark returns the decimal mark, if the digits are well formed with just one of the two.
func (n writtenNumber) evidentMark() string {
	_, withPoint := n.read(".")
	_, withComma := n.read(",")
	switch {
	case withPoint && !withComma:
		return "."
	case withComma && !withPoint:
		return ","
	}
	return ""
}

// likelyMark returns the decimal mark of digits such as 1,299, or "" if that is in doubt. local is the decimal mark of
// the page's language, or "".
func (n writtenNumber) likelyMark(local string) string {
	hasComma := strings.Contains(n.digits, ",")
	switch {
	case hasComma && pointCurrency().MatchString(n.before):
		return "."
	case !hasComma && commaCurrency().MatchString(n.after):
		return ","
	case local != "" && strings.Contains(n.digits, local) && hasCurrency().MatchString(n.before+n.after):
		// Few prices have three decimals, and many pages name the wrong language.
		return ""
	}
	return local
}

// value reads the number. decimal is its decimal mark, or "" if that is not known.
func (n writtenNumber) value(decimal string) (json.Number, error) {
	if scaleAfter().MatchString(n.after) {
		return "", errScaled
	}
	plain, err := n.magnitude(decimal)
	if err != nil {
		return "", err
	}
	// Accounts put a loss in brackets, and shops a count or a price by weight.
	isBracketed := strings.HasSuffix(hasCurrency().ReplaceAllString(strings.TrimSpace(n.before), ""), "(") &&
		(strings.Contains(plain, ".") || hasCurrency().MatchString(n.before+n.after))
	switch {
	case plain == "0":
		return "0", nil
	case minusBefore().MatchString(n.before):
		return json.Number("-" + plain), nil
	case isBracketed || dashBefore().MatchString(n.before) || minusAfter().MatchString(n.after):
		return "", errUnsureSign
	}
	return json.Number(plain), nil
}

func (n writtenNumber) magnitude(decimal string) (string, error) {
	if decimal != "" {
		plain, ok := n.read(decimal)
		if !ok {
			return "", errMalformed
		}
		return plain, nil
	}
	withPoint, pointFits := n.read(".")
	withComma, commaFits := n.read(",")
	switch {
	case !pointFits || !commaFits:
		return "", errMalformed
	case withPoint != withComma:
		return "", errUnsureMark
	}
	return withPoint, nil
}

// numberReader reads the numbers of one field.
type numberReader struct {
	// given is the decimal mark that the recipe names, and local that of the page's language. Either may be "".
	given, local string
	// shown holds the decimal mark that the field's values show, by unit. It is "" where they disagree.
	shown map[string]string
}

// learn notes the decimal mark of one of the field's values.
func (r *numberReader) learn(text string) {
	n, err := findNumber(text)
	if err != nil {
		return
	}
	mark := n.evidentMark()
	if mark == "" {
		return
	}
	if earlier, seen := r.shown[n.unit()]; seen && earlier != mark {
		mark = ""
	}
	r.shown[n.unit()] = mark
}

func (r *numberReader) read(text string) (json.Number, error) {
	n, err := findNumber(text)
	if err != nil {
		return "", err
	}
	for _, mark := range []string{r.given, n.evidentMark(), r.shown[n.unit()]} {
		if mark != "" {
			return n.value(mark)
		}
	}
	return n.value(n.likelyMark(r.local))
}
