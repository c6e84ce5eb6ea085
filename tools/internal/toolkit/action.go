package toolkit

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/challengepage"
)

// The size of a snapshot that names no size.
const (
	DefaultElements = 100
	DefaultChars    = 20_000
)

// Action is a handler's result for an action: the common part and the tool's own fields.
type Action struct {
	Result browser.Result
	Fields any
}

// ConcludeAction adds what follows any action: word of a challenge, and the snapshot if one was asked for.
func (c *Call) ConcludeAction(action Action) Reply {
	result := action.Result
	c.rejectConsent().Amend(&result)
	reply := Reply{Fields: []any{result, action.Fields}, Result: &result}
	dialogIsOpen := result.Dialog != nil && result.Dialog.State == "open"
	if result.PageClosed || result.NavigationPending || dialogIsOpen {
		return reply
	}
	if result.Navigated {
		reply.Fields = append(reply.Fields, c.challengeField(result.Survey))
	}
	if wanted, _ := c.Arguments["returnSnapshot"].(bool); !wanted {
		return reply
	}
	snapshot, err := c.snapshot()
	if err != nil {
		reply.Snapshot = "(The action is done, but no snapshot could be taken: " + err.Error() + ")"
		return reply
	}
	reply.Snapshot = snapshot
	if result.Changes != nil {
		// The snapshot has retired these refs, and lists the controls itself.
		result.Changes.Controls = nil
	}
	return reply
}

func (c *Call) snapshot() (string, error) {
	if err := c.HoldPage(c.Page); err != nil {
		return "", err
	}
	options := browser.SnapshotOptions{
		MaxElements: DefaultElements,
		MaxChars:    c.TextLimit(DefaultChars),
		Text:        true,
		LikeLast:    true,
		Brief:       true,
		Mask:        c.Session.Mask,
	}
	return c.Page.Snapshot(c.Ctx, options)
}

// challengeField returns the field that tells of a challenge on a page just reached, or nil.
func (c *Call) challengeField(fresh *browser.Survey) Object {
	ctx, cancel := context.WithTimeout(c.Ctx, challengepage.FrameWait+2*time.Second)
	defer cancel()
	found, err := challengepage.Find(ctx, c.Page, fresh)
	if err != nil || !found.Present {
		return nil
	}
	return Object{"challenge": Object{"vendor": found.Vendor, "kind": found.Kind, "blocking": found.Blocking}}
}
