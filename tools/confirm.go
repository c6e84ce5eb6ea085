package tools

import (
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const maxQuestion = 8000

// confirm gets the user's approval for a call that --confirm names, or that would run one.
func (s *Server) confirm(c *toolkit.Call) error {
	if c.Approved || len(c.Policy.Confirm) == 0 {
		return nil
	}
	if earlier := repeatedCall(c); earlier != nil && earlier.Approved {
		c.Approved = true
		return nil
	}
	described := s.toConfirm(c)
	if len(described) == 0 {
		return nil
	}
	if !canAsk(c) {
		return browser.Errorf(browser.CodeConfirmationUnavailable,
			"%s needs the user's approval (--confirm), and this client can't ask for it. Leave the step to the user",
			c.Name)
	}
	message := "Allow this in " + browserInWords(c) + "?\n" + strings.Join(described, "\n")
	if len(message) > maxQuestion {
		return browser.Errorf(browser.CodeLimit,
			"%s needs the user's approval, and is too long to show whole (%d characters at most). "+
				"Send less in one call", c.Name, maxQuestion)
	}
	answer, err := ask(c, question{message: message, fields: object{}, required: []string{}, isApproval: true})
	if err != nil {
		return err
	}
	if answer.Action != mcp.ElicitationResponseActionAccept {
		return browser.Errorf(browser.CodeDeclined,
			"the user did not approve %s. Do not try another way to the same end", c.Name)
	}
	c.Approved = true
	return nil
}

func browserInWords(c *toolkit.Call) string {
	if name := c.Session.Config.Name; name != "" {
		return "the browser of the session " + name
	}
	return "the browser"
}

// toConfirm describes the calls, c or those that it runs, that --confirm names.
func (s *Server) toConfirm(c *toolkit.Call) []string {
	var steps []toolkit.Step
	if c.Tool != nil && c.Tool.Uses != nil {
		steps = c.Tool.Uses(c)
	}
	if c.Policy.NeedsApproval(c.Name) {
		var shown any = c.Arguments
		if c.Name == "batch" {
			// A resume's own arguments are only a token.
			shown = steps
		}
		return []string{fmt.Sprintf("%s %s%s", c.Name, jsontext.Encode(shown), targetInWords(c))}
	}
	var described []string
	for _, step := range steps {
		planned := &toolkit.Call{
			Ctx:       c.Ctx,
			Name:      step.Tool,
			Session:   c.Session,
			Policy:    c.Policy,
			Arguments: step.Arguments,
		}
		// A tool that names itself is not followed, which would never end.
		if step.Tool != c.Name {
			planned.Tool = s.known[step.Tool]
		}
		described = append(described, s.toConfirm(planned)...)
	}
	return described
}

// targetInWords says what a ref stands for and on which page, since "e12" tells the user nothing.
func targetInWords(c *toolkit.Call) string {
	id, _ := c.Arguments["pageId"].(string)
	target, _ := c.Arguments["target"].(string)
	page, err := c.Session.Browser.Find(id)
	if err != nil {
		return ""
	}
	return strings.TrimRight(" "+page.RefInWords(target), " ") + " on " + mask.BareURL(page.URL())
}
