package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/playwright"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// allTools lists the server's own tools in the order that clients see.
func allTools(version string) []*toolkit.Tool {
	return slices.Concat(
		pageTools(),
		navigationTools(),
		seeingTools(),
		pointerTools(),
		formTools(),
		waitTools(),
		challengeTools(),
		readingTools(),
		scriptTools(),
		statusTools(version),
		automationTools(),
		batchTools(),
		watchTools(),
		storageTools(),
		debugTools(),
		routeTools(),
		humanTools(),
	)
}

// registerTools fills in the tools that the server knows and those that it publishes.
func (s *Server) registerTools() error {
	own := slices.Concat(allTools(s.version), sessionTools(s.sessions))
	offered := own
	if s.toolset == playwrightToolset {
		offered = playwright.Tools()
		for _, t := range own {
			// What a flag adds has no Playwright name, apart from uploads and evaluate.
			isAdded := t.Flag != "" && t.Flag != toolkit.FlagUploads && t.Flag != toolkit.FlagEval
			if isAdded || t.ManagesSessions {
				offered = append(offered, t)
			}
		}
	}
	s.known = map[string]*toolkit.Tool{}
	for _, t := range slices.Concat(own, offered) {
		s.known[t.Name] = t
	}
	for _, t := range offered {
		if isOffered(t, s.sessions.defined) {
			s.published = append(s.published, t)
		}
	}
	for _, m := range s.sessions.defined {
		for _, name := range m.policy.Confirm {
			if s.known[name] == nil && name != riskyPresses {
				return inSession(m.name(), fmt.Errorf(
					"--confirm names %q, which is no tool. Give names such as click,upload_file,evaluate, or risky",
					name))
			}
		}
	}
	return nil
}

// isOffered reports whether a client of these defined sessions sees a tool. The policy of a call's own session may
// still refuse it.
func isOffered(t *toolkit.Tool, defined []*member) bool {
	if t.ManagesSessions && !canBeSeveral(defined) {
		return false
	}
	return slices.ContainsFunc(defined, func(m *member) bool { return m.policy.Refusal(t) == nil })
}

// declarations returns the tool list for the sessions that a request may use.
func (s *Server) declarations(ctx context.Context) []mcp.Tool {
	defined := inScope(ctx, s.sessions.defined)
	declared := []mcp.Tool{}
	for _, t := range s.published {
		if !isOffered(t, defined) {
			continue
		}
		if canBeSeveral(defined) && !t.ManagesSessions {
			t = withSessionArgument(t)
		}
		declaration := t.Declaration()
		if isForShell(ctx) {
			declaration.RawInputSchema = jsontext.Encode(t.Schema)
		}
		declared = append(declared, declaration)
	}
	return declared
}

// withSessionArgument returns a tool as it is declared. The wrapper takes the argument off before the tool sees it.
func withSessionArgument(t *toolkit.Tool) *toolkit.Tool {
	widened := *t
	widened.Schema = new(*t.Schema)
	widened.Schema.Properties = maps.Clone(t.Schema.Properties)
	widened.Schema.Properties[sessionArgument] = &schema.Schema{Type: "string"}
	return &widened
}

// position returns a tool's place among the published ones, or -1.
func (s *Server) position(name string) int {
	return slices.IndexFunc(s.published, func(t *toolkit.Tool) bool { return t.Name == name })
}

// lookUp finds a call's tool: a published one or, for a call that the server makes itself, any that the policy allows.
func (s *Server) lookUp(c *toolkit.Call) (*toolkit.Tool, error) {
	if t := s.known[c.Name]; t != nil {
		if err := c.Policy.Refusal(t); err != nil {
			return nil, err
		}
		if c.Request == nil || slices.Contains(s.published, t) {
			return t, nil
		}
	}
	return nil, browser.Errorf(browser.CodeUnknownTool, "there is no tool %.60q. tools/list shows the tools", c.Name)
}
