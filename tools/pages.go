package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

func pageTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "list_pages",
			About:  "List the open pages. Does not start the browser.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
		}, listPages),

		toolkit.Define(toolkit.Tool{
			Name:   "open_page",
			About:  "Open a new page, at a URL if given, and make it current.",
			Effect: toolkit.Changes,
			Mode:   toolkit.Read,
			Replay: toolkit.Replayed,
		}, openPage),

		toolkit.Define(toolkit.Tool{
			Name:   "select_page",
			About:  "Make a page the current one.",
			Effect: toolkit.Repeatable,
			Mode:   toolkit.Read,
			Replay: toolkit.Replayed,
		}, selectPage),

		toolkit.Define(toolkit.Tool{
			Name:   "close_page",
			About:  "Close a page, even one that hangs, and list the rest.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
			Replay: toolkit.Replayed,
		}, closePage),

		toolkit.Define(toolkit.Tool{
			Name:   "list_frames",
			About:  "List the page's frames, the main one first.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.HoldsPage,
		}, listFrames),
	}
}

func listPages(c *toolkit.Call, _ nothing) (any, error) {
	if err := c.Session.Browser.Refresh(c.Ctx); err != nil {
		return nil, err
	}
	return c.Session.Browser.List(c.Ctx), nil
}

type openArguments struct {
	URL string `json:"url,omitempty"`
}

func openPage(c *toolkit.Call, in openArguments) (any, error) {
	// With no page open there is none to return to.
	earlier, _ := c.Session.Browser.Find("")
	page, err := c.Session.Browser.Open(c.Ctx)
	if err != nil {
		return nil, err
	}
	c.Page = page
	answer, err := showNewPage(c, in.URL)
	if err == nil {
		c.Aftermath = "That page is open, and is the current one."
		return answer, nil
	}
	// The caller never learns the page's id, so it must not stay.
	if earlier != nil {
		earlier.Select()
	}
	_ = page.Close(c.Ctx)
	if browser.AsError(err, browser.NotStarted).Outcome != browser.NotStarted {
		c.Aftermath = "The address may have been requested, but that page is closed."
	}
	return nil, err
}

// showNewPage loads an address, if there is one, in the page that the call has opened, and returns the answer.
func showNewPage(c *toolkit.Call, address string) (any, error) {
	if address == "" {
		info := c.Page.Info(c.Ctx)
		return info, c.Ctx.Err()
	}
	if err := c.HoldPage(c.Page); err != nil {
		return nil, err
	}
	result, err := c.Page.Navigate(c.Ctx, address)
	if err != nil {
		return nil, err
	}
	info := c.Page.Info(c.Ctx)
	return toolkit.Action{Result: result, Fields: object{"pageId": info.PageID, "current": info.Current}}, nil
}

type selectPageArguments struct {
	PageID string `json:"pageId"`
}

func selectPage(c *toolkit.Call, in selectPageArguments) (any, error) {
	page, err := c.Session.Browser.Find(in.PageID)
	if err != nil {
		return nil, err
	}
	c.Page = page
	page.Select()
	return page.Info(c.Ctx), nil
}

func closePage(c *toolkit.Call, in onPage) (any, error) {
	page, err := c.Session.Browser.Find(in.PageID)
	if err != nil {
		return nil, err
	}
	if err := page.CloseWithCare(c.Ctx); err != nil {
		return nil, err
	}
	return c.Session.Browser.List(c.Ctx), nil
}

type framesArguments struct {
	IncludeBox bool `json:"includeBox,omitempty" about:"Add each frame's place in the viewport"`
	onPage
}

func listFrames(c *toolkit.Call, in framesArguments) (any, error) {
	frames := c.Page.Frames()
	if in.IncludeBox {
		for i, frame := range frames {
			box, err := c.Page.FrameBox(c.Ctx, frame.FrameID, false)
			if err != nil {
				return nil, err
			}
			frames[i].Box = box
		}
	}
	return object{"frames": frames}, nil
}
