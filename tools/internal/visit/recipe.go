package visit

import (
	"fmt"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// detailError is the field in which a row tells why it lacks its details.
const detailError = "detailError"

// Recipe is a browser.Recipe with what happens around it, and with what its author has said may be missing.
type Recipe struct {
	browser.Recipe
	// Steps run before the page is read.
	Steps []toolkit.Step
	// Capture is the pattern of the page's own requests whose answers are kept, or empty.
	Capture string
	Detail  *Detail
	// OptionalFields may match nothing on any page.
	OptionalFields []string
	// ChosenLimits names those of maxPages and maxRows that were given. To stop at a default is a failure.
	ChosenLimits []string
}

// Detail says what to read from the page that each row links to.
type Detail struct {
	// Link names the field that holds the address.
	Link string
	browser.Recipe
}

// Masked returns the recipe of the list, with its secrets hidden by a masker.
func (r *Recipe) Masked(masker *mask.Masker) browser.Recipe {
	masked := r.Recipe
	masked.Mask = masker.Rows
	return masked
}

// Columns names the fields of the recipe's rows, in order.
func (r *Recipe) Columns() []string {
	names := namesOf(r.Fields)
	if r.Detail == nil {
		return names
	}
	return slices.Concat(names, namesOf(r.Detail.Fields), []string{detailError})
}

func namesOf(fields []browser.RecipeField) []string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

// StartsByLoading says whether the first step loads a page, which makes the requests before it another page's.
func (r *Recipe) StartsByLoading() bool {
	return len(r.Steps) > 0 && (r.Steps[0].Tool == "navigate" || r.Steps[0].Tool == "reload")
}

func (r *Recipe) isOptional(field string) bool { return slices.Contains(r.OptionalFields, field) }

// Check reports what is wrong with a recipe, before any page is read.
func (r *Recipe) Check() error {
	if r.Rows != "" && len(r.Fields) == 0 {
		return invalid("fields is required with rows. Leave out both, and %s proposes them",
			browser.ToolName("extract"))
	}
	if err := r.Recipe.Check(); err != nil {
		return err
	}
	for i, step := range r.Steps {
		if step.Tool == "extract" {
			return invalid("step %d: a recipe can't hold another. Remove that step", i+1)
		}
		if step.Arguments["pageId"] != nil {
			return invalid("step %d: steps run on the page that is being read. Remove pageId", i+1)
		}
	}
	if r.Detail == nil || r.Rows == "" {
		return nil
	}
	return r.checkDetail()
}

func (r *Recipe) checkDetail() error {
	at := slices.Index(namesOf(r.Fields), r.Detail.Link)
	if at < 0 {
		return invalid("detail.link takes the name of a field, and %q is none of %q. Add one whose attr is href",
			r.Detail.Link, namesOf(r.Fields))
	}
	if link := r.Fields[at]; link.All || link.Number {
		return invalid("detail.link needs one address for each row. Take all and number off the field %q", link.Name)
	}
	columns := r.Columns()
	for i, name := range columns {
		if slices.Contains(columns[:i], name) {
			return invalid("two fields are named %q. A row holds its own, those of detail, and %s: rename one",
				name, detailError)
		}
	}
	if err := r.Detail.Check(); err != nil {
		return fmt.Errorf("detail: %w", err)
	}
	return nil
}

func invalid(format string, operands ...any) error {
	return browser.Errorf(browser.CodeInvalidArgument, format, operands...)
}
