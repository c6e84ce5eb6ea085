package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// action is a handler's result for an action: the common part and the tool's own fields.
type action struct {
	browser.Result
	fields any
}

func acted(result browser.Result, err error) (any, error) { return action{Result: result}, err }

// conclude turns what a handler returned into a reply.
func (c *call) conclude(value any) reply {
	switch value := value.(type) {
	case reply:
		return value
	case string:
		return reply{text: &value}
	case action:
		return c.concludeAction(value)
	}
	return reply{fields: []any{value}}
}

// concludeAction adds what follows any action: word of a challenge, and the snapshot if one was asked for.
func (c *call) concludeAction(a action) reply {
	r := reply{fields: []any{a.Result, a.fields}, result: &a.Result}
	if a.PageClosed || a.NavigationPending || (a.Dialog != nil && a.Dialog.State == "open") {
		return r
	}
	if a.Navigated {
		r.fields = append(r.fields, c.challengeNews(a.Survey))
	}
	if wanted, _ := c.arguments["returnSnapshot"].(bool); !wanted {
		return r
	}
	err := c.hold(c.page)
	if err == nil {
		r.snapshot, err = c.page.Snapshot(c.ctx, c.snapshotOptions(defaultElements, defaultChars))
	}
	if err != nil {
		r.snapshot = "(The action is done, but no snapshot could be taken: " + err.Error() + ")"
	} else if a.Changes != nil {
		// The snapshot has retired these refs, and lists the controls itself.
		a.Changes.Controls = nil
	}
	return r
}
