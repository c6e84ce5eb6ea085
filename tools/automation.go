package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const maxSnippets = 5

func automationTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: "read_pages",
			About: "Read several URLs at once in background tabs, with a result for each. " +
				"read_page continues a cursor.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
			Replay: toolkit.Printed,
		}, readPages),

		toolkit.Define(toolkit.Tool{
			Name:   "search_pages",
			About:  "Search the text of all open pages.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
			Replay: toolkit.Printed,
		}, searchPages),

		toolkit.Define(toolkit.Tool{
			Name:   "save_asset",
			About:  "Save an image or a linked file to the output folder, fetched with the page's cookies.",
			Effect: toolkit.Changes,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
			Page:   toolkit.HoldsPage,
			Replay: toolkit.Printed,
		}, saveAsset),

		toolkit.Define(toolkit.Tool{
			Name:   "save_pdf",
			About:  "Print the page to a PDF in the output folder.",
			Effect: toolkit.Changes,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
			Page:   toolkit.HoldsPage,
			Replay: toolkit.Printed,
		}, savePDF),
	}
}

type searchArguments struct {
	Text string `json:"text"`
}

type pageMatches struct {
	browser.PageInfo
	Matches  int      `json:"matches"`
	Snippets []string `json:"snippets,omitempty"`
	// Note says what of the page was not searched.
	Note  string `json:"note,omitempty"`
	Error string `json:"error,omitempty"`
}

func searchPages(c *toolkit.Call, in searchArguments) (any, error) {
	if err := c.Session.Browser.Refresh(c.Ctx); err != nil {
		return nil, err
	}
	pages := c.Session.Browser.OpenPages()
	results := []pageMatches{}
	for _, page := range pages {
		found := pageMatches{PageInfo: page.Info(c.Ctx)}
		text, leftOut, err := pageText(c, page)
		found.Note = leftOut
		found.Snippets, found.Matches = reader.Search(text, in.Text, maxSnippets)
		if err != nil {
			found.Error = err.Error()
		}
		if found.Matches > 0 || found.Note != "" || err != nil {
			results = append(results, found)
		}
	}
	if err := c.Ctx.Err(); err != nil {
		return nil, err
	}
	fit := toolkit.Fitting(results, c.Policy.MaxTextChars-toolkit.Envelope)
	return object{"results": fit, "searched": len(pages), "truncated": len(fit) < len(results)}, nil
}

type assetArguments struct {
	targeted
	onPage
}

func saveAsset(c *toolkit.Call, in assetArguments) (any, error) {
	return c.Page.SaveAsset(c.Ctx, in.target())
}

type pdfArguments struct {
	Name string `json:"name,omitempty" about:"Default: the page's title"`
	onPage
}

func savePDF(c *toolkit.Call, in pdfArguments) (any, error) {
	return c.Page.SavePDF(c.Ctx, in.Name)
}
