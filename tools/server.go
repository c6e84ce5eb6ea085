// Package tools is the MCP surface: the transport, the one wrapper that every call passes through, and the tools by
// subject. What a tool is made of is in internal/toolkit, and the state that it works on in internal/session.
package tools

import (
	"cmp"
	"context"
	"io"
	"log"
	"sync/atomic"

	"github.com/VictoriaMetrics/metrics"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/inflight"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// Server is one MCP server with its sessions.
type Server struct {
	version  string
	toolset  string
	sessions *roster
	// policy and session are those of the first session, in which replays and crawls run.
	policy  *toolkit.Policy
	session *session.Session
	mcp     *server.MCPServer
	// known holds our own tools and the toolset's, switched on or not.
	known map[string]*toolkit.Tool
	// published holds the tools that some session offers, in order.
	published []*toolkit.Tool
	// running counts the calls under way, without those that they make themselves.
	running atomic.Int32
	// requests follows those that Serve and ServeListener read, to learn which a client cancels.
	requests inflight.Requests
	// counters holds those of all the sessions, for /metrics.
	counters *metrics.Set
}

// unlisted takes the calls of tools that are not published, so that these too are refused by the wrapper.
const unlisted = "unlisted"

// New starts no browser; the first call that needs one does. Close releases the server.
func New(config Config) (*Server, error) {
	s, err := newServer(config)
	if err != nil {
		return nil, err
	}
	if err := s.sessions.openSessions(config); err != nil {
		return nil, err
	}
	s.session = s.sessions.defined[0].session
	s.mcp = server.NewMCPServer("chromiumfish-mcp", s.version,
		server.WithToolCapabilities(false),
		server.WithHooks(s.hooks()),
		// These catch a panic outside the wrapper, as in writing an answer or reading a resource.
		server.WithRecovery(),
		server.WithResourceRecovery(),
	)
	if s.offersWatches() {
		server.WithLogging()(s.mcp)
	}
	s.mcp.AddTool(mcp.NewTool(unlisted), s.handle)
	for _, t := range s.published {
		s.mcp.AddTool(t.Declaration(), s.handle)
	}
	s.addResources()
	s.addPrompts()
	return s, nil
}

// newServer makes the part of a server that touches nothing: its policy and its tools.
func newServer(config Config) (*Server, error) {
	if err := config.checkLiveView(); err != nil {
		return nil, err
	}
	defined, err := definedSessions(config)
	if err != nil {
		return nil, err
	}
	s := &Server{version: cmp.Or(config.Version, "dev"), toolset: config.Toolset, policy: defined[0].policy}
	s.counters = metrics.NewSet()
	s.sessions = &roster{
		defined:   defined,
		maxCopies: cmp.Or(config.MaxSessions, defaultMaxSessions),
		hidden:    config.hidden(),
	}
	if err := s.registerTools(); err != nil {
		return nil, err
	}
	return s, nil
}

// hooks tell a call its request, route the calls of unknown tools to the wrapper, and show a request the tools and
// the instructions of its own sessions.
func (s *Server) hooks() *server.Hooks {
	hooks := &server.Hooks{}
	hooks.AddBeforeCallTool(func(ctx context.Context, id any, request *mcp.CallToolRequest) {
		request.Header.Set(requestKeyHeader, inflight.KeyOf(ctx, id))
		if s.position(request.Params.Name) < 0 {
			request.Params.Arguments = toolkit.Step{Tool: request.Params.Name, Arguments: request.GetArguments()}
			request.Params.Name = unlisted
		}
	})
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = s.declarations(ctx)
	})
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcp.InitializeRequest, result *mcp.InitializeResult) {
		result.Instructions = s.instructions(ctx)
	})
	hooks.AddAfterInitialize(lowerLogLevel)
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
		result.Instructions = s.instructions(ctx)
	})
	return hooks
}

// StartAhead gets the browser ready for the first call, where browser.Browser.StartAhead can. Several sessions each
// start at their first use, since most may never be needed.
func (s *Server) StartAhead() {
	if len(s.sessions.defined) == 1 {
		s.session.Browser.StartAhead()
	}
}

// MCP returns the protocol server, for a transport other than Serve's.
func (s *Server) MCP() *server.MCPServer { return s.mcp }

// Serve speaks MCP over a pair of streams until the input or ctx ends. A process can have only one such server.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(s.mcp)
	server.WithWorkerPoolSize(workers)(stdio)
	server.WithQueueSize(1000)(stdio)
	stdio.SetErrorLogger(log.Default())
	err := stdio.Listen(ctx, newLineLimiter(in, s.requests.Observe), s.requests.Filter(out))
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Close shuts the browsers down gracefully and closes the server's files.
func (s *Server) Close() error {
	return s.sessions.close()
}
