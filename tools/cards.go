package tools

import (
	"context"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/liveview"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// usesCard says whether a question goes to the live view. A stateless client can't be asked while a card is
// shown, so it gets the question only when nobody has the view open.
func usesCard(c *toolkit.Call) bool {
	if c.LiveView == nil {
		return false
	}
	if !clientCanAsk(c) || !server.IsModernRequest(c.Ctx) {
		return true
	}
	return c.Request.Params.RequestState == "" && c.LiveView.HasViewer()
}

// askOnCard shows a question in the live view, and also in a client that can ask during the call. The first answer
// counts.
func askOnCard(c *toolkit.Call, q question, params mcp.ElicitationParams) (*mcp.ElicitationResult, error) {
	card, err := c.LiveView.Ask(c.Session, liveview.Question{
		Tool: c.Name, Subject: q.subject(c), Message: q.message, IsApproval: q.isApproval, Choices: q.choices,
	})
	if err != nil {
		return nil, err
	}
	// The person may take the browser over in order to answer, so no action may change the page under them.
	q.handOver = !q.isApproval
	release := q.hold(c.Session)
	defer release()
	c.LiveView.ShowCall(c.Session, c.Entry, liveview.Asking)
	defer c.LiveView.ShowCall(c.Session, c.Entry, liveview.Running)
	pointAtTarget(c)

	asksClient := clientCanAsk(c) && !server.IsModernRequest(c.Ctx)
	limit := session.AnswerTimeout
	if !asksClient && !c.AnswerBy.IsZero() {
		limit = time.Until(c.AnswerBy)
	}
	ctx, cancel := context.WithTimeout(c.Ctx, limit)
	var asking sync.WaitGroup
	defer asking.Wait()
	defer cancel()
	fromClient := make(chan *mcp.ElicitationResult, 1)
	if asksClient {
		asking.Go(func() { askClient(ctx, params, fromClient) })
	}
	stop := reportTime(ctx, limit, "Waiting for the user's answer")
	defer stop()

	select {
	case <-card.Answered():
		card.Withdraw()
		return elicited(card.Answer()), nil
	case answer := <-fromClient:
		card.Withdraw()
		return answer, nil
	case <-ctx.Done():
		return nil, giveUpOn(c, card)
	}
}

// askClient gives no answer if the client fails, since the card may still get one.
func askClient(ctx context.Context, params mcp.ElicitationParams, answers chan<- *mcp.ElicitationResult) {
	_ = browser.Catch(func() error {
		answer, err := server.ServerFromContext(ctx).RequestElicitation(ctx, mcp.ElicitationRequest{Params: params})
		if err == nil {
			answers <- answer
		}
		return err
	})
}

// giveUpOn ends the wait for a card. A sign-in takes longer than clients wait, so the card stays for the next call.
func giveUpOn(c *toolkit.Call, card *liveview.Card) error {
	if err := c.Ctx.Err(); err != nil {
		card.Withdraw()
		return err
	}
	if c.AnswerBy.IsZero() {
		card.Withdraw()
		return browser.Errorf(browser.CodeNoAnswer, "nobody answered in the live view within %v", session.AnswerTimeout)
	}
	card.LeaveOpen()
	return browser.Errorf(browser.CodeNoAnswer,
		"the user has not answered yet, and the question stays open in the live view. "+
			"Send the same call again to wait longer, or ask in the conversation")
}

// elicited puts a card's answer in the terms of MCP elicitation.
func elicited(answer liveview.Answer) *mcp.ElicitationResult {
	result := &mcp.ElicitationResult{}
	result.Action = mcp.ElicitationResponseActionDecline
	if answer.Accepted {
		result.Action = mcp.ElicitationResponseActionAccept
	}
	if answer.Accepted && answer.Text != "" {
		result.Content = map[string]any{"answer": answer.Text}
	}
	return result
}
