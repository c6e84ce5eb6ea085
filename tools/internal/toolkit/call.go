package toolkit

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/liveview"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

// Step is a call by name, as a client, a batch or a recording makes it.
type Step = journal.Step

// Wrapper is the server's one wrapper, which checks a call against the policy, runs it and tells the journal.
type Wrapper func(c *Call, arguments any) Reply

// Call is one run of a tool. It belongs to the goroutine that runs the handler.
type Call struct {
	Ctx     context.Context
	Name    string
	Session *session.Session
	Policy  *Policy
	Wrapper Wrapper
	// Request is the client's request, or nil where there is nobody to ask.
	Request *mcp.CallToolRequest
	// AnswerBy is when the client's call has to stop waiting for a person. It is zero where there is no client.
	AnswerBy time.Time
	// LiveView is nil if the server has none.
	LiveView *liveview.View
	// Parent is the call on whose behalf this one runs, or nil.
	Parent *Call
	// Tab, if set, is the one page that the call may work on. Whoever set it has that page's turn.
	Tab *browser.Page
	// Detached says that the call does no work in its session, and uses only the policy and the journal. It waits for
	// nothing there, and does not keep the session from being idle.
	Detached bool
	// Approved says that the user has confirmed this call, and the steps that it runs.
	Approved bool

	// The wrapper sets these before the handler runs.
	Tool      *Tool
	Arguments map[string]any
	Page      *browser.Page
	// Entry stands for the call in the journal and the live view.
	Entry *journal.Entry

	// Aftermath, if a handler sets it, tells a client that has cancelled the call what that has left behind.
	Aftermath string
	// Undo, if set, takes back a detached call whose answer the client will not read. It must not block.
	Undo func()

	// Batch is set while the call runs a batch.
	Batch *session.Batch
	// Question, if a step sets it, is the answer to the call. The client repeats the call with the user's answer.
	Question *mcp.CallToolResult

	// ranSteps says that a call which this one made has changed something.
	ranSteps bool
	// unlock is set while the call has its page's turn.
	unlock func()
	// ignored holds a sentence for each set of arguments that had no effect.
	ignored []string
	// consents holds what became of the banners that the call has met.
	consents []*browser.Consent
}

// Run calls another tool on behalf of c, in the same session and through the same wrapper.
func (c *Call) Run(name string, arguments map[string]any) Reply {
	return c.RunOn(c.Tab, Step{Tool: name, Arguments: arguments})
}

// RunOn is Run for a step that works on one page, which need not be listed. The caller has that page's turn.
func (c *Call) RunOn(tab *browser.Page, step Step) Reply {
	child := &Call{
		Ctx:      c.Ctx,
		Name:     step.Tool,
		Tab:      tab,
		Session:  c.Session,
		Policy:   c.Policy,
		Wrapper:  c.Wrapper,
		AnswerBy: c.AnswerBy,
		LiveView: c.LiveView,
		Parent:   c,
		Approved: c.Approved,
	}
	reply := c.Wrapper(child, step.Arguments)
	if child.Tool != nil && child.Tool.Effect != Reads && reply.Outcome() != browser.NotStarted {
		c.ranSteps = true
	}
	return reply
}

// Root returns the call from outside that c belongs to, which may be c.
func (c *Call) Root() *Call {
	if c.Parent == nil {
		return c
	}
	return c.Parent.Root()
}

// RanSteps reports whether a tool that c has run may have changed something.
func (c *Call) RanSteps() bool { return c.ranSteps }

// IsReplay reports whether the call is a step of a replay, whose output is a file and so is not cut.
func (c *Call) IsReplay() bool {
	return c.Request == nil && c.Parent == nil
}

// HoldPage makes page the call's own, and has its turn until the call ends.
func (c *Call) HoldPage(page *browser.Page) error {
	if c.Page == page && c.unlock != nil {
		return nil
	}
	c.ReleasePage()
	c.Page = page
	if page == c.Tab {
		return nil
	}
	unlock, err := page.Lock(c.Ctx)
	if err != nil {
		return err
	}
	c.unlock = unlock
	return nil
}

// ReleasePage gives up the page's turn, if the call has it.
func (c *Call) ReleasePage() {
	if c.unlock != nil {
		c.unlock()
		c.unlock = nil
	}
}

// WithoutTurn gives up the page's turn, if the call has it, for as long as wait runs.
func (c *Call) WithoutTurn(wait func() error) error {
	if c.unlock == nil {
		return wait()
	}
	c.ReleasePage()
	if err := wait(); err != nil {
		return err
	}
	return c.HoldPage(c.Page)
}

// ThrowawayFolder is where, in a session's output folder, its throwaway copies have theirs.
const ThrowawayFolder = "throwaway"

// OutputPath returns the path of a file in the session's output folder, and refuses a name that leads out of it.
func (c *Call) OutputPath(name string) (string, error) {
	dir := c.Session.Config.Browser.OutputDir
	path, err := guard.OutputPath(dir, name)
	if err != nil {
		return "", browser.Errorf(browser.CodeInvalidArgument, "%w", err)
	}
	if c.Policy.SwitchedOn(FlagSessions) && isInThrowawayFolder(dir, path) {
		return "", browser.Errorf(browser.CodeInvalidArgument,
			"%q is in the folder %s, which holds other sessions' files. Choose another name", name, ThrowawayFolder)
	}
	return path, nil
}

// isInThrowawayFolder takes a path that has no links in it. It ignores letter case, as some file systems do.
func isInThrowawayFolder(outputDir, path string) bool {
	root, _ := filepath.Abs(outputDir)
	root, _ = filepath.EvalSymlinks(root)
	below, _ := filepath.Rel(root, path)
	first, _, _ := strings.Cut(below, string(filepath.Separator))
	return strings.EqualFold(first, ThrowawayFolder)
}
