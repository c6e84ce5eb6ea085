package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const maxFoundElements = 50

func seeingTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: "snapshot",
			About: "Show the page and its frames in reading order: quoted text, and a line for each control with a " +
				"ref to use as a target. If cut, overlays and the viewport come first. Retires earlier refs.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.HoldsPage,
		}, snapshot),

		toolkit.Define(toolkit.Tool{
			Name:   "find_elements",
			About:  "Search the whole page for controls and return their snapshot lines. Keeps earlier refs.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.HoldsPage,
		}, findElements),

		toolkit.Define(toolkit.Tool{
			Name: "take_screenshot",
			About: "Capture the viewport, the full page or one element. " +
				"An image over 2,000 px is scaled or tiled, and the result says so.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.HoldsPage,
		}, takeScreenshot),
	}
}

type snapshotArguments struct {
	Scope       string `json:"scope,omitempty" about:"Selector: list only what is inside its matches"`
	MaxElements int    `json:"maxElements" default:"100" range:"1,250"`
	MaxChars    int    `json:"maxChars" default:"20000" range:"5000,50000"`
	Cursor      string `json:"cursor,omitempty" about:"Continues a truncated snapshot and keeps its refs"`
	Text        bool   `json:"text" default:"true" about:"false lists controls alone"`
	Compact     bool   `json:"compact,omitempty" about:"Omit hrefs, default states and option values (matchBy label)"`
	Diff        bool   `json:"diff,omitempty" about:"List only what changed since the last snapshot, and keep the refs"`
	inFrame
	onPage
}

func snapshot(c *toolkit.Call, in snapshotArguments) (any, error) {
	text, err := c.Page.Snapshot(c.Ctx, browser.SnapshotOptions{
		FrameID:     in.FrameID,
		Scope:       in.Scope,
		Cursor:      in.Cursor,
		MaxElements: in.MaxElements,
		MaxChars:    c.TextLimit(in.MaxChars),
		Text:        in.Text,
		Diff:        in.Diff,
		Compact:     in.Compact,
		Brief:       in.MaxElements <= toolkit.DefaultElements && in.MaxChars <= toolkit.DefaultChars,
		Mask:        c.Session.Mask,
	})
	if err == nil && in.Cursor == "" {
		c.Aftermath = "Refs and diffs start from that snapshot, so take a whole one."
	}
	return text, err
}

type findArguments struct {
	Text string `json:"text" about:"Part of a control's name or row, in any case"`
	Role string `json:"role,omitempty"`
	onPage
}

func findElements(c *toolkit.Call, in findArguments) (any, error) {
	return c.Page.FindElements(c.Ctx, in.Text, in.Role, maxFoundElements, c.TextLimit(toolkit.DefaultChars))
}
