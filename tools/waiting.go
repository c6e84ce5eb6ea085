package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const maxListedDownloads = 100

func waitTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "wait_for",
			About:  "Wait for an element or text (visible by default), a URL, a load state, or a time.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.WatchesPage,
			Replay: toolkit.Replayed,
		}, waitFor),

		toolkit.Define(toolkit.Tool{
			Name:   "handle_dialog",
			About:  "Answer the open alert, confirm, prompt or beforeunload dialog.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
			Page:   toolkit.WatchesPage,
			Replay: toolkit.Replayed,
		}, handleDialog),

		toolkit.Define(toolkit.Tool{
			Name:   "list_downloads",
			About:  "List the downloaded files. A file has a path once it is whole.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
		}, listDownloads),
	}
}

type waitCondition struct {
	Kind   string `json:"kind" enum:"element,text,url,load,time"`
	Target string `json:"target,omitempty" about:"For element"`
	Text   string `json:"text,omitempty" about:"For text"`
	URL    string `json:"url,omitempty" about:"For url: a glob of the whole URL, such as **/done*"`
	State  string `json:"state,omitempty" enum:"visible,hidden,attached,detached,load,domcontentloaded,networkidle"`
	TimeMs *int   `json:"timeMs,omitempty" range:"0,120000" about:"For time"`
	inFrame
}

type waitArguments struct {
	Condition waitCondition `json:"condition"`
	toolkit.WaitLimit
	acting
}

func waitFor(c *toolkit.Call, in waitArguments) (any, error) {
	given := in.Condition
	condition := browser.Condition{
		Kind:   given.Kind,
		State:  given.State,
		Text:   given.Text,
		URL:    given.URL,
		Target: given.find(given.Target),
	}
	timeout := milliseconds(in.TimeoutMs)
	if given.Kind == "time" {
		if given.TimeMs == nil {
			return nil, browser.Errorf(browser.CodeInvalidArgument, "kind time needs timeMs")
		}
		condition.Time = milliseconds(*given.TimeMs)
		timeout = condition.Time
	}
	stop := reportTime(c.Ctx, timeout, "Waiting")
	defer stop()
	result, err := c.Page.WaitFor(c.Ctx, condition, timeout)
	return toolkit.Action{Result: result, Fields: object{"kind": given.Kind}}, err
}

type dialogArguments struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty" blank:"ok"`
	acting
}

func handleDialog(c *toolkit.Call, in dialogArguments) (any, error) {
	if in.PromptText != nil && session.HasPlaceholder(*in.PromptText) {
		return nil, browser.Errorf(browser.CodeSecretRefused,
			"a secret can be typed only into a field, not into a dialog. Ask the user")
	}
	page, _ := c.Page.DialogPage()
	if err := c.HoldPage(page); err != nil {
		return nil, err
	}
	// The dialog is looked at again, since another call may have answered it while this one waited for its turn.
	_, kind := page.DialogPage()
	if in.Accept && c.Policy.Mode < toolkit.Act && (kind == "confirm" || kind == "prompt") {
		return nil, browser.Errorf(browser.CodeModeRefused,
			"accepting a %s is not allowed in --mode %v. Dismiss it with accept false", kind, c.Policy.Mode)
	}
	result, err := page.HandleDialog(c.Ctx, in.Accept, in.PromptText)
	return toolkit.Action{Result: result}, err
}

func listDownloads(c *toolkit.Call, _ nothing) (any, error) {
	downloads := c.Session.Browser.Downloads()
	return object{"downloads": downloads[max(0, len(downloads)-maxListedDownloads):]}, nil
}
