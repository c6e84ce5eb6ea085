package js

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// shrink takes out a script's indentation and the comments that have lines to themselves, and escapes what is not
// ASCII. Each document gets its own copy of the page script, at two bytes a character if a single one needs that.
// A template literal must therefore stay on one line. A long test compares the syntax trees before and after.
func shrink(source string) string {
	var script strings.Builder
	for source != "" {
		source = strings.TrimLeft(source, " \n")
		if strings.HasPrefix(source, "/*") {
			_, source, _ = strings.Cut(source, "*/")
			continue
		}
		line, rest, _ := strings.Cut(source, "\n")
		source = rest
		if line != "" && !strings.HasPrefix(line, "//") {
			writeASCII(&script, line)
			script.WriteByte('\n')
		}
	}
	return script.String()
}

func writeASCII(script *strings.Builder, line string) {
	for _, r := range line {
		if r < utf8.RuneSelf {
			script.WriteByte(byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(script, `\u%04x`, unit)
		}
	}
}
