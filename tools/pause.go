package tools

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/liveview"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const (
	// personLimit is how long after its start a client's call may still wait for a person. Many clients give up
	// after 60 s.
	personLimit = 45 * time.Second
	// holdLimit is how long a client's action waits for the end of a pause.
	holdLimit = 25 * time.Second
)

// takePageWhenResumed is takePage once no person holds the call's session. If one begins to while the call waits for
// the page's turn, the call gives that up and waits again.
func (s *Server) takePageWhenResumed(c *toolkit.Call) error {
	if c.LiveView == nil || !s.isAction(c) {
		return takePage(c)
	}
	if c.Tab != nil {
		// This is a recipe's step, and the call above it has the page's turn.
		if err := yieldToPerson(c.Parent); err != nil {
			return err
		}
		return takePage(c)
	}
	held := s.sessionActedOn(c)
	for {
		if err := awaitRelease(c, held); err != nil {
			return err
		}
		if err := takePage(c); err != nil || !held.Hold().IsOn() {
			return err
		}
		c.ReleasePage()
	}
}

// yieldToPerson is for a call that is under way, between two of its parts. While the session is held, a client's call
// has to stop there, so that the page is free to be read or taken over. Any other waits, without the page's turn.
func yieldToPerson(c *toolkit.Call) error {
	hold := c.Session.Hold()
	switch {
	case !hold.IsOn():
		return nil
	case !c.AnswerBy.IsZero():
		return browser.Errorf(browser.CodePaused,
			"%s, so the call went no further. Send it again for the rest", holdInWords(hold))
	}
	// The call on whose behalf a crawl runs steps has no entry.
	if c.Entry != nil {
		c.LiveView.ShowCall(c.Session, c.Entry, liveview.Held)
		defer c.LiveView.ShowCall(c.Session, c.Entry, liveview.Running)
	}
	return c.WithoutTurn(func() error { return c.Session.AwaitRelease(c.Ctx) })
}

// yielder returns yieldToPerson for the parts of a call that run side by side.
func yielder(c *toolkit.Call) func() error {
	var mu sync.Mutex
	return func() error {
		mu.Lock()
		defer mu.Unlock()
		return yieldToPerson(c)
	}
}

// yieldAndKeepPlace is yieldToPerson for work that can't go on once a person has changed the page, such as paging.
func yieldAndKeepPlace(c *toolkit.Call) error {
	before := c.Session.Hold()
	if err := yieldToPerson(c); err != nil {
		return err
	}
	if c.Session.Hold().Interventions != before.Interventions {
		return browser.Errorf(browser.CodePaused,
			"a person used the browser, so the call went no further. Look at the page, and send it again")
	}
	return nil
}

// isAction says whether a call does more than read the open pages. For some tools that depends on the arguments.
func (s *Server) isAction(c *toolkit.Call) bool {
	switch c.Name {
	case "extract":
		return c.Arguments["scroll"] == true || c.Arguments["detail"] != nil || s.hasActingStep(c)
	case "batch", "browser_tabs":
		// Each step is held by itself too.
		return s.hasActingStep(c)
	case "read_pages":
		// It loads addresses with the session's logins, as navigate does.
		return true
	}
	return c.Tool.Effect != toolkit.Reads
}

func (s *Server) hasActingStep(c *toolkit.Call) bool {
	return slices.ContainsFunc(c.Tool.Uses(c), func(step toolkit.Step) bool {
		return s.known[step.Tool] == nil || s.known[step.Tool].Effect != toolkit.Reads
	})
}

// sessionActedOn returns the call's own session, or the one that it closes or copies.
func (s *Server) sessionActedOn(c *toolkit.Call) *session.Session {
	if m, err := s.sessions.find(c.Ctx, askedSession(c.Name, c.Arguments)); err == nil && c.Detached {
		return m.session
	}
	return c.Session
}

// awaitRelease holds an action while its session is paused or taken over. A replay has no client, and waits for as
// long as that takes.
func awaitRelease(c *toolkit.Call, held *session.Session) error {
	before := held.Hold()
	if !before.IsOn() {
		return nil
	}
	c.LiveView.ShowCall(c.Session, c.Entry, liveview.Held)
	defer c.LiveView.ShowCall(c.Session, c.Entry, liveview.Running)
	byRef := pointAtTarget(c)
	if c.AnswerBy.IsZero() {
		return held.AwaitRelease(c.Ctx)
	}
	limit := min(holdLimit, time.Until(c.AnswerBy))
	stop := reportTime(c.Ctx, limit, "Waiting for a person to resume")
	defer stop()
	ctx, cancel := context.WithTimeout(c.Ctx, limit)
	defer cancel()
	err := held.AwaitRelease(ctx)
	switch {
	case c.Ctx.Err() != nil:
		return c.Ctx.Err()
	case err != nil:
		return pausedError(held.Hold())
	case byRef:
		// If a person has acted, the ref has gone stale, and the action fails by itself.
		return nil
	}
	return refuseIfIntervened(held, before)
}

// refuseIfIntervened stops an action that was chosen for a page which a person has changed since.
func refuseIfIntervened(s *session.Session, before session.Hold) error {
	if s.Hold().Interventions == before.Interventions {
		return nil
	}
	return browser.Errorf(browser.CodePaused,
		"a person used the browser while this call waited, so it was not run. They have finished. "+
			"Look at the page, and send the call again if it is still needed")
}

func pausedError(hold session.Hold) error {
	return browser.Errorf(browser.CodePaused,
		"%s, so this call was not run. Reading still works. Send the call again to wait longer", holdInWords(hold))
}

func holdInWords(hold session.Hold) string {
	if hold.TakenOver {
		return "a person has taken over the browser"
	}
	return "a person has paused the agent"
}

// pointAtTarget shows those who watch where a call that waits would act. It says whether the target is a live ref.
func pointAtTarget(c *toolkit.Call) (isRef bool) {
	target := textOf(c.Arguments, "target")
	page, err := c.Session.Browser.Find(textOf(c.Arguments, "pageId"))
	if err != nil || target == "" {
		return false
	}
	page.PointAt(browser.Target{Selector: target, FrameID: textOf(c.Arguments, "frameId")})
	return page.RefInWords(target) != ""
}

// awaitAnswers holds an action while a question has handed the browser to the user. With a live view they may have
// paused or taken over as well, so the call answers before its client gives up.
func awaitAnswers(c *toolkit.Call) error {
	if c.LiveView == nil || c.AnswerBy.IsZero() {
		return c.Session.Person.Wait(c.Ctx)
	}
	before := c.Session.Hold()
	ctx, cancel := context.WithDeadline(c.Ctx, c.AnswerBy)
	defer cancel()
	err := c.Session.Person.Wait(ctx)
	switch {
	case c.Ctx.Err() != nil:
		return c.Ctx.Err()
	case err != nil:
		return browser.Errorf(browser.CodePaused,
			"the user has the browser in order to answer a question, so this call was not run. "+
				"Send it again to wait longer")
	}
	return refuseIfIntervened(c.Session, before)
}
