package tools_test

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

const (
	statelessRevision = "2026-07-28"
	sessionRevision   = "2025-11-25"
)

type httpHeaders = map[string]string

// httpPeer sends plain HTTP requests, for what a well-behaved MCP client can't be made to do.
type httpPeer struct {
	t       *testing.T
	address string
	headers httpHeaders
}

type httpAnswer struct {
	status int
	header http.Header
	body   string
}

// newPeer returns a client of one revision of MCP. In one with session ids it has initialised.
func newPeer(t *testing.T, address, token, revision string) httpPeer {
	t.Helper()
	p := httpPeer{t, address, httpHeaders{
		"Authorization": "Bearer " + token, "Mcp-Protocol-Version": revision,
		"Content-Type": "application/json", "Accept": "application/json, text/event-stream",
	}}
	if revision == sessionRevision {
		hello := p.post(t.Context(), 0, "initialize", args{
			"protocolVersion": revision, "capabilities": args{}, "clientInfo": args{"name": "peer", "version": "1"},
		})
		same(t, hello.status, http.StatusOK)
		p.headers["Mcp-Session-Id"] = hello.header.Get("Mcp-Session-Id")
	}
	return p
}

// with returns the peer with other headers. An empty one is left out.
func (p httpPeer) with(changes httpHeaders) httpPeer {
	p.headers = maps.Clone(p.headers)
	maps.Copy(p.headers, changes)
	return p
}

// send returns status 0 if there was no response. It is safe on any goroutine.
func (p httpPeer) send(ctx context.Context, method, path, body string) httpAnswer {
	request, _ := http.NewRequestWithContext(ctx, method, p.address+path, strings.NewReader(body))
	for name, value := range p.headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Host = p.headers["Host"]
	connections := &http.Transport{}
	defer connections.CloseIdleConnections()
	response, err := connections.RoundTrip(request)
	if err != nil {
		return httpAnswer{body: err.Error()}
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return httpAnswer{response.StatusCode, response.Header, string(data)}
}

func (p httpPeer) get(path string) httpAnswer { return p.send(p.t.Context(), http.MethodGet, path, "") }

// post sends a request, or a notification if id is nil.
func (p httpPeer) post(ctx context.Context, id any, method string, params args) httpAnswer {
	message := args{"jsonrpc": "2.0", "method": method, "params": params}
	meta := args{}
	if id != nil {
		message["id"] = id
		meta["progressToken"] = id
	}
	if p.headers["Mcp-Protocol-Version"] == statelessRevision {
		meta["io.modelcontextprotocol/protocolVersion"] = statelessRevision
		meta["io.modelcontextprotocol/clientCapabilities"] = args{}
		meta["io.modelcontextprotocol/clientInfo"] = args{"name": "peer", "version": "1"}
		name, _ := params["name"].(string)
		p = p.with(httpHeaders{"Mcp-Method": method, "Mcp-Name": name})
	}
	params["_meta"] = meta
	body, _ := json.Marshal(message)
	return p.send(ctx, http.MethodPost, "/mcp", string(body))
}

// begin calls a tool, and returns what waits for the whole response.
func (p httpPeer) begin(ctx context.Context, id any, tool string, arguments args) func() httpAnswer {
	done := make(chan httpAnswer, 1)
	go func() { done <- p.post(ctx, id, "tools/call", args{"name": tool, "arguments": arguments}) }()
	return func() httpAnswer { return <-done }
}

func (p httpPeer) cancel(id any) {
	p.t.Helper()
	same(p.t, p.post(p.t.Context(), nil, "notifications/cancelled", args{"requestId": id}).status, http.StatusAccepted)
}

// awaitMetric waits until /metrics has a line.
func (p httpPeer) awaitMetric(line string) {
	p.t.Helper()
	browsertest.Eventually(p.t, line, func() bool { return strings.Contains(p.get("/metrics").body, line+"\n") })
}
