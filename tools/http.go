package tools

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/gate"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/streamable"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// HTTPConfig says who may use a server over HTTP.
type HTTPConfig struct {
	// Tokens must hold at least one.
	Tokens []Token
	// Hosts are the names by which clients reach the server, besides localhost and the addresses that it listens on.
	Hosts []string
}

// Token is a bearer token and what it opens.
type Token struct {
	Value string
	// Session names the one defined session that the token opens, with its copies. If it is empty, all are open.
	Session string
}

func (t Token) owner() string {
	if t.Session == "" {
		return "the server"
	}
	return "the session " + t.Session
}

// Check reports what is wrong with the tokens. Its errors quote none.
func (c HTTPConfig) Check() error {
	if len(c.Tokens) == 0 {
		return errors.New("serving HTTP needs a token")
	}
	for i, token := range c.Tokens {
		if token.Value == "" {
			return fmt.Errorf("the token of %s is empty", token.owner())
		}
		if first := slices.IndexFunc(c.Tokens, func(t Token) bool { return t.Value == token.Value }); first < i {
			return fmt.Errorf("%s and %s have the same token, so it can't open one session alone. "+
				"Give each a token-file with a token of its own", c.Tokens[first].owner(), token.owner())
		}
	}
	return nil
}

// ServeListener serves Streamable HTTP at /mcp, with /healthz and /metrics, until ctx ends. It closes the listener,
// which may be of any kind, such as one from tls.NewListener. A server can have several, and Serve as well.
func (s *Server) ServeListener(ctx context.Context, listener net.Listener, config HTTPConfig) error {
	defer listener.Close()
	if err := config.Check(); err != nil {
		return err
	}
	address, isTCP := listener.Addr().(*net.TCPAddr)
	h := &httpHandler{server: s, hosts: gate.Hosts{Names: config.Hosts, AnyAddress: isTCP && !address.IP.IsLoopback()}}
	for _, token := range config.Tokens {
		endpoint := streamable.New(ctx, streamable.Config{
			MCP: s.mcp, Requests: &s.requests, Acts: s.acts, HasStream: s.offersWatches(),
		})
		h.holders = append(h.holders, tokenHolder{token, endpoint})
	}
	return gate.Serve(ctx, listener, h)
}

func (s *Server) acts(tool string) bool {
	return s.known[tool] != nil && s.known[tool].Effect != toolkit.Reads
}

// tokenHolder has an endpoint to itself, so that a session id or a cancellation means nothing under another token.
type tokenHolder struct {
	token    Token
	endpoint *streamable.Endpoint
}

type httpHandler struct {
	server  *Server
	hosts   gate.Hosts
	holders []tokenHolder
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A browser that is sent here gets a page with no origin, from which no script can call the server as its own.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case !h.hosts.Allows(r):
		h.refuse(w, http.StatusForbidden, "host",
			"The server does not answer to this Host. Its operator can add the name with --listen-host.")
	case !gate.SameOrigin(r) || gate.FromPage(r):
		h.refuse(w, http.StatusForbidden, "origin",
			"The server answers no browser and no other Origin. Use an MCP client or curl.")
	case r.URL.Path == "/healthz":
		gate.Dismiss(w)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = fmt.Fprintln(w, "ok")
	case r.URL.Path == "/mcp" || r.URL.Path == "/mcp/" || r.URL.Path == "/metrics":
		h.serveHolder(w, r)
	default:
		gate.Dismiss(w)
		http.Error(w, "There is nothing here. MCP is served at /mcp.", http.StatusNotFound)
	}
}

// serveHolder serves the paths that need a token.
func (h *httpHandler) serveHolder(w http.ResponseWriter, r *http.Request) {
	given := gate.Bearer(r)
	at := slices.IndexFunc(h.holders, func(t tokenHolder) bool { return gate.SameToken(given, t.token.Value) })
	if at < 0 {
		w.Header().Set("WWW-Authenticate", `Bearer realm="chromiumfish-mcp"`)
		h.refuse(w, http.StatusUnauthorized, "token",
			"The token is missing or wrong. Send the text of --token-file in the header Authorization: Bearer TOKEN.")
		return
	}
	holder := h.holders[at]
	if holder.token.Session != "" {
		r = r.WithContext(withSessions(r.Context(), holder.token.Session))
	}
	if r.URL.Path == "/metrics" {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		h.server.writeMetrics(r.Context(), w)
		return
	}
	holder.endpoint.ServeHTTP(w, r)
}

func (h *httpHandler) refuse(w http.ResponseWriter, status int, reason, message string) {
	h.server.countRefusal(reason)
	gate.Dismiss(w)
	http.Error(w, message, status)
}
