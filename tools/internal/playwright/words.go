package playwright

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// words is Playwright's wording for the tools, arguments and next steps that our messages and notes carry as operands
// (see browser/internal/fault). What is not listed keeps our wording.
var words = map[string]string{
	// Tools.
	"click":           "browser_click",
	"close_page":      "browser_tabs",
	"drag":            "browser_drag",
	"evaluate":        "browser_evaluate",
	"fill_form":       "browser_fill_form",
	"handle_dialog":   "browser_handle_dialog",
	"hover":           "browser_hover",
	"list_pages":      "browser_tabs",
	"list_routes":     "browser_route_list",
	"navigate":        "browser_navigate",
	"navigate_back":   "browser_navigate_back",
	"open_page":       "browser_tabs",
	"press_key":       "browser_press_key",
	"select_option":   "browser_select_option",
	"select_page":     "browser_tabs",
	"set_checked":     "browser_fill_form",
	"snapshot":        "browser_snapshot",
	"take_screenshot": "browser_take_screenshot",
	"type_text":       "browser_type",
	"unroute":         "browser_unroute",
	"upload_file":     "browser_file_upload",
	"wait_for":        "browser_wait_for",

	// Arguments. Only a ref reaches into a frame.
	"frameId": "ref",

	// Next steps.
	"attach_to_chooser": "To attach files, call browser_file_upload",
	"await_rest":        "Wait for the page to come to rest",
	"end_loop":          "browser_navigate or browser_tabs ends it",
	"leave_error_page":  "Try browser_navigate or browser_navigate_back",
	"load_again":        "Call browser_navigate to load it again",
	"shorten_script":    "Make it do less",
	"switch_page":       "Select that tab with browser_tabs",
}

// droppedDetails takes the place of an error's details when they don't fit.
type droppedDetails struct {
	Truncated bool `json:"truncated"`
}

// rewordError makes an error name Playwright's tools, and fits it into --max-text-chars.
func rewordError(c *toolkit.Call, failure *browser.Error) *browser.Error {
	failure = failure.Reworded(words)
	// Masking comes first, since a cut could split a secret.
	masked := c.Session.Mask.Text(failure.Message)
	failure.Message = browser.Clip(masked, c.Policy.MaxTextChars/2)
	if len(toolkit.Reply{Failure: failure}.Value()) > c.Policy.MaxTextChars {
		failure.Details = droppedDetails{Truncated: true}
	}
	return failure
}
