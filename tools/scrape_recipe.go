package tools

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/visit"
)

func parseRecipe(data []byte) (*visit.Recipe, crawl.Shape, error) {
	var given object
	if err := userfile.DecodeJSON(data, &given); err != nil {
		return nil, crawl.Shape{}, err
	}
	expected := schema.Of[extractArguments]()
	if err := expected.RefuseUnknown("", given); err != nil {
		return nil, crawl.Shape{}, err
	}
	arguments, err := expected.Coerce(given)
	if err != nil {
		return nil, crawl.Shape{}, err
	}
	in, err := schema.Decode[extractArguments](arguments)
	if err != nil {
		return nil, crawl.Shape{}, err
	}
	recipe, err := in.scrapeRecipe(given)
	if err != nil {
		return nil, crawl.Shape{}, err
	}
	in.warnOfUnused()
	digest, err := in.digest()
	return recipe, crawl.Shape{Settings: "recipe " + digest, Fields: recipe.Columns()}, err
}

// scrapeRecipe is a recipe with the limits that it chose. given holds the arguments as they were written.
func (in recipeArguments) scrapeRecipe(given object) (*visit.Recipe, error) {
	isAboutRows := in.Fields != nil || in.Next != "" || in.Scroll || in.Detail != nil
	if in.Rows == "" && (isAboutRows || (len(in.Steps) == 0 && in.Capture == "")) {
		return nil, errors.New("rows is required. The tool extract, called without it, proposes a recipe")
	}
	recipe, err := in.recipe()
	for _, limit := range []string{"maxPages", "maxRows"} {
		if given[limit] != nil {
			recipe.ChosenLimits = append(recipe.ChosenLimits, limit)
		}
	}
	return recipe, err
}

// digest names a recipe by its arguments. Records store that, so a new argument must be omitempty.
func (in recipeArguments) digest() (string, error) {
	// Waiting changes no row that was read, and is what a retry of the pages that failed most often needs.
	in.WaitFor = ""
	if in.Detail != nil {
		in.Detail = &detailArguments{Link: in.Detail.Link, Fields: in.Detail.Fields}
	}
	encoded, err := json.Marshal(in)
	digest := sha256.Sum256(encoded)
	return fmt.Sprintf("%x", digest[:4]), err
}

// useRecipe gives a job's recipe to its Visitor, and sets what its records hold. If the recipe has no rows, that is
// still the content.
func (s *Server) useRecipe(job *Scrape, options *visit.Options) error {
	recipe, shape, err := parseRecipe(job.Recipe)
	if err != nil {
		return err
	}
	// On a fleet, each worker checks the steps against a policy of its own.
	if job.Queue.URL == "" {
		for i, step := range recipe.Steps {
			if err := s.checkRecipeStep(step); err != nil {
				return fmt.Errorf("step %d (%s): %w", i+1, step.Tool, err)
			}
		}
	}
	options.Recipe = recipe
	options.NewCall = s.newCall
	if recipe.Rows == "" {
		shape.Settings += ", " + job.Options.Shape.Settings
		shape.IsJSON = job.Options.Shape.IsJSON
	}
	job.Options.Shape = shape
	return nil
}

// checkRecipeStep refuses, before any page is loaded, a step that the wrapper would refuse on every page.
func (s *Server) checkRecipeStep(step toolkit.Step) error {
	planned := s.newCall(context.Background(), step.Tool)
	if err := s.decode(planned, step.Arguments); err != nil {
		return err
	}
	if err := planned.Tool.Schema.RefuseUnknown("", step.Arguments); err != nil {
		return err
	}
	if len(s.toConfirm(planned)) > 0 {
		return errors.New("it needs the user's approval (--confirm), and scrape can't ask for it")
	}
	return refuseAsStep(planned.Tool)
}

// refuseAsStep fails for a tool that would not keep to the page of a recipe.
func refuseAsStep(t *toolkit.Tool) error {
	if t.Page != toolkit.NoPage {
		return nil
	}
	return browser.Errorf(browser.CodeInvalidArgument,
		"%s can't be a recipe's step. Give tools that work on one page, such as %s",
		browser.ToolName(t.Name), browser.ToolName("click"))
}

// warnOfUnused tells of a recipe's arguments that do nothing in scrape. They are no error, since a recipe is often a
// call of extract that was saved as it was.
func (in extractArguments) warnOfUnused() {
	if in.SaveAs != "" {
		slog.Warn("The recipe's saveAs is ignored: scrape writes the rows to --output, as CSV if that ends in .csv.",
			"saveAs", in.SaveAs)
	}
	if in.PageID != "" {
		slog.Warn("The recipe's pageId is ignored: scrape opens pages of its own.")
	}
	if in.MaxPages > 1 && in.Next == "" && !in.Scroll {
		slog.Warn("The recipe's maxPages has no effect without next or scroll.")
	}
}
