package extract

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
)

// maxQuoted is how much of a value a warning shows.
const maxQuoted = 60

var errNoMatch = errors.New("does not match regex")

// converter turns the texts of one field into what its regex and number ask for.
type converter struct {
	field   RecipeField
	pattern *regexp.Regexp
	numbers numberReader
	// failures counts the texts that gave no value, and firstFailure describes one.
	failures     int
	firstFailure string
}

// convertValues applies each field's regex and number. It comes after the reading, since rows are told apart by their
// whole texts, and a column's other values show how its numbers are written.
func (x *extractor) convertValues() {
	if x.recipe.Mask != nil {
		// A part of a secret, or one that has become a number, could not be masked later.
		x.recipe.Mask(x.Rows)
	}
	for i, field := range x.recipe.Fields {
		if field.Regex == "" && !field.Number {
			continue
		}
		c := converter{field: field, pattern: x.selectors.patterns[i]}
		c.numbers = numberReader{given: field.Decimal, shown: map[string]string{}}
		if field.Attr == "" {
			// An attribute is as often written for programs as in the page's language.
			c.numbers.local = x.decimalMark
		}
		c.convert(x.Rows)
		x.matched[i] = x.rowsWithout(field.Name) < len(x.Rows)
		if c.failures > 0 {
			x.Warnings = append(x.Warnings, fmt.Sprintf("the field %q could not be read from %d of its texts: %s",
				field.Name, c.failures, c.firstFailure))
		}
	}
}

func (c *converter) convert(rows []map[string]any) {
	picked := make([][]string, len(rows))
	for i, row := range rows {
		picked[i] = c.pick(row[c.field.Name])
		if c.field.Number {
			for _, text := range picked[i] {
				c.numbers.learn(text)
			}
		}
	}
	for i, row := range rows {
		row[c.field.Name] = c.valueOf(picked[i])
	}
}

// pick returns the texts of a value or, with a regex, what that matches in them.
func (c *converter) pick(value any) []string {
	texts, _ := value.([]string)
	if text, isText := value.(string); isText {
		texts = []string{text}
	}
	if c.pattern == nil {
		return texts
	}
	limit := 1
	if c.field.All {
		limit = -1
	}
	picked := []string{}
	for _, text := range texts {
		for _, match := range c.pattern.FindAllStringSubmatch(text, limit) {
			picked = append(picked, firstGroup(match))
		}
	}
	if len(picked) == 0 && len(texts) > 0 {
		c.fail(texts[0], errNoMatch)
	}
	return picked
}

// firstGroup returns the first group that has matched any text, or the whole match of a pattern with no group.
func firstGroup(match []string) string {
	groups := match[1:]
	if len(groups) == 0 {
		return match[0]
	}
	return groups[max(0, slices.IndexFunc(groups, func(group string) bool { return group != "" }))]
}

func (c *converter) valueOf(texts []string) any {
	switch {
	case c.field.All && c.field.Number:
		numbers := make([]any, len(texts))
		for i, text := range texts {
			numbers[i] = c.numberIn(text)
		}
		return numbers
	case c.field.All:
		return texts
	case len(texts) == 0:
		return nil
	case c.field.Number:
		return c.numberIn(texts[0])
	}
	return texts[0]
}

// numberIn returns a json.Number, which keeps every digit, or nil.
func (c *converter) numberIn(text string) any {
	number, err := c.numbers.read(text)
	if err != nil {
		c.fail(text, err)
		return nil
	}
	return number
}

func (c *converter) fail(text string, reason error) {
	c.failures++
	if c.failures == 1 {
		c.firstFailure = fmt.Sprintf("%q %v", clip.Text(text, maxQuoted), reason)
	}
}
