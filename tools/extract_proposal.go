package tools

import (
	"maps"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const (
	sampleRows = 5
	// maxSampleText is how much of a value a sample row shows.
	maxSampleText = 500
	// maxCountedRows is how many of a page's rows a proposal counts.
	maxCountedRows = 10_000
)

// proposal is a recipe for a list, with the arguments that led to that list.
type proposal struct {
	Steps []toolkit.Step `json:"steps,omitempty"`
	browser.Proposal
	WaitFor string `json:"waitFor,omitempty"`
	FrameID string `json:"frameId,omitempty"`
}

// proposeRecipe is extract with no rows.
func proposeRecipe(c *toolkit.Call, in extractArguments) (toolkit.Reply, error) {
	noteUnusedWithoutRows(c)
	found, err := c.Page.ProposeRecipe(c.Ctx, in.FrameID, in.WaitFor)
	if err != nil {
		return toolkit.Reply{}, err
	}
	if found.Rows == "" && in.Capture == "" {
		return toolkit.Reply{}, browser.Errorf(browser.CodeNotFound,
			"the page has no repeated list to propose a recipe for. Give rows and fields yourself, frameId for a "+
				"list in a frame, or waitFor for one that comes late. %s reads a page that is no list",
			browser.ToolName("read_page"))
	}
	result := object{"note": "The page has no repeated list to propose a recipe for."}
	if found.Rows != "" {
		result, err = sampleOf(c, proposal{Steps: in.Steps, Proposal: found, WaitFor: in.WaitFor, FrameID: in.FrameID})
		if err != nil {
			return toolkit.Reply{}, err
		}
	}
	room := c.Policy.MaxTextChars - extractEnvelope - len(jsontext.Encode(result))
	missing, err := addCaptured(c, in.Capture, room, result)
	if missing != "" {
		result["stopped"] = missing
	}
	if in.Capture != "" {
		result["complete"] = missing == ""
	}
	return toolkit.Reply{Fields: []any{result}}, err
}

func noteUnusedWithoutRows(c *toolkit.Call) {
	needsRows := []string{"detail", "fields", "maxPages", "minRows", "next", "saveAs", "scroll"}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Arguments)), func(name string) bool {
		return !slices.Contains(needsRows, name)
	})
	if len(unused) > 0 {
		c.NoteIgnored(strings.Join(unused, ", "), "without rows it extracts nothing, and only proposes a recipe")
	}
}

// sampleOf runs a proposal on the rows that are in the page, without turning or scrolling that.
func sampleOf(c *toolkit.Call, p proposal) (object, error) {
	recipe := browser.Recipe{Rows: p.Rows, FrameID: p.FrameID, MaxRows: maxCountedRows, Mask: c.Session.Mask.Rows}
	for _, field := range p.Fields {
		recipe.Fields = append(recipe.Fields, browser.RecipeField{
			Name: field.Name, Selector: field.Selector, Attr: field.Attr, All: field.All,
		})
	}
	found, err := c.Page.Extract(c.Ctx, recipe)
	if err != nil {
		return nil, err
	}
	sample := found.Rows[:min(len(found.Rows), sampleRows)]
	for _, row := range sample {
		for name, value := range row {
			if text, isText := value.(string); isText && browser.Length(text) > maxSampleText {
				row[name] = browser.Clip(text, maxSampleText) + " [truncated]"
			}
		}
	}
	return object{
		"recipe":   p,
		"sample":   toolkit.Fitting(sample, c.Policy.MaxTextChars/2),
		"rowCount": len(found.Rows),
		"note":     "This is a proposal, with the first of this page's rows. Call extract with the recipe to get all.",
	}, nil
}
