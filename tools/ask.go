package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

const (
	answerTimeout = 10 * time.Minute
	maxQuestion   = 8000
)

type askArguments struct {
	Message string   `json:"message" range:"1,2000"`
	Choices []string `json:"choices,omitempty" range:"1,20"`
}

func humanTools() []*tool {
	return []*tool{define(tool{
		name: "ask_user", flag: "--caps human",
		about: "Ask the user to sign in, solve a puzzle or choose. In a headed run the page comes forward and actions wait for the answer.",
	}, askUser)}
}

// person is the state of questions to the user.
type person struct {
	// asked holds the calls that await an answer, under the state that the client must echo.
	asked shelf[string]

	mu sync.Mutex
	// free is open while the user has the browser, and nil otherwise.
	free      chan struct{}
	expiry    *time.Timer
	onRelease func()
}

// hold keeps actions waiting until letGo, or until the answer is overdue.
func (p *person) hold(onRelease func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free != nil {
		onRelease()
		return
	}
	p.free, p.onRelease, p.expiry = make(chan struct{}), onRelease, time.AfterFunc(answerTimeout, p.letGo)
}

func (p *person) letGo() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free != nil {
		p.expiry.Stop()
		close(p.free)
		p.free = nil
		p.onRelease()
	}
}

func (p *person) wait(ctx context.Context) error {
	p.mu.Lock()
	free := p.free
	p.mu.Unlock()
	if free == nil {
		return nil
	}
	select {
	case <-free:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// question ends a call that the client will make again with the user's answer.
type question struct{ result *mcp.CallToolResult }

func (question) Error() string { return "the call awaits the user's answer" }

func (c *call) canAsk() bool {
	if c.request == nil {
		return false
	}
	if info := server.RequestProtocolInfoFromContext(c.ctx); info != nil && info.Modern {
		return info.ClientCapabilities != nil && info.ClientCapabilities.Elicitation != nil
	}
	session, ok := server.ClientSessionFromContext(c.ctx).(server.SessionWithClientInfo)
	return ok && session.GetClientCapabilities().Elicitation != nil
}

// ask gets the user's answer. On the stateless protocol it first returns a question, and the answer when the
// client repeats the call, so nothing may have been done before it.
func (c *call) ask(message string, properties object, required ...string) (*mcp.ElicitationResult, error) {
	s := c.server
	params := mcp.ElicitationParams{Message: s.mask.text(message), RequestedSchema: object{"type": "object", "properties": properties, "required": append([]string{}, required...)}}
	if !server.IsModernRequest(c.ctx) {
		ctx, cancel := context.WithTimeout(c.ctx, answerTimeout)
		defer cancel()
		answer, err := s.mcp.RequestElicitation(ctx, mcp.ElicitationRequest{Params: params})
		if err != nil && c.ctx.Err() == nil {
			err = browser.Errorf("no_answer", "the user gave no answer (%v). Ask in the conversation", err)
		}
		return answer, err
	}
	// An answer counts once, and only for the very call that it was asked about.
	subject := c.name + string(encode(c.arguments)) + message
	if asked, ok := s.person.asked.get(c.request.Params.RequestState, true); ok && asked == subject {
		if answer := server.ElicitationResponse(c.request.Params.InputResponses, "answer"); answer != nil {
			return answer, nil
		}
	}
	return nil, question{server.NewInputRequestBuilder(s.person.asked.put(subject, len(subject))).Elicit("answer", params).ToolResult()}
}

// toConfirm describes the calls, c or those that it runs, that --confirm names.
func (c *call) toConfirm() (described []string) {
	var steps []step
	if c.tool != nil && c.tool.uses != nil {
		steps = c.tool.uses(c)
	}
	if slices.Contains(c.server.config.Confirm, c.name) {
		var shown any = c.arguments
		if c.name == "batch" {
			// A resume's own arguments are only a token.
			shown = steps
		}
		return []string{fmt.Sprintf("%s %s%s", c.name, encode(shown), c.targetInWords())}
	}
	for _, s := range steps {
		inner := &call{ctx: c.ctx, server: c.server, name: s.Tool, arguments: s.Arguments}
		if s.Tool != c.name {
			inner.tool = c.server.own[s.Tool]
		}
		described = append(described, inner.toConfirm()...)
	}
	return described
}

// targetInWords says what a ref stands for and on which page, since "e12" tells the user nothing.
func (c *call) targetInWords() string {
	id, _ := c.arguments["pageId"].(string)
	target, _ := c.arguments["target"].(string)
	page, err := c.server.browser.Find(id)
	if err != nil {
		return ""
	}
	return strings.TrimRight(" "+page.RefInWords(target), " ") + " on " + bareURL(page.URL())
}

func (c *call) confirm() error {
	if c.approved || len(c.server.config.Confirm) == 0 {
		return nil
	}
	described := c.toConfirm()
	if len(described) == 0 {
		return nil
	}
	if !c.canAsk() {
		return browser.Errorf("confirmation_unavailable", "%s needs the user's approval (--confirm), and this client can't ask for it. Leave the step to the user", c.name)
	}
	message := "Allow this in the browser?\n" + strings.Join(described, "\n")
	if len(message) > maxQuestion {
		return browser.Errorf("limit", "%s needs the user's approval, and is too long to show whole (%d characters at most). Send less in one call", c.name, maxQuestion)
	}
	answer, err := c.ask(message, object{})
	if err != nil {
		return err
	}
	if c.approved = answer.Action == mcp.ElicitationResponseActionAccept; !c.approved {
		return browser.Errorf("declined", "the user did not approve %s. Do not try another way to the same end", c.name)
	}
	return nil
}

func askUser(c *call, in askArguments) (any, error) {
	s := c.server
	if !c.canAsk() {
		return nil, browser.Errorf("elicitation_unavailable", "this client can't show the user a question (it has no MCP elicitation). Ask in the conversation")
	}
	if page, err := s.browser.Find(""); err == nil && s.config.Browser.Persona.Headed {
		page.Select()
		s.person.hold(s.idle.busy())
	}
	field, required := object{"type": "string", "title": "Answer"}, []string(nil)
	if in.Choices != nil {
		field["enum"], required = in.Choices, []string{"answer"}
	}
	answer, err := c.ask(in.Message, object{"answer": field}, required...)
	if _, waiting := err.(question); !waiting { //nolint:errorlint // ask returns it unwrapped
		s.person.letGo()
	}
	if err != nil {
		return nil, err
	}
	result := object{"ok": answer.Action == mcp.ElicitationResponseActionAccept, "action": answer.Action}
	if content, ok := answer.Content.(map[string]any); ok && content["answer"] != nil {
		result["answer"] = browser.Clip(fmt.Sprint(content["answer"]), 5000)
	}
	return result, nil
}
