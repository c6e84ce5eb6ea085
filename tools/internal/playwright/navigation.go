package playwright

import (
	"math"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

type navigateArguments struct {
	URL string `json:"url"`
}

type dialogArguments struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty" blank:"ok"`
}

type waitArguments struct {
	Time     *float64 `json:"time,omitempty" range:"0,120" about:"Seconds to wait or, with a text, to wait at most"`
	Text     string   `json:"text,omitempty" about:"Wait until it shows"`
	TextGone string   `json:"textGone,omitempty" about:"Wait until it no longer shows"`
}

func navigationTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		translated(toolkit.Tool{
			Name:   "browser_navigate",
			About:  "Load an http or https URL.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
		}, navigateSteps, navigate),

		translated(toolkit.Tool{
			Name:   "browser_navigate_back",
			About:  "Go back in the tab's history.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
		}, backSteps, runAndOutline),

		translated(toolkit.Tool{
			Name:   "browser_handle_dialog",
			About:  "Answer the open alert, confirm, prompt or beforeunload dialog.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
		}, dialogSteps, runAndOutline),

		translated(toolkit.Tool{
			Name:   "browser_wait_for",
			About:  "Wait for a time, or for a text to go, a text to show, or both.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
		}, waitSteps, wait),
	}
}

func navigateSteps(_ *toolkit.Call, in navigateArguments) []toolkit.Step {
	return oneStep("navigate", toolkit.Object{"url": in.URL})
}

// navigate also marks where browser_network_requests begins. As in Playwright MCP, a page that moves on by itself
// or after a click keeps the requests that led there.
func navigate(c *toolkit.Call, _ navigateArguments, steps []toolkit.Step) (any, error) {
	var earlier []browser.RequestInfo
	page, err := c.Session.Browser.Find("")
	if err == nil {
		earlier = page.Requests()
	}
	reply := runSteps(c, steps)
	if len(earlier) > 0 && reply.Outcome() != browser.NotStarted {
		last := earlier[len(earlier)-1]
		c.Session.Playwright.SetLastEarlierRequest(page, last.Index, c.Session.Browser.OpenPages())
	}
	return answerAction(c, reply, withOutline)
}

func backSteps(*toolkit.Call, noArguments) []toolkit.Step {
	return oneStep("navigate_back", nil)
}

func dialogSteps(_ *toolkit.Call, in dialogArguments) []toolkit.Step {
	return oneStep("handle_dialog", toolkit.Object{"accept": in.Accept, "promptText": in.PromptText})
}

func (in waitArguments) hasText() bool { return in.Text != "" || in.TextGone != "" }

func waitSteps(_ *toolkit.Call, in waitArguments) []toolkit.Step {
	var conditions []toolkit.Object
	if in.Time != nil && !in.hasText() {
		conditions = append(conditions, toolkit.Object{"kind": "time", "timeMs": math.Round(*in.Time * 1000)})
	}
	if in.TextGone != "" {
		conditions = append(conditions, toolkit.Object{"kind": "text", "text": in.TextGone, "state": "hidden"})
	}
	if in.Text != "" {
		conditions = append(conditions, toolkit.Object{"kind": "text", "text": in.Text})
	}
	var steps []toolkit.Step
	for _, condition := range conditions {
		steps = append(steps, toolkit.Step{Tool: "wait_for", Arguments: toolkit.Object{"condition": condition}})
	}
	return steps
}

func wait(c *toolkit.Call, in waitArguments, steps []toolkit.Step) (any, error) {
	if len(steps) == 0 {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "give time, text or textGone")
	}
	if !in.hasText() || in.Time == nil || *in.Time == 0 {
		return runAndOutline(c, in, steps)
	}
	deadline := time.Now().Add(time.Duration(*in.Time * float64(time.Second)))
	var reply toolkit.Reply
	for _, step := range steps {
		left := time.Until(deadline).Round(10 * time.Millisecond)
		step.Arguments["timeoutMs"] = max(toolkit.ShortestWaitMs(), left.Milliseconds())
		reply = c.Run(step.Tool, step.Arguments)
		if reply.Failure != nil {
			break
		}
	}
	return answerAction(c, reply, withOutline)
}
