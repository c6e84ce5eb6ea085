package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const sessionArgument = "session"

// argumentMap returns a call's arguments as an object, which models also send as a string of JSON. It is nil for
// anything else.
func argumentMap(arguments any) map[string]any {
	var decoded map[string]any
	switch arguments := arguments.(type) {
	case map[string]any:
		return arguments
	case string:
		_ = json.Unmarshal([]byte(arguments), &decoded)
	default:
		_ = json.Unmarshal(jsontext.Encode(arguments), &decoded)
	}
	return decoded
}

// textOf returns an argument as text, or "" if it was left out.
func textOf(arguments map[string]any, name string) string {
	if arguments[name] == nil {
		return ""
	}
	return fmt.Sprint(arguments[name])
}

// askedSession returns the name of the session that a call asks for, or "".
func askedSession(tool string, arguments map[string]any) string {
	if tool == openSessionTool {
		return cmp.Or(textOf(arguments, "from"), textOf(arguments, sessionArgument))
	}
	return textOf(arguments, sessionArgument)
}

// route gives a client's call its session. Unless the call is detached, the caller must call calls.Done on that.
func (s *Server) route(c *toolkit.Call, arguments any) (*member, error) {
	asked := askedSession(c.Name, argumentMap(arguments))
	m, err := s.sessions.acquire(c.Ctx, asked)
	if err != nil {
		return nil, err
	}
	// A call for a session that does not exist is refused in the default one, so that the audit log has it.
	isUnknown := asked != "" && m.name() != "" && asked != m.name()
	c.Detached = isUnknown || s.managesSessions(c.Name)
	if c.Detached {
		m.calls.Done()
		// A copy can't keep the record of the call that closes it.
		m = m.definition()
	}
	c.Session = m.session
	c.Policy = m.policy
	return m, nil
}

// answerDetached runs a detached call, and leaves the session's notices to those who work in it.
func (s *Server) answerDetached(c *toolkit.Call, arguments any) *mcp.CallToolResult {
	reply := s.invoke(c, arguments)
	if reply.Question != nil {
		return reply.Question
	}
	if c.Undo != nil {
		s.requests.OnCancel(c.Request.Header.Get(requestKeyHeader), c.Undo)
	}
	return reply.Render(c.Session.Mask, "")
}

func (s *Server) managesSessions(tool string) bool {
	return s.known[tool] != nil && s.known[tool].ManagesSessions
}

// invokeIn runs a call for as long as its session lives.
func (s *Server) invokeIn(m *member, c *toolkit.Call, arguments any) toolkit.Reply {
	if m.origin == nil {
		return s.invoke(c, arguments)
	}
	requestCtx := c.Ctx
	ctx, cancel := context.WithCancel(requestCtx)
	defer cancel()
	stop := context.AfterFunc(m.life, cancel)
	defer stop()
	c.Ctx = ctx
	reply := s.invoke(c, arguments)
	c.Ctx = requestCtx
	if reply.Failure == nil || m.life.Err() == nil {
		return reply
	}
	closed := browser.Errorf(browser.CodeNoSuchSession, "the session %s was closed during the call. %s gives a new one",
		m.name(), browser.ToolName(openSessionTool))
	return toolkit.Failed(closed.WithOutcome(reply.Failure.Outcome))
}

// checkSession refuses a call that asks for another session than it is in, since it would act under the wrong identity.
func (s *Server) checkSession(c *toolkit.Call, plain any) error {
	asked := askedSession(c.Name, argumentMap(plain))
	current := c.Session.Config.Name
	if asked == "" || current == "" || asked == current {
		return nil
	}
	_, err := s.sessions.find(c.Ctx, asked)
	if err != nil || s.managesSessions(c.Name) {
		return err
	}
	return browser.Errorf(browser.CodeInvalidArgument,
		"this step asks for the session %s, but all steps run in %s. Give session to %s itself, once for each session",
		asked, current, browser.ToolName("batch"))
}

// takeSessionArgument returns the arguments that are left for the tool. It refuses one such as sessionId, with which
// the call would run in the default session.
func takeSessionArgument(c *toolkit.Call, plain any) (any, error) {
	arguments := argumentMap(plain)
	if c.Session.Config.Name == "" || arguments == nil {
		return plain, nil
	}
	for name := range arguments {
		isMisspelt := name != sessionArgument && strings.HasPrefix(strings.ToLower(name), sessionArgument)
		if isMisspelt && c.Tool.Schema.Properties[name] == nil {
			return nil, browser.Errorf(browser.CodeInvalidArgument,
				"%s has no argument %.40q. Name the session with the argument session", browser.ToolName(c.Name), name)
		}
	}
	if c.Name == openSessionTool {
		arguments["from"] = askedSession(c.Name, arguments)
	}
	if c.Tool.Schema.Properties[sessionArgument] == nil {
		delete(arguments, sessionArgument)
	}
	return arguments, nil
}
