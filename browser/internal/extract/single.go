package extract

import (
	"context"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// RunOnce reads a recipe's fields from a page about one thing, as one row. It uses no other part of the recipe than
// Fields, WaitFor and Mask.
func RunOnce(ctx context.Context, page Page, given Recipe) (Extraction, error) {
	recipe := Recipe{Rows: ":root", Fields: given.Fields, WaitFor: given.WaitFor, Mask: given.Mask, MaxRows: 1}
	x, err := newExtractor(page, recipe)
	if err != nil {
		return Extraction{}, err
	}
	if err := x.awaitSign(ctx); err != nil {
		return Extraction{}, err
	}
	var view View
	err = wait.Poll(ctx, recipe.firstRowWait(), func() (bool, error) {
		var err error
		view, err = x.readView(ctx)
		return len(view.Rows) > 0 && recipe.seemsDrawn(view.Rows[0]), err
	})
	if err != nil {
		return Extraction{}, err
	}
	if len(view.Rows) == 0 {
		return Extraction{}, fault.Errorf(fault.NotFound, "the page shows nothing")
	}
	x.Rows = append(x.Rows, x.record(view.Rows[0]))
	x.Pages = 1
	return x.conclude(), nil
}

// seemsDrawn says whether a row has the values that are worth a wait: any one and each that is required, or all of
// them if the recipe gives them a time.
func (r Recipe) seemsDrawn(row Row) bool {
	if _, isTime := r.waitTime(); isTime {
		return !slices.ContainsFunc(row.Values, isEmpty)
	}
	for i, field := range r.Fields {
		if field.Required && isEmpty(row.Values[i]) {
			return false
		}
	}
	return row.hasValues()
}
