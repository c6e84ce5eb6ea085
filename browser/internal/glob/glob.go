// Package glob matches whole URLs against patterns.
package glob

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

var absolute = lazy.Regexp(`(?s)^([A-Za-z][A-Za-z0-9+.-]*://[^/?#\\]*)(.*)$`)

// Compile turns a pattern into an expression. `*` is any run without a slash, `**` any run, `/**/` also one
// slash, `{a,b}` a choice, and a backslash makes the next character literal.
func Compile(pattern string) (*regexp.Regexp, error) {
	var out strings.Builder
	inChoice := false
	for rest := []rune(normalise(pattern)); len(rest) > 0; {
		char, used := rest[0], 1
		switch {
		case char == '\\' && len(rest) > 1:
			out.WriteString(regexp.QuoteMeta(string(rest[1])))
			used = 2
		case string(rest[:min(4, len(rest))]) == "/**/":
			out.WriteString("(?:/.*)?")
			used = 3
		case char == '*' && len(rest) > 1 && rest[1] == '*':
			out.WriteString(".*")
			used = 2
		case char == '*':
			out.WriteString("[^/]*")
		case char == '{' && inChoice, char == '}' && !inChoice:
			return nil, errBraces
		case char == '{':
			inChoice = true
			out.WriteString("(?:")
		case char == '}':
			inChoice = false
			out.WriteString(")")
		case char == ',' && inChoice:
			out.WriteString("|")
		default:
			out.WriteString(regexp.QuoteMeta(string(char)))
		}
		rest = rest[used:]
	}
	if inChoice {
		return nil, errBraces
	}
	expression, err := regexp.Compile("(?s)^" + out.String() + "$")
	if err != nil {
		return nil, fmt.Errorf("the pattern is too complex; shorten it: %w", err)
	}
	return expression, nil
}

var errBraces = errors.New(`the pattern has unbalanced or nested braces. Pair them, or write \{ for a literal one`)

// normalise writes an absolute pattern the way a browser reports URLs.
func normalise(pattern string) string {
	parts := absolute().FindStringSubmatch(pattern)
	if parts == nil {
		return pattern
	}
	origin := strings.ToLower(parts[1])
	rest := parts[2]
	if (rest == "" && !strings.HasSuffix(origin, "**")) || strings.HasPrefix(rest, "?") ||
		strings.HasPrefix(rest, "#") {
		rest = "/" + rest
	}
	return origin + rest
}

// Quote returns a pattern that matches text alone.
func Quote(text string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `{`, `\{`, `}`, `\}`).Replace(text)
}

// CompileSimple turns a pattern into an expression. `*` is any run, and every other character is literal.
func CompileSimple(pattern string) (*regexp.Regexp, error) {
	literals := strings.Split(normalise(strings.ReplaceAll(pattern, "*", "**")), "**")
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	return regexp.Compile("(?s)^" + strings.Join(literals, ".*") + "$")
}

var (
	// wideParts are the parts of Compile's syntax that the browser's lacks.
	wideParts = lazy.Regexp(`(?s)/\*\*|\\.|\{[^}]*\}`)
	starRuns  = lazy.Regexp(`\*+`)
)

// Wildcard returns a pattern in the syntax of the browser's request interception. It matches what CompileSimple's
// expression does or, with byPath, at least what Compile's does.
func Wildcard(pattern string, byPath bool) string {
	if byPath {
		pattern = wideParts().ReplaceAllString(normalise(pattern), "*")
	} else {
		pattern = normalise(strings.ReplaceAll(pattern, "*", "**"))
	}
	return strings.NewReplacer(`\`, `\\`, `?`, `\?`).Replace(starRuns().ReplaceAllString(pattern, "*"))
}
