package tools

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/liveview"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// maxArguments bounds the size of one call's arguments, as JSON.
const maxArguments = 1 << 20

// startupLimit is how long a client's call waits for the browser's download. Many clients give up after 60 s.
const startupLimit = 40 * time.Second

// naturalPaceLimit is how long one call may keep the natural pace. Many clients give up on a call after 60 s.
const naturalPaceLimit = 40 * time.Second

// newCall begins a call from outside, in the first session.
func (s *Server) newCall(ctx context.Context, name string) *toolkit.Call {
	return &toolkit.Call{
		Ctx: ctx, Name: name, Session: s.session, Policy: s.policy, Wrapper: s.invoke, LiveView: s.sessions.view,
	}
}

// handle is the entry from MCP.
func (s *Server) handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c := s.newCall(ctx, request.Params.Name)
	c.Request = &request
	c.AnswerBy = time.Now().Add(personLimit)
	c.Ctx = browser.WithStartupLimit(s.withProgress(c), startupLimit)
	c.Ctx = browser.WithHurryAfter(c.Ctx, naturalPaceLimit)
	arguments := request.Params.Arguments
	if rerouted, ok := arguments.(toolkit.Step); ok {
		c.Name = rerouted.Tool
		arguments = rerouted.Arguments
	}
	m, err := s.route(c, arguments)
	if err != nil {
		return nil, err
	}
	if c.Detached {
		return s.answerDetached(c, arguments), nil
	}
	defer m.calls.Done()
	end := c.Session.Calls.Begin(ctx)
	defer end()
	return s.deliver(c, fileImages(c, s.invokeIn(m, c, arguments))), nil
}

// invoke is the one wrapper: it decodes, checks the policy, takes the page, acts, and tells the journal.
func (s *Server) invoke(c *toolkit.Call, arguments any) toolkit.Reply {
	entry := &journal.Entry{Tool: c.Name, Started: time.Now()}
	c.Entry = entry
	if !c.Detached {
		done := c.Session.Busy()
		defer done()
	}
	// The journal sees the page before the next call changes it.
	defer c.ReleasePage()

	var reply toolkit.Reply
	panicked := browser.Catch(func() error {
		reply = s.attempt(c, arguments, entry)
		return nil
	})
	if panicked != nil {
		reply = toolkit.Failed(browser.AsError(panicked, browser.Unknown))
	}
	if reply.Failure != nil && c.Tool != nil && c.Tool.Reword != nil {
		reply.Failure = c.Tool.Reword(c, reply.Failure)
	}
	reply.Ignored = c.IgnoredNotice()
	if reply.Question == nil {
		s.measure(c, reply, entry.Started)
		updateEntry(entry, c)
		c.Session.Journal.After(c.Ctx, entry, journal.Answer{
			Value:     reply.Value,
			Text:      reply.Text,
			Action:    reply.Result,
			Failure:   reply.Failure,
			HasImages: reply.Images != nil,
		})
	} else {
		c.LiveView.PassCallOn(c.Session, entry)
	}
	return reply
}

func (s *Server) attempt(c *toolkit.Call, arguments any, entry *journal.Entry) toolkit.Reply {
	// Calls that were cancelled while they queued end at once, and must not crowd out one that is still wanted.
	if c.Parent == nil && c.Ctx.Err() == nil && !c.Detached {
		done, err := s.countCall(c)
		defer done()
		if err != nil {
			return toolkit.Failed(err)
		}
	}
	if err := s.decode(c, arguments); err != nil {
		return toolkit.Failed(err)
	}
	updateEntry(entry, c)
	c.LiveView.ShowCall(c.Session, entry, liveview.Running)
	if err := s.admit(c); err != nil {
		return toolkit.Failed(err)
	}
	if s.isAction(c) {
		done := c.Session.Watches.HoldReloads()
		defer done()
	}
	reply := s.performApproved(c, entry)
	if c.Question != nil {
		return toolkit.Reply{Question: c.Question}
	}
	if c.Tool.Page == toolkit.LoadsPage && foundBrowserDead(reply.Failure) {
		// Nothing was sent, so a new browser can take the call.
		c.ReleasePage()
		reply = s.performApproved(c, entry)
	}
	return reply
}

