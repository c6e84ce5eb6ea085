package tools

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/risk"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// riskyPresses is the word in --confirm that is no tool's name.
const riskyPresses = "risky"

// performApproved is perform under --confirm risky. The call stops short of a risky press, the user is asked while
// the page is free for other calls, and the call then starts over and may make that very press.
func (s *Server) performApproved(c *toolkit.Call, entry *journal.Entry) toolkit.Reply {
	if !c.Policy.NeedsApproval(riskyPresses) {
		return s.perform(c, entry)
	}
	if isConfirmedByName(c) {
		return s.performChecked(c, entry, nil)
	}
	var guard pressGuard
	if earlier := repeatedCall(c); earlier != nil && earlier.Step == callSubject(c) {
		guard.stopped = &earlier.Press
	} else {
		reply := s.performChecked(c, entry, guard.check)
		if guard.stopped == nil || reply.Failure == nil || reply.Outcome() != browser.NotStarted {
			return reply
		}
	}
	c.ReleasePage()
	if err := approvePress(c, *guard.stopped); err != nil {
		return toolkit.Failed(err)
	}
	guard = pressGuard{approved: guard.stopped}
	return s.performChecked(c, entry, guard.check)
}

func (s *Server) performChecked(c *toolkit.Call, entry *journal.Entry, check func(browser.Press) error) toolkit.Reply {
	unchecked := c.Ctx
	defer func() { c.Ctx = unchecked }()
	c.Ctx = browser.WithPressCheck(unchecked, check)
	return s.perform(c, entry)
}

// isConfirmedByName says whether the user has been shown this call already, since --confirm names its tool.
func isConfirmedByName(c *toolkit.Call) bool {
	return c != nil && (c.Policy.NeedsApproval(c.Name) || isConfirmedByName(c.Parent))
}

// pressGuard stops the risky presses of one run of a call.
type pressGuard struct {
	// approved, if set, is what the run's first press has to be. reached says that it was.
	approved *browser.Press
	reached  bool
	// stopped is the press that was not made for want of approval.
	stopped *browser.Press
}

func (g *pressGuard) check(press browser.Press) error {
	switch {
	case g.approved != nil && fingerprint(press) == fingerprint(*g.approved):
		g.reached = true
		return nil
	case g.approved != nil && !g.reached:
		return browser.Errorf(browser.CodeStaleRef,
			"the page changed while the user was asked, so nothing was pressed. They approved %s. "+
				"Look at the page, and send the call again if it is still right", pressInWords(*g.approved))
	case !risk.IsRisky(press):
		return nil
	}
	g.stopped = &press
	return browser.Errorf(browser.CodeConfirmationUnavailable,
		"%s needs the user's approval (--confirm risky), which can't be asked for halfway through a call. "+
			"It was not pressed. Use %s on it, which asks", pressInWords(press), browser.ToolName("click"))
}

var clockReading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+(:\d\d)+|\d+ ?(s|secs?|seconds?|mins?|minutes?)\b`)
})

// fingerprint is equal for the same element with the same words. A countdown next to it may run on.
func fingerprint(p browser.Press) string {
	text := string(jsontext.Encode([]string{p.Name, p.Label, p.Context, p.Prompt}))
	return p.ID + " " + p.Action + " " + clockReading().ReplaceAllString(text, "")
}

func pressInWords(p browser.Press) string {
	if p.Role == "dialog" {
		return fmt.Sprintf("the dialog %q", p.Prompt)
	}
	words := fmt.Sprintf("the %s %q", cmp.Or(p.Role, "element"), cmp.Or(p.Name, p.Label))
	if icons := strings.Fields(strings.Join(p.Icons, " ")); len(icons) > 0 {
		words += fmt.Sprintf(" (its icon is %.100q)", strings.Join(icons, " "))
	}
	if p.Label != "" && p.Name != "" && p.Label != p.Name {
		words += fmt.Sprintf(" (shown as %q)", p.Label)
	}
	if around := cmp.Or(p.Prompt, p.Context); around != "" {
		words += fmt.Sprintf(" next to %q", around)
	}
	return words
}

// approvePress asks the user. A step asks through the client's request that it belongs to.
func approvePress(c *toolkit.Call, press browser.Press) error {
	root := c.Root()
	asker := *c
	asker.Request = root.Request
	if !canAsk(&asker) || (server.IsModernRequest(c.Ctx) && !usesCard(&asker) && !canStartOver(c)) {
		return browser.Errorf(browser.CodeConfirmationUnavailable,
			"%s looks hard to undo and needs the user's approval (--confirm risky), which can't be asked for here. "+
				"Leave the step to the user", pressInWords(press))
	}
	message := fmt.Sprintf("Allow this in %s? It may be hard to undo.\n%s %s\nThat works %s on %s",
		browserInWords(c), c.Name, browser.Clip(string(c.Session.Mask.JSON(jsontext.Encode(c.Arguments))), 2000),
		pressInWords(press), mask.BareURL(press.URL))
	answer, err := ask(&asker, question{
		message: message, fields: object{}, required: []string{}, isApproval: true, about: fingerprint(press),
		stopped: &session.StoppedCall{
			Call: callSubject(root), Step: callSubject(c), Press: press, Approved: root.Approved, Batch: root.Batch,
		},
	})
	if asked, ok := errors.AsType[toolkit.QuestionError](err); ok && c != root {
		// The calls above stop at a failure, and the wrapper then answers with the question.
		root.Question = asked.Result
		return browser.Errorf(browser.CodeNoAnswer, "the step awaits the user's approval")
	}
	if err != nil {
		return err
	}
	if answer.Action != mcp.ElicitationResponseActionAccept {
		return browser.Errorf(browser.CodeDeclined,
			"the user did not approve %s. Do not try another way to the same end", pressInWords(press))
	}
	return nil
}

// canStartOver says whether a stateless client can repeat its call with no step being done twice.
func canStartOver(c *toolkit.Call) bool {
	for above := c.Parent; above != nil; above = above.Parent {
		if above.RanSteps() && above.Batch == nil {
			return false
		}
	}
	return true
}

// repeatedCall returns where the client's call had stopped, if a stateless client is repeating it with the answer.
func repeatedCall(c *toolkit.Call) *session.StoppedCall {
	root := c.Root()
	if root.Request == nil {
		return nil
	}
	asked, _ := c.Session.Person.Questions.Get(root.Request.Params.RequestState)
	if asked.Stopped == nil || asked.Stopped.Call != callSubject(root) {
		return nil
	}
	return asked.Stopped
}

func callSubject(c *toolkit.Call) string { return c.Name + string(jsontext.Encode(c.Arguments)) }
