package tools

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// question is what the user is asked, through MCP elicitation or on a card in the live view.
type question struct {
	message string
	// fields and required describe the form for the answer, as JSON Schema.
	fields   object
	required []string
	// isApproval and choices say the same for a card.
	isApproval bool
	choices    []string
	// handOver keeps actions waiting for as long as the question is open.
	handOver bool
	// about identifies what the answer counts for, where the message does not.
	about string
	// stopped is set for a question that arose in the middle of a call.
	stopped *session.StoppedCall
}

// canAsk reports whether there is a way to show the user a question.
func canAsk(c *toolkit.Call) bool { return c.LiveView != nil || clientCanAsk(c) }

func clientCanAsk(c *toolkit.Call) bool {
	if c.Request == nil {
		return false
	}
	if info := server.RequestProtocolInfoFromContext(c.Ctx); info != nil && info.Modern {
		return info.ClientCapabilities != nil && info.ClientCapabilities.Elicitation != nil
	}
	client, ok := server.ClientSessionFromContext(c.Ctx).(server.SessionWithClientInfo)
	return ok && client.GetClientCapabilities().Elicitation != nil
}

// ask gets the user's answer. On the stateless protocol it first returns a toolkit.QuestionError, and the answer
// when the client repeats the call, so nothing may have been done before it.
func ask(c *toolkit.Call, q question) (*mcp.ElicitationResult, error) {
	params := mcp.ElicitationParams{
		Message:         c.Session.Mask.Text(q.message),
		RequestedSchema: object{"type": "object", "properties": q.fields, "required": q.required},
	}
	if usesCard(c) {
		return askOnCard(c, q, params)
	}
	if server.IsModernRequest(c.Ctx) {
		return askStateless(c, q, params)
	}
	release := q.hold(c.Session)
	defer release()
	ctx, cancel := context.WithTimeout(c.Ctx, session.AnswerTimeout)
	defer cancel()
	answer, err := server.ServerFromContext(ctx).RequestElicitation(ctx, mcp.ElicitationRequest{Params: params})
	if err != nil && c.Ctx.Err() == nil {
		return nil, browser.Errorf(browser.CodeNoAnswer, "the user gave no answer (%w). Ask in the conversation", err)
	}
	return answer, err
}

func askStateless(c *toolkit.Call, q question, params mcp.ElicitationParams) (*mcp.ElicitationResult, error) {
	questions := &c.Session.Person.Questions
	subject := q.subject(c)
	if earlier, ok := questions.Take(c.Request.Params.RequestState); ok {
		// If the question is asked again, its new hold begins before this one ends.
		defer earlier.Release()
		answer := server.ElicitationResponse(c.Request.Params.InputResponses, "answer")
		if answer != nil && earlier.Subject == subject {
			return answer, nil
		}
	}
	if err := c.Ctx.Err(); err != nil {
		// Nobody would see the question, and its hold would last until the answer is overdue.
		return nil, err
	}
	release := q.hold(c.Session)
	token := questions.Put(session.Question{Subject: subject, Release: release, Stopped: q.stopped}, len(subject))
	inputRequest := server.NewInputRequestBuilder(token).Elicit("answer", params)
	return nil, toolkit.QuestionError{Result: inputRequest.ToolResult()}
}

// subject identifies the call and the wording. An answer counts once, and only for these.
func (q question) subject(c *toolkit.Call) string {
	return callSubject(c) + cmp.Or(q.about, q.message)
}

// hold hands the browser over to the user, if the question needs that.
func (q question) hold(s *session.Session) (release func()) {
	if !q.handOver {
		return func() {}
	}
	return s.HandOver()
}
