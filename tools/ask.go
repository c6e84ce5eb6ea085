package tools

import (
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const maxAnswer = 5000

func humanTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: "ask_user",
			About: "Ask the user to sign in, solve a puzzle or choose. " +
				"In a headed run the page comes forward and actions wait for the answer.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagHuman,
		}, askUser),
	}
}

type askArguments struct {
	Message string   `json:"message" range:"1,2000"`
	Choices []string `json:"choices,omitempty" range:"1,20"`
}

func askUser(c *toolkit.Call, in askArguments) (any, error) {
	if !canAsk(c) {
		return nil, browser.Errorf(browser.CodeElicitationUnavailable,
			"this client can't show the user a question (it has no MCP elicitation). Ask in the conversation")
	}
	field := object{"type": "string", "title": "Answer"}
	q := question{message: in.Message, fields: object{"answer": field}, required: []string{}}
	if name := c.Session.Config.Name; name != "" {
		q.message = "In the session " + name + ":\n" + in.Message
	}
	if in.Choices != nil {
		field["enum"] = in.Choices
		q.choices = in.Choices
		q.required = []string{"answer"}
	}
	page, err := c.Session.Browser.Find("")
	if err == nil && c.Session.Config.Browser.Persona.Headed {
		page.Select()
		q.handOver = true
	}
	answer, err := ask(c, q)
	if err != nil {
		return nil, err
	}
	result := object{"ok": answer.Action == mcp.ElicitationResponseActionAccept, "action": answer.Action}
	if content, ok := answer.Content.(map[string]any); ok && content["answer"] != nil {
		result["answer"] = browser.Clip(fmt.Sprint(content["answer"]), maxAnswer)
	}
	return result, nil
}
