package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// maxArguments bounds the size of one call's arguments, as JSON.
const maxArguments = 1 << 20

// step is a call by name, as a client, a batch or a recording makes it.
type step struct {
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// call is one run of a tool.
type call struct {
	ctx    context.Context
	server *Server
	name   string
	// request is the client's request, or nil where there is nobody to ask.
	request *mcp.CallToolRequest
	// parent is the call on whose behalf this one runs, or nil.
	parent *call
	// approved says that the user has confirmed this call, and the steps that it runs.
	approved bool

	// The wrapper sets these before the handler runs.
	tool      *tool
	arguments map[string]any
	page      *browser.Page
	started   time.Time
	// durable is the call as a recording keeps it.
	durable map[string]any
}

// handle is the entry from MCP.
func (s *Server) handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c := &call{ctx: s.withProgress(ctx, request), server: s, name: request.Params.Name, request: &request}
	arguments := request.Params.Arguments
	if renamed, ok := arguments.(step); ok {
		c.name, arguments = renamed.Tool, renamed.Arguments
	}
	r := s.invoke(c, arguments)
	if r.question != nil {
		return r.question, nil
	}
	r.notice = s.browser.TakeNotice()
	return r.render(s.mask), nil
}

// run makes a call on behalf of c, through the same wrapper.
func (c *call) run(name string, arguments map[string]any) reply {
	return c.server.invoke(&call{ctx: c.ctx, server: c.server, name: name, parent: c, approved: c.approved}, arguments)
}

// invoke is the one wrapper: decode, check the policy, take the page, act, and tell the observers.
func (s *Server) invoke(c *call, arguments any) (r reply) {
	c.started = time.Now()
	defer s.idle.busy()()
	unlock := func() {}
	defer func() {
		defer unlock()
		if cause := recover(); cause != nil {
			slog.Error("A tool panicked.", "tool", c.name, "cause", cause, "stack", string(debug.Stack()))
			r = reply{failure: browser.AsError(fmt.Errorf("the server failed inside %s: %v. Please report this", c.name, cause), browser.Unknown)}
		}
		if r.question == nil {
			for _, o := range s.observers {
				o.after(c, r)
			}
		}
	}()
	if c.parent == nil {
		defer s.running.Add(-1)
		if s.running.Add(1) > maxCalls {
			return failed(browser.Errorf("busy", "%d calls are running, which is the limit. Wait for some to end", maxCalls))
		}
	}
	if err := s.admit(c, arguments); err != nil {
		return failed(err)
	}
	r = s.perform(c, &unlock)
	if f := r.failure; f != nil && f.Code == "browser_crashed" && f.Outcome == browser.NotStarted && c.tool.page == loadsPage {
		// The browser died just before the call, and nothing was sent: a new one can take it.
		unlock()
		unlock = func() {}
		r = s.perform(c, &unlock)
	}
	return r
}

// perform leaves the page held, for the observers; unlock is set to what lets it go.
func (s *Server) perform(c *call, unlock *func()) reply {
	release, err := s.takePage(c)
	if err != nil {
		return failed(err)
	}
	*unlock = release
	for _, o := range s.observers {
		o.before(c)
	}
	value, err := c.tool.run(c)
	if err != nil {
		return failed(err)
	}
	return c.conclude(value)
}

func (s *Server) admit(c *call, arguments any) (err error) {
	// A step that the server composes may hold any Go value, where the schema expects what JSON decodes to.
	encoded, err := json.Marshal(arguments)
	if err != nil || len(encoded) > maxArguments || c.name == oversized {
		return browser.Errorf("limit", "the request is too large: arguments may have %d bytes. Send less in one call", maxArguments)
	}
	var plain any
	if err := json.Unmarshal(encoded, &plain); err != nil {
		return err
	}
	c.arguments, _ = plain.(map[string]any)
	if c.tool, err = s.lookUp(c.name, c.request == nil); err != nil {
		return err
	}
	coerced, err := c.tool.schema.Coerce(plain)
	if err != nil {
		return browser.Errorf("invalid_argument", "%s: %v", c.name, err)
	}
	c.arguments = coerced
	if address, ok := c.arguments["url"].(string); ok && c.tool.effect != reads {
		// A refused address starts no browser and leaves no blank page behind.
		if _, err := s.browser.CheckURL(address); err != nil {
			return err
		}
	}
	if err := c.confirm(); err != nil {
		return err
	}
	if c.tool.effect != reads {
		return s.person.wait(c.ctx)
	}
	return nil
}

