package tools

import (
	"cmp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/visit"
)

const (
	defaultMaxPages   = 20
	defaultMaxScrolls = 500
)

// recipeArguments are extract's, and also the stored format of a scrape recipe.
type recipeArguments struct {
	Rows     string           `json:"rows,omitempty" about:"Selector of each row. Omit for a proposal"`
	Fields   []fieldArguments `json:"fields,omitempty" range:"1,100"`
	Next     string           `json:"next,omitempty" about:"Selector of the next-page link or button"`
	Scroll   bool             `json:"scroll,omitempty" about:"Follow an infinite scroll"`
	MaxPages int              `json:"maxPages,omitempty" range:"1,10000" about:"Default: 20, or 500 scrolls"`
	MaxRows  int              `json:"maxRows" default:"1000" range:"1,100000"`
	MinRows  *int             `json:"minRows,omitempty" range:"0,100000" about:"Fewer is not complete; 0 allows none"`
	WaitFor  string           `json:"waitFor,omitempty" about:"Selector to wait for on each page"`
	Steps    []toolkit.Step   `json:"steps,omitempty" range:"0,100" listed:"brief" about:"{tool, arguments} run first"`
	Detail   *detailArguments `json:"detail,omitempty"`
	Capture  string           `json:"capture,omitempty" range:"1,2000" about:"URL glob of JSON answers to keep"`
	inFrame
}

type fieldArguments struct {
	Name     string `json:"name"`
	Selector string `json:"selector,omitempty" about:"Within the row; default: the row"`
	Attr     string `json:"attr,omitempty" about:"Default: the text"`
	All      bool   `json:"all,omitempty" about:"A list of all matches"`
	Required *bool  `json:"required,omitempty" about:"Every row must have a value"`
	HTML     bool   `json:"html,omitempty"`
	Regex    string `json:"regex,omitempty" range:"1,2000"`
	Number   bool   `json:"number,omitempty"`
	Decimal  string `json:"decimal,omitempty" listed:"no" about:"With number: the decimal mark, if it is in doubt"`
	Type     string `json:"type,omitempty" listed:"no" enum:"text,string,html,number" about:"Sets html or number"`
	As       string `json:"as,omitempty" listed:"no" enum:"text,string,html,number" about:"The same as type"`
	Pattern  string `json:"pattern,omitempty" listed:"no" range:"1,2000" about:"The same as regex"`
}

type detailArguments struct {
	Link    string           `json:"link" about:"Name of a URL field"`
	Fields  []fieldArguments `json:"fields" range:"1,100" listed:"brief"`
	WaitFor string           `json:"waitFor,omitempty" listed:"no" about:"Selector to wait for on each detail page"`
}

// recipe returns the recipe, or says what is wrong with it.
func (in recipeArguments) recipe() (*visit.Recipe, error) {
	recipe := &visit.Recipe{Steps: in.Steps, Capture: in.Capture, OptionalFields: optionalNames(in.Fields)}
	recipe.Recipe = browser.Recipe{
		Rows:     in.Rows,
		FrameID:  in.FrameID,
		Fields:   recipeFields(in.Fields),
		Next:     in.Next,
		Scroll:   in.Scroll,
		MaxPages: in.maxPages(),
		MaxRows:  in.MaxRows,
		WaitFor:  in.WaitFor,
	}
	if in.MinRows != nil {
		recipe.MinRows = *in.MinRows
		recipe.MayBeEmpty = *in.MinRows == 0
	}
	if in.Detail != nil {
		recipe.Detail = &visit.Detail{
			Link:   in.Detail.Link,
			Recipe: browser.Recipe{Fields: recipeFields(in.Detail.Fields), WaitFor: in.Detail.WaitFor},
		}
		recipe.OptionalFields = append(recipe.OptionalFields, optionalNames(in.Detail.Fields)...)
	}
	problem := recipe.Check()
	return recipe, problem
}

func recipeFields(given []fieldArguments) []browser.RecipeField {
	var fields []browser.RecipeField
	for _, field := range given {
		kind := cmp.Or(field.Type, field.As)
		fields = append(fields, browser.RecipeField{
			Name:     field.Name,
			Selector: field.Selector,
			Attr:     field.Attr,
			All:      field.All,
			Required: field.Required != nil && *field.Required,
			HTML:     field.HTML || kind == "html",
			Regex:    cmp.Or(field.Regex, field.Pattern),
			Number:   field.Number || kind == "number",
			Decimal:  field.Decimal,
		})
	}
	return fields
}

// optionalNames names the fields that say "required": false.
func optionalNames(fields []fieldArguments) []string {
	var names []string
	for _, field := range fields {
		if field.Required != nil && !*field.Required {
			names = append(names, field.Name)
		}
	}
	return names
}

func (in recipeArguments) maxPages() int {
	switch {
	case in.MaxPages != 0:
		return in.MaxPages
	case in.Scroll:
		return defaultMaxScrolls
	}
	return defaultMaxPages
}
