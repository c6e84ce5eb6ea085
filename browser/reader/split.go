package reader

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
)

var errBadCursor = errors.New("the cursor does not belong to this result: read again from the start")

// Split returns the part of whole, a result of Render in format f, that starts
// at from and has at most maxChars UTF-16 code units. from is 0 or an earlier
// next; next is 0 after the last part.
//
// The parts of a text format concatenate to whole. Each part of a JSON format
// is an object of the same shape that holds whole items; a table that continues
// repeats its caption and headers and adds firstRow, counted from 0.
func Split(whole string, f Format, from, maxChars int) (part string, next int, err error) {
	switch {
	case maxChars < 1:
		return "", 0, fmt.Errorf("maxChars is %d: it must be at least 1", maxChars)
	case from < 0 || from > 0 && (from >= len(whole) || !utf8.RuneStart(whole[from])):
		return "", 0, errBadCursor
	case from == 0 && fittingBytes(whole, maxChars) == len(whole):
		return whole, 0, nil
	case f.IsJSON():
		return splitJSON(whole, f, from, maxChars)
	}
	rest := whole[from:]
	end := fittingBytes(rest, maxChars)
	switch end {
	case len(rest):
		return rest, 0, nil
	case 0:
		return "", 0, tooSmall("the next character", maxChars, 2)
	}
	end = tidyCut(rest, end)
	return rest[:end], from + end, nil
}

func tooSmall(what string, maxChars, needed int) error {
	return fmt.Errorf("%s does not fit in %d characters: set maxChars to at least %d", what, maxChars, needed)
}

// fittingBytes is the length of the longest prefix of s within maxChars.
func fittingBytes(s string, maxChars int) int { return len(clip.Text(s, maxChars)) }

// tidyCut moves a cut back, by at most a quarter, to the end of a line or word,
// or else off an accent or a joined emoji.
func tidyCut(s string, end int) int {
	floor := end - end/4
	for _, separator := range []byte{'\n', ' '} {
		if i := strings.LastIndexByte(s[floor-1:end], separator); i >= 0 {
			return floor + i
		}
	}
	const joiner = '\u200D'
	for cut := end; cut >= floor; {
		before, size := utf8.DecodeLastRuneInString(s[:cut])
		after, _ := utf8.DecodeRuneInString(s[cut:])
		if before != joiner && after != joiner && !unicode.IsMark(after) {
			return cut
		}
		cut -= size
	}
	return end
}