func foundBrowserDead(failure *browser.Error) bool {
	return failure != nil && failure.Code == browser.CodeBrowserCrashed && failure.Outcome == browser.NotStarted
}

// decode gives the call its tool, and its arguments as the tool's schema wants them.
func (s *Server) decode(c *toolkit.Call, arguments any) error {
	// A step that the server composes may hold any Go value, where the schema expects what JSON decodes to.
	encoded, err := json.Marshal(arguments)
	if err != nil || len(encoded) > maxArguments || c.Name == oversized {
		return browser.Errorf(browser.CodeLimit,
			"the request is too large: arguments may have %d bytes. Send less in one call", maxArguments)
	}
	var plain any
	if err := json.Unmarshal(encoded, &plain); err != nil {
		return err
	}
	// If the call is refused, the journal shows its arguments as they came.
	c.Arguments, _ = plain.(map[string]any)
	if err := s.checkSession(c, plain); err != nil {
		return err
	}
	c.Tool, err = s.lookUp(c)
	if err != nil {
		return err
	}
	plain, err = takeSessionArgument(c, plain)
	if err != nil {
		return err
	}
	c.NoteUnknown(plain)
	coerced, err := c.Tool.Schema.Coerce(plain)
	if err != nil {
		return browser.Errorf(browser.CodeInvalidArgument, "%s: %w", browser.ToolName(c.Name), err)
	}
	c.Arguments = coerced
	return nil
}

// admit returns once the call may go ahead: its address is allowed, and the user has approved it and is not busy
// with the browser.
func (s *Server) admit(c *toolkit.Call) error {
	acts := c.Tool.Effect != toolkit.Reads
	if address, ok := c.Arguments["url"].(string); ok && acts {
		// A refused address starts no browser and leaves no blank page behind.
		if _, err := c.Session.Browser.CheckURL(address); err != nil {
			return err
		}
	}
	if err := s.confirm(c); err != nil {
		return err
	}
	if !acts {
		return nil
	}
	if err := c.Ctx.Err(); err != nil || c.Detached {
		return err
	}
	return awaitAnswers(c)
}

func (s *Server) perform(c *toolkit.Call, entry *journal.Entry) toolkit.Reply {
	if err := s.takePageWhenQuiet(c); err != nil {
		return toolkit.Failed(err)
	}
	updateEntry(entry, c)
	c.Session.Journal.Before(c.Ctx, entry)
	return c.HandleWithConsent()
}

// takePage finds the page that pageId names and, if the tool needs that, waits for its turn.
func takePage(c *toolkit.Call) error {
	if c.Tab != nil {
		c.Page = c.Tab
		return refuseAsStep(c.Tool)
	}
	if c.Tool.Page == toolkit.NoPage {
		return nil
	}
	id, _ := c.Arguments["pageId"].(string)
	var err error
	c.Page, err = c.Session.Browser.Page(c.Ctx, id, c.Tool.Page == toolkit.LoadsPage)
	if err != nil || c.Tool.Page == toolkit.WatchesPage {
		return err
	}
	return c.HoldPage(c.Page)
}

// updateEntry copies what is known of a call so far into its journal entry.
func updateEntry(entry *journal.Entry, c *toolkit.Call) {
	entry.Arguments = c.Arguments
	entry.Page = c.Page
	if c.Parent != nil {
		entry.Via = c.Parent.Name
	}
	if c.Tool != nil {
		entry.ReadOnly = c.Tool.Effect == toolkit.Reads
		// A recipe's steps are recorded with the recipe.
		entry.Recorded = c.Tool.Replay != toolkit.NotRecorded && c.Tab == nil
		entry.Schema = c.Tool.Schema
	}
}
