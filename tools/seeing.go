package tools

import (
	"fmt"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

const (
	defaultElements = 100
	defaultChars    = 20_000
)

type snapshotArguments struct {
	Scope       string `json:"scope,omitempty" about:"Selector: list only what is inside its matches"`
	MaxElements int    `json:"maxElements" default:"100" range:"1,250"`
	MaxChars    int    `json:"maxChars" default:"20000" range:"5000,50000"`
	Cursor      string `json:"cursor,omitempty" about:"Continues a truncated snapshot and keeps its refs"`
	inFrame
	onPage
}

type findArguments struct {
	Text string `json:"text" about:"Part of a control's name or row, in any case"`
	Role string `json:"role,omitempty"`
	onPage
}

type screenshotArguments struct {
	FullPage bool   `json:"fullPage,omitempty"`
	Target   string `json:"target,omitempty" about:"Ref or selector: capture only this element"`
	Annotate bool   `json:"annotate,omitempty" about:"Draw the controls' refs on the image"`
	Format   string `json:"format,omitempty" enum:"png,jpeg,webp"`
	inFrame
	onPage
}

func seeingTools() []*tool {
	return []*tool{
		define(tool{
			name: "snapshot", page: holdsPage,
			about: "List the visible controls of the page and its frames, a line each, with refs to use as targets. Retires earlier refs.",
		}, func(c *call, in snapshotArguments) (any, error) {
			options := c.snapshotOptions(in.MaxElements, in.MaxChars)
			options.FrameID, options.Scope, options.Cursor = in.FrameID, in.Scope, in.Cursor
			return c.page.Snapshot(c.ctx, options)
		}),

		define(tool{name: "find_elements", about: "Search the whole page for controls and return their snapshot lines. Keeps earlier refs.", page: holdsPage},
			func(c *call, in findArguments) (any, error) {
				return c.page.FindElements(c.ctx, in.Text, in.Role, 50, c.textLimit(defaultChars))
			}),

		define(tool{
			name: "take_screenshot", page: holdsPage,
			about: "Capture the viewport, the full page or one element. An image over 2,000 px is scaled or tiled, and the result says so.",
		}, takeScreenshot),
	}
}

func (c *call) snapshotOptions(elements, chars int) browser.SnapshotOptions {
	return browser.SnapshotOptions{MaxElements: elements, MaxChars: c.textLimit(chars)}
}

func takeScreenshot(c *call, in screenshotArguments) (any, error) {
	if in.Annotate {
		in.Format = "png"
	}
	shot, err := c.page.Screenshot(c.ctx, browser.ShotOptions{
		FullPage: in.FullPage, Annotate: in.Annotate, Format: in.Format, Target: browser.Target{Selector: in.Target, FrameID: in.FrameID},
	})
	var notes []string
	if shot.Scale != 1 {
		notes = append(notes, fmt.Sprintf("Scale %g: divide image coordinates by that for the CSS pixels that click_at takes.", shot.Scale))
	}
	if len(shot.Images) > 1 {
		notes = append(notes, fmt.Sprintf("%d tiles from top to bottom, at scale %g. click_at takes viewport coordinates, so scroll first.", len(shot.Images), shot.Scale))
	}
	if shot.Legend != "" {
		notes = append(notes, shot.Legend)
	}
	r := reply{images: shot.Images}
	if notes != nil {
		r.text = new(browser.Clip(strings.Join(notes, "\n"), c.textLimit(defaultChars)))
	}
	return r, err
}
