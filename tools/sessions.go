package tools

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const (
	listSessionsTool = "list_sessions"
	openSessionTool  = "open_session"
	closeSessionTool = "close_session"
)

// sessionTools lists the tools that work on a server's roster. The roster may be nil where none of them is run.
func sessionTools(r *roster) []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: listSessionsTool,
			About: "List the sessions. Each is a browser with its own identity, cookies, pages and policy. " +
				"The other tools take its name as session.",
			Effect:          toolkit.Reads,
			Mode:            toolkit.Read,
			ManagesSessions: true,
		}, r.listSessions),

		toolkit.Define(toolkit.Tool{
			Name: openSessionTool,
			About: "Open a throwaway copy of a defined session, with its settings and no cookies. " +
				"Give the name that it returns to other tools as session.",
			Effect:          toolkit.Changes,
			Mode:            toolkit.Read,
			Flag:            toolkit.FlagSessions,
			ManagesSessions: true,
		}, r.openSession),

		toolkit.Define(toolkit.Tool{
			Name:            closeSessionTool,
			About:           "End a session that open_session gave. Its pages and cookies are lost; saved files stay.",
			Effect:          toolkit.Destroys,
			Mode:            toolkit.Read,
			Flag:            toolkit.FlagSessions,
			ManagesSessions: true,
		}, r.closeSession),
	}
}

// listedSession is what a client may know of a session without using it. get_status tells more.
type listedSession struct {
	Name    string `json:"name"`
	Default bool   `json:"default"`
	// From is set for a throwaway copy.
	From         string   `json:"from,omitempty"`
	Running      bool     `json:"running"`
	Pages        int      `json:"pages"`
	Mode         string   `json:"mode"`
	AllowedHosts []string `json:"allowedHosts,omitempty"`
}

// listSessions sends nothing to any browser, so it answers while one hangs.
func (r *roster) listSessions(c *toolkit.Call, _ nothing) (any, error) {
	var list []listedSession
	for i, m := range r.visible(c.Ctx) {
		listed := listedSession{
			Name:         m.name(),
			Default:      i == 0,
			Running:      m.session.Browser.Status().Running,
			Pages:        len(m.session.Browser.OpenPages()),
			Mode:         m.policy.Mode.String(),
			AllowedHosts: m.config.Browser.Hosts.Entries(),
		}
		if m.origin != nil {
			listed.From = m.origin.name()
		}
		list = append(list, listed)
	}
	return object{"sessions": list}, nil
}

type openSessionArguments struct {
	From string `json:"from,omitempty" about:"The session to copy; default: the first"`
}

func (r *roster) openSession(c *toolkit.Call, in openSessionArguments) (any, error) {
	origin, err := r.find(c.Ctx, in.From)
	if err != nil {
		return nil, err
	}
	if origin.origin != nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"%s is itself a throwaway copy. Give from a defined session, such as %s", in.From, origin.origin.name())
	}
	if origin.config.Browser.Attach != nil {
		return nil, browser.Errorf(browser.CodeUnsupported, "%s is attached to the user's browser, so a copy would "+
			"have the user's cookies. Use %s in it, or give from another session",
			origin.name(), browser.ToolName("open_page"))
	}
	opened, err := r.openCopy(origin)
	if err != nil {
		return nil, err
	}
	// Nobody would learn the name of a cancelled call's copy, and it would count against --max-sessions for ever.
	c.Undo = func() { r.retire(opened) }
	if err := c.Ctx.Err(); err != nil {
		c.Undo()
		return nil, err
	}
	return toolkit.Completed(object{"session": opened.name(), "from": origin.name()}), nil
}

type closeSessionArguments struct {
	Session string `json:"session"`
}

func (r *roster) closeSession(c *toolkit.Call, in closeSessionArguments) (any, error) {
	m, err := r.find(c.Ctx, in.Session)
	if err != nil {
		return nil, err
	}
	if m.origin == nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"%s is a defined session, which lasts as long as the server. Only those from %s can be closed",
			m.name(), browser.ToolName(openSessionTool))
	}
	done := r.retire(m)
	if done == nil {
		return nil, browser.Errorf(browser.CodeNoSuchSession, "the session %s has just been closed", m.name())
	}
	select {
	case <-done:
		return toolkit.Completed(object{"session": m.name()}), nil
	case <-c.Ctx.Done():
		return nil, browser.AsError(c.Ctx.Err(), browser.Partial)
	}
}
