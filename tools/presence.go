package tools

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// takePageWhenQuiet is takePageWhenResumed once no person is typing or clicking in the window of the call's page.
func (s *Server) takePageWhenQuiet(c *toolkit.Call) error {
	deadline := time.Now().Add(holdLimit)
	for {
		if err := s.takePageWhenResumed(c); err != nil {
			return err
		}
		page := c.Page
		if c.Name == "close_page" {
			// If there is no such page, the tool says so.
			page, _ = c.Session.Browser.Find(textOf(c.Arguments, "pageId"))
		}
		if page == nil || !page.IsInUse() || !s.isAction(c) {
			return nil
		}
		// Calls that only read go on meanwhile.
		c.ReleasePage()
		if err := awaitQuiet(c, page, deadline); err != nil {
			return err
		}
	}
}

// awaitQuiet gives up before the client would. A replay has no client, and waits for as long as it takes.
func awaitQuiet(c *toolkit.Call, page *browser.Page, deadline time.Time) error {
	if c.AnswerBy.IsZero() {
		return page.AwaitQuiet(c.Ctx)
	}
	limit := min(time.Until(deadline), time.Until(c.AnswerBy))
	stop := reportTime(c.Ctx, limit, "Waiting for a person to stop typing or clicking")
	defer stop()
	ctx, cancel := context.WithTimeout(c.Ctx, limit)
	defer cancel()
	if err := page.AwaitQuiet(ctx); err == nil || c.Ctx.Err() != nil {
		return c.Ctx.Err()
	}
	return browser.Errorf(browser.CodePaused,
		"a person is typing or clicking in %s, so this call was not run. Reading still works. "+
			"Send the call again to wait longer, or use another page", page.ID())
}