func (s *Server) takePage(c *call) (unlock func(), err error) {
	if c.tool.page == noPage {
		return func() {}, nil
	}
	id, _ := c.arguments["pageId"].(string)
	if c.page, err = s.browser.Page(c.ctx, id, c.tool.page == loadsPage); err != nil {
		return nil, err
	}
	if c.tool.page == watchesPage {
		return func() {}, nil
	}
	return c.page.Lock(c.ctx)
}

// conclude turns what a handler returned into a reply, and adds what follows any action.
func (c *call) conclude(value any) reply {
	switch value := value.(type) {
	case reply:
		return value
	case string:
		return reply{text: &value}
	case action:
		r := reply{fields: []any{value.Result, value.fields}, result: &value.Result}
		if value.PageClosed || value.NavigationPending || (value.Dialog != nil && value.Dialog.State == "open") {
			return r
		}
		if value.Navigated {
			r.fields = append(r.fields, c.challengeNews(value.Survey))
		}
		if wanted, _ := c.arguments["returnSnapshot"].(bool); wanted {
			snapshot, err := c.page.Snapshot(c.ctx, c.snapshotOptions(defaultElements, defaultChars))
			if r.snapshot = snapshot; err != nil {
				r.snapshot = "(The action is done, but no snapshot could be taken: " + err.Error() + ")"
			} else if value.Changes != nil {
				// The snapshot has retired these refs, and lists the controls itself.
				value.Changes.Controls = nil
			}
		}
		return r
	}
	return reply{fields: []any{value}}
}

// action is a handler's result for an action: the common part and the tool's own fields.
type action struct {
	browser.Result
	fields any
}

type object = map[string]any

func acted(result browser.Result, err error) (any, error) { return action{Result: result}, err }

func failed(err error) reply {
	if q, ok := errors.AsType[question](err); ok {
		return reply{question: q.result}
	}
	return reply{failure: browser.AsError(err, browser.NotStarted)}
}

// withProgress lets long calls report to a client that asked for it. Progress must only ever grow.
func (s *Server) withProgress(ctx context.Context, request mcp.CallToolRequest) context.Context {
	if request.Params.Meta == nil || request.Params.Meta.ProgressToken == nil {
		return ctx
	}
	var mu sync.Mutex
	var last, base, previous float64
	return browser.WithProgress(ctx, func(done, total float64, message string) {
		mu.Lock()
		defer mu.Unlock()
		if done < previous {
			// A new phase, such as the pages after a download, counts on from the last.
			base = last
		}
		if previous = done; base+done <= last {
			return
		}
		last = base + done
		params := object{"progressToken": request.Params.Meta.ProgressToken, "progress": last, "message": s.mask.text(message)}
		if total > 0 {
			params["total"] = base + total
		}
		_ = s.mcp.SendNotificationToClient(ctx, "notifications/progress", params)
	})
}

// ticking reports the time that has passed, once a second until stop is called.
func (c *call) ticking(total time.Duration, message string) (stop func()) {
	done := make(chan struct{})
	var ticker sync.WaitGroup
	ticker.Go(func() {
		ticks := time.NewTicker(time.Second)
		defer ticks.Stop()
		for seconds := 1.0; ; seconds++ {
			select {
			case <-ticks.C:
				browser.ReportProgress(c.ctx, seconds, max(seconds, total.Seconds()), message)
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		ticker.Wait()
	}
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }
