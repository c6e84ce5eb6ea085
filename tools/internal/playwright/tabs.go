package playwright

import (
	"fmt"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

type tabsArguments struct {
	Action string `json:"action" enum:"list,new,close,select"`
	Index  *int   `json:"index,omitempty" about:"From the list, counted from 0. close defaults to the current tab"`
	URL    string `json:"url,omitempty" about:"For new"`
	// All tabs belong to one identity, and so to one set of cookies.
	IsolatedContext string `json:"isolatedContext,omitempty" about:"Only default: all tabs share cookies and storage"`
}

func tabTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		translated(toolkit.Tool{
			Name:   "browser_tabs",
			About:  "List the tabs, open one, close one or make one current.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
		}, tabSteps, manageTabs),

		translated(toolkit.Tool{
			Name:   "browser_close",
			About:  "Close every tab. Cookies are kept.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
		}, closeSteps, runAndListTabs),
	}
}

func (in tabsArguments) wantsIsolation() bool {
	return in.IsolatedContext != "" && in.IsolatedContext != "default"
}

// tabSteps returns no step for a call that manageTabs refuses.
func tabSteps(c *toolkit.Call, in tabsArguments) []toolkit.Step {
	pages := c.Session.Browser.OpenPages()
	switch {
	case in.wantsIsolation():
		return nil
	case in.Action == "list":
		return oneStep("list_pages", nil)
	case in.Action == "new":
		return oneStep("open_page", toolkit.Object{"url": in.URL})
	case in.Action == "close" && in.Index == nil:
		return oneStep("close_page", nil)
	case in.Index == nil || *in.Index < 0 || *in.Index >= len(pages):
		return nil
	case in.Action == "close":
		return oneStep("close_page", toolkit.Object{"pageId": pages[*in.Index].ID()})
	default:
		return oneStep("select_page", toolkit.Object{"pageId": pages[*in.Index].ID()})
	}
}

func manageTabs(c *toolkit.Call, in tabsArguments, steps []toolkit.Step) (any, error) {
	if in.wantsIsolation() {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"isolatedContext is not supported: all tabs share one persona, with its cookies and storage. "+
				"Leave it out to share them, or ask the user to start a second server for a separate login")
	}
	if in.URL != "" && in.Action != "new" {
		c.NoteIgnored("url", "it is for the action new")
	}
	if in.Index != nil && (in.Action == "new" || in.Action == "list") {
		c.NoteIgnored("index", "it is for the actions close and select")
	}
	if len(steps) == 0 {
		return nil, browser.Errorf(browser.CodeNoSuchPage,
			"index must name one of the %d open tabs, counted from 0. The action list shows them",
			len(c.Session.Browser.OpenPages()))
	}
	if in.Action == "new" && in.URL != "" {
		return runAndOutline(c, in, steps)
	}
	return runAndListTabs(c, in, steps)
}

func closeSteps(c *toolkit.Call, _ noArguments) []toolkit.Step {
	var steps []toolkit.Step
	for _, page := range c.Session.Browser.OpenPages() {
		if page.IsShared() {
			continue
		}
		steps = append(steps, toolkit.Step{Tool: "close_page", Arguments: toolkit.Object{"pageId": page.ID()}})
	}
	return steps
}

func runAndListTabs[In any](c *toolkit.Call, _ In, steps []toolkit.Step) (any, error) {
	reply := runSteps(c, steps)
	if reply.Failure != nil {
		return nil, reply.Failure
	}
	return answerText(c, tabList(c)), nil
}

func tabList(c *toolkit.Call) string {
	var lines []string
	for i, page := range c.Session.Browser.List(c.Ctx).Pages {
		current := ""
		if page.Current {
			current = "(current) "
		}
		lines = append(lines, fmt.Sprintf("- %d: %s[%s](%s)", i, current, page.Title, page.URL))
	}
	if len(lines) == 0 {
		return "No tab is open. browser_navigate opens one."
	}
	return strings.Join(lines, "\n")
}
