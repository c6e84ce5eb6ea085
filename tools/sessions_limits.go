package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const (
	// maxCalls bounds the calls that run in one session.
	maxCalls = 48
	// Once crowdedCalls run in the whole server, a session may have only fairCalls. That keeps some of the
	// transport's workers free for the sessions that do not hang, and to refuse at once.
	crowdedCalls = 64
	fairCalls    = 2
	workers      = 100
)

// countCall counts a client's call as running, or refuses it if too many are. The caller must call done either way.
func (s *Server) countCall(c *toolkit.Call) (done func(), err error) {
	inServer := s.running.Add(1)
	inSession := c.Session.Running.Add(1)
	done = func() {
		s.running.Add(-1)
		c.Session.Running.Add(-1)
	}
	if inSession > maxCalls || (inServer > crowdedCalls && inSession > fairCalls) {
		err = browser.Errorf(browser.CodeBusy,
			"%d calls are running, which is the limit. Wait for some to end", min(inSession-1, maxCalls))
	}
	return done, err
}
