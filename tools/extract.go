package tools

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/visit"
)

// extractEnvelope is the room for the fields of extract's result whose length is fixed.
const extractEnvelope = 250

func extractTool() *toolkit.Tool {
	return toolkit.Define(toolkit.Tool{
		Name: "extract",
		About: "Extract repeated rows as JSON, across next pages or an infinite scroll. " +
			"complete says whether the list ended.",
		Effect: toolkit.Destroys,
		Mode:   toolkit.Read,
		Page:   toolkit.HoldsPage,
		Replay: toolkit.Printed,
		Uses:   stepsOfRecipe,
	}, extract)
}

type extractArguments struct {
	recipeArguments
	SaveAs string `json:"saveAs,omitempty" about:"A .jsonl or .csv file in the output folder, for all rows"`
	onPage
}

// stepsOfRecipe lets --confirm know a recipe's steps, and its paging as a click.
func stepsOfRecipe(c *toolkit.Call) []toolkit.Step {
	// As a step of a batch, the call has not been coerced yet.
	given, _ := schema.Of[recipeSteps]().Coerce(c.Arguments)
	in, _ := schema.Decode[recipeSteps](given)
	if next, clicks := c.Arguments["next"]; clicks {
		return append(in.Steps, toolkit.Step{Tool: "click", Arguments: object{"target": next}})
	}
	return in.Steps
}

type recipeSteps struct {
	Steps []toolkit.Step `json:"steps,omitempty"`
}

func extract(c *toolkit.Call, in extractArguments) (any, error) {
	path, err := rowsPath(c, in.SaveAs)
	if err != nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "saveAs: %w", err)
	}
	recipe, err := in.recipe()
	if err != nil {
		return nil, err
	}
	if recipe.Capture != "" {
		stop := c.Page.Capture(recipe.Capture, !recipe.StartsByLoading())
		defer stop()
	}
	if _, err := visit.RunSteps(c, c.Page, recipe); err != nil {
		return nil, err
	}
	var reply toolkit.Reply
	if in.Rows == "" {
		reply, err = proposeRecipe(c, in)
	} else {
		reply, err = extractRows(c, recipe, path)
	}
	if err != nil && c.RanSteps() {
		return nil, browser.AsError(err, browser.Partial).WithOutcome(browser.Partial)
	}
	return reply, err
}

func extractRows(c *toolkit.Call, recipe *visit.Recipe, path string) (toolkit.Reply, error) {
	list := recipe.Masked(c.Session.Mask)
	list.BeforeMore = func() error { return yieldAndKeepPlace(c) }
	found, err := c.Page.Extract(c.Ctx, list)
	if err != nil {
		return toolkit.Reply{}, err
	}
	more := object{"rowCount": len(found.Rows)}
	missing, err := addCaptured(c, recipe.Capture, c.Policy.MaxTextChars/2, more)
	if err != nil {
		return toolkit.Reply{}, err
	}
	stopShort(&found, missing)
	if err := addDetails(c, recipe, &found); err != nil {
		return toolkit.Reply{}, browser.AsError(err, browser.Partial)
	}
	if path != "" {
		write := func(file io.Writer) error { return reader.WriteRows(file, path, recipe.Columns(), found.Rows) }
		more["path"], err = userfile.SaveNew(path, write)
		if err != nil {
			return toolkit.Reply{}, browser.AsError(err, browser.Partial)
		}
	}
	rowCount := len(found.Rows)
	if !c.IsReplay() {
		others := jsontext.Encode([]any{found.UnmatchedFields, found.Warnings, more["captured"], more["capturedPath"]})
		taken := extractEnvelope + len(path) + len(found.Stopped) + len(others)
		found.Rows = toolkit.Fitting(found.Rows, c.Policy.MaxTextChars-taken)
	}
	if len(found.Rows) < rowCount {
		more["truncated"] = true
		if path == "" {
			found.Complete = false
			more["note"] = "Only the first rows fit in a result. saveAs writes all of them to a file."
		}
	}
	return toolkit.Reply{Fields: []any{found, more}}, nil
}

// stopShort makes an extraction incomplete for a reason, unless that is empty.
func stopShort(found *browser.Extraction, reason string) {
	if reason != "" {
		found.Complete = false
		found.Stopped = strings.TrimPrefix(found.Stopped+"; "+reason, "; ")
	}
}

func addDetails(c *toolkit.Call, recipe *visit.Recipe, found *browser.Extraction) error {
	if recipe.Detail == nil {
		return nil
	}
	visitor := visit.New(c.Session, visit.Options{Recipe: recipe, Via: c.Name, BeforePage: yielder(c)})
	defer visitor.Close()
	merged, err := visitor.AddDetails(c.Ctx, found.Rows, c.Page.URL(), parallelPages)
	found.UnmatchedFields = append(found.UnmatchedFields, merged.UnmatchedFields...)
	found.Warnings = append(found.Warnings, merged.Warnings...)
	stopShort(found, merged.Incomplete)
	return err
}

// addCaptured puts the captured answers among a result's fields, and says what they lack. Answers that are over room
// go to a file.
func addCaptured(c *toolkit.Call, pattern string, room int, fields object) (missing string, _ error) {
	if pattern == "" {
		return "", nil
	}
	captured, err := visit.ReadCaptured(c.Ctx, c.Page, c.Session.Mask)
	if err != nil {
		return "", err
	}
	fields["captured"] = captured.Answers
	if len(captured.Answers) == 0 && captured.Missing == "" {
		return visit.NothingCaptured(pattern), nil
	}
	fit := toolkit.Fitting(captured.Answers, room)
	if c.IsReplay() || len(fit) == len(captured.Answers) {
		return captured.Missing, nil
	}
	path, err := c.OutputPath("captured.json")
	if err != nil {
		return "", err
	}
	write := func(file io.Writer) error { return json.NewEncoder(file).Encode(captured.Answers) }
	fields["capturedPath"], err = userfile.SaveNew(path, write)
	fields["captured"] = fit
	fields["truncated"] = true
	return captured.Missing, err
}

// rowsPath returns the path of the file that saveAs names, or "" if it names none.
func rowsPath(c *toolkit.Call, saveAs string) (string, error) {
	if saveAs == "" {
		return "", nil
	}
	if err := reader.CheckRowsFile(saveAs); err != nil {
		return "", err
	}
	return c.OutputPath(saveAs)
}
