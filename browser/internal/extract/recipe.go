package extract

import (
	"regexp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
)

// Recipe says which rows to read and how to get to more of them.
type Recipe struct {
	Rows    string
	FrameID string
	Fields  []RecipeField
	// Next is the link or button to the next page. Scroll asks for an infinite scroll instead.
	Next              string
	Scroll            bool
	MaxPages, MaxRows int
	// WaitFor is a selector that must be visible before a page is read, or else the milliseconds that rows may take.
	WaitFor string
	// MinRows is the fewest rows of a complete list. With MayBeEmpty, a page with no row is no error.
	MinRows    int
	MayBeEmpty bool
	// Mask, if set, hides secrets in the rows' texts, before a field's Regex or Number takes those apart.
	Mask func(rows []map[string]any)
	// BeforeMore, if set, is asked before each use of Next and each scroll. An error ends the reading.
	BeforeMore func() error
}

// RecipeField is one value of a row: the text or an attribute of the first match, or of all.
type RecipeField struct {
	Name, Selector, Attr string
	All                  bool
	// Required makes a list incomplete if any row has no value for the field.
	Required bool
	// HTML takes the markup within the element, in place of its text.
	HTML bool
	// Regex keeps the first group of its match, or the whole match if it has no group.
	Regex string
	// Number makes the value a json.Number, or nil. Decimal is the decimal mark, if that is not to be worked out.
	Number  bool
	Decimal string
}

// pattern checks that the field's options fit together, and returns its Regex, or nil.
func (f RecipeField) pattern() (*regexp.Regexp, error) {
	switch {
	case f.HTML && f.Attr != "":
		return nil, fault.Invalidf("the field %q has both html and attr. Give one of them", f.Name)
	case f.Decimal != "" && (!f.Number || (f.Decimal != "." && f.Decimal != ",")):
		return nil, fault.Invalidf(`the field %q: decimal is "." or ",", and needs number`, f.Name)
	case f.Regex == "":
		return nil, nil
	}
	pattern, err := regexp.Compile(f.Regex)
	if err != nil {
		return nil, fault.Invalidf("the field %q: %v. The syntax is RE2, which has no lookaround: "+
			"put the part to keep in a group", f.Name, err)
	}
	return pattern, nil
}

// Check reports what is wrong with a recipe, before any page is read.
func (r Recipe) Check() error {
	_, err := r.parse()
	return err
}

// Field is a RecipeField as the page script takes it.
type Field struct {
	Steps  []selector.Step `json:"steps"`
	Attr   string          `json:"attr"`
	All    bool            `json:"all"`
	HTML   bool            `json:"html"`
	Number bool            `json:"number"`
}

// selectors holds a recipe's parsed selectors. next is nil if the recipe has none.
type selectors struct {
	rows, next []selector.Step
	fields     []Field
	// patterns holds each field's regex, or nil.
	patterns []*regexp.Regexp
}

func (r Recipe) parse() (selectors, error) {
	if r.Next != "" && r.Scroll {
		return selectors{}, fault.Invalidf("give either next or scroll, not both")
	}
	if r.MinRows > r.MaxRows {
		return selectors{}, fault.Invalidf("minRows is above maxRows, which is %d. Raise maxRows", r.MaxRows)
	}
	if err := r.checkWaitFor(); err != nil {
		return selectors{}, err
	}
	rows, err := selector.ParseArgument(r.Rows)
	if err != nil {
		return selectors{}, err
	}
	next, err := selector.ParseArgument(r.Next)
	if err != nil {
		return selectors{}, err
	}
	parsed := selectors{rows: rows, next: next}
	named := map[string]bool{}
	for _, field := range r.Fields {
		if named[field.Name] {
			return selectors{}, fault.Invalidf("two fields are named %q. Give each its own name", field.Name)
		}
		named[field.Name] = true
		steps, err := selector.ParseArgument(field.Selector)
		if err != nil {
			return selectors{}, err
		}
		pattern, err := field.pattern()
		if err != nil {
			return selectors{}, err
		}
		parsed.patterns = append(parsed.patterns, pattern)
		parsed.fields = append(parsed.fields, Field{
			Steps: steps, Attr: field.Attr, All: field.All, HTML: field.HTML, Number: field.Number,
		})
	}
	return parsed, nil
}
